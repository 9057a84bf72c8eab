//! Rust types for your events, generated from JSON Schema or AsyncAPI contracts.
//!
//! Put a schema in your `contracts/` folder, or run `contracts init` to get an example. Then generate its type:
//!
//! ```
//! use event_contracts::Contract;
//!
//! event_contracts::contracts!("orders.order-placed.v1");
//!
//! fn order_id(json: &[u8]) -> Result<event_contracts::Uuid, event_contracts::Error> {
//!     Ok(OrderPlacedV1::from_json(json)?.order_id)
//! }
//! # fn main() {}
//! ```
//!
//! Each generated event implements [`Contract`]:
//!
//! - It reads messages of later minor versions, so an added field or enum value does not break a consumer.
//! - It rejects invalid messages, both on read and on write. The [`Error`] names the field and the broken rule.
//!
//! To send and receive events through a broker, see [`wire`].
//!
//! There are two other ways to generate the types. Call `event-contracts-codegen` from `build.rs` and use
//! [`include_contracts!`], or run `contracts generate` and commit its output.
//!
//! # Features
//!
//! | Feature | What it adds |
//! |---|---|
//! | `macros` (default) | The `contracts!` macro |
//! | `avro` | Avro contracts. Their types also implement `Avro` |
//! | `full-validation` | Checks for the `unevaluated` keywords and for patterns with lookaround, through the jsonschema crate |
//! | `protobuf` | Protobuf contracts, which use prost's types |
//! | `jiff`, `chrono`, `time` | Conversions between `Timestamp` and `Date` and that crate's types |
//! | `schemars` | Support for the `schemars` setting |
//! | `utoipa`, `ts-rs` | Support for that crate's derive on generated types |
//! | `rdkafka`, `lapin`, `async-nats` | Conversions between [`wire::Record`] and that client's messages |
//! | `registry` | An HTTP client that gets schema ids from a schema registry |
//! | `opentelemetry` | Trace context in each new message, and `Metadata::context` to continue the trace |
//! | `tracing` | `Metadata::process_span`, a span with OpenTelemetry's messaging fields |
//! | `sqlx` | [`wire::Record`], [`Currency`], [`Timestamp`] and [`Date`] as query parameters and columns |
#![warn(missing_docs)]

#[cfg(feature = "avro")]
pub mod avro;
#[cfg(feature = "binary")]
#[allow(missing_docs, reason = "public only for generated code")]
mod binary;
mod broken_rule;
#[cfg(feature = "sqlx")]
mod columns;
mod contract;
mod convert;
mod error;
#[doc(hidden)]
pub mod generated;
mod named;
mod pointer;
#[cfg(feature = "protobuf")]
#[allow(missing_docs, reason = "partly public only for generated code")]
mod protobuf;
#[allow(missing_docs, reason = "public only for generated code")]
mod read;
#[cfg(feature = "registry")]
pub mod registry;
#[allow(missing_docs, reason = "public only for generated code")]
mod rules;
mod strict;
mod values;
mod version;
pub mod wire;
#[allow(missing_docs, reason = "public only for generated code")]
mod write;

#[cfg(feature = "avro")]
pub use avro::Avro;
pub use broken_rule::BrokenRule;
pub use contract::{Contract, ContractInfo};
pub use convert::convert;
pub use error::Error;
pub use event_contracts_base::Codec;
#[cfg(feature = "macros")]
pub use event_contracts_macros::contracts;
#[cfg(feature = "jiff")]
pub use jiff;
#[cfg(feature = "schemars")]
pub use schemars;
pub use serde;
pub use serde_json::{self, Value};
pub use strict::Strict;
pub use uuid::{self, Uuid};
pub use values::{
    Constant, Currency, Date, Money, MoneyError, Spelling, Timestamp, UnknownFields, UnknownVariant, Unlisted,
};
pub use version::Version;
#[cfg(feature = "protobuf")]
pub use {prost, prost_types, protobuf::Protobuf};

/// A JSON object whose keys are data.
pub type Map<T> = std::collections::BTreeMap<String, T>;

/// Includes the types that `event_contracts_codegen::Builder::generate` wrote in `build.rs`.
///
/// Give it a name where the builder was given one with `output`.
#[macro_export]
macro_rules! include_contracts {
    () => {
        $crate::include_contracts!("event_contracts");
    };
    ($name:literal) => {
        ::core::include!(::core::concat!(
            ::core::env!("OUT_DIR", "`include_contracts!` needs a build.rs that calls `Builder::generate`"),
            "/",
            $name,
            ".rs"
        ));
    };
}
