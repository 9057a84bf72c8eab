//! Mistakes that Avro ignores, so that the schema says less than its author meant.

use event_contracts_base::avro::Logical;
use event_contracts_codegen::model::Avro;

use super::Violation;
use crate::findings::code;
use crate::rules::LintRule;

const ATTRIBUTES: [&str; 5] = ["default", "aliases", "namespace", "logicalType", "precision"];
const LOGICAL_TYPES: [&str; 11] = [
    "uuid",
    "date",
    "decimal",
    "time-millis",
    "time-micros",
    "timestamp-millis",
    "timestamp-micros",
    "timestamp-nanos",
    "local-timestamp-millis",
    "local-timestamp-micros",
    "local-timestamp-nanos",
];

fn meant<'k>(word: &str, known: &[&'k str]) -> Option<&'k str> {
    known.iter().copied().find(|own| strsim::osa_distance(&word.to_lowercase(), &own.to_lowercase()) <= 1)
}

pub fn violations(avro: &Avro) -> Vec<Violation> {
    let mut found = Vec::new();
    let mut add = |span, message| found.push(Violation::new(LintRule::MisspeltKeyword, span, message));
    for (ty, source) in avro.schema.types.iter().zip(&avro.sources) {
        let fields = source.items_of("fields");
        for member in fields.iter().chain([source]).flat_map(|node| node.members()) {
            if let Some(own) = meant(&member.key, &ATTRIBUTES).filter(|own| *own != member.key) {
                add(member.key_span, format!("{} is ignored: did you mean `{own}`?", code(&member.key)));
            }
        }
        for member in fields.iter().filter_map(|field| field.member("logicalType")) {
            add(member.key_span, "`logicalType` is ignored on a field: put it inside the field's `type`".to_owned());
        }
        let ignored = source.get("logicalType").filter(|_| ty.logical == Some(Logical::Unknown));
        if let Some((stated, own)) = ignored.and_then(|own| Some((own, meant(own.as_str()?, &LOGICAL_TYPES)?))) {
            let cause = if stated.as_str() == Some(own) { "does not fit this type" } else { "is misspelt" };
            add(stated.span, format!("the logical type `{own}` {cause}, so it is ignored"));
        }
    }
    found
}
