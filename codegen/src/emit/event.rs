//! The `Event` enum over all the contracts.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Scope, docs, ident, module};

impl Scope<'_> {
    pub(super) fn event(&self) -> TokenStream {
        let quiet = module::quiet();
        let variants = self.model.contracts.iter().map(|contract| {
            let (docs, variant) =
                (docs::markdown(&docs::code(&contract.entry.id)), ident(&self.names.event_variant(contract)));
            let path = self.path(contract.root);
            quote!(#docs #variant(#path))
        });
        let docs = docs::markdown("A message of any of these contracts.");
        quote! {
            #docs #quiet
            #[derive(Debug, Clone, PartialEq)]
            #[non_exhaustive]
            pub enum Event { #(#variants,)* }
        }
    }
}
