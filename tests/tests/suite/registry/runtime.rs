//! The feature `registry`, and `validate` on framed records.

use std::sync::Arc;
use std::task::{Context, Poll, Wake};
use std::time::{Duration, Instant};

use event_contracts::registry::{Config, ErrorKind, Registry, SubjectStrategy};
use event_contracts::wire::{Framing, Message, OtherReason, Received, Record, SchemaId, Wire};
use event_contracts::{Contract, Uuid};
use event_contracts_tests::samples::Event;
use event_contracts_tests::samples::orders::{OrderPlacedV1, OrderPlacedV2};

use super::*;

const ORDER: &str = r#"{"orderId":"0194f3a2-7c1e-7d52-9b3a-5e8f2c6d4a10","placedAt":"2030-03-01T08:15:00Z","amountMinor":1,"currency":"EUR"}"#;

fn client(server: &TestRegistry) -> (Registry, Wire) {
    let registry = Registry::new(Config::new(&server.url).retries(0)).unwrap();
    (registry.clone(), Wire::headers().with_schema_ids(registry.ids()))
}

fn framed(id: u32) -> Record {
    Record::new([&[0], &id.to_be_bytes()[..], ORDER.as_bytes()].concat()).with_destination("orders")
}

fn pushed(version: &str) -> Value {
    json!({"x-event": {"name": "orders.order-placed", "version": version}})
}

#[track_caller]
fn assert_order(wire: &Wire, record: &Record) {
    assert_eq!(
        wire.decode::<Event>(record).unwrap().into_event(),
        Some(OrderPlacedV1::from_json(ORDER.as_bytes()).unwrap().into())
    );
}

#[test]
fn what_one_service_loads_another_looks_up() {
    let strategies = [SubjectStrategy::Topic, SubjectStrategy::Record, SubjectStrategy::TopicRecord];
    for (kind, strategy) in SERVERS.into_iter().zip(strategies) {
        let server = TestRegistry::start(kind);
        let producer = Registry::new(Config::new(&server.url).strategy(strategy)).unwrap();
        let error = producer.load::<OrderPlacedV1>().unwrap_err();
        assert!(error.kind() == ErrorKind::NotFound && error.to_string().contains("registry push"), "{error}");
        run(
            &samples(),
            &server,
            &format!("registry push --select orders.* --compatibility none --strategy {strategy}"),
        )
        .exits(0);
        assert_eq!(
            [producer.load::<OrderPlacedV1>(), producer.load::<OrderPlacedV2>()],
            [1, 2].map(|id| Ok(id.into()))
        );
        for framing in [Framing::Confluent, Framing::ConfluentHeader] {
            let message = Message::new(OrderPlacedV1::from_json(ORDER.as_bytes()).unwrap());
            let mut record =
                Wire::headers().with_schema_ids(producer.ids()).with_framing(framing).encode(&message).unwrap();
            record.headers.remove("message-type");
            let (consumer, wire) = client(&server);
            let is_guid = matches!(wire.missing_schema_id::<Event>(&record), Some(SchemaId::Guid(_)));
            assert_eq!(is_guid, (kind, framing) == (Server::Confluent, Framing::ConfluentHeader));
            consumer.resolve::<Event>(&wire, &record).unwrap();
            assert_order(&wire, &record);
        }
    }
}

#[test]
fn a_contract_is_written_with_its_own_minor_or_the_next_one() {
    for (versions, id) in [(&["1.0", "1.1", "2.0"][..], Some(1)), (&["1.3", "1.2", "1.4"], Some(2)), (&["2.0"], None)] {
        let server = TestRegistry::start(Server::Confluent);
        versions.iter().for_each(|version| _ = register(&server, "orders-value", &pushed(version)));
        assert_eq!(client(&server).0.load::<OrderPlacedV1>().ok(), id.map(SchemaId::Number), "{versions:?}");
    }
}

#[test]
fn a_contract_is_written_with_its_own_schema_among_those_of_its_version() {
    for (kind, settings) in SERVERS.into_iter().zip(["", "wire = 'envelope'", ""]) {
        let (server, folder) = (TestRegistry::start(kind), samples());
        check_nothing(&server);
        folder.write("contracts.toml", format!("{}\n{settings}", folder.read("contracts.toml")));
        run(&folder, &server, "registry push --select orders.order-placed.v1").exits(0);
        let mut later = latest(&server, "orders-value");
        let root = if settings.is_empty() { &mut later } else { &mut later["properties"]["data"] };
        root["properties"]["region"] = json!({"type": "string", "default": "eu"});
        assert_eq!(register(&server, "orders-value", &later), 2);
        assert_eq!(client(&server).0.load::<OrderPlacedV1>(), Ok(1.into()), "{kind:?}");
    }
}

#[test]
fn another_tools_schema_is_known_by_its_subject() {
    let server = TestRegistry::start(Server::Karapace);
    let (registry, wire) = client(&server);
    let first = register(&server, "legacy", &json!({"title": "Order"}));
    assert_eq!(registry.load_from::<OrderPlacedV1>("legacy"), Ok(first.into()));
    let later = register(&server, "legacy", &json!({"title": "Order", "description": "Later"}));
    let by_record = register(&server, "orders-orders.order-placed.v1", &json!({}));
    for record in [first, later, by_record].map(framed) {
        registry.resolve::<Event>(&wire, &record).unwrap();
        assert_order(&wire, &record);
    }
}

