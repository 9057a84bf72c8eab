//! What the wire and a binary codec, such as Avro or Protobuf, hand each other.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use crate::Error;

/// The root type of a contract whose payload is not JSON.
pub trait Binary {
    /// An error with the rule `WriterSchema` makes the record `Received::Other`.
    fn read(body: &Body<'_>) -> Result<Self, Error>
    where
        Self: Sized;

    /// Checks the payload and appends its bytes.
    fn write(&self, out: &mut Vec<u8>, target: &Target) -> Result<(), Error>;

    /// The value of the contract's `partitionKey`, as text.
    fn key(&self) -> Option<String>;

    /// The fingerprint of an Avro contract's schema.
    fn fingerprint(&self) -> Option<u64> {
        None
    }
}

pub(crate) type Writer = Arc<dyn Any + Send + Sync>;

/// A received payload.
pub struct Body<'a> {
    /// What follows the registry's frame, if there is one.
    pub bytes: &'a [u8],
    pub content_type: Option<&'a str>,
    /// The version that the message states.
    pub version: Option<&'a str>,
    /// What the frame's id stands for, which the wire gives out as a `Schema`.
    pub(crate) writer: Option<Writer>,
    /// The header that names a bare Avro datum's schema, and the schemas that the wire was given.
    #[cfg(feature = "avro")]
    pub(crate) fingerprint: Option<&'a str>,
    #[cfg(feature = "avro")]
    pub(crate) avro_writers: &'a [Arc<crate::avro::internal::Resolution>],
    /// The writer's schema, if a codec has identified it without an id. A relay gets it back as `writer`.
    pub(crate) found: OnceCell<Writer>,
    /// Whether fields were dropped, once the codec has noted a loss.
    loss: Cell<Option<bool>>,
}

impl<'a> Body<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            content_type: None,
            version: None,
            writer: None,
            #[cfg(feature = "avro")]
            fingerprint: None,
            #[cfg(feature = "avro")]
            avro_writers: &[],
            found: OnceCell::new(),
            loss: Cell::new(None),
        }
    }

    /// Says that writing the value would not give these bytes back, so that the wire keeps them for a relay.
    pub fn note_loss(&self, has_dropped_fields: bool) {
        self.loss.set(Some(has_dropped_fields || self.has_dropped_fields()));
    }

    pub fn has_loss(&self) -> bool {
        self.loss.get().is_some()
    }

    pub fn has_dropped_fields(&self) -> bool {
        self.loss.get() == Some(true)
    }
}

/// Where a payload is written to.
#[derive(Clone, Copy, Default)]
pub struct Target {
    /// Whether a registry's id will name its schema.
    pub is_framed: bool,
    /// Whether Avro without a frame starts with its fingerprint.
    pub is_single_object: bool,
    /// Whether the bytes only tell if a payload was changed. They may then hold what the format cannot.
    pub is_only_compared: bool,
}
