//! Avro without compiled types, through the runtime's own decoder and encoder.

mod read;
mod write;

pub use read::{CONTAINER_MAGIC, Readers, is_json_form};
pub use write::Datum;
