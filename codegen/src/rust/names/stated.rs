//! The names that `[names]` in `contracts.toml` gives, each by the path that its item would have had.

use std::collections::{HashMap, HashSet};

use super::{Case, EXTRA_FIELDS, ModulePath, Name, Names, OTHER, OTHER_NUMBER, UNKNOWN_FIELDS};
use crate::collections::{Collect, List};
use crate::diagnostic::Diagnostic;
use crate::model::{Body, DefId, Model, Sourced};

impl Names {
    /// `domain` is the module that the layout of a single contract leaves out.
    pub(super) fn rename(&mut self, model: &Model, domain: Option<String>) -> Vec<Diagnostic> {
        if model.options.names.is_empty() {
            return Vec::new();
        }
        let before = self.types.clone();
        let mut reexports = self.reexports.clone();
        reexports.order_by_key(|(_, id)| *id);
        let has_path = |id: DefId, Name { module, name }: &Name, path: &[&str], names: &Self| {
            let Some((last, modules)) = path.split_last() else { return false };
            let ends_so = |module: &ModulePath| {
                let module = domain.iter().chain(module).map(String::as_str).collect_vec();
                // A contract's type also stands beside its module.
                module.ends_with(modules)
                    || (names.events.contains_key(&id) && module[..module.len() - 1].ends_with(modules))
            };
            let further = reexports[reexports.partition_point(|(_, own)| *own < id)..].iter();
            last == name && (ends_so(module) || further.take_while(|(_, own)| *own == id).any(|(own, _)| ends_so(own)))
        };
        let (mut renamed, mut clashes) = (HashMap::new(), Vec::new());
        for (stated, name) in &model.options.names {
            let path = segments(&stated.value);
            let ids =
                before.iter().filter(|(id, own)| has_path(**id, own, &path, self)).map(|(id, _)| *id).collect_vec();
            for id in ids {
                self.rename_type(id, Case::Type.of(name));
                renamed.insert(id, stated);
            }
        }
        let mut used = renamed.values().map(|stated| &stated.value).collect_set();
        let members_before = self.members.clone();
        for (stated, name) in &model.options.names {
            let path = segments(&stated.value);
            let Some((member, holder)) = path.split_last() else { continue };
            for (&id, members) in &members_before {
                let is_holder = [&before[&id], &self.types[&id]].iter().any(|own| has_path(id, own, holder, self));
                let Some(at) = members.iter().position(|own| is_holder && own == member) else { continue };
                let case = if matches!(model[id].body, Body::Struct(_)) { Case::Field } else { Case::Variant };
                self.members.entry(id).and_modify(|members| members[at] = case.of(name));
                renamed.entry(id).or_insert(stated);
                used.insert(&stated.value);
            }
        }
        let mut counts = HashMap::<_, usize>::new();
        for (id, Name { module, name }) in &self.types {
            [name]
                .into_iter()
                .chain(self.inits.get(id))
                .for_each(|name| *counts.entry((module, name)).or_default() += 1);
        }
        for (id, stated) in renamed {
            let Name { module, name } = &self.types[&id];
            let is_shared = [name].into_iter().chain(self.inits.get(&id)).find(|name| counts[&(module, *name)] > 1);
            let mut taken = HashSet::from([OTHER, OTHER_NUMBER, EXTRA_FIELDS, UNKNOWN_FIELDS]);
            let twice = is_shared.or_else(|| self.members.get(&id)?.iter().find(|member| !taken.insert(member)));
            clashes.extend(twice.map(|name| Diagnostic::error(format!("the name `{name}` is taken")).at(stated.span)));
        }
        for (stated, _) in model.options.names.iter().filter(|(stated, _)| !used.contains(&stated.value)) {
            self.unused.push(stated.clone());
        }
        clashes
    }

    fn rename_type(&mut self, id: DefId, name: String) {
        let Some(own) = self.types.get_mut(&id) else { return };
        self.inits.entry(id).and_modify(|init| *init = format!("{name}Init"));
        self.events.entry(id).and_modify(|variant| *variant = format!("{}{name}", variant.trim_end_matches(&own.name)));
        own.name = name;
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split("::").map(|segment| segment.trim_start_matches("r#")).collect_vec()
}

pub fn names_nothing(path: &Sourced<String>) -> Diagnostic {
    Diagnostic::error(format!("no generated type, field or variant has the path `{}`", path.value))
        .at(path.span)
        .help("write the end of its Rust path, such as `order_placed_v2::Line` or `OrderPlacedV2::order_id`")
}
