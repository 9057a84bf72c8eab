//! Avro in records: framed, as single objects and bare.

use event_contracts::wire::{
    Binding, Framing, Message, OtherReason, Received, Record, Schema, SchemaIds, SchemaReference, SchemaType, Wire,
};
use event_contracts::{Avro, Contract};
use event_contracts_tests::avro::Event;
use event_contracts_tests::avro::shop::order_placed_v2::Status;
use event_contracts_tests::avro::shop::{OrderPlacedV1, OrderPlacedV1Init, OrderPlacedV2};
use event_contracts_tests::avro::stock::CountedV1;
use serde_json::{Value, json};

use super::{ID, datum, fault, order, order_value, schema_of};

/// Version 2.2, with a field and a symbol more, and a datum that uses both.
fn later() -> (Value, Vec<u8>) {
    let (mut schema, mut value) = (schema_of::<OrderPlacedV2>(), order_value());
    (schema["fields"][3]["type"]["symbols"], value["status"]) = (json!(["LOST", "OPEN", "PAID"]), "LOST".into());
    schema["fields"].as_array_mut().unwrap().insert(0, json!({"name": "rank", "type": "int", "default": 5}));
    schema["x-event"]["version"] = "2.2".into();
    let datum = datum(&schema, &value);
    (schema, datum)
}

fn bare(body: impl Into<Vec<u8>>, version: &str) -> Record {
    Record::new(body.into()).with_header("message-type", OrderPlacedV2::ID).with_header("message-version", version)
}

fn framed(id: u8, datum: &[u8]) -> Record {
    Record::new([&[0, 0, 0, 0, id], datum].concat())
}

#[track_caller]
fn known(wire: &Wire, record: &Record) -> Message<OrderPlacedV2> {
    wire.decode(record).unwrap().known().unwrap()
}

#[track_caller]
fn assert_parked(wire: &Wire, record: &Record) {
    let Received::Other(other) = wire.decode::<Event>(record).unwrap() else { panic!("it was read") };
    assert_eq!((other.reason(), &other.record().body), (OtherReason::UnknownSchemaId, &record.body));
}

#[test]
fn every_convention_that_carries_bytes_carries_it() {
    let ids = SchemaIds::new();
    ids.set::<OrderPlacedV2>(7_u32);
    let datum = order().to_avro().unwrap();
    for wire in [Wire::headers(), Wire::cloudevents_binary("/shop", Binding::Kafka)] {
        let bodies = [
            (wire.clone(), datum.clone()),
            (wire.clone().with_single_objects(), order().to_single_object().unwrap()),
            (wire.clone().with_schema_ids(&ids), framed(7, &datum).body.unwrap()),
            (wire.with_schema_ids(&ids).with_framing(Framing::ConfluentHeader), datum.clone()),
        ];
        for (at, (wire, body)) in bodies.into_iter().enumerate() {
            let record = wire.encode(&Message::new(order())).unwrap();
            assert_eq!((record.body.as_ref(), record.key.as_deref()), (Some(&body), Some(ID.as_bytes())));
            assert_eq!(record.headers.text("content-type"), Some("application/avro"));
            assert_eq!(record.headers.get("avro-fingerprint").is_some(), at == 0);
            assert_eq!(wire.decode::<Event>(&record).unwrap().into_event(), Some(order().into()));
            assert_eq!(wire.encode(&known(&wire, &record)).unwrap().body, record.body);
        }
    }
    let structured = Wire::cloudevents("/shop");
    assert_eq!(known(&structured, &structured.encode(&Message::new(order())).unwrap()).payload, order());
    assert_eq!(fault(Wire::envelope("shop").encode(&Message::new(order()))), " codec");
    assert_eq!(CountedV1::INFO.content_type, Some("avro/binary"));
}

#[test]
fn an_id_gives_the_writers_schema_and_the_contract() {
    let (ids, (mut schema, datum)) = (SchemaIds::new(), later());
    let (wire, record) = (Wire::headers().with_schema_ids(&ids), framed(9, &datum));
    assert_parked(&wire, &record);
    let money = std::mem::replace(&mut schema["fields"][3]["type"], "shop.shared.Money".into());
    let money = SchemaReference {
        name: "shop.shared.Money".into(),
        schema: Schema::new(SchemaType::Avro, money.to_string()).into(),
    };
    ids.insert(9_u32, Schema::new(SchemaType::Avro, schema.to_string()).with_references(vec![money]));
    let Some(Event::ShopOrderPlacedV2(placed)) = wire.decode(&record).unwrap().into_event() else { panic!() };
    assert_eq!((placed.total, placed.status.as_str()), (order().total, "LOST"));
    assert_eq!(fault(wire.decode::<Event>(&framed(9, &datum[..50]))), "/status syntax");
    // A consumer that has no table parks it too.
    assert_parked(&Wire::headers(), &bare(record.body.unwrap(), "2"));
}

