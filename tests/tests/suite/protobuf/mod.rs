//! Contracts in Protobuf, and with them the wire's handling of bytes.

mod commands;
mod framing;
mod gate;
mod loading;
mod registry;
mod wire;

use event_contracts::wire::{Message, Payload, Received, Record, Wire};
use event_contracts::{BrokenRule, Contract, Protobuf};
use event_contracts_tests::protobuf::billing::{InvoicePaidV1, InvoiceSentV1};
use event_contracts_tests::protobuf::orders::order_placed_v2::Line;
use event_contracts_tests::protobuf::orders::order_placed_v2::order_placed::{Payment, Status};
use event_contracts_tests::protobuf::orders::{OrderPlacedV1, OrderPlacedV2, OrderPlacedV3};
use event_contracts_tests::protobuf::proto::shared_money::Money;
use event_contracts_tests::protobuf::{Event, odd};

use crate::support::Folder;

fn order() -> OrderPlacedV2 {
    OrderPlacedV2 {
        order_id: "o-1".into(),
        total: Some(Money { amount_minor: 1250, currency: "EUR".into() }),
        lines: vec![Line { sku: "pen".into(), quantity: 2 }],
        status: Status::Paid.into(),
        placed_at: Some(event_contracts::prost_types::Timestamp { seconds: 1_900_000_000, nanos: 0 }),
        labels: [("a".into(), "1".into()), ("b".into(), "2".into())].into(),
        payment: Some(Payment::Card("4242".into())),
    }
}

#[track_caller]
fn known<T: Payload + std::fmt::Debug>(wire: &Wire, record: &Record) -> Message<T> {
    match wire.decode(record) {
        Ok(Received::Known(message)) => message,
        other => panic!("{other:?} under {wire:?}"),
    }
}

/// A proto3 file in the package `shop`.
fn proto(declarations: &str) -> String {
    format!("syntax = \"proto3\";\npackage shop;\n{declarations}\n")
}
