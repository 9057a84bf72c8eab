//! The types inside a schema that several contracts have as their payload or headers.
//!
//! They are defined in the module of the first by id, and each of the others re-exports them. So a contract keeps its
//! paths when another starts or stops sharing its schema.

use std::collections::HashSet;

use super::{ModulePath, Name, Names};
use crate::collections::{Collect, List};
use crate::model::{DefId, Home, Model};

impl Names {
    pub(super) fn find_reexports(&mut self, model: &Model) {
        let emitted = self.order.iter().copied().collect_set();
        for contract in &model.contracts {
            let module = &self.types[&contract.payload.root].module;
            for root in crate::model::roots(&[contract]) {
                let home = &model[root].origin.home;
                if matches!(home, Home::Contract(id) if **id != contract.routing.id) {
                    let is_inside = |id: &DefId| model[*id].origin.home == *home && self.types[id].module != *module;
                    let inner = model.reachable([root]).into_iter().filter(|id| emitted.contains(id) && is_inside(id));
                    self.reexports.push_all(inner.map(|id| (module.clone(), id)));
                }
            }
        }
        self.reexports.order_by(Ord::cmp);
    }

    /// Leaves out those whose names their modules have already.
    pub(super) fn drop_taken_reexports(&mut self) {
        let Self { reexports, types, inits, .. } = self;
        if reexports.is_empty() {
            return;
        }
        let names = |module: &ModulePath, id: &DefId| {
            let own = [&types[id].name].into_iter().chain(inits.get(id));
            own.map(|name| Name { module: module.clone(), name: name.clone() }).collect_vec()
        };
        let mut taken = HashSet::new();
        types.iter().for_each(|(id, own)| taken.extend(names(&own.module, id)));
        reexports.retain(|(module, id)| names(module, id).into_iter().all(|name| taken.insert(name)));
    }

    pub fn is_reexported_in(&self, module: &[String], id: DefId) -> bool {
        self.reexports.binary_search_by(|(own, other)| (&own[..], *other).cmp(&(module, id))).is_ok()
    }
}
