//! Which of the user's derives each type gets. A standard one is left off a type that cannot have it.

use std::collections::{HashMap, HashSet};

use crate::collections::Collect;
use crate::model::{Body, DefId, Kind, Model, Presence, Type, roots};
use crate::rust::names::Names;
use crate::select;

/// Each with those that it needs beside `Debug`, `Clone` and `PartialEq`, which every type has.
const STANDARD: [(&str, &[&str]); 9] = [
    ("Debug", &[]),
    ("Clone", &[]),
    ("PartialEq", &[]),
    ("Eq", &[]),
    ("PartialOrd", &[]),
    ("Ord", &["Eq", "PartialOrd"]),
    ("Hash", &[]),
    ("Copy", &[]),
    ("Default", &[]),
];

/// A derive of the standard library, however its path is written.
pub fn standard(path: &str) -> Option<(&'static str, &'static [&'static str])> {
    let (root, name) = (path.trim_start_matches("::").split("::").next()?, path.rsplit("::").next()?);
    STANDARD.into_iter().find(|(known, _)| *known == name && [name, "std", "core"].contains(&root))
}

pub fn of_each_type<'m>(model: &'m Model, names: &Names) -> HashMap<DefId, Vec<&'m str>> {
    let (mut derives, mut unfit) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    for (pattern, path) in &model.options.derives {
        let contracts = model.contracts.iter().filter(|contract| select::matches(pattern, &contract.routing.id));
        let wanted = model.reachable(roots(&contracts.collect_vec()));
        let (name, needed) = standard(path).unwrap_or((path, &[]));
        for &name in needed.iter().chain([&name]) {
            let unfit = unfit.entry(name).or_insert_with(|| Fitness { model, names, derive: name }.unfit());
            for id in wanted.iter().filter(|id| !unfit.contains(*id)) {
                let own = derives.entry(*id).or_default();
                own.extend((!own.contains(&name)).then_some(name));
            }
        }
    }
    derives
}

struct Fitness<'a> {
    model: &'a Model,
    names: &'a Names,
    derive: &'a str,
}

impl Fitness<'_> {
    /// The types that cannot have the derive, and those that hold one of them.
    fn unfit(&self) -> HashSet<DefId> {
        let (mut pending, mut holders) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for &id in &self.names.order {
            let parts = self.parts(id);
            let needed = parts.iter().flatten().filter_map(|ty| ty.innermost().named());
            needed.for_each(|inner| holders.entry(inner).or_default().push(id));
            pending.extend((!parts.is_some_and(|parts| parts.into_iter().all(|ty| self.may_fit(ty)))).then_some(id));
        }
        let mut unfit = HashSet::new();
        while let Some(id) = pending.pop() {
            pending.extend(holders.get(&id).filter(|_| !unfit.contains(&id)).into_iter().flatten());
            unfit.insert(id);
        }
        unfit
    }

    /// The types that a definition needs the derive of. `None` if it cannot have it in any case.
    fn parts(&self, id: DefId) -> Option<Vec<&Type>> {
        let body = &self.model[id].body;
        let has_no_default = |ty: &&Type| !ty.nullable && !matches!(ty.kind, Kind::List(_) | Kind::Map(_));
        match (self.derive, body) {
            ("Default", Body::Enum(_) | Body::Union(_)) => None,
            ("Default", Body::Struct(object)) => {
                let required = object.fields.iter().filter(|field| field.presence == Presence::Required);
                Some(
                    required
                        .filter(|field| field.filled_default().is_none())
                        .map(|field| &field.ty)
                        .filter(has_no_default)
                        .collect_vec(),
                )
            }
            ("Default", _) => Some(body.types().into_iter().filter(has_no_default).collect_vec()),
            ("Copy", Body::Enum(listed)) => listed.closed.then(Vec::new),
            // A later minor may add a field or a variant that is not `Copy`.
            ("Copy", _) => None,
            (_, Body::Union(union)) => Some(union.variants.iter().map(|variant| &variant.ty).collect_vec()),
            _ => Some(body.types()),
        }
    }

    /// A user's own type is taken to have every derive that the user asks for.
    fn may_fit(&self, ty: &Type) -> bool {
        match (self.derive, &ty.innermost().kind) {
            ("Eq" | "Hash" | "Ord", Kind::F64) | ("PartialOrd" | "Ord", Kind::Any) => false,
            ("Eq" | "Hash" | "Ord", Kind::Custom(custom)) => !(custom.is_built_in && custom.wire.kind == Kind::F64),
            ("Default", Kind::Named(id)) => !self.names.money.contains(id),
            _ => true,
        }
    }
}
