//! A contract's own schema, as schemars wants it.

use schemars::{Schema, SchemaGenerator};

use crate::Value;

/// Moves the schema's definitions into the generator, since it will stand inside another document.
pub fn json_schema(name: &str, json: &str, generator: &mut SchemaGenerator) -> Schema {
    let mut schema: Value = serde_json::from_str(json).unwrap_or(Value::Bool(true));
    let folder = generator.settings().definitions_path.trim_matches(['#', '/']).to_owned();
    redirect(&mut schema, &format!("#/{folder}/{name}"));
    if let Some(root) = schema.as_object_mut() {
        root.remove("$schema");
        if let Some(Value::Object(definitions)) = root.remove("$defs") {
            let renamed = definitions.into_iter().map(|(key, definition)| (format!("{name}.{key}"), definition));
            generator.definitions_mut().extend(renamed);
        }
    }
    schema.try_into().unwrap_or_default()
}

fn redirect(value: &mut Value, root: &str) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| redirect(item, root)),
        Value::Object(members) => {
            if let Some(Value::String(target)) = members.get_mut("$ref") {
                if let Some(key) = target.strip_prefix("#/$defs/") {
                    *target = format!("{root}.{key}");
                } else if target == "#" {
                    root.clone_into(target);
                }
            }
            members.values_mut().for_each(|member| redirect(member, root));
        }
        _ => {}
    }
}
