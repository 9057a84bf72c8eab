//! What changed between two versions of some contracts, and which bump that needs.
//!
//! A change is minor only if old readers read all that new producers write, and new readers all that
//! old producers wrote. Producers write declared fields and listed values; readers are the generated ones.

mod ambiguity;
mod annotations;
mod api;
mod avro;
mod bindings;
mod candidates;
mod channels;
mod check;
mod comparer;
mod comparison;
mod constraints;
mod containment;
mod contract;
mod coverage;
mod likeness;
mod objects;
mod options;
mod prost_api;
mod protobuf;
pub mod registered;
mod routing;
mod rust_names;
mod scalars;
mod unions;
mod versions;
mod walk;
mod witness;

pub use api::{Api, ApiChange, ApiComparison};
pub use check::check;
pub use comparison::{Comparison, compare};
pub use versions::{changes_between, in_full};
