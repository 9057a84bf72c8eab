//! The gate on descriptors. `.ci/formats` holds the same edits to `buf breaking`.

use serde_json::Value;

use super::*;

#[test]
fn each_edit_gives_its_rule() {
    let edits: Vec<Value> = serde_json::from_str(include_str!("../../../cases/protobuf/edits.json")).unwrap();
    let files = edits.iter().flat_map(|edit| {
        let text = |key: &str| edit[key].as_str().unwrap_or("proto3");
        let file = |side| format!("syntax = {:?};\npackage shop;\n{}\n", text("syntax"), text(side));
        ["before", "after"].map(|side| (format!("{side}/{}/event.v1.proto", text("name")), file(side)))
    });
    let ran = Folder::with(files).contracts("diff before after --format json").exits(1);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    for edit in &edits {
        let id = format!("{}.event.v1", edit["name"].as_str().unwrap().replace('_', "-"));
        let own = report["changes"].as_array().unwrap().iter().filter(|change| change["contract"] == id);
        let gravest =
            own.min_by_key(|change| ["error", "warning", "note"].iter().position(|own| change["level"] == *own));
        assert_eq!(gravest.map_or(&Value::Null, |change| &change["rule"]), &edit["rule"], "{id}: {gravest:?}");
    }
}

#[test]
fn an_import_a_package_and_a_format_are_compared() {
    let event = proto("import \"parts/place.proto\";\nmessage Sold { Place at = 1; }");
    let place = proto("message Place {\n  string city = 1;\n}");
    let sides = ["old", "contracts"].into_iter();
    let folder = Folder::with(sides.flat_map(|side| {
        [(format!("{side}/shop.sold.v1.proto"), event.clone()), (format!("{side}/parts/place.proto"), place.clone())]
    }));
    let check = || folder.contracts("check --against old");
    check().exits(0);
    folder.write("contracts/parts/place.proto", place.replace("string", "int32"));
    check().exits(1).says("`/at/city` was `string` and is now `int32`").says("place.proto:4:3");
    folder.write("contracts/parts/place.proto", place.replace("}", "int32 zip = 2; }"));
    check().exits(0);
    folder.contracts("diff old contracts").exits(0).says("breaks the generated Rust API").says("bump: minor");
    folder.write("contracts/shop.sold.v1.proto", event.replace("package shop", "package shop.till"));
    check().exits(1).says("moved from the package `shop` to `shop.till`");
    std::fs::remove_file(folder.path("contracts/shop.sold.v1.proto")).unwrap();
    folder.write("contracts/shop.sold.v1.json", r#"{"type": "object", "properties": {"at": {}}}"#);
    check().exits(1).says("format: Protobuf");
}

#[test]
fn a_git_revision_is_a_baseline() {
    let folder =
        Folder::with([("contracts/shop/v1/events.proto", proto("message Sold { string id = 1; } message Lost {}"))]);
    for arguments in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm first"] {
        assert!(folder.tool("git").args(arguments.split(' ')).status().unwrap().success());
    }
    folder.write("contracts/shop/v1/events.proto", proto("message Sold { int64 id = 1; }"));
    folder.contracts("check --against HEAD").exits(1).says("type-changed").says("contract-removed");
}
