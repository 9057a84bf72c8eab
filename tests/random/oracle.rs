//! What a reader must accept, may accept and must keep, worked out without the generator.

use fastrand::Rng;
use jsonschema::Validator;
use serde_json::{Value, json};

use super::schemas::{KEYS, pick, scalar};

pub struct Oracle {
    pub schema: Value,
    strict: Validator,
    tolerant: Validator,
}

/// The schema with unknown fields, unlisted values and several fitting variants allowed.
fn tolerant(schema: &Value) -> Value {
    let Value::Object(keywords) = schema else { return schema.clone() };
    let (mut result, mut all) = (json!({}), Vec::new());
    for (keyword, value) in keywords {
        let each = || value.as_array().unwrap().iter().map(tolerant).collect::<Value>();
        match keyword.as_str() {
            "additionalProperties" if *value == false => {}
            "enum" => {
                let open = value.as_array().unwrap().iter().filter(|value| value.is_string() || value.is_i64());
                let types = open.map(|value| json!({ "type": if value.is_string() { "string" } else { "integer" } }));
                all.push(json!({ "anyOf": types.chain([json!({ "enum": value })]).collect::<Value>() }));
            }
            "allOf" => all.push(json!({ "allOf": each() })),
            "anyOf" | "oneOf" => all.push(json!({ "anyOf": each() })),
            "prefixItems" => result[keyword] = each(),
            "properties" | "patternProperties" | "dependentSchemas" => {
                result[keyword] =
                    value.as_object().unwrap().iter().map(|(key, inner)| (key.clone(), tolerant(inner))).collect();
            }
            "additionalProperties" | "items" | "then" | "else" => result[keyword] = tolerant(value),
            "$ref" => {
                result[keyword] = if value == "#" { "#/$defs/TolerantRoot" } else { "#/$defs/TolerantPart" }.into()
            }
            "$defs" | "$schema" => {}
            _ => result[keyword] = value.clone(),
        }
    }
    if !all.is_empty() {
        result["allOf"] = all.into();
    }
    result
}

impl Oracle {
    pub fn new(schema: Value) -> Self {
        let strict = jsonschema::validator_for(&schema).unwrap();
        // `#` stays the schema as written, for `if`, `not` and `contains`.
        let mut both = schema.clone();
        both["$defs"]["TolerantRoot"] = tolerant(&schema);
        both["$defs"]["TolerantPart"] = tolerant(&schema["$defs"]["Part"]);
        both["$id"] = "urn:both".into();
        let tolerant =
            jsonschema::validator_for(&json!({"$ref": "urn:both#/$defs/TolerantRoot", "$defs": {"both": both}}))
                .unwrap();
        Self { schema, strict, tolerant }
    }

    pub fn must_accept(&self, message: &Value) -> bool {
        self.strict.is_valid(message)
    }

    pub fn may_accept(&self, message: &Value) -> bool {
        self.tolerant.is_valid(message)
    }

    /// A message that roughly follows the schema, with mutations.
    pub fn message(&self, rng: &mut Rng) -> Value {
        self.guess(&self.schema, rng, 4)
    }

    fn guess(&self, schema: &Value, rng: &mut Rng, depth: u8) -> Value {
        let one_of = |rng: &mut Rng, choices: &Value| {
            choices.as_array().map_or(choices.clone(), |all| all[rng.usize(..all.len())].clone())
        };
        let branches = ["allOf", "anyOf", "oneOf"].iter().find_map(|keyword| schema.get(keyword));
        if depth == 0 || rng.u8(..12) == 0 {
            return scalar(rng);
        } else if let Some(target) = schema["$ref"].as_str() {
            return self.guess(self.schema.pointer(&target[1..]).unwrap(), rng, depth - 1);
        } else if let Some(values) = schema.get("const").or(schema.get("enum")) {
            return one_of(rng, values);
        }
        let branch = branches.map(|branches| one_of(rng, branches)).or(schema.get("then").cloned()).unwrap_or_default();
        match one_of(rng, &schema["type"]).as_str() {
            Some("object") => {
                let mut members = json!({});
                for key in KEYS.into_iter().chain(["later"]) {
                    let declared = schema["properties"].get(key).or(branch["properties"].get(key));
                    let is_required = [schema, &branch]
                        .iter()
                        .any(|part| part["required"].as_array().is_some_and(|keys| keys.contains(&key.into())));
                    if rng.u8(..12)
                        < if is_required {
                            11
                        } else if declared.is_some() {
                            6
                        } else {
                            2
                        }
                    {
                        members[key] = self.guess(declared.unwrap_or(&schema["additionalProperties"]), rng, depth - 1);
                    }
                }
                members
            }
            Some("array") => (0..rng.usize(..3))
                .map(|at| self.guess(schema["prefixItems"].get(at).unwrap_or(&schema["items"]), rng, depth - 1))
                .collect(),
            Some(name) => {
                std::iter::repeat_with(|| scalar(rng)).take(8).find(|value| is_of_type(value, name)).unwrap_or_default()
            }
            None if branch.is_null() => {
                let name = pick(rng, &["object", "array", "string", "number"]);
                self.guess(&json!({ "type": name }), rng, depth)
            }
            None => self.guess(&branch, rng, depth),
        }
    }

    /// The first place where `written` alters `message`, or drops a field that the schema declares for it.
    pub fn first_loss(&self, message: &Value, written: &Value) -> Option<String> {
        let evaluation = self.strict.evaluate(message);
        let declared: Vec<_> = evaluation
            .iter_annotations()
            .filter(|entry| {
                entry.schema_location.ends_with("/properties")
                    && !entry.schema_location.contains("/if/")
                    && !entry.schema_location.contains("/contains/")
            })
            .flat_map(|entry| {
                let keys = entry.annotations.value().as_array().cloned().unwrap_or_default();
                keys.into_iter().map(move |key| format!("{}/{}", entry.instance_location, key.as_str().unwrap()))
            })
            .collect();
        loss(message, Some(written), String::new(), &declared)
    }
}

fn is_of_type(value: &Value, name: &str) -> bool {
    match name {
        "string" => value.is_string(),
        "integer" => value.is_i64(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        _ => value.is_null(),
    }
}

fn loss(sent: &Value, written: Option<&Value>, at: String, declared: &[String]) -> Option<String> {
    match (sent, written) {
        (_, None) => declared.contains(&at).then_some(at),
        (Value::Object(sent), Some(Value::Object(written))) if written.keys().all(|key| sent.contains_key(key)) => {
            sent.iter().find_map(|(key, value)| loss(value, written.get(key), format!("{at}/{key}"), declared))
        }
        (Value::Array(sent), Some(Value::Array(written))) if sent.len() == written.len() => sent
            .iter()
            .zip(written)
            .enumerate()
            .find_map(|(index, (sent, written))| loss(sent, Some(written), format!("{at}/{index}"), declared)),
        (Value::Number(sent), Some(Value::Number(written))) => (sent.as_f64() != written.as_f64()).then_some(at),
        (sent, Some(written)) => (sent != written).then_some(at),
    }
}
