//! Which JSON types, and which listed values, a conjunction allows.

use std::collections::HashSet;

use serde_json::Value;

use super::Lowering;
use super::conjunction::{Conjunction, Part};
use super::rules::is_true;
use crate::collections::Collect;
use crate::input::source::Json;
use crate::model::schema::keywords;
use crate::model::{JsonType, Notes};

/// The values of `const` and `enum` that all the parts agree on.
pub struct Listed {
    pub values: Vec<(Value, Notes)>,
    pub closed: bool,
}

impl Listed {
    pub fn types(&self) -> Vec<JsonType> {
        JsonType::ALL
            .into_iter()
            .filter(|ty| self.values.iter().any(|(value, _)| JsonType::of(value) == *ty))
            .collect_vec()
    }
}

pub struct Allowed {
    /// `None` where the schemas neither state nor imply a type.
    pub types: Option<Vec<JsonType>>,
    /// Whether a number must be whole.
    pub is_integer: bool,
    pub listed: Option<Listed>,
}

impl Lowering<'_> {
    pub(super) fn allowed(&mut self, all: &Conjunction) -> Allowed {
        let (mut types, mut is_integer, mut listed) = (None::<Vec<JsonType>>, false, None::<Listed>);
        for part in &all.parts {
            let names: Vec<_> =
                part.schema.node.get("type").map(|names| keywords::type_names(names).collect_vec()).unwrap_or_default();
            let is_false =
                part.schema.node.as_bool() == Some(false) || part.schema.node.get("not").is_some_and(is_true);
            if is_false || (!names.is_empty() && !names.contains(&"any")) {
                is_integer |= names.contains(&"integer") && !names.contains(&"number");
                let mut own: Vec<_> = Vec::new();
                let stated = names.iter().filter_map(|&name| {
                    JsonType::ALL.into_iter().find(|ty| ty.name() == if name == "integer" { "number" } else { name })
                });
                for ty in stated.filter(|_| !is_false).chain(part.admits_null.then_some(JsonType::Null)) {
                    own.extend((!own.contains(&ty)).then_some(ty));
                }
                types.get_or_insert_with(|| own.clone()).retain(|ty| own.contains(ty));
            }
            for own in ["const", "enum"].into_iter().filter_map(|keyword| self.listed(part, keyword)) {
                match &mut listed {
                    None => listed = Some(own),
                    Some(listed) => {
                        listed.values.retain(|(value, _)| own.values.iter().any(|(other, _)| other == value));
                        listed.closed |= own.closed;
                    }
                }
            }
        }
        if let Some(listed) = &mut listed {
            let is_allowed = |value: &Value| {
                types.as_ref().is_none_or(|types| types.contains(&JsonType::of(value)))
                    && !(is_integer && value.is_f64())
            };
            listed.values.retain(|(value, _)| is_allowed(value));
            listed.closed |= all.is_closed();
            types = Some(listed.types());
        }
        Allowed { types: types.or_else(|| implied_types(all)), is_integer, listed }
    }

    fn listed(&self, part: &Part, keyword: &str) -> Option<Listed> {
        let node = &part.schema.node;
        let stated = node.get(keyword)?;
        let nodes = if keyword == "const" { std::slice::from_ref(stated) } else { stated.items() };
        // In YAML, `enum: [1.10]` under `type: string` means the text.
        let is_text = node.str_of("type") == Some("string") && self.resolver.sources.file(node.span.file).is_yaml();
        let (mut values, mut seen) = (Vec::new(), HashSet::new());
        let names = keywords::VALUE_NAMES.iter().find_map(|key| node.get(key)).map_or(&[][..], |names| names.items());
        // NJsonSchema gives `null` no name. Names that do not match the values in number cannot be paired with them.
        let names_null = names.len() == nodes.len();
        let is_paired = names_null || names.len() == nodes.iter().filter(|item| !item.is_null()).count();
        let mut names = names.iter().filter(|_| is_paired && keyword == "enum");
        for item in nodes {
            let name = if names_null || !item.is_null() { names.next().and_then(|name| name.as_str()) } else { None };
            let value = match &item.json {
                Json::Number(digits) if is_text => digits.as_str().into(),
                _ => item.to_value(),
            };
            if seen.insert(value.to_string()) {
                values.push((value, Notes { rust_name: name.map(str::to_owned), ..Notes::at(item.span) }));
            }
        }
        values.extend(
            (part.admits_null && seen.insert("null".to_owned())).then(|| (Value::Null, Notes::at(stated.span))),
        );
        Some(Listed { values, closed: keyword == "const" })
    }
}

/// An object if it has `properties`, an array if it has `items`.
fn implied_types(all: &Conjunction) -> Option<Vec<JsonType>> {
    let shaped = all
        .parts
        .iter()
        .filter(|part| part.schema.node.has("properties") || part.schema.node.has("items"))
        .collect_vec();
    let types = [
        (JsonType::Object, all.has_any(&["properties"])),
        (JsonType::Array, all.has_any(&["items"])),
        (JsonType::Null, shaped.iter().all(|part| part.admits_null)),
    ];
    (!shaped.is_empty())
        .then(|| types.into_iter().filter(|(_, is_allowed)| *is_allowed).map(|(ty, _)| ty).collect_vec())
}
