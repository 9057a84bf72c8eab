//! Which `.avsc` files are contracts, and the mistakes in them.

use crate::support::Folder;

fn with_field(field: &str) -> String {
    format!("{{\"type\": \"record\", \"name\": \"Sold\", \"fields\": [\n{field}]}}")
}

#[test]
fn a_mistake_is_shown_at_its_place() {
    let mistakes = [
        (r#"{"name": "a", "type": "strng"}"#, "there is no type called `strng`", "did you mean `string`"),
        (r#"{"name": "a", "type": "Place"}"#, "there is no type called `Place`", "did you mean `geo.Place`"),
        (r#"{"name": "a", "type": "geo.Twice"}"#, "`geo.Twice` is defined in several places", "b.avsc:1"),
        (r#"{"name": "a", "type": "int", "default": "0"}"#, "the default of `a` is not a value of its type", ":2:41"),
        (r#"{"name": "a", "type": "Sold", "default": {}}"#, "the default of `a` is not a value of its type", ":2:42"),
        (r#"{"name": "a", "type": ["int", "int"]}"#, "this union has `int` twice", ":2:31"),
        (r#"{"name": "a", "type": ["int", ["long"]]}"#, "a union cannot hold a union", ":2:31"),
        (r#"{"name": "a", "type": {"type": "enum", "name": "E", "symbols": []}}"#, "an enum needs a symbol", ":2:23"),
        (r#"{"name": "a", "type": []}"#, "a union needs a branch", ":2:23"),
        (r#"{"name": "a", "type": {"type": "array"}}"#, "`items` is missing", ":2:23"),
        (r#"{"name": "a", "type": "int"}, {"name": "a", "type": "int"}"#, "has the field `a` twice", ":2:31"),
        (r#"{"name": "a", "type": {"type": "fixed", "name": "Sold", "size": 1}}"#, "`Sold` is defined twice", ":2:23"),
        (r#"{"name": "item-count", "type": "int"}"#, "`item-count` is not a valid Avro name", ":2:10"),
        (r#"{"name": "größe", "type": "int"}"#, "`größe` is not a valid Avro name", "list it in `aliases`"),
        (r#"{"name": "a", "type": {"type": "fixed", "name": "x.2d", "size": 1}}"#, "`2d` is not a valid", ":2:49"),
        (r#"{"name": "a", "type": {"type": "fixed", "name": "x.", "size": 1}}"#, "is not a valid Avro name", ":2:49"),
        (r#"{"name": "a", "type": {"type": "enum", "name": "E", "symbols": ["A", "B C"]}}"#, "`B C` is not", ":2:70"),
    ];
    let fixed = |name| format!(r#"{{"type": "fixed", "name": "geo.{name}", "size": 1}}"#);
    let folder =
        Folder::with([("c/place.avsc", fixed("Place")), ("c/a.avsc", fixed("Twice")), ("c/b.avsc", fixed("Twice"))]);
    for (field, message, more) in mistakes {
        folder.write("c/shop.sold.v1.avsc", with_field(field));
        folder.contracts("generate c").exits(2).says(message).says(more).says("shop.sold.v1.avsc:2:");
    }
}

#[test]
fn a_file_that_others_use_is_a_shared_type_and_a_list_of_events_hides_none() {
    let record =
        |name: &str, ty: &str| with_field(&format!(r#"{{"name": "a", "type": "{ty}"}}"#)).replace("Sold", name);
    let folder = Folder::with([
        ("c/org+shop+sold+v2_schema.avsc", format!("\u{feff}{}", record("Sold", "Buyer").replace('\n', "\r\n"))),
        ("c/Buyer.avsc", record("Buyer", "int")),
        ("c/Paid.avsc", record("Paid", "int")),
        ("c/all.avsc", r#"["Sold", "Paid"]"#.to_owned()),
    ]);
    let listed = folder.contracts("list c").exits(0).stdout;
    assert_eq!(
        Vec::from_iter(listed.lines().filter_map(|line| line.split(' ').next())),
        ["org.shop.sold.v2", "paid.v1"]
    );
    let alone = folder.contracts("generate c --select org.shop.sold.v2").exits(0);
    alone.says("pub a: super::super::shared::Buyer");
}

#[test]
fn a_message_gives_its_schema_file_a_topic_and_a_url_is_left_unread() {
    let document = "asyncapi: 2.6.0
channels:
  sales: {subscribe: {message: {schemaFormat: 'application/vnd.apache.avro;version=1.9.0', payload: {$ref: shop.sold.v1.avsc}}}}
  far: {subscribe: {message: {schemaFormat: application/vnd.apache.avro, payload: {$ref: 'https://example.com/far.avsc'}}}}";
    let folder = Folder::with([("c/asyncapi.yaml", document), ("c/shop.sold.v1.avsc", &with_field(""))]);
    let listed =
        folder.contracts("list c --format json").exits(0).says(r#""topic": "sales""#).says("nothing is fetched");
    assert_eq!(listed.stdout.matches("rust_path").count(), 1);
}

#[test]
fn a_namespace_and_an_alias_need_not_be_valid_names() {
    let field = r#"{"name": "_n", "aliases": ["item-count"], "type": {"type": "fixed", "name": "a-b.N", "size": 1}}"#;
    Folder::with([("c/shop.sold.v1.avsc", with_field(field))]).contracts("generate c").exits(0);
}

#[test]
fn show_says_what_states_the_format() {
    let document = "asyncapi: 2.6.0
channels:
  sales:
    subscribe:
      message:
        name: paid
        schemaFormat: application/vnd.apache.avro
        bindings: {kafka: {schemaIdLocation: header}}
        payload: {type: record, name: Paid, fields: []}";
    let folder = Folder::with([("c/asyncapi.yaml", document), ("c/shop.sold.v1.avsc", &with_field(""))]);
    let fact = |id: &str, name: &str| {
        let shown = folder.contracts(&format!("show {id} c")).exits(0).stdout;
        Vec::from_iter(shown.lines().find(|line| line.starts_with(name)).unwrap().split_whitespace()).join(" ")
    };
    assert_eq!(fact("shop.sold.v1", "format"), "format Avro stated the file's extension c/shop.sold.v1.avsc:1:1");
    assert!(fact("paid.v1", "format").starts_with("format Avro stated `schemaFormat` "));
    assert!(fact("paid.v1", "framing").starts_with("framing confluent-header stated a Kafka binding "));
}
