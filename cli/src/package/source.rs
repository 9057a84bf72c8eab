//! `src/`: a file for each contract.

use event_contracts_codegen::rust::emit::Code;
use quote::quote;

use super::features::Features;
use super::files::Files;

/// The files, and the modules at the top that need the runtime's `full-validation`.
pub fn files(code: &Code<'_>, features: &Features) -> (Files, Vec<String>) {
    let preamble = quote! {
    #![doc = include_str!("../README.md")]
    #![cfg_attr(rustfmt, rustfmt::skip)]
    #[doc(no_inline)]
    pub use event_contracts::{self, Contract, Date, Money, Timestamp, Uuid};
    };
    let files = code.to_files_under("lib.rs", preamble, &|name| features.condition(name));
    (files.texts.into_iter().map(|(path, text)| (format!("src/{path}"), text)).collect(), files.validating)
}
