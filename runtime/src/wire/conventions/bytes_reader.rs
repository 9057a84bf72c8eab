//! Reading a payload that is not JSON.

use std::borrow::Cow;

use base64::Engine;

use super::content_type::is_json;
use super::reader::{Location, RecordReader};
use super::shape::{DATA, DATA_BASE64, Shape};
use crate::binary::Body;
use crate::read::{self, Input};
use crate::wire::dispatch::{Contracts, ReadPayload, Selection, Unknown};
#[cfg(feature = "protobuf")]
use crate::wire::framing::protobuf;
use crate::wire::values::{Attribute, Framing, ReceivedBody, ReceivedFrame, Record};
use crate::{BrokenRule, Codec, ContractInfo, Error};

/// The error for a convention that has no place for bytes.
#[cold]
pub fn needs_bytes(info: &ContractInfo) -> Error {
    let expected = format_args!(
        "a convention that can carry {}: `headers`, `inline` or CloudEvents, and no JSON envelope or `hybrid`",
        info.codec.name()
    );
    Error::new(BrokenRule::Codec, expected).in_contract(info.id)
}

/// Whether only its id can identify a framed body: it is not JSON, and no hint has selected a binary contract.
pub(super) fn goes_by_id_alone(hinted: &Result<Selection, Error>, contracts: Contracts<'_>, body: &[u8]) -> bool {
    !matches!(hinted, Ok(Selection::Known(at)) if contracts.infos[*at].is_binary())
        && !body.starts_with(b"{\"")
        && contracts.infos.iter().any(|info| info.is_binary())
        && read::from_json::<read::Rounded>(body).is_err()
}

impl<'a> RecordReader<'a> {
    /// Corrects the selection of a binary contract by its frame. A broken frame is left for the read to report.
    pub fn check_frame(&mut self, selection: Selection) -> Selection {
        let info = match selection {
            Selection::Known(at) if self.contracts.infos[at].is_binary() => self.contracts.infos[at],
            _ => return selection,
        };
        // The prefix was stepped over as if before JSON, but bare Avro may start like one.
        let frame = self.framer.binary(info, self.record).ok().flatten();
        self.wrapper.metadata.origin.schema_id = None;
        let Some(frame) = frame else { return selection };
        self.framer.note(frame.id, &mut self.wrapper.metadata);
        #[cfg(feature = "protobuf")]
        if info.codec == Codec::Protobuf
            && self.location == Location::Payload
            && self.wrapper.metadata.message_type().is_none()
        {
            return protobuf::confirm(selection, self.framer, frame, self.contracts, self.record.destination());
        }
        if info.codec == Codec::Avro && self.framer.schema(frame.id).is_none() {
            return Selection::Unknown(Unknown::SchemaId);
        }
        selection
    }

    pub(super) fn read_bytes(&mut self, at: usize, info: &ContractInfo, read: ReadPayload<'_>) -> Result<(), Error> {
        let record = self.carrier(info)?;
        let frame = self.framer.binary(info, &record)?;
        let (after_id, bytes): (&[u8], _) = match frame {
            #[cfg(feature = "protobuf")]
            Some(frame) if info.codec == Codec::Protobuf => protobuf::split(frame)?,
            Some(frame) => (&[], frame.body),
            None => (&[], record.body.as_deref().unwrap_or_default()),
        };
        let (metadata, mut body) = (&self.wrapper.metadata, Body::new(bytes));
        (body.content_type, body.version) = (metadata.get(Attribute::ContentType), metadata.get(Attribute::Version));
        #[cfg(feature = "avro")]
        if info.codec == Codec::Avro {
            body.fingerprint = self.record.headers.text(crate::wire::framing::FINGERPRINT_HEADER);
            body.avro_writers = &self.framer.avro_writers;
        }
        if let Some(frame) = frame.filter(|_| info.codec == Codec::Avro) {
            let unknown = || Error::new(BrokenRule::WriterSchema, "a schema id that the wire's table has");
            body.writer = Some(self.framer.schema(frame.id).ok_or_else(unknown)?);
            // A relay must know whether the header is still true of what it writes.
            if matches!(frame.framing, Framing::ConfluentHeader | Framing::ApicurioHeader) {
                body.note_loss(false);
            }
        }
        // A codec could take JSON for bytes of its own. The label alone may be a client's default.
        if body.content_type.is_some_and(is_json) && read::from_json::<read::Rounded>(bytes).is_ok() {
            return Err(not_json(info));
        }
        Input::of_body(&body, |input| read(at, input))?;
        if body.has_loss() {
            let (framing, has_dropped_fields) =
                (frame.map_or(Framing::None, |own| own.framing), body.has_dropped_fields());
            let frame =
                ReceivedFrame { framing, after_id: after_id.to_vec(), writer: body.found.take().or(body.writer) };
            let received =
                ReceivedBody { json: bytes.to_vec(), payload: "", is_envelope: false, has_dropped_fields, frame };
            self.wrapper.metadata.origin.body = Some(Box::new(received));
        }
        Ok(())
    }

    /// The record whose body is the payload: this one, or else one of a structured CloudEvent's data.
    fn carrier(&self, info: &ContractInfo) -> Result<Cow<'a, Record>, Error> {
        let data = match (self.location, self.wrapper.has_data, &self.wrapper.data_base64) {
            (Location::Wrapped(Shape::Envelope) | Location::MassTransitEnvelope, ..) => return Err(needs_bytes(info)),
            (Location::Wrapped(_), true, _) => return Err(not_json(info).under(DATA)),
            // SDKs leave out data of no length, which is a Protobuf message whose fields all have their defaults.
            (Location::Wrapped(_), false, encoded) => encoded.as_deref().unwrap_or_default(),
            _ => return Ok(Cow::Borrowed(self.record)),
        };
        let bytes = base64::prelude::BASE64_STANDARD.decode(data);
        let bytes = bytes.map_err(|_| Error::new(BrokenRule::Format, "base64").under(DATA_BASE64))?;
        Ok(Cow::Owned(Record { headers: self.record.headers.clone(), ..Record::new(bytes) }))
    }
}

#[cold]
fn not_json(info: &ContractInfo) -> Error {
    Error::new(BrokenRule::Codec, format_args!("a payload in {}, not in JSON", info.codec.name()))
}
