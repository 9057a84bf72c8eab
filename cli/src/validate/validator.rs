//! The verdict on one message, from the runtime's own dispatch and readers.

use std::collections::HashMap;

use event_contracts::generated::{self as runtime, Contracts, Index, Input, Rule, Rules, sink};
use event_contracts::registry::{Registry, Unavailable};
use event_contracts::wire::{Headers, OtherReason, Received, Record, Wire};
use event_contracts::{ContractInfo, Error, Version};
use event_contracts_base::Codec;
use event_contracts_codegen::model::schema::Strictness;
use event_contracts_codegen::model::{Contract, DefId, Kind, Model, Part, Type};

use super::record;
use crate::avro::{Readers, is_json_form};
use crate::reader::{self, Reader};

pub enum Outcome {
    /// With the version that the message carried.
    Known(&'static str, Option<Version>),
    Unknown {
        reason: &'static str,
        message_type: Option<String>,
        version: Option<Version>,
    },
    Invalid(Fault),
    Tombstone,
}

pub struct Fault {
    pub contract: Option<&'static str>,
    pub pointer: String,
    pub rule: String,
    pub expected: String,
}

impl Outcome {
    /// For input that holds no message at all.
    pub fn unreadable(rule: &str, expected: String) -> Self {
        Self::Invalid(Fault { contract: None, pointer: String::new(), rule: rule.to_owned(), expected })
    }
}

impl Fault {
    fn of(error: &Error, contract: Option<&'static str>) -> Self {
        let [pointer, rule, expected] = [error.pointer(), error.rule().as_str(), error.expected()].map(str::to_owned);
        Self { contract: error.contract().or(contract), pointer, rule, expected }
    }
}

/// What each piece of input is.
pub struct InputForm {
    /// `None` for bare payloads of the first contract.
    pub wire: Option<Wire>,
    /// Reads a bare payload that is an Avro datum, once a header names its contract.
    pub for_bare_avro: Wire,
    /// Whether it is a whole record, with its headers, and not only a body.
    pub is_record: bool,
    /// Whether the contracts are the majors of one event that the user named.
    pub is_named: bool,
}

impl InputForm {
    /// A piece of input as a record, with the wire that reads it. `first` is the contract of a bare payload.
    fn record(&self, input: &[u8], first: &Contract) -> Option<(Record, Option<&Wire>)> {
        let mut record = if self.is_record { record::parse(input)? } else { Record::new(input) };
        let avro = first.encoding.avro.as_ref().zip(record.body.as_ref()).filter(|_| self.wire.is_none());
        if avro.is_none_or(|(avro, body)| is_json_form(avro, body)) {
            return Some((record, self.wire.as_ref()));
        }
        record.headers.insert("message-type", &first.routing.id);
        Some((record, Some(&self.for_bare_avro)))
    }
}

pub struct Validator<'a> {
    form: InputForm,
    reader: Reader<'a>,
    avro: Readers,
    contracts: Vec<&'a Contract>,
    infos: Vec<&'static ContractInfo>,
    index: Index,
    strict: Option<AsWritten<'a>>,
}

/// The schema of each payload and of each message's headers as a rule, made when a message first needs it.
struct AsWritten<'a> {
    model: &'a Model,
    rules: HashMap<DefId, Rules>,
}

impl AsWritten<'_> {
    fn check(&mut self, part: Part, input: Input<'_>) -> Result<(), Error> {
        let rules = self.rules.entry(part.root).or_insert_with(|| {
            let rule = |schema| {
                let json = self.model.schemas.bundle(schema, Strictness::AsWritten).to_json();
                Rule::Satisfies(Box::leak(Box::new(runtime::Schema::new(json.leak()))))
            };
            let is_sensitive = self.model.holds_sensitive(&Type::of(Kind::Named(part.root)));
            let mark = is_sensitive.then_some(Rule::Inner(runtime::Inner::HoldsSensitive));
            Vec::from_iter(part.schema.map(rule).into_iter().chain(mark)).leak()
        });
        // Checking a schema consumes the value. Without one, it must still be read.
        if part.schema.is_some() {
            input.under(rules, &mut sink(|_| Ok(())))
        } else {
            input.under(rules, &mut None::<runtime::Rounded>)
        }
    }

    /// Holds a record's headers to what `Headers::read` accepts, and then to their schema.
    fn check_headers(&mut self, reader: &Reader<'_>, declared: Part, headers: &Headers) -> Result<(), Error> {
        let (fields, takes_others) = self.model.header_fields(declared.root);
        let json = headers.to_object(&fields, takes_others)?;
        runtime::read_into(&json, &mut sink(|input| reader.read(declared.root, input)))?;
        runtime::read_into(&json, &mut sink(|input| self.check(declared, input)))
    }
}

