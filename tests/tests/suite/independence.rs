//! A contract depends on its own files, and not on what else is read or selected.

use event_contracts_codegen::project::Project;
use event_contracts_codegen::rust::emit::Signatures;
use event_contracts_codegen::settings::Settings;
use event_contracts_codegen::tables::Facts;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::properties::rounds;
use crate::soundness::events;
use crate::support::{Folder, project};

/// Each type that a contract reaches, with its path, its members and their types.
fn types(project: &Project, id: &str) -> Vec<String> {
    let (model, names) = (&project.model, project.names().ok().unwrap());
    let signatures = Signatures::new(model, &names);
    let reached = model.reachable([model.contract(id).unwrap().payload.root]).into_iter();
    let describe = |id| {
        let (name, members) = (names.types.get(&id)?, names.members.get(&id));
        let held: Vec<_> =
            model[id].body.types().into_iter().map(|ty| (signatures.rust_type(id, ty, true), &ty.rules)).collect();
        let keeps_unknown = model[id].body.as_struct().map(|object| object.keeps_unknown);
        Some(format!("{:?} {} {members:?} {held:?} {keeps_unknown:?}", name.module, name.name))
    };
    reached.filter_map(describe).collect()
}

fn routing(project: &Project, id: &str) -> String {
    let contract = project.model.contract(id).unwrap();
    format!("{} {:?}", contract.routing.version.value, Facts::of(contract).list())
}

/// Events on one topic, which refer to a shared file and to the event before them.
fn estate(rng: &mut Rng) -> Vec<(String, Value)> {
    // Its fields are plain data to every contract.
    let mut part = || {
        serde_json::from_str::<Value>(
            &events::event(rng).to_string().replace("shop.sold", "gift").replace("x-event", "x-was"),
        )
        .unwrap()
    };
    let shared = json!({"$defs": {"Part": part(), "Piece": part()}});
    let mut files = vec![("shared/parts.json".to_owned(), shared)];
    for name in ["sold", "billed", "taxed"] {
        let (mut event, previous) = (events::event(rng), &files[files.len() - 1].0);
        let targets = ["shared/parts.json#/$defs/Part", "shared/parts.json#/$defs/Piece", previous];
        event["properties"]["linked"] = json!({"$ref": rng.choice(targets), "x-sensitive": rng.bool()});
        files.push((format!("shop.{name}.v1.json"), event));
    }
    files
}

#[test]
fn neither_the_selection_nor_another_event_changes_a_contract() {
    let mut compared = 0;
    for seed in 0..rounds(40) {
        let mut rng = Rng::with_seed(seed);
        let mut files = estate(&mut rng);
        let load = |files: &[(String, Value)], select: &[&str]| {
            let folder =
                Folder::with(files.iter().map(|(path, schema)| (format!("contracts/{path}"), schema.to_string())));
            let mut settings = Settings::default();
            settings.select = select.iter().map(|&id| id.to_owned()).collect();
            project(&folder.path("contracts"), settings).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
        };
        // A later minor that only `x-event` names, and a document that adds a topic.
        if rng.bool() {
            let mut later = files[3].1.clone();
            later["x-event"] = json!({"name": "shop.Taxed", "version": "1.7", "topic": "shop"});
            files.push(("latest.json".to_owned(), later));
        }
        if rng.u8(..4) == 0 {
            let messages = json!({"sold": {"name": "shop.sold", "payload": {"$ref": "shop.sold.v1.json"}}});
            let channels = json!({"audit": {"address": "audit", "messages": messages}});
            files.push(("shop-api.v1.json".to_owned(), json!({"asyncapi": "3.0.0", "channels": channels})));
        }
        let whole = load(&files, &[]);
        for (at, id) in ["shop.sold.v1", "shop.billed.v1", "shop.taxed.v1"].into_iter().enumerate() {
            let selected = load(&files, &[id]);
            assert_eq!(types(&selected, id), types(&whole, id), "seed {seed}: selecting {id}");
            assert_eq!(routing(&selected, id), routing(&whole, id), "seed {seed}: selecting {id}");
            if at < 2 {
                assert_eq!(types(&load(&files[..at + 2], &[]), id), types(&whole, id), "seed {seed}: adding to {id}");
            }
            compared += types(&whole, id).len();
        }
    }
    assert!(compared > 500, "only {compared} types were compared");
}

