//! Applying an object's `traits`, by JSON Merge Patch.

use crate::collections::Collect;
use crate::input::references::Resolver;
use crate::input::source::{Json, MAX_NESTING, Member, Node};

/// In 2.x the traits override the object; in 3.x the object overrides them.
pub fn applied(resolver: &mut Resolver, object: &Node, traits_win: bool) -> Node {
    let mut layers = object.items_of("traits").iter().filter_map(|each| resolver.dereference(each)).collect_vec();
    layers.insert(if traits_win { 0 } else { layers.len() }, object.clone());
    layers.into_iter().reduce(|target, patch| merge(resolver, &target, &patch, 0)).unwrap_or_else(|| object.clone())
}

/// Parts that only one side has are kept as they are, so references in them still resolve.
fn merge(resolver: &mut Resolver, target: &Node, patch: &Node, depth: usize) -> Node {
    let (Some(target), Some(resolved)) = (resolver.dereference(target), resolver.dereference(patch)) else {
        return patch.clone();
    };
    // The depth bounds two recursive schemas that are merged with each other.
    if !target.is_object() || !resolved.is_object() || target == resolved || depth > MAX_NESTING / 8 {
        return patch.clone();
    }
    let mut members = target.members().to_vec();
    for change in resolved.members() {
        match members.iter().position(|member| member.key == change.key) {
            Some(at) if change.value.is_null() => drop(members.remove(at)),
            Some(at) => {
                members[at] =
                    Member { value: merge(resolver, &members[at].value, &change.value, depth + 1), ..change.clone() }
            }
            None if change.value.is_null() => {}
            None => members.push(change.clone()),
        }
    }
    Node::new(resolved.span, Json::Object(members))
}
