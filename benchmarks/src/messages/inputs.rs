//! The messages that are timed, in several sizes and spellings.

use crate::sized;

pub fn order(lines: usize) -> String {
    let line = |at| {
        format!(
            r#"{{"sku":"SKU-{:05}","quantity":{},"unitPrice":{{"amountMinor":{},"currency":"EUR"}}}}"#,
            at * 37,
            at % 4 + 1,
            1299 + at
        )
    };
    let lines: Vec<_> = (0..lines).map(line).collect();
    format!(
        r#"{{"orderId":"0194f3a2-7c1e-7d52-9b3a-5e8f2c6d4a10","customerId":"6f1c2d3e-4a5b-4c6d-8e7f-901a2b3c4d5e","placedAt":"2030-03-01T08:15:00.250Z","channel":"mobile","lines":[{}],"total":{{"amountMinor":7802,"currency":"EUR"}},"shipTo":{{"street":"12 Harbour Road","city":"Rotterdam","country":"NL"}}}}"#,
        lines.join(",")
    )
}

/// An order that starts with its type and version. Its contract has them near the end.
pub fn self_describing(lines: usize) -> String {
    order(lines).replacen('{', r#"{"eventType":"OrderPlaced","schemaVersion":"1.0","#, 1)
}

/// Payloads by name. The first is the usual one.
pub fn payloads() -> Vec<(&'static str, String)> {
    let usual = order(3);
    let value: serde_json::Value = serde_json::from_str(&usual).unwrap();
    let with = |member: &str| format!("{},{member}}}", &usual[..usual.len() - 1]);
    let small = r#"{"orderId":"0194f3a2-7c1e-7d52-9b3a-5e8f2c6d4a10","placedAt":"2030-03-01T08:15:00Z","channel":"web","lines":[],"total":{"amountMinor":0,"currency":"EUR"}}"#;
    let nested = |open: &str, leaf: &str, close: &str| {
        (0..3).fold(leaf.to_owned(), |inner, _| format!("{open}{inner},{leaf}{close}"))
    };
    let tag_first = nested(r#"{"kind":"best","of":["#, r#"{"kind":"percent","percent":12.5}"#, "]}");
    let tag_last = nested(r#"{"of":["#, r#"{"percent":12.5,"kind":"percent"}"#, r#"],"kind":"best"}"#);
    vec![
        ("usual", usual.clone()),
        ("small", small.to_owned()),
        ("100 kB", order(sized(1200, 12))),
        ("1 MB", order(sized(12_000, 12))),
        ("keys in another order", value.to_string()),
        ("pretty-printed", format!("{value:#}")),
        ("unknown fields", with(&format!(r#""history":[{usual},{usual}],"score":0.93"#))),
        ("escapes", with(&format!(r#""note":"{}""#, r#"Ring \"twice\"\n\u00e0 la porte \ud83d\udce6 "#.repeat(8)))),
        ("1 MB of text", with(&format!(r#""note":"{}""#, "Leave it with the neighbours. ".repeat(sized(35_000, 35))))),
        ("nested unions", with(&format!(r#""discount":{tag_first}"#))),
        ("nested unions, tag last", with(&format!(r#""discount":{tag_last}"#))),
    ]
}

pub fn envelope(payload: &str, is_data_first: bool) -> String {
    let head = r#""messageId":"0194f3a2-8000-7e11-8c2d-1b3a5c7e9f20","correlationId":"0194f3a2-7000-7a22-9d4e-2c4b6d8f0a31","type":"Shop.OrderPlaced","version":"1.0","source":"checkout","timestamp":"2030-03-01T08:15:00.312Z""#;
    let tail = r#""metadata":{"traceId":"5c1e9a7b3d2f48e6a0b4c8d2e6f1a3b5","spanId":"9e7d5c3b1a2f4e6d"}"#;
    if is_data_first {
        format!(r#"{{"data":{payload},{head},{tail}}}"#)
    } else {
        format!(r#"{{{head},"data":{payload},{tail}}}"#)
    }
}

/// An order of mostly plain text, with no pattern and no `Money`.
pub fn retail_order() -> String {
    let item = |(sku, title, quantity, cents, weight)| {
        format!(r#"{{"sku":"{sku}","title":"{title}","quantity":{quantity},"priceCents":{cents},"weightKg":{weight}}}"#)
    };
    let items = [
        ("KT-20418", "Cast iron pan, 28 cm", 1, 4990, 2.35),
        ("KT-00977", "Linen tea towel, blue stripe", 4, 850, 0.08),
        ("GR-31562", "Olive oil, first cold pressing", 2, 1275, 0.92),
    ];
    format!(
        r#"{{"id":"0194f3a2-7c1e-7d52-9b3a-5e8f2c6d4a10","number":"2030-0048213","createdAt":"2030-03-01T08:15:00.250Z","status":"paid","customer":{{"id":"6f1c2d3e-4a5b-4c6d-8e7f-901a2b3c4d5e","name":"Marta Lindqvist","email":"marta.lindqvist@example.com"}},"items":[{}],"address":{{"line":"Prinsengracht 263, second floor","city":"Amsterdam","postcode":"1016 GV","country":"NL"}},"currency":"EUR","totalCents":10940,"isGift":false,"tags":["returning","newsletter","spring-sale","app"]}}"#,
        items.map(item).join(",")
    )
}

const ID: &str = "0194f3a2-7c1e-7d52-9b3a-5e8f2c6d4a10";

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(",")
}

/// Only its last link satisfies `contains`.
pub fn parcel(links: usize) -> String {
    let link = |at| format!(r#"{{"role":"{}","target":"T-{at:06}"}}"#, if at + 1 == links { "order" } else { "scan" });
    format!(
        r#"{{"parcelId":"{ID}","zone":"abroad","tariffCode":"7323.91","carrier":"postnl","links":[{}]}}"#,
        list(links, link)
    )
}

pub fn stock(bins: usize) -> String {
    format!(r#"{{"bins":[{}]}}"#, list(bins, |at| format!(r#"{{"n":{at}}}"#)))
}

pub fn tagged_item(tags: usize) -> String {
    format!(r#"{{"itemId":"{ID}","tags":[{}]}}"#, list(tags, |at| format!(r#""season-{at}""#)))
}
