//! What a channel's module has beside the enum of its messages.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Scope, docs, ident};
use crate::catalog::ChannelMessage;
use crate::model::Channel;
use crate::names::{Case, distinct};

pub fn description(channel: &Channel) -> String {
    let declared = &channel.declared;
    let own = declared.declaration.str_of("description").map(|text| format!("\n\n{}", docs::escaped(text)));
    format!(
        "The channel {}.{}",
        docs::code(declared.address.as_deref().unwrap_or(&declared.name)),
        own.unwrap_or_default()
    )
}

impl Scope<'_> {
    pub(super) fn channel(&mut self, channel: &Channel) -> TokenStream {
        let ids = |is_listed: fn(&ChannelMessage) -> bool| {
            channel.declared.messages.iter().filter(move |message| is_listed(message)).map(|message| &message.id)
        };
        let (sent, received, address) =
            (ids(|message| message.is_sent), ids(|message| message.is_received), self.address(channel));
        let sends = docs::markdown("The ids of the contracts that the application sends here.");
        let receives = docs::markdown("The ids of the contracts that the application receives here.");
        let read = docs::markdown(
            "Reads a payload as the one message that it fits best. It is an error if two fit equally well.",
        );
        let write = docs::markdown("Checks the payload against its contract and writes it as compact JSON.");
        let (event, variants) = (self.path_to(&[], "Event"), self.members(channel.messages));
        let narrow = docs::markdown("Gives the event back if it is not one of this channel's.");
        quote! {
            #address
            #sends pub const SENDS: &[&str] = &[#(#sent),*];
            #receives pub const RECEIVES: &[&str] = &[#(#received),*];
            impl Message {
                #read
                pub fn from_json(json: &[u8]) -> Result<Self, event_contracts::Error> {
                    event_contracts::generated::from_json(json)
                }
                #write
                pub fn to_json(&self) -> Result<Vec<u8>, event_contracts::Error> {
                    event_contracts::generated::to_json(self)
                }
            }
            #narrow
            impl TryFrom<#event> for Message {
                type Error = #event;
                #[allow(unreachable_patterns)]
                fn try_from(event: #event) -> Result<Self, #event> {
                    match event {
                        #(#event::#variants(payload) => Ok(Self::#variants(payload)),)*
                        other => Err(other),
                    }
                }
            }
        }
    }

    fn address(&mut self, channel: &Channel) -> Option<TokenStream> {
        let (template, docs) =
            (channel.declared.address.as_ref()?, docs::markdown("The address, with any parameters in braces."));
        let wire: Vec<_> = channel.declared.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let names: Vec<_> = distinct(Case::Field, &wire, &[]).iter().map(|name| ident(name)).collect();
        let rules: Vec<_> = channel.parameters.iter().map(|rules| self.rule_list(rules)).collect();
        let fill = docs::markdown(
            "The address with its parameters filled in. A value that would change its structure is an error.",
        );
        let function = (!wire.is_empty()).then(|| {
            quote! {
                #fill
                pub fn address(#(#names: &str),*) -> Result<String, event_contracts::Error> {
                    static RULES: &[event_contracts::generated::Rules] = {
                        use event_contracts::generated::vocabulary::*;
                        &[#(&[#(#rules),*]),*]
                    };
                    event_contracts::generated::fill_address(ADDRESS, &[#((#wire, #names)),*], RULES)
                }
            }
        });
        Some(quote!(#docs pub const ADDRESS: &str = #template; #function))
    }
}
