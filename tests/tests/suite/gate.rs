//! What `check` says of edits to routing, bindings, settings and names, and of large contracts.

use serde_json::{Value, json};

use crate::support::Folder;

/// The findings of `check`, each as its level and rule. A side is its files with their texts.
fn findings(sides: [&[(&str, String)]; 2]) -> String {
    let files = ["old", "new"].into_iter().zip(sides);
    let folder = Folder::with(
        files.flat_map(|(side, files)| files.iter().map(move |(path, text)| (format!("{side}/{path}"), text))),
    );
    let mut check = folder.command();
    let ran = crate::support::Ran::of(check.current_dir(folder.path("new")).args([
        "check",
        "--against",
        "../old",
        "--format",
        "json",
    ]));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    let mut found: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|own| format!("{} {}", own["level"], own["rule"])).collect();
    found.dedup();
    found.join("; ").replace('"', "")
}

fn of_schemas(settings: &str, schemas: [String; 2]) -> String {
    let [old, new] =
        schemas.map(|schema| [("contracts/shop.sold.v1.yaml", schema), ("contracts.toml", settings.to_owned())]);
    findings([&old, &new])
}

/// `text` with `$$` replaced by each of two texts.
fn edited(text: &str, parts: [&str; 2]) -> [String; 2] {
    parts.map(|part| text.replace("$$", part))
}

#[test]
fn a_field_that_moves_the_key_or_the_id_fails_unless_a_header_has_those() {
    let envelope =
        "properties: {eventId: {type: string}, eventType: {const: shop.sold}, partitionKey: {type: string}$$}";
    let keyed = || edited(envelope, ["", ", aggregateId: {type: string}"]);
    assert_eq!(of_schemas("", keyed()), "note field-added; error partition-key-changed");
    assert_eq!(of_schemas("wire = 'headers'", keyed()), "note field-added");
    let enveloped = edited("properties: {id: {type: string}$$}", ["", ", specversion: {type: string}"]);
    assert_eq!(of_schemas("", enveloped), "note field-added; error own-field-moved");
    let moved =
        edited("properties: {eventId: {type: string}$$}", ["", ", meta: {properties: {messageId: {type: string}}}"]);
    assert_eq!(of_schemas("wire = 'inline'", moved), "note field-added; error own-field-moved");
}

#[test]
fn a_rust_name_must_keep_its_meaning_and_can_be_pinned() {
    let twin = |pin: &str| {
        edited(&format!("properties: {{$$order_id: {{type: string{pin}}}}}"), ["", "orderId: {type: string}, "])
    };
    assert_eq!(of_schemas("", twin("")), "error rust-name-moved; note field-added");
    assert_eq!(of_schemas("", twin(", x-rust-name: order_id")), "note field-added");
    let value = edited("properties: {a: {enum: [$$in-stock]}}", ["", "IN_STOCK, "]);
    assert_eq!(of_schemas("", value), "error rust-name-moved; note value-added");
    let nested = |pin: &str| {
        let text = format!("properties: {{$$ship_to: {{properties: {{city: {{}}}}{pin}}}}}");
        edited(&text, ["", "ship: {properties: {to: {properties: {day: {}}}}}, "])
    };
    assert_eq!(of_schemas("", nested("")), "error rust-name-moved; note field-added");
    assert_eq!(of_schemas("", nested(", x-rust-name: ShipTo")), "note field-added");
}

#[test]
fn a_setting_may_be_stated_but_not_changed_or_withdrawn() {
    for (settings, expected) in [
        (["", "wire = 'headers'\nnull-as-absent = true\nkeep-unknown-fields = true"], ""),
        (["wire = 'envelope'", "wire = 'headers'"], "error setting-changed"),
        (["wire = 'envelope'", ""], "error setting-changed"),
    ] {
        let [old, new] = settings
            .map(|own| [("contracts/a.v1.yaml", "properties: {a: {}}".to_owned()), ("contracts.toml", own.to_owned())]);
        assert_eq!(findings([&old, &new]), expected, "{settings:?}");
    }
}

