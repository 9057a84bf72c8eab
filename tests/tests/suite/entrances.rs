//! The build script and the macro in crates of their own, under a real Cargo.

use crate::support::{Folder, assert_snapshot};

const EVENT: &str = r#"{"required": ["id", "at"], "properties": {"id": {"type": "string"}, "at": {"$ref": "../../parts/place.json"}, "state": {"enum": ["new"]}}}"#;
const PLACE: &str = r#"{"properties": {"city": {"type": "string"}}}"#;
const DEPENDENCIES: &str =
    "[dependencies]\nevent-contracts = { $RUNTIME }\n[build-dependencies]\nevent-contracts-codegen = { $CODEGEN }";

fn shop(name: &str, edition: &str, files: &[(&str, &str)]) -> Folder {
    let contracts = [
        ("contracts/events/shop.sold.v1.json", EVENT),
        ("contracts/events/shop.sold.v2.json", EVENT),
        ("parts/place.json", PLACE),
    ];
    let folder = Folder::with(contracts.iter().chain(files).copied());
    folder.make_crate(name, edition, DEPENDENCIES);
    folder
}

/// Prints what a generated type makes of a message.
const SHOW: &str = r##"
fn show<T: event_contracts::Contract + std::fmt::Debug>() {
    println!("{:?} {}", T::from_json(br#"{"id": "1", "at": {"city": "c", "zip": 7}}"#), T::SCHEMA);
}"##;

#[test]
fn all_entrances_agree_and_cargo_notices_edits() {
    let main = format!(
        "#![deny(warnings)]
        mod built {{ event_contracts::include_contracts!(); }}
        mod listed {{ event_contracts::contracts!([\"shop.*\"]); }}
        mod committed;
        event_contracts::contracts!(\"shop.sold.v1\");
        event_contracts::contracts!(\"shop.sold.v2\");
        {SHOW}
        fn main() {{ show::<built::shop::SoldV2>(); show::<listed::shop::SoldV2>(); show::<SoldV2>(); show::<committed::shop::SoldV2>(); }}"
    );
    let build = "fn main() { event_contracts_codegen::Builder::new().generate().unwrap() }";
    let folder = shop("entrances", "2021", &[("src/main.rs", &main), ("build.rs", build)]);
    folder.contracts("generate --out src/committed.rs").exits(0);
    let shown = folder.cargo("run").exits(0).stdout;
    let lines: Vec<_> = shown.lines().collect();
    assert!(
        lines.len() == 4 && lines[0].starts_with("Ok(SoldV2 {") && lines.iter().all(|line| *line == lines[0]),
        "{shown}"
    );
    assert!(!folder.cargo("build").exits(0).stderr.contains("Compiling entrances"));

    folder.write("parts/place.json", PLACE.replace("city", "zip"));
    assert_eq!(folder.cargo("run").exits(0).stdout.matches("Err(Error(shop.sold.v2: /at/zip").count(), 3);
    folder.write(
        "contracts/events/shop.lost.v1.json",
        "{\"type\": \"objet\", \"required\": [], \"properties\": {\"a\": {}}}",
    );
    folder.cargo("build").exits(101).says("shop.lost.v1.json:1:10").says("did you mean `object`?");
}

#[test]
fn the_macro_alone_notices_an_edit_to_a_referenced_file() {
    let main = format!("event_contracts::contracts!(\"shop.sold.v1\"); {SHOW} fn main() {{ show::<SoldV1>() }}");
    let folder = shop("macro-alone", "2024", &[("src/main.rs", &main)]);
    folder.cargo("run").exits(0).says("Ok(SoldV1");
    folder.write("parts/place.json", PLACE.replace("city", "zip"));
    folder.cargo("run").exits(0).says("/at/zip");
}

#[test]
fn misuse_does_not_compile() {
    let files = [
        (
            "contracts/events/shop.tagged.v1.json",
            r#"{"type": "array", "contains": {"const": 1}, "unevaluatedItems": false}"#,
        ),
        ("src/lib.rs", "event_contracts::contracts!(\"shop.sold.v1\");"),
        ("src/bin/feature.rs", "event_contracts::contracts!(\"shop.tagged.v1\");\nfn main() {}"),
        ("src/bin/id.rs", "event_contracts::contracts!([\"shop.sold.v1\", \"shop.slod.v2\"]);\nfn main() {}"),
        ("src/bin/missing.rs", "fn main() { misuse::SoldV1Init { id: String::new() }.build(); }"),
        ("src/bin/literal.rs", "fn main() { misuse::sold_v1::shared::parts::Place { city: None }; }"),
        (
            "src/bin/matched.rs",
            "use misuse::sold_v1::State;\nfn main() { match State::New { State::New | State::Other(_) => {} } }",
        ),
        ("src/bin/typo.rs", "fn main() { misuse::sold_v1::State::Other(String::from(\"nwe\").into()); }"),
    ];
    let stderr =
        shop("misuse", "2024", &files).cargo("build --bins --keep-going --message-format short").exits(101).stderr;
    // rustc's own wording changes between releases; its codes do not.
    let errors = stderr.lines().filter(|line| line.starts_with("src/bin/") || line.starts_with("help:"));
    let mut errors: Vec<_> = errors
        .map(|line| line.split_inclusive("]").next().filter(|_| line.contains("error[")).unwrap_or(line))
        .collect();
    errors.sort_unstable();
    assert_snapshot("compile-errors.txt", &(errors.join("\n") + "\n"));
}

#[test]
fn floats_survive_arbitrary_precision() {
    let schema = r#"{"additionalProperties": {"type": "number"}, "properties": {"free": {}, "reading": {"oneOf": [
        {"required": ["by"], "properties": {"by": {"const": "scale"}, "kg": {"type": "number"}}},
        {"required": ["by"], "properties": {"by": {"const": "eye"}}}]}}}"#;
    let main = r##"use event_contracts::Contract;
        event_contracts::contracts!("weighed.v1");
        fn main() {
            let json = r#"{"free":[0.25,{}],"reading":{"kg":1.5,"by":"scale"},"tare":0.1}"#;
            let read: WeighedV1 = serde_json::from_str(json).unwrap();
            assert_eq!(read, WeighedV1::from_json(json.as_bytes()).unwrap());
            println!("{}", String::from_utf8(read.to_json().unwrap()).unwrap());
        }"##;
    let folder = Folder::with([("contracts/weighed.v1.json", schema), ("src/main.rs", main)]);
    let dependencies = "[dependencies]\nserde_json = { version = '1', features = ['arbitrary_precision'] }\n";
    folder.make_crate("precise", "2024", &DEPENDENCIES.replace("[dependencies]\n", dependencies));
    folder.cargo("run").exits(0).says(r#"{"free":[0.25,{}],"reading":{"by":"scale","kg":1.5},"tare":0.1}"#);
}

#[test]
fn generate_does_not_replace_a_contract() {
    let schema = r#"{"properties": {"id": {"type": "string"}}}"#;
    let folder = Folder::with([("contracts/shop.sold.v1.json", schema)]);
    folder.contracts("generate --out contracts/shop.sold.v1.json").exits(2).says("choose another file");
    assert_eq!(folder.read("contracts/shop.sold.v1.json"), schema);
}
