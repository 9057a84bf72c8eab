//! From `.proto` files to ids and to errors.

use super::*;

fn ids(files: &[(&str, String)]) -> String {
    let folder = Folder::with(files.iter().map(|(path, text)| (path, text)));
    let listed = folder.contracts("list").exits(0).stdout;
    Vec::from_iter(listed.lines().filter_map(|line| line.split(' ').next())).join(" ")
}

#[test]
fn a_message_is_named_by_its_path_or_else_by_its_package() {
    for (path, declarations, expected) in [
        ("shop.sold.v2.proto", "message Anything {}", "shop.sold.v2"),
        ("till/sold.v2.1.proto", "message Part {} message SoldV2 { Part part = 1; }", "till.sold.v2"),
        ("shop.v3.proto", "message Sold {}", "shop.sold.v3"),
        ("a/v2/events.proto", "message Sold {} message LostV5 { LostV5 next = 1; }", "shop.lost.v5 shop.sold.v2"),
        ("events.proto", "message Sold { map<string, Part> parts = 1; } message Part {}", "shop.sold.v1"),
    ] {
        assert_eq!(ids(&[(&format!("contracts/{path}"), proto(declarations))]), expected);
    }
    let saved_on_windows = format!("\u{feff}{}", proto("// Why.\nmessage Sold {}").replace('\n', "\r\n"));
    assert_eq!(ids(&[("contracts/events.proto", saved_on_windows)]), "shop.sold.v1");
    let marked = "// x-event: {\"name\": \"till.sale\", \"version\": 2.1}\nmessage Sold {} message Lost {}";
    assert_eq!(ids(&[("contracts/v1/events.proto", proto(marked))]), "till.sale.v2");
    let shared = [
        ("contracts/all.proto", proto("import \"events.proto\"; message All { Sold sold = 1; }")),
        ("contracts/events.proto", proto("message Sold {} message Lost {}")),
        ("contracts.toml", "[contracts.\"shop.sold.v1\"]\ntopic = \"sales\"".to_owned()),
    ];
    assert_eq!(ids(&shared[..2]), "shop.all.v1");
    assert_eq!(ids(&shared), "shop.all.v1 shop.sold.v1");
}

#[test]
fn a_mistake_has_its_place() {
    let level = |at: u32| format!("message M{at} {{ M{0} a = 1; M{0} b = 2; }}", at + 1);
    let doubling = (0..40).map(level).collect::<String>() + "message M40 {}";
    for (declarations, place, cause) in [
        ("message Sold { string id = 1 }", "3:30", "expected"),
        ("message Sold {\n  Plaec at = 1;\n}", "4:3", "Plaec"),
        ("message Sold { string a = 1; string b = 1; }", "3:", "already used"),
        ("// x-event: topic\nmessage Sold {}", "4:1", "is not JSON"),
        ("// x-event: {\"topik\": \"a\"}\nmessage Sold {}", "4:1", "did you mean `topic`"),
        ("message _ {}", "3:1", "nothing of this name"),
        (&doubling, "3:1", "more than the limit"),
        ("import \"gone.proto\";", "3:1", "cannot find `gone.proto`"),
        ("import \"shop.sold.v1.proto\";", "1:1", "import cycle"),
        ("message Sold { enum Kind { KIND_A = 0; A = 1; } }", "3:", "prost would name both of these `A`"),
    ] {
        let folder = Folder::with([("contracts/shop.sold.v1.proto", proto(declarations))]);
        folder.contracts("generate").exits(2).says(&format!("shop.sold.v1.proto:{place}")).says(cause);
    }
    let folder = Folder::with([("contracts/shop.sold.v1.proto", proto("message Sold { repeated string ids = 1; }"))]);
    folder.write("contracts/shop.broken.v1.proto", "edition = \"2023\";");
    folder.contracts("generate").exits(2).says("no editions");
    folder.contracts("generate --select shop.sold.v1").exits(0);
    folder
        .write("contracts.toml", "select = [\"shop.sold.v1\"]\n[contracts.\"shop.sold.v1\"]\npartition-key = \"/ids\"");
    folder.contracts("generate").exits(2).says("contracts.toml:3").says("`ids`, which is repeated");
}

#[test]
fn a_mistake_inside_asyncapi_has_its_line() {
    let document = |schema: &str| {
        "asyncapi: 2.6.0\nchannels:\n  sales:\n    publish:\n      message:\n        name: shop.sold\n        \
         schemaFormat: application/vnd.google.protobuf;version=3\n        payload: |\n"
            .to_owned()
            + &schema.lines().flat_map(|line| ["          ", line, "\n"]).collect::<String>()
    };
    let folder = Folder::with([("contracts/asyncapi.yaml", document("message A {\n  strin id = 1;\n}"))]);
    folder.contracts("generate").exits(2).says("asyncapi.yaml:10:13").says("strin");
    folder.write("contracts/asyncapi.yaml", document("message A {}\nmessage B {}"));
    folder.contracts("generate").exits(2).says("nothing says which Protobuf message is the payload");
    folder.write("contracts/asyncapi.yaml", document("message A {}\n// @RootNode\nmessage B {}"));
    folder.contracts("generate").exits(0).says("B as SoldV1");
}

#[test]
fn x_event_is_read_in_each_usual_form_of_comment() {
    let topic = |comment: &str| {
        let text = proto(&format!("{}\nmessage Sold {{}}", comment.replace('@', r#"{"topic": "sales"}"#)));
        let listed = Folder::with([("contracts/shop.sold.v1.proto", text)]).contracts("list --format json").exits(0);
        listed.stdout.contains("sales")
    };
    for comment in ["\n// x-event: @\n", "\n/** x-event: @ */", "\n/*\n * x-event: @\n */", "\n// x-event @"] {
        assert!(topic(comment), "{comment}");
    }
    assert!(!topic("\n// x-event: @\n// message Gone {}\n"));
}
