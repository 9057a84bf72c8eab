//! What makes types read and write themselves as Avro.

use std::collections::HashSet;

use event_contracts_base::pointer;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::strings::json_literal;
use super::{Scope, ident};
use crate::model::routing::text_of;
use crate::model::{Body, Codec, Contract, DefId, Model, Union};
use crate::rust::names::OTHER;

/// The definitions that Avro contracts are made of.
pub fn definitions(model: &Model) -> HashSet<DefId> {
    let contracts = model.contracts.iter().chain(&model.referenced).filter(|own| own.encoding.codec == Codec::Avro);
    model.reachable(contracts.map(|contract| contract.payload.root)).into_iter().collect()
}

impl Scope<'_> {
    pub(super) fn implement_avro(&mut self, id: DefId) {
        let (name, body) = (self.name(id), &self.model[id].body);
        let members = if let Body::Newtype(_) = body { Vec::new() } else { self.members(id) };
        let (count, other) = (Literal::usize_unsuffixed(members.len()), ident(OTHER));
        let positions = (0..members.len()).map(Literal::usize_unsuffixed);
        let rows = quote!(#(#members = #positions;)*);
        let table = match body {
            Body::Struct(_) => quote!(record #name #count; #rows),
            Body::Enum(_) => quote!(enum #name #other; #rows),
            Body::Union(_) => quote!(union #name; #rows),
            Body::Newtype(_) | Body::Tuple(_) => quote!(newtype #name),
        };
        self.appendix.push(quote!(event_contracts::generated::avro! { #table }));
    }

    pub(super) fn implement_avro_contract(&mut self, contract: &Contract) {
        let Some(avro) = &contract.encoding.avro else { return };
        let (root, schema) = (contract.payload.root, json_literal(&avro.text));
        // Only the field that holds the key is looked at.
        let key = text_of(&contract.routing.partition_key).map(|place| {
            let (first, fields) = (pointer::keys(place).next(), self.model[root].body.as_struct());
            match fields.and_then(|own| own.fields.iter().position(|field| Some(&*field.name) == first.as_deref())) {
                Some(at) => {
                    let (member, rest) =
                        (&self.members(root)[at], place[1..].find('/').map_or("", |end| &place[end + 1..]));
                    quote!(key #rest in .#member)
                }
                None => quote!(key #place in),
            }
        });
        let earlier = avro.earlier.iter().map(|(minor, text)| {
            let (minor, text) = (Literal::u32_unsuffixed(*minor), json_literal(text));
            quote!((#minor, #text))
        });
        let earlier = (!avro.earlier.is_empty())
            .then(|| quote!(const EARLIER_SCHEMAS: &'static [(u32, &'static str)] = &[#(#earlier),*];));
        let name = self.name(root);
        self.appendix.push(quote! {
            impl event_contracts::Avro for #name {
                const AVRO_SCHEMA: &'static str = #schema;
                #earlier
                event_contracts::generated::avro!(own_schema);
            }
            event_contracts::generated::avro! { contract #name #key }
        });
    }

    /// The JSON impls of a union whose values stand under their branches' names.
    pub(super) fn keyed_union(&mut self, id: DefId, union: &Union) -> TokenStream {
        let (name, mut rows) = (self.name(id), TokenStream::new());
        for (at, (variant, member)) in union.variants.iter().zip(self.members(id)).enumerate() {
            let (at, key) = (Literal::usize_unsuffixed(at), variant.key());
            let (adapter, rules) = (self.adapter(&variant.ty), self.rules(&self.tables.inner(id, &variant.ty)));
            rows.extend(quote!(#member #adapter: #key [#(#rules),*] = #at;));
        }
        quote!(event_contracts::generated::avro! { keyed #name; #rows })
    }
}