/// Schemas that use the definitions of one file in every way that needs something of them.
fn uses(file: &str) -> Vec<Value> {
    let to = |key: &str| json!({"$ref": format!("{file}#/$defs/{key}")});
    let plain =
        ["Card", "Bank", "Payment", "order_line", "OrderLine", "Order", "Base", "Meta", "Price", "Level", "Holder"];
    let shaped = [
        json!({"oneOf": [to("Card"), to("Bank")]}),
        json!({"oneOf": [to("Payment"), to("Cash")]}),
        json!({"oneOf": [to("Bank"), to("Cash")], "allOf": [to("Base")]}),
        json!({"oneOf": [{"required": ["k"], "properties": {"k": {"const": "a"}}}], "allOf": [to("Base")]}),
        json!({"anyOf": [to("Order"), to("OrderLine"), to("Price")]}),
        json!({"anyOf": [to("Payment"), {"type": "null"}]}),
        json!({"allOf": [to("Order"), to("Holder")]}),
        json!({"allOf": [to("Payment"), to("Base")]}),
        json!({"allOf": [to("Level")], "x-closed": true}),
        json!({"items": to("Holder"), "uniqueItems": true}),
        json!({"type": "array", "prefixItems": [to("Price")]}),
    ];
    plain.map(to).into_iter().chain(shaped).collect()
}

fn definitions() -> Value {
    let object = |key: &str, field: Value| json!({"properties": {key: field}});
    let tagged =
        |tag: &str| json!({"required": ["k"], "properties": {"k": {"enum": [tag]}, tag: object("x", json!({}))}});
    json!({
        "Card": tagged("card"), "Bank": tagged("bank"), "Cash": tagged("cash"),
        "Payment": {"oneOf": [{"$ref": "#/$defs/Card"}, {"$ref": "#/$defs/Bank"}]},
        "Order": object("line", object("a", json!({}))),
        "Holder": {"properties": {"line": object("b", json!({})), "order": {"$ref": "#/$defs/Order"}}},
        "OrderLine": object("c", json!({})), "order_line": object("d", json!({})),
        "Base": object("id", json!({})), "Level": {"enum": ["low", "high"]},
        "Meta": object("schemaVersion", json!({"const": "1.0"})),
        "Price": {"required": ["amount_minor", "currency"],
            "properties": {"amount_minor": {"type": "integer"}, "currency": {"type": "string"}}},
    })
}

