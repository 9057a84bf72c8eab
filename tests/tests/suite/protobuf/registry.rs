//! Protobuf in a registry on loopback.

use event_contracts::registry::{Config, Registry};
use serde_json::{Value, json};
use test_registry::{Server, TestRegistry};

use super::*;
use crate::support::{Ran, repository};

fn run(folder: &Folder, registry: &TestRegistry, arguments: &str) -> Ran {
    Ran::of(folder.command().env("CONTRACTS_REGISTRY_URL", &registry.url).args(arguments.split_whitespace()))
}

#[test]
fn what_is_pushed_is_pulled_and_guards_the_next_edit() {
    let marked = |minor: u32, fields: &str| {
        proto(&format!(
            "import \"parts/place.proto\";\n// x-event: {{\"version\": \"2.{minor}\", \"topic\": \"sales\"}}\n\
             message Sold {{ Place at = 1; {fields} }}\n// x-event: {{\"topic\": \"losses\"}}\nmessage Lost {{}}"
        ))
    };
    let place = proto("message Place { string city = 1; }");
    let folder =
        Folder::with([("contracts/events.proto", marked(0, "")), ("contracts/parts/place.proto", place.clone())]);
    let registry = TestRegistry::start(Server::Confluent);
    run(&folder, &registry, "registry push --dry-run")
        .exits(0)
        .says("parts/place.proto: the import would be registered");
    run(&folder, &registry, "registry push")
        .exits(0)
        .says("parts/place.proto: the import is registered")
        .says("2 registered");
    run(&folder, &registry, "registry push").exits(0).says("0 registered, 2 unchanged");
    let latest = registry.call("GET", "/subjects/sales-value/versions/latest", Value::Null);
    assert_eq!(
        (&latest["schemaType"], &latest["references"][0]["subject"]),
        (&json!("PROTOBUF"), &json!("parts/place.proto"))
    );
    run(&folder, &registry, "registry pull --out pulled").exits(0).says("2 contracts");
    folder.contracts("diff contracts pulled").exits(0).says("0 changes");

    folder.write("contracts/parts/place.proto", place.replace("string", "int32"));
    run(&folder, &registry, "registry push").exits(1).says("`/at/city` was `string`").says("nothing was sent");
    folder.write("contracts/parts/place.proto", place);
    folder.write("contracts/events.proto", marked(0, "string note = 2;"));
    run(&folder, &registry, "registry push").exits(1).says("version-not-raised");
    folder.write("contracts/events.proto", marked(1, "string note = 2;"));
    run(&folder, &registry, "registry push").exits(0).says("shop.sold 2.1 is registered");
}

#[test]
fn another_tools_files_are_pulled_and_compared() {
    let registry = TestRegistry::start(Server::Karapace);
    let sold = proto("message Sale { string id = 1; } message Sold { Sale sale = 1; }");
    registry.register("sale-value", "PROTOBUF", &sold, json!([]));
    let both = "syntax = \"proto3\"; package till.v2; message Opened {} message Closed {}";
    for subject in ["till.v2.Opened", "till.v2.Closed"] {
        registry.register(subject, "PROTOBUF", both, json!([]));
    }
    let folder = Folder::with([("contracts/.keep", "")]);
    run(&folder, &registry, "registry pull --out contracts").exits(0);
    folder.contracts("show sale.v1").exits(0).says("shop.Sold").says("topic");
    folder.contracts("show till.closed.v2").exits(0).says("till.v2.Closed");
    assert_eq!(folder.contracts("list").exits(0).stdout.lines().count(), 3);

    let own = Folder::with([("contracts/shop.sold.v1.proto", sold.replace("string", "bool"))]);
    own.write("contracts.toml", "[contracts.\"shop.sold.v1\"]\ntopic = \"sale\"");
    run(&own, &registry, "registry push").exits(1).says("`/sale/id` was `string` and is now `bool`");
}

#[test]
fn a_producer_points_at_its_message_in_the_registered_file() {
    let server = TestRegistry::start(Server::Confluent);
    let folder =
        Folder::with([("contracts.toml", format!("sources = [{:?}]", repository().join(super::commands::CASES)))]);
    run(&folder, &server, "registry push --select orders.order-placed.v2").exits(0);
    // As a registry that drops comments has it, after another tool has put messages before it.
    let moved = "syntax = \"proto3\"; package billing.v1; message A {} message B {} message InvoicePaid {}";
    let id = server.register("billing.invoice-paid-value", "PROTOBUF", moved, json!([]));
    server.register("billing.invoice-paid-value", "PROTOBUF", "syntax = \"proto3\"; message Another {}", json!([]));

    let wire_of = |registry: &Registry| Wire::headers().with_schema_ids(registry.ids());
    let [producer, consumer] = [(); 2].map(|()| Registry::new(Config::new(&server.url)).unwrap());
    producer.load::<OrderPlacedV2>().and(producer.load::<InvoicePaidV1>()).unwrap();
    let paid = wire_of(&producer).encode(&Message::new(InvoicePaidV1::default())).unwrap();
    assert_eq!(paid.body.unwrap(), [0, 0, 0, 0, id as u8, 2, 4]);
    for event in [Event::from(order()), InvoicePaidV1::default().into()] {
        let bare = Record::new(wire_of(&producer).encode(&Message::new(event.clone())).unwrap().body.unwrap());
        consumer.resolve::<Event>(&wire_of(&consumer), &bare).unwrap();
        assert_eq!(known::<Event>(&wire_of(&consumer), &bare).payload, event);
    }
    let another = Record::new([0, 0, 0, 0, id as u8 + 1, 0]);
    producer.resolve::<Event>(&wire_of(&producer), &another).unwrap();
    assert!(matches!(wire_of(&producer).decode::<Event>(&another), Ok(Received::Other(_))));
}

#[test]
fn two_majors_with_one_full_name_are_not_pushed() {
    let folder =
        Folder::with([1, 2].map(|major| (format!("contracts/shop.sold.v{major}.proto"), proto("message Sold {}"))));
    let registry = TestRegistry::start(Server::Karapace);
    run(&folder, &registry, "registry push --compatibility none")
        .exits(1)
        .says("its own package")
        .says("nothing was sent");
}
