//! What follows the types of a module: their tables and impls, then the patterns and schemas that those refer to.

use std::collections::HashMap;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::strings::{bytes_literal, json_literal};
use crate::model::{Pattern, Residual};

/// The items of one module.
pub struct Contents {
    pub items: TokenStream,
    /// The compiled patterns, which nobody reads. They get a file of their own where modules do.
    pub automata: TokenStream,
    /// Whether its types have rules that are left to the jsonschema crate.
    #[cfg_attr(not(feature = "builder"), expect(dead_code))]
    pub has_residuals: bool,
}

#[derive(Default)]
pub struct Appendix {
    impls: TokenStream,
    statics: TokenStream,
    automata: TokenStream,
    patterns: HashMap<String, Ident>,
    schemas: HashMap<String, Ident>,
    needs_full_validation: bool,
}

impl Appendix {
    pub fn push(&mut self, item: TokenStream) {
        self.impls.extend(item);
    }

    pub fn after(self, mut items: TokenStream) -> Contents {
        items.extend([self.impls, self.statics]);
        Contents { items, automata: self.automata, has_residuals: self.needs_full_validation }
    }

    pub fn pattern(&mut self, pattern: &Pattern) -> Ident {
        let name = format_ident!("PATTERN_{}", self.patterns.len() + 1);
        let define = || {
            let (source, translated) = (&pattern.source, &pattern.translated);
            let value = match &pattern.automaton {
                Some(automaton) => {
                    let [row_of, rows] = [&automaton.row_of, &automaton.rows].map(|bytes| bytes_literal(bytes));
                    let width = Literal::usize_unsuffixed(automaton.width);
                    quote!(with_automaton(#source, #translated, #row_of, #width, #rows))
                }
                None => quote!(new(#source, #translated)),
            };
            let ty = quote!(event_contracts::generated::Pattern);
            self.automata.extend(quote!(static #name: #ty = #ty::#value;));
            name
        };
        self.patterns.entry(pattern.source.clone()).or_insert_with(define).clone()
    }

    pub fn schema(&mut self, residual: &Residual, tables: Vec<TokenStream>, module: &[String]) -> Ident {
        if tables.is_empty() && !std::mem::replace(&mut self.needs_full_validation, true) {
            let reason = format!("the contract behind `{}` uses `{}`", module.join("::"), residual.keyword);
            self.statics.extend(quote!(event_contracts::generated::needs_full_validation!(#reason);));
        }
        let name = format_ident!("SCHEMA_{}", self.schemas.len() + 1);
        let define = || {
            let ty = quote!(event_contracts::generated::Schema);
            let new = |at: usize, json: &str| match (tables.get(at), json_literal(json)) {
                (Some(table), _) => {
                    quote!(#ty::of({ #[allow(unused_imports)] use event_contracts::generated::keywords::*; #table }))
                }
                (None, json) => quote!(#ty::new(#json)),
            };
            let (tolerant, strict) = (new(0, &residual.json), residual.strict_json.iter().map(|json| new(1, json)));
            self.statics.extend(quote!(
                static #name: #ty = #tolerant #(.or_as_written({ static STRICT: #ty = #strict; &STRICT }))*;
            ));
            name
        };
        self.schemas
            .entry(residual.strict_json.as_ref().unwrap_or(&residual.json).clone())
            .or_insert_with(define)
            .clone()
    }
}
