//! What makes a root type a `Contract`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::literals::text_literal;
use super::{Scope, ident};
use crate::model::{Body, Contract, DefId, JsonType, Kind, Type};

impl Scope<'_> {
    pub(super) fn contract_impl(&self, contract: &Contract, schema: &str) -> TokenStream {
        let (entry, name, schema) = (&contract.entry, self.name(contract.root), text_literal(schema));
        let (id, event_name) = (&entry.id, entry.naming.name());
        let [major, minor] = [entry.version.major, entry.version.minor.unwrap_or(0)].map(Literal::u32_unsuffixed);
        let (wire_type, topic) = (entry.wire_type.iter(), entry.topic.iter());
        let partition_key = entry.partition_key.iter().filter_map(|pointer| pointer.as_str());
        let type_field = entry.markers.event_type.iter().filter_map(|marker| {
            let (pointer, value) = (marker.pointer(), marker.value.as_ref()?.as_str()?);
            Some(quote!(#pointer, #value))
        });
        let version_field = entry.markers.version.iter().map(|marker| marker.pointer());
        let envelope_type = entry.wire_type.is_none().then(|| entry.envelope_type()).into_iter();
        let id_field = entry.markers.id.iter().map(|marker| marker.pointer());
        let headers = contract.headers.map(|headers| self.typed_headers(headers));
        let without_payload = entry.payload.is_none().then(|| quote!(.without_payload()));
        let schemars =
            (self.settings.schemars == Some(true)).then(|| quote!(event_contracts::generated::schemars!(#name);));
        quote! {
            impl event_contracts::Contract for #name {
                const INFO: &'static event_contracts::ContractInfo = &event_contracts::ContractInfo::new(#id, #event_name, #major, #minor)
                    #(.wire_type(#wire_type))*
                    #(.envelope_type(#envelope_type))*
                    #(.topic(#topic))*
                    #(.partition_key(#partition_key))*
                    #(.type_field(#type_field))*
                    #(.version_field(#version_field))*
                    #(.id_field(#id_field))*
                    #without_payload;
                const SCHEMA: &'static str = #schema;
            }
            #schemars
            #headers
        }
    }

    /// A header is text, so the runtime must know which fields to convert.
    fn typed_headers(&self, id: DefId) -> TokenStream {
        let (name, whole) = (self.name(id), Type::of(Kind::Named(id)));
        let object = self.model.as_struct(&whole);
        let takes_others = object.is_none_or(|object| object.extra.is_some());
        let fields = object.iter().flat_map(|object| &object.fields).map(|field| {
            let json_type = self.model.json_type(&field.ty);
            let is_string = json_type.map_or(field.ty.kind == Kind::Any, |own| own == JsonType::String);
            let name = &field.name;
            quote!((#name, #is_string))
        });
        quote! {
            impl event_contracts::wire::TypedHeaders for #name {
                const FIELDS: &'static [(&'static str, bool)] = &[#(#fields),*];
                const TAKES_OTHERS: bool = #takes_others;
            }
        }
    }

    /// Puts a contract's type beside its module.
    pub(super) fn reexport(&self, contract: &Contract) -> TokenStream {
        let (module, name) = (self.module.last().map(|module| ident(module)), self.name(contract.root));
        let has_init =
            matches!(&self.model[contract.root].body, Body::Struct(object) if self.has_init(contract.root, object));
        let init = has_init.then(|| ident(&self.names.inits[&contract.root])).into_iter();
        // Inside a domain's module, that module is quiet already.
        let quiet = (self.module.len() == 1)
            .then(|| quote!(#[allow(deprecated, unreachable_pub, unused_imports)] #[rustfmt::skip]));
        quote!(#quiet #[doc(inline)] pub use self::#module::{#name #(, #init)*};)
    }
}
