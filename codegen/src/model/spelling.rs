//! A rule as JSON Schema spells it.

use serde_json::{Value, json};

use super::rule::Rule;
use crate::collections::List;

pub trait Spelling {
    /// The keyword that states this rule, and its value.
    fn keyword(&self) -> (&'static str, Value);

    /// A JSON Schema of just this rule.
    fn schema(&self) -> Value;

    /// For people, as in `maxLength: 200`.
    fn summary(&self) -> String;
}

impl Spelling for Rule {
    fn keyword(&self) -> (&'static str, Value) {
        let all =
            |rules: &[Rule]| json!({"allOf": rules.iter().map(Self::schema).chain([json!(true)]).collect::<Value>()});
        match self {
            Self::MinLength(n) => ("minLength", json!(n)),
            Self::MaxLength(n) => ("maxLength", json!(n)),
            Self::Matches(pattern) => ("pattern", json!(pattern.source)),
            Self::Format(format) => ("format", json!(format.name())),
            Self::Minimum(n) => ("minimum", n.to_value()),
            Self::ExclusiveMinimum(n) => ("exclusiveMinimum", n.to_value()),
            Self::Maximum(n) => ("maximum", n.to_value()),
            Self::ExclusiveMaximum(n) => ("exclusiveMaximum", n.to_value()),
            Self::MultipleOf(n) => ("multipleOf", n.to_value()),
            Self::MinItems(n) => ("minItems", json!(n)),
            Self::MaxItems(n) => ("maxItems", json!(n)),
            Self::UniqueItems => ("uniqueItems", json!(true)),
            Self::MinProperties(n) => ("minProperties", json!(n)),
            Self::MaxProperties(n) => ("maxProperties", json!(n)),
            Self::RequiredAny(sets) => ("anyOf", sets.iter().map(|keys| json!({"required": as_set(keys)})).collect()),
            Self::DependentRequired(key, keys) => ("dependentRequired", json!({key: as_set(keys)})),
            Self::Keys(rules) => ("propertyNames", if let [only] = &rules[..] { only.schema() } else { all(rules) }),
            Self::OneOf(values) => ("enum", json!(values)),
            Self::Major(major) => (
                "allOf",
                json!([{"pattern": format!("^v?{major}([^0-9]|$)"), "minimum": major, "exclusiveMaximum": u64::from(*major) + 1}]),
            ),
            Self::Types(types) if types.is_empty() => ("not", json!(true)),
            Self::Types(types) => ("type", types.iter().map(|ty| ty.name()).collect()),
            Self::AnyOf(choices) => ("anyOf", choices.iter().map(|rules| all(rules)).collect()),
            Self::Satisfies(residual) => ("allOf", json!([residual.schema.to_value()])),
            Self::Inner(never) => match *never {},
        }
    }

    fn schema(&self) -> Value {
        match self {
            // Its references start from its own root.
            Self::Satisfies(residual) => residual.schema.to_value(),
            rule => {
                let (keyword, value) = rule.keyword();
                json!({keyword: value})
            }
        }
    }

    fn summary(&self) -> String {
        match self {
            Self::Satisfies(residual) => residual.keyword.clone(),
            Self::Major(major) => format!("major version {major}"),
            Self::Matches(pattern) => format!("pattern: {}", pattern.source),
            rule => {
                let (keyword, value) = rule.keyword();
                format!("{keyword}: {value}")
            }
        }
    }
}

/// In one order and without repeats, so that equal rules are spelt alike.
fn as_set(keys: &[String]) -> Vec<String> {
    let mut keys = keys.to_vec();
    keys.order_by(String::cmp);
    keys.dedup();
    keys
}
