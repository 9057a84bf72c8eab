//! What makes a root type a `Contract`.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::rules::expression;
use super::strings::json_literal;
use super::{Scope, ident};
use crate::model::schema::Strictness;
use crate::model::{Codec, Contract, DefId};
use crate::tables::Facts;

/// The JSON form of a Protobuf message.
const BASE64: &str = r#"{"type":"string","contentEncoding":"base64","contentMediaType":"application/protobuf"}"#;

impl Scope<'_> {
    pub(super) fn implement_contract(&mut self, contract: &Contract) {
        let Contract { routing, payload, headers, .. } = contract;
        #[cfg(feature = "avro")]
        self.implement_avro_contract(contract);
        let (name, id, event_name, version) =
            (self.name(payload.root), &routing.id, &routing.name.value, routing.version.value);
        let [major, minor] = [version.major, version.minor.unwrap_or(0)].map(Literal::u32_unsuffixed);
        let facts = Facts::of(contract);
        let facts = facts.list().into_iter().map(|fact| match fact {
            event_contracts_base::Fact::Avro(name, _) => {
                quote!(Avro(#name, <Self as event_contracts::Avro>::AVRO_SCHEMA))
            }
            fact => expression(&fact),
        });
        let schema = payload.schema.map(|schema| self.model.schemas.bundle(schema, Strictness::Documented).to_json());
        let is_protobuf = contract.encoding.codec == Codec::Protobuf;
        let schema = json_literal(schema.as_deref().unwrap_or(if is_protobuf { BASE64 } else { "true" }));
        let headers = headers.map(|headers| self.typed_headers(headers.root));
        let schemars = (self.model.options.schemars && !is_protobuf)
            .then(|| quote!(event_contracts::generated::schemars!(#name);));
        let binary = (contract.encoding.codec != Codec::Json).then(|| quote!(event_contracts::generated::binary!();));
        self.appendix.push(quote! {
            impl event_contracts::Contract for #name {
                const INFO: &'static event_contracts::ContractInfo = {
                    use event_contracts::generated::Fact::*;
                    &event_contracts::ContractInfo::new(#id, #event_name, #major, #minor).with(&[#(#facts),*])
                };
                const SCHEMA: &'static str = #schema;
                #binary
            }
            #schemars
            #headers
        });
    }

    /// A header is text, so the runtime must know which fields to convert.
    fn typed_headers(&self, id: DefId) -> TokenStream {
        let (name, (fields, takes_others)) = (self.name(id), self.model.header_fields(id));
        let fields = fields.into_iter().map(|(name, is_string)| quote!((#name, #is_string)));
        quote! {
            impl event_contracts::wire::TypedHeaders for #name {
                const FIELDS: &'static [(&'static str, bool)] = &[#(#fields),*];
                const TAKES_OTHERS: bool = #takes_others;
            }
        }
    }

    /// Puts a contract's type beside its module.
    pub(super) fn reexport(&self, contract: &Contract) -> TokenStream {
        let module = self.names.types[&contract.payload.root].module.last().map(|module| ident(module));
        let name = self.name(contract.payload.root);
        let init = self.init(contract.payload.root).into_iter();
        // Inside a domain's module, that module is quiet already.
        let quiet = self
            .module
            .is_empty()
            .then(|| quote!(#[allow(deprecated, unreachable_pub, unused_imports)] #[rustfmt::skip]));
        quote!(#quiet #[doc(inline)] pub use self::#module::{#name #(, #init)*};)
    }
}
