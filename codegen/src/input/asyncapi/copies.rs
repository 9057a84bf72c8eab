//! Whether two schemas are copies of one, however they are split into definitions.

use std::cmp::Ordering;
use std::collections::HashSet;

use crate::collections::{Collect, List};
use crate::input::json_schema::Normalizer;
use crate::input::references::{Resolver, Schema};
use crate::json::{MAX_NESTING, Spanned};
use crate::model::schema::Strictness;

/// A schema with all that it refers to and all its annotations.
pub fn documented(resolver: &mut Resolver, schema: &Schema) -> Spanned {
    let mut normalizer = Normalizer::default();
    let id = normalizer.whole(resolver, schema);
    normalizer.schemas.bundle(id, Strictness::Documented)
}

/// `Less` if `b` is `a` with more optional fields or listed values, and `None` if neither is a version of the other.
pub fn compare(resolver: &mut Resolver, a: Option<&Schema>, b: Option<&Schema>) -> Option<Ordering> {
    let (Some(a), Some(b)) = (a, b) else { return (a == b).then_some(Ordering::Equal) };
    let mut normalizer = Normalizer::default();
    let ids = [a, b].map(|schema| normalizer.whole(resolver, schema));
    let documents = ids.map(|id| normalizer.schemas.bundle(id, Strictness::AsWritten));
    let (mut pending, mut seen) = (vec![[&documents[0], &documents[1]]], HashSet::new());
    let mut has_more = [false; 2];
    let mut note =
        |[a, b]: [HashSet<String>; 2]| has_more = [has_more[0] || !a.is_subset(&b), has_more[1] || !b.is_subset(&a)];
    while let Some(pair) = pending.pop() {
        let [a, b] = [0, 1].map(|side| followed(&documents[side], pair[side]));
        if !seen.insert((a.clone(), b.clone())) {
            continue;
        }
        let is_leaf = |node: &Spanned| !node.is_object() && node.items().is_empty();
        if keys(a) != keys(b)
            || a.items().len() != b.items().len()
            || ((is_leaf(a) || is_leaf(b)) && a.to_value() != b.to_value())
        {
            return None;
        }
        pending.push_all(a.items().iter().zip(b.items()).map(<[_; 2]>::from));
        for (key, own, other) in keys(a).into_iter().filter_map(|key| Some((key, a.get(key)?, b.get(key)?))) {
            let as_set = |list: &Spanned| list.items().iter().map(Spanned::to_json).collect_set();
            match key {
                "required" if own.is_array() => (as_set(own) == as_set(other)).then_some(())?,
                "enum" if own.is_array() => note([own, other].map(as_set)),
                "properties" => {
                    note(
                        [own, other].map(|fields| fields.members().iter().map(|field| field.key.clone()).collect_set()),
                    );
                    pending.push_all(
                        own.members().iter().filter_map(|field| Some([&field.value, other.get(&field.key)?])),
                    );
                }
                _ => pending.push([own, other]),
            }
        }
    }
    (has_more != [true; 2]).then(|| has_more[0].cmp(&has_more[1]))
}

fn keys(schema: &Spanned) -> HashSet<&str> {
    schema
        .members()
        .iter()
        .map(|member| member.key.as_str())
        .filter(|key| !matches!(*key, "$schema" | "$defs"))
        .collect_set()
}

/// What a schema stands for if it is only a reference.
fn followed<'d>(document: &'d Spanned, schema: &'d Spanned) -> &'d Spanned {
    let target = |schema: &&'d Spanned| document.target_of(schema).filter(|_| keys(schema).len() == 1);
    std::iter::successors(Some(schema), target).take(MAX_NESTING).last().unwrap_or(schema)
}
