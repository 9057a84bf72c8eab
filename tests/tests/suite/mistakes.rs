//! The messages for mistakes in contracts and settings, and what a failed run leaves.

use crate::support::{Folder, assert_snapshot};

const MISTAKEN: &str = r##"{
  "x-event": {"version": "3", "partitionKey": "/ordreId", "topik": "orders"},
  "type": "object",
  "required": "orderId",
  "properties": {
    "orderId": {"type": "strng"},
    "code": {"type": "string", "pattern": "([a-z]", "maxLength": "8"},
    "line": {"$ref": "#/$defs/Lien"},
    "price": {"$ref": "mony.json"},
    "wei": {"type": "integer", "maximum": 100000000000000000000000},
    "note": "string"
  },
  "$defs": {"Line": {}}
}"##;

#[test]
fn all_mistakes_are_shown_in_one_run() {
    let folder = Folder::with([
        ("contracts/orders.order-placed.v2.json", MISTAKEN),
        ("contracts/money.json", "{\"type\": \"object\",\n \"type\": \"string\"}"),
        ("contracts/orders.order-paid.v1.json", "{\"type\": \"object\"}"),
        ("contracts/orders/OrderPaid.v1.yaml", "type: object"),
        ("contracts/broken.yaml", "type: object\n  required: [a"),
        ("contracts/cut.json", "{\"type\": 'object'}"),
    ]);
    assert_snapshot("mistakes.txt", &folder.contracts("generate").exits(2).stderr);
}

#[test]
fn settings_are_checked() {
    let with = |settings: &str| {
        Folder::with([("contracts/a.json", "{\"type\": \"object\"}"), ("contracts.toml", settings)])
            .contracts("generate")
    };
    with("\u{feff}null-as-absent = true\r\n").exits(0);
    with("\nkeep-unknown-field = true").exits(2).says("contracts.toml:2:1").says("did you mean `keep-unknown-fields`?");
    with("sources = 'contracts'").exits(2).says("contracts.toml:1:11");
    with("sources = ['elsewhere']").exits(2).says("cannot read `elsewhere`");
    with("derives = ['Eq)] struct X; #[derive(']").exits(2).says("is not a derive");
    with("select = ['a.v2']").exits(2).says("did you mean `a.v1`?");
    Folder::with([("Cargo.toml", "[workspace]")]).contracts("generate").exits(2).says("there is no `contracts` folder");
}

#[test]
fn a_contract_cannot_inject_code_through_a_type_path() {
    let schema = r#"{"properties": {"a": {"x-rust-type": {"path": "[u8; { loop {} }]"}}}}"#;
    Folder::with([("contracts/a.json", schema)]).contracts("generate").exits(2).says("needs a `path`");
}

#[test]
fn check_finds_a_stale_file_and_a_failed_run_leaves_it_whole() {
    let folder = Folder::with([("contracts/a.json", "{\"type\": \"object\"}")]);
    folder.contracts("generate --out src/a.rs --check").exits(1).says("is missing");
    folder.contracts("generate --out src/a.rs").exits(0);
    let written = folder.read("src/a.rs");
    assert!(!written.contains(folder.path("").to_str().unwrap()));
    folder.contracts("generate --out src/a.rs --check").exits(0);
    folder.write("contracts/a.json", "{\"type\": \"string\"}");
    folder.contracts("generate --out src/a.rs --check").exits(1).says("is stale");
    folder.write("contracts/a.json", "{\"type\": ");
    folder.contracts("generate --out src/a.rs").exits(2);
    assert_eq!(folder.read("src/a.rs"), written);
}
