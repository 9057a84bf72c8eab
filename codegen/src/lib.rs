//! Generates versioned Rust types from JSON Schema and AsyncAPI event contracts.
//!
//! Add this crate under `[build-dependencies]`, and call it from your build script:
//!
//! ```no_run
//! // build.rs
//! fn main() -> Result<(), event_contracts_codegen::Error> {
//!     event_contracts_codegen::Builder::new().source("contracts/events").generate()
//! }
//! ```
//!
//! Then add `event-contracts` under `[dependencies]`, and call `event_contracts::include_contracts!()` in the module
//! where you want the types. The methods of `Builder` set the options.
#![warn(missing_docs)]

#[cfg(feature = "builder")]
mod builder;
mod collections;

#[cfg(feature = "builder")]
pub use builder::Builder;
pub use diagnostic::Error;

// The rest is public only for the macro and the command, which pin this exact version.
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod input;
#[doc(hidden)]
pub mod json;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod rust;
#[doc(hidden)]
pub mod select;
#[doc(hidden)]
pub mod settings;
#[doc(hidden)]
pub mod tables;
