//! `contracts export asyncapi`. `.ci/install` holds the same documents to the official parser.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, repository};

fn run(folder: &Folder, command: &str, source: &str, rest: &str) -> Ran {
    let source = repository().join(source);
    Ran::of(folder.command().args(command.split(' ')).arg(source).args(rest.split_whitespace())).exits(0)
}

fn parsed(ran: Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap()
}

fn empty_folder() -> Folder {
    Folder::with([(".git/HEAD", "")])
}

#[test]
fn the_document_has_the_same_contracts() {
    for source in ["contracts", "tests/cases/export", "tests/cases/asyncapi", "tests/cases/types", "tests/cases/wire"] {
        for file in ["asyncapi.yaml", "asyncapi.json"] {
            let folder = empty_folder();
            run(&folder, "export asyncapi", source, &format!("--out {file}"));
            let diff = parsed(run(&folder, "diff", source, &format!("{file} --format json")));
            assert_eq!(diff["bump"], "none", "{source}: {diff:#}");
        }
    }
}

#[test]
fn the_samples_keep_their_rust_names() {
    let folder = empty_folder();
    run(&folder, "export asyncapi", "contracts", "--out asyncapi.yaml");
    let diff = parsed(run(&folder, "diff", "contracts", "asyncapi.yaml --format json"));
    assert_eq!(diff["rust_api"]["breaks"], json!([]));
}

#[test]
fn a_yaml_schema_keeps_its_own_definitions() {
    let schema = "type: object\nproperties:\n  line: {$ref: '#/$defs/Line'}\n$defs:\n  Line: {enum: [a]}\n";
    let folder = Folder::with([("contracts/a.b.v1.yaml", schema)]);
    let document = parsed(folder.contracts("export asyncapi --format json").exits(0));
    assert_eq!(
        document["components"]["messages"]["a.b.v1"]["payload"]["definitions"],
        json!({"Line": {"enum": ["a"]}})
    );
}

#[test]
fn schemas_are_spelt_as_draft_7_has_them() {
    let document = parsed(run(&empty_folder(), "export asyncapi", "tests/cases/export", "--format json"));
    let pointer = "/components/messages/maps.route-drawn.v2/payload";
    let payload = document.pointer(pointer).unwrap();
    assert_eq!(
        payload["properties"]["routeId"],
        json!({"allOf": [{"$ref": format!("#{pointer}/definitions/Id")}], "maxLength": 8})
    );
    assert_eq!(
        payload["properties"]["start"],
        json!({"type": "array", "items": [{"type": "number"}, {"type": "number"}], "additionalItems": false})
    );
    assert_eq!(payload["properties"]["detour"], json!({"$ref": format!("#{pointer}")}));
    assert_eq!(payload["dependencies"], json!({"note": ["answer"]}));
    assert_eq!(payload["allOf"], json!([{"dependencies": {"note": {"required": ["loose"]}}}]));
    let food = &document["components"]["messages"]["zoo.food-ordered.v1"]["payload"];
    assert_eq!(
        (&food["discriminator"], &food["oneOf"][1]["properties"]["kind"]),
        (&json!("kind"), &json!({"const": "wet"}))
    );
}

#[test]
fn check_finds_a_stale_document_and_a_source_is_never_replaced() {
    let folder = Folder::with([("contracts/a.b.v1.json", r#"{"type": "object", "properties": {}}"#)]);
    folder.contracts("export asyncapi --out api.yaml --check").exits(1).says("missing");
    folder.contracts("export asyncapi --out api.yaml").exits(0);
    folder.contracts("export asyncapi --out api.yaml --check").exits(0);
    folder.contracts("export asyncapi --out api.yaml --check --title Other").exits(1).says("stale");
    folder.contracts("export asyncapi --out contracts/a.b.v1.json").exits(2).says("among the contracts");
}

#[test]
fn a_patch_version_is_exported() {
    let schema = r#"{"x-event": {"version": "1.2.3"}, "properties": {"id": {"type": "string"}}}"#;
    let folder = Folder::with([("contracts/shop.sold.v1.json", schema)]);
    folder.contracts("export asyncapi --format json").exits(0).says(r#""version": "1.2.3""#);
}