#[test]
fn bytes_of_an_unknown_schema_are_parked_and_never_misread() {
    let (schema, datum) = later();
    let fingerprint = OrderPlacedV2::reader_for(&schema.to_string()).unwrap().fingerprint().to_le_bytes();
    let hex: String = fingerprint.iter().map(|byte| format!("{byte:02x}")).collect();
    let single = [&[0xc3, 1], &fingerprint[..], &datum].concat();
    let informed = Wire::headers().with_writer_schema::<OrderPlacedV2>(&schema.to_string()).unwrap();
    for record in
        [bare(datum.clone(), "2.2"), bare(datum, "2.1").with_header("avro-fingerprint", hex), bare(single, "2")]
    {
        assert_parked(&Wire::headers(), &record);
        let message = known(&informed, &record);
        assert_eq!(message.payload.status.as_str(), "LOST");
        let relayed = Wire::headers().encode(&message).unwrap();
        assert_eq!((&relayed.body, known(&informed, &relayed).payload), (&record.body, message.payload));
    }
    let micros = OrderPlacedV2::AVRO_SCHEMA.replace("timestamp-millis", "timestamp-micros");
    assert_eq!(fault(Wire::headers().with_writer_schema::<OrderPlacedV2>(&micros)), " schema");
}

#[test]
fn an_earlier_minor_that_stands_beside_the_contract_is_known() {
    let mut earlier = order().to_avro().unwrap();
    earlier.pop();
    assert_eq!(known(&Wire::headers(), &bare(earlier.clone(), "2.0")).payload, order());
    assert_eq!(fault(Wire::headers().decode::<Event>(&bare(earlier, "2.1"))), "/note syntax");
}

#[test]
fn a_relay_passes_on_what_its_type_cannot_hold_or_refuses() {
    let (ids, (schema, datum)) = (SchemaIds::new(), later());
    ids.set::<OrderPlacedV2>(7_u32).insert(9_u32, Schema::new(SchemaType::Avro, schema.to_string()));
    let (wire, record) = (Wire::headers().with_schema_ids(&ids), framed(9, &datum));
    let mut message = known(&wire, &record);
    assert_eq!(wire.encode(&message).unwrap().body, record.body);
    // Without the id, nobody could read those bytes.
    assert_eq!(fault(Wire::headers().encode(&message)), "/status enum");
    message.payload.note = "changed".into();
    assert_eq!(fault(wire.encode(&message)), "/status enum");
    message.payload.status = Status::Open;
    assert_eq!(fault(wire.encode(&message)), " unknownFields");
    let expected = framed(7, &message.payload.to_avro().unwrap());
    assert_eq!(wire.encode(&message.without_unknown_fields()).unwrap().body, expected.body);
}

#[derive(Clone)]
struct Placed;

impl From<Placed> for OrderPlacedV2 {
    fn from(_: Placed) -> Self {
        order()
    }
}

impl From<Placed> for OrderPlacedV1 {
    fn from(_: Placed) -> Self {
        OrderPlacedV1Init { order_id: order().order_id }.build()
    }
}

#[test]
fn a_topic_moves_from_json_to_avro_by_dual_publishing() {
    let [avro, json] = Wire::headers().encode_dual::<OrderPlacedV2, OrderPlacedV1, _>(&Message::new(Placed)).unwrap();
    assert_eq!((&avro.key, json.headers.text("content-type")), (&json.key, Some("application/json")));
    let consumer = Wire::headers().taking::<OrderPlacedV2>();
    assert_eq!(consumer.decode::<Event>(&json).unwrap(), Received::Skipped);
    let event = consumer.decode::<Event>(&avro).unwrap().into_event().unwrap();
    assert_eq!(serde_json::from_str::<Event>(&serde_json::to_string(&event).unwrap()).unwrap(), order().into());

    let broken = bare([2], "2.1");
    let error = consumer.decode::<Event>(&broken).unwrap_err();
    assert_eq!(broken.dead_letter("orders.dead", &error).body, broken.body);
}

#[test]
fn a_relay_without_an_id_of_its_own_keeps_the_received_one_while_it_fits_the_bytes() {
    let (ids, mut other) = (SchemaIds::new(), schema_of::<OrderPlacedV2>());
    other["fields"].as_array_mut().unwrap().reverse();
    ids.insert(7_u32, Schema::new(SchemaType::Avro, OrderPlacedV2::AVRO_SCHEMA));
    ids.insert(9_u32, Schema::new(SchemaType::Avro, other.to_string()));
    let wire = Wire::headers().with_schema_ids(&ids);
    let changed = |record: Record| {
        let mut message = known(&wire, &record);
        assert_eq!(wire.encode(&message).unwrap().body, record.body);
        message.payload.note = "changed".into();
        wire.encode(&message)
    };
    assert_eq!(known(&wire, &changed(framed(7, &order().to_avro().unwrap())).unwrap()).payload.note, "changed");
    assert_eq!(fault(changed(framed(9, &datum(&other, &order_value())))), " framing");
}

#[test]
fn a_writer_with_invalid_names_is_read() {
    let (mut schema, mut value) = (schema_of::<OrderPlacedV2>(), order_value());
    schema["fields"].as_array_mut().unwrap().insert(0, json!({"name": "item-count", "type": "int", "default": 5}));
    (schema["fields"][4]["type"]["symbols"], value["status"]) = (json!(["ON HOLD", "OPEN", "PAID"]), "ON HOLD".into());
    let read = OrderPlacedV2::reader_for(&schema.to_string()).unwrap().read(&datum(&schema, &value)).unwrap();
    assert_eq!((read.total, read.status.as_str()), (order().total, "ON HOLD"));
}
