//! Splitting a conjunction at its unions, so that each variant has the constraints that all share.

use super::Lowering;
use super::conjunction::{Conjunction, UNIONS, UnionState};
use crate::collections::Collect;
use crate::input::references::{Schema, circular, local_reference};
use crate::input::source::{MAX_NESTING, Node};
use crate::model::schema::keywords;

/// Unions side by side are multiplied out up to this many variants. Past it, the later ones become rules.
const MAX_PRODUCT: usize = 16;

pub fn keys(list: &Node) -> Vec<String> {
    list.texts().map(str::to_owned).collect_vec()
}

/// The key sets of a union whose branches only require keys, which needs no variants.
pub fn required_sets(branches: &[Node]) -> Option<Vec<Vec<String>>> {
    let only_requires = |branch: &Node| {
        let is_object = |value: &Node| value.as_str() == Some("object");
        let mut constraints = branch.members().iter().filter(|member| keywords::constrains(&member.key));
        constraints.all(|member| member.key == "required" || (member.key == "type" && is_object(&member.value)))
            && branch.has("required")
    };
    let required = |branch: &Node| branch.get("required").map(keys).unwrap_or_default();
    (!branches.is_empty() && branches.iter().all(only_requires)).then(|| branches.iter().map(required).collect_vec())
}

impl Lowering<'_> {
    /// Conjunctions without unions. A value that satisfies `all` satisfies at least one of them.
    pub(super) fn alternatives(&mut self, all: &Conjunction) -> Vec<Conjunction> {
        let mut found = Vec::new();
        let mut all = all.clone();
        self.settle_side_by_side(&mut all, 0);
        match self.subtypes(&all) {
            Some((parent, subtypes)) => {
                self.normalizer.add_subtypes(self.resolver, &parent.schema, &subtypes);
                for subtype in &subtypes {
                    self.subtype_schemas.insert(subtype.node.clone());
                    self.choose(all.clone(), &parent.schema, subtype, parent.admits_null, &mut found);
                }
            }
            None => self.split(all, &mut found),
        }
        found
    }

    /// Decides which of the unions from part `first` on need no variants, or would make too many.
    fn settle_side_by_side(&mut self, all: &mut Conjunction, first: usize) {
        let is_object = all.has_any(&["properties"]) || all.nodes().any(|node| node.str_of("type") == Some("object"));
        let mut product = None;
        for at in first..all.parts.len() {
            for (which, keyword) in UNIONS.into_iter().enumerate() {
                let owner = all.parts[at].schema.clone();
                let branches = owner.node.items_of(keyword);
                if all.parts[at].unions[which] != UnionState::Pending {
                    continue;
                }
                // A child takes in its parent, whose union lists that child.
                let is_satisfied = branches.iter().any(|branch| {
                    self.target_among(all, &owner.to(branch)).is_some_and(|target| !is_choosing(all, &target))
                });
                let size = product.unwrap_or(1) * branches.len();
                all.parts[at].unions[which] = match () {
                    () if is_satisfied => UnionState::Settled,
                    () if required_sets(branches).is_some()
                        && (is_object || branches.iter().all(|branch| !branch.has("type"))) =>
                    {
                        UnionState::Checked
                    }
                    () if product.is_some() && size > MAX_PRODUCT => UnionState::Checked,
                    () => {
                        product = Some(size);
                        UnionState::Pending
                    }
                };
            }
        }
    }

    /// What a branch refers to, if the conjunction has taken that in already.
    fn target_among(&mut self, all: &Conjunction, branch: &Schema) -> Option<Node> {
        local_reference(&branch.node, "$ref")?;
        self.resolver.follow(branch, "$ref").map(|target| target.node).filter(|target| all.has_met(target))
    }

    fn split(&mut self, mut all: Conjunction, found: &mut Vec<Conjunction>) {
        let pending =
            |at: usize| Some((at, all.parts[at].unions.iter().position(|state| *state == UnionState::Pending)?));
        let Some((at, which)) = (0..all.parts.len()).find_map(pending) else {
            return found.push(all);
        };
        all.parts[at].unions[which] = UnionState::Chosen;
        let (owner, admits_null) = (all.parts[at].schema.clone(), all.parts[at].admits_null);
        let branches = owner.node.items_of(UNIONS[which]);
        // A branch that leads back to a union on the way here adds no values.
        let fresh = branches
            .iter()
            .filter(|branch| {
                self.target_among(&all, &owner.to(branch)).is_none_or(|target| !is_choosing(&all, &target))
            })
            .collect_vec();
        if (fresh.is_empty() && !branches.is_empty()) || all.branches.len() >= MAX_NESTING {
            return self.resolver.report.push(circular(branches.first().unwrap_or(&owner.node)));
        }
        for branch in fresh {
            if self.spend(all.met.len(), branch) {
                self.choose(all.clone(), &owner, &owner.to(branch), admits_null, found);
            }
        }
    }

    fn choose(
        &mut self,
        mut all: Conjunction,
        owner: &Schema,
        branch: &Schema,
        admits_null: bool,
        found: &mut Vec<Conjunction>,
    ) {
        let (first, first_met) = (all.parts.len(), all.met.len());
        self.take_in(&mut all, branch, admits_null);
        all.met.rotate_left(first_met);
        all.place = branch.node.clone();
        all.branches.push(branch.node.clone());
        if let Some(tag) = self.implied_tag(&all, owner, branch) {
            self.take_in(&mut all, &branch.to(&tag), admits_null);
        }
        self.settle_side_by_side(&mut all, first);
        self.split(all, found);
    }
}

/// Whether `node` has a union that is not settled, so that it is no more than its branches.
fn is_choosing(all: &Conjunction, node: &Node) -> bool {
    all.parts.iter().any(|part| {
        part.schema.node == *node
            && part.unions.iter().any(|state| matches!(state, UnionState::Pending | UnionState::Chosen))
    }) || (node.has("$ref") && all.parts.iter().all(|part| part.schema.node != *node))
}
