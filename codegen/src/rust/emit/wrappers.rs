//! Tuple structs and newtypes.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::types::{debug_impl, derives, shown};
use super::{Scope, rules};
use crate::collections::Collect;
use crate::model::{DefId, Presence, Tuple, Type};

impl Scope<'_> {
    pub(super) fn newtype(&mut self, id: DefId, inner: &Type) -> TokenStream {
        let (name, (header, debug)) = (self.name(id), self.positional_header(id));
        let ty = self.held_type(id, inner);
        let (adapter, rules) = (self.adapter(inner), self.rules(&self.tables.inner(id, inner)));
        self.appendix.push(quote!(event_contracts::generated::newtype! { #name #adapter: [#(#rules),*] } #debug));
        quote!(#header pub struct #name(pub #ty);)
    }

    pub(super) fn tuple(&mut self, id: DefId, tuple: &Tuple) -> TokenStream {
        let (name, (header, debug)) = (self.name(id), self.positional_header(id));
        let (mut types, mut rows) = (Vec::new(), TokenStream::new());
        for (at, ty) in tuple.positions.iter().chain(&tuple.rest).enumerate() {
            let (index, item) = (Literal::usize_unsuffixed(at), format_ident!("item{at}"));
            let (adapter, rules) = (self.adapter(ty), self.rules_of(ty));
            if at == tuple.positions.len() {
                let ty = self.rust_type(ty);
                types.push(quote!(Vec<#ty>));
                rows.extend(quote!(+ rest = #index #adapter: [#(#rules),*];));
                continue;
            }
            let (ty, is_required) = (self.held_type(id, ty), at < tuple.required);
            let presence = rules::presence(if is_required { Presence::Required } else { Presence::Optional });
            types.push(if is_required { ty } else { quote!(Option<#ty>) });
            rows.extend(quote!(#item = #index #adapter: #presence(#(#rules),*);));
        }
        let whole = self.rules(&self.tables.whole(id));
        self.appendix.push(quote!(event_contracts::generated::tuple! { #name where [#(#whole),*]; #rows } #debug));
        quote!(#header pub struct #name(#(pub #types),*);)
    }

    /// The header of a struct without field names, and its `Debug` if it has something to hide.
    fn positional_header(&self, id: DefId) -> (TokenStream, Option<TokenStream>) {
        let hidden = self.model[id].body.types().into_iter().map(|ty| self.is_hidden(id, ty)).collect_vec();
        let debug = hidden.contains(&true).then(|| {
            let values = hidden.iter().enumerate().map(|(at, &is_hidden)| {
                let index = Literal::usize_unsuffixed(at);
                shown(quote!(&self.#index), is_hidden)
            });
            let label = &self.names.types[&id].name;
            debug_impl(&self.name(id), quote!(f.debug_tuple(#label) #(.field(#values))* .finish()))
        });
        (self.header(id, derives(debug.is_some()), true), debug)
    }
}
