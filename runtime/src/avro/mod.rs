//! Contracts that are Avro schemas: the types of their fields, and reading with a writer's schema.

#[allow(missing_docs, reason = "public only for generated code")]
mod contract;
#[allow(missing_docs, reason = "public only for generated code")]
mod decoder;
#[allow(missing_docs, reason = "public only for generated code")]
mod encoder;
#[allow(missing_docs, reason = "public only for generated code")]
mod json_form;
mod logical;
#[allow(missing_docs, reason = "public only for generated code")]
mod resolution;
mod scalars;
mod tables;
mod values;

pub use contract::{Avro, Reader};
pub use values::{Bytes, Decimal, LocalTimestamp, Time};

/// What generated code and the command call.
#[doc(hidden)]
pub mod internal {
    pub use event_contracts_base::avro::{Step, Type};

    pub use super::contract::own;
    pub use super::decoder::{Decoder, Read, refusal};
    pub use super::encoder::{Encoder, Write, unlike};
    pub use super::json_form::{check_keyed, key_in, read_keyed};
    pub use super::resolution::{Own, OwnSchema, Resolution, split_header};
}
