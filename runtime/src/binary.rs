//! What the wire and a binary codec, such as Avro or Protobuf, hand each other.

use std::any::Any;
use std::cell::Cell;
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
    /// Whether fields were dropped, once the codec has noted a loss.
    loss: Cell<Option<bool>>,
}

impl<'a> Body<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, content_type: None, version: None, writer: None, loss: Cell::new(None) }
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
}
