//! Seeded random schemas over a few keys and values, so that their parts overlap often.

use fastrand::Rng;
use serde_json::{Value, json};

pub const KEYS: [&str; 4] = ["a", "b", "c", "xd"];
pub const TEXTS: [&str; 5] = ["", "a", "ab", "b1", "xyz"];
const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];
const PATTERNS: [&str; 4] = ["^a", "b", "^[a-z]+$", "^x"];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub fn scalar(rng: &mut Rng) -> Value {
    match rng.u8(..9) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2..=4 => rng.i64(-1..5).into(),
        5 => (rng.i64(-1..4) as f64 + 0.5).into(),
        _ => pick(rng, &TEXTS).into(),
    }
}

pub fn schema(seed: u64) -> Value {
    let mut rng = Rng::with_seed(seed);
    // `Part` is referred to only from fields, items and the root, so that no cycle is empty.
    let part = any(&mut rng, 2, &[]);
    let mut root = if rng.u8(..4) == 0 { any(&mut rng, 3, &["#/$defs/Part"]) } else { object(&mut rng, 3) };
    if !root.is_object() {
        root = json!({ "allOf": [root] });
    }
    root["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    root["$defs"] = json!({ "Part": part });
    root
}

fn keys(rng: &mut Rng, one_in: u8) -> Vec<&'static str> {
    KEYS.into_iter().filter(|_| rng.u8(..one_in) == 0).collect()
}

fn inner(rng: &mut Rng, depth: u8) -> Value {
    any(rng, depth.saturating_sub(1), &["#", "#/$defs/Part"])
}

fn object(rng: &mut Rng, depth: u8) -> Value {
    let properties: Value = keys(rng, 2).into_iter().map(|key| (key, inner(rng, depth))).collect();
    let mut schema = json!({ "type": "object", "properties": properties, "required": keys(rng, 5) });
    for _ in 0..rng.u8(..3).min(depth) {
        let (keyword, value) = match rng.u8(..14) {
            0 => ("additionalProperties", inner(rng, depth)),
            1 => ("additionalProperties", false.into()),
            2 => ("patternProperties", json!({ pick(rng, &PATTERNS): inner(rng, depth), "^x": inner(rng, depth) })),
            3 => (pick(rng, &["minProperties", "maxProperties"]), rng.u8(1..3).into()),
            4 => ("dependentRequired", json!({ pick(rng, &KEYS): keys(rng, 3) })),
            5 => ("dependentSchemas", json!({ pick(rng, &KEYS): object(rng, depth - 1) })),
            6 => ("propertyNames", json!({ "maxLength": 1 })),
            7 => (pick(rng, &["anyOf", "oneOf"]), json!([{ "required": keys(rng, 3) }, { "required": keys(rng, 3) }])),
            8..=10 => {
                (pick(rng, &["allOf", "anyOf", "oneOf"]), json!([object(rng, depth - 1), object(rng, depth - 1)]))
            }
            _ => {
                schema["if"] = object(rng, 0);
                (pick(rng, &["then", "else"]), object(rng, depth - 1))
            }
        };
        schema[keyword] = value;
    }
    // An unknown tag is a tolerance that the oracle has no word for.
    schema["x-closed"] = true.into();
    schema
}

fn any(rng: &mut Rng, depth: u8, references: &[&str]) -> Value {
    let same_place = |rng: &mut Rng| any(rng, depth - 1, &references[references.len().saturating_sub(1)..]);
    match rng.u8(..if depth == 0 { 11 } else { 21 }) {
        0 => (rng.u8(..4) > 0).into(),
        1 => json!({ "type": pick(rng, &TYPES) }),
        2 => json!({ "type": [pick(rng, &TYPES[..3]), pick(rng, &TYPES[3..])], "minimum": 1, "maxLength": 2 }),
        3 => json!({ "type": "string", "pattern": pick(rng, &PATTERNS) }),
        4 => json!({ "type": "string", pick(rng, &["minLength", "maxLength"]): rng.u8(..3) }),
        5 | 6 => {
            let bound = pick(rng, &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]);
            json!({ "type": pick(rng, &["integer", "number"]), bound: pick(rng, &[0.5, 1.0, 2.0]) })
        }
        7 => json!({ "const": scalar(rng) }),
        8 => json!({ "enum": [scalar(rng), pick(rng, &TEXTS)] }),
        9 => json!({ pick(rng, &["minimum", "maxLength", "maxItems", "minProperties"]): 1 }),
        10 if references.is_empty() => json!({}),
        10 => json!({ "$ref": pick(rng, references) }),
        11..=14 => object(rng, depth),
        15 => json!({ "type": "array", "items": inner(rng, depth), pick(rng, &["minItems", "maxItems"]): rng.u8(..3) }),
        16 => match rng.u8(..3) {
            0 => json!({ "type": "array", "items": inner(rng, depth), "uniqueItems": true }),
            1 => json!({ "type": "array", "items": inner(rng, depth), "contains": inner(rng, 1) }),
            _ => {
                json!({ "type": "array", "prefixItems": [inner(rng, depth)], "items": inner(rng, depth), "minItems": rng.u8(..2) })
            }
        },
        17 => json!({ "allOf": [same_place(rng)], "not": any(rng, 0, &[]) }),
        _ => json!({ pick(rng, &["allOf", "anyOf", "oneOf"]): [same_place(rng), same_place(rng)], "x-closed": true }),
    }
}
