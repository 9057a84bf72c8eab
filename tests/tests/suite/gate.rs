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
fn variants_that_swap_their_units_fail_whatever_else_their_union_says() {
    let union = |owner, [a, b]: [&str; 2]| {
        format!(
            "properties: {{w: {{x-owner: {owner}, oneOf: [{{type: integer, x-unit: {a}}}, {{type: string, x-unit: {b}}}]}}}}"
        )
    };
    let found = of_schemas("", [union("ada", ["kg", "g"]), union("bob", ["g", "kg"])]);
    assert_eq!(found, "note annotation-changed; error meaning-changed");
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

/// An object that `way` tells from its siblings. It may have one more optional field.
fn sibling(way: &str, at: usize, added: &str) -> Value {
    let (text, key) = (json!({"type": "string"}), format!("f{at}"));
    let within = |kind| json!({"required": ["meta"], "properties": {"meta": {"required": ["kind"], "properties": {"kind": kind}}}});
    let mut object = match way {
        "a required key" => json!({"required": [key], "properties": {key: text}}),
        "an optional key" => json!({"required": ["id"], "properties": {"id": text, key: text}}),
        "an inner key" => json!({"required": ["data"], "properties": {"data": {"properties": {key: text}}}}),
        "an inner constant" => within(json!({"const": at})),
        "an inner enum" => within(json!({"enum": [key]})),
        _ => json!({"required": ["id"], "properties": {"id": {"type": "integer", "minimum": at, "maximum": at}}}),
    };
    if !added.is_empty() {
        object["properties"][added] = text;
    }
    object
}

const WAYS: [&str; 5] = ["a required key", "an optional key", "an inner key", "an inner constant", "an inner enum"];

fn of_unions(variants: [Vec<Value>; 2]) -> String {
    of_schemas("", variants.map(|variants| json!({"properties": {"a": {"anyOf": variants}}}).to_string()))
}

fn of_topics(events: [Vec<Value>; 2]) -> String {
    let paths = Vec::from_iter((0..events[1].len()).map(|at| format!("contracts/shop.e{at}.v1.json")));
    let [old, new] = events.map(|events| {
        let settings = ("contracts.toml", "[contracts.'*']\ntopic = 'all'".to_owned());
        Vec::from_iter(paths.iter().map(|path| &**path).zip(events.iter().map(Value::to_string)).chain([settings]))
    });
    findings([&old, &new])
}

/// With this many, trying each against the others would pass the limit on the work, and fail.
#[test]
fn many_variants_or_events_that_require_the_same_keys_are_not_each_tried_against_all() {
    // Fewer would stay under the gate's limit in any case. Unions and topics use one index, so they take turns.
    for (way, compare) in WAYS[1..].iter().zip([of_unions, of_topics].into_iter().cycle()) {
        let siblings = |added| Vec::from_iter((0..1100).map(|at| sibling(way, at, added)));
        assert_eq!(compare(["", "note"].map(siblings)), "note field-added", "{way}");
    }
}

#[test]
fn many_edited_variants_are_paired_in_any_order() {
    for way in WAYS {
        let [old, mut new] = ["", "note"].map(|added| Vec::from_iter((0..60).map(|at| sibling(way, at, added))));
        new.reverse();
        let found = of_unions([old, new]);
        assert!(
            found.contains("field-added") && !found.contains("removed") && !found.contains("changed"),
            "{way}: {found}"
        );
    }
}

#[test]
fn one_confusion_is_found_among_many_variants_and_many_events() {
    for (way, are_all_edited) in [(WAYS[0], true), (WAYS[0], false), (WAYS[1], true)] {
        // With `f7`, one takes the key that tells another from the rest.
        let siblings = |key: &'static str| {
            let added = |at| {
                if at == 9 || key.is_empty() {
                    key
                } else if are_all_edited {
                    "note"
                } else {
                    ""
                }
            };
            Vec::from_iter((0..60).map(|at| sibling(way, at, added(at))))
        };
        assert_eq!(of_unions(["", "note"].map(siblings)), "note field-added", "{way}");
        assert!(of_unions(["", "f7"].map(siblings)).contains("error variants-alike"), "{way}");
        assert_eq!(of_topics(["", "note"].map(siblings)), "note field-added", "{way}");
        assert!(of_topics(["", "f7"].map(siblings)).ends_with("error messages-alike"), "{way}");
    }
}

#[test]
fn an_event_that_would_refuse_a_message_may_still_take_it_from_its_own() {
    let events = |is_edited: bool| {
        let mut events = Vec::from_iter((0..40).map(|at| sibling(WAYS[0], at, if is_edited { "note" } else { "" })));
        for at in [3, 9].into_iter().filter(|at| is_edited || *at == 3) {
            events[at]["properties"]["x"] = json!({"type": "string"});
            events[at]["properties"]["y"] = json!({"type": "string"});
        }
        events
    };
    assert!(of_topics([false, true].map(events)).ends_with("error messages-alike"));
}

