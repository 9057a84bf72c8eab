//! A payload's Avro schema.

use event_contracts_base::avro::Schema;

use crate::json::Spanned;

/// It decides the bytes. The model's types and schemas say what the same values are in Rust and in JSON.
#[derive(Clone)]
pub struct Avro {
    pub schema: Schema,
    /// Each of its types as it is written, by position.
    pub sources: Vec<Spanned>,
    /// The whole schema, with the named types of other files written in.
    pub bundle: Spanned,
    /// The same as compact JSON.
    pub text: String,
    /// The earlier minors that stand beside it, newest first, each with its text.
    pub earlier: Vec<(u32, String)>,
    /// Whether the types that are written inside it belong to its contract, and not among the shared ones.
    pub is_own: bool,
}
