//! Generates versioned Rust types from JSON Schema and AsyncAPI event contracts.
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), event_contracts_codegen::Error> {
//!     event_contracts_codegen::Builder::new().source("contracts/events").generate()
//! }
//! ```
//!
//! Then call `event_contracts::include_contracts!()` where the types should stand.
#![warn(missing_docs)]

#[cfg(feature = "builder")]
mod builder;

#[cfg(feature = "builder")]
pub use builder::Builder;
pub use diagnostic::Error;

// The pipeline, in order. It is public only for the macro and the command, which are released with it.
#[doc(hidden)]
pub mod source;

#[doc(hidden)]
pub mod catalog;

#[doc(hidden)]
pub mod model;

#[doc(hidden)]
pub mod names;

#[doc(hidden)]
pub mod emit;

#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod pattern;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod settings;
