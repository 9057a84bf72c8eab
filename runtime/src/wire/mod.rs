//! Turns events into broker records, and records back into events.
//!
//! ```
//! # event_contracts::contracts!("orders.order-placed.v1");
//! # fn main() {}
//! # fn example(order: OrderPlacedV1) -> Result<(), event_contracts::Error> {
//! use event_contracts::wire::{Message, Received, Wire};
//!
//! let wire = Wire::headers();
//!
//! // In the producer:
//! let record = wire.encode(&Message::new(order))?;
//!
//! // In the consumer:
//! if let Received::Known(message) = wire.decode::<OrderPlacedV1>(&record)? {
//!     println!("{}", message.payload.order_id);
//! }
//! # Ok(()) }
//! ```
//!
//! - A [`Message`] is a payload and its [`Metadata`], such as the id and the time.
//! - A [`Record`] is what a broker carries: a body, headers, a key and a destination.
//! - A [`Wire`] is the convention that says where the metadata goes in a record, such as in headers or in an envelope.
//! - [`Received`] is the result of decoding. Its variants say what a consumer should do with the record.
//!
//! Your broker's client still does the sending, acknowledging and retrying.

// Each module uses only those before it: values, dispatch, framing, conventions, payload, relay, config, the rest.
#[cfg(feature = "avro")]
#[allow(missing_docs, reason = "partly public only for generated code")]
mod avro;
#[cfg(any(feature = "async-nats", feature = "lapin", feature = "rdkafka"))]
mod brokers;
#[cfg(feature = "binary")]
mod bytes;
mod config;
mod conventions;
mod decode;
#[allow(missing_docs, reason = "public only for generated code")]
mod dispatch;
mod dual;
mod encode;
#[allow(missing_docs, reason = "partly public only for the command")]
mod framing;
mod missing_id;
#[allow(missing_docs, reason = "partly public only for generated code")]
mod payload;
mod relay;
mod stored_event;
mod values;

#[cfg(feature = "lapin")]
pub use brokers::AmqpMessage;
#[cfg(feature = "rdkafka")]
pub use brokers::kafka_producer_config;
pub use config::Wire;
pub use conventions::Binding;
pub use framing::{Schema, SchemaIds, SchemaReference, SchemaType};
pub use payload::{Lineage, Majors, Payload};
pub use values::{Framing, Headers, Message, Metadata, Other, OtherReason, Received, Record, SchemaId, TypedHeaders};

/// What generated code and the `contracts` command need of this module.
pub(crate) mod internal {
    #[cfg(feature = "avro")]
    pub use super::avro::{read_body, read_body_as, write_body, write_body_as};
    pub use super::decode::read_bare;
    pub use super::dispatch::{Contracts, Index};
    pub use super::framing::without_prefix;
    pub use super::payload::{Outgoing, Row};
    pub use super::stored_event::{load_event, store_event};
    pub use super::values::{Encode, Written};
}
