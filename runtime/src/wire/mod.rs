//! Messages to records and back: envelopes, headers, version dispatch, parking and dead letters.
//!
//! A [`Message`] is a payload with its [`Metadata`]. A [`Wire`] is a convention for writing one
//! down as a [`Record`], which is what a broker carries: a body, headers, a key and a destination.
//! Sending, acknowledging and retrying are left to the broker's client.

mod attribute;
mod bare;
mod best_fit;
#[cfg(any(feature = "async-nats", feature = "lapin", feature = "rdkafka"))]
mod brokers;
mod choice;
mod cloudevents;
mod decode;
mod encode;
mod frame;
mod headers;
mod locate;
mod message;
mod metadata;
mod opening;
#[allow(missing_docs, reason = "partly public only for generated code")]
mod payload;
mod received;
mod record;
#[allow(missing_docs, reason = "public only for generated code")]
mod select;
mod spelling;
mod typed_headers;

#[cfg(feature = "lapin")]
pub use brokers::AmqpMessage;
pub use cloudevents::Binding;
pub use headers::Headers;
pub(crate) use locate::text_at;
pub use message::Message;
pub use metadata::Metadata;
pub use payload::{Lineage, Majors, Payload};
pub use received::{Other, Received};
pub use record::Record;
pub use typed_headers::TypedHeaders;

use crate::{Contract, ContractInfo};

/// What generated code and the `contracts` command need of this module.
pub(crate) mod internal {
    pub use super::decode::read_bare;
    pub use super::payload::{Outgoing, Row, Written};
    pub use super::select::{Contracts, Index};
}

/// How messages are written on the wire, and which of them a consumer takes.
///
/// Make one at start-up and share it.
#[derive(Debug, Clone)]
pub struct Wire {
    convention: Convention,
    source: String,
    versioned_routing_keys: bool,
    /// At most one for each event.
    taken: Vec<&'static ContractInfo>,
    event: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Convention {
    Headers,
    Envelope,
    Hybrid,
    /// Written in binary mode if it has a binding.
    CloudEvents(Option<Binding>),
    Inline,
}

impl Convention {
    /// Whether the payload speaks for itself, and its headers only repeat it.
    fn trusts_the_payload(self) -> bool {
        matches!(self, Self::Hybrid | Self::Inline)
    }
}

impl Wire {
    fn new(convention: Convention, source: String) -> Self {
        Self { convention, source, versioned_routing_keys: false, taken: Vec::new(), event: None }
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

    /// States the one major that this consumer takes of an event, in place of any stated before.
    ///
    /// A dual-published copy that says it has a sibling in this major is then [`Received::Skipped`].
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
