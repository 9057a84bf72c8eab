//! Messages to records and back.

mod channels;
mod cloudevents;
mod consuming;
mod dual;
mod envelope;
mod framing;
mod masstransit;
mod outbox;
mod own_envelope;
mod producing;
mod relay;
mod self_describing;
mod stored_events;
mod times;
mod traces;
mod untagged;
mod validate;

use event_contracts::wire::{Binding, Message, Other, Payload, Received, Record, Wire};
use event_contracts::{Contract, Error};
use event_contracts_tests::samples::payments::PaymentSettledV1;
use event_contracts_tests::samples::transfers::TransferRequestedV1;
use serde_json::{Value, json};

const ID: &str = "0194f3b0-1a2b-7c3d-8e4f-5a6b7c8d9e01";
const TRANSFER: &str = "6f1c2d3e-4a5b-4c6d-8e7f-901a2b3c4d5e";
const TRACEPARENT: &str = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-00";

/// Every way to write a message whose payload need not describe itself. `inline` is first.
fn wires() -> Vec<Wire> {
    let binary = [Binding::Kafka, Binding::Amqp, Binding::Nats, Binding::Mqtt];
    let binary = binary.map(|binding| Wire::cloudevents_binary("/bank", binding));
    [Wire::inline(), Wire::headers(), Wire::envelope("bank"), Wire::cloudevents("/bank")]
        .into_iter()
        .chain(binary)
        .collect()
}

fn read<C: Contract>(payload: &Value) -> C {
    C::from_json(payload.to_string().as_bytes()).unwrap()
}

fn transfer_json() -> Value {
    let amount = json!({"amountMinor": 12500, "currency": "EUR"});
    json!({"transferId": TRANSFER, "sourceAccountId": ID, "targetAccountId": ID, "amount": amount})
}

fn transfer() -> TransferRequestedV1 {
    read(&transfer_json())
}

fn payment_json() -> Value {
    json!({
        "schemaVersion": "1.1", "eventType": "refunded", "paymentId": ID,
        "amountMinor": 5, "currency": "EUR", "settledAt": "2030-01-01T00:00:00Z",
    })
}

fn payment() -> PaymentSettledV1 {
    read(&payment_json())
}

/// A message with every piece of metadata, none of it left to the clock.
fn stamped<T>(payload: T) -> Message<T> {
    Message::new(payload)
        .with_id(ID)
        .with_time("2030-03-01T09:15:00.25+01:00".parse().unwrap())
        .with_correlation_id("talk")
        .with_causation_id("cause")
        .with_tenant_id("Zürich \"AG\" 100%")
        .with_user_id("ada")
        .with_traceparent(TRACEPARENT)
}

fn envelope_json() -> Value {
    json!({
        "messageId": ID, "correlationId": "talk", "type": "Transfers.Transfer.Requested", "version": "1.0",
        "source": "bank", "timestamp": "2030-03-01T08:15:00Z", "data": transfer_json(), "metadata": {},
    })
}

/// `object` with the value at `pointer` set, or removed.
fn edited(mut object: Value, pointer: &str, value: impl Into<Option<Value>>) -> Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let members = object.pointer_mut(parent).unwrap().as_object_mut().unwrap();
    match value.into() {
        Some(value) => members.insert(key.to_owned(), value),
        None => members.remove(key),
    };
    object
}

fn record(body: &Value) -> Record {
    Record::new(body.to_string())
}

fn text(record: &Record) -> &str {
    str::from_utf8(record.body.as_ref().unwrap()).unwrap()
}

fn body(record: &Record) -> Value {
    serde_json::from_str(text(record)).unwrap()
}

fn headers(record: &Record) -> Vec<(&str, &str)> {
    record.headers.iter().map(|(name, value)| (name, str::from_utf8(value.unwrap()).unwrap())).collect()
}

#[track_caller]
fn known<T: Payload>(wire: &Wire, record: &Record) -> Message<T> {
    wire.decode(record).unwrap().known().expect("a known message")
}

#[track_caller]
fn other<T: Payload>(wire: &Wire, record: &Record) -> Other {
    let Received::Other(other) = wire.decode::<T>(record).unwrap() else { panic!("not Other: {record:?}") };
    other
}

/// The pointer and the rule of an error.
#[track_caller]
fn fault<T>(result: Result<T, Error>) -> String {
    let error = result.err().expect("an error");
    format!("{} {}", error.pointer(), error.rule())
}
