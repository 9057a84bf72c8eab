//! Writing a payload that is not JSON.

use super::config::Wire;
use super::framing::{Schema, remove_headers};
use super::relay::Relayed;
use super::values::{Attribute, Encode, Framing, Metadata, Record, Written};
use crate::binary::{Binary, Body, Target};
use crate::{BrokenRule, Codec, ContractInfo, Error};

/// Room for the body of a usual binary message.
const USUAL_SIZE: usize = 256;

impl Body<'_> {
    /// The schema that the record's id stands for. `None` if it has no id.
    pub fn writer(&self) -> Option<&Schema> {
        self.writer.as_deref()?.downcast_ref()
    }
}

/// A payload's bytes, with the value that knows its partition key.
pub(super) struct BinaryPayload<'a> {
    pub written: &'a Written,
    pub key: Option<&'a dyn Binary>,
}

impl Encode for BinaryPayload<'_> {
    fn info(&self) -> &'static ContractInfo {
        self.written.0
    }

    fn write(&self, body: &mut Vec<u8>) -> Result<(), Error> {
        self.written.write(body)
    }

    fn as_binary(&self) -> Option<&dyn Binary> {
        self.key
    }
}

impl Wire {
    /// The bytes that the payload came as, unless the program has changed it or this wire cannot name their schema.
    pub(super) fn write_bytes(
        &self,
        metadata: &Metadata,
        payload: &dyn Encode,
        binary: &dyn Binary,
    ) -> Result<Relayed, Error> {
        let (info, mut bytes) = (payload.info(), Vec::with_capacity(USUAL_SIZE));
        let target = Target {
            is_framed: self.framer.framing(info) != Framing::None,
            #[cfg(feature = "avro")]
            is_single_object: self.framer.writes_single_objects,
            ..Target::default()
        };
        let written = binary.write(&mut bytes, &target).map_err(|error| error.in_contract(info.id));
        let Some(received) = metadata.origin.of_event(info).and_then(|origin| origin.body.as_deref()) else {
            return written.map(|()| Relayed { written: Written(info, bytes), loses_fields: false });
        };
        let mut body = Body::new(&received.json);
        (body.content_type, body.version) = (metadata.get(Attribute::ContentType), metadata.get(Attribute::Version));
        body.writer.clone_from(&received.frame.writer);
        if self.can_pass_on(metadata, info) {
            // An Avro symbol that the contract does not list cannot be written, but it can be passed on.
            let target = Target { is_only_compared: written.is_err(), ..target };
            if target.is_only_compared {
                bytes.clear();
                binary.write(&mut bytes, &target).map_err(|error| error.in_contract(info.id))?;
            }
            if payload.rewrite_bytes(&body, &target).as_ref() == Some(&bytes) {
                return Ok(Relayed { written: Written(info, received.json.clone()), loses_fields: false });
            }
            // These bytes would be sent with the received schema id, under which they mean something else.
            if bytes == received.json && info.codec == Codec::Avro {
                let expected =
                    "`Message::without_unknown_fields`, since the changed payload has the bytes of the received";
                return Err(Error::new(BrokenRule::UnknownFields, expected).in_contract(info.id));
            }
        }
        written.map(|()| Relayed { written: Written(info, bytes), loses_fields: received.has_dropped_fields })
    }

    /// Whether received bytes keep their meaning on this wire. Avro's do only beside their writer's id.
    fn can_pass_on(&self, metadata: &Metadata, info: &ContractInfo) -> bool {
        let came_with = metadata.origin.body.as_ref().map(|body| body.frame.framing);
        let keeps_schema = match self.framer.framing(info) {
            Framing::None => {
                matches!(came_with, Some(Framing::None | Framing::ConfluentHeader | Framing::ApicurioHeader))
            }
            _ => self.framer.received_id(metadata).is_some(),
        };
        metadata.origin.is_of_contract(info) && (keeps_schema || info.codec != Codec::Avro)
    }

    /// If the payload was written anew, the metadata without the received body and version. Otherwise `None`.
    pub(super) fn as_rewritten(&self, metadata: &Metadata, Written(info, bytes): &Written) -> Option<Metadata> {
        let received = metadata.origin.body.as_ref()?;
        if self.can_pass_on(metadata, info) && received.json == *bytes {
            return None;
        }
        let mut metadata = metadata.clone();
        metadata.origin.body = None;
        if info.codec == Codec::Avro {
            metadata.set(Attribute::Version, "");
            // The received id may be that of another writer's schema, so no table may offer it again.
            metadata.origin.schema_id = metadata.schema_id().map(|id| (id, 0));
        }
        Some(metadata)
    }

    /// Frames bytes that are passed on with the id that they came with, and any others with their contract's.
    pub(super) fn frame_bytes(
        &self,
        record: &mut Record,
        metadata: &Metadata,
        info: &ContractInfo,
    ) -> Result<(), Error> {
        let framing = self.framer.framing(info);
        if info.codec == Codec::Avro && metadata.origin.body.is_none() {
            remove_headers(&mut record.headers);
        }
        let received = metadata.origin.body.as_ref().filter(|_| framing != Framing::None).map(|body| &body.frame);
        // Each framing has its own way to say which Protobuf message it is.
        let received = received.filter(|frame| info.codec == Codec::Avro || frame.framing == framing);
        if let Some((frame, id)) = received.zip(self.framer.received_id(metadata)) {
            return self.framer.write_as(record, id, info, &frame.after_id);
        }
        #[cfg(feature = "protobuf")]
        if info.codec == Codec::Protobuf {
            return self.framer.write(
                record,
                metadata,
                info,
                &super::framing::protobuf::after_id(&self.framer, metadata, info)?,
            );
        }
        self.framer.write(record, metadata, info, &[])
    }
}
