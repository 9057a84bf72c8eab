//! A wire's settings for frames.

use std::sync::Arc;

#[cfg(feature = "binary")]
use super::frame::Frame;
use super::frame::{self, broken};
use super::schema::Schema;
use super::table::SchemaIds;
use crate::wire::values::{Attribute, Framing, Metadata, Record, SchemaId};
use crate::{ContractInfo, Error};

/// Has the fingerprint of a bare datum's schema, as the hex digits of a single object's bytes.
#[cfg(feature = "avro")]
pub const FINGERPRINT_HEADER: &str = "avro-fingerprint";

#[derive(Debug, Clone, Default)]
pub struct Framer {
    pub stated: Option<Framing>,
    pub ids: Option<SchemaIds>,
    /// Whether a binary contract is read from its JSON form.
    #[cfg(feature = "binary")]
    pub reads_only_json: bool,
    #[cfg(feature = "avro")]
    pub writes_single_objects: bool,
    /// The schemas that Avro without an id may have been written with.
    #[cfg(feature = "avro")]
    pub avro_writers: Vec<Arc<crate::avro::internal::Resolution>>,
}

impl Framer {
    /// The framing that a contract is written with.
    #[inline]
    pub fn framing(&self, info: &ContractInfo) -> Framing {
        match (self.stated, &self.ids) {
            (Some(stated), _) => stated,
            (None, Some(_)) => info.framing.and_then(Framing::named).unwrap_or(Framing::Confluent),
            (None, None) => Framing::None,
        }
    }

    pub fn schema(&self, id: SchemaId) -> Option<Arc<Schema>> {
        self.ids.as_ref()?.get(id)
    }

    /// The frame of a body that is not JSON. Its first byte proves nothing, so a prefix must be expected as well.
    #[cfg(feature = "binary")]
    pub fn binary<'a>(&self, info: &ContractInfo, record: &'a Record) -> Result<Option<Frame<'a>>, Error> {
        let body = record.body.as_deref().unwrap_or_default();
        let framing = self.stated.or(info.framing.and_then(Framing::named));
        let is_expected = framing.map_or(self.ids.is_some(), |framing| framing != Framing::None);
        // No Protobuf message starts like a prefix.
        let is_expected = is_expected || info.codec == crate::Codec::Protobuf;
        #[cfg(feature = "avro")]
        let is_expected =
            is_expected && (info.codec != crate::Codec::Avro || record.headers.get(FINGERPRINT_HEADER).is_none());
        let in_prefix = || (is_expected && Frame::may_start(body)).then(|| Frame::in_prefix(body, framing));
        Frame::in_headers(&record.headers, body).or_else(in_prefix).transpose()
    }

    /// Notes the id that a message came with.
    pub fn note(&self, id: SchemaId, metadata: &mut Metadata) {
        metadata.origin.schema_id = Some((id, self.ids.as_ref().map_or(0, SchemaIds::address)));
    }

    /// Frames a record, with `after_id` straight after the id.
    #[inline]
    pub fn write(
        &self,
        record: &mut Record,
        metadata: &Metadata,
        info: &ContractInfo,
        after_id: &[u8],
    ) -> Result<(), Error> {
        let framing = self.framing(info);
        if framing == Framing::None && metadata.origin.schema_id.is_none() {
            return Ok(());
        }
        self.write_framed(record, framing, metadata, info, after_id)
    }

    fn write_framed(
        &self,
        record: &mut Record,
        framing: Framing,
        metadata: &Metadata,
        info: &ContractInfo,
        after_id: &[u8],
    ) -> Result<(), Error> {
        if self.stated.is_none() && framing != Framing::None && info.framing.is_some_and(|own| framing != own) {
            let expected = "a Kafka binding with a known place for the schema id (`Wire::with_framing` states one)";
            return Err(broken(expected).in_contract(info.id));
        }
        // A wire that frames nothing passes an id's header on like any other, as long as it is true.
        if framing != Framing::None || !metadata.origin.is_of_contract(info) {
            frame::remove_headers(&mut record.headers);
        }
        let mut write = |id| frame::write(record, framing, id, after_id);
        let is_done = framing == Framing::None
            || self.later_id(metadata, info).is_some_and(&mut write)
            || self.ids.as_ref().is_some_and(|ids| ids.offer(info, &mut write))
            || self.fallback_id(metadata, info).is_some_and(write);
        if is_done { Ok(()) } else { Err(no_id(framing, info)) }
    }

    /// Frames a payload that is passed on as it came, with the id that it came with.
    #[cfg(feature = "binary")]
    pub fn write_as(
        &self,
        record: &mut Record,
        id: SchemaId,
        info: &ContractInfo,
        after_id: &[u8],
    ) -> Result<(), Error> {
        let framing = self.framing(info);
        frame::remove_headers(&mut record.headers);
        if frame::write(record, framing, id, after_id) { Ok(()) } else { Err(no_id(framing, info)) }
    }

    /// The id that a relayed message came with, if it may hold what only a later minor version allows.
    fn later_id(&self, metadata: &Metadata, info: &ContractInfo) -> Option<SchemaId> {
        let (id, ids) = self.received_id(metadata).zip(self.ids.as_ref()).filter(|_| !info.is_binary())?;
        let is_later = |version: crate::Version| version > info.version;
        let may_be_later = match ids.get(id) {
            Some(schema) => schema.version().is_none_or(is_later),
            None => metadata.get(Attribute::Version).is_none() || metadata.version().is_some_and(is_later),
        };
        (metadata.origin.is_of_contract(info) && may_be_later).then_some(id)
    }

    /// The id that a relayed message came with, if its contract has no id of its own.
    pub fn fallback_id(&self, metadata: &Metadata, info: &ContractInfo) -> Option<SchemaId> {
        let (id, ids) = self.received_id(metadata).zip(self.ids.as_ref())?;
        // Two Rust types may be different minors of one contract, and Avro's bytes then differ.
        let is_same_schema = metadata.origin.contract.is_some_and(|own| own.id == info.id && own.avro == info.avro);
        // A Protobuf frame needs the message's position in the schema.
        let can_frame = info.codec != crate::Codec::Protobuf || ids.get(id).is_some();
        (is_same_schema && can_frame && !ids.offer(info, |_| true)).then_some(id)
    }

    /// The id that a message came with, unless that was under another table. It means nothing in another registry.
    pub fn received_id(&self, metadata: &Metadata) -> Option<SchemaId> {
        let ((id, table), ids) = metadata.origin.schema_id.zip(self.ids.as_ref())?;
        (table == ids.address()).then_some(id)
    }
}

#[cold]
fn no_id(framing: Framing, info: &ContractInfo) -> Error {
    let expected = format!("a schema id for the framing `{framing}` (`Registry::load` or `SchemaIds::set` gives one)");
    broken(&expected).in_contract(info.id)
}
