//! One table of `contracts.toml`, as a tree that knows its positions.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FileId, Json, Member, Node};
use crate::collections::Collect;

/// The table under `key`, if the file is valid and has one.
pub fn table(file: FileId, text: &str, key: &str) -> Option<Node> {
    Some(convert(file, DeTable::parse(text).ok()?.get_ref().get(key)?))
}

fn convert(file: FileId, value: &Spanned<DeValue>) -> Node {
    let json = match value.get_ref() {
        DeValue::String(text) => Json::String(text.to_string()),
        DeValue::Integer(number) => Json::Number(number.to_string()),
        DeValue::Boolean(flag) => Json::Bool(*flag),
        // No setting takes these. As a float, the version `2.10` would be 2.1.
        DeValue::Float(_) | DeValue::Datetime(_) => Json::Null,
        DeValue::Array(items) => Json::Array(items.iter().map(|item| convert(file, item)).collect_vec()),
        DeValue::Table(table) => {
            let members = table.iter().map(|(key, value)| Member {
                key: key.get_ref().to_string(),
                key_span: file.span(key.span()),
                value: convert(file, value),
            });
            Json::Object(members.collect_vec())
        }
    };
    Node::new(file.span(value.span()), json)
}