#[test]
fn no_use_of_a_shared_type_changes_another() {
    for seed in 0..rounds(90) {
        let mut rng = Rng::with_seed(seed);
        // The definitions are in a shared file, in another event, or beside the messages of one document.
        let file = ["common.json", "shop.lent.v1.json", ""][seed as usize % 3];
        let mut payload = |file| {
            let fields = ["a", "meta", "c"].map(|key| (key, rng.choice(uses(file)).unwrap()));
            json!({"properties": Value::from_iter(fields)})
        };
        let events = ["shop.a.v1", "shop.b.v1", "shop.c.v1"].map(|id| (id, payload(file)));
        let mut lender = if file.starts_with("shop") { payload("") } else { json!({}) };
        lender["$defs"] = definitions();
        let load = |events: &[(&str, Value)], select: &[&str]| {
            let mut files = Vec::from_iter(events.iter().map(|(id, own)| (format!("{id}.json"), own.to_string())));
            files.push((file.to_owned(), lender.to_string()));
            if file.is_empty() {
                let message = |(id, own): &(&str, Value)| (id.to_string(), json!({"payload": own}));
                let components =
                    json!({"messages": Value::from_iter(events.iter().map(message)), "schemas": definitions()});
                let document = json!({"asyncapi": "3.0.0", "components": components}).to_string();
                files = vec![("asyncapi.json".to_owned(), document.replace("#/$defs", "#/components/schemas"))];
            }
            let folder = Folder::with(files.into_iter().map(|(path, text)| (format!("contracts/{path}"), text)));
            let mut settings = Settings::default();
            settings.select = select.iter().map(|&id| id.to_owned()).collect();
            project(&folder.path("contracts"), settings).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
        };
        let whole = load(&events, &[]);
        for (at, (id, _)) in events.iter().enumerate() {
            assert_eq!(types(&load(&events, &[id]), id), types(&whole, id), "seed {seed}: selecting {id}");
            if !file.is_empty() {
                assert_eq!(types(&load(&events[at..=at], &[]), id), types(&whole, id), "seed {seed}: adding to {id}");
            }
        }
        if file.starts_with("shop") {
            assert_eq!(types(&load(&[], &[]), "shop.lent.v1"), types(&whole, "shop.lent.v1"), "seed {seed}: lending");
        }
    }
}

