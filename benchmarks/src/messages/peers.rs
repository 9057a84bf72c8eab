//! The fastest ways to a validated, typed envelope without this product.

use chrono::{DateTime, Utc};
use jsonschema::json::JsonText;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use self::typified::order::OrderPlaced;

#[allow(warnings, clippy::all)]
pub mod typified {
    use super::Envelope;
    include!(concat!(env!("OUT_DIR"), "/typified.rs"));
}

#[allow(dead_code, reason = "reading the fields is what is timed")]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<T> {
    message_id: String,
    correlation_id: Option<String>,
    r#type: Option<String>,
    version: String,
    source: String,
    timestamp: DateTime<Utc>,
    data: T,
    metadata: Trace,
}

#[allow(dead_code, reason = "reading the fields is what is timed")]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    trace_id: Option<String>,
    span_id: Option<String>,
}

#[jsonschema::validator(path = "contracts/shop.order-placed.v1.json", validate_formats = true)]
struct Compiled;

/// Each pipeline compares the type with one name, which is less than a real dispatch costs.
pub struct Validating {
    on_text: jsonschema::Validator<JsonText>,
}

impl Validating {
    pub fn new() -> Self {
        let schema = serde_json::from_str(super::SCHEMA).unwrap();
        Self { on_text: jsonschema::options_for::<JsonText>().should_validate_formats(true).build(&schema).unwrap() }
    }

    fn checked_text<'a>(&self, body: &'a [u8]) -> Envelope<&'a RawValue> {
        let envelope: Envelope<&RawValue> = serde_json::from_slice(body).unwrap();
        assert_eq!(envelope.r#type.as_deref(), Some("Shop.OrderPlaced"));
        assert!(self.on_text.is_valid(JsonText::parse(envelope.data.get().as_bytes()).unwrap().root()));
        envelope
    }

    pub fn text_then_serde_json(&self, body: &[u8]) -> OrderPlaced {
        serde_json::from_str(self.checked_text(body).data.get()).unwrap()
    }

    pub fn text_then_sonic(&self, body: &[u8]) -> OrderPlaced {
        sonic_rs::from_str(self.checked_text(body).data.get()).unwrap()
    }

    pub fn macro_on_value(body: &[u8]) -> OrderPlaced {
        let envelope: Envelope<Value> = serde_json::from_slice(body).unwrap();
        assert!(envelope.r#type.as_deref() == Some("Shop.OrderPlaced") && Compiled::is_valid(&envelope.data));
        serde_json::from_value(envelope.data).unwrap()
    }
}
