//! Stage 4: a module and a name for each definition, and a name for each field and variant.
//!
//! A name depends only on where its schema stands, so adding to a contract renames nothing.

mod ident;
mod labels;
mod place;

use std::collections::{HashMap, HashSet};

pub use ident::{Case, distinct, escaped};

use self::place::{Home, Places};
use crate::catalog::{Catalog, Library, Naming};
use crate::diagnostic::Diagnostic;
use crate::model::{Body, Contract, DefId, Model, Type, bare_text};

/// The fields that hold a struct's further keys.
pub const EXTRA_FIELDS: &str = "extra_fields";
pub const UNKNOWN_FIELDS: &str = "unknown_fields";
/// The catch-all variant.
pub const OTHER: &str = "Other";
/// The modules that are not a domain's.
pub const SHARED: &str = "shared";
pub const CHANNELS: &str = "channels";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A module for each domain, `shared`, `channels` and `Event`.
    Tree,
    /// One contract and its module, with the shared types inside.
    Single,
}

pub type ModulePath = Vec<String>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name {
    pub module: ModulePath,
    pub name: String,
}

pub struct Names {
    pub layout: Layout,
    /// The definitions that become Rust types, roots first.
    pub order: Vec<DefId>,
    pub types: HashMap<DefId, Name>,
    /// The struct of each struct's required fields.
    pub inits: HashMap<DefId, String>,
    /// The fields or variants of each definition.
    pub members: HashMap<DefId, Vec<String>>,
    /// The module of each channel, in the model's order.
    pub channels: Vec<ModulePath>,
    /// The structs that are `event_contracts::Money`.
    pub money: HashSet<DefId>,
    /// The Cargo feature that a contract's variant of `Event` stands behind, by its root. Only a package sets any.
    pub features: HashMap<DefId, String>,
}

impl Names {
    pub fn assign(model: &Model, catalog: &Catalog, library: &mut Library, layout: Layout) -> Self {
        let headers = model.contracts.iter().filter_map(|contract| contract.headers);
        let roots: Vec<_> = model.contracts.iter().map(|contract| contract.root).chain(headers).collect();
        let mut order = model.reachable(roots.iter().copied());
        let money = money(model, &order[roots.len()..], &order);
        // A currency's enum is needed only if something but money uses it.
        let used: HashSet<_> = order
            .iter()
            .filter(|id| !money.contains(id))
            .flat_map(|&id| model[id].body.types())
            .filter_map(|ty| ty.innermost().named())
            .collect();
        let in_money: HashSet<_> =
            money.iter().flat_map(|&id| model[id].body.types()).filter_map(Type::named).collect();
        order.retain(|id| !money.contains(id) && (used.contains(id) || !in_money.contains(id)));

        let mut names = Self {
            layout,
            order,
            types: HashMap::new(),
            inits: HashMap::new(),
            members: HashMap::new(),
            channels: Vec::new(),
            money,
            features: HashMap::new(),
        };
        let mut taken = HashSet::new();
        let mut places =
            Places::new(catalog.file_namings(library, names.order.iter().map(|&id| model[id].origin.node.span.file)));
        names.name_contracts(model, library, &mut places, &mut taken);
        names.name_channels(model);
        for &id in &names.order {
            if let Body::Union(union) = &model[id].body {
                places.label(union, &labels::of_variants(model, union));
            }
        }
        names.name_the_rest(model, library, &places, &mut taken);
        names.name_members(model);
        names
    }

