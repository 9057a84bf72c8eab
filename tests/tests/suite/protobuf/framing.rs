//! Protobuf behind a schema id.

use event_contracts::wire::{Framing, OtherReason, Schema, SchemaId, SchemaIds, SchemaType};

use super::*;

fn paid() -> InvoicePaidV1 {
    InvoicePaidV1 { invoice_id: "i".into(), note: None }
}

const PAID: &[u8] = b"\x0a\x01i";

/// As Confluent's serializers send it: an id, the indexes, and no headers.
fn bare(id: u8, indexes: &[u8], body: &[u8]) -> Record {
    Record::new([&[0, 0, 0, 0, id], indexes, body].concat())
}

fn reason<T: Payload + std::fmt::Debug>(wire: &Wire, record: &Record) -> OtherReason {
    match wire.decode::<T>(record) {
        Ok(Received::Other(other)) => other.reason(),
        other => panic!("{other:?} under {wire:?}"),
    }
}

#[test]
fn each_framing_says_which_message_of_the_file_it_is() {
    let framings: [(_, _, &[u8]); 5] = [
        (Framing::Confluent, SchemaId::Number(7), b"\0\0\0\0\x07\x02\x02"),
        (Framing::ConfluentHeader, SchemaId::Number(7), b""),
        (Framing::Apicurio, SchemaId::Number(7), b"\0\0\0\0\x07\x0d\x0a\x0bInvoicePaid"),
        (Framing::ApicurioLegacy, SchemaId::Global(7), b"\0\0\0\0\0\0\0\0\x07\x0d\x0a\x0bInvoicePaid"),
        (Framing::ApicurioHeader, SchemaId::Number(7), b"\x0d\x0a\x0bInvoicePaid"),
    ];
    for (framing, id, prefix) in framings {
        let ids = SchemaIds::new();
        ids.set::<InvoiceSentV1>(id).set::<InvoicePaidV1>(id);
        let wire = Wire::headers().with_schema_ids(&ids).with_framing(framing);
        let mut record = wire.encode(&Message::new(paid())).unwrap();
        assert_eq!(record.body, Some([prefix, PAID].concat()), "{framing}");
        let header = (framing == Framing::ConfluentHeader).then_some(&b"\0\0\0\0\x07\x02\x02"[..]);
        assert_eq!(record.headers.get("__value_schema_id"), header);
        assert_eq!(known::<Event>(&Wire::headers(), &record).payload, paid().into(), "{framing} without a table");
        record.headers.remove("message-type");
        assert_eq!(known::<Event>(&wire, &record).payload, paid().into(), "{framing} by its id");
        assert_eq!(reason::<InvoiceSentV1>(&wire, &record), OtherReason::UnknownType, "{framing}");
    }
    let ids = SchemaIds::new();
    let wire = Wire::headers().with_schema_ids(ids.set::<InvoiceSentV1>(7));
    assert_eq!(wire.encode(&Message::new(InvoiceSentV1::default())).unwrap().body.unwrap(), b"\0\0\0\0\x07\0");
    for cut_off in [&b""[..], b"\x02", b"\x7e\x02"] {
        let record = bare(7, cut_off, b"").with_header("message-type", InvoiceSentV1::ID);
        assert_eq!(wire.decode::<Event>(&record).unwrap_err().rule(), BrokenRule::Framing);
    }
}

#[test]
fn indexes_go_by_the_writers_file() {
    let ids = SchemaIds::new();
    let text = "package billing.v1; message Voided {} message Query {} message InvoicePaid { message Inner {} }";
    ids.insert(8, Schema::new(SchemaType::Protobuf, text));
    ids.set::<InvoicePaidV1>(7);
    for wire in [Wire::headers(), Wire::inline()].map(|wire| wire.with_schema_ids(&ids)) {
        assert_eq!(known::<InvoicePaidV1>(&wire, &bare(8, b"\x02\x04", PAID)).payload, paid());
        for other in [&b"\0"[..], b"\x02\x02", b"\x04\x04\0", b"\x02\x20"] {
            assert_eq!(reason::<InvoicePaidV1>(&wire, &bare(8, other, PAID)), OtherReason::UnknownType);
        }
        // That topic has a contract in JSON and one in Protobuf.
        for (id, expected) in [(8, OtherReason::UnknownType), (9, OtherReason::UnknownSchemaId)] {
            assert_eq!(reason::<Event>(&wire, &bare(id, b"\x02\x02", PAID)), expected);
            assert_eq!(reason::<Event>(&wire, &bare(id, b"\x02\x02", PAID).with_destination("orders")), expected);
        }
        assert_eq!(reason::<InvoicePaidV1>(&wire, &bare(9, b"\0", PAID)), OtherReason::UnknownSchemaId);

        // What is passed on as it came keeps its id and indexes. What is written anew takes its contract's.
        let later = bare(8, b"\x02\x04", &[PAID, b"\x78\x07"].concat());
        let message = known::<InvoicePaidV1>(&wire, &later).with_id("m-1");
        assert_eq!(wire.encode(&message).unwrap().body, later.body);
        assert_eq!(wire.encode(&message.without_unknown_fields()).unwrap().body, bare(7, b"\x02\x02", PAID).body);
    }
}

#[test]
fn two_majors_with_one_name_are_told_apart_or_parked() {
    let ids = SchemaIds::new();
    let file =
        |mark: &str| Schema::new(SchemaType::Protobuf, format!("package orders;\n{mark}\nmessage OrderPlaced {{}}"));
    ids.insert(1, file(""));
    ids.insert(3, file(r#"// x-event: {"name": "orders.order-placed", "version": "3.1"}"#));
    ids.insert(4, file(r#"// x-event: {"name": "orders.order-placed", "version": "4.0"}"#));
    let wire = Wire::headers().with_schema_ids(&ids);
    assert_eq!(reason::<Event>(&wire, &bare(1, b"\0", b"\x08\x07")), OtherReason::UnknownType);
    assert_eq!(known::<Event>(&wire, &bare(3, b"\0", b"\x08\x07")).payload, OrderPlacedV3 { order_id: 7 }.into());
    assert_eq!(reason::<OrderPlacedV3>(&wire, &bare(4, b"\0", b"\x08\x07")), OtherReason::UnknownMajor);
}

#[test]
fn a_relay_without_an_id_of_its_own_keeps_the_received_id_and_index() {
    let ids = SchemaIds::new();
    let text = "package billing.v1; message Voided {} message Query {} message InvoicePaid {}";
    ids.insert(8, Schema::new(SchemaType::Protobuf, text));
    let (wire, record) = (Wire::headers().with_schema_ids(&ids), bare(8, b"\x02\x04", PAID));
    assert_eq!(wire.encode(&known::<InvoicePaidV1>(&wire, &record)).unwrap().body, record.body);
    let unresolved = bare(9, b"\x02\x04", PAID).with_header("message-type", InvoicePaidV1::ID);
    assert_eq!(wire.encode(&known::<InvoicePaidV1>(&wire, &unresolved)).unwrap_err().rule(), BrokenRule::Framing);
}
