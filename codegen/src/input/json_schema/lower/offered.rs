//! The rest of each file that the selection uses, so that its types are the same whoever uses them.

use std::collections::{HashMap, HashSet};

use super::{Lowering, Selection};
use crate::collections::{Collect, List};
use crate::input::guess::files::looks_like_schema;
use crate::input::references::Schema;
use crate::input::source::Node;
use crate::model::Contract;

impl Lowering<'_> {
    /// Lowers the contracts in each file that has a type, and the definitions of each file that another refers to.
    pub(super) fn complete_files(&mut self, selection: &Selection) -> Vec<Contract> {
        let mut by_file = HashMap::<_, Vec<_>>::new();
        for entry in selection.others {
            let parts = entry.payload.iter().chain(&entry.headers);
            parts.for_each(|part| by_file.entry(part.node.span.file).or_default().push(entry));
        }
        let (mut contracts, mut ids, mut files, mut offered) =
            (Vec::new(), HashSet::new(), HashSet::new(), HashSet::new());
        #[cfg(feature = "avro")]
        {
            ids.extend(selection.entries.iter().map(|entry| &entry.routing.id));
            let owners = crate::input::avro::owners(selection.entries, selection.others).into_values();
            contracts.extend(owners.filter(|entry| ids.insert(&entry.routing.id)).map(|entry| self.contract(entry)));
        }
        // These come last, since they only take names.
        self.borrowed
            .splice(..0, selection.shared.iter().flat_map(definitions).cloned().map(Schema::new).collect_vec());
        let mut next = 0;
        loop {
            while let Some(file) = self.anchors.get(next).map(|anchor| anchor.node.span.file) {
                let entries = by_file.remove(&file).unwrap_or_default().into_iter();
                contracts
                    .push_all(entries.filter(|entry| ids.insert(&entry.routing.id)).map(|entry| self.contract(entry)));
                next += 1;
            }
            let Some(schema) = self.borrowed.pop() else { break };
            let file = schema.node.span.file;
            if files.insert(file) {
                let root = self.resolver.sources.root_of(&schema.node);
                self.borrowed.push_all(definitions(&root).cloned().map(Schema::new));
            }
            if offered.insert(schema.clone()) {
                let id = self.lower(&[schema]).innermost().named();
                self.fill_structs();
                self.model.offered.extend(id.filter(|&id| self.model[id].origin.span.file == file));
            }
        }
        self.model.offered.order_by_key(|id| {
            let span = self.anchors[id.0].node.span;
            (span.start, &self.resolver.sources.file(span.file).path)
        });
        contracts
    }
}

/// The schemas that a file has for others to refer to.
fn definitions(root: &Node) -> impl Iterator<Item = &Node> {
    let holders =
        ["/$defs", "/definitions", "/components/schemas"].into_iter().filter_map(|at| root.at(at)).collect_vec();
    // A file of bare definitions has their names as its keys.
    let is_schema = looks_like_schema(root);
    let bare = Some(root).filter(|_| !is_schema && holders.is_empty() && !root.has("asyncapi"));
    holders.into_iter().chain(bare).flat_map(Node::children).chain(is_schema.then_some(root))
}
