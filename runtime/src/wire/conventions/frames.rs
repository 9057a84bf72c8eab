//! The part of reading a record that its schema id has.

use super::reader::RecordReader;
use crate::Error;
use crate::contract::without_bom;
use crate::wire::dispatch::{Selection, Unknown};
use crate::wire::framing::{Frame, no_payload};
use crate::wire::values::Attribute;

impl RecordReader<'_> {
    /// Steps over a prefix. A broken one stays, since a record of an unknown type may hold any bytes.
    pub(super) fn read_prefix(&mut self) {
        if let Ok(frame) = Frame::in_prefix(self.body, self.framer.stated) {
            (self.body, self.prefix) = (without_bom(frame.body), Some(frame.id));
        }
    }

    /// Puts the schema id in the metadata, once the headers are read. A broken header is passed over.
    #[inline]
    pub fn note_schema_id(&mut self) {
        let metadata = &mut self.wrapper.metadata;
        let in_headers = metadata.origin.headers.as_ref().and_then(|kept| Frame::in_headers(kept, &[])?.ok());
        if let Some(id) = in_headers.map(|frame| frame.id).or(self.prefix) {
            self.framer.note(id, metadata);
        }
    }

    /// What the schema id says of a record that names no contract. `None` if it has no id.
    pub(super) fn select_by_id(&mut self) -> Result<Option<Selection>, Error> {
        let in_headers = Frame::in_headers(&self.record.headers, &[]).map(|frame| frame.map(|frame| frame.id));
        let id = match (in_headers, self.prefix) {
            (Some(Ok(id)), _) | (_, Some(id)) => id,
            (Some(Err(error)), None) => return Err(error),
            (None, None) => return self.broken_prefix().map_or(Ok(None), Err),
        };
        let Some(schema) = self.framer.schema(id) else { return Ok(Some(Selection::Unknown(Unknown::SchemaId))) };
        let selection = schema.select(self.contracts, self.record.destination());
        #[cfg(feature = "protobuf")]
        let selection = {
            let body = self.record.body.as_deref().unwrap_or_default();
            let in_headers = Frame::in_headers(&self.record.headers, body).and_then(Result::ok);
            let frame = in_headers.map_or_else(|| Frame::in_prefix(body, self.framer.stated), Ok);
            let (contracts, destination) = (self.contracts, self.record.destination());
            match frame {
                Ok(frame) => crate::wire::framing::protobuf::select(
                    selection,
                    self.framer,
                    (frame, &schema),
                    contracts,
                    destination,
                )?,
                Err(_) => selection,
            }
        };
        let metadata = &mut self.wrapper.metadata;
        if let Some(version) = schema.version().filter(|_| metadata.get(Attribute::Version).is_none()) {
            metadata.set(Attribute::Version, &version.to_string());
        }
        if let Some(name) = schema.contract_name().filter(|_| !matches!(selection, Selection::Known(_))) {
            let major = schema.version().map(|version| format!(".v{}", version.major));
            metadata.set(Attribute::Type, &[name, major.as_deref().unwrap_or_default()].concat());
        }
        Ok(Some(selection))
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
