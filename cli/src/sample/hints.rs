//! What the rules that types cannot express mention, so that guesses have a chance to meet or break them.

use std::collections::{BTreeMap, BTreeSet};

use event_contracts_codegen::model::{Number, Pattern, Rule};
use event_contracts_codegen::source::{Member, Node};
use fastrand::Rng;
use serde_json::{Value, json};

use super::scalars;
use super::text::Texts;

/// The keys, at any depth, whose presence or value matters to `rules`.
pub fn mentioned_keys(rules: &[&Rule]) -> BTreeSet<String> {
    let (mut keys, mut pending) = (BTreeSet::new(), Vec::new());
    for rule in rules {
        match rule {
            Rule::RequiredAny(sets) => keys.extend(sets.iter().flatten().cloned()),
            Rule::DependentRequired(key, others) => keys.extend(others.iter().chain([key]).cloned()),
            Rule::Satisfies(residual) => pending.push(&residual.schema),
            _ => {}
        }
    }
    while let Some(node) = pending.pop() {
        let by_key = ["properties", "dependentSchemas", "dependentRequired"].map(|keyword| node.members_of(keyword));
        let listed = by_key[2].iter().flat_map(|member| member.value.items()).chain(node.items_of("required"));
        keys.extend(by_key.into_iter().flatten().map(|member| member.key.clone()));
        keys.extend(listed.filter_map(Node::as_str).map(str::to_owned));
        pending.extend(node.children());
    }
    keys
}

#[derive(Default)]
pub struct Hints {
    /// By the key that they stand under. Those for the value itself, or its items, are under the empty key.
    pub values: BTreeMap<String, Vec<Value>>,
    seen: BTreeSet<String>,
}

impl Hints {
    pub fn take(&mut self, rules: &[&Rule], rng: &mut Rng) {
        for rule in rules {
            if let Rule::Satisfies(residual) = rule
                && self.seen.insert(residual.json.clone())
            {
                self.schema(&residual.schema, "", rng);
            }
        }
    }

    fn schema(&mut self, schema: &Node, name: &str, rng: &mut Rng) {
        for Member { key, value, .. } in schema.members() {
            let bound = value.as_text().and_then(Number::parse);
            let values = match (key.as_str(), bound) {
                ("const", _) => vec![value.to_value()],
                ("enum", _) => value.items().iter().map(Node::to_value).collect(),
                ("type", _) => vec![json!("text"), json!(1), json!(true), json!({}), json!([])],
                ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf", Some(bound)) => {
                    scalars::numbers(1.0, &[&Rule::Minimum(bound)])
                }
                ("minLength" | "maxLength", Some(Number::Int(length @ 0..4096))) => {
                    (length.max(1) - 1..=length + 1).map(|length| "a".repeat(length as usize).into()).collect()
                }
                ("pattern", _) => {
                    let pattern = value.as_str().and_then(|source| Pattern::compile(source).ok());
                    let text = pattern.and_then(|pattern| Texts::matching(&pattern.into()).sample(rng));
                    // A pattern that looks around cannot be searched; most such ask for a mix of characters.
                    vec![text.unwrap_or_else(|| "Aa1!Bb2@Cc3#".to_owned()).into()]
                }
                ("properties" | "dependentSchemas" | "$defs", _) => {
                    for inner in value.members() {
                        self.schema(&inner.value, if key == "properties" { &inner.key } else { name }, rng);
                    }
                    continue;
                }
                _ => {
                    value.items().iter().chain([value]).for_each(|inner| self.schema(inner, name, rng));
                    continue;
                }
            };
            self.values.entry(name.to_owned()).or_default().extend(values);
        }
    }
}
