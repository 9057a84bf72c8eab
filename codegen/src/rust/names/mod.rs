//! A module and a name for each definition, and a name for each field and variant.
//!
//! A name depends only on where its schema stands, so adding to a contract renames nothing.

mod differences;
mod ident;
mod labels;
mod place;
mod prefixes;
mod protobuf;
mod reexports;
mod stated;

use std::collections::{HashMap, HashSet};

pub use ident::{Case, distinct, escaped, is_keyword};
pub use protobuf::protobuf_enum;
pub(crate) use stated::names_nothing;

use self::place::Places;
use self::prefixes::Prefixes;
use crate::collections::{Collect, List};
use crate::diagnostic::Diagnostic;
use crate::model::{Body, Contract, DefId, Layout, Model, Notes, Sourced, bare_text, roots};

/// The fields that hold a struct's further keys.
pub const EXTRA_FIELDS: &str = "extra_fields";
pub const UNKNOWN_FIELDS: &str = "unknown_fields";
/// The catch-all variant.
pub const OTHER: &str = "Other";
/// The second catch-all of a Protobuf enum.
pub const OTHER_NUMBER: &str = "OtherNumber";
/// The modules that are not a domain's.
pub const SHARED: &str = "shared";
pub const CHANNELS: &str = "channels";

pub type ModulePath = Vec<String>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name {
    pub module: ModulePath,
    pub name: String,
}

#[derive(Default)]
pub struct Names {
    /// The definitions that become Rust types, roots first.
    pub order: Vec<DefId>,
    pub types: HashMap<DefId, Name>,
    /// Each module that re-exports a type of another, with that type. They are sorted.
    pub reexports: Vec<(ModulePath, DefId)>,
    /// The struct of each struct's required fields.
    pub inits: HashMap<DefId, String>,
    /// The fields or variants of each definition.
    pub members: HashMap<DefId, Vec<String>>,
    /// Each contract's variant of `Event`, by its root. It has the domain, so that another domain's event cannot rename it.
    pub events: HashMap<DefId, String>,
    /// The keys of `[names]` that name nothing here.
    pub unused: Vec<Sourced<String>>,
    /// The module of each channel, in the model's order.
    pub channels: Vec<ModulePath>,
    /// The structs that are `event_contracts::Money`.
    pub money: HashSet<DefId>,
    /// The Cargo feature that a contract's variant of `Event` stands behind, by its root. Only a package sets any.
    pub features: HashMap<DefId, String>,
}

impl Names {
    /// Fails if two contracts would have one name.
    pub fn assign(model: &Model) -> Result<Self, Vec<Diagnostic>> {
        let (names, mistakes) = Self::with_mistakes(model);
        if mistakes.is_empty() { Ok(names) } else { Err(mistakes) }
    }

    /// With mistakes, the names are fit to show but not to compile.
    pub fn with_mistakes(model: &Model) -> (Self, Vec<Diagnostic>) {
        let selected = roots(&Vec::from_iter(&model.contracts));
        // Each file is named whole, so that its names do not depend on what is used of it.
        let [used, spare] = model.used_and_spare();
        let all = model.reachable([&used[..], &spare].concat());
        let money = money(model, &all);
        let order = as_rust_types(model, model.reachable(selected), &money);
        let (used, named) = (HashSet::<_>::from_iter(used), as_rust_types(model, all, &money));

        let (mut names, mut taken) = (Self { order, money, ..Self::default() }, HashSet::new());
        let prefixes = Prefixes::new(&model.options.strip_prefixes);
        let modules = names.name_contracts(model, &prefixes, &mut taken);
        let shared = match (model.options.layout, model.contracts.first()) {
            (Layout::Single, Some(contract)) => [&modules[&*contract.routing.id][..], &[SHARED.to_owned()]].concat(),
            _ => vec![SHARED.to_owned()],
        };
        names.name_channels(model);
        let places = Places::new(model, &named, modules, shared, &prefixes);
        let (used, mut spare): (Vec<_>, Vec<_>) = named.into_iter().partition(|id| used.contains(id));
        // Of the types of one place, a subtype with its tag goes before the same without.
        spare.order_by_key(|&id| std::cmp::Reverse(model[id].origin.address.len()));
        for ids in [used, spare] {
            names.name_the_rest(model, &ids, &places, &mut taken);
        }
        names.name_members(model, &prefixes);
        names.find_reexports(model);
        let lone = model.contracts.first().filter(|_| model.options.layout == Layout::Single);
        let domain = lone.and_then(|lone| prefixes.strip(&lone.routing.name.value).split_once('.'));
        let mut mistakes = names.rename(model, domain.map(|(domain, _)| Case::Module.of(domain)));
        names.drop_taken_reexports();
        mistakes.extend(names.check_contracts(model));
        (names, mistakes)
    }

