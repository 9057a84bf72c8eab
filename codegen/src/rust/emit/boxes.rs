//! Where a type holds itself and so needs a `Box`.

use std::collections::{HashMap, HashSet};

use crate::collections::Collect;
use crate::model::{Body, DefId, Model, Type};

/// The strongly connected component of each definition, where lists and maps are not edges.
pub struct Boxes(HashMap<DefId, DefId>);

fn held(model: &Model, id: DefId) -> Vec<DefId> {
    let direct: Vec<&Type> = match &model[id].body {
        Body::Struct(object) => object.fields.iter().map(|field| &field.ty).collect_vec(),
        Body::Union(union) => union.variants.iter().map(|variant| &variant.ty).collect_vec(),
        Body::Tuple(tuple) => tuple.positions.iter().collect_vec(),
        body => body.types(),
    };
    direct.into_iter().filter_map(Type::named).collect_vec()
}

impl Boxes {
    /// Kosaraju's algorithm, without recursion: chains of types can be long.
    pub fn find(model: &Model, definitions: &[DefId]) -> Self {
        let (mut finished, mut seen, mut holders) = (Vec::new(), HashSet::new(), HashMap::<_, Vec<_>>::new());
        let mut pending = definitions.iter().map(|&id| (id, false)).collect_vec();
        while let Some((id, is_done)) = pending.pop() {
            if is_done {
                finished.push(id);
            } else if seen.insert(id) {
                pending.push((id, true));
                for inner in held(model, id) {
                    holders.entry(inner).or_default().push(id);
                    pending.push((inner, false));
                }
            }
        }
        let mut components = HashMap::new();
        for &leader in finished.iter().rev() {
            let mut pending = vec![leader];
            while let Some(id) = pending.pop() {
                if let std::collections::hash_map::Entry::Vacant(entry) = components.entry(id) {
                    entry.insert(leader);
                    pending.extend(holders.get(&id).into_iter().flatten());
                }
            }
        }
        Self(components)
    }

    /// A union's variants stay plain where the cycle also passes through a field.
    pub fn needed(&self, model: &Model, holder: DefId, ty: &Type) -> bool {
        let is_union = |id: DefId| matches!(model[id].body, Body::Union(_));
        ty.named()
            .is_some_and(|inner| self.0.get(&inner) == self.0.get(&holder) && (!is_union(holder) || is_union(inner)))
    }
}
