//! A channel's module: its address, its directions and the enum of its messages.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Scope, docs, ident};
use crate::collections::Collect;
use crate::model::{Channel, Contract};
use crate::rust::names::{Case, distinct};

pub fn description(channel: &Channel) -> String {
    let own = channel.description.as_ref().map(|text| format!("\n\n{}", docs::escaped(text)));
    format!(
        "The channel {}.{}",
        docs::code(channel.address.as_deref().unwrap_or(&channel.name)),
        own.unwrap_or_default()
    )
}

impl Scope<'_> {
    pub(super) fn channel(&mut self, channel: &Channel) -> TokenStream {
        let (all, mut items) =
            (self.model.carried_by(channel).collect_vec(), self.address(channel).unwrap_or_default());
        items.extend(self.messages("Message", "A message of this channel.", &all));
        for (name, list, verb, is_sent) in
            [("Sent", "SENDS", "sends", true), ("Received", "RECEIVES", "receives", false)]
        {
            let own = self.model.exchanged_on(channel, is_sent);
            let (list, ids) = (ident(list), own.iter().map(|contract| &contract.routing.id));
            let docs = docs::markdown(&format!("The ids of the contracts that the application {verb} here."));
            items.extend(quote!(#docs pub const #list: &[&str] = &[#(#ids),*];));

            let description = format!("A message that the application {verb} here.");
            let (docs, alias) = (docs::markdown(&description), ident(name));
            items.extend(match own.len() {
                0 => TokenStream::new(),
                count if count == all.len() => quote!(#docs pub type #alias = Message;),
                _ => self.messages(name, &description, &own),
            });
        }
        items
    }

    fn messages(&mut self, name: &str, description: &str, contracts: &[&Contract]) -> TokenStream {
        let (name, event, docs) = (ident(name), self.path_to(&[], "Event"), docs::markdown(description));
        let variants = contracts.iter().map(|contract| self.event_variant(contract)).collect_vec();
        let variant_docs = contracts.iter().map(|contract| docs::markdown(&docs::code(&contract.routing.id)));
        self.appendix.push(quote!(event_contracts::generated::channel! { #name in #event; #(#variants;)* }));
        quote! {
            #docs
            #[derive(Debug, Clone, PartialEq)]
            #[non_exhaustive]
            pub enum #name { #(#variant_docs #variants),* }
        }
    }

    fn address(&mut self, channel: &Channel) -> Option<TokenStream> {
        let (template, docs) =
            (channel.address.as_ref()?, docs::markdown("The address, with any parameters in braces."));
        let wire = channel.parameters.iter().map(|parameter| parameter.name.as_str()).collect_vec();
        let names = distinct(Case::Field, &wire, &[]).iter().map(|name| ident(name)).collect_vec();
        let rules = channel.parameters.iter().map(|parameter| self.rule_list(&parameter.rules)).collect_vec();
        let [fill, values, parse] = [
            "The address with its parameters filled in. A value that would change its structure is an error.",
            "The parameters of an address.",
            "The inverse of [`address`].",
        ]
        .map(docs::markdown);
        let functions = (!wire.is_empty()).then(|| {
            quote! {
                #fill
                pub fn address(#(#names: &str),*) -> Result<String, event_contracts::Error> {
                    event_contracts::generated::fill_address(ADDRESS, &[#((#wire, #names)),*], RULES)
                }
                #values
                #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
                pub struct Parameters<'a> { #(pub #names: &'a str),* }
                #parse
                pub fn parse_address(address: &str) -> Result<Parameters<'_>, event_contracts::Error> {
                    let [#(#names),*] = event_contracts::generated::split_address(ADDRESS, [#(#wire),*], RULES, address)?;
                    Ok(Parameters { #(#names),* })
                }
                static RULES: &[event_contracts::generated::Rules] = {
                    use event_contracts::generated::vocabulary::*;
                    &[#(&[#(#rules),*]),*]
                };
            }
        });
        Some(quote!(#docs pub const ADDRESS: &str = #template; #functions))
    }
}
