//! What is sent to a registry.

use event_contracts::wire::SchemaType;

/// A contract, or a file that it imports, as it is registered.
pub struct Rendered {
    pub schema_type: SchemaType,
    pub text: String,
    /// The same without the contract's name, which is registered after it. Serializers look a schema up by its text.
    pub as_written: Option<String>,
    /// For the record strategies.
    pub record_name: String,
    /// Each is registered first, under its name as the subject.
    pub references: Vec<(String, Rendered)>,
}
