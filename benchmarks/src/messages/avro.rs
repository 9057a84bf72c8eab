//! Reading and writing Avro, beside serde_avro_fast and apache-avro.

use std::hint::black_box;

use apache_avro::reader::datum::GenericDatumReader;
use chrono::{DateTime, Utc};
use event_contracts::{Avro, Contract};
use serde::{Deserialize, Serialize};
use serde_avro_fast::ser::SerializerConfig;
use serde_json::{Value, json};

use self::generated::pay::CardChargedV1;
use super::{keep, times};
use crate::table;

mod generated {
    event_contracts::include_contracts!("avro");
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct CardCharged {
    charge_id: String,
    order_id: String,
    customer_id: i64,
    merchant: String,
    amount: i64,
    fee: i64,
    currency: String,
    status: Status,
    #[serde(with = "chrono::serde::ts_milliseconds")]
    charged_at: DateTime<Utc>,
    attempt: i32,
    risk_score: f64,
    rate: f32,
    is_recurring: bool,
    is_test: bool,
    email: Option<String>,
    refusal: Option<String>,
    instalments: Option<i32>,
    tags: Vec<String>,
    card: Card,
    sequence: i64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Held,
    Taken,
    Refused,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Card {
    brand: String,
    expiry_year: i32,
}

fn charge() -> Value {
    json!({
        "chargeId": "ch_3PqK8w2eZvKYlo2C1x9TqLmN", "orderId": "2030-000184467", "customerId": 48_201_977,
        "merchant": "Corner Books", "amount": 4498, "fee": 92, "currency": "EUR", "status": "TAKEN",
        "chargedAt": "2030-01-31T08:00:00.250Z", "attempt": 1, "riskScore": 0.03, "rate": 1.5, "isRecurring": false,
        "isTest": false, "email": "ada@example.com", "instalments": 3, "tags": ["web", "first-order"],
        "card": {"brand": "visa", "expiryYear": 2033}, "sequence": 9_007_199_254_i64,
    })
}

/// A schema with its fields in reverse, one field more and one fewer, and the same charge in it.
fn another_writer() -> (String, Vec<u8>) {
    let (mut schema, mut charge) = (serde_json::from_str::<Value>(CardChargedV1::AVRO_SCHEMA).unwrap(), charge());
    let fields = schema["fields"].as_array_mut().unwrap();
    fields.retain(|field| field["name"] != "refusal");
    fields.push(json!({"name": "channel", "type": "string"}));
    fields.reverse();
    (charge["channel"], charge["chargedAt"]) = ("shop".into(), 1_896_076_800_250_i64.into());
    let (text, parsed) = (schema.to_string(), schema.to_string().parse().unwrap());
    (text, serde_avro_fast::to_datum_vec(&charge, &mut SerializerConfig::new(&parsed)).unwrap())
}

pub fn run() {
    let own = CardChargedV1::from_json(charge().to_string().as_bytes()).unwrap();
    let (datum, fast) = (own.to_avro().unwrap(), CardChargedV1::AVRO_SCHEMA.parse().unwrap());
    let peer: CardCharged = serde_avro_fast::from_datum_slice(&datum, &fast).unwrap();
    let config = std::cell::RefCell::new(SerializerConfig::new(&fast));
    // The peer gets a buffer that never has to grow, as ours has.
    let write = |peer: &CardCharged| serde_avro_fast::to_datum(peer, Vec::with_capacity(512), &mut config.borrow_mut());
    assert_eq!(write(&peer).unwrap(), datum);

    let (writer, other) = another_writer();
    let reader = CardChargedV1::reader_for(&writer).unwrap();
    let schemas = [&writer, CardChargedV1::AVRO_SCHEMA].map(|text| apache_avro::Schema::parse_str(text).unwrap());
    let apache = GenericDatumReader::builder(&schemas[0]).reader_schema(&schemas[1]).build().unwrap();
    let resolve = |mut datum: &[u8]| apache_avro::from_value::<CardCharged>(&apache.read_value(&mut datum).unwrap());
    assert_eq!((reader.read(&other).unwrap(), write(&resolve(&other).unwrap()).unwrap()), (own.clone(), datum.clone()));

    let [read, peer_read, written, peer_written, resolved, peer_resolved] = times([
        &|| keep(CardChargedV1::from_avro(black_box(&datum))),
        &|| keep(serde_avro_fast::from_datum_slice::<CardCharged>(black_box(&datum), &fast)),
        &|| keep(black_box(&own).to_avro()),
        &|| keep(write(black_box(&peer))),
        &|| keep(reader.read(black_box(&other))),
        &|| keep(resolve(black_box(&other))),
    ]);
    table(&[&format!("Avro, 20 fields in {} B", datum.len()), "Time", "Peer", "Its time", "Faster by"]);
    for (label, own, name, peer) in [
        ("`from_avro`", read, "serde_avro_fast", peer_read),
        ("`to_avro`", written, "serde_avro_fast", peer_written),
        ("Another writer's schema", resolved, "apache-avro", peer_resolved),
    ] {
        println!("| {label} | {:.0} ns | {name} | {:.0} ns | {:.2}x |", own * 1e3, peer * 1e3, peer / own);
    }
}
