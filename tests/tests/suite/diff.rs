//! `contracts diff` and `contracts explain`: what is compared, and how it is printed.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, assert_snapshot};

fn diff(old: &str, new: &str, flags: &str) -> Ran {
    Folder::with([("old.yaml", old), ("new.yaml", new)]).contracts(&format!("diff old.yaml new.yaml {flags}"))
}

fn report(old: &str, new: &str) -> Value {
    serde_json::from_str(&diff(old, new, "--format json").stdout).unwrap()
}

/// The bump, then each change's rule and path.
fn outline(report: &Value) -> String {
    let changes =
        report["changes"].as_array().unwrap().iter().map(|change| format!("; {} {}", change["rule"], change["path"]));
    format!("{}{}", report["bump"], changes.collect::<String>()).replace('"', "").trim_end().to_owned()
}

#[test]
fn every_format_shows_the_rule_the_place_and_the_proof_with_schema_text_inert() {
    let old = r#"
required: [id, note]
properties:
  id: {type: string, format: uuid}
  note: {type: string, maxLength: 3}
  "a`<b>\n::error::\e[31m%0A##[error]": {type: string}
  state: {enum: [open]}
"#;
    let new = "
required: [id, note]
properties:
  id: {type: string, format: uuid}
  note: {type: string, maxLength: 5}
  state: {enum: [open, '[x](y)']}
";
    let printed = ["text", "json", "github", "markdown"]
        .map(|format| diff(old, new, &format!("--format {format}")).exits(1).stdout);
    assert!(printed.iter().all(|text| !text.contains('\x1b') && !text.contains("\n::error::")));
    assert_snapshot("diff.txt", &printed.join("\n----\n\n"));
}

#[test]
fn two_files_are_one_contract_whatever_they_are_called() {
    let renewed = "{required: [event], properties: {event: {enum: [renewed]}}}";
    diff(renewed, renewed, "").exits(0).says("0 changes; bump: none");
    let versioned =
        |version| format!("{{required: [schemaVersion], properties: {{schemaVersion: {{const: '{version}'}}}}}}");
    assert_eq!(outline(&report(&versioned("1.0"), &versioned("2.0"))), "major; constant-changed /schemaVersion");
    let named = |name| format!("{{properties: {{a: {{}}}}, x-event: {{name: {name}}}}}");
    assert_eq!(outline(&report(&named("a.b"), &named("a.c"))), "major; wire-type-changed");
    diff("just: data", renewed, "").exits(2).says("there are no contracts in `old.yaml`");
}

#[test]
fn two_files_may_state_another_version_than_their_folder() {
    let versioned =
        |more| format!("{{required: [schemaVersion], properties: {{schemaVersion: {{const: '1.0'}}{more}}}}}");
    let (old, new) = (versioned(""), versioned(", a: {}"));
    let folder = Folder::with([("v1/a.sold.v1.yaml", &old), ("v2/a.sold.v1.yaml", &new), ("v2/old.yaml", &old)]);
    for old in ["v1/a.sold.v1.yaml", "v2/old.yaml"] {
        folder.contracts(&format!("diff {old} v2/a.sold.v1.yaml")).exits(0).says("a.sold.v1: `/a` was added");
    }
    folder.contracts("diff v1 v2 --exclude old.yaml").exits(0).says("1 change; bump: minor");
}

#[test]
fn folders_match_contracts_by_id() {
    let (plain, deprecated) = ("properties: {a: {}}", "{properties: {a: {}}, deprecated: true}");
    let folder = Folder::with([
        ("copy/events/a.kept.v1.yaml", plain),
        ("copy/events/a.retired.v1.yaml", deprecated),
        ("contracts/events/a/kept.v1.yaml", plain),
        ("contracts/events/a.kept.v2.yaml", plain),
    ]);
    let report = serde_json::from_str(&folder.contracts("diff copy contracts --format json").exits(1).stdout).unwrap();
    assert_eq!(outline(&report), "major; contract-added ; contract-retired");
    folder.contracts("diff copy contracts --select a.kept.v2").exits(0).says("bump: minor");
    folder.contracts("diff nowhere contracts").exits(2).says("cannot read `nowhere`");
}

