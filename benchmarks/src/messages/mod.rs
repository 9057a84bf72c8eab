//! Reading and writing messages, beside typify's types and the jsonschema crate.

mod avro;
mod features;
mod framing;
mod inputs;
mod peers;
mod timing;

use std::collections::BTreeMap;
use std::hint::black_box;

use event_contracts::Contract;
use event_contracts::wire::{Binding, Message, Payload, Record, Wire};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::peers::{Validating, typified};
use self::timing::{keep, times};
use crate::{estate, sized, table};

pub const SCHEMA: &str = include_str!("../../contracts/shop.order-placed.v1.json");

mod fifty {
    event_contracts::include_contracts!("fifty");
}

mod five_hundred {
    event_contracts::include_contracts!("five_hundred");
}

mod others {
    event_contracts::include_contracts!("others");
}

mod topic_of_two {
    event_contracts::include_contracts!("topic_of_two");
}

mod topic_of_many {
    event_contracts::include_contracts!("topic_of_many");
}

mod cases {
    include!(concat!(env!("OUT_DIR"), "/cases.rs"));
}

pub fn usual_envelope() -> String {
    inputs::envelope(&inputs::order(3), false)
}

/// The times to read a payload with `from_json`, plain serde, and typify on serde_json and on sonic-rs.
/// Then those to write it with `to_json`, and typify on the same two.
fn pair<Own: Contract, Peer: Serialize + DeserializeOwned>(
    label: &'static str,
    json: String,
) -> (&'static str, [f64; 7]) {
    let json = json.as_bytes();
    let (own, peer) = (Own::from_json(json).unwrap(), serde_json::from_slice::<Peer>(json).unwrap());
    let times = times([
        &|| keep(Own::from_json(black_box(json))),
        &|| keep(serde_json::from_slice::<Own>(black_box(json))),
        &|| keep(serde_json::from_slice::<Peer>(black_box(json))),
        &|| keep(sonic_rs::from_slice::<Peer>(black_box(json)).unwrap()),
        &|| keep(black_box(&own).to_json().unwrap()),
        &|| keep(serde_json::to_vec(black_box(&peer))),
        &|| keep(sonic_rs::to_vec(black_box(&peer))),
    ]);
    (label, times)
}

fn decode<T: Payload>(wire: &Wire, record: &Record) {
    keep(wire.decode::<T>(black_box(record)).unwrap().known().unwrap());
}

fn payloads() {
    table(&[
        "Payload",
        "`from_json`",
        "Over sonic-rs",
        "Over serde_json",
        "Plain serde over serde_json",
        "`to_json`",
        "Over sonic-rs",
        "Over serde_json",
    ]);
    let row = |label: &str, [read, plain, peer_read, sonic_read, write, peer_write, sonic_write]: [f64; 7]| {
        println!(
            "| {label} | {read:.2} µs | {:.2}x | {:.2}x | {:.2}x | {write:.2} µs | {:.2}x | {:.2}x |",
            sonic_read / read,
            peer_read / read,
            peer_read / plain,
            sonic_write / write,
            peer_write / write
        );
    };
    let retail = inputs::retail_order();
    row(
        &format!("retail order, {} B", retail.len()),
        pair::<others::retail::OrderCreatedV1, typified::retail::OrderCreated>("", retail).1,
    );
    for (label, json) in inputs::payloads() {
        row(
            &format!("{label}, {} B", json.len()),
            pair::<fifty::shop::OrderPlacedV1, typified::order::OrderPlaced>(label, json).1,
        );
    }
    let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (label, times) in include!(concat!(env!("OUT_DIR"), "/pairs.rs")) {
        sets.entry(label).or_default().push(times);
    }
    for (label, all) in sets {
        let mean = |at: usize| all.iter().map(|times| times[at]).sum::<f64>() / all.len() as f64;
        let worst = all.iter().map(|times| times[3] / times[0]).fold(f64::MAX, f64::min);
        row(
            &format!("{label}, mean of {} (worst read over sonic-rs {worst:.2}x)", all.len()),
            std::array::from_fn(mean),
        );
    }
}

fn envelopes() {
    table(&[
        "Envelope to `Event`, 50 types",
        "`decode`",
        "Faster than the best validating peer",
        "Faster than `#[serde(tag)]`",
        "With 500 types",
    ]);
    let (wire, validating) = (Wire::envelope("benchmark"), Validating::new());
    let bodies = inputs::payloads().into_iter().map(|(label, json)| (label, inputs::envelope(&json, false)));
    for (label, body) in bodies.chain([("`data` before `type`", inputs::envelope(&inputs::order(3), true))]) {
        let (body, record) = (body.as_bytes(), Record::new(body.clone()));
        let [own, many, tagged, validated @ ..] = times([
            &|| decode::<fifty::Event>(&wire, &record),
            &|| decode::<five_hundred::Event>(&wire, &record),
            &|| keep(serde_json::from_slice::<typified::Tagged>(black_box(body)).unwrap()),
            &|| keep(validating.text_then_serde_json(black_box(body))),
            &|| keep(validating.text_then_sonic(black_box(body))),
            &|| keep(Validating::macro_on_value(black_box(body))),
        ]);
        let best = validated.into_iter().fold(f64::MAX, f64::min);
        println!(
            "| {label}, {} B | {own:.2} µs | {:.2}x | {:.2}x | {many:.2} µs |",
            body.len(),
            best / own,
            tagged / own
        );
    }
}

fn conventions() {
    use fifty::shop::OrderPlacedV1;
    table(&["Convention: decode / encode", "Small", "Usual", "1 MB"]);
    for (label, wire) in [
        ("`headers`", Wire::headers()),
        ("`envelope`", Wire::envelope("benchmark")),
        ("`hybrid`", Wire::hybrid()),
        ("`cloudevents`, structured", Wire::cloudevents("/benchmark")),
        ("`cloudevents`, binary", Wire::cloudevents_binary("/benchmark", Binding::Kafka)),
        ("`inline`", Wire::inline()),
    ] {
        let cells = [0, 3, sized(12_000, 12)].map(|lines| {
            let message = Message::new(OrderPlacedV1::from_json(inputs::self_describing(lines).as_bytes()).unwrap());
            let record = wire.encode(&message).unwrap();
            let [read, write] =
                times([&|| decode::<fifty::Event>(&wire, &record), &|| keep(wire.encode(black_box(&message)))]);
            format!("{read:.2} / {write:.2} µs")
        });
        println!("| {label} | {} |", cells.join(" | "));
    }
    let inline = Wire::inline();
    for (label, is_last) in [("first", false), ("last", true)] {
        let cells = [0, 3, sized(12_000, 12)].map(|lines| {
            let json = inputs::self_describing(lines).into_bytes();
            let record =
                Record::new(if is_last { OrderPlacedV1::from_json(&json).unwrap().to_json().unwrap() } else { json });
            format!("{:.2} µs", times([&|| decode::<fifty::Event>(&inline, &record)])[0])
        });
        println!("| `inline` with no headers, type {label} | {} |", cells.join(" | "));
    }
}

pub fn run() {
    payloads();
    envelopes();
    conventions();
    avro::run();
    framing::run();
    features::untagged();
    features::whole_rules();
    features::others();
}
