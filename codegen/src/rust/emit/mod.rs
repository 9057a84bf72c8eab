//! A model and its names as tokens. Nothing here can fail.

mod appendix;
#[cfg(feature = "avro")]
mod avro;
mod boxes;
mod builders;
mod channels;
mod contract;
mod derives;
pub mod docs;
mod enums;
mod event;
mod facts;
#[cfg(feature = "builder")]
mod files;
#[cfg(feature = "builder")]
mod format;
mod literals;
mod module;
#[cfg(feature = "protobuf")]
mod prost;
#[cfg(feature = "protobuf")]
mod protobuf;
mod rules;
mod signatures;
mod strings;
mod structs;
mod types;
mod wrappers;

use std::cell::Cell;
use std::collections::HashMap;

#[cfg(feature = "builder")]
pub use files::{MODULE_FILE, SourceFiles};
#[cfg(feature = "builder")]
pub use format::BANNER;

use proc_macro2::{Ident, Span, TokenStream};
#[cfg(feature = "protobuf")]
pub use prost::Prost;
#[cfg(feature = "protobuf")]
pub use protobuf::PROTO;
use quote::quote;
pub use signatures::Signatures;

use self::appendix::{Appendix, Contents};
use self::boxes::Boxes;
use self::module::{Item, Module};
use crate::collections::Collect;
use crate::model::{Body, Contract, DefId, Layout, Model};
use crate::rust::names::{Names, is_keyword};
use crate::tables::Tables;

/// What the emitter knows in every module.
struct Context<'a> {
    model: &'a Model,
    names: &'a Names,
    boxes: Boxes,
    derives: HashMap<DefId, Vec<&'a str>>,
    tables: Tables<'a>,
    /// By their roots, with those that are only referred to.
    contracts: HashMap<DefId, &'a Contract>,
    #[cfg(feature = "avro")]
    avro: std::collections::HashSet<DefId>,
    #[cfg(feature = "protobuf")]
    prost: Prost,
}

/// The emitter at work in one module.
struct Scope<'a> {
    model: &'a Model,
    names: &'a Names,
    boxes: &'a Boxes,
    derives: &'a HashMap<DefId, Vec<&'a str>>,
    tables: &'a Tables<'a>,
    contracts: &'a HashMap<DefId, &'a Contract>,
    module: &'a [String],
    appendix: Appendix,
    /// In the default that is being written.
    structs_spelt: Cell<usize>,
}

impl<'a> Context<'a> {
    fn new(model: &'a Model, names: &'a Names) -> Self {
        let contracts = model.contracts.iter().chain(&model.referenced).map(|own| (own.payload.root, own)).collect();
        let tables = Tables { model, money: Some(&names.money) };
        Self {
            model,
            names,
            boxes: Boxes::find(model, &names.order),
            derives: derives::of_each_type(model, names),
            tables,
            contracts,
            #[cfg(feature = "avro")]
            avro: avro::definitions(model),
            #[cfg(feature = "protobuf")]
            prost: Prost::of(model),
        }
    }

    fn scope(&'a self, module: &'a [String]) -> Scope<'a> {
        let (Self { model, names, boxes, derives, tables, contracts, .. }, (appendix, structs_spelt)) =
            (self, Default::default());
        Scope { model, names, boxes, derives, tables, contracts, module, appendix, structs_spelt }
    }

    /// What a module holds beside its children.
    fn contents(&self, module: &Module<'_>) -> Contents {
        let (mut scope, mut items) = (self.scope(module.path), TokenStream::new());
        for item in &module.items {
            match *item {
                #[cfg(feature = "protobuf")]
                Item::Protobuf(contract, payload) => items.extend(scope.protobuf(contract, payload, &self.prost)),
                #[cfg(feature = "protobuf")]
                Item::Prost => items.extend(scope.prost(&self.prost)),
                Item::Definition(id) => {
                    items.extend(scope.definition(id));
                    #[cfg(feature = "avro")]
                    self.avro.get(&id).into_iter().for_each(|&id| scope.implement_avro(id));
                    let selected = self.contracts.get(&id).filter(|own| self.model.contract(&own.routing.id).is_some());
                    selected.into_iter().for_each(|contract| scope.implement_contract(contract));
                }
                Item::Reexport(contract) => items.extend(scope.reexport(contract)),
                Item::ReexportType(id) => items.extend(scope.reexport_type(id)),
                Item::Channel(channel) => items.extend(scope.channel(channel)),
                Item::Event => items.extend(scope.event()),
            }
        }
        scope.appendix.after(items)
    }
}