#[test]
fn what_cannot_be_proved_safe_is_major_and_says_so() {
    let lookahead = |pattern| format!("properties: {{a: {{type: string, pattern: '{pattern}'}}}}");
    diff(&lookahead("^(?!b)a$"), &lookahead("^(?!c)a$"), "")
        .exits(1)
        .says("cannot be proved safe, so it counts as major");
}

#[test]
fn an_edit_that_is_safe_on_the_wire_may_break_the_rust_api() {
    let tagged = |tags: &[&str]| {
        let variants = tags.iter().map(|tag| json!({"required": ["k"], "properties": {"k": {"const": tag}}}));
        json!({"properties": {"u": {"oneOf": Vec::from_iter(variants)}}}).to_string()
    };
    let money = |more| {
        format!(
            "properties: {{m: {{required: [amountMinor, currency], properties: {{amountMinor: {{type: integer}}, currency: {{type: string}}{more}}}}}}}"
        )
    };
    let defined = |name| {
        format!("{{properties: {{a: {{$ref: '#/$defs/{name}'}}}}, $defs: {{{name}: {{properties: {{b: {{}}}}}}}}}}")
    };
    let required =
        |more| format!("{{required: [a, b], properties: {{a: {{type: string{more}}}, b: {{type: string}}}}}}");
    let nested = |more| format!("{{properties: {{a: {{properties: {{b: {{}}{more}}}}}}}}}");
    for (old, new, expected) in [
        (defined("One"), defined("Two"), "broke"),
        (money(""), money(", note: {type: string}"), "broke"),
        (required(""), required(", default: x"), "broke"),
        (nested(""), nested(", up: {$ref: '#'}"), "broke"),
        ("properties: {id: {}}".into(), "properties: {Id: {}, id: {}}".into(), "broke"),
        ("properties: {a: {enum: [on]}}".into(), "properties: {a: {enum: [ON, on]}}".into(), "broke"),
        (tagged(&["a-b", "c"]), tagged(&["a_b", "a-b", "c"]), "broke"),
        (tagged(&["a-b", "c"]), tagged(&["d", "a-b", "c"]), "grew"),
        ("properties: {id: {}}".into(), "properties: {id: {}, Id: {}}".into(), "grew"),
        (nested(""), nested(", c: {}"), "grew"),
        (required(""), required(", description: Words."), "same"),
    ] {
        let report = report(&old, &new);
        assert!(report["bump"] != "major" && report["rust_api"]["change"] == expected, "{new}: {report:#}");
    }
    diff(&defined("One"), &defined("Two"), "").exits(0).says("breaks the generated Rust API").says("::One` is gone");
}

