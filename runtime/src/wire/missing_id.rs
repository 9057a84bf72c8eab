//! Whether a record must wait for its schema.

use super::config::Wire;
use super::dispatch::Contracts;
use super::framing::Frame;
use super::payload::Payload;
use super::values::{OtherReason, Received, Record, SchemaId};

impl Wire {
    /// The id to look up and add to the table before decoding a record as `T`.
    ///
    /// `None` if the table has the id, or the record has none, or it is JSON that names its contract itself.
    pub fn missing_schema_id<T: Payload>(&self, record: &Record) -> Option<SchemaId> {
        self.missing_among(T::contracts(), record)
    }

    #[doc(hidden)]
    #[inline]
    pub fn missing_among(&self, contracts: Contracts<'_>, record: &Record) -> Option<SchemaId> {
        let id = record.body.as_ref().and_then(|_| Frame::of(record, self.framer.stated))?.id;
        if self.framer.schema(id).is_some() {
            return None;
        }
        let is_needed = match self.dispatch(contracts, record, None).ok()? {
            Received::Known(message) => message.metadata.message_type().is_none(),
            Received::Other(other) => {
                other.reason() == OtherReason::UnknownSchemaId || other.metadata().message_type().is_none()
            }
            Received::Skipped | Received::Tombstone => false,
        };
        is_needed.then_some(id)
    }
}
