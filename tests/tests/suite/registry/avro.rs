//! Contracts in Avro, in a registry.

use event_contracts::Avro;
use event_contracts::registry::{Config, Registry};
use event_contracts::wire::{Message, Record, Wire};
use event_contracts_tests::avro::Event;
use event_contracts_tests::avro::shop::OrderPlacedV2;

use super::*;

fn sold(fields: &str) -> String {
    format!(r#"{{"type": "record", "name": "Sold", "x-event": {{"topic": "sales"}}, "fields": [{fields}]}}"#)
}

#[test]
fn each_major_of_a_subject_is_held_to_its_own_versions() {
    let (registry, count) = (TestRegistry::start(Server::Confluent), r#"{"name": "n", "type": "int"}"#);
    check_nothing(&registry);
    let json = r#"{"type": "object", "properties": {}, "x-event": {"topic": "sales"}}"#.to_owned();
    let files = [("v1.json", json), ("v2.avsc", sold(count)), ("v3.avsc", sold(&count.replace("int", "string")))];
    let folder = Folder::with(files.iter().map(|(name, text)| (format!("contracts/shop.sold.{name}"), text)));
    run(&folder, &registry, "registry push").exits(0);
    let second = get(&registry, "/subjects/sales-value/versions/3");
    assert_eq!(
        serde_json::from_str::<Value>(second["schema"].as_str().unwrap()).unwrap(),
        files[1].1.parse::<Value>().unwrap()
    );
    let check = || run(&folder, &registry, &format!("check --against {}", registry.url));
    check().exits(0);
    folder.write(
        "contracts/shop.sold.v2.avsc",
        sold(&format!(r#"{count}, {{"name": "m", "type": "int", "default": 1}}"#)),
    );
    check().exits(0).says("field-added");
    folder.write("contracts/shop.sold.v3.avsc", sold(count));
    check().exits(1).says("shop.sold.v3: `/n` was `string`, and is now `int`");
}

fn record(name: &str, x_event: Value, fields: Value) -> String {
    json!({"type": "record", "name": name, "x-event": x_event, "fields": fields}).to_string()
}

#[test]
fn contracts_that_share_a_subject_come_back_by_name_and_are_found_by_their_text() {
    for registry in SERVERS.map(TestRegistry::start) {
        let files = [("two.a-done.v2.avsc", "A"), ("two.b-done.v1.avsc", "B")]
            .map(|(file, name)| (format!("contracts/{file}"), record(name, json!({"topic": "two"}), json!([]))));
        let folder = Folder::with(files.clone());
        run(&folder, &registry, "registry push").exits(1).says("record names that differ");
        run(&folder, &registry, "registry push --compatibility none").exits(0).says("2 registered");
        run(&folder, &registry, "registry push").exits(0).says("0 registered, 2 unchanged");
        // Another tool registers a later version of one.
        let later = json!({"type": "record", "name": "A", "fields": [{"name": "n", "type": "int", "default": 0}]});
        registry.register("two-value", "AVRO", &later.to_string(), json!([]));
        let pulled = Folder::with([("contracts.toml", "")]);
        run(&pulled, &registry, "registry pull").exits(0).says("2 contracts").says("the record `A`, is not pulled");
        pulled.contracts("list").exits(0).says("two.a-done.v2").says("two.b-done.v1");
        for (path, text) in files {
            for text in [text, pulled.read(&path)] {
                assert!(registry.call("POST", "/subjects/two-value", json!({"schema": text}))["id"].is_u64());
            }
        }
        run(&pulled, &registry, "registry push").exits(0).says("0 registered, 2 unchanged");
    }
}

#[test]
fn a_new_major_does_not_depend_on_the_file_of_the_old_one() {
    let [old, new] = ["int", "string"].map(|kind| sold(&format!(r#"{{"name": "n", "type": "{kind}"}}"#)));
    let [first, second] = [("contracts/shop.sold.v1.avsc", old), ("contracts/shop.sold.v2.avsc", new)];
    for before in [vec![first.clone()], vec![first, second.clone()]] {
        let (registry, left) = (TestRegistry::start(Server::Confluent), 2 - before.len());
        check_nothing(&registry);
        run(&Folder::with(before), &registry, "registry push").exits(0);
        let folder = Folder::with([second.clone()]);
        run(&folder, &registry, "registry push").exits(0).says(&format!("\n{left} registered"));
        assert_eq!(get(&registry, "/subjects/sales-value/versions"), json!([1, 2, 3]));
    }
}

#[test]
fn an_edit_must_raise_a_stated_version_and_keep_the_topic() {
    let (registry, file) = (TestRegistry::start(Server::Karapace), "contracts/shop.sold.v1.avsc");
    let sold = |version: &str, topic: &str, fields| record("Sold", json!({"version": version, "topic": topic}), fields);
    let (folder, more) =
        (Folder::with([(file, sold("1.0", "sales", json!([])))]), json!([{"name": "n", "type": "int", "default": 0}]));
    run(&folder, &registry, "registry push").exits(0);
    folder.write(file, sold("1.0", "sales", more.clone()));
    run(&folder, &registry, "check --against registry").exits(1).says("version-not-raised");
    folder.write(file, sold("1.1", "others", more.clone()));
    run(&folder, &registry, "check --against registry").exits(1).says("topic-changed");
    folder.write(file, sold("1.1", "sales", more));
    run(&folder, &registry, "registry push").exits(0).says("1 registered");
}

#[test]
fn another_tools_schema_is_left_as_it_is_and_ours_is_written_with_its_name() {
    let server = TestRegistry::start(Server::Confluent);
    let load = || Registry::new(Config::new(&server.url)).unwrap().load::<OrderPlacedV2>().unwrap();
    server.register("sales-value", "AVRO", &sold(""), json!([]));
    run(&Folder::with([("contracts/shop.sold.v1.avsc", sold(""))]), &server, "registry push")
        .exits(0)
        .says("0 registered");
    let folder = Folder::with([("contracts/shop.order-placed.v2.avsc", OrderPlacedV2::AVRO_SCHEMA)]);
    run(&folder, &server, "registry push").exits(0).says("is registered, with id 2");
    assert_eq!((load(), latest(&server, "orders-value")), (2.into(), OrderPlacedV2::AVRO_SCHEMA.parse().unwrap()));
}

#[test]
fn a_schema_with_references_is_found_read_and_pulled() {
    let server = TestRegistry::start(Server::Confluent);
    let mut schema: Value = OrderPlacedV2::AVRO_SCHEMA.parse().unwrap();
    let money = std::mem::replace(&mut schema["fields"][2]["type"], "shop.shared.Money".into());
    server.register("money", "AVRO", &money.to_string(), json!([]));
    let references = json!([{"name": "shop.shared.Money", "subject": "money", "version": 1}]);
    let id = server.register("orders-value", "AVRO", &schema.to_string(), references);

    let connect = || Registry::new(Config::new(&server.url)).unwrap();
    let (producer, consumer) = (connect(), connect());
    assert_eq!(producer.load::<OrderPlacedV2>().unwrap(), id.into());
    let order: OrderPlacedV2 = event_contracts_fixtures::valid(0).unwrap();
    let body =
        Wire::headers().with_schema_ids(producer.ids()).encode(&Message::new(order.clone())).unwrap().body.unwrap();
    let (wire, record) = (Wire::headers().with_schema_ids(consumer.ids()), Record::new(body.clone()));
    consumer.resolve::<Event>(&wire, &record).unwrap();
    assert_eq!(wire.decode::<Event>(&record).unwrap().into_event(), Some(order.into()));

    let folder = Folder::with([("datum", body)]);
    run(&folder, &server, "registry pull --out contracts").exits(0).says("1 contract");
    let validate = format!("validate --as orders.v2 --registry {} datum", server.url);
    folder.contracts(&validate).exits(0).says("1 known");
}

#[test]
fn a_union_is_pushed_only_where_its_subject_names_it() {
    let union = r#"[{"type": "record", "name": "Sold", "fields": []}, "string"]"#;
    let folder = Folder::with([("contracts/shop.sold.v2.avsc", union)]);
    let registry = TestRegistry::start(Server::Confluent);
    run(&folder, &registry, "registry push")
        .exits(1)
        .says("would be pulled as `shop.sold.v1`")
        .says("nothing was sent");
    run(&folder, &registry, "registry push --strategy record").exits(0);
    run(&folder, &registry, "registry pull --out pulled").exits(0);
    folder.contracts("list pulled").exits(0).says("shop.sold.v2");
}