#[test]
fn asyncapi_headers_topics_and_parameters_are_part_of_the_contract() {
    let old = json!({
        "asyncapi": "3.0.0",
        "defaultContentType": "application/json",
        "operations": {"ship": {"action": "send", "channel": {"$ref": "#/channels/a"}}},
        "channels": {"a": {
            "bindings": {"amqp": {"exchange": {"name": "parcels"}}},
            "address": "parcels.{region}",
            "parameters": {"region": {"enum": ["eu"]}},
            "messages": {"sent": {"$ref": "#/components/messages/sent"}},
        }},
        "components": {"messages": {"sent": {
            "correlationId": {"location": "$message.payload#/id"},
            "headers": {"type": "object", "properties": {"carrier": {"type": "string"}}},
            "payload": {"type": "object", "properties": {"id": {"type": "string"}}},
        }}},
    });
    let also = |address: &str| json!({"address": address, "messages": old["channels"]["a"]["messages"]});
    let headers = "/components/messages/sent/headers";
    for (holder, key, value, expected) in [
        ("/channels/a", "address", json!("boxes.{region}"), "major; topic-changed"),
        ("/channels/a", "bindings", json!({"kafka": {"topic": "other"}}), "major; topic-changed"),
        ("/channels/a", "messages", json!({}), "major; topic-changed"),
        ("/channels", "b", also("audit"), "minor; topic-added"),
        ("/channels/a/parameters/region", "enum", json!(["eu", "us"]), "minor; value-added address/region"),
        ("/channels/a/parameters/region", "enum", json!([]), "major; type-changed address/region"),
        ("/components/messages/sent", "contentType", json!("application/xml"), "major; binding-changed"),
        ("/components/messages/sent", "contentType", json!("application/JSON ; charset=utf-8"), "none"),
        ("/components/messages/sent/correlationId", "location", json!("$message.header#/id"), "major; binding-changed"),
        ("/channels/a/bindings/amqp/exchange", "name", json!("boxes"), "major; binding-changed"),
        ("/channels/a/bindings/amqp/exchange", "name", json!("parcels;eu"), "major; binding-changed"),
        ("/operations/ship", "action", json!("receive"), "major; direction-changed"),
        (headers, "required", json!(["carrier"]), "major; field-made-required headers/carrier"),
        (&format!("{headers}/properties"), "attempt", json!({"type": "integer"}), "minor; field-added headers/attempt"),
        ("/components/messages/sent", "headers", Value::Null, "major; field-removed headers/carrier"),
        ("/components/messages/sent", "deprecated", json!(true), "minor; deprecation-changed"),
        ("", "info", json!({"version": "9.0.0"}), "none"),
    ] {
        let mut new = old.clone();
        new.pointer_mut(holder).unwrap()[key] = value;
        assert_eq!(outline(&report(&old.to_string(), &new.to_string())), expected, "{holder}/{key}");
    }
    let bare = old.to_string().replace("headers", "x-unused");
    assert_eq!(
        outline(&report(&bare, &old.to_string())),
        "minor; field-added headers/carrier; annotation-changed ; annotation-changed"
    );
    assert_eq!(outline(&report(&old.to_string(), &old.to_string().replace("region", "area"))), "none");
}

#[test]
fn the_order_of_channels_means_nothing_and_their_addresses_do() {
    let document = |channels: &[(&str, &str)]| {
        let channel = |(name, address): &(_, _)| {
            format!("{name}: {{address: {address}, messages: {{m: {{$ref: '#/components/messages/lit'}}}}}}")
        };
        let channels = channels.iter().map(channel).collect::<Vec<_>>().join(", ");
        format!("{{asyncapi: 3.0.0, channels: {{{channels}}}, components: {{messages: {{lit: {{}}}}}}}}")
    };
    let both = document(&[("a", "up"), ("b", "down")]);
    assert_eq!(outline(&report(&both, &document(&[("b", "down"), ("a", "up")]))), "none");
    assert_eq!(
        outline(&report(&both, &document(&[("a", "down"), ("b", "up")]))),
        "major; topic-changed ; topic-changed"
    );
    // Producers that relied on the one channel must now choose.
    diff(&document(&[("a", "up")]), &both, "").exits(0).says("LitV1::INFO.topic` is gone");
}

#[test]
fn every_rule_is_explained_and_documented() {
    let folder = Folder::with([("empty", "")]);
    let docs = concat!(include_str!("../../../docs/evolution.md"), include_str!("../../../docs/pact.md"));
    for id in folder.contracts("explain").exits(0).stdout.lines().filter_map(|line| line.split(' ').next()) {
        assert!(docs.contains(&format!("`{id}`")), "{id} is not in the manual");
    }
    folder.contracts("explain bound-changed").exits(0).says("bump: major").says("Readers enforce bounds");
    folder.contracts("explain bound-change").exits(2).says("did you mean `bound-changed`");
}
