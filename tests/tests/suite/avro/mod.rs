//! Contracts in Avro. `.ci/avro` holds the same code to fastavro.

mod commands;
mod gate;
mod hostile;
mod input;
mod reading;
mod wire;

use event_contracts::{Avro, Contract, Error};
use event_contracts_base::avro::Schema;
use event_contracts_tests::avro::shop::OrderPlacedV2;
use serde_json::{Value, json};

const ID: &str = "0194f3b0-1a2b-7c3d-8e4f-5a6b7c8d9e01";

fn order() -> OrderPlacedV2 {
    let total = json!({"amountMinor": 1250, "currency": "EUR"});
    let order = json!({"orderId": ID, "placedAt": "2030-01-01T00:00:00.250Z", "total": total, "status": "PAID"});
    OrderPlacedV2::from_json(order.to_string().as_bytes()).unwrap()
}

/// The same as Avro writes a default.
fn order_value() -> Value {
    let total = json!({"amountMinor": 1250, "currency": "EUR"});
    json!({"orderId": ID, "placedAt": 1_893_456_000_250_i64, "total": total, "status": "PAID"})
}

fn schema_of<T: Avro>() -> Value {
    serde_json::from_str(T::AVRO_SCHEMA).unwrap()
}

/// The datum of a value that is written as a default is.
fn datum(schema: &Value, value: &Value) -> Vec<u8> {
    Schema::from_text(&schema.to_string(), &[]).unwrap().encode_default(Schema::ROOT, value).unwrap()
}

fn record(name: &str, fields: Value) -> Value {
    json!({"type": "record", "name": name, "fields": fields})
}

fn read<T: Avro>(writer: &Value, value: &Value) -> Result<T, Error> {
    T::reader_for(&writer.to_string())?.read(&datum(writer, value))
}

/// The pointer and the rule of an error.
#[track_caller]
fn fault<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    let error = result.unwrap_err();
    format!("{} {}", error.pointer(), error.rule())
}
