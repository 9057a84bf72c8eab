//! What decoding a record can give, short of an error.

use std::fmt;

use super::message::Message;
use super::metadata::Metadata;
use super::record::Record;
use super::reserved::PARKED_REASON;
use crate::named::named_enum;

/// What a record turned out to be. A record that breaks its contract is an `Err` instead.
#[derive(Debug, Clone, PartialEq)]
#[must_use = "a record that is not known must be parked, or it is lost"]
#[allow(clippy::large_enum_variant, reason = "nearly every record is known, and a box would cost each an allocation")]
pub enum Received<T> {
    /// Any minor version of a known major. Handle it.
    Known(Message<T>),
    /// An unknown type or major. Park it.
    Other(Other),
    /// A dual-published copy whose sibling is in the major that this consumer takes. Acknowledge it.
    Skipped,
    /// A Kafka record with no body, which deletes its key.
    Tombstone,
}

impl<T> Received<T> {
    /// The message, if it is a known one.
    pub fn known(self) -> Option<Message<T>> {
        if let Self::Known(message) = self { Some(message) } else { None }
    }

    /// The generated `Event` alone, which is `Event::Other` for an unknown type or major.
    ///
    /// `None` where there is nothing to handle or park.
    pub fn into_event(self) -> Option<T>
    where
        T: From<Other>,
    {
        match self {
            Self::Known(message) => Some(message.payload),
            Self::Other(other) => Some(other.into()),
            Self::Skipped | Self::Tombstone => None,
        }
    }
}

named_enum! {
    /// Why a record is [`Other`].
    OtherReason {
        /// It is none of the events that were asked for.
        UnknownType = "unknown type",
        /// The event is known, but not in this major.
        UnknownMajor = "unknown major version",
        /// Reading it takes the schema of an id that is not in the wire's table.
        UnknownSchemaId = "unknown schema id",
    }
}

/// A record of an unknown type or major, kept byte for byte for a later release to read.
#[derive(Clone, PartialEq)]
pub struct Other(Box<Unread>);

#[derive(Clone, PartialEq)]
struct Unread {
    record: Record,
    metadata: Metadata,
    reason: OtherReason,
}

impl Other {
    pub(crate) fn new(record: Record, metadata: Metadata, reason: OtherReason) -> Self {
        Self(Box::new(Unread { record, metadata, reason }))
    }

    /// The record as it came.
    pub fn record(&self) -> &Record {
        &self.0.record
    }

    /// What the record says of itself, such as its type, version and id.
    pub fn metadata(&self) -> &Metadata {
        &self.0.metadata
    }

    /// Why it was not read.
    pub fn reason(&self) -> OtherReason {
        self.0.reason
    }

    /// The record for a parking queue: its bytes, key and headers, plus `parked-reason`.
    pub fn park(&self, destination: impl Into<String>) -> Record {
        self.record().set_aside(destination.into(), PARKED_REASON, self.reason().as_str())
    }
}

impl fmt::Debug for Other {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Unread { record, metadata, reason } = &*self.0;
        f.debug_struct("Other").field("reason", reason).field("metadata", metadata).field("record", record).finish()
    }
}
