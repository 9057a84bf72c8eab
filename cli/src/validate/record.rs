//! A whole record as JSON, as `kcat -J` and `contracts example --wire headers` print it.

use std::collections::BTreeMap;

use event_contracts::wire::Record;
use event_contracts_codegen::model::bare_text;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

pub const EXPECTED: &str = "a record such as {\"headers\": {...}, \"payload\": ...} (for bare payloads, use --as)";

#[derive(Deserialize)]
struct Printed<'a> {
    #[serde(alias = "subject", alias = "destination")]
    topic: Option<String>,
    headers: Option<Headers>,
    /// The body itself, or a string that holds it. Null is a tombstone.
    #[serde(borrow, alias = "body")]
    payload: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Headers {
    ByName(BTreeMap<String, Value>),
    /// A name, its value, the next name, and so on.
    Alternating(Vec<Value>),
}

pub fn parse(json: &[u8]) -> Option<Record> {
    let printed: Printed<'_> = serde_json::from_slice(json).ok()?;
    let mut record = printed.topic.into_iter().fold(Record::default(), Record::with_destination);
    record.body = match printed.payload.get() {
        "null" => None,
        quoted if quoted.starts_with('"') => Some(serde_json::from_str::<String>(quoted).ok()?.into()),
        body => Some(body.into()),
    };
    let pairs = match printed.headers {
        None => Vec::new(),
        Some(Headers::ByName(headers)) => headers.into_iter().collect(),
        Some(Headers::Alternating(items)) => {
            let pair = |pair: &[Value]| Some((pair[0].as_str()?.to_owned(), pair.get(1)?.clone()));
            items.chunks(2).map(pair).collect::<Option<_>>()?
        }
    };
    for (name, value) in pairs {
        let text = bare_text(&value);
        record.headers.append(name, (!value.is_null()).then_some(text.as_bytes()));
    }
    Some(record)
}
