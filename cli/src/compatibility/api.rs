//! Whether code that uses the generated Rust still compiles.

use std::collections::{BTreeMap, HashSet};

use event_contracts_codegen::model::{Body, Channel, Contract, DefId, Model, Presence, Struct, Type, Union};
use event_contracts_codegen::project::Project;
use event_contracts_codegen::rust::emit::Signatures;
use event_contracts_codegen::rust::names::{EXTRA_FIELDS, Names, OTHER, UNKNOWN_FIELDS, protobuf_enum};
use serde::Serialize;

use super::prost_api;
use crate::output::Failure;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ApiChange {
    Same,
    Grew,
    Broke,
}

#[derive(Serialize)]
pub struct ApiComparison {
    pub change: ApiChange,
    /// A sentence for each public item that is gone or has changed.
    pub breaks: Vec<String>,
}

/// The public items of a project's Rust: what code that uses each relies on, by its path.
#[derive(Default)]
pub struct Api(BTreeMap<String, String>);

impl Api {
    pub fn of(project: &Project) -> Result<Self, Failure> {
        let (model, names) = (&project.model, &project.names()?);
        let mut lister = Lister { model, names, signatures: Signatures::new(model, names), api: Self::default() };
        let protobuf = model.contracts.iter().filter(|contract| contract.encoding.protobuf.is_some());
        let by_prost: HashSet<_> = protobuf.map(|contract| contract.payload.root).collect();
        names
            .order
            .iter()
            .filter(|id| !by_prost.contains(id))
            .for_each(|&id| lister.definition(&names.types[&id].module, id));
        names.reexports.iter().for_each(|(module, id)| lister.definition(module, *id));
        for (path, keyword, members) in prost_api::types(model) {
            lister.members(&path, keyword, true, members);
        }
        model.contracts.iter().for_each(|contract| lister.contract(contract));
        model.channels.iter().zip(&names.channels).for_each(|(channel, module)| lister.channel(channel, module));
        Ok(lister.api)
    }

    pub fn compare(old: &Self, new: &Self) -> ApiComparison {
        let (mut breaks, mut gone) = (Vec::new(), None::<String>);
        for (path, signature) in &old.0 {
            match new.0.get(path) {
                // The members of what is gone need no mention.
                None if gone.as_ref().is_some_and(|gone| path.starts_with(gone)) => {}
                None => {
                    breaks.push(format!("`{path}` is gone"));
                    gone = Some(format!("{path}::"));
                }
                Some(now) if now != signature => breaks.push(format!("`{path}` was `{signature}`, and is now `{now}`")),
                Some(_) => {}
            }
        }
        let unbroken = if new.0.len() > old.0.len() { ApiChange::Grew } else { ApiChange::Same };
        ApiComparison { change: if breaks.is_empty() { unbroken } else { ApiChange::Broke }, breaks }
    }
}

struct Lister<'a> {
    model: &'a Model,
    names: &'a Names,
    signatures: Signatures<'a>,
    api: Api,
}

