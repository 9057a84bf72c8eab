//! The bump that an edit to an Avro schema needs.

use serde_json::Value;

use crate::support::Folder;

const BEFORE: &str = r#"{"type": "record", "name": "Sold", "namespace": "shop", "fields": [
    {"name": "count", "type": "int"},
    {"name": "note", "type": ["null", "string"], "default": null},
    {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
    {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}, "x-unit": "EUR"},
    {"name": "open", "type": {"type": "enum", "name": "Open", "symbols": ["A", "B"], "default": "A"}},
    {"name": "shut", "type": ["null", {"type": "enum", "name": "Shut", "symbols": ["X", "Y"]}]},
    {"name": "parts", "type": {"type": "array", "items": {"type": "record", "name": "Part", "fields": [
        {"name": "sku", "type": "string"}, {"name": "size", "type": "long", "default": 1}]}}}]}"#;

#[test]
fn each_edit_is_judged_in_both_directions() {
    let count = r#"{"name": "count", "type": "int"},"#;
    let edits = [
        (r#""int""#, r#"{"type": "int"}"#, "none"),
        (r#""int""#, r#""int", "doc": "How many""#, "none docs-changed /count"),
        (r#""int""#, r#""int", "aliases": ["n"]"#, "none annotation-changed /count"),
        (r#""int""#, r#""int", "default": 0"#, "minor default-added /count"),
        (r#""int""#, r#""int"}, {"name": "more", "type": "int", "default": 0"#, "minor field-added /more"),
        (r#""int""#, r#""int"}, {"name": "more", "type": ["null", "int"]"#, "major required-field-added /more new"),
        (r#""int""#, r#""long""#, "major type-changed /count old"),
        (r#""long", "default": 1"#, r#"["long", "int"], "default": 1"#, "major type-changed /parts/*/size"),
        (r#""int""#, r#""string""#, "major type-changed /count old new"),
        (r#""int""#, r#"["int", "null"]"#, "major nullability-changed /count old"),
        (r#""int""#, r#"{"type": "int", "logicalType": "date"}"#, "major format-changed /count old new"),
        (count, "", "major field-removed /count old"),
        (r#""count""#, r#""n", "aliases": ["count"]"#, "major field-renamed /count old"),
        (r#""string"]"#, r#""string", "long"]"#, "major branch-added /note old"),
        (r#"["null", "string"]"#, r#"["string", "null"]"#, "minor layout-changed "),
        (r#""sku", "type": "string""#, r#""sku", "type": "bytes""#, "major type-changed /parts/*/sku old"),
        (r#", {"name": "size", "type": "long", "default": 1}"#, "", "major field-removed /parts/*/size old"),
        (r#""default": 1"#, r#""default": 2"#, "major default-changed /parts/*/size old new"),
        ("timestamp-millis", "timestamp-micros", "major format-changed /at old new"),
        (r#""scale": 2"#, r#""scale": 3"#, "major format-changed /price old new"),
        (r#""precision": 6"#, r#""precision": 7"#, "major format-changed /price old new"),
        ("EUR", "USD", "major meaning-changed /price old new"),
        (r#"["A", "B"]"#, r#"["A", "C", "B"]"#, "minor value-added /open"),
        (r#"["A", "B"]"#, r#"["A"]"#, "major value-removed /open new"),
        (r#"["X", "Y"]"#, r#"["X", "Y", "Z"]"#, "major symbol-added /shut old"),
        (r#"["X", "Y"]"#, r#"["X", "Y"], "default": "X""#, "minor default-added /shut"),
        (r#""Y"]"#, r#""Y", "Z"], "default": "X""#, "major symbol-added /shut old default-added /shut"),
        (r#""Part""#, r#""Piece", "aliases": ["Part"]"#, "major annotation-changed /parts/* type-changed /parts/* old"),
        (r#""Part""#, r#""stock.Part""#, "minor layout-changed "),
        (r#""Shut""#, r#""stock.Shut""#, "major type-changed /shut old new"),
    ];
    let (folder, mut wrong) = (Folder::with([("old/shop.sold.v1.avsc", BEFORE)]), Vec::new());
    for (from, to, expected) in edits {
        folder.write("new/shop.sold.v1.avsc", BEFORE.replacen(from, to, 1));
        let report: Value = serde_json::from_str(&folder.contracts("diff old new --format json").stdout).unwrap();
        let mut words = vec![&report["bump"]];
        for change in report["changes"].as_array().unwrap() {
            words.extend(
                [&change["rule"], &change["path"]].into_iter().chain(change["breaks"].as_array().into_iter().flatten()),
            );
        }
        let found = Vec::from_iter(words.iter().map(|word| word.as_str().unwrap())).join(" ");
        wrong.extend((found != expected).then(|| format!("{to}: {found}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_edit_to_a_shared_file_or_to_the_format_is_noticed() {
    let event = r#"{"type": "record", "name": "Sold", "fields": [{"name": "to", "type": "geo.Place"}]}"#;
    let place = r#"{"type": "record", "name": "geo.Place", "fields": [{"name": "zip", "type": "int"}]}"#;
    let files = ["old", "new"]
        .map(|side| [(format!("{side}/shop.sold.v1.avsc"), event), (format!("{side}/place.avsc"), place)]);
    let folder = Folder::with(files.concat());
    folder.contracts("check new --against old").exits(0);
    folder.write("new/place.avsc", place.replace("int", "string"));
    folder
        .contracts("check new --against old")
        .exits(1)
        .says("`/to/zip` was `int`, and is now `string`")
        .says("new/place.avsc:1");
    folder.write("new/place.avsc", place);
    folder.write("new/shop.sold.v1.1.json", r#"{"type": "object", "properties": {}}"#);
    folder.contracts("check new --against old").exits(1).says("had `format: Avro`, and now has `format: JSON`");
}
