//! The generated `Event` as serde stores it. All the code is here, so a user's crate compiles it only to use it.
//!
//! Users' databases hold this format, so every later release must read it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::dispatch::split_major;
use super::payload::{Outgoing, Payload};
use super::values::{Attribute, Bytes, Metadata, Other, OtherReason, Record, Written};
use crate::read;

/// JSON is kept as its text, so that no database or format changes a number, and postcard can read it.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Event", rename_all = "lowercase", deny_unknown_fields)]
#[allow(clippy::large_enum_variant, reason = "one exists at a time, on the stack")]
enum Stored<'a> {
    Known {
        contract: Cow<'a, str>,
        payload: Bytes<'a>,
    },
    Other {
        reason: Cow<'a, str>,
        record: Cow<'a, Record>,
        attributes: BTreeMap<Cow<'a, str>, Bytes<'a>>,
        envelope_metadata: String,
        extensions: String,
    },
}

/// The body of `Event::serialize`.
pub fn store_event<T: Payload, S: Serializer>(event: &T, serializer: S) -> Result<S::Ok, S::Error> {
    match event.outgoing() {
        Outgoing::Known(payload) => {
            let Written(info, json) = Written::of(payload).map_err(ser::Error::custom)?;
            Stored::Known { contract: info.id.into(), payload: Bytes::of(&json) }.serialize(serializer)
        }
        Outgoing::Other(other) => {
            let metadata = other.metadata();
            let attributes = Attribute::STORED
                .iter()
                .filter_map(|&(name, attribute)| Some((name.into(), Bytes::of(metadata.get(attribute)?.as_bytes()))));
            let stored = Stored::Other {
                reason: other.reason().as_str().into(),
                record: Cow::Borrowed(other.record()),
                attributes: attributes.collect(),
                envelope_metadata: serde_json::to_string(&metadata.envelope_metadata).map_err(ser::Error::custom)?,
                extensions: serde_json::to_string(&metadata.extensions).map_err(ser::Error::custom)?,
            };
            stored.serialize(serializer)
        }
    }
}

/// The body of `Event::deserialize`.
pub fn load_event<'de, T: Payload + From<Other>, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    match Stored::deserialize(deserializer)? {
        Stored::Known { contract, payload } => load_known(&contract, payload.into_vec()).map_err(de::Error::custom),
        Stored::Other { reason, record, mut attributes, envelope_metadata, extensions } => {
            let reason = OtherReason::named(&reason)
                .ok_or_else(|| de::Error::custom("this event's reason needs a newer event-contracts"))?;
            let mut metadata = Metadata::empty();
            for &(name, attribute) in &Attribute::STORED {
                if let Some(text) = attributes.remove(name) {
                    metadata.set(attribute, str::from_utf8(&text.into_vec()).map_err(de::Error::custom)?);
                }
            }
            metadata.envelope_metadata = serde_json::from_str(&envelope_metadata).map_err(de::Error::custom)?;
            metadata.extensions = serde_json::from_str(&extensions).map_err(de::Error::custom)?;
            Ok(Other::new(record.into_owned(), metadata, reason).into())
        }
    }
}

fn load_known<T: Payload + From<Other>>(id: &str, json: Vec<u8>) -> Result<T, crate::Error> {
    let infos = T::contracts().infos;
    if let Some(at) = infos.iter().position(|info| info.id == id) {
        let mut event = None;
        read::read_json(&json, &[], &mut read::sink(|input| T::read(at, input).map(|read| event = Some(read))))
            .map_err(|error| error.in_contract(infos[at].id))?;
        return event.ok_or_else(read::incomplete);
    }
    // Another build stored it, so it is kept as a record that `Wire::headers` reads.
    let knows_type = infos.iter().any(|info| info.name == split_major(id).0);
    let reason = if knows_type { OtherReason::UnknownMajor } else { OtherReason::UnknownType };
    let mut metadata = Metadata::empty();
    metadata.set(Attribute::Type, id);
    Ok(Other::new(
        Record::new(json).with_header("message-type", id).with_header("content-type", "application/json"),
        metadata,
        reason,
    )
    .into())
}
