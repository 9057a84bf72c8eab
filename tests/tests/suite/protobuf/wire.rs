//! Protobuf under each convention.

use event_contracts::wire::{Binding, OtherReason};

use super::*;

fn wires() -> [Wire; 5] {
    let binary = |binding| Wire::cloudevents_binary("/shop", binding);
    [Wire::headers(), Wire::inline(), Wire::cloudevents("/shop"), binary(Binding::Kafka), binary(Binding::Nats)]
}

fn named(body: impl Into<Vec<u8>>) -> Record {
    Record::new(body).with_header("message-type", OrderPlacedV2::ID).with_header("message-id", "m-1")
}

/// Field 15, which no version here has.
const LATER_FIELD: &[u8] = b"\x78\x07";

#[test]
fn the_bytes_are_protobufs_own() {
    let invoice =
        InvoiceSentV1 { invoice_id: "i".into(), total: Some(Money { amount_minor: 150, ..Money::default() }) };
    assert_eq!(invoice.to_protobuf().unwrap(), b"\x0a\x01i\x12\x03\x08\x96\x01");
    assert_eq!(InvoiceSentV1::from_protobuf(b"\x0a\x01i\x12\x03\x08\x96\x01").unwrap(), invoice);
    assert_eq!((InvoiceSentV1::ID, OrderPlacedV3::VERSION.major), ("billing.invoice-sent.v1", 3));
    assert_eq!(<InvoiceSentV1 as event_contracts::prost::Name>::full_name(), "billing.v1.InvoiceSent");

    let record = Wire::headers().encode(&Message::new(order())).unwrap();
    assert_eq!(record.body, order().to_protobuf().ok());
    assert_eq!((record.key.as_deref(), record.destination()), (Some(&b"o-1"[..]), Some("orders")));
    assert_eq!(record.headers.text("content-type"), Some("application/x-protobuf"));
    let record = Wire::headers().encode(&Message::new(invoice)).unwrap();
    assert_eq!(record.headers.text("content-type"), Some("application/protobuf"));
}

