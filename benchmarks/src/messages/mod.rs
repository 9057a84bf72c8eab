//! Reading and writing messages, beside typify's types and the jsonschema crate.

mod avro;
mod framing;
mod inputs;
mod peers;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use event_contracts::Contract;
use event_contracts::wire::{Binding, Message, Payload, Record, Wire};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::peers::{Validating, typified};
use crate::{estate, table};

pub const SCHEMA: &str = include_str!("../../contracts/shop.order-placed.v1.json");

mod fifty {
    event_contracts::include_contracts!("fifty");
}

mod five_hundred {
    event_contracts::include_contracts!("five_hundred");
}

mod cases {
    include!(concat!(env!("OUT_DIR"), "/cases.rs"));
}

pub fn usual_envelope() -> String {
    inputs::envelope(&inputs::order(3), false)
}

/// Microseconds for one call of each job: the best of many short rounds, taken in turn.
fn times<const N: usize>(jobs: [&dyn Fn(); N]) -> [f64; N] {
    let round = |job: &dyn Fn(), calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| job());
        start.elapsed().as_secs_f64() * 1e6 / f64::from(calls)
    };
    let calls = jobs.map(|job| (300.0 / round(job, 2)).ceil() as u32);
    let (start, mut best) = (Instant::now(), [f64::MAX; N]);
    while start.elapsed() < Duration::from_millis(80 * N as u64) {
        (0..N).for_each(|at| best[at] = best[at].min(round(jobs[at], calls[at])));
    }
    best
}

fn keep<T>(value: T) {
    black_box(value);
}

/// The times to read a payload with `from_json`, plain serde and typify, then to write it with `to_json` and typify.
fn pair<Own: Contract, Peer: Serialize + DeserializeOwned>(
    label: &'static str,
    json: String,
) -> (&'static str, [f64; 5]) {
    let json = json.as_bytes();
    let (own, peer) = (Own::from_json(json).unwrap(), serde_json::from_slice::<Peer>(json).unwrap());
    let times = times([
        &|| keep(Own::from_json(black_box(json))),
        &|| keep(serde_json::from_slice::<Own>(black_box(json))),
        &|| keep(serde_json::from_slice::<Peer>(black_box(json))),
        &|| keep(black_box(&own).to_json().unwrap()),
        &|| keep(serde_json::to_vec(black_box(&peer))),
    ]);
    (label, times)
}

fn decode<T: Payload>(wire: &Wire, record: &Record) {
    keep(wire.decode::<T>(black_box(record)).unwrap().known().unwrap());
}

fn payloads() {
    table(&["Payload", "`from_json`", "Faster than typify", "Through plain serde", "`to_json`", "Faster than typify"]);
    let row = |label: &str, [read, plain, peer_read, write, peer_write]: [f64; 5]| {
        println!(
            "| {label} | {read:.2} µs | {:.2}x | {:.2}x | {write:.2} µs | {:.2}x |",
            peer_read / read,
            peer_read / plain,
            peer_write / write
        );
    };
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
        let worst = all.iter().map(|times| times[2] / times[0]).fold(f64::MAX, f64::min);
        row(&format!("{label}, mean of {} (worst read {worst:.2}x)", all.len()), std::array::from_fn(mean));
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
        let cells = [0, 3, 12_000].map(|lines| {
            let json = inputs::order(lines).replacen('{', r#"{"eventType":"OrderPlaced","schemaVersion":"1.0","#, 1);
            let message = Message::new(OrderPlacedV1::from_json(json.as_bytes()).unwrap());
            let record = wire.encode(&message).unwrap();
            let [read, write] =
                times([&|| decode::<fifty::Event>(&wire, &record), &|| keep(wire.encode(black_box(&message)))]);
            format!("{read:.2} / {write:.2} µs")
        });
        println!("| {label} | {} |", cells.join(" | "));
    }
}

pub fn run() {
    payloads();
    envelopes();
    conventions();
    avro::run();
    framing::run();
}
