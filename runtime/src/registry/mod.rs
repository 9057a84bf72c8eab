//! A schema registry that serves the Confluent API, as Apicurio, Karapace and Redpanda also do.
//!
//! A [`Registry`] fills a table of [`SchemaIds`](crate::wire::SchemaIds) that a [`Wire`](crate::wire::Wire) shares.
//! Only its own methods wait for the network: `encode` and `decode` never do.

// Each module uses only those before it: content, error, subjects, config, http, api, lookups, cache.
#[allow(missing_docs, reason = "public only for the command")]
mod api;
mod cache;
mod config;
#[allow(missing_docs, reason = "public only for the command")]
mod content;
mod error;
mod http;
mod lookups;
mod subjects;

pub use cache::Registry;
pub use config::Config;
pub use error::{Error, ErrorKind, Unavailable};
pub use subjects::SubjectStrategy;

/// What the `contracts` command needs of this module.
#[doc(hidden)]
pub mod internal {
    pub use super::api::{Client, Compatibility, Reference, Registered, Submission};
    pub use super::config::URL_VARIABLE;
    pub use super::content::{DATA, ENVELOPE, content};
    pub use super::subjects::json_record_name;
}
