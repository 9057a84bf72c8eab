//! Schema ids in records, and the table that says what they stand for. Nothing here knows a convention or a network.

mod frame;
mod framer;
#[cfg(feature = "protobuf")]
mod proto_file;
#[cfg(feature = "protobuf")]
pub mod protobuf;
mod schema;
mod table;

#[cfg(feature = "binary")]
pub use frame::remove_headers;
pub use frame::{Frame, no_payload, without_prefix};
#[cfg(feature = "avro")]
pub use framer::FINGERPRINT_HEADER;
pub use framer::Framer;
pub use schema::{Schema, SchemaReference, SchemaType};
pub use table::SchemaIds;
