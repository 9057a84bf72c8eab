//! Records with a schema id.

use event_contracts::wire::{Framing, OtherReason, Schema, SchemaId, SchemaIds, SchemaType};
use event_contracts::{BrokenRule, Uuid};
use event_contracts_tests::samples::Event;
use event_contracts_tests::samples::orders::OrderPlacedV1;

use super::*;

const GUID: Uuid = Uuid::from_bytes(*b"0123456789abcdef");

fn prefixed(prefix: &[u8], record: &Record) -> Record {
    let mut record = record.clone();
    record.body = Some([prefix, record.body.as_ref().unwrap()].concat());
    record
}

/// As another language's producer sends it: an id, and no headers.
fn bare(id: u8, payload: &Value) -> Record {
    prefixed(&[0, 0, 0, 0, id], &record(payload))
}

fn pushed(name: &str, version: &str) -> Schema {
    Schema::new(SchemaType::Json, json!({"x-event": {"name": name, "version": version}}).to_string())
}

#[test]
fn every_framing_is_written_and_read_under_every_convention() {
    type Header = Option<(&'static str, &'static [u8])>;
    let framings: [(_, _, &[u8], Header); 8] = [
        (Framing::Confluent, SchemaId::Number(258), b"\0\0\0\x01\x02", None),
        (Framing::Apicurio, SchemaId::Number(7), b"\0\0\0\0\x07", None),
        (Framing::ApicurioLegacy, SchemaId::Global(123), b"\0\0\0\0\0\0\0\0{", None),
        (Framing::Glue, SchemaId::Glue(GUID), b"\x03\x000123456789abcdef", None),
        (Framing::ConfluentHeader, SchemaId::Guid(GUID), b"", Some(("__value_schema_id", b"\x010123456789abcdef"))),
        (Framing::ConfluentHeader, SchemaId::Number(7), b"", Some(("__value_schema_id", b"\0\0\0\0\x07"))),
        (Framing::ApicurioHeader, SchemaId::Global(7), b"", Some(("apicurio.value.globalId", b"\0\0\0\0\0\0\0\x07"))),
        (Framing::ApicurioHeader, SchemaId::Number(7), b"", Some(("apicurio.value.contentId", b"\0\0\0\0\0\0\0\x07"))),
    ];
    for (framing, id, prefix, header) in framings {
        let ids = SchemaIds::new();
        ids.set::<PaymentSettledV1>(id);
        for wire in wires().into_iter().chain([Wire::hybrid()]) {
            let message = stamped(payment());
            let plain = wire.encode(&message).unwrap();
            let mut expected = prefixed(prefix, &plain);
            header.into_iter().for_each(|(name, value)| expected.headers.insert(name, value));
            let framed = wire.clone().with_schema_ids(&ids).with_framing(framing).encode(&message).unwrap();
            assert_eq!(framed, expected, "{framing} under {wire:?}");
            // The reader has no setting and no table.
            let read = known::<Event>(&wire, &framed);
            assert_eq!(read.metadata.schema_id(), Some(id), "{framing} under {wire:?}");
            assert_eq!(read, known::<Event>(&wire, &plain));
            assert_eq!(wire.missing_schema_id::<Event>(&framed), None);
        }
    }
}