#[test]
fn a_copy_of_a_shared_type_loses_nothing_and_leaves_the_original() {
    let folder = Folder::with([
        ("contracts/common.json", json!({"$defs": definitions()}).to_string()),
        ("contracts/shop.a.v1.json", json!({"properties": {"cash": {"$ref": "common.json#/$defs/Cash"}}}).to_string()),
        (
            "contracts/shop.b.v1.json",
            json!({"properties": {"by": uses("common.json")[12], "all": uses("common.json")[20]}}).to_string(),
        ),
    ]);
    let whole = project(&folder.path("contracts"), Settings::default()).unwrap();
    let has =
        |id, start: &str, end: &str| types(&whole, id).iter().any(|own| own.starts_with(start) && own.ends_with(end));
    assert!(has("shop.a.v1", r#"["shared", "common"] CashK "#, "None"));
    for name in ["Holder", "HolderLine", "Order"] {
        let start = format!(r#"["shop", "b_v1"] {}{name} "#, if name == "HolderLine" { "Common" } else { "" });
        assert!(has("shop.b.v1", &start, "Some(true)"), "{name}: {:#?}", types(&whole, "shop.b.v1"));
    }
    assert!(has("shop.b.v1", r#"["shop", "b_v1"] Cash "#, "Some(false)"));
    assert!(has("shop.b.v1", r#"["shared", "common"] Card "#, "Some(false)"));
}

#[test]
fn one_id_is_routed_as_among_all_whatever_the_settings_state() {
    let event = |kind: &str| format!("{{required: [kind], properties: {{kind: {{enum: [{kind}]}}}}}}");
    let files = [("shop.sold.v1", "a"), ("shop.paid.v1", "b"), ("till.rung.v1.4", "a"), ("far.off.v1", "c")];
    for settings in [
        "[contracts.'shop.*']\ntopic = 'prod.{domain:pascal}.v{major}'",
        "[contracts.'till.rung']\nname = 'shop.sold'",
        "[contracts.'far.*']\nname = 'shop.{event}'\n[contracts.'shop.*']\ntopic = '{domain}s'",
        "[contracts.'far.*']\nname = 'shop.{event}'\n[contracts.'shop.*']\ntopic = '{domain}'",
        "[contracts.'shop.sold.v1']\nversion = '1.2'\n[contracts.'shop.paid.v1']\ntopic = 'till'",
    ] {
        let folder = Folder::with(files.map(|(id, kind)| (format!("contracts/{id}.yaml"), event(kind))));
        folder.write("contracts.toml", settings);
        folder.write("contracts/unrelated.thing.v1.yaml", event("d"));
        let load = |select: &[&str]| {
            let mut settings = Settings::default();
            settings.select = select.iter().map(|&id| id.to_owned()).collect();
            Project::load(settings, &folder.path("")).map_err(|failure| failure.error).unwrap()
        };
        let alone = load(&["shop.sold.v1"]);
        assert_eq!(routing(&alone, "shop.sold.v1"), routing(&load(&[]), "shop.sold.v1"), "{settings}");
        let has_read_all = alone.paths().iter().any(|path| path.ends_with("unrelated.thing.v1.yaml"));
        assert_eq!(has_read_all, settings.contains("}s"), "{settings}");
    }
}

#[test]
fn a_reference_leaves_an_event_one_and_the_gate_says_where_it_does_not() {
    for (name, code) in [("order-placed.v1", 0), ("ping.v1", 1)] {
        let event = || "properties: {a: {}}".to_owned();
        let folder = Folder::with([
            (format!("old/{name}.yaml"), event()),
            (format!("contracts/{name}.yaml"), event()),
            ("contracts/batch.v1.yaml".to_owned(), format!("properties: {{all: {{items: {{$ref: {name}.yaml}}}}}}")),
        ]);
        folder.contracts("check --against old").exits(code).says(["nothing breaks", "`x-event: {}`"][code as usize]);
    }
}

#[test]
fn a_plain_field_called_type_is_data_and_show_says_what_is_guessed() {
    let shown = |field: &str| {
        let folder = Folder::with([(
            "contracts/shop.sold.v1.yaml",
            format!("{{required: [type], properties: {{type: {field}}}}}"),
        )]);
        let shown: Value =
            serde_json::from_str(&folder.contracts("show shop.sold.v1 --format json").exits(0).stdout).unwrap();
        let facts = shown[0]["facts"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|fact| fact["fact"].as_str().unwrap().starts_with("type"));
        Vec::from_iter(
            facts.map(|fact| format!("{} {} {}", fact["source"], fact["fact"], fact["value"]).replace('"', "")),
        )
        .join("; ")
    };
    assert_eq!(shown("{enum: [card]}"), "");
    assert_eq!(shown("{const: prepaid}"), "guessed type field /type = prepaid");
    assert_eq!(shown("{enum: [SOLD]}"), "guessed type SOLD; guessed type field /type = SOLD");
    assert_eq!(shown("{const: ItemBought}"), "guessed type ItemBought; guessed type field /type = ItemBought");

    let folder = Folder::with([("contracts/a.yaml", "properties: {}\nx-event:\n  topic: sales")]);
    let shown = folder.contracts("show a.v1").exits(0).stdout;
    let topic = shown.lines().find(|line| line.starts_with("topic")).unwrap();
    assert_eq!(
        Vec::from_iter(topic.split_whitespace()),
        ["topic", "sales", "stated", "`x-event.topic`", "contracts/a.yaml:3:10"]
    );
}

#[test]
fn shared_money_stays_money_when_another_event_needs_more_of_it() {
    let money =
        "required: [amountMinor, currency]\nproperties: {amountMinor: {type: integer}, currency: {type: string}}";
    let folder = Folder::with([
        ("contracts/shared/price.yaml", money),
        ("contracts/shop.sold.v1.yaml", "properties: {total: {$ref: shared/price.yaml}}"),
        (
            "contracts/shop.paid.v1.yaml",
            "properties: {with: {anyOf: [{$ref: shared/price.yaml}, {properties: {voucher: {}}}]}}",
        ),
    ]);
    let generated = folder.contracts("generate").exits(0);
    generated.says("pub total: Option<event_contracts::Money>").says("Price(Price)");
    folder.contracts("generate --select shop.paid.v1").exits(0).says("pub struct Price").says("pub unknown_fields");
}

/// A document whose messages all have one payload file. Each is on a channel of its own name.
fn sharing(folder: &Folder, file: &str, messages: &[&str]) {
    let line = json!({"required": ["sku"], "properties": {"sku": {"type": "string"}, "unit": {"enum": ["kg", "m"]}}});
    folder.write(format!("contracts/{file}"), json!({"properties": {"line": line}}).to_string());
    let channel = |name: &&str| {
        let message = json!({"name": name, "payload": {"$ref": file}});
        format!("{}: {}", json!(name), json!({"address": name, "messages": {"it": message}}))
    };
    let channels = Vec::from_iter(messages.iter().map(channel)).join(", ");
    folder.write("contracts/asyncapi.json", format!(r#"{{"asyncapi": "3.0.0", "channels": {{{channels}}}}}"#));
}

#[test]
fn a_second_message_with_the_same_payload_breaks_no_code_of_the_first() {
    let folder = Folder::with([("contracts.toml", "[names]\n'sold_v1::LineUnit' = 'Measure'")]);
    sharing(&folder, "sale.json", &["shop.sold"]);
    let package = "package --name shop-contracts --out out --publish none";
    folder.contracts(package).exits(0);
    sharing(&folder, "sale.json", &["shop.sold", "shop.billed"]);
    folder.contracts(package).exits(0).says("0.1.1, a minor change");
    let module = folder.read("out/src/shop/sold_v1.rs");
    for item in ["Line", "LineInit", "Measure"] {
        assert!(module.contains(&format!("pub use super::billed_v1::{item};")), "{module}");
    }
}

#[test]
fn a_schema_file_stays_with_the_message_of_its_name_in_any_order() {
    for messages in [["OrderPlaced", "OrderAmended"], ["OrderAmended", "OrderPlaced"]] {
        let folder = Folder::with([("contracts.toml", "")]);
        sharing(&folder, "orders.order-placed.v1.json", &messages);
        let model = project(&folder.path("contracts"), Settings::default()).unwrap().model;
        let topics = model.contracts.iter().map(|own| (&*own.routing.id, Vec::from_iter(own.routing.topics())));
        let expected = [("order-amended.v1", vec!["OrderAmended"]), ("orders.order-placed.v1", vec!["OrderPlaced"])];
        assert_eq!(Vec::from_iter(topics), expected, "{messages:?}");
    }
}

#[test]
fn shared_files_that_spell_one_name_keep_theirs_whatever_is_selected() {
    let object = |key: &str| json!({"properties": {key: {"properties": {"inner": {"type": "string"}}}}});
    let defining = |key: &str| json!({"$defs": {"Part": object(key)}});
    for (first, second, fragment, schema) in [
        ("order-line.json", "order_line.json", "", &object as &dyn Fn(&str) -> Value),
        ("part.json", "shared/part.json", "", &object),
        ("order.json", "order/line.json", "", &object),
        ("parts.json", "shared/parts.json", "#/$defs/Part", &defining),
        ("../east/part.json", "../west/part.json", "", &object),
    ] {
        let event = |file: &str| json!({"properties": {"it": {"$ref": format!("{file}{fragment}")}}});
        let files = [
            (first, schema("line")),
            (second, schema("other")),
            ("shop.a.v1.json", event(second)),
            ("shop.b.v1.json", event(first)),
        ];
        let folder = Folder::with(files.map(|(path, schema)| (format!("contracts/{path}"), schema.to_string())));
        let load = |select: &[&str]| {
            let mut settings = Settings::default();
            settings.select = select.iter().map(|&id| id.to_owned()).collect();
            settings
                .ref_roots
                .extend(["east", "west"].map(|root| folder.path(root)).into_iter().filter(|root| root.exists()));
            project(&folder.path("contracts"), settings).unwrap()
        };
        for id in ["shop.a.v1", "shop.b.v1"] {
            assert_eq!(types(&load(&[id]), id), types(&load(&[]), id), "{first} and {second}: selecting {id}");
        }
    }
}
