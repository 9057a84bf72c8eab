//! Reading a record's schema id, and selecting a contract by it.

use std::sync::Arc;

use super::reader::{Location, RecordReader};
use crate::Error;
use crate::contract::without_bom;
use crate::wire::dispatch::{Selection, Unknown};
#[cfg(feature = "protobuf")]
use crate::wire::framing::protobuf;
use crate::wire::framing::{Frame, Schema, SchemaType, no_payload};
use crate::wire::values::{Attribute, SchemaId};

impl RecordReader<'_> {
    /// Steps over a prefix. A broken one stays, since a record of an unknown type may hold any bytes.
    pub(super) fn read_prefix(&mut self) {
        if let Ok(frame) = Frame::in_prefix(self.body, self.framer.stated) {
            (self.body, self.prefix) = (without_bom(frame.body), Some(frame.id));
        }
    }

    /// Known once the headers are read.
    #[inline]
    pub(super) fn may_be_framed(&self) -> bool {
        let origin = &self.wrapper.metadata.origin;
        self.prefix.is_some() || origin.id_header.is_some() || origin.headers.is_some()
    }

    /// The id in the headers that have been read, or else in the prefix. An error is a broken header, with no prefix.
    #[inline]
    fn schema_id(&self) -> Result<Option<SchemaId>, Error> {
        let origin = &self.wrapper.metadata.origin;
        let in_headers = match (&origin.headers, &origin.id_header) {
            (Some(_), _) => Frame::in_headers(&self.record.headers, &[]),
            (None, own) => own.as_ref().map(|own| Frame::in_header(own.name(), own.value(), &[])),
        };
        match in_headers {
            Some(Ok(frame)) => Ok(Some(frame.id)),
            Some(Err(error)) if self.prefix.is_none() => Err(error),
            _ => Ok(self.prefix),
        }
    }

    /// Puts the schema id in the metadata. A broken header is passed over.
    #[inline]
    pub fn note_schema_id(&mut self) {
        if self.may_be_framed()
            && let Ok(Some(id)) = self.schema_id()
        {
            self.framer.note(id, &mut self.wrapper.metadata);
        }
    }

    /// For `hybrid` and `inline`: the id's schema if it is a JSON Schema with a version, or else what the id selects.
    pub(super) fn hint_by_id(&mut self) -> (Option<Arc<Schema>>, Option<Selection>) {
        let Ok(Some(id)) = self.schema_id() else { return (None, None) };
        match self.framer.schema(id) {
            None => (None, Some(Selection::Unknown(Unknown::SchemaId))),
            Some(schema) if schema.schema_type() == SchemaType::Json && schema.version().is_some() => {
                (Some(schema), None)
            }
            Some(schema) => (None, self.select_by_schema(&schema).ok()),
        }
    }

    /// What the schema id says of a record that names no contract. `None` if it has no id.
    pub(super) fn select_by_id(&mut self) -> Result<Option<Selection>, Error> {
        // An envelope's headers are read after its body.
        let in_headers = || Frame::in_headers(&self.record.headers, &[])?.ok().map(|frame| frame.id);
        let is_wrapped = matches!(self.location, Location::Wrapped(_));
        let Some(id) = is_wrapped.then(in_headers).flatten().or(self.schema_id()?) else {
            return self.broken_prefix().map_or(Ok(None), Err);
        };
        let Some(schema) = self.framer.schema(id) else { return Ok(Some(Selection::Unknown(Unknown::SchemaId))) };
        self.select_by_schema(&schema).map(Some)
    }

    fn select_by_schema(&mut self, schema: &Schema) -> Result<Selection, Error> {
        let (contracts, destination) = (self.contracts, self.record.destination());
        let selection = schema.select(contracts, destination);
        #[cfg(feature = "protobuf")]
        let selection = match Frame::of(self.record, self.framer.stated) {
            Some(frame) => protobuf::select(selection, self.framer, (frame, schema), contracts, destination)?,
            None => selection,
        };
        let metadata = &mut self.wrapper.metadata;
        let (id, version) = schema.labels();
        if metadata.get(Attribute::Version).is_none() {
            metadata.set(Attribute::Version, version);
        }
        if !matches!(selection, Selection::Known(_)) {
            metadata.set(Attribute::Type, id);
        }
        Ok(selection)
    }

    /// Puts the real cause in place of the syntax error that a cut-off frame gives.
    #[cold]
    pub fn explain(&self, error: Error) -> Error {
        if !error.is_syntax() {
            return error;
        }
        let is_empty = self.prefix.is_some() && self.body.is_empty();
        self.broken_prefix().or(is_empty.then(no_payload)).unwrap_or(error)
    }

    fn broken_prefix(&self) -> Option<Error> {
        let is_unread = self.prefix.is_none() && Frame::may_start(self.body);
        is_unread.then(|| Frame::in_prefix(self.body, self.framer.stated).err())?
    }
}
