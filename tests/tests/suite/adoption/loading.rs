//! A mistake stops only what depends on it, and what has one meaning is no mistake.

use super::{OBJECT, column};
use crate::support::Folder;

const DANGLING: &str = r#"{"properties": {"a": {"$ref": "gone.json"}}}"#;

#[test]
fn a_selection_fails_exactly_if_it_may_need_the_broken_file() {
    for (path, text, is_needed) in [
        ("other.thing.v1.json", "{", false),
        ("other.thing.v1.json", DANGLING, false),
        ("other.thing.v1.json", r#"{"x-event": {"topik": "a"}}"#, false),
        ("other/asyncapi.yaml", "asyncapi: 3.0.0\nchannels: [", false),
        ("other/asyncapi.yaml", "asyncapi: 3.0.0\nchannels: {a: {$ref: gone.yaml}}", false),
        ("shop.sold.v1.1.json", "{", true),
        ("shop/sold.json", "", true),
        ("z.json", r#"{"x-event": {"name": "Shop.Sold", "version": "1.1"}"#, true),
        ("asyncapi.yaml", "asyncapi: 3.0.0\nchannels: {a: {messages: {m: {payload: {$ref: shop.sold.v1.json}", true),
    ] {
        let folder = Folder::with([("contracts/shop.sold.v1.json", OBJECT), (&format!("contracts/{path}"), text)]);
        for pattern in ["shop.*", "shop.sold", "shop.sold.v1"] {
            let ran = folder.contracts(&format!("generate --select {pattern}"));
            assert_eq!(ran.code, if is_needed { 2 } else { 0 }, "{path} {pattern} {}", ran.stderr);
        }
        folder.contracts("generate").exits(2);
    }
}

#[test]
fn a_broken_file_does_not_turn_its_shared_type_into_an_event() {
    let broken = r#"{"properties": {"a": {"$ref": "shop/address.json"}"#;
    let folder = Folder::with([
        ("contracts/shop.sold.v1.json", OBJECT),
        ("contracts/shop/address.json", OBJECT),
        ("contracts/other.thing.v1.json", broken),
    ]);
    folder.contracts("generate --select shop.*").exits(2).says("other.thing.v1.json");
    assert_eq!(column(&folder.contracts("list --format json").exits(1), "id"), ["shop.sold.v1"]);
}

#[test]
fn a_mistake_in_another_part_of_a_used_file_stops_nothing() {
    let lender = r#"{"properties": {"a": {"$ref": "gone.json"}}, "$defs": {"Id": {"enum": ["x"]}}}"#;
    let user = r#"{"properties": {"id": {"$ref": "other.thing.v1.json#/$defs/Id"}}}"#;
    let folder = Folder::with([("contracts/other.thing.v1.json", lender), ("contracts/shop.sold.v1.json", user)]);
    folder.contracts("generate --select shop.*").exits(0).says("thing_v1::Id");
}

#[test]
fn the_commands_that_report_go_on_and_the_others_stop() {
    let messages = "{asyncapi: 3.0.0, components: {messages: {good: {}, bad: {payload: {$ref: '#/gone'}}}}}";
    let folder = Folder::with([
        ("contracts/shop.sold.v1.json", OBJECT),
        ("contracts/shop.cut.v1.json", "{"),
        ("contracts/shop.lost.v1.json", DANGLING),
        ("contracts/shop.lost.v2.json", DANGLING),
        ("contracts/asyncapi.yaml", messages),
        ("message.json", r#"{"a": "x"}"#),
        ("unknown.json", r#"{"specversion": "1.0", "type": "shop.cut.v1", "id": "1", "source": "/a", "data": {}}"#),
        ("sound/shop.sold.v1.json", OBJECT),
    ]);
    let listed = folder.contracts("list --format json").exits(1).says("not valid JSON").says("nothing at `#/gone`");
    assert_eq!(column(&listed, "id"), ["good.v1", "shop.sold.v1"]);
    assert_eq!(listed.says("`gone.json` (here, and in 1 more)").stderr.matches("cannot find").count(), 1);
    folder.contracts("lint").exits(1).says("2 contracts linted");
    folder.contracts("validate --as shop.sold.v1 message.json").exits(0).says("not valid JSON");
    folder.contracts("validate --wire cloudevents unknown.json").exits(1);
    folder.contracts("check --against sound").exits(2).says("not valid JSON");
    folder.contracts("check sound --against contracts").exits(2).says("not valid JSON");
}

#[test]
fn excluded_files_are_no_contracts_but_can_be_referred_to() {
    let folder = Folder::with([
        ("contracts/shop.sold.v1.json", r#"{"properties": {"a": {"$ref": "drafts/part.json"}}}"#),
        ("contracts/drafts/part.json", OBJECT),
        ("contracts/drafts/shop.cut.v1.json", "{"),
    ]);
    for glob in ["drafts", "drafts/", "drafts/*", "contracts/drafts/**", "**/*.cut.*", "*.cut.v1.json"] {
        folder.write("contracts.toml", format!("exclude = [{glob:?}]"));
        assert_eq!(column(&folder.contracts("list --format json").exits(0), "id"), ["shop.sold.v1"], "{glob}");
    }
    folder.contracts("list --passed-over").says("it matches `exclude`");
    folder.write("contracts.toml", "exclude = ['contracts/*.cut.v1.json']");
    folder.contracts("generate").exits(2).says("`exclude`");
    folder.contracts("generate --exclude drafts").exits(0);
    folder.write("contracts.toml", "exclude = ['a**']");
    folder.contracts("generate").exits(2).says("is not a glob");
}

#[test]
fn a_reference_with_one_meaning_is_followed() {
    let generate = |reference: &str| {
        let event = format!(
            r#"{{"properties": {{"a": {{"$ref": "{reference}"}}, "b": {{"id": "urn:b", "type": "boolean"}}}},
            "$defs": {{"x/y": {{"type": "boolean"}}, "p/q/r": {{}}, "p": {{"q/r": {{}}}},
            "wrapped": {{"schemaFormat": "application/schema+json", "schema": {{"type": "boolean"}}}},
            "far": {{"$ref": "flag.json#/$defs"}}}}}}"#
        );
        let flag = r#"{"type": "boolean", "$defs": {"inner": {"type": "boolean"}}}"#;
        Folder::with([
            ("contracts/shop.sold.v1.json", &*event),
            ("contracts/flag.json", flag),
            ("contracts/parts/common/on.json", flag),
            ("contracts/parts/common/named.json", r#"{"$id": "https://a.example/v1/common/named.json"}"#),
        ])
        .contracts("generate --select shop.*")
    };
    for reference in [
        "file://flag.json",
        "urn:b",
        "#/$defs/x/y",
        "#/$defs/wrapped",
        "#/$defs/far/inner",
        "https://a.example/raw/main/common/on.json",
        "iglu:common/on",
    ] {
        generate(reference).exits(0).says("pub a: Option<bool>");
    }
    generate("#/$defs/p/q/r").exits(2).says("there is nothing at");
    generate("https://a.example/v2/common/named.json").exits(2).says("cannot find");
    generate("https://a.example/v2/on.json").exits(2).says(r#"`"https://a.example/v2/" = "contracts/parts/common"`"#);
}

#[test]
fn a_key_may_be_repeated_with_its_value() {
    let schema = r#"{"properties": {"a": {"enum": ["x"], "title": "t"}, "a": {"title": "t", "enum": ["x"]}}}"#;
    let ran = Folder::with([("contracts/a.json", schema)]).contracts("generate").exits(0);
    assert_eq!(ran.stdout.matches("pub a: Option<A>").count(), 1);
}

#[test]
fn two_documents_may_each_have_a_message_of_one_name() {
    let document =
        |ty| format!("{{asyncapi: 3.0.0, components: {{messages: {{Created: {{payload: {{type: {ty}}}}}}}}}}}");
    let folder =
        Folder::with([("contracts/a.yaml", document("string")), ("contracts/b/asyncapi.yaml", document("string"))]);
    assert_eq!(column(&folder.contracts("list --format json").exits(0), "id"), ["created.v1"]);
    folder.write("contracts/b/asyncapi.yaml", document("integer"));
    assert_eq!(column(&folder.contracts("list --format json").exits(0), "id"), ["a.created.v1", "b.created.v1"]);
}

#[test]
fn a_neighbouring_format_is_read_or_gets_advice() {
    let export = "{openapi: 3.0.0, components: {schemas: {Opened: {properties: {door: {type: string}}},
        AWSEvent: {x-amazon-events-detail-type: Opened, properties: {detail: {$ref: '#/components/schemas/Opened'}}}}}}";
    let generate = |text| Folder::with([("contracts/lockers.opened.yaml", text)]).contracts("generate");
    generate(export).exits(0).says("pub struct OpenedV1").says("pub door: Option<String>");
    generate("{openapi: 3.1.0, paths: {}}").exits(2).says("holds only a `$ref` to its schema");
    generate("{id: 7, schema: '{}'}").exits(2).says("jq -r .schema");
}

#[test]
fn an_id_that_two_different_schemas_have_is_a_mistake() {
    let with_id = |ty: &str| format!("{{$id: 'https://a.example/flag.json', type: {ty}}}");
    let folder = Folder::with([
        ("contracts/shop/sold.v1.yaml", "properties: {a: {$ref: 'https://a.example/flag.json'}}".to_owned()),
        ("contracts/shared/flag.json.yaml", with_id("boolean")),
        ("contracts/shared/current.yaml", with_id("number")),
        ("contracts/shop/other.yaml", with_id("boolean")),
    ]);
    let generate = |flags: &str| folder.contracts(&format!("generate --select shop.sold {flags}"));
    generate("").exits(0).says("pub a: Option<bool>");
    folder.write("contracts/shop/other.yaml", with_id("string"));
    generate("").exits(2).says("two different schemas have the id").says("other.yaml").says("flag.json.yaml");
    generate("--exclude other.yaml").exits(0).says("pub a: Option<bool>");

    let tree = |version: &str, ty| {
        let event = "{$id: 'https://a.example/sold.json', properties: {a: {$ref: 'https://a.example/flag.json'}}}";
        [("shop.sold.yaml", event.to_owned()), ("flag.yaml", with_id(ty))]
            .map(|(name, text)| (format!("contracts/{version}/{name}"), text))
    };
    let trees = Folder::with([tree("v1", "boolean"), tree("v2", "string")].concat());
    trees.contracts("generate --select shop.sold.v2").exits(0).says("pub a: Option<String>");
}

#[test]
fn a_clash_of_names_or_a_broken_parameter_stops_no_report() {
    let document = "{asyncapi: 2.6.0, channels: {
        'a.{id}': {parameters: {id: {schema: {type: string, pattern: '('}}}, publish: {message: {name: Bad}}},
        b: {publish: {message: {name: Good}}}}}";
    let folder = Folder::with([("contracts/asyncapi.yaml", document), ("m.json", "{}")]);
    assert_eq!(column(&folder.contracts("list --format json").exits(1).says("pattern"), "id"), ["good.v1"]);
    folder.contracts("lint").exits(1).says("1 contract linted");
    folder.contracts("validate --as good m.json").exits(0);

    let folder = Folder::with([("contracts/shop.a-b.v1.json", OBJECT), ("contracts/shop.a.b.v1.json", OBJECT)]);
    assert_eq!(column(&folder.contracts("list --format json").exits(1).says("would both be named"), "id").len(), 2);
    folder.contracts("generate --select shop.a.b").exits(0);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_stops_only_a_build_of_everything() {
    let folder = Folder::with([("contracts/shop.sold.v1.json", OBJECT)]);
    std::os::unix::fs::symlink(".", folder.path("contracts/again")).unwrap();
    assert_eq!(column(&folder.contracts("list --format json").exits(1).says("makes a loop"), "id"), ["shop.sold.v1"]);
    folder.contracts("generate --select shop.*").exits(0);
    folder.contracts("generate").exits(2);
}