#[test]
fn an_event_that_has_a_new_key_with_another_type_may_take_the_message() {
    let events = |added| {
        let mut events = Vec::from_iter((0..40).map(|at| sibling(WAYS[0], at, if at == 9 { added } else { "" })));
        events[3]["properties"]["f9"] = json!({"type": "string"});
        events[3]["properties"]["note"] = json!({"type": "integer"});
        events
    };
    assert!(of_topics(["", "note"].map(events)).ends_with("error messages-alike"));
}

#[test]
fn variants_that_are_too_many_and_too_alike_to_try_do_not_pass() {
    let siblings = |count, added| Vec::from_iter((0..count).map(|at| sibling("only a bound", at, added)));
    assert_eq!(of_unions(["", "note"].map(|added| siblings(30, added))), "note field-added");
    assert!(of_unions(["", "note"].map(|added| siblings(1100, added))).ends_with("error variants-alike"));
}

#[test]
fn a_union_that_holds_itself_is_compared_once() {
    let union = |count| {
        let variant =
            |at| json!({"required": ["k"], "properties": {"k": {"const": at}, "inner": {"$ref": "#/$defs/tree"}}});
        json!({"properties": {"a": {"$ref": "#/$defs/tree"}}, "$defs": {"tree": {"oneOf": Value::from_iter((0..count).map(variant))}}})
    };
    let folder = Folder::with([("old.json", union(300).to_string()), ("new.json", union(301).to_string())]);
    folder.contracts("diff old.json new.json").exits(0).says("1 change; bump: minor");
}

#[test]
fn a_break_is_found_at_each_step_of_a_long_history() {
    // Each version is a third of a batch, so the break falls inside one and between two.
    for broken in 1..6 {
        let version = |minor| {
            let ty = if minor < broken { "string" } else { "integer" };
            let schema = json!({"description": "x".repeat(80_000), "properties": {"a": {"type": ty}}});
            (format!("contracts/sold/1.{minor}.0.json"), schema.to_string())
        };
        let files = (0..6)
            .map(version)
            .flat_map(|(path, text)| [(path.replace("contracts", "old"), text.clone()), (path, text)]);
        let step = format!("(from 1.{} to 1.{broken})", broken - 1);
        Folder::with(files).contracts("check --against old").exits(1).says(&step).says(": 1 error");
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

#[test]
fn a_channel_is_compared_with_the_one_in_its_own_document() {
    let document = |server: &str| {
        let channel =
            format!("{{address: lights, servers: [{{$ref: '#/servers/{server}'}}], messages: {{lit: {{}}}}}}");
        format!("{{asyncapi: 3.0.0, servers: {{{server}: {{}}}}, channels: {{c: {channel}}}}}")
    };
    let old = [("a", "east"), ("b", "west")];
    for (new, code, says) in [
        (&old[..], 0, "nothing breaks"),
        (&[("a", "east"), ("ab", "north"), ("b", "west")], 0, "nothing breaks"),
        (&[("a", "east"), ("b", "east")], 1, "had `servers: west`, and now has `servers: east`"),
        (&[("a", "east"), ("c", "north")], 1, "had `servers: west`, and now has `servers: north`"),
    ] {
        let side =
            |side: &'static str| move |(name, server): &(&str, &str)| (format!("{side}/{name}.yaml"), document(server));
        let folder = Folder::with(old.iter().map(side("old")).chain(new.iter().map(side("contracts"))));
        folder.contracts("check --against old").exits(code).says(says);
    }
}

#[test]
fn scalars_of_one_type_may_not_swap_their_units() {
    let event = |units: [&str; 2], is_reversed: bool| {
        let [low, high] = units;
        let mut choices = [
            format!("{{type: integer, maximum: 9, x-unit: {low}}}"),
            format!("{{type: integer, minimum: 100, x-unit: {high}}}"),
        ];
        choices.rotate_left(is_reversed.into());
        format!("properties: {{wait: {{anyOf: [{}]}}}}", choices.join(", "))
    };
    for (units, is_reversed, code) in [(["ms", "s"], false, 1), (["s", "ms"], true, 0)] {
        let folder = Folder::with([
            ("old/shop.sold.v1.yaml", event(["s", "ms"], false)),
            ("contracts/shop.sold.v1.yaml", event(units, is_reversed)),
        ]);
        folder.contracts("check --against old").exits(code).says(["nothing breaks", "x-unit"][code as usize]);
    }
}
