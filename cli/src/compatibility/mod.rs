//! What changed between two versions of some contracts, and which bump that needs.
//!
//! A change is minor only if old readers read all that new producers write, and new readers all that
//! old producers wrote. Producers write declared fields and listed values; readers are the generated ones.

mod ambiguity;
mod annotations;
mod api;
mod avro;
mod bindings;
mod channels;
mod check;
mod comparer;
mod comparison;
mod constraints;
mod containment;
mod contract;
mod coverage;
mod history;
mod likeness;
mod objects;
mod options;
mod prost_api;
mod protobuf;
pub mod registered;
mod routing;
mod rust_names;
mod scalars;
mod sieve;
mod unions;
mod walk;
mod witness;

pub use api::{Api, ApiChange, ApiComparison};
pub use check::{check, in_full};
pub use comparison::{Compared, Comparison, compare};
pub use history::changes_between;