#[test]
fn all_that_a_document_says_of_a_message_is_compared() {
    let document = "{asyncapi: 3.0.0,
        channels: {sales: {address: sales, bindings: {$ref: '#/components/channelBindings/k'}, messages: {
            sold: {payload: {properties: {a: {}}}, correlationId: {location: '$message.header#/flow'}, x-owner: ada,
                bindings: {kafka: {key: {properties: {userId: {type: string}, kind: {const: a}}}}}},
            paid: {payload: {schemaFormat: application/raml+yaml, schema: {$ref: '#/components/schemas/Paid'}}}}}},
        operations: {sell: {action: send, channel: {$ref: '#/channels/sales'}, bindings: {amqp: {cc: [audit]}},
            reply: {address: {location: '$message.header#/back'}}}},
        components: {schemas: {Paid: {type: record, fields: [{name: n, type: int}]}},
            channelBindings: {k: {kafka: {topic: prod.sales, partitions: 4, replicas: 2}}}}}";
    for (old, new, expected) in [
        ("prod.sales", "live.sales", "error topic-changed; error not-compared"),
        ("partitions: 4", "partitions: 8", "error binding-changed"),
        ("replicas: 2", "replicas: 3", "note annotation-changed"),
        ("address: sales,", "address: sales, servers: [{$ref: '#/servers/eu'}],", "note annotation-changed"),
        ("{k: {kafka", "{k: {amqp: {exchange: {vhost: /}}, kafka", ""),
        ("{k: {kafka", "{k: {amqp: {exchange: {vhost: /other}}, kafka", "error binding-changed"),
        ("ada", "bob", "note annotation-changed"),
        ("correlationId: {location: '$message.header#/flow'},", "", "error binding-changed"),
        ("[audit]", "[books]", "error binding-changed"),
        ("#/back", "#/answer", "error binding-changed"),
        ("type: int", "type: string", "error not-compared"),
        ("paid: {", "paid: {headers: {required: [a]}, ", "error not-compared"),
        ("userId: {type: string}", "userId: {type: integer}", "error binding-changed"),
        ("const: a", "enum: [b]", "error binding-changed"),
        ("const: a", "enum: [a]", ""),
        ("userId", "buyerId", "note annotation-changed; error binding-changed"),
        ("x-owner", "contentType: 'application/json; charset=utf-16', x-owner", "error binding-changed"),
        ("x-owner", "contentType: text/plain, x-owner", "error binding-changed"),
        ("x-owner", "contentType: application/json, x-owner", ""),
    ] {
        let [before, after] =
            [document.to_owned(), document.replace(old, new)].map(|text| [("contracts/asyncapi.yaml", text)]);
        assert_eq!(findings([&before, &after]), expected, "{old} to {new}");
    }
}

/// A hundred conditions on `kind`, side by side or each under the `else` of the one before.
fn conditions(is_chained: bool, edit: fn(&mut Value)) -> String {
    let kinds: Vec<_> = (0..100).map(|at| format!("k{at}")).collect();
    let mut links: Vec<_> = kinds
        .iter()
        .map(|kind| json!({"if": {"properties": {"kind": {"const": kind}}}, "then": {"required": [kind], "properties": {kind: {"type": "string"}}}}))
        .collect();
    links.iter_mut().for_each(|link| edit(&mut link["then"]["properties"]));
    while is_chained && links.len() > 1 {
        let last = links.pop().unwrap();
        links.last_mut().unwrap()["else"] = last;
    }
    json!({"required": ["kind"], "properties": {"kind": {"enum": kinds}}, "allOf": links}).to_string()
}

#[test]
fn a_hundred_conditions_get_the_right_verdict() {
    for is_chained in [false, true] {
        let verdict = |edit| of_schemas("", [conditions(is_chained, |_| {}), conditions(is_chained, edit)]);
        assert_eq!(
            verdict(|fields| fields["note"] = json!({"type": "string"})),
            "note condition-extended; note field-added"
        );
        assert!(
            verdict(|fields| fields.get_mut("k57").into_iter().for_each(|field| field["maxLength"] = 3.into()))
                .starts_with("error condition-changed")
        );
    }
}

#[test]
fn an_edit_at_the_end_of_five_thousand_references_is_found() {
    let chain = |last: &str| {
        let link = |at: usize| json!({"properties": {"next": {"$ref": format!("#/$defs/d{}", at + 1)}}});
        let definitions: Value = (0..5000)
            .map(|at| (format!("d{at}"), link(at)))
            .chain([("d5000".to_owned(), json!({"type": last}))])
            .collect();
        json!({"properties": {"first": {"$ref": "#/$defs/d0"}}, "$defs": definitions}).to_string()
    };
    assert_eq!(of_schemas("", ["string", "integer"].map(chain)), "error type-changed");
}

#[test]
fn a_copy_of_a_message_and_the_parameters_of_an_address_are_compared() {
    let document =
        "{asyncapi: 3.0.0, channels: {a: {address: 'o.{site}.{shop}', parameters: {site: {default: eu}, shop: {}},
        messages: {sold: {name: Sold, payload: {properties: {weight: {type: number, x-unit: kg}}}}}}}}";
    for (old, new, expected) in [
        ("kg", "g", "error binding-changed"),
        ("default: eu", "default: us", "error binding-changed"),
        ("{site}.{shop}", "{shop}.{site}", "error topic-changed"),
    ] {
        let [before, after] = [document.to_owned(), document.replace(old, new)].map(|text| {
            [
                ("contracts/a/asyncapi.yaml", document.replace("o.{site}.{shop}", "other")),
                ("contracts/b/asyncapi.yaml", text),
            ]
        });
        assert_eq!(findings([&before, &after]), expected, "{old} to {new}");
    }
}