    /// Gives the module of each contract, by its id.
    fn name_contracts<'m>(
        &mut self,
        model: &'m Model,
        prefixes: &Prefixes,
        taken: &mut HashSet<Name>,
    ) -> HashMap<&'m str, ModulePath> {
        let mut modules = HashMap::new();
        for Contract { routing, payload, headers, .. } in model.contracts.iter().chain(&model.referenced) {
            let (short, version) = (prefixes.strip(&routing.name.value), format!("v{}", routing.major()));
            let (domain, rest) = short.split_once('.').unzip();
            let words = || rest.unwrap_or(short).split('.').chain([version.as_str()]);
            let stated = model[payload.root].origin.rust_name.as_deref();
            let own_words = stated.map_or_else(|| words().collect_vec(), |stated| vec![stated]);
            self.events.insert(payload.root, Case::Type.of_all(domain.into_iter().chain(own_words.iter().copied())));
            let domain = domain.filter(|_| model.options.layout == Layout::Tree).map(|domain| Case::Module.of(domain));
            let module: ModulePath = domain.into_iter().chain([Case::Module.of_all(words())]).collect_vec();
            let name = Name { module: module.clone(), name: Case::Type.of_all(own_words) };
            if let Some(headers) = headers {
                let name = Name { module: module.clone(), name: "Headers".to_owned() };
                taken.insert(name.clone());
                self.types.insert(headers.root, name);
            }
            taken.extend([name.clone(), Name { name: format!("{}Init", name.name), ..name.clone() }]);
            self.inits.insert(payload.root, format!("{}Init", name.name));
            self.types.insert(payload.root, name);
            modules.insert(routing.id.as_str(), module);
        }
        modules
    }

    /// The errors for two contracts that have one variant or one module, and for one with a name that `Event` needs.
    fn check_contracts(&self, model: &Model) -> Vec<Diagnostic> {
        let (mut owners, mut clashes) = (HashMap::<_, &Contract>::new(), Vec::new());
        let modules = self.order.iter().map(|id| &self.types[id].module).collect_set();
        let all = model.contracts.iter().chain(&model.referenced);
        for contract in all.filter(|own| modules.contains(&self.types[&own.payload.root].module)) {
            let (Name { module, name }, variant) =
                (&self.types[&contract.payload.root], &self.events[&contract.payload.root]);
            let others = [variant.clone(), module.join("::")].map(|key| owners.insert(key, contract));
            let id = &contract.routing.id;
            let error = match others.into_iter().flatten().next() {
                Some(other) => {
                    Diagnostic::error(format!("`{}` and `{id}` would both be named `{name}`", other.routing.id))
                        .at(contract.declaration.span)
                        .at(other.declaration.span)
                }
                None if variant == OTHER || variant == "Event" || (name == "Headers" && contract.headers.is_some()) => {
                    Diagnostic::error(format!("the name `{name}` is taken")).at(contract.declaration.span)
                }
                None => continue,
            };
            clashes.push(
                error.help(format!(
                    "state another `name` in `x-event`, or under `[contracts.\"{id}\"]` in contracts.toml"
                )),
            );
        }
        clashes
    }

    fn name_channels(&mut self, model: &Model) {
        let mut taken = HashSet::new();
        for channel in &model.channels {
            let parent: ModulePath = std::iter::once(CHANNELS.to_owned())
                .chain(channel.document.iter().map(|segment| Case::Module.of(segment)))
                .collect_vec();
            // Addresses that differ only in their parameters have the same fixed words.
            let address = channel.address.as_deref().unwrap_or_default();

            let candidates = [Case::Module.of(&channel.name), Case::Module.of(address)]
                .into_iter()
                .chain(ident::fingerprints(address).map(|mark| Case::Module.of_all([&*channel.name, &mark])));
            let module = candidates
                .map(|name| [&parent[..], &[name]].concat())
                .find(|module| taken.insert(module.clone()))
                .unwrap_or_default();
            self.channels.push(module);
        }
    }

    fn name_the_rest(&mut self, model: &Model, named: &[DefId], places: &Places, taken: &mut HashSet<Name>) {
        let unnamed = named.iter().filter(|id| !self.types.contains_key(id));
        let mut wanted = unnamed.map(|&id| (id, places.of(model, id))).collect_vec();
        // First come a file's own types, then stated names, then definitions' own keys. Among equals the earlier in the
        // file keeps the name, since additions tend to come last.
        wanted.order_by_key(|(id, (_, is_definition))| {
            let origin = &model[*id].origin;
            (
                origin.file() != origin.span.file,
                origin.rust_name.is_none(),
                !is_definition,
                origin.span.start,
                !origin.is_specialized,
            )
        });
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
            let kind = match model[id].body {
                Body::Struct(_) => "Object",
                Body::Enum(_) => "Enum",
                Body::Union(_) => "Union",
                Body::Tuple(_) => "Tuple",
                Body::Newtype(_) => "Value",
            };
            let marks = ident::fingerprints(&model[id].origin.address).map(|mark| Case::Type.of(&mark));
            let mut candidates = std::iter::once(format!("{name}{kind}"))
                .chain(places.longer_names(model, id, &name))
                .chain(marks.map(|mark| format!("{name}{mark}")))
                .map(|name| Name { module: module.clone(), name });
            self.types.extend(candidates.find(|name| taken.insert(name.clone())).map(|name| (id, name)));
        }
        for &id in named.iter().filter(|&&id| matches!(model[id].body, Body::Struct(_))) {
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

    fn name_members(&mut self, model: &Model, prefixes: &Prefixes) {
        // Each member's text, and whether `x-rust-name` states it.
        let member = |notes: &Notes, plain: String| notes.rust_name.clone().map_or((plain, false), |name| (name, true));
        for &id in &self.order {
            let (case, members, reserved): (_, Vec<_>, &[_]) = match &model[id].body {
                Body::Struct(object) => {
                    let members = object.fields.iter().map(|field| match &field.notes.rust_name {
                        Some(name) if name.starts_with(char::is_uppercase) => (field.name.clone(), false),
                        _ => member(&field.notes, field.name.clone()),
                    });
                    (Case::Field, members.collect_vec(), &[EXTRA_FIELDS, UNKNOWN_FIELDS])
                }
                Body::Enum(listed) => {
                    let members = listed
                        .values
                        .iter()
                        .map(|(value, notes)| member(notes, prefixes.strip(&bare_text(value)).to_owned()));
                    (Case::Variant, members.collect_vec(), &[OTHER])
                }
                Body::Union(_) if protobuf_enum(model, id).is_some() => {
                    let values = protobuf_enum(model, id).into_iter().flat_map(|[names, _]| &names.values);
                    (
                        Case::Variant,
                        values.map(|(name, _)| (bare_text(name), false)).collect_vec(),
                        &[OTHER, OTHER_NUMBER],
                    )
                }
                Body::Union(union) => {
                    let are_stated = union.variants.iter().map(|variant| variant.notes.rust_name.is_some());
                    (
                        Case::Variant,
                        labels::of_variants(model, union, prefixes).into_iter().zip(are_stated).collect_vec(),
                        &[OTHER],
                    )
                }
                Body::Tuple(_) | Body::Newtype(_) => continue,
            };
            // The first to ask keeps a name, so the stated ones ask first.
            let mut turns = (0..members.len()).collect_vec();
            turns.order_by_key(|&at| !members[at].1);
            let texts = turns.iter().map(|&at| members[at].0.as_str()).collect_vec();
            let mut names = vec![String::new(); members.len()];
            turns.into_iter().zip(distinct(case, &texts, reserved)).for_each(|(at, name)| names[at] = name);
            self.members.insert(id, names);
        }
    }

    /// The path of a contract's type from the top of the generated code, as users write it.
    pub fn public_path(&self, contract: &Contract) -> String {
        let Name { module, name } = &self.types[&contract.payload.root];
        module.iter().rev().skip(1).rev().map(|module| escaped(module)).chain([name.clone()]).collect_vec().join("::")
    }
}

