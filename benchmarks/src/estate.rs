//! Seeded draft-07 contracts of about 22 fields that typify can read too, and messages for them.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

const WORDS: [&str; 16] = [
    "cargo", "dock", "fare", "gate", "hold", "lane", "meter", "node", "plan", "rate", "seat", "tariff", "unit",
    "visit", "ward", "zone",
];

fn word(rng: &mut Rng) -> &'static str {
    WORDS[rng.usize(..WORDS.len())]
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn object(rng: &mut Rng, depth: u8) -> Value {
    let (mut properties, mut required) = (serde_json::Map::new(), Vec::new());
    for _ in 0..rng.u8(4..=10) {
        let name = format!("{}{}", word(rng), capitalised(word(rng)));
        let field = match rng.u8(..20) {
            0 | 1 if depth < 2 => object(rng, depth + 1),
            2 if depth < 2 => json!({"type": "array", "items": object(rng, depth + 1)}),
            _ => scalar(rng),
        };
        if properties.insert(name.clone(), field).is_none() && rng.u8(..5) < 3 {
            required.push(name);
        }
    }
    json!({"type": "object", "description": "One part of the message.", "properties": properties, "required": required})
}

fn scalar(rng: &mut Rng) -> Value {
    match rng.u8(..7) {
        0 => json!({"type": "string"}),
        1 => json!({"type": "string", "maxLength": 64}),
        2 => json!({"type": "string", "format": "uuid"}),
        3 => json!({"type": "string", "format": "date-time"}),
        4 => json!({"type": "boolean"}),
        5 => json!({"type": "integer", "minimum": 0}),
        _ => json!({"type": "string", "enum": WORDS[rng.usize(..12)..][..4]}),
    }
}

/// The domain and the event's own word.
pub fn name(at: usize) -> (&'static str, String) {
    (WORDS[at % WORDS.len()], (0..3).map(|place| char::from(b'a' + (at / 26_usize.pow(place) % 26) as u8)).collect())
}

pub fn file_name(at: usize) -> String {
    let (domain, event) = name(at);
    format!("{domain}.event-{event}.v1.json")
}

pub fn type_name(at: usize) -> String {
    format!("Event{}", capitalised(&name(at).1))
}

pub fn schema(at: usize) -> Value {
    let mut schema = object(&mut Rng::with_seed(at as u64), 0);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = type_name(at).into();
    schema
}

/// A message that shares its topic and its outer fields with the others, and has no constant to name it.
pub fn untagged_schema(at: usize) -> Value {
    let mut rng = Rng::with_seed(at as u64);
    let field = |_| (format!("{}{}", word(&mut rng), capitalised(word(&mut rng))), json!({"type": "string"}));
    json!({
        "x-event": {"topic": "yard"},
        "type": "object",
        "required": ["id", "data"],
        "properties": {
            "id": {"type": "string", "format": "uuid"},
            "sentAt": {"type": "string", "format": "date-time"},
            "data": {"type": "object", "properties": Value::from_iter((0..5).map(field))},
        },
    })
}

pub fn write(folder: &Path, count: usize) {
    std::fs::create_dir_all(folder).unwrap();
    (0..count).for_each(|at| std::fs::write(folder.join(file_name(at)), format!("{:#}", schema(at))).unwrap());
}

/// A valid message with every field.
pub fn message(schema: &Value) -> Value {
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("object"), _) => {
            schema["properties"].as_object().unwrap().iter().map(|(key, field)| (key.clone(), message(field))).collect()
        }
        (Some("array"), _) => vec![message(&schema["items"]); 2].into(),
        (Some("boolean"), _) => true.into(),
        (Some("integer"), _) => 48_213.into(),
        (_, Some("uuid")) => "7d1f0c9e-3b52-4a68-9c07-e2a4b6d8f013".into(),
        (_, Some("date-time")) => "2030-06-14T17:42:09.318Z".into(),
        _ => schema["enum"].get(2).cloned().unwrap_or("north terminal".into()),
    }
}