#[test]
fn many_callers_make_one_request_and_decode_makes_none() {
    struct Unpark(std::thread::Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let server = TestRegistry::start(Server::Confluent);
    let ((registry, wire), record) = (client(&server), framed(register(&server, "s", &pushed("1.4"))));
    let Ok(Received::Other(other)) = wire.decode::<Event>(&record) else { panic!("it is not parked") };
    assert_eq!(other.reason(), OtherReason::UnknownSchemaId);
    registry.resolve::<Event>(&wire, &record.clone().with_header("message-type", OrderPlacedV1::ID)).unwrap();
    assert_eq!(server.state().requests, [""; 0]);

    server.state().delay = Duration::from_millis(200);
    std::thread::scope(|scope| {
        (0..8).for_each(|_| _ = scope.spawn(|| registry.resolve::<Event>(&wire, &record).unwrap()));
        let (waker, mut future) = (
            Arc::new(Unpark(std::thread::current())).into(),
            Box::pin(registry.resolve_async::<Event>(&wire, &record)),
        );
        while future.as_mut().poll(&mut Context::from_waker(&waker)) != Poll::Ready(Ok(())) {
            std::thread::park();
        }
    });
    assert_order(&wire, &record);
    // An id that the registry lacks is asked for once too, and its records are parked.
    (0..3).for_each(|_| registry.resolve::<Event>(&wire, &framed(99)).unwrap());
    assert!(matches!(wire.decode::<Event>(&framed(99)), Ok(Received::Other(_))));
    assert_eq!(server.state().requests, ["GET /schemas/ids/1", "GET /schemas/ids/99"]);
}

#[test]
fn an_id_that_the_registry_cannot_have_is_no_outage() {
    let server = TestRegistry::start(Server::Karapace);
    let (registry, _) = client(&server);
    server.fail("/schemas/ids/", 1, 400, None);
    for id in [u32::MAX.into(), SchemaId::Guid(Uuid::max()), SchemaId::Glue(Uuid::max()), SchemaId::Global(1)] {
        assert!(registry.look_up(id).unwrap().is_none(), "{id:?}");
    }
}

#[test]
fn an_outage_says_to_retry_and_a_retry_works() {
    let server = TestRegistry::start(Server::Confluent);
    let record = framed(register(&server, "s", &pushed("1.0")));
    let clients =
        [(503, ErrorKind::Unreachable), (401, ErrorKind::Denied), (404, ErrorKind::Refused)].map(|(status, kind)| {
            let (registry, wire) = client(&server);
            server.fail("GET", 1, status, None);
            let outage = registry.resolve::<Event>(&wire, &record).unwrap_err();
            assert!(outage.cause().kind() == kind && outage.to_string().contains("retry"), "{outage}");
            (registry, wire)
        });
    std::thread::sleep(Duration::from_millis(1100));
    for (registry, wire) in clients {
        registry.resolve::<Event>(&wire, &record).unwrap();
        assert_order(&wire, &record);
    }
    server.state().delay = Duration::from_secs(20);
    let (hasty, start) = (Config::new(&server.url).retries(1).timeout(Duration::from_millis(50)), Instant::now());
    assert_eq!(Registry::new(hasty).unwrap().look_up(1.into()).unwrap_err().cause().kind(), ErrorKind::Unreachable);
    assert!(start.elapsed() < Duration::from_secs(15));
}

#[test]
fn validate_reads_framed_records() {
    let (folder, server) = (samples(), TestRegistry::start(Server::Confluent));
    register(&server, "s", &pushed("1.4"));
    let line = |prefix: &str, body: &str, headers: Value| {
        json!({"headers": headers, "payload": format!("{prefix}{body}")}).to_string() + "\n"
    };
    let named = json!({"message-type": OrderPlacedV1::ID});
    let lines =
        [line("\0\0\0\0\x07", ORDER, named.clone()), line("\0\0\0\0\x01", ORDER, json!({})), line("\0\0", "", named)];
    folder.write("m", lines.concat());
    let validate = |arguments: &str| folder.contracts(&format!("validate m --records {arguments}"));
    let ran = validate("--wire headers").exits(1).says("m:1: known").says("m:2: unknown: unknown schema id");
    ran.says("m:3: invalid orders.order-placed.v1: expected a schema id of 4 bytes (the frame is cut off after 1)");
    for arguments in ["--as orders.order-placed.v1", "--as orders.order-placed.v1 --wire headers"] {
        validate(arguments).exits(1).says("m:2: known").says("cut off");
    }
    let looking_up = format!("--registry {}", server.url);
    validate(&looking_up).says("m:2: known orders.order-placed.v1 1.4");
    server.fail("GET", 1, 403, None);
    assert!(!validate(&looking_up).exits(2).says("403").stdout.contains("m:2"));
}
