//! The features that have no peer, each beside the plain work that it adds to.

use std::hint::black_box;

use event_contracts::Contract;
use event_contracts::wire::{Message, Record, Wire};

use super::fifty::Event;
use super::fifty::shop::OrderPlacedV1;
use super::others::shop::{ItemTaggedV1, ItemTaggedV1Init, ItemTaggedV2, ParcelSentV1, StockCountedV1};
use super::timing::{keep, times};
use super::{decode, inputs, topic_of_many, topic_of_two};
use crate::{estate, sized, table};

impl From<ItemTaggedV2> for ItemTaggedV1 {
    fn from(new: ItemTaggedV2) -> Self {
        ItemTaggedV1Init { item_id: new.item_id, labels: new.tags }.build()
    }
}

pub fn whole_rules() {
    fn row<C: Contract>(label: &str, json: String) {
        let value = C::from_json(json.as_bytes()).unwrap();
        let [read, write, parse] = times([
            &|| keep(C::from_json(black_box(json.as_bytes()))),
            &|| keep(black_box(&value).to_json().unwrap()),
            &|| keep(serde_json::from_str::<serde_json::Value>(black_box(&json))),
        ]);
        println!("| {label}, {} B | {read:.2} µs | {write:.2} µs | {parse:.2} µs |", json.len());
    }
    table(&["Rules for a whole value", "`from_json`", "`to_json`", "serde_json's `Value`, unchecked"]);
    for count in [3, sized(5000, 50)] {
        row::<ParcelSentV1>("`if`, `not` and `contains`", inputs::parcel(count));
        row::<StockCountedV1>("`uniqueItems`", inputs::stock(count));
    }
}

pub fn untagged() {
    table(&["Untagged dispatch", "2 messages on the topic", "200 messages", "Ratio"]);
    let (wire, body) = (Wire::inline(), estate::message(&estate::untagged_schema(1)).to_string());
    let label = format!("{} B", body.len());
    let record = Record::new(body).with_destination("yard");
    let [two, many] =
        times([&|| decode::<topic_of_two::Event>(&wire, &record), &|| decode::<topic_of_many::Event>(&wire, &record)]);
    println!("| {label} | {two:.2} µs | {many:.2} µs | {:.2}x |", many / two);
}

/// For each feature: its name, what it is set beside, and the times of both.
fn measure(lines: usize) -> Vec<(&'static str, &'static str, [f64; 2])> {
    let (wire, json) = (Wire::envelope("benchmark"), inputs::order(lines));
    let enveloped = |json: &str| Record::new(inputs::envelope(json, false));
    let (invalid, newer) = (json.replace(r#""NL""#, r#""nl""#), json.replacen('{', r#"{"score":1,"#, 1));
    let [record, invalid_record, newer_record] = [&json, &invalid, &newer].map(|json| enveloped(json));
    let unknown = Record::new(json.replacen('{', r#"{"eventType":"OrderSplit","#, 1));
    let message = Message::new(OrderPlacedV1::from_json(json.as_bytes()).unwrap());
    let tagged = Message::new(ItemTaggedV2::from_json(inputs::tagged_item(5 * lines).as_bytes()).unwrap());
    let (strict, inline, row) = (wire.clone().strict(), Wire::inline(), serde_json::to_vec(&record).unwrap());

    let read = || keep(OrderPlacedV1::from_json(black_box(json.as_bytes())).unwrap());
    let refuse = |json: &str| keep(OrderPlacedV1::from_json(black_box(json.as_bytes())).unwrap_err());
    let receive = || decode::<Event>(&wire, &record);
    let send = || keep(wire.encode(black_box(&message)).unwrap());
    let relay = |record| keep(wire.encode(&wire.decode::<Event>(black_box(record)).unwrap().known().unwrap()).unwrap());
    let dual = || keep(wire.encode_dual::<ItemTaggedV2, ItemTaggedV1, _>(black_box(&tagged)).unwrap());
    let mut rows = Vec::new();
    let mut add = |label, job: &dyn Fn(), beside, plain: &dyn Fn()| rows.push((label, beside, times([job, plain])));
    add(
        "`from_json_strict`",
        &|| keep(OrderPlacedV1::from_json_strict(json.as_bytes()).unwrap()),
        "`from_json`",
        &read,
    );
    add("Refusing the last field", &|| refuse(&invalid), "`from_json`", &read);
    add("Refusing JSON that is cut off", &|| refuse(&json[..json.len() - 1]), "`from_json`", &read);
    add("Refusing an envelope", &|| keep(wire.decode::<Event>(&invalid_record).unwrap_err()), "`decode`", &receive);
    add("An unknown type under `inline`", &|| keep(inline.decode::<Event>(&unknown).unwrap()), "`decode`", &receive);
    add("Relaying", &|| relay(&record), "`decode`", &receive);
    add("Relaying a newer minor", &|| relay(&newer_record), "`decode`", &receive);
    add("Strict `encode`", &|| keep(strict.encode(black_box(&message)).unwrap()), "`encode`", &send);
    add("`encode_dual`", &dual, "`encode`", &|| keep(wire.encode(black_box(&tagged)).unwrap()));
    add("Writing an outbox row", &|| keep(serde_json::to_vec(black_box(&record)).unwrap()), "`encode`", &send);
    add("Reading an outbox row", &|| keep(serde_json::from_slice::<Record>(&row).unwrap()), "`decode`", &receive);
    rows
}

pub fn others() {
    table(&["Feature", "Beside", "Usual", "100 kB"]);
    let cell = |[own, plain]: [f64; 2]| format!("{own:.2} µs ({:.2}x)", own / plain);
    for ((label, beside, usual), (.., large)) in measure(3).into_iter().zip(measure(sized(1200, 12))) {
        println!("| {label} | {beside} | {} | {} |", cell(usual), cell(large));
    }
}
