//! Schema registries: pushing to one, pulling from it, and the gate against what it holds.

mod avro;
mod files;
mod formats;
mod gate;
mod json;
mod plan;
mod protobuf;
mod pull;
mod push;
mod rendered;
mod session;

pub use gate::check;
pub use pull::pull;
pub use push::push;
pub use session::{COMPATIBILITIES, Session, config, failed, strategies};