/// The generated code. A module's tokens are made when it is written, so that few are in memory at once.
pub struct Code<'a> {
    context: Context<'a>,
    top: Module<'a>,
}

pub fn emit<'a>(model: &'a Model, names: &'a Names) -> Code<'a> {
    let (context, mut top) = (Context::new(model, names), Module::default());
    for &id in &names.order {
        let path = &names.types[&id].module[..];
        let item = Item::Definition(id);
        #[cfg(feature = "protobuf")]
        let item = context.contracts.get(&id).and_then(|contract| protobuf::item(contract)).unwrap_or(item);
        top.at(path).items.push(item);
        if let Some(contract) = context.contracts.get(&id) {
            top.at(path).docs = format!("The types of {}.", docs::code(&contract.routing.id));
            top.at(&path[..path.len() - 1]).items.push(Item::Reexport(contract));
        }
    }
    for (module, id) in &names.reexports {
        top.at(module).items.push(Item::ReexportType(*id));
    }
    for (channel, path) in model.channels.iter().zip(&names.channels) {
        top.at(path).items.push(Item::Channel(channel));
        top.at(path).docs = channels::description(channel);
    }
    if model.options.layout == Layout::Tree {
        top.items.push(Item::Event);
    }
    #[cfg(feature = "protobuf")]
    protobuf::add_files(&mut top, model, names);
    top.describe_children(None);
    Code { context, top }
}

/// The identifier for a name from [`Names`].
fn ident(name: &str) -> Ident {
    if is_keyword(name) { Ident::new_raw(name, Span::call_site()) } else { Ident::new(name, Span::call_site()) }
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
            Body::Union(union) => match crate::rust::names::protobuf_enum(self.model, id) {
                Some(listed) => self.protobuf_enum(id, listed),
                None => self.union(id, union),
            },
            Body::Tuple(tuple) => self.tuple(id, tuple),
            Body::Newtype(inner) => self.newtype(id, inner),
        }
    }

    fn name(&self, id: DefId) -> Ident {
        ident(&self.names.types[&id].name)
    }

    fn members(&self, id: DefId) -> Vec<Ident> {
        self.names.members[&id].iter().map(|name| ident(name)).collect_vec()
    }

    /// Those that the user asks for.
    fn derives_of(&self, id: DefId) -> &[&str] {
        self.derives.get(&id).map_or(&[], Vec::as_slice)
    }

    /// A type's docs, derives and attributes.
    fn header(&self, id: DefId, own_derives: &[&str], has_serde_attributes: bool) -> TokenStream {
        let settings = &self.model.options;
        let contract = self.contracts.get(&id).map(|contract| facts::of_contract(contract));
        let init = self.init(id).map(|init| format!("Build one from [`{init}`]."));
        let docs = docs::notes(&self.model[id].notes, contract.into_iter().chain(init));
        // A struct's `Default` is written out, since it fills in constants and defaults.
        let is_implemented = |name: &str| {
            ["Debug", "Serialize", "Deserialize"].contains(&name)
                || own_derives.contains(&name)
                || (name == "Default" && self.model[id].body.as_struct().is_some())
        };
        let added = self.derives_of(id).iter().filter(|path| !is_implemented(path.rsplit("::").next().unwrap_or(path)));
        let own = own_derives.iter().map(|name| ident(name));
        let added = added.map(|path| checked_tokens(path));
        let attributes = settings.attributes.iter().map(|text| checked_tokens(text));
        // schemars's derive declares serde's attributes itself, and would follow `into` for ever.
        let is_declared = self.derives_of(id).iter().any(|path| path.ends_with("JsonSchema"));
        if !has_serde_attributes || !self.is_described() || is_declared {
            return quote!(#docs #[derive(#(#own),* #(, #added)*)] #(#attributes)*);
        }
        // serde's derive is here only to declare its attributes. With `remote` it makes an inherent function and not
        // the trait's impl, and with `into` that function calls the impl, which checks the value.
        let name = &self.names.types[&id].name;
        quote! {
            #docs
            #[derive(#(#own,)* event_contracts::serde::Serialize #(, #added)*)]
            #[serde(crate = "event_contracts::serde", remote = #name, into = #name)]
            #(#attributes)*
        }
    }
}
