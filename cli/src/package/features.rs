//! A Cargo feature for each domain, and one for the channels.
//!
//! A crate with one domain has its feature too. Otherwise a second domain would break every consumer that
//! had turned the default features off.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::{DefId, Model};
use event_contracts_codegen::rust::names::{CHANNELS, Names, SHARED};
use proc_macro2::TokenStream;
use quote::quote;

/// The unit of the contracts that have no domain, which is always compiled.
const TOP: &str = "";
/// crates.io takes 300 features, and `default` is one.
const MOST_ON_CRATES_IO: usize = 299;

/// The features, by the unit that each compiles. A unit is a module at the top of the crate, or [`TOP`].
#[derive(Default)]
pub struct Features {
    /// The feature of each unit that has one.
    pub named: BTreeMap<String, String>,
    /// The feature that a consumer needs for each contract that needs one.
    pub by_root: HashMap<DefId, String>,
    /// How many modules have no feature, because there may be no more.
    left_over: usize,
    /// Every unit that each unit needs, itself included.
    needs: BTreeMap<String, BTreeSet<String>>,
}

impl Features {
    /// With `is_limited`, the features that the previous package `offered` come first, so that no consumer loses one.
    pub fn of(model: &Model, names: &Names, is_limited: bool, offered: Option<&BTreeSet<String>>) -> Self {
        let paths = model.contracts.iter().map(|contract| &names.types[&contract.payload.root].module);
        let domains = paths.filter(|path| path.len() > 1).map(|path| path[0].as_str());
        let units = domains.chain((!model.channels.is_empty()).then_some(CHANNELS));
        let mut named = Vec::from_iter(BTreeMap::from_iter(units.map(|unit| (unit.to_owned(), feature_name(unit)))));
        named.sort_by_cached_key(|(_, feature)| offered.is_none_or(|offered| !offered.contains(&as_offer(feature))));
        let left_over = if is_limited { named.len().saturating_sub(MOST_ON_CRATES_IO) } else { 0 };
        named.truncate(named.len() - left_over);
        let mut features = Self { named: named.into_iter().collect(), left_over, ..Self::default() };

        // `None` for what the runtime defines, such as `Money`.
        let unit_of = |id: DefId| Some(features.unit(names.types.get(&id)?.module.first()?));
        let units = features.named.keys().map(String::as_str).chain([TOP]);
        let mut members: BTreeMap<_, _> = units.map(|unit| (unit, Vec::new())).collect();
        names.order.iter().for_each(|&id| members.entry(unit_of(id).unwrap_or(TOP)).or_default().push(id));
        let carried = model.channels.iter().flat_map(|channel| model.carried_by(channel));
        carried.for_each(|contract| members.entry(features.unit(CHANNELS)).or_default().push(contract.payload.root));
        let refers_to = |ids| model.reachable(ids).into_iter().filter_map(unit_of).collect();
        let direct: BTreeMap<_, BTreeSet<_>> = members.into_iter().map(|(unit, ids)| (unit, refers_to(ids))).collect();
        let needed_by = |unit: &str| {
            let (mut needed, mut pending) = (BTreeSet::from([unit.to_owned()]), vec![unit]);
            while let Some(next) = pending.pop() {
                pending.extend(direct[next].iter().filter(|&&other| needed.insert(other.to_owned())));
            }
            needed
        };
        let needs: BTreeMap<_, _> = direct.keys().map(|&unit| (unit.to_owned(), needed_by(unit))).collect();
        let gated = model.contracts.iter().filter_map(|contract| {
            let unit = unit_of(contract.payload.root).filter(|unit| !needs[TOP].contains(*unit))?;
            Some((contract.payload.root, features.named.get(unit)?.clone()))
        });
        (features.by_root, features.needs) = (gated.collect(), needs);
        features
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        let message = format!("crates.io takes 300 features, so {} of the modules are always compiled", self.left_over);
        let help = "split the crate with `select`, or name another registry under `publish`";
        (self.left_over > 0).then(|| Diagnostic::warning(message).help(help))
    }

    pub fn unit<'m>(&self, module: &'m str) -> &'m str {
        if self.named.contains_key(module) || module == SHARED { module } else { TOP }
    }

    pub fn is_always_compiled(&self, unit: &str) -> bool {
        self.needs[TOP].contains(unit)
    }

    /// The units that the feature of `unit` compiles, beside those that always are.
    pub fn turned_on_by(&self, unit: &str) -> impl Iterator<Item = &String> {
        self.needs[unit].difference(&self.needs[TOP])
    }

    /// The `#[cfg]` of a module at the top of the crate.
    pub fn condition(&self, module: &str) -> TokenStream {
        let unit = self.unit(module);
        if self.is_always_compiled(unit) {
            return TokenStream::new();
        }
        let users = self.named.iter().filter(|(user, _)| self.needs[*user].contains(unit)).map(|(_, feature)| feature);
        match self.named.get(unit).map_or_else(|| users.collect(), |own| vec![own])[..] {
            [feature] => quote!(#[cfg(feature = #feature)]),
            ref several => quote!(#[cfg(any(#(feature = #several),*))]),
        }
    }
}

/// A feature as the package's record lists it.
pub fn as_offer(feature: &str) -> String {
    format!("the feature `{feature}`")
}

fn feature_name(module: &str) -> String {
    match module.split_at(1) {
        _ if module == "default" => "default_".to_owned(),
        (first, rest) => first.to_owned() + &rest.replace('_', "-"),
    }
}
