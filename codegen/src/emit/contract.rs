//! What makes a root type a `Contract`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::literals::text_literal;
use super::{Scope, ident};
use crate::model::{Contract, DefId, JsonType, Kind};

impl Scope<'_> {
    pub(super) fn implement_contract(&mut self, contract: &Contract, schema: &str) {
        let (entry, name, schema) = (&contract.entry, self.name(contract.root), text_literal(schema));
        let (id, event_name) = (&entry.id, entry.naming.name());
        let [major, minor] = [entry.version.major, entry.version.minor.unwrap_or(0)].map(Literal::u32_unsuffixed);
        let (wire_type, topic) = (entry.wire_type.iter(), entry.topic.iter());
        let other_topics = Some(&entry.other_topics).filter(|topics| !topics.is_empty());
        let other_topics = other_topics.map(|topics| quote!(.other_topics(&[#(#topics),*])));
        let partition_key = entry.partition_pointer().into_iter();
        let type_field = entry.markers.type_constant().map(|(pointer, value)| quote!(.type_field(#pointer, #value)));
        let tags: Vec<_> = entry.markers.tag_fields().map(|(pointer, value)| quote!((#pointer, #value))).collect();
        let tags = (!tags.is_empty()).then(|| quote!(.tag_fields(&[#(#tags),*])));
        let version_field = entry.markers.version.iter().map(|marker| marker.pointer());
        let envelope_type = entry.wire_type.is_none().then(|| entry.envelope_type()).into_iter();
        let metadata: Vec<_> = entry.markers.metadata.iter().map(|(name, pointer)| quote!((#name, #pointer))).collect();
        let metadata = (!metadata.is_empty()).then(|| quote!(.metadata_fields(&[#(#metadata),*])));
        let correlation_header = entry.correlation_header.iter();
        let headers = contract.headers.map(|headers| self.typed_headers(headers));
        let without_payload = entry.payload.is_none().then(|| quote!(.without_payload()));
        let schemars =
            (self.settings.schemars == Some(true)).then(|| quote!(event_contracts::generated::schemars!(#name);));
        self.appendix.push(quote! {
            impl event_contracts::Contract for #name {
                const INFO: &'static event_contracts::ContractInfo = &event_contracts::ContractInfo::new(#id, #event_name, #major, #minor)
                    #(.wire_type(#wire_type))*
                    #(.envelope_type(#envelope_type))*
                    #(.topic(#topic))*
                    #other_topics
                    #(.partition_key(#partition_key))*
                    #type_field
                    #tags
                    #(.version_field(#version_field))*
                    #metadata
                    #(.correlation_header(#correlation_header))*
                    #without_payload;
                const SCHEMA: &'static str = #schema;
            }
            #schemars
            #headers
        });
    }

    /// A header is text, so the runtime must know which fields to convert.
    fn typed_headers(&self, id: DefId) -> TokenStream {
        let (name, object) = (self.name(id), self.model[id].body.as_struct());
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
        let init = self.init(contract.root).into_iter();
        // Inside a domain's module, that module is quiet already.
        let quiet = (self.module.len() == 1)
            .then(|| quote!(#[allow(deprecated, unreachable_pub, unused_imports)] #[rustfmt::skip]));
        quote!(#quiet #[doc(inline)] pub use self::#module::{#name #(, #init)*};)
    }
}
