//! The generated code under test. It must be clean under rustc, clippy and rustdoc.
#![deny(warnings)]

/// The contracts of the README and the examples.
pub mod samples {
    event_contracts::include_contracts!("samples");
}
