//! Where each convention keeps a message's metadata and payload in a record.

#[cfg(feature = "binary")]
mod bytes_reader;
mod cloudevents;
mod content_type;
mod convention;
mod frames;
mod headers;
pub mod masstransit;
pub mod names;
pub mod own_envelope;
mod payload_reader;
mod reader;
mod shape;
mod wrapper_reader;
mod wrapper_writer;
mod writer;

#[cfg(feature = "binary")]
pub use bytes_reader::needs_bytes;
pub use cloudevents::Binding;
pub use content_type::content_type;
pub use convention::Convention;
pub use reader::RecordReader;
pub use wrapper_writer::partition_key;
pub use writer::{write_bare, write_cloudevent, write_envelope};