impl Lister<'_> {
    fn add(&mut self, path: String, signature: impl Into<String>) {
        self.api.0.insert(path, signature.into());
    }

    /// Adds a module and those around it, and gives its path.
    fn module(&mut self, module: &[String]) -> String {
        (1..=module.len()).for_each(|depth| self.add(module[..depth].join("::"), "mod"));
        module.join("::")
    }

    /// Code may name every member of an exhaustive type, so there the list of them is part of the signature.
    fn members(&mut self, path: &str, keyword: &str, is_exhaustive: bool, members: Vec<(String, String)>) {
        let names = Vec::from_iter(members.iter().map(|(name, _)| &**name)).join(", ");
        self.add(path.to_owned(), format!("{keyword} {{ {} }}", if is_exhaustive { &names } else { ".." }));
        members.into_iter().for_each(|(name, signature)| self.add(format!("{path}::{name}"), signature));
    }

    fn definition(&mut self, module: &[String], id: DefId) {
        let (model, names) = (self.model, self.names);
        let module = self.module(module);
        let path = format!("{module}::{}", names.types[&id].name);
        for item in self.signatures.further_items(id) {
            self.add(format!("{path}::{item}"), "");
        }
        let held = |ty| self.signatures.rust_type(id, ty, true);
        match &model[id].body {
            Body::Struct(object) => self.structure(id, object, &module, &path),
            Body::Union(union) => self.union(id, union, &path),
            // The order counts too, since an enum without data can be cast to the position of its variant.
            Body::Enum(listed) => {
                let values = listed.values.iter().map(|(value, _)| format!("for {value}"));
                let other = (!listed.closed).then(|| (OTHER.to_owned(), "Unlisted".to_owned()));
                let members = names.members[&id].iter().cloned().zip(values).chain(other).collect();
                self.members(&path, "enum", listed.closed, members);
            }
            Body::Tuple(tuple) => {
                let position = |(at, ty)| if at < tuple.required { held(ty) } else { format!("Option<{}>", held(ty)) };
                let rest = tuple.rest.iter().map(|ty| format!("Vec<{}>", self.signatures.rust_type(id, ty, false)));
                let types = tuple.positions.iter().enumerate().map(position).chain(rest);
                self.members(&path, "struct", true, (0..).map(|at: usize| at.to_string()).zip(types).collect());
            }
            Body::Newtype(inner) => self.members(&path, "struct", true, vec![("0".to_owned(), held(inner))]),
        }
    }

    fn structure(&mut self, id: DefId, object: &Struct, module: &str, path: &str) {
        let (signatures, mut members, mut asked) = (&self.signatures, Vec::new(), Vec::new());
        for (field, name) in object.fields.iter().zip(&self.names.members[&id]) {
            let ty = signatures.field_type(id, field);
            asked.extend(signatures.is_asked_for(id, field).then(|| (name.clone(), ty.clone())));
            members.extend(signatures.default_accessor(id, field, name).map(|method| (method + "()", ty.clone())));
            let ty = if field.presence == Presence::Required { ty } else { format!("Option<{ty}>") };
            members.push((name.clone(), format!("{ty} for {:?}", field.name)));
        }
        let map = |ty: &Type| format!("BTreeMap<String,{}>", signatures.rust_type(id, ty, false));
        members.extend(object.extra.iter().map(|extra| (EXTRA_FIELDS.to_owned(), map(&extra.ty))));
        let further = [
            (UNKNOWN_FIELDS, object.keeps_unknown),
            ("money()", self.model.money_fields(object).is_some()),
            ("<impl Default>", asked.is_empty()),
        ];
        members.extend(
            further.into_iter().filter(|(_, has_it)| *has_it).map(|(name, _)| (name.to_owned(), String::new())),
        );
        self.members(path, "struct", false, members);
        if !asked.is_empty() {
            asked.sort();
            self.members(&format!("{module}::{}", self.names.inits[&id]), "struct", true, asked);
        }
    }

    fn union(&mut self, id: DefId, union: &Union, path: &str) {
        if let Some([names, numbers]) = protobuf_enum(self.model, id) {
            let pairs =
                names.values.iter().zip(&numbers.values).map(|((name, _), (own, _))| format!("for {name} or {own}"));
            return self.members(path, "enum", false, self.names.members[&id].iter().cloned().zip(pairs).collect());
        }
        let mut members = Vec::from_iter(union.is_open().then(|| (OTHER.to_owned(), "UnknownVariant".to_owned())));
        for (variant, name) in union.variants.iter().zip(&self.names.members[&id]) {
            members.push((name.clone(), self.signatures.rust_type(id, &variant.ty, true)));
            for tag in self.model.selecting_values(union, variant) {
                self.add(format!("{path}::{name} for {tag}"), "");
            }
        }
        members.sort();
        self.members(path, "enum", union.closed, members);
    }

    fn contract(&mut self, contract: &Contract) {
        let (public, name) = (self.names.public_path(contract), &self.names.types[&contract.payload.root]);
        self.add(format!("Event::{}", self.names.events[&contract.payload.root]), &public);
        self.add(public, "");
        // Without one, each producer must name a destination.
        if contract.routing.topic.is_some() {
            self.add(format!("{}::{}::INFO.topic", name.module.join("::"), name.name), "");
        }
    }

    fn channel(&mut self, channel: &Channel, module: &[String]) {
        let (module, parameters) = (self.module(module), vec!["&str"; channel.parameters.len()]);
        if channel.address.is_some() {
            self.add(format!("{module}::ADDRESS"), "&str");
        }
        if !parameters.is_empty() {
            self.add(format!("{module}::address"), format!("fn({})", parameters.join(", ")));
            let fields = channel.parameters.iter().map(|parameter| (parameter.name.clone(), "&str".to_owned()));
            self.members(&format!("{module}::Parameters"), "struct", true, fields.collect());
        }
        let variant = |own: &Contract| (self.names.events[&own.payload.root].clone(), self.names.public_path(own));
        let [sent, received] = [true, false].map(|is_sent| self.model.exchanged_on(channel, is_sent));
        let all = self.model.carried_by(channel).collect();
        let enums = [("Message", all), ("Sent", sent), ("Received", received)];
        for (name, variants) in enums.map(|(name, own)| (name, Vec::from_iter(own.into_iter().map(variant)))) {
            if !variants.is_empty() {
                self.members(&format!("{module}::{name}"), "enum", false, variants);
            }
        }
    }
}