/// Leaves out the structs that are `Money`, and the enums that only those and Protobuf enums use.
fn as_rust_types(model: &Model, mut ids: Vec<DefId>, money: &HashSet<DefId>) -> Vec<DefId> {
    let (whole, others): (Vec<_>, Vec<_>) =
        ids.iter().partition(|id| money.contains(id) || protobuf_enum(model, **id).is_some());
    let inside = |ids: &[DefId]| -> HashSet<_> {
        ids.iter().flat_map(|&id| model[id].body.types()).filter_map(|ty| ty.innermost().named()).collect_set()
    };
    let (absorbed, used) = (inside(&whole), inside(&others));
    ids.retain(|id| !money.contains(id) && (used.contains(id) || !absorbed.contains(id)));
    ids
}

/// The structs that hold just an amount and a currency, but for payloads and headers.
fn money(model: &Model, all: &[DefId]) -> HashSet<DefId> {
    let roots = HashSet::<_>::from_iter(roots(&model.all_contracts()));
    let tuples = all.iter().map(|&id| &model[id].body).filter(|body| matches!(body, Body::Tuple(_)));
    let in_tuple = tuples.flat_map(Body::types).filter_map(|ty| ty.innermost().named()).collect_set();
    let is_money = |id: &DefId| {
        let Body::Struct(object) = &model[*id].body else { return false };
        let is_plain =
            object.fields.len() == 2 && object.extra.is_none() && !object.keeps_unknown && object.rules.is_empty();
        let is_open = object.fields.iter().all(|field| !field.ty.sensitive && field.fixed_value.is_none());
        // A tuple has no attributes with which to respell the amount.
        is_plain
            && is_open
            && model
                .money_fields(object)
                .is_some_and(|[amount, _]| amount.name == "amountMinor" || !in_tuple.contains(id))
    };
    all.iter().copied().filter(|id| !roots.contains(id) && is_money(id)).collect_set()
}