#[test]
fn the_id_names_the_contract_where_nothing_else_does() {
    let ids = SchemaIds::new();
    ids.insert(1, pushed("transfers.transfer.requested", "1.3"));
    ids.insert(2, pushed("transfers.transfer.requested", "9.0"));
    ids.insert(3, pushed("ships.sunk", "1.0"));
    ids.insert(4, Schema::new(SchemaType::Json, r#"{"title": "transfers.transfer.requested.v1"}"#));
    ids.insert(5, Schema::new(SchemaType::Json, "{}").with_subjects(vec!["transfers.transfer.requested.v1".into()]));
    for wire in [Wire::headers(), Wire::inline()].map(|wire| wire.with_schema_ids(&ids)) {
        for id in [1, 4, 5] {
            let message = known::<Event>(&wire, &bare(id, &transfer_json()));
            assert_eq!(message.payload, Event::from(transfer()));
            assert_eq!(message.metadata.version(), (id == 1).then(|| "1.3".parse().unwrap()));
        }
        for (id, reason) in
            [(2, OtherReason::UnknownMajor), (3, OtherReason::UnknownType), (6, OtherReason::UnknownSchemaId)]
        {
            let record = bare(id, &transfer_json());
            let other = other::<Event>(&wire, &record);
            assert_eq!((other.reason(), other.record()), (reason, &record), "{wire:?}");
            assert_eq!(other.metadata().schema_id(), Some(u32::from(id).into()));
            assert_eq!(wire.missing_schema_id::<Event>(&record), (id == 6).then_some(SchemaId::Number(6)));
        }
        // A consumer of one contract does not take another's record for its own.
        assert_eq!(other::<OrderPlacedV1>(&wire, &bare(1, &transfer_json())).reason(), OtherReason::UnknownType);
        let named = bare(3, &transfer_json()).with_header("message-type", TransferRequestedV1::ID);
        assert_eq!(known::<Event>(&wire, &named).payload, Event::from(transfer()));
    }
}

#[test]
fn a_cut_off_or_compressed_frame_is_a_clear_error() {
    let whole: [&[u8]; 4] =
        [b"\0\0\0\0\x07", b"\0\0\0\0\0\0\0\0\x07", b"\x010123456789abcdef", b"\x03\x000123456789abcdef"];
    for wire in wires() {
        let mut record = wire.encode(&stamped(transfer())).unwrap();
        let cut = whole.iter().flat_map(|prefix| (1..=prefix.len()).map(|length| &prefix[..length]));
        for (body, cause) in cut.map(|body| (body, "cut off")).chain([(&b"\x03\x050123456789abcdefx"[..], "zlib")]) {
            record.body = Some(body.into());
            let error = wire.decode::<Event>(&record).unwrap_err();
            assert!(error.rule() == BrokenRule::Framing && error.expected().contains(cause), "{body:?}: {error}");
        }
    }
    let in_header = record(&transfer_json()).with_header("__value_schema_id", [1, 2, 3]);
    assert_eq!(fault(Wire::headers().decode::<Event>(&in_header)), " framing");
    // Neither spoils a record that can do without its id.
    known::<Event>(&Wire::headers(), &in_header.with_header("message-type", TransferRequestedV1::ID));
    other::<Event>(&Wire::headers(), &Record::new([0, 1]).with_header("message-type", "ships.sunk.v1"));
}

#[test]
fn a_contract_without_an_id_is_not_written() {
    let ids = SchemaIds::new();
    ids.set::<TransferRequestedV1>(7);
    let wire = Wire::headers().with_schema_ids(&ids);
    assert_eq!(fault(wire.encode(&stamped(payment()))), " framing");
    assert_eq!(fault(wire.clone().with_framing(Framing::Glue).encode(&stamped(transfer()))), " framing");
    assert_eq!(body(&wire.with_framing(Framing::None).encode(&stamped(payment())).unwrap()), payment_json());
}

#[test]
fn a_relay_keeps_a_later_id_only_within_its_registry() {
    let [ours, theirs] = [7, 70].map(|id| SchemaIds::new().set::<TransferRequestedV1>(id).clone());
    ours.insert(6, pushed("transfers.transfer.requested", "1.0"));
    ours.insert(8, pushed("transfers.transfer.requested", "1.9"));
    let [wire, bridge] = [ours, theirs].map(|ids| Wire::headers().with_schema_ids(&ids));
    let later = edited(transfer_json(), "/note", json!("new"));
    let message = known::<Event>(&wire, &bare(8, &later));
    assert_eq!(wire.encode(&message).unwrap().body, bare(8, &later).body);
    assert_eq!(bridge.encode(&message).unwrap().body, bare(70, &later).body);
    assert_eq!(wire.encode(&message.without_unknown_fields()).unwrap().body.unwrap()[..5], [0, 0, 0, 0, 7]);

    let earlier = record(&transfer_json()).with_header("__value_schema_id", [0, 0, 0, 0, 6]);
    let unframed = Wire::headers().encode(&known::<Event>(&wire, &earlier)).unwrap();
    assert_eq!(unframed.headers.get("__value_schema_id"), earlier.headers.get("__value_schema_id"));
    let relayed = wire.encode(&known::<Event>(&wire, &earlier)).unwrap();
    assert_eq!((relayed.headers.get("__value_schema_id"), relayed.body.as_ref().unwrap()[4]), (None, 7));
}

#[test]
fn a_relay_without_an_id_of_its_own_keeps_the_received_one() {
    let ids = SchemaIds::new();
    let [wire, bridge] = [&ids, &SchemaIds::new()].map(|ids| Wire::headers().with_schema_ids(ids));
    for (id, version) in [(6, "1.0"), (7, &TransferRequestedV1::INFO.version.to_string()), (8, "1.9")] {
        ids.insert(u32::from(id), pushed("transfers.transfer.requested", version));
        let message = known::<Event>(&wire, &bare(id, &transfer_json()));
        assert_eq!(wire.encode(&message).unwrap().body.unwrap()[..5], [0, 0, 0, 0, id]);
        assert_eq!(fault(bridge.encode(&message)), " framing");
        assert_eq!(fault(wire.encode(&message.map(|_| payment()))), " framing");
    }
}
