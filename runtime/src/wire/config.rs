//! A convention, with the options of one producer or consumer.

use super::conventions::{Binding, Convention};
use super::framing::{Framer, SchemaIds};
use super::values::Framing;
use crate::{Contract, ContractInfo};

/// How messages are written on the wire, and which of them a consumer takes.
///
/// Make one at start-up and share it.
#[derive(Debug, Clone)]
pub struct Wire {
    pub(super) convention: Convention,
    pub(super) source: String,
    pub(super) versioned_routing_keys: bool,
    pub(super) is_strict: bool,
    /// At most one for each event.
    pub(super) taken: Vec<&'static ContractInfo>,
    pub(super) event: Option<&'static str>,
    pub(super) framer: Framer,
}

impl Wire {
    fn new(convention: Convention, source: String) -> Self {
        let (taken, framer) = Default::default();
        Self { convention, source, versioned_routing_keys: false, is_strict: false, taken, event: None, framer }
    }

    /// The bare payload, with its metadata in headers such as `message-type` and `message-id`.
    pub fn headers() -> Self {
        Self::new(Convention::Headers, String::new())
    }

    /// The payload as `data` in a JSON envelope. `source` names this service in what it sends.
    pub fn envelope(source: impl Into<String>) -> Self {
        Self::new(Convention::Envelope, source.into())
    }

    /// A payload that carries its version, which `X-Schema-Version` repeats. The payload wins.
    pub fn hybrid() -> Self {
        Self::new(Convention::Hybrid, String::new())
    }

    /// CloudEvents 1.0, written in structured mode and read in either. `source` is a URI reference.
    pub fn cloudevents(source: impl Into<String>) -> Self {
        Self::new(Convention::CloudEvents(None), source.into())
    }

    /// CloudEvents 1.0, written in the binary mode of a protocol and read in either mode.
    pub fn cloudevents_binary(source: impl Into<String>, binding: Binding) -> Self {
        Self::new(Convention::CloudEvents(Some(binding)), source.into())
    }

    /// A payload whose schema holds its own envelope: its constants select the contract.
    pub fn inline() -> Self {
        Self::new(Convention::Inline, String::new())
    }

    /// Ends routing keys with the major, as in `transfers.transfer.requested.v2`.
    #[must_use]
    pub fn with_versioned_routing_keys(self) -> Self {
        Self { versioned_routing_keys: true, ..self }
    }

    /// Frames what it writes with these ids, and reads a record that names no contract by its id.
    ///
    /// The framing is that of the contract's AsyncAPI binding, or else [`Framing::Confluent`].
    #[must_use]
    pub fn with_schema_ids(mut self, ids: &SchemaIds) -> Self {
        self.framer.ids = Some(ids.clone());
        self
    }

    /// Chooses where [`Self::with_schema_ids`] writes an id. JSON is read in any framing.
    #[must_use]
    pub fn with_framing(mut self, framing: Framing) -> Self {
        self.framer.stated = Some(framing);
        self
    }

    /// Refuses to encode what [`Contract::from_json_strict`] would refuse to read. Decoding stays tolerant.
    ///
    /// It is for a producer that owns the contract and never relays, and costs a read of each payload.
    #[must_use]
    pub fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// States the one major that this consumer takes of an event, in place of any stated before.
    ///
    /// A dual-published copy that says it has a sibling in this major is then
    /// [`Received::Skipped`](crate::wire::Received::Skipped).
    #[must_use]
    pub fn taking<C: Contract>(mut self) -> Self {
        self.taken.retain(|taken| taken.name != C::NAME);
        self.taken.push(C::INFO);
        self
    }

    /// Names the event of `hybrid` and `inline` payloads that do not name their own.
    ///
    /// Any major of the event will do for `C`: the payload's version picks the one to read.
    #[must_use]
    pub fn for_event<C: Contract>(self) -> Self {
        Self { event: Some(C::NAME), ..self }
    }
}