impl<'a> Validator<'a> {
    /// With `is_strict`, a message must also satisfy its schema as written, and a record its declared headers.
    pub fn new(model: &'a Model, contracts: Vec<&'a Contract>, form: InputForm, is_strict: bool) -> Self {
        let infos: Vec<_> = contracts.iter().map(|contract| reader::info(contract)).collect();
        let strict = is_strict.then(|| AsWritten { model, rules: HashMap::new() });
        Self {
            form,
            reader: Reader::new(model),
            avro: Readers::default(),
            contracts,
            index: Index::new(infos.clone()),
            infos,
            strict,
        }
    }

    fn candidates(&self) -> Contracts<'_> {
        if self.form.is_named { Contracts::few(&self.infos) } else { self.index.contracts() }
    }

    /// Looks up the schema id of a record that cannot be validated without it.
    pub fn resolve(&self, registry: &Registry, json: &[u8]) -> Result<(), Unavailable> {
        let missing = || {
            let (record, wire) = self.form.record(json, self.contracts[0])?;
            wire?.missing_among(self.candidates(), &record)
        };
        missing().map_or(Ok(()), |id| registry.look_up(id).map(drop))
    }

    pub fn validate(&mut self, json: &[u8]) -> Outcome {
        let Some((record, wire)) = self.form.record(json, self.contracts[0]) else {
            return Outcome::unreadable("record", record::EXPECTED.to_owned());
        };
        let contracts = if self.form.is_named { Contracts::few(&self.infos) } else { self.index.contracts() };
        let is_one_named =
            self.form.is_named && self.infos.len() == 1 && self.contracts[0].encoding.codec == Codec::Json;
        let read = |payload: &mut dyn FnMut(usize, Input<'_>) -> Result<(), Error>| match wire {
            Some(wire) => match wire.dispatch(contracts, &record, Some(payload)) {
                // With `--as`, the user has said which contract an unknown schema id stands for.
                Ok(Received::Other(other)) if other.reason() == OtherReason::UnknownSchemaId && is_one_named => {
                    bare(self.infos[0], &record, payload)
                }
                received => outcome(received),
            },
            None => bare(self.infos[0], &record, payload),
        };
        let mut read_avro = |at: usize, input: &Input<'_>, is_strict| {
            let (avro, body) = self.contracts[at].encoding.avro.as_ref().zip(input.body())?;
            Some(self.avro.read(avro, self.infos[at], body, is_strict))
        };
        let tolerant = read(&mut |at, input| {
            read_avro(at, &input, false).unwrap_or_else(|| self.reader.read(self.contracts[at].payload.root, input))
        });
        let (Outcome::Known(..), Some(strict)) = (&tolerant, &mut self.strict) else { return tolerant };
        let mut last_read = 0;
        let outcome = read(&mut |at, input| {
            last_read = at;
            read_avro(at, &input, true).unwrap_or_else(|| strict.check(self.contracts[at].payload, input))
        });
        match (&outcome, self.contracts[last_read].headers.filter(|_| self.form.is_record)) {
            (Outcome::Known(id, _), Some(declared)) => {
                match strict.check_headers(&self.reader, declared, &record.headers) {
                    Ok(()) => outcome,
                    Err(error) => Outcome::Invalid(Fault {
                        pointer: format!("/headers{}", error.pointer()),
                        ..Fault::of(&error, Some(id))
                    }),
                }
            }
            _ => outcome,
        }
    }
}

fn outcome(received: Result<Received<&'static ContractInfo>, Error>) -> Outcome {
    match received {
        Ok(Received::Known(message)) => Outcome::Known(message.payload.id, message.metadata.version()),
        Ok(Received::Other(other)) => Outcome::Unknown {
            reason: other.reason().as_str(),
            message_type: other.metadata().message_type().map(str::to_owned),
            version: other.metadata().version(),
        },
        // Only a consumer that takes one major skips anything.
        Ok(Received::Tombstone | Received::Skipped) => Outcome::Tombstone,
        Err(error) => Outcome::Invalid(Fault::of(&error, None)),
    }
}

fn bare(
    info: &'static ContractInfo,
    record: &Record,
    payload: &mut dyn FnMut(usize, Input<'_>) -> Result<(), Error>,
) -> Outcome {
    let Some(body) = &record.body else { return Outcome::Tombstone };
    match runtime::without_prefix(body).and_then(|json| runtime::read_into(json, &mut sink(|input| payload(0, input))))
    {
        Ok(()) => Outcome::Known(info.id, None),
        Err(error) => Outcome::Invalid(Fault::of(&error, Some(info.id))),
    }
}
