//! Two majors of one event: publishing both, taking one, and reading the old as the new.

use std::collections::HashSet;

use own::transfers::{TransferFailedV1, TransferRequestedV1 as V1, TransferRequestedV2 as V2};

use super::*;
use crate::support::Folder;

/// Generated here, since only the crate that owns a type may give it conversions.
mod own {
    event_contracts::contracts!(["transfers.*"]);
}

impl From<V1> for V2 {
    fn from(old: V1) -> Self {
        let [source, target] = [old.source_account_id, old.target_account_id].map(|id| json!({"accountId": id}));
        read(&json!({"transferId": old.transfer_id, "source": source, "target": target, "amount": old.amount}))
    }
}

impl TryFrom<V2> for V1 {
    type Error = &'static str;

    fn try_from(new: V2) -> Result<Self, Self::Error> {
        let mut old: Self = read(&transfer_json());
        (old.transfer_id, old.amount) = (new.transfer_id, new.amount);
        new.speed.map_or(Ok(old), |_| Err("version 1 has no speed"))
    }
}

impl From<V2> for TransferFailedV1 {
    fn from(new: V2) -> Self {
        read(&json!({"transferId": new.transfer_id, "reason": "account-closed"}))
    }
}

/// The conventions that keep a dedupe key beside the payload.
fn with_metadata() -> Vec<Wire> {
    wires().into_iter().skip(1).collect()
}

fn message() -> Message<V2> {
    Message::new(read::<V1>(&transfer_json()).into())
}

fn copies(wire: &Wire) -> [Record; 2] {
    wire.encode_dual::<V2, V1, _>(&message()).unwrap()
}

#[test]
fn the_copies_have_their_own_ids_and_share_the_rest() {
    for (wire, message) in with_metadata().iter().flat_map(|wire| [(wire, message()), (wire, message().with_id(17))]) {
        let records = wire.encode_dual::<V2, V1, _>(&message).unwrap();
        assert_eq!(wire.encode_dual::<V2, V1, _>(&message).unwrap(), records);
        assert_eq!(records.each_ref().map(|record| record.key.as_deref()), [Some(TRANSFER.as_bytes()); 2]);
        let (new, old) = (known::<V2>(wire, &records[0]).metadata, known::<V1>(wire, &records[1]).metadata);
        assert_eq!(new.id(), message.metadata.id());
        assert_ne!(new.id(), old.id());
        assert_eq!([new.correlation_id(), old.correlation_id()], [message.metadata.correlation_id(); 2]);
        // The event keeps its key when dual-publishing starts between two tries of an outbox.
        let alone = known::<V2>(wire, &wire.encode(&message).unwrap()).metadata;
        assert_eq!(HashSet::from([new.dedupe_key(), old.dedupe_key(), alone.dedupe_key()]).len(), 1);
    }
}

#[test]
fn a_failure_gives_neither_record() {
    let mut instant = message();
    instant.payload.speed = Some("instant".parse().unwrap());
    let error = Wire::headers().encode_dual::<V2, V1, _>(&instant).unwrap_err();
    assert_eq!(
        (error.contract(), error.expected()),
        (Some(V1::ID), "a payload that converts (version 1 has no speed)")
    );
    let mut invalid = message();
    invalid.payload.source.iban = Some(String::new());
    assert_eq!(fault(Wire::headers().encode_dual::<V2, V1, _>(&invalid)), "/source/iban pattern");
    assert_eq!(fault(Wire::headers().encode_dual::<V2, V2, _>(&message())), " dual");
    assert_eq!(fault(Wire::headers().encode_dual::<V2, TransferFailedV1, _>(&message())), " dual");
}

#[test]
fn a_copy_is_skipped_only_if_the_consumer_takes_its_sibling() {
    for wire in with_metadata() {
        let ([new, old], takes_old) = (copies(&wire), wire.clone().taking::<V1>());
        assert_eq!(takes_old.decode::<V1>(&new), Ok(Received::Skipped));
        assert_eq!(takes_old.decode::<own::Event>(&new), Ok(Received::Skipped));
        known::<V1>(&takes_old, &old);
        // The consumer states nothing, or the copy has no sibling.
        other::<V1>(&wire, &new);
        other::<V1>(&wire.clone().taking::<TransferFailedV1>(), &new);
        other::<V1>(&takes_old, &wire.encode(&message()).unwrap());
        other::<V1>(&takes_old, &wire.encode(&known::<V2>(&wire, &new)).unwrap());
        // Stating both must not skip both.
        let takes_new = takes_old.taking::<V2>();
        assert_eq!(takes_new.decode::<own::Event>(&old), Ok(Received::Skipped));
        known::<own::Event>(&takes_new, &new);

        let mut broken = old.clone();
        broken.body = Some(text(&old).replace("EUR", "bad").into());
        assert_eq!(takes_new.decode::<own::Event>(&broken), Ok(Received::Skipped));
    }
}

