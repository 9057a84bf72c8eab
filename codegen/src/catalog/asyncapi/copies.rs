//! Whether two schemas are copies of one, however they are split into definitions.

use std::collections::{BTreeSet, HashSet};

use crate::catalog::render::{self, Reading};
use crate::catalog::{Library, Schema};
use crate::source::{MAX_NESTING, Node};

pub fn are_copies(library: &mut Library, a: Option<&Schema>, b: Option<&Schema>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return a == b };
    let documents = [a, b].map(|schema| render::whole(library, schema, Reading::AsWritten));
    let (mut pending, mut seen) = (vec![[&documents[0], &documents[1]]], HashSet::new());
    while let Some(pair) = pending.pop() {
        let [a, b] = [0, 1].map(|side| followed(&documents[side], pair[side]));
        if !seen.insert((a.clone(), b.clone())) {
            continue;
        }
        let is_leaf = |node: &Node| !node.is_object() && node.items().is_empty();
        if keys(a) != keys(b)
            || a.items().len() != b.items().len()
            || ((is_leaf(a) || is_leaf(b)) && a.to_value() != b.to_value())
        {
            return false;
        }
        pending.extend(a.items().iter().zip(b.items()).map(<[_; 2]>::from));
        for (key, own, other) in keys(a).into_iter().filter_map(|key| Some((key, a.get(key)?, b.get(key)?))) {
            let as_set = |list: &Node| list.items().iter().map(Node::to_json).collect::<BTreeSet<_>>();
            match key {
                "required" | "enum" if own.is_array() && as_set(own) != as_set(other) => return false,
                "required" | "enum" if own.is_array() => {}
                _ => pending.push([own, other]),
            }
        }
    }
    true
}

fn keys(schema: &Node) -> BTreeSet<&str> {
    schema
        .members()
        .iter()
        .map(|member| member.key.as_str())
        .filter(|key| !matches!(*key, "$schema" | "$defs"))
        .collect()
}

/// What a schema stands for if it is only a reference.
fn followed<'d>(document: &'d Node, schema: &'d Node) -> &'d Node {
    let target = |schema: &&'d Node| document.target_of(schema).filter(|_| keys(schema).len() == 1);
    std::iter::successors(Some(schema), target).take(MAX_NESTING).last().unwrap_or(schema)
}