    fn name_contracts(&mut self, model: &Model, library: &mut Library, places: &mut Places, taken: &mut HashSet<Name>) {
        let mut owners: HashMap<_, &Contract> = HashMap::new();
        for contract in &model.contracts {
            let (domain, rest) = split_domain(&contract.entry.naming);
            let version = format!("v{}", contract.entry.version.major);
            let words = || rest.iter().map(String::as_str).chain([version.as_str()]);
            let domain = domain.filter(|_| self.layout == Layout::Tree).map(|domain| Case::Module.of(domain));
            let module: ModulePath = domain.into_iter().chain([Case::Module.of_all(words())]).collect();
            let name = Name { module: module.clone(), name: Case::Type.of_all(words()) };
            if let Some(clash) = owners.insert(self.event_variant(contract), contract) {
                let error = Diagnostic::error(format!(
                    "`{}` and `{}` would both be named `{}`",
                    clash.entry.id, contract.entry.id, name.name
                ));
                library.report.push(
                    error
                        .at(contract.entry.declaration.span)
                        .at(clash.entry.declaration.span)
                        .help("rename one, or give it an `x-event.name`"),
                );
            }
            places.settle(&model[contract.root].origin.node, Home { module: module.clone(), words: Vec::new() });
            let headers = Name { module: module.clone(), name: "Headers".to_owned() };
            if let Some(id) = contract.headers {
                places.settle(&model[id].origin.node, Home { module, words: vec!["headers".to_owned()] });
                taken.insert(headers.clone());
                self.types.insert(id, headers);
            }
            taken.extend([name.clone(), Name { name: format!("{}Init", name.name), ..name.clone() }]);
            self.inits.insert(contract.root, format!("{}Init", name.name));
            self.types.insert(contract.root, name);
        }
    }

    fn name_channels(&mut self, model: &Model) {
        let mut taken = HashSet::new();
        for channel in &model.channels {
            let declared = &channel.declared;
            let parent: ModulePath = std::iter::once(CHANNELS.to_owned())
                .chain(declared.document.segments.iter().map(|segment| Case::Module.of(segment)))
                .collect();
            // Addresses that differ only in their parameters have the same fixed words.
            let address = declared.address.as_deref().unwrap_or_default();
            let marks = std::iter::successors(Some(ident::fingerprint(address)), |last| Some(ident::fingerprint(last)));
            let candidates = [Case::Module.of(&declared.name), Case::Module.of(address)]
                .into_iter()
                .chain(marks.map(|mark| Case::Module.of_all([&*declared.name, &mark])));
            let module = candidates
                .map(|name| [&parent[..], &[name]].concat())
                .find(|module| taken.insert(module.clone()))
                .unwrap_or_default();
            self.channels.push(module);
        }
    }

    fn name_the_rest(&mut self, model: &Model, library: &Library, places: &Places, taken: &mut HashSet<Name>) {
        let shared = match (self.layout, model.contracts.first()) {
            (Layout::Single, Some(contract)) => [&self.types[&contract.root].module[..], &[SHARED.to_owned()]].concat(),
            _ => vec![SHARED.to_owned()],
        };
        let unnamed = self.order.iter().filter(|id| !self.types.contains_key(id));
        let mut wanted: Vec<_> = unnamed.map(|&id| (id, places.of(&model[id].origin, &shared))).collect();
        // A definition's own key goes before a path that happens to spell the same, and then the earlier
        // in the file, since additions tend to come last.
        wanted.sort_by_key(|(id, (_, is_definition))| (!is_definition, model[*id].origin.node.span.start));
        let mut late = Vec::new();
        for (id, (name, _)) in wanted {
            if taken.insert(name.clone()) {
                let init = Name { name: format!("{}Init", name.name), ..name.clone() };
                if matches!(model[id].body, Body::Struct(_)) && taken.insert(init.clone()) {
                    self.inits.insert(id, init.name);
                }
                self.types.insert(id, name);
            } else {
                late.push((id, name));
            }
        }
        for (id, Name { module, name }) in late {
            let origin = &model[id].origin;
            let place = |node: &crate::source::Node| {
                format!(
                    "{}{}",
                    library.sources.file(node.span.file).path.file_name().unwrap_or_default().display(),
                    node.pointer()
                )
            };
            let first =
                ident::fingerprint(&std::iter::once(&origin.node).chain(&origin.parts).map(place).collect::<String>());
            let kind = match model[id].body {
                Body::Struct(_) => "Object",
                Body::Enum(_) => "Enum",
                Body::Union(_) => "Union",
                Body::Tuple(_) => "Tuple",
                Body::Newtype(_) => "Value",
            };
            let marks = std::iter::successors(Some(first), |last| Some(ident::fingerprint(last)))
                .map(|mark| Case::Type.of(&mark));
            let mut candidates = std::iter::once(kind.to_owned())
                .chain(marks)
                .map(|mark| Name { module: module.clone(), name: format!("{name}{mark}") });
            self.types.extend(candidates.find(|name| taken.insert(name.clone())).map(|name| (id, name)));
        }
        for &id in self.order.iter().filter(|&&id| matches!(model[id].body, Body::Struct(_))) {
            let Name { module, name } = &self.types[&id];
            let mut candidates =
                std::iter::successors(Some(format!("{name}Init")), |last| Some(format!("{last}Fields")));
            self.inits.entry(id).or_insert_with(|| {
                candidates
                    .find(|name| taken.insert(Name { module: module.clone(), name: name.clone() }))
                    .unwrap_or_default()
            });
        }
    }

