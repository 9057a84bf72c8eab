//! Stage 5: tokens. Nothing here can fail.

mod boxes;
mod channels;
mod contract;
pub mod docs;
mod enums;
mod event;
mod format;
mod literals;
mod module;
mod rules;
mod structs;
mod types;
mod wrappers;

use std::cell::Cell;
use std::collections::HashMap;

pub use format::{BANNER, format};
pub use module::{Module, quiet};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use self::boxes::Boxes;
use self::rules::Statics;
use crate::model::{Body, DefId, Model};
use crate::names::{Layout, ModulePath, Names};
use crate::settings::Settings;

/// The emitter at work in one module.
struct Scope<'a> {
    settings: &'a Settings,
    boxes: &'a Boxes,
    model: &'a Model,
    names: &'a Names,
    module: &'a [String],
    statics: &'a mut Statics,
    /// In the default that is being written.
    structs_spelt: Cell<usize>,
}

/// `schemas` has the text of each contract's schema, in the model's order.
pub fn emit(model: &Model, names: &Names, settings: &Settings, schemas: &[String]) -> Module {
    let boxes = &Boxes::find(model, &names.order);
    let contracts: HashMap<_, _> =
        model.contracts.iter().zip(schemas).map(|(contract, schema)| (contract.root, (contract, schema))).collect();
    let channels: HashMap<_, _> = model.channels.iter().map(|channel| (channel.messages, channel)).collect();
    let mut statics: HashMap<&ModulePath, Statics> = HashMap::new();
    let mut top = Module::default();
    for &id in &names.order {
        let module = &names.types[&id].module;
        let mut scope = Scope {
            settings,
            boxes,
            model,
            names,
            module,
            statics: statics.entry(module).or_default(),
            structs_spelt: Cell::new(0),
        };
        top.at(module).items.extend(scope.definition(id));
        if let Some((contract, schema)) = contracts.get(&id) {
            top.at(module).items.extend(scope.contract_impl(contract, schema));
            top.at(module).docs = format!("The types of {}.", docs::code(&contract.entry.id));
            top.at(&module[..module.len() - 1]).items.extend(scope.reexport(contract));
        }
        if let Some(channel) = channels.get(&id) {
            top.at(module).items.extend(scope.channel(channel));
            top.at(module).docs = channels::description(channel);
        }
    }
    for (module, statics) in statics {
        top.at(module).items.extend(statics.into_tokens());
    }
    if names.layout == Layout::Tree {
        top.items.extend(
            Scope {
                settings,
                boxes,
                model,
                names,
                module: &[],
                statics: &mut Statics::default(),
                structs_spelt: Cell::new(0),
            }
            .event(),
        );
    }
    top
}

/// The identifier for a name from [`Names`].
fn ident(name: &str) -> Ident {
    match crate::names::escaped(name).strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    }
}

/// Rust from the settings, which were checked when they were read.
fn checked_tokens(text: &str) -> TokenStream {
    text.parse().unwrap_or_default()
}

impl Scope<'_> {
    fn definition(&mut self, id: DefId) -> TokenStream {
        match &self.model[id].body {
            Body::Struct(object) => self.structure(id, object),
            Body::Enum(listed) => self.enumeration(id, listed),
            Body::Union(union) => self.union(id, union),
            Body::Tuple(tuple) => self.tuple(id, tuple),
            Body::Newtype(inner) => self.newtype(id, inner),
        }
    }

    fn name(&self, id: DefId) -> Ident {
        ident(&self.names.types[&id].name)
    }

    fn members(&self, id: DefId) -> Vec<Ident> {
        self.names.members[&id].iter().map(|name| ident(name)).collect()
    }

    /// A type's docs, derives and attributes. With `derives_writer`, serde derives the code that writes it.
    fn header(&self, id: DefId, own_derives: &[&str], derives_writer: bool) -> TokenStream {
        let settings = self.settings;
        let docs = docs::notes(&self.model[id].notes);
        let is_implemented =
            |name: &str| ["Debug", "Serialize", "Deserialize"].contains(&name) || own_derives.contains(&name);
        let mut seen = std::collections::HashSet::new();
        let added = settings
            .derives
            .iter()
            .filter(|path| !is_implemented(path.rsplit("::").next().unwrap_or(path)) && seen.insert(*path));
        let own = own_derives.iter().map(|name| ident(name));
        let added = added.map(|path| checked_tokens(path));
        let attributes = settings.attributes.iter().map(|text| checked_tokens(text));
        if !derives_writer {
            return quote!(#docs #[derive(#(#own),* #(, #added)*)] #(#attributes)*);
        }
        // `remote` makes the derived writer an inherent function, which the trait impl calls after its checks.
        let name = &self.names.types[&id].name;
        quote! {
            #docs
            #[derive(#(#own,)* event_contracts::serde::Serialize #(, #added)*)]
            #[serde(crate = "event_contracts::serde", remote = #name)]
            #(#attributes)*
        }
    }
}
