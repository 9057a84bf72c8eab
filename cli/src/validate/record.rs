//! A whole record as JSON, as `kcat -J` and `contracts example --wire headers` print it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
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
    #[serde(borrow, default, alias = "body", deserialize_with = "present")]
    payload: Option<&'a RawValue>,
    /// In its place, for a body that is not text.
    payload_base64: Option<String>,
}

/// Keeps `null` apart from a missing key.
fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<&'de RawValue>, D::Error> {
    <&RawValue>::deserialize(deserializer).map(Some)
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Headers {
    ByName(BTreeMap<String, Value>),
    /// A name, its value, the next name, and so on.
    Alternating(Vec<Value>),
}

pub fn parse(json: &[u8]) -> Option<Record> {
    // kcat prints binary data into its strings as it is. Such a line is parsed with a character for each byte.
    let line = str::from_utf8(json).map_or_else(|_| json.iter().copied().map(char::from).collect(), Cow::Borrowed);
    let bytes = |text: &str| -> Option<Vec<u8>> {
        match line {
            Cow::Borrowed(_) => Some(text.into()),
            Cow::Owned(_) => text.chars().map(|c| u8::try_from(c).ok()).collect(),
        }
    };
    let name = |text: &str| Some(String::from_utf8_lossy(&bytes(text)?).into_owned());

    let printed: Printed<'_> = serde_json::from_str(&line).ok()?;
    let mut record = Record::default();
    if let Some(topic) = printed.topic {
        record = record.with_destination(name(&topic)?);
    }
    record.body = match printed.payload.map(RawValue::get) {
        None => Some(BASE64_STANDARD.decode(printed.payload_base64?).ok()?),
        Some("null") => None,
        Some(quoted) if quoted.starts_with('"') => Some(bytes(&serde_json::from_str::<String>(quoted).ok()?)?),
        Some(body) => Some(bytes(body)?),
    };
    let pairs = match printed.headers {
        None => Vec::new(),
        Some(Headers::ByName(headers)) => headers.into_iter().collect(),
        Some(Headers::Alternating(items)) => {
            let pair = |pair: &[Value]| Some((pair[0].as_str()?.to_owned(), pair.get(1)?.clone()));
            items.chunks(2).map(pair).collect::<Option<_>>()?
        }
    };
    for (printed_name, value) in pairs {
        let data = bytes(&bare_text(&value))?;
        record.headers.append(name(&printed_name)?, (!value.is_null()).then_some(&data));
    }
    Some(record)
}
