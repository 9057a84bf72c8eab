//! `hybrid` and `inline`, where the payload has the last word.

use event_contracts::Version;
use event_contracts_tests::samples;
use event_contracts_tests::wire::Event;
use event_contracts_tests::wire::billing::{InvoiceIssuedV1, InvoiceIssuedV2, InvoiceVoidedV1};
use event_contracts_tests::wire::users::UserCreatedV1;

use super::*;

/// The id of the contract, or why there is none.
fn verdict(wire: &Wire, record: &Record) -> String {
    match wire.route::<Event>(record) {
        Ok(Received::Known(message)) => message.payload.id.to_owned(),
        Ok(Received::Other(other)) => other.reason().to_string(),
        outcome => fault(outcome),
    }
}

pub(super) fn user(event_type: &str, version: &str) -> Value {
    json!({"name": "Ada", "eventId": "e1", "eventType": event_type, "eventVersion": version})
}

#[test]
fn hybrid_copies_its_headers_from_the_payload_and_decodes_without_them() {
    let payload = edited(edited(payment_json(), "/schemaVersion", json!("1.4")), "/eventType", json!("reversed"));
    let wire = Wire::hybrid();
    let sent = wire.encode(&Message::new(read::<PaymentSettledV1>(&payload))).unwrap();
    assert!(headers(&sent).ends_with(&[("X-Schema-Version", "1.4"), ("X-Event-Type", "reversed")]));

    let lying = sent.clone().with_header("x-schema-version", "2.0").with_header("X-Event-Type", "captured");
    let lying = lying.with_header("message-version", "9").with_header("occurred-at", b"\xff");
    for record in [lying, record(&payload).with_destination("payments"), record(&payload)] {
        let message = known::<samples::Event>(&wire, &record);
        assert_eq!(message.metadata.version(), Some(Version::new(1, 4)));
        assert_eq!(body(&wire.encode(&message).unwrap()), payload);
    }
    let newer = record(&edited(payload, "/schemaVersion", json!("2.0"))).with_header("X-Schema-Version", "1.0");
    assert_eq!(other::<PaymentSettledV1>(&wire, &newer).reason(), "unknown major version");
}

#[test]
fn hybrid_is_named_by_the_consumer_or_the_topic() {
    let (wire, second) = (Wire::hybrid(), record(&json!({"totalMinor": 1, "schemaVersion": 2})));
    let first = record(&json!({"total": 1, "schemaVersion": 1})).with_destination("billing");
    assert_eq!(verdict(&wire, &second.clone().with_destination("billing")), InvoiceIssuedV2::ID);
    assert_eq!(verdict(&wire, &second.clone().with_destination("elsewhere")), "unknown type");
    // Two events share this topic and major.
    assert_eq!(verdict(&wire, &first), " dispatch");
    assert_eq!(verdict(&wire, &first.clone().with_header("message-type", InvoiceIssuedV1::ID)), InvoiceIssuedV1::ID);
    assert_eq!(verdict(&wire, &first.clone().with_header("message-type", "billing.paid.v1")), "unknown type");
    let named = wire.clone().for_event::<InvoiceIssuedV1>();
    assert_eq!([verdict(&named, &first), verdict(&named, &second)], [InvoiceIssuedV1::ID, InvoiceIssuedV2::ID]);
    known::<InvoiceIssuedV1>(&wire, &first.with_destination("retries"));
    assert_eq!(fault(wire.decode::<InvoiceIssuedV1>(&record(&json!({"total": 1})))), "/schemaVersion required");

    for (destination, expected) in [("devices/7/state/fan", "devices.ping.v1"), ("devices/7/other/fan", "unknown type")]
    {
        assert_eq!(verdict(&wire, &Record::new("{}").with_destination(destination)), expected);
    }
}

#[test]
fn hybrid_refuses_to_write_what_no_reader_could_dispatch() {
    assert_eq!(fault(Wire::hybrid().encode(&Message::new(transfer()))), " hybrid");
    let voided = Message::new(read::<InvoiceVoidedV1>(&json!({"schemaVersion": "2.0"})));
    assert_eq!(fault(Wire::hybrid().encode(&voided)), "/schemaVersion version");
}