#[test]
fn one_event_mixes_formats_under_every_convention_that_carries_bytes() {
    let json = OrderPlacedV1::from_json(br#"{"orderId": "o-1"}"#).unwrap();
    let events =
        [Event::from(order()), json.into(), OrderPlacedV3 { order_id: 7 }.into(), InvoicePaidV1::default().into()];
    for (wire, event) in wires().iter().flat_map(|wire| events.iter().map(move |event| (wire, event))) {
        let record = wire.encode(&Message::new(event.clone())).unwrap();
        let row: Record = serde_json::from_str(&serde_json::to_string(&record).unwrap()).unwrap();
        let read = known::<Event>(wire, &row);
        assert_eq!((&read.payload, &wire.encode(&read).unwrap()), (event, &record), "{wire:?}");
        assert_eq!(&serde_json::from_str::<Event>(&serde_json::to_string(event).unwrap()).unwrap(), event);
    }
    let structured = Wire::cloudevents("/shop").encode(&Message::new(OrderPlacedV3 { order_id: 7 })).unwrap();
    let event: serde_json::Value = serde_json::from_slice(&structured.body.unwrap()).unwrap();
    assert_eq!((&event["data_base64"], event.get("data")), (&"CAc=".into(), None));
}

#[test]
fn a_channels_json_is_not_taken_for_bytes() {
    use event_contracts_tests::protobuf::{channels, sensors};
    let message = channels::sensors::Message::from(sensors::ReadingV1 { at: None, value: 1.5 });
    assert_eq!(channels::sensors::Message::from_json(&message.to_json().unwrap()).unwrap(), message);
    let error = sensors::ReadingV1::from_json(br#"{"value": 1.5}"#).unwrap_err();
    assert!(error.to_string().contains("Protobuf as a base64 string"), "{error}");
}

#[test]
fn a_convention_without_bytes_says_so() {
    for wire in [Wire::envelope("shop"), Wire::hybrid()] {
        let error = wire.encode(&Message::new(order())).unwrap_err();
        assert!(error.rule() == BrokenRule::Codec && error.to_string().contains("can carry Protobuf"), "{error}");
    }
    let envelope = Record::new(r#"{"messageId": "1", "type": "Orders.OrderPlaced", "version": "2.0", "data": "CAc="}"#);
    assert_eq!(Wire::envelope("shop").decode::<Event>(&envelope).unwrap_err().rule(), BrokenRule::Codec);
    let json = named(r#"{"orderId": "o-1"}"#).with_header("content-type", "application/json");
    assert_eq!(Wire::headers().decode::<Event>(&json).unwrap_err().rule(), BrokenRule::Codec);
    let mislabelled = named(order().to_protobuf().unwrap()).with_header("content-type", "application/json");
    assert_eq!(known::<OrderPlacedV2>(&Wire::headers(), &mislabelled).payload, order());
}

#[test]
fn unknown_records_are_parked_and_broken_ones_refused() {
    let later = named(*b"\xff\xfe").with_header("message-type", "orders.order-placed.v9");
    for wire in [Wire::headers(), Wire::inline()] {
        let record = later.clone().with_header("content-type", "application/protobuf");
        let Ok(Received::Other(other)) = wire.decode::<Event>(&record) else { panic!("{wire:?}") };
        assert_eq!((other.reason(), other.park("parked").body), (OtherReason::UnknownMajor, later.body.clone()));
    }
    let broken = named(*b"\x0a\x06secre\xff");
    let error = Wire::headers().decode::<Event>(&broken).unwrap_err();
    assert_eq!((error.rule(), error.contract()), (BrokenRule::Syntax, Some(OrderPlacedV2::ID)));
    assert!(error.to_string().contains("OrderPlaced.order_id") && !error.to_string().contains("secre"), "{error}");
    assert_eq!(broken.dead_letter("dead", &error).body, broken.body);
}

#[test]
fn a_relay_loses_no_unknown_field() {
    let own = order().to_protobuf().unwrap();
    // At the top, inside a line, inside a well-known type, and inside the entry of a map.
    let later = [LATER_FIELD, b"\x1a\x02\x78\x07", b"\x2a\x02\x78\x07", b"\x32\x05\x0a\x01c\x78\x07"];
    for (body, wire) in later.iter().flat_map(|later| wires().map(|wire| ([&own, *later].concat(), wire))) {
        let mut message = known::<OrderPlacedV2>(&Wire::headers(), &named(body.clone()));
        let relayed = known::<OrderPlacedV2>(&wire, &wire.encode(&message).unwrap());
        assert_eq!(Wire::headers().encode(&relayed).unwrap().body, Some(body));
        message.payload.order_id.push('2');
        assert_eq!(wire.encode(&message).unwrap_err().rule(), BrokenRule::UnknownFields);
        let given_up = wire.encode(&message.clone().without_unknown_fields()).unwrap();
        assert_eq!(known::<OrderPlacedV2>(&wire, &given_up).payload, message.payload);
    }
    // prost keeps an unknown value of an enum, so such a message may be changed.
    let mut message = known::<OrderPlacedV2>(&Wire::headers(), &named(*b"\x20\x09"));
    message.payload.order_id.push('x');
    assert_eq!(Wire::headers().encode(&message).unwrap().body.unwrap(), b"\x0a\x01x\x20\x09");
}

#[derive(Clone)]
struct Order(OrderPlacedV2);

impl From<Order> for OrderPlacedV2 {
    fn from(order: Order) -> Self {
        order.0
    }
}

impl TryFrom<Order> for OrderPlacedV1 {
    type Error = event_contracts::Error;

    fn try_from(order: Order) -> Result<Self, Self::Error> {
        Self::from_json(serde_json::json!({"orderId": order.0.order_id}).to_string().as_bytes())
    }
}

#[test]
fn a_topic_moves_from_json_to_protobuf_by_publishing_both() {
    for wire in [Wire::headers(), Wire::cloudevents_binary("/shop", Binding::Kafka)] {
        let [new, old] = wire.encode_dual::<OrderPlacedV2, OrderPlacedV1, _>(&Message::new(Order(order()))).unwrap();
        assert_eq!(
            (new.body.clone(), old.body.as_deref()),
            (order().to_protobuf().ok(), Some(&br#"{"orderId":"o-1"}"#[..]))
        );
        let types = [&new, &old].map(|record| record.headers.text("content-type").unwrap());
        assert_eq!((types, &new.key), (["application/x-protobuf", "application/json"], &old.key));
        let keys = [&new, &old].map(|record| known::<Event>(&wire, record).metadata.dedupe_key().map(str::to_owned));
        assert!(keys[0].is_some() && keys[0] == keys[1]);
        assert_eq!(wire.clone().taking::<OrderPlacedV2>().decode::<Event>(&old), Ok(Received::Skipped));
    }
    let body = [&order().to_protobuf().unwrap(), LATER_FIELD].concat();
    let received = known::<OrderPlacedV2>(&Wire::headers(), &named(body.clone())).map(Order);
    assert_eq!(Wire::headers().encode_dual::<OrderPlacedV2, OrderPlacedV1, _>(&received).unwrap()[0].body, Some(body));
}

#[test]
fn required_fields_are_required_and_depth_is_bounded() {
    let pointer = |bytes| odd::LegacyV1::from_protobuf(bytes).map(drop).map_err(|error| error.pointer().to_owned());
    assert_eq!(pointer(b"\x0a\x02\x08\x05\x1b\x20\x01\x1c"), Ok(()));
    assert_eq!(pointer(b""), Err("/type".into()));
    assert_eq!(pointer(b"\x0a\x00"), Err("/type/match".into()));
    assert_eq!(pointer(b"\x0a\x02\x08\x05\x1b\x1c"), Err("/item/self".into()));
    assert_eq!(odd::LegacyV1::from_protobuf(b"\x0a\x02\x08\x05").unwrap().partition_key().as_deref(), Some("5"));

    let nested = |levels| {
        let wrap = |inner, _| odd::LegacyV1 { next: Some(Box::new(inner)), ..Default::default() };
        (0..levels).fold(odd::LegacyV1::default(), wrap)
    };
    assert_eq!(odd::LegacyV1::from_protobuf(&nested(99).to_protobuf().unwrap()).unwrap(), nested(99));
    assert_eq!(nested(100).to_protobuf().unwrap_err().rule(), BrokenRule::Depth);
}

#[test]
fn damaged_bytes_are_refused_or_relayed_whole() {
    let (wire, own, mut rng) = (Wire::headers(), order().to_protobuf().unwrap(), fastrand::Rng::with_seed(18));
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut body = own[..rng.usize(1..=own.len())].to_vec();
        (0..rng.usize(..3)).for_each(|_| *rng.choice(&mut body).unwrap() = rng.u8(4..));
        let Ok(Received::Known(message)) = wire.decode::<OrderPlacedV2>(&named(body.clone())) else { continue };
        let relayed = wire.encode(&message).unwrap().body.unwrap();
        assert_eq!((relayed.len(), OrderPlacedV2::from_protobuf(&relayed)), (body.len(), Ok(message.payload)));
        accepted += 1;
    }
    assert!(accepted > 100, "{accepted}");
}
