//! Everything that is believed about a contract without being stated. `contracts show` prints each guess.

pub mod fields;
pub mod files;
#[cfg(feature = "protobuf")]
pub mod messages;
pub mod tags;
