//! From files to the model. Syntax nodes stay in here.

mod asyncapi;
#[cfg(feature = "avro")]
pub(crate) mod avro;
pub mod catalog;
mod entry;
pub mod guess;
mod json_schema;
mod mistake;
pub mod naming;
pub mod overrides;
pub mod references;
pub mod source;
mod x_event;

pub use entry::Entry;
pub use guess::files::is_shared;
pub(crate) use json_schema::{Selection, lower};
