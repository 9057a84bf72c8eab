//! What the docs say of a contract or a field beside its description, since rustdoc shows no tables.

use super::docs::{code, short_code};
use crate::collections::Collect;
use crate::model::routing::text_of;
use crate::model::{Contract, Field, Kind, Rule, Spelling};

pub fn of_contract(Contract { routing, .. }: &Contract) -> String {
    let facts = [("topic", &routing.topic), ("partition key", &routing.partition_key)];
    let facts = facts.into_iter().filter_map(|(what, fact)| Some(format!(" Its {what} is {}.", code(text_of(fact)?))));
    format!("Version {} of {}.{}", routing.version.value, code(&routing.name.value), facts.collect::<String>())
}

/// `money` is the amount and the currency, where the field holds `Money`.
pub fn of_field(field: &Field, money: Option<[&Field; 2]>) -> Option<String> {
    if let Some(value) = field.ty.constant() {
        return Some(format!("Always {}.", short_code(value)));
    }
    let mut sentences = Vec::new();
    let mut add = |subject: &str, rules: &[Rule]| {
        let stated = rules.iter().map(|rule| short_code(rule.summary())).collect_vec();
        sentences.extend((!stated.is_empty()).then(|| format!("{subject} to {}.", stated.join(", "))));
    };
    let mut subject = "Held";
    for layer in field.ty.layers() {
        add(subject, &layer.rules);
        subject = if matches!(layer.kind, Kind::List(_)) { "Each item is held" } else { "Each value is held" };
    }
    for (subject, part) in ["Its amount is held", "Its currency is held"].into_iter().zip(money.into_iter().flatten()) {
        add(subject, &part.ty.rules);
    }
    sentences.extend(field.filled_default().map(|value| format!("Defaults to {}.", short_code(value))));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