#[test]
fn a_type_of_ones_own_is_dual_published_under_hybrid() {
    #[derive(Clone)]
    struct Invoice(i64);
    impl From<Invoice> for InvoiceIssuedV1 {
        fn from(invoice: Invoice) -> Self {
            read(&json!({"schemaVersion": 1, "total": invoice.0}))
        }
    }
    impl From<Invoice> for InvoiceIssuedV2 {
        fn from(invoice: Invoice) -> Self {
            read(&json!({"schemaVersion": 2, "totalMinor": invoice.0 * 100}))
        }
    }
    let wire = Wire::hybrid().taking::<InvoiceIssuedV1>();
    let [new, old] = wire.encode_dual::<InvoiceIssuedV2, InvoiceIssuedV1, _>(&Message::new(Invoice(3))).unwrap();
    assert_eq!([&new, &old].map(|record| record.headers.text("X-Schema-Version").unwrap()), ["2", "1"]);
    assert_eq!(wire.decode::<InvoiceIssuedV1>(&new), Ok(Received::Skipped));
    assert_eq!(known::<InvoiceIssuedV1>(&wire, &old).payload.total, 3);
    // With its headers stripped, it no longer says that it has a sibling.
    other::<InvoiceIssuedV1>(&wire, &record(&body(&new)));
    let keys = [&new, &old].map(|copy| body(copy)["eventId"].as_str().map(str::to_owned));
    assert!(keys[0].is_some() && keys[0] == keys[1]);
}

#[test]
fn inline_constants_select_the_contract() {
    let login = |version| json!({"actors": [], "meta": {"version": version, "type": "audit/login"}});
    for (payload, expected) in [
        (user("UserCreated", "1.3"), "users.user-created.v1"),
        (user("UserCreated", "2.0"), "users.user-created.v2"),
        (user("UserCreated", "3.0"), "unknown major version"),
        (user("usercreated", "1.0"), "unknown type"),
        (login(1), "audit.login.v1"),
        (login(2), "unknown major version"),
        (edited(login(1), "/eventType", json!("other")), "audit.login.v1"),
        (json!({}), " dispatch"),
    ] {
        assert_eq!(verdict(&Wire::inline(), &record(&payload)), expected, "{payload}");
    }
    let wire = Wire::inline();
    let mislabelled = record(&user("UserCreated", "1.0")).with_header("message-type", "audit.login.v1");
    assert_eq!(verdict(&wire, &mislabelled), UserCreatedV1::ID);
    assert_eq!(verdict(&wire, &Record::new(r#"{"eventType": "Unknown", "#)), " syntax");
    assert_eq!(fault(wire.decode::<Event>(&record(&user("UserCreated", "2.0")))), "/fullName required");
    assert_eq!(fault(wire.decode::<Event>(&record(&user("UserCreated", "new")))), "/eventVersion const");
    assert_eq!(other::<UserCreatedV1>(&wire, &record(&user("UserDeleted", "1.0"))).reason(), "unknown type");
}

#[test]
fn hybrid_refuses_a_version_that_is_none() {
    let wire = Wire::hybrid();
    for version in ["banana", ""] {
        let payload = json!({"schemaVersion": version});
        let labelled = record(&payload).with_header("X-Schema-Version", "1.0");
        assert_eq!(fault(wire.decode::<InvoiceVoidedV1>(&labelled)), "/schemaVersion version");
        assert_eq!(fault(wire.encode(&Message::new(read::<InvoiceVoidedV1>(&payload)))), "/schemaVersion version");
    }
}

#[test]
fn hybrid_routes_by_its_two_headers_without_the_body() {
    let wire = Wire::hybrid();
    let unread = |version| Record::new("not JSON").with_header("X-Schema-Version", version);
    let typed = |version, name| unread(version).with_header("X-Event-Type", name);
    assert_eq!(verdict(&wire, &typed("2.3", "UserCreated")), "users.user-created.v2");
    assert_eq!(verdict(&wire, &typed("3.0", "UserCreated")), "unknown major version");
    assert_eq!(verdict(&wire, &typed("1.0", "UserDeleted").with_destination("users")), "unknown type");
    assert_eq!(verdict(&wire, &unread("2").with_destination("billing")), InvoiceIssuedV2::ID);
    let routed = wire.route::<samples::Event>(&typed("1.4", "refunded").with_destination("payments")).unwrap();
    assert_eq!(routed.known().unwrap().metadata.version(), Some(Version::new(1, 4)));

    // Where the headers cannot tell, the body does.
    let versioned = |payload, version| record(&payload).with_header("X-Schema-Version", version);
    assert_eq!(verdict(&wire, &versioned(user("UserCreated", "2.0"), "2.0")), "users.user-created.v2");
    assert_eq!(verdict(&wire, &versioned(user("UserCreated", "2.0"), "new")), "users.user-created.v2");
    let deleted = versioned(user("UserDeleted", "1.0"), "1.0");
    assert!(matches!(wire.route::<UserCreatedV1>(&deleted), Ok(Received::Other(_))));
}
