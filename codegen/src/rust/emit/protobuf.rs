//! What makes one of prost's types a contract.

use std::collections::HashMap;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::module::{Item, Module, quiet};
use super::prost::{Prost, field_name};
use super::{Scope, docs, ident};
use crate::model::protobuf::Protobuf;
use crate::model::protobuf::reflect::Cardinality;
use crate::model::{Contract, Layout, Model};
use crate::rust::names::Names;

/// The module that has a module for each `.proto` file.
pub const PROTO: &str = "proto";

pub fn item(contract: &Contract) -> Option<Item<'_>> {
    Some(Item::Protobuf(contract, contract.encoding.protobuf.as_ref()?))
}

/// A lone contract has the files in its own module, so that two calls of the macro can stand side by side.
pub fn add_files<'a>(top: &mut Module<'a>, model: &Model, names: &'a Names) {
    let Some(contract) = model.contracts.iter().find(|contract| contract.encoding.protobuf.is_some()) else { return };
    let holder =
        if model.options.layout == Layout::Single { &names.types[&contract.payload.root].module[..] } else { &[] };
    top.at(holder).items.push(Item::Prost);
}

impl Scope<'_> {
    pub(super) fn prost(&self, prost: &Prost) -> TokenStream {
        let files = prost.modules.iter().map(|(name, items)| {
            let (docs, name) = (docs::markdown("The types of one `.proto` file."), ident(name));
            quote!(#docs pub mod #name { #items })
        });
        let (docs, quiet) = (docs::markdown("prost's types, in a module for each `.proto` file."), quiet());
        let name = self.proto_module();
        quote!(#docs #quiet pub mod #name { #(#files)* })
    }

    /// It gives way to a domain of that name.
    fn proto_module(&self) -> Ident {
        let is_domain = |contract: &Contract| self.names.types[&contract.payload.root].module[0] == PROTO;
        let start = self.model.contracts.partition_point(|contract| *contract.routing.id < *PROTO);
        let mut alike = self.model.contracts[start..].iter().take_while(|own| own.routing.id.starts_with(PROTO));
        ident(if alike.any(is_domain) { "proto_files" } else { PROTO })
    }

    /// The items of a contract's module: all the types of its file, and its message under the contract's name.
    pub(super) fn protobuf(&mut self, contract: &Contract, payload: &Protobuf, prost: &Prost) -> TokenStream {
        let up = self.module.iter().map(|_| quote!(super::));
        let top = if self.model.options.layout == Layout::Single { quote!(self::) } else { quote!(#(#up)*) };
        let (proto, file) = (self.proto_module(), ident(&prost.homes[&contract.payload.root]));
        let (name, message) = (self.name(contract.payload.root), ident(&type_name(payload.message.name())));
        let (short_name, package) = (payload.message.name(), payload.message.package_name());
        let (table, key) = (table(payload), key(contract, payload));
        self.implement_contract(contract);
        self.appendix.push(quote! {
            event_contracts::generated::protobuf!(#name, #package, #short_name, #table, |message| #key);
        });
        quote! {
            #[doc(inline)] pub use #top #proto::#file::*;
            #[doc(inline)] pub use #top #proto::#file::#message as #name;
        }
    }
}

/// What prost calls a message.
fn type_name(name: &str) -> String {
    match name.to_upper_camel_case() {
        name if name == "Self" => name + "_",
        name if name.starts_with(char::is_numeric) => format!("_{name}"),
        name => name,
    }
}

/// The fields of each message that the payload can hold, by which the runtime finds unknown and missing ones.
fn table(payload: &Protobuf) -> TokenStream {
    let messages = payload.reachable();
    let positions: HashMap<_, _> = messages.iter().map(|message| message.full_name()).zip(0..).collect();
    let rows = messages.iter().map(|message| {
        let mut fields = Vec::from_iter(message.fields());
        fields.sort_by_key(|field| field.number());
        let fields = fields.iter().map(|field| {
            let (number, name) = (Literal::u32_unsuffixed(field.number()), field.name());
            let inner = field.kind().as_message().map(|inner| Literal::usize_unsuffixed(positions[inner.full_name()]));
            let inner = inner.map(|at| quote!(.holding(#at)));
            let required = (field.cardinality() == Cardinality::Required).then(|| quote!(.required()));
            quote!(field(#number, #name) #inner #required)
        });
        quote!(&[#(#fields),*])
    });
    quote!(&[#(#rows),*])
}

/// An expression for the partition key of `message`.
fn key(contract: &Contract, payload: &Protobuf) -> TokenStream {
    let path = contract.routing.partition_key.as_ref().and_then(|key| payload.key_path(&key.value).ok());
    let Some(path) = path else { return quote!(None) };
    let steps = path.iter().map(|field| {
        let is_optional = field.supports_presence() && field.cardinality() != Cardinality::Required;
        let (name, unwrap) = (ident(&field_name(field.name())), is_optional.then(|| quote!(.as_ref()?)));
        quote!(.#name #unwrap)
    });
    quote!(Some(message #(#steps)* .to_string()))
}
