//! The registries' rules for JSON Schema that a minor edit runs into.

use serde_json::Value;

/// Why `reader` would not take all that `writer` allows.
pub fn objections(writer: &Value, reader: &Value, is_lenient: bool, path: &str) -> Vec<String> {
    let items = |schema: &Value, key: &str| schema[key].as_array().cloned().unwrap_or_default();
    let lacks = |a: &Value, b: &Value, key: &str| items(a, key).iter().any(|item| !items(b, key).contains(item));
    let broken = [
        ("TYPE_CHANGED", writer["type"] != reader["type"]),
        ("ENUM_ARRAY_NARROWED", reader["enum"].is_array() && lacks(writer, reader, "enum")),
        ("REQUIRED_ATTRIBUTE_ADDED", lacks(reader, writer, "required")),
    ];
    let mut found: Vec<_> = broken.iter().filter(|own| own.1).map(|(rule, _)| format!("{rule} at {path}")).collect();
    for key in ["properties", "$defs"] {
        for (name, inner) in reader[key].as_object().into_iter().flatten() {
            let path = format!("{path}/{key}/{name}");
            match writer[key].get(name) {
                Some(written) => found.extend(objections(written, inner, is_lenient, &path)),
                None if key == "$defs" || is_lenient || writer["additionalProperties"] == false => {}
                None => found.push(format!("PROPERTY_ADDED_TO_OPEN_CONTENT_MODEL at {path}")),
            }
        }
    }
    found
}
