//! What the types generated from event contracts need at run time.
//!
//! Generate types with the `contracts!` macro, from `build.rs` with `event-contracts-codegen` and
//! [`include_contracts!`], or with the `contracts` command. Each event then implements
//! [`Contract`]: it reads later minor versions, refuses invalid messages with an [`Error`] that
//! names the place and the rule, and writes back what it read. [`wire`] turns messages into broker
//! records and back.
//!
//! | Feature | Gives |
//! |---|---|
//! | `macros` (default) | `contracts!` |
//! | `avro` | Contracts that are Avro schemas, which also implement `Avro` |
//! | `full-validation` | Checks for the `unevaluated` keywords and for patterns with lookaround, through the jsonschema crate |
//! | `protobuf` | Contracts in Protobuf, with prost's types |
//! | `jiff`, `chrono`, `time` | Conversions between `Timestamp` and `Date` and that crate's types |
//! | `schemars` | What the `schemars` setting needs |
//! | `utoipa`, `ts-rs` | What their derives need on generated types |
//! | `rdkafka`, `lapin`, `async-nats` | [`wire::Record`] to and from that client's messages |
//! | `registry` | Schema ids from a schema registry, over HTTP |
//! | `opentelemetry` | A new message takes the current trace context, and `Metadata::context` continues it |
//! | `tracing` | `Metadata::process_span`, with the usual messaging fields |
//! | `sqlx` | [`wire::Record`], [`Currency`], [`Timestamp`] and [`Date`] as parameters and columns |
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
