//! Pact message contracts: writing them from the contracts, and checking other teams' pacts against them.

mod consumers;
mod expected;
mod export;
mod file;
mod path;
mod provider;
mod verify;

pub use consumers::{Usage, Usages, name_consumers, usages};
pub use export::{Parties, ReadField, export};
pub use file::{Pacts, configured_paths};
pub use provider::{Records, provide};
pub use verify::Verifier;