#[test]
fn no_event_may_take_the_type_or_the_id_field_that_another_side_goes_by() {
    let event = || "{properties: {eventId: {type: string}}, x-event: {type: com.example.sold}}".to_owned();
    let old = [("contracts/shop.sold.v1.yaml", event()), ("contracts.toml", String::new())];
    let copied = [
        old[0].clone(),
        ("contracts/shop.paid.v1.yaml", event()),
        ("contracts.toml", "wire = 'cloudevents'".to_owned()),
    ];
    assert_eq!(findings([&old, &copied]), "note contract-added; error messages-alike");
    let without_id = [old[0].clone(), ("contracts.toml", "[contracts.'shop.*']\nid-field = false".to_owned())];
    assert_eq!(findings([&old, &without_id]), "error own-field-moved");
}

#[test]
fn an_items_default_and_a_channels_servers_are_compared() {
    let tuple =
        |parts| of_schemas("", edited("properties: {a: {type: array, prefixItems: [{}, {type: number$$}]}}", parts));
    let untyped = edited("properties: {a: {prefixItems: [{default: $$}]}}", ["1", "2"]);
    assert_eq!(of_schemas("", untyped), "error meaning-changed");
    assert_eq!(tuple([", default: 1", ", default: 2"]), "error default-changed");
    assert_eq!(tuple(["", ", default: 2"]), "note default-added");
    let servers = |parts| {
        let documents =
            edited("{asyncapi: 2.6.0, channels: {a: {servers: [$$], publish: {message: {name: Sold}}}}}", parts);
        let [old, new] = documents.map(|text| [("contracts/asyncapi.yaml", text)]);
        findings([&old, &new])
    };
    assert_eq!(servers(["eu", "us"]), "error binding-changed");
    assert_eq!(servers(["eu", "us, eu"]), "note annotation-changed");
}

#[test]
fn one_copy_of_a_message_may_get_ahead_of_another() {
    let side = |fields: [&str; 2]| {
        let document =
            "{asyncapi: 2.6.0, channels: {a: {publish: {message: {name: Sold, payload: {properties: {$$}}}}}}}";
        let [a, b] = edited(document, fields);
        [("contracts/a.yaml", a), ("contracts/b.yaml", b)]
    };
    let [less, more, other] = ["x: {}", "x: {}, y: {}", "x: {type: string}"];
    for ahead in [[more, less], [less, more]] {
        assert_eq!(findings([&side([less; 2]), &side(ahead)]), "note field-added; note annotation-changed");
        assert_eq!(findings([&side(ahead), &side([more; 2])]), "note annotation-changed");
        assert_eq!(findings([&side([more; 2]), &side(ahead)]), "error binding-changed");
    }
    assert!(findings([&side([less; 2]), &side([less, other])]).ends_with("error contract-removed"));
}

#[test]
fn one_confusion_is_found_among_many_variants_and_many_events() {
    // Each object gains an optional field. With `f7`, one takes the key that tells another from the rest.
    let object = |at: usize, added: &str| {
        let mut object = json!({"required": [format!("f{at}")], "properties": {format!("f{at}"): {"type": "string"}}});
        if !added.is_empty() {
            object["properties"][if at == 90 { added } else { "note" }] = json!({"type": "string"});
        }
        object
    };
    let union = |added| {
        json!({"properties": {"a": {"anyOf": Value::from_iter((0..300).map(|at| object(at, added)))}}}).to_string()
    };
    assert_eq!(of_schemas("", ["", "note"].map(union)), "note field-added");
    assert!(of_schemas("", ["", "f7"].map(union)).contains("error variants-alike"));

    let paths = Vec::from_iter((0..300).map(|at| format!("contracts/shop.e{at}.v1.json")));
    let topic = |added, is_edited: fn(usize) -> bool| {
        let event = |at| object(at, if is_edited(at) { added } else { "" }).to_string();
        let settings = ("contracts.toml", "[contracts.'*']\ntopic = 'all'".to_owned());
        Vec::from_iter(paths.iter().enumerate().map(|(at, path)| (&**path, event(at))).chain([settings]))
    };
    for is_edited in [|_| true, |at| at == 90] {
        assert_eq!(findings([&topic("", is_edited), &topic("note", is_edited)]), "note field-added");
        assert!(findings([&topic("", is_edited), &topic("f7", is_edited)]).ends_with("error messages-alike"));
    }
}

#[test]
fn a_new_major_must_not_pass_as_the_old_one_where_only_the_payload_tells() {
    for (wire, version, topic, fails) in [
        ("inline", "", "sales", true),
        ("inline", "", "sales-$$", false),
        ("inline", "eventVersion: {const: $$}", "sales", false),
        ("headers", "", "sales", false),
    ] {
        let required = if version.is_empty() { "" } else { "eventVersion" };
        let event = format!("{{x-event: {{topic: {topic}}}, required: [{required}], properties: {{{version}}}}}");
        let [first, second] = edited(&event, ["1", "2"]);
        let old = [("contracts.toml", format!("wire = '{wire}'")), ("contracts/shop.sold.v1.yaml", first)];
        let new = [&old[..], &[("contracts/shop.sold.v2.yaml", second)]].concat();
        assert_eq!(findings([&old, &new]).ends_with("error messages-alike"), fails, "{wire} {version} {topic}");
    }
}
