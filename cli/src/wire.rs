//! The wire conventions as the commands name them, and records without compiled types.

use event_contracts::generated::Written;
use event_contracts::wire::{Message, Record, Wire};
use event_contracts::{ContractInfo, Error, Timestamp};
use event_contracts_codegen::model::Contract;
use event_contracts_codegen::project::Project;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::output::Failure;

/// The value of `--wire`, and of `wire` in `contracts.toml`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    /// The bare payload, named by a message-type header
    Headers,
    /// The payload as data in a JSON envelope
    Envelope,
    /// A payload that carries its schemaVersion
    Hybrid,
    /// CloudEvents 1.0
    Cloudevents,
    /// A payload whose own constants name it
    Inline,
}

impl Convention {
    /// The one that `contracts.toml` states.
    pub fn of(project: &Project) -> Result<Option<Self>, Failure> {
        #[derive(Default, Deserialize)]
        struct Keys {
            wire: Option<Convention>,
        }
        crate::sources::stored::<Keys>(project).map(|keys| keys.wire)
    }

    pub fn wire(self) -> Wire {
        const SOURCE: &str = "example";
        match self {
            Self::Headers => Wire::headers(),
            Self::Envelope => Wire::envelope(SOURCE),
            Self::Hybrid => Wire::hybrid(),
            Self::Cloudevents => Wire::cloudevents(SOURCE),
            Self::Inline => Wire::inline(),
        }
    }

    /// A payload as a message with a fixed id and time, in the form that `validate` reads.
    ///
    /// That is the body, but for `headers`, whose body says nothing: then it is the whole record.
    pub fn example(self, contract: &Contract, payload: &Value) -> Result<Value, Error> {
        let message = Message::new(())
            .with_id("01b8dac5-b400-7000-8000-000000000001")
            .with_time(Timestamp::from_literal("2030-01-01T00:00:00Z"));
        let record =
            self.wire().encode_erased(&message.metadata, &Written(info(contract), payload.to_string().into()))?;
        let body = event_contracts::generated::from_json(record.body.as_deref().unwrap_or_default())?;
        Ok(if self == Self::Headers { whole_record(&record, body) } else { body })
    }
}

fn whole_record(record: &Record, body: Value) -> Value {
    let text = |bytes: Option<&[u8]>| json!(bytes.map(String::from_utf8_lossy));
    let headers: Map<_, _> = record.headers.iter().map(|(name, value)| (name.to_owned(), text(value))).collect();
    // A string there is read as the text of the body.
    let body = if body.is_string() { body.to_string().into() } else { body };
    json!({"topic": record.destination(), "key": text(record.key.as_deref()), "headers": headers, "payload": body})
}

/// What the emitter writes as a contract's `INFO`. It is never freed.
pub fn info(contract: &Contract) -> &'static ContractInfo {
    let (entry, markers) = (&contract.entry, &contract.entry.markers);
    let kept = |text: &str| &*text.to_owned().leak();
    let (major, minor) = (entry.version.major, entry.version.minor.unwrap_or(0));
    let mut info = ContractInfo::new(kept(&entry.id), kept(&entry.naming.name()), major, minor);
    info.wire_type = entry.wire_type.as_deref().map(kept);
    info.envelope_type = kept(&entry.envelope_type());
    info.topic = entry.topic.as_deref().map(kept);
    info.other_topics = Vec::from_iter(entry.other_topics.iter().map(|topic| kept(topic))).leak();
    info.partition_key = entry.partition_pointer().map(kept);
    info.type_field = markers.type_constant().map(|(pointer, value)| (kept(&pointer), kept(value)));
    info.tag_fields = Vec::from_iter(markers.tag_fields().map(|(pointer, tag)| (kept(&pointer), kept(tag)))).leak();
    info.version_field = markers.version.as_ref().map(|marker| kept(&marker.pointer()));
    info.metadata_fields = Vec::from_iter(markers.metadata.iter().map(|(name, pointer)| (*name, kept(pointer)))).leak();
    info.correlation_header = entry.correlation_header.as_deref().map(kept);
    info.has_payload = entry.payload.is_some();
    Box::leak(Box::new(info))
}