#[test]
fn old_messages_are_read_as_the_latest() {
    struct Amount(i64);
    impl From<V1> for Amount {
        fn from(old: V1) -> Self {
            Self(old.amount.amount_minor)
        }
    }
    impl From<V2> for Amount {
        fn from(new: V2) -> Self {
            Self(-new.amount.amount_minor)
        }
    }
    for wire in with_metadata() {
        let latest = copies(&wire).map(|record| wire.decode_latest::<V2>(&record).unwrap().known().unwrap());
        assert_eq!(latest.each_ref().map(|message| &message.payload), [&message().payload; 2]);
        assert_eq!(latest.each_ref().map(|message| message.metadata.version().unwrap().major), [2, 1]);
        assert_eq!(known::<V2>(&wire, &wire.encode(&latest[1]).unwrap()).metadata.version(), Some(V2::VERSION));
        let amount = |record| wire.decode_into::<(V1, V2), Amount>(&record).unwrap().known().unwrap().payload.0;
        assert_eq!(copies(&wire).map(amount), [-12500, 12500]);
        assert!(matches!(wire.decode_latest::<V2>(&wire.encode(&stamped(payment())).unwrap()), Ok(Received::Other(_))));
    }
}

#[test]
fn a_missing_conversion_is_a_compile_error() {
    let main = r#"
        event_contracts::contracts!();
        impl From<a::BV2> for a::BV3 { fn from(_: a::BV2) -> Self { Self::default() } }
        fn main() { let _ = event_contracts::wire::Wire::headers().decode_latest::<a::BV3>(&Default::default()); }"#;
    let schemas = (1..=3).map(|major| (format!("contracts/a.b.v{major}.json"), r#"{"properties": {"n": {}}}"#));
    let folder = Folder::with(schemas.chain([("src/main.rs".to_owned(), main)]));
    folder.make_crate("missing-conversion", "2024", "[dependencies]\nevent-contracts = { $RUNTIME }");
    folder.cargo("build").exits(101).says("not every major in `((BV1, BV2), BV3)` converts to `BV3`");
    folder.write("src/main.rs", format!("{main}\n{}", main.lines().nth(2).unwrap().replace("BV2", "BV1")));
    folder.cargo("build").exits(0);
}

#[test]
fn stored_copies_are_still_one_event() {
    for wire in with_metadata() {
        let stored = serde_json::to_string(&wire.encode_dual::<V2, V1, _>(&message().with_tenant_id("acme")).unwrap());
        let records: [Record; 2] = serde_json::from_str(&stored.unwrap()).unwrap();
        let [new, old] = records.each_ref().map(|record| known::<own::Event>(&wire, record).metadata);
        assert_eq!((new.dedupe_key(), old.tenant_id()), (old.dedupe_key(), Some("acme")));
        assert_eq!(wire.taking::<V1>().decode::<V1>(&records[0]), Ok(Received::Skipped));
    }
}

#[test]
fn unknown_fields_are_not_lost_on_the_way_to_another_major() {
    let wire = Wire::headers();
    let newer = edited(transfer_json(), "/fee", json!(250));
    let received = record(&newer).with_header("message-type", V1::ID).with_header("message-id", ID);
    let [_, old] = wire.encode_dual::<V2, V1, _>(&known::<V1>(&wire, &received)).unwrap();
    assert_eq!(body(&old), newer);
    let converted = wire.decode_latest::<V2>(&received).unwrap().known().unwrap();
    assert_eq!(fault(wire.encode(&converted)), " unknownFields");
    assert_eq!(
        fault(wire.encode_dual::<V2, V1, _>(&converted.map(|mut new| {
            new.amount.amount_minor += 1;
            new
        }))),
        " unknownFields"
    );
}

#[test]
fn payloads_with_no_field_for_their_dedupe_key_are_refused_where_headers_may_be_stripped() {
    for wire in [Wire::inline(), Wire::hybrid()] {
        assert_eq!(fault(wire.encode_dual::<V2, V1, _>(&message())), " dual");
    }
}
