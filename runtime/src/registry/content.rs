//! What a registered schema says of the data, apart from what a push adds to it.

use serde_json::Value;

/// Marks a JSON Schema whose contract is that of `data`.
pub const ENVELOPE: &str = "x-event-envelope";
/// Where such a schema has its contract's root.
pub const DATA: &str = "#/properties/data";
const LABELS: [&str; 6] = ["$schema", "$id", "title", "description", "deprecated", "x-event"];

/// It is the same for a contract's own JSON or Avro schema, and for the one that a push makes of it.
pub fn content(text: &str) -> Option<Value> {
    let mut root: Value = serde_json::from_str(text).ok()?;
    if root[ENVELOPE] == true {
        let mut outer: Value = root.to_string().replace(&format!("\"{DATA}\""), "\"#\"").parse().ok()?;
        root = outer.pointer_mut(&DATA[1..])?.take();
        root.as_object_mut()?.extend(outer.as_object_mut()?.remove_entry("$defs"));
    }
    if let Some(members) = root.as_object_mut() {
        members.retain(|key, _| !LABELS.contains(&key.as_str()));
    }
    Some(root)
}
