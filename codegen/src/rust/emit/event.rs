//! The `Event` enum over all the contracts.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Scope, docs, ident, module};
use crate::collections::{Collect, grouped};
use crate::model::Contract;

impl Scope<'_> {
    /// `Variant(Type)`.
    pub(super) fn event_variant(&self, contract: &Contract) -> TokenStream {
        let (variant, path) = (ident(&self.names.events[&contract.payload.root]), self.path(contract.payload.root));
        quote!(#variant(#path))
    }

    pub(super) fn event(&self) -> TokenStream {
        let majors = grouped(self.model.contracts.iter().map(|own| (&own.routing.name.value, own)).collect_vec());
        let (mut variants, mut rows) = (Vec::new(), Vec::new());
        for contract in &self.model.contracts {
            let docs = docs::markdown(&docs::code(&contract.routing.id));
            let variant = self.event_variant(contract);
            let gate =
                self.names.features.get(&contract.payload.root).map(|feature| quote!(#[cfg(feature = #feature)]));
            let (_, namesakes) = &majors[majors.partition_point(|(name, _)| **name < contract.routing.name.value)];
            let earlier = namesakes.iter().filter(|own| own.routing.major() < contract.routing.major());
            let earlier =
                earlier.max_by_key(|own| own.routing.major()).map(|own| self.path(own.payload.root)).into_iter();
            variants.push(quote!(#docs #gate #variant));
            rows.push(quote!(#gate #variant #(after #earlier)*;));
        }
        let (quiet, docs) = (module::quiet(), docs::markdown("A message of any of these contracts."));
        let other = docs::markdown("A record of an unknown type or major, as `Received::into_event` gives it.");
        quote! {
            #docs #quiet
            #[derive(Debug, Clone, PartialEq)]
            #[non_exhaustive]
            pub enum Event { #(#variants,)* #other Other(event_contracts::wire::Other) }
            event_contracts::generated::event! { Event; #(#rows)* }
        }
    }
}
