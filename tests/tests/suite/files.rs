//! Files as people save them, and input past the limits.

use crate::support::Folder;

const CLEAN: &str = r#"{
  "description": "Two\nlines.",
  "type": "object",
  "properties": {
    "from": {"type": "object", "properties": {"größe": {"type": "integer", "minimum": 1}}},
    "to": {"type": "object", "properties": {"größe": {"type": "integer", "minimum": 2}}}
  }
}
"#;

const YAML: &str = "\
description: |-
  Two
  lines.
type: &object object
properties:
  from: &place
    type: *object
    properties:
      größe: &size {type: integer, minimum: 1}
  to:
    <<: *place
    properties:
      größe: {<<: *size, minimum: 2}
";

fn generated(name: &str, text: impl AsRef<[u8]>) -> crate::support::Ran {
    Folder::with([(format!("contracts/{name}"), text)]).contracts("generate")
}

#[test]
fn saved_variants_give_the_same_code() {
    let clean = generated("shop.sold.v1.json", CLEAN).exits(0).stdout;
    let commented = format!("// A note.\n{}", CLEAN.replace("2}}}", "2,},}, /* last */ },"));
    for (name, text) in [
        ("shop.sold.v1.json", format!("\u{feff}{CLEAN}")),
        ("shop.sold.v1.JSON", CLEAN.replace('\n', "\r\n")),
        ("shop.sold.v1.schema.json", commented),
        ("shop.sold.v1.yaml", YAML.to_owned()),
        ("shop.sold.v1.YML", format!("\u{feff}---\r\n{}...\r\n", YAML.replace('\n', "\r\n"))),
    ] {
        assert_eq!(generated(name, &text).exits(0).stdout, clean, "{name}: {text}");
    }
    let folder = Folder::with([("mes événements/shop.sold.v1.json", CLEAN)]);
    assert_eq!(crate::support::Ran::of(folder.command().args(["generate", "mes événements"])).stdout, clean);
}

#[test]
fn an_unquoted_version_keeps_its_digits() {
    generated("a.yaml", "x-event: {version: 1.10}\nproperties: {terms: {type: string, enum: [1.10, 1.1]}}")
        .exits(0)
        .says(r#"V1_10 = "1.10""#)
        .says(" 10");
}

#[test]
fn utf16_is_named() {
    let text: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    generated("a.json", text).exits(2).says("contracts/a.json").says("not UTF-16");
}

#[test]
fn input_past_a_limit_is_refused() {
    let aliases: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let definitions = |count: usize, body: fn(usize) -> String| {
        let all: Vec<_> = (0..count).map(|n| format!(r#""d{n}": {}"#, body(n + 1))).collect();
        format!(r##"{{"$ref": "#/$defs/d0", "$defs": {{{}, "d{count}": {{"type": "string"}}}}}}"##, all.join(","))
    };
    let doubling = |n| {
        format!(
            r##"{{"anyOf": [{{"$ref": "#/$defs/d{n}", "minLength": {n}}}, {{"$ref": "#/$defs/d{n}", "maxLength": {n}}}]}}"##
        )
    };
    for (name, text, message) in [
        ("a.json", " ".repeat(17 << 20), "16 MiB"),
        ("a.json", format!("{}1{}", "[".repeat(200), "]".repeat(200)), "limit of 128 levels"),
        ("a.json", "[".repeat(100_000), "nesting"),
        ("a.yaml", format!("{}1{}", "[".repeat(200), "]".repeat(200)), "limit of 128 levels"),
        ("a.yaml", format!("a0: &a0 x\n{aliases}"), "aliases expand"),
        ("a.yaml", "a: &a [*a]".to_owned(), "inside its own anchor"),
        ("a.json", r##"{"$ref": "#"}"##.to_owned(), "cycle has no type"),
        ("a.json", r##"{"anyOf": [{"$ref": "#"}]}"##.to_owned(), "cycle has no type"),
        (
            "a.json",
            r##"{"allOf": [{"$ref": "#/$defs/a"}], "$defs": {"a": {"$ref": "#"}}}"##.to_owned(),
            "cycle has no type",
        ),
        ("a.json", r##"{"type": "object", "not": {"$ref": "#"}}"##.to_owned(), "cycle has no type"),
        ("a.json", definitions(5000, |n| format!(r##"{{"$ref": "#/$defs/d{n}"}}"##)), "chain of references"),
        ("a.json", definitions(5000, |n| format!(r##"{{"items": {{"$ref": "#/$defs/d{n}"}}}}"##)), "nest deeper"),
        ("a.json", definitions(40, doubling), "more types than the limit"),
    ] {
        generated(name, text).exits(2).says(message);
    }
}

#[test]
fn defaults_inside_defaults_do_not_multiply() {
    let level = |n: usize| {
        let inner = serde_json::json!({"$ref": format!("#/$defs/d{}", n + 1), "default": {}});
        (
            format!("d{n}"),
            serde_json::json!({"required": ["a", "b", "c"], "properties": {"a": inner, "b": inner, "c": inner}}),
        )
    };
    let levels: serde_json::Value = (0..15).map(level).chain([("d15".into(), true.into())]).collect();
    let schema = serde_json::json!({"$ref": "#/$defs/d0", "$defs": levels});
    assert!(generated("a.json", schema.to_string()).exits(0).stdout.len() < 1_000_000);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_a_loop_is_refused() {
    let folder = Folder::with([("contracts/shop/sold/1.0.0.json", CLEAN)]);
    std::os::unix::fs::symlink("1.0.0.json", folder.path("contracts/shop/sold/latest.json")).unwrap();
    assert_eq!(folder.contracts("list").exits(0).says("shop.sold.v1").stdout.lines().count(), 1);
    std::os::unix::fs::symlink("..", folder.path("contracts/shop/again")).unwrap();
    folder.contracts("generate").exits(2).says("contracts/shop/again` makes a loop");
    folder.contracts("list").exits(1).says("contracts/shop/again` makes a loop").says("shop.sold.v1");
}
