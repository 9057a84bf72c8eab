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
    let second = get(&registry, "/subjects/sales-value/versions/2");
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