    fn name_members(&mut self, model: &Model) {
        for &id in &self.order {
            let (case, texts, reserved): (_, Vec<String>, &[_]) = match &model[id].body {
                Body::Struct(object) => (
                    Case::Field,
                    object.fields.iter().map(|field| field.name.clone()).collect(),
                    &[EXTRA_FIELDS, UNKNOWN_FIELDS],
                ),
                Body::Enum(listed) => {
                    (Case::Variant, listed.values.iter().map(|(value, _)| bare_text(value)).collect(), &[OTHER])
                }
                Body::Union(union) => (Case::Variant, labels::of_variants(model, union), &[OTHER]),
                Body::Tuple(_) | Body::Newtype(_) => continue,
            };
            self.members.insert(id, distinct(case, &texts.iter().map(String::as_str).collect::<Vec<_>>(), reserved));
        }
    }

    /// A contract's variant in `Event`. It has the domain, so that another domain's event cannot rename it.
    pub fn event_variant(&self, contract: &Contract) -> String {
        let version = format!("v{}", contract.entry.version.major);
        Case::Type.of_all(contract.entry.naming.segments.iter().map(String::as_str).chain([version.as_str()]))
    }

    /// The path of a contract's type from the top of the generated code, as users write it.
    pub fn public_path(&self, contract: &Contract) -> String {
        let Name { module, name } = &self.types[&contract.root];
        module
            .iter()
            .rev()
            .skip(1)
            .rev()
            .map(|module| escaped(module))
            .chain([name.clone()])
            .collect::<Vec<_>>()
            .join("::")
    }
}

fn split_domain(naming: &Naming) -> (Option<&String>, &[String]) {
    match &naming.segments[..] {
        [domain, rest @ ..] if !rest.is_empty() => (Some(domain), rest),
        all => (None, all),
    }
}

/// Those of `candidates` that hold just an amount and a currency.
fn money(model: &Model, candidates: &[DefId], all: &[DefId]) -> HashSet<DefId> {
    let tuples = all.iter().map(|&id| &model[id].body).filter(|body| matches!(body, Body::Tuple(_)));
    let in_tuple: HashSet<_> = tuples.flat_map(Body::types).filter_map(|ty| ty.innermost().named()).collect();
    let is_money = |id: &DefId| {
        let Body::Struct(object) = &model[*id].body else { return false };
        let is_plain =
            object.fields.len() == 2 && object.extra.is_none() && !object.keeps_unknown && object.rules.is_empty();
        let is_open = object.fields.iter().all(|field| !field.ty.sensitive && field.marker.is_none());
        // A tuple has no attributes with which to respell the amount.
        is_plain
            && is_open
            && model
                .money_fields(object)
                .is_some_and(|[amount, _]| amount.name == "amountMinor" || !in_tuple.contains(id))
    };
    candidates.iter().copied().filter(is_money).collect()
}
