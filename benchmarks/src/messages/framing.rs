//! What a schema id adds to a decode.

use event_contracts::wire::{Binding, Framing, Message, SchemaId, SchemaIds, Wire};
use event_contracts::{Contract, Uuid};

use super::fifty::Event;
use super::fifty::shop::OrderPlacedV1;
use super::{decode, inputs, times};
use crate::table;

pub fn run() {
    table(&["Framing: small / usual decode", "Unframed", "With a prefix", "With a header"]);
    let ids = SchemaIds::new();
    ids.set::<OrderPlacedV1>(7).set::<OrderPlacedV1>(SchemaId::Guid(Uuid::max()));
    for (label, wire) in [
        ("`headers`", Wire::headers()),
        ("`envelope`", Wire::envelope("benchmark")),
        ("`cloudevents`, binary", Wire::cloudevents_binary("/benchmark", Binding::Kafka)),
        ("`inline`", Wire::inline()),
    ] {
        let wire = wire.with_schema_ids(&ids);
        let [small, usual] = [0, 3].map(|lines| {
            let json = inputs::self_describing(lines);
            let message = Message::new(OrderPlacedV1::from_json(json.as_bytes()).unwrap());
            let [bare, prefix, header] = [Framing::None, Framing::Confluent, Framing::ConfluentHeader]
                .map(|framing| wire.clone().with_framing(framing).encode(&message).unwrap());
            let read = |record| decode::<Event>(&wire, record);
            times([&|| read(&bare), &|| read(&prefix), &|| read(&header)])
        });
        let [prefix, header] = [1, 2].map(|at| {
            let [small, usual] = [small, usual].map(|times| (times[at] / times[0] - 1.0) * 100.0);
            format!("{small:+.1}% / {usual:+.1}%")
        });
        println!("| {label} | {:.2} / {:.2} µs | {prefix} | {header} |", small[0], usual[0]);
    }
}
