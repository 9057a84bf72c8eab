//! Lists and tuples.

use super::Lowering;
use super::conjunction::{Conjunction, has_any};
use crate::collections::Collect;
use crate::input::references::Schema;
use crate::input::source::Node;
use crate::model::{Body, JsonType, Kind, Rule, Tuple, Type};

/// The schemas of the first positions, and that of the rest, in either draft's spelling.
fn positions_and_rest(schema: &Node) -> (&[Node], Option<&Node>) {
    match schema.get("items") {
        Some(items) if items.is_array() => (items.items(), schema.get("additionalItems")),
        items => (schema.items_of("prefixItems"), items),
    }
}

/// What each part says of the item at `index`.
fn item(all: &Conjunction, index: usize) -> Vec<Schema> {
    let own = |schema: &Schema| {
        let (positions, rest) = positions_and_rest(&schema.node);
        Some(schema.to(positions.get(index).or(rest)?))
    };
    all.parts.iter().filter_map(|part| own(&part.schema)).collect_vec()
}

impl Lowering<'_> {
    pub(super) fn array(&mut self, all: &Conjunction) -> Type {
        let rules = self.rules(all, Some(JsonType::Array));
        let length = all.nodes().map(|node| positions_and_rest(node).0.len()).max().unwrap_or(0);
        let mut lower = |index| match &item(all, index)[..] {
            [] => Type::of(Kind::Any),
            declared => self.lower_item(declared, Some(&all.place)),
        };
        let rest = lower(length);
        if length == 0 {
            return Type { rules, ..Type::of(Kind::List(Box::new(rest))) };
        }
        let positions = (0..length).map(lower).collect_vec();
        let required = rules
            .iter()
            .filter_map(|rule| if let Rule::MinItems(count) = rule { Some(length.min(*count)) } else { None })
            .max();
        let is_full =
            rest.is_never() || rules.iter().any(|rule| matches!(rule, Rule::MaxItems(count) if *count <= length));
        let tuple = Tuple { positions, required: required.unwrap_or(0), rest: (!is_full).then_some(rest), rules };
        self.intern(Body::Tuple(tuple), all.anchor(|part| has_any(&part.schema.node, &["items", "prefixItems"])))
    }
}
