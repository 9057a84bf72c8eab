//! The bare payloads of an AsyncAPI system, which only their topics and their bodies name.

use event_contracts_tests::wire::Event;
use event_contracts_tests::wire::channels::home::{doors, levels};
use event_contracts_tests::wire::home::*;

use super::*;

/// The contract's id, or else why there is none.
fn verdict<T: Payload>(topic: &str, payload: Value) -> String {
    match Wire::inline().decode::<T>(&record(&payload).with_destination(topic)) {
        Ok(Received::Known(message)) => message.payload.contract().unwrap().id.to_owned(),
        Ok(Received::Other(other)) => other.reason().to_owned(),
        outcome => fault(outcome),
    }
}

#[test]
fn a_message_is_read_on_each_of_its_channels_and_sent_only_where_that_is_certain() {
    for topic in ["lamps.on", "lamps.off"] {
        assert_eq!(verdict::<Event>(topic, json!({"lamp": "hall"})), SwitchV1::ID);
    }
    assert_eq!(verdict::<Event>("audit", json!({})), DimmedV1::ID);
    let sent = |event: Event| Wire::headers().encode(&Message::new(event)).unwrap().destination().map(str::to_owned);
    assert_eq!(sent(SwitchV1::default().into()), None);
    assert_eq!(sent(DimmedV1::default().into()).unwrap(), "lamps.levels");
}

#[test]
fn a_literal_address_goes_before_one_with_parameters() {
    assert_eq!(verdict::<Event>("reply-lost", json!({})), GaveUpV1::ID);
    assert_eq!(verdict::<Event>("reply-7", json!({})), AnsweredV1::ID);
}

#[test]
fn the_body_decides_among_the_messages_of_a_topic_and_a_broken_one_passes_as_no_other() {
    for (payload, expected) in [
        (json!({"percent": 5, "lamp": "hall"}), DimmedV1::ID),
        (json!({"hue": 5, "lamp": "hall"}), TintedV1::ID),
        (json!({"hue": 5, "fade": true}), TintedV1::ID),
        (json!({"hue": 361}), "/hue maximum"),
        (json!({"hue": 5, "percent": 5}), " dispatch"),
    ] {
        assert_eq!(verdict::<Event>("lamps.levels", payload.clone()), expected, "{payload}");
        assert_eq!(verdict::<levels::Message>("retries", payload.clone()), expected, "{payload}");
    }
    let tie = levels::Message::from_json(br#"{"hue": 5, "percent": 5}"#).unwrap_err().to_string();
    assert!(tie.contains("tells home.dimmed.v1 from home.tinted.v1"), "{tie}");
}

#[test]
fn constants_tell_a_channels_messages_apart_at_every_level() {
    for (payload, expected) in [
        (json!({"type": "door", "how": "shut"}), ShutV1::ID),
        (json!({"type": "door", "how": "opened", "by": 7}), "/by type"),
        (json!({"type": "door", "how": "forced", "by": "x"}), "/how const"),
        (json!({"type": "bell", "times": 2}), RangV1::ID),
        (json!({"type": "window"}), "unknown type"),
    ] {
        assert_eq!(verdict::<doors::Message>("doors", payload.clone()), expected, "{payload}");
    }
    assert_eq!(doors::Message::from(ShutV1::default()).to_json().unwrap(), br#"{"type":"door","how":"shut"}"#);
    assert_eq!(doors::Message::try_from(Event::from(ShutV1::default())), Ok(ShutV1::default().into()));
    assert!(doors::Message::try_from(Event::from(SwitchV1::default())).is_err());
}

#[test]
fn the_correlation_id_is_where_the_document_says() {
    let wire = Wire::inline();
    let asked = known::<AskedV1>(&wire, &Record::new("{}").with_header("request_id", "r7"));
    assert_eq!(wire.encode(&asked.follow_up(AskedV1::default())).unwrap().headers.text("request_id"), Some("r7"));
    assert_eq!(known::<AnsweredV1>(&wire, &record(&json!({"ref": "r8"}))).metadata.correlation_id(), Some("r8"));
}
