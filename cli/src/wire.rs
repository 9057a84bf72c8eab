//! The wire conventions as the commands name them, and records without compiled types.

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::ValueEnum;
use event_contracts::generated::Written;
use event_contracts::wire::{Message, Record, Wire};
use event_contracts::{Error, Timestamp};
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::{Contract, bare_text};
use event_contracts_codegen::project::Project;

use serde_json::{Map, Value, json};

use crate::avro::Datum;
use crate::output::Failure;
use crate::reader::info;
use crate::sample::{Sample, Sampler};

/// The value of `--wire`, and of `wire` in `contracts.toml`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Convention {
    /// The body is the payload, and the message-type header names its contract
    Headers,
    /// The body is a JSON envelope, with the payload in `data`
    Envelope,
    /// The payload has its own schemaVersion field
    Hybrid,
    /// CloudEvents 1.0
    Cloudevents,
    /// Constant fields in the payload name its contract
    Inline,
}

impl Convention {
    /// The one that `contracts.toml` states.
    pub fn of(project: &Project) -> Result<Option<Self>, Failure> {
        let Some(stated) = &project.model.options.wire else { return Ok(None) };
        Self::from_str(&stated.value, false).map(Some).map_err(|_| {
            let known = Self::value_variants().iter().filter_map(Self::to_possible_value);
            let known: Vec<_> = known.map(|value| format!("`{}`", value.get_name())).collect();
            let error = Diagnostic::error(format!("there is no convention `{}`", stated.value)).at(stated.span);
            project.located([error.help(format!("expected one of {}", known.join(", ")))])
        })
    }

    /// Whether a header or an envelope says what each message is, so that its payload need not.
    pub fn names_messages(self) -> bool {
        !matches!(self, Self::Hybrid | Self::Inline)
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

    /// A payload as a message with a fixed id and time.
    pub fn record(self, contract: &Contract, payload: &Value) -> Result<Record, Error> {
        let message = Message::new(())
            .with_id("01b8dac5-b400-7000-8000-000000000001")
            .with_time(Timestamp::from_literal("2030-01-01T00:00:00Z"));
        match &contract.encoding.avro {
            Some(avro) => self.wire().encode_erased(&message.metadata, &Datum::new(avro, info(contract), payload)?),
            None => self.wire().encode_erased(&message.metadata, &Written(info(contract), payload.to_string().into())),
        }
    }

    /// The same in the form that `validate` reads: the body, or the whole record if the body does not name its contract.
    pub fn example(self, contract: &Contract, payload: &Value) -> Result<Value, Error> {
        let record = self.record(contract, payload)?;
        if contract.encoding.avro.is_some() && self != Self::Cloudevents {
            let mut whole = whole_record(&record, Value::Null);
            whole.as_object_mut().map(|members| members.remove("payload"));
            whole["payload_base64"] = BASE64_STANDARD.encode(record.body.unwrap_or_default()).into();
            return Ok(whole);
        }
        let body = event_contracts::generated::from_json(record.body.as_deref().unwrap_or_default())?;
        Ok(if self == Self::Headers { whole_record(&record, body) } else { body })
    }

    /// The same for people to read, with the headers that the contract declares.
    pub fn sample(self, sampler: &Sampler, contract: &Contract, payload: &Sample, seed: u64) -> Result<Sample, Error> {
        let mut value = self.example(contract, &payload.value)?;
        // Only this convention prints a record's headers.
        let declared = (self == Self::Headers).then(|| sampler.headers(contract, seed)).flatten();
        for (name, own) in declared.iter().filter_map(|headers| headers.value.as_object()).flatten() {
            if value["headers"].get(name).is_none() {
                value["headers"][name] = bare_text(own).into();
            }
        }
        Ok(Sample { value, orders: payload.orders.clone() })
    }
}

fn whole_record(record: &Record, body: Value) -> Value {
    let text = |bytes: Option<&[u8]>| json!(bytes.map(String::from_utf8_lossy));
    let headers: Map<_, _> = record.headers.iter().map(|(name, value)| (name.to_owned(), text(value))).collect();
    // A string there is read as the text of the body.
    let body = if body.is_string() { body.to_string().into() } else { body };
    json!({"topic": record.destination(), "key": text(record.key.as_deref()), "headers": headers, "payload": body})
}
