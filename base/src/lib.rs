//! Code that the event-contracts generator and runtime share: versions, JSON types, numbers, rules and pointers.
//!
//! Do not depend on this crate directly: use `event-contracts`. The other event-contracts crates pin its exact version.

pub mod address;
#[cfg(feature = "avro")]
pub mod avro;
mod codec;
mod decimal;
mod fact;
mod json_type;
mod keyword;
mod literal;
mod number;
pub mod pointer;
pub mod rule;
mod version;

pub use codec::Codec;
pub use decimal::Decimal;
pub use fact::Fact;
pub use json_type::JsonType;
pub use keyword::Keyword;
pub use literal::Literal;
pub use number::Number;
pub use rule::{Format, Lenient, Rule};
pub use version::Version;
