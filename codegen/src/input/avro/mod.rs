//! Avro schemas as contracts.
//!
//! A payload gets a JSON Schema of its JSON form, which stands for it wherever contracts are named and routed. Its
//! types are made from the Avro schema itself, since JSON Schema has no way to keep every branch of a union apart.

mod bundle;
mod defaults;
mod json_form;
mod lower;
mod payload;
mod scalars;

pub use lower::{lower, owners};
pub use payload::{in_message, note_earlier, payload, role};
