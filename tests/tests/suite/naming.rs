//! Which files are contracts, what they are called, and that growth renames nothing.

use serde_json::{Value, json};

use crate::support::{Folder, assert_snapshot, repository};

const OBJECT: &str = r#"{"type": "object", "properties": {"id": {"type": "string"}}}"#;

fn listed(folder: &Folder, arguments: &str) -> Vec<String> {
    let rows: Vec<Value> =
        serde_json::from_str(&folder.contracts(&format!("list --format json {arguments}")).exits(0).stdout).unwrap();
    rows.iter().map(|row| ["id", "version", "rust_path"].map(|key| row[key].as_str().unwrap()).join(" ")).collect()
}

#[test]
fn a_folder_gives_its_events_and_passes_over_the_rest() {
    let folder = Folder::with([
        ("contracts/events/orders.order-placed.v2.json", r#"{"properties": {"at": {"$ref": "../shared/place.json"}}}"#),
        ("contracts/events/examples/order-placed.json", r#"{"type": "order", "id": "1"}"#),
        ("contracts/events/page/create/1.0.0.yaml", OBJECT),
        ("contracts/events/page/create/1.10.0.yaml", OBJECT),
        ("contracts/events/page/create/1.9.0.yaml", OBJECT),
        ("contracts/events/Refunded.json", r#"{"properties": {"eventVersion": {"const": 3}}}"#),
        ("contracts/events/z.json", r#"{"x-event": {"name": "Billing.InvoiceSent", "version": "2.1"}}"#),
        ("contracts/events/examples/tracked.json", r#"{"type": "track", "event": "Sold", "properties": {"item": {}}}"#),
        ("contracts/events/Stopped-v1.json", r#"{"properties": {"version": {"enum": ["0"]}}}"#),
        ("contracts/shared/place.json", OBJECT),
        ("contracts/README.md", "{"),
    ]);
    assert_eq!(
        listed(&folder, ""),
        [
            "billing.invoice-sent.v2 2.1 billing::InvoiceSentV2",
            "orders.order-placed.v2 2.0 orders::OrderPlacedV2",
            "page.create.v1 1.10 page::CreateV1",
            "refunded.v3 3.0 RefundedV3",
            "stopped.v1 1.0 StoppedV1",
        ]
    );
    assert_eq!(listed(&folder, "--select page.* --select refunded").len(), 2);
    assert_eq!(listed(&folder, "contracts/events/page/create/1.9.0.yaml"), ["page.create.v1 1.9 page::CreateV1"]);
    folder
        .contracts("list --passed-over")
        .says("a shared type")
        .says("not a schema")
        .says("an older version of page.create.v1");
}

#[test]
fn references_resolve_by_id_by_root_and_by_url() {
    let event = r#"{"properties": {"a": {"$ref": "urn:parts:a"}, "b": {"$ref": "/deep/b"}, "c": {"$ref": "https://parts.example/v/c%20d.json"}}}"#;
    let folder = Folder::with([
        ("contracts/shop.sold.v1.json", event),
        ("roots/any.json", r#"{"$id": "urn:parts:a", "type": "boolean"}"#),
        ("roots/deep/b.yaml", "type: integer"),
        ("mirror/c d.json", r#"{"type": "number"}"#),
    ]);
    folder.contracts("generate").exits(2).says("cannot find `urn:parts:a`").says("nothing is fetched");
    folder.write("contracts.toml", "ref-roots = ['roots']\n[ref-urls]\n'https://parts.example/v/' = 'mirror'\n");
    folder.contracts("generate").exits(0).says("a: Option<bool>").says("b: Option<i64>").says("c: Option<f64>");
}

#[test]
fn adding_to_a_contract_renames_nothing() {
    let variant = |tag: &str| json!({"required": ["kind"], "properties": {"kind": {"const": tag}, "detail": {"properties": {tag: {"enum": ["x", "y"]}}}}});
    let mut schema = json!({"properties": {"state": {"enum": ["on", "off"]}, "how": {"oneOf": [variant("post")]}, "at": {"$ref": "place.json"}}});
    let folder = Folder::with([
        ("contracts/shop.sold.v1.json", schema.to_string()),
        ("contracts/place.json", OBJECT.to_owned()),
    ]);
    let declarations = || -> Vec<String> {
        let source = folder.contracts("generate").exits(0).stdout;
        source
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with("pub ") || line.ends_with("),") && !line.contains(' '))
            .map(str::to_owned)
            .collect()
    };
    let before = declarations();
    schema["title"] = "Another title".into();
    schema["properties"]["howPostDetail"] = json!({"enum": ["z"]});
    schema["properties"]["howPostDetailPost"] = json!({"enum": ["z"]});
    schema["properties"]["state_"] = json!({"enum": ["idle"]});
    schema["properties"]["state"]["enum"] = json!(["new", "on", "off", "ON"]);
    schema["properties"]["how"]["oneOf"] = json!([variant("drone"), variant("post")]);
    folder.write("contracts/shop.sold.v1.json", schema.to_string());
    folder.write("contracts/aisle.sold.v1.json", r#"{"properties": {"at": {"$ref": "other/place.json"}}}"#);
    folder.write("contracts/other/place.json", OBJECT);
    let after = declarations();
    assert!(before.len() > 12 && after.len() > before.len());
    assert_eq!(before.iter().filter(|line| !after.contains(line)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_samples_read_as_in_the_snapshot() {
    let folder = Folder::with([("empty", "")]);
    let mut command = folder.command();
    command.current_dir(repository()).args([
        "generate",
        "--select",
        "orders.order-placed.v2",
        "--select",
        "shipping.*",
    ]);
    assert_snapshot("samples.rs.snap", &crate::support::Ran::of(&mut command).exits(0).stdout);
}
