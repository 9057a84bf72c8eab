//! The page of one major of an event.

use std::collections::BTreeSet;

use event_contracts_codegen::model::routing::text_of;
use event_contracts_codegen::model::{Codec, Contract, Model, Part};
use event_contracts_codegen::rust::names::Names;
use serde::Serialize;

use super::catalogue::{Catalogue, Event};
use super::fields::{self, Row};
use super::history::{History, Step};
use super::link::{Link, slug};
use super::map::Map;
use super::{highlight, markdown};
use crate::findings::visible_json;
use crate::sample::Sampler;
use crate::wire::Convention;

/// How many of its domain's events a page lists, so that a site does not grow with their square.
const NEIGHBOURS: usize = 24;

const BARE: &str = "Payload";

pub struct EventPages<'a> {
    catalogue: &'a Catalogue<'a>,
    names: &'a Names,
    history: &'a History,
    sampler: Sampler<'a>,
    wire: Option<Convention>,
}

#[derive(Serialize)]
pub struct EventPage<'a> {
    event: &'a Event<'a>,
    version: String,
    description_html: String,
    majors: &'a [Event<'a>],
    neighbours: Vec<&'a Event<'a>>,
    domain_size: usize,
    /// Empty where they are too many.
    other_domains: Vec<&'a Link>,
    topics: Vec<&'a Link>,
    key: Option<Link>,
    wire_type: Option<&'a str>,
    senders: BTreeSet<&'a Link>,
    readers: BTreeSet<&'a Link>,
    /// The consumers whose pacts have every field.
    whole_readers: Vec<&'a str>,
    map: Option<Map>,
    pub fields: Vec<Row>,
    headers: Vec<Row>,
    sample: Option<Sample>,
    steps: &'a [Step],
    /// The path of its file.
    pub schema: Option<String>,
    schema_language: &'static str,
    /// The text of its `.proto` file.
    protobuf: Option<&'a str>,
    rust: String,
}

#[derive(Serialize)]
struct Sample {
    form: &'static str,
    html: String,
}

impl<'a> EventPages<'a> {
    pub fn new(
        model: &'a Model,
        catalogue: &'a Catalogue,
        names: &'a Names,
        history: &'a History,
        wire: Option<Convention>,
    ) -> Self {
        Self { catalogue, names, history, sampler: Sampler::new(model), wire }
    }

    pub fn page(&self, event: &'a Event<'a>) -> EventPage<'a> {
        let (contract, routing) = (event.contract, &event.contract.routing);
        let domain = &self.catalogue.domains[&event.domain];
        let first = domain.partition_point(|&at| at < event.position).saturating_sub(NEIGHBOURS / 2);
        let neighbours = &domain[first.min(domain.len().saturating_sub(NEIGHBOURS))..];
        let domains = self.catalogue.domains.keys().take(if self.catalogue.domains.len() > NEIGHBOURS / 2 {
            0
        } else {
            usize::MAX
        });
        let whole_readers = event.usages.iter().filter(|(_, usage)| usage.reads_everything());
        let mut fields = self.rows(event, contract.payload, "");
        let key = text_of(&routing.partition_key).map(|key| {
            let row = fields.iter_mut().find(|row| row.is_at(key)).map(|row| {
                row.badges.push("key");
                row.anchor.clone()
            });
            Link { label: key.to_owned(), href: row.unwrap_or_else(|| "payload".to_owned()) }
        });
        let (schema_language, extension) =
            if contract.encoding.avro.is_some() { ("Avro schema", "avsc") } else { ("JSON Schema", "json") };
        EventPage {
            event,
            version: crate::compatibility::in_full(routing.version.value),
            description_html: contract.description.as_deref().map(markdown::html).unwrap_or_default(),
            majors: self.catalogue.majors(event),
            neighbours: self.catalogue.at(&neighbours[..neighbours.len().min(NEIGHBOURS)]),
            domain_size: domain.len(),
            other_domains: domains.filter(|other| **other != event.domain).collect(),
            whole_readers: whole_readers.map(|(consumer, _)| consumer.label.as_str()).collect(),
            topics: event.topics().collect(),
            key,
            wire_type: text_of(&routing.wire_type),
            senders: event.senders(),
            readers: event.readers(),
            map: Map::of_services(&[event]),
            fields,
            headers: contract.headers.map(|headers| self.rows(event, headers, "headers")).unwrap_or_default(),
            sample: self.sample(contract),
            steps: self.history.around(&routing.name.value, event.major),
            schema: contract.payload.schema.map(|_| format!("schemas/{}.{extension}", slug(event.id))),
            schema_language,
            protobuf: contract.encoding.protobuf.as_ref().map(|payload| payload.file().text.as_str()),
            rust: self.rust(contract),
        }
    }

    fn rows(&self, event: &Event, part: Part, path: &str) -> Vec<Row> {
        let mut rows = fields::rows(self.sampler.model, self.sampler.root(part.root), path);
        // A consumer that reads every field is named once, at the top.
        let usages: Vec<_> = event.usages.iter().filter(|(_, usage)| !usage.reads_everything()).collect();
        for row in rows.iter_mut().filter(|row| row.is_field) {
            let readers = usages.iter().filter(|(_, usage)| usage.reads(&row.path));
            row.readers = readers.map(|(consumer, _)| consumer.label.clone()).collect();
        }
        rows
    }

    /// The contract's own example reads best. It is the bare payload where the convention cannot carry it.
    fn sample(&self, contract: &Contract) -> Option<Sample> {
        contract.encoding.protobuf.is_none().then_some(())?;
        let stated = contract.examples.iter().map(|example| example.to_value());
        let payload = self.sampler.best(contract.payload, stated).or_else(|| self.sampler.payload(contract, 0))?;
        let wire = self.wire.filter(|_| contract.encoding.avro.is_none());
        let carried = wire.and_then(|wire| Some((wire, wire.sample(&self.sampler, contract, &payload, 0).ok()?)));
        let (form, mut message) = match carried {
            Some((Convention::Headers, record)) => ("Record with headers", record),
            Some((Convention::Envelope, envelope)) => ("In its envelope", envelope),
            Some((Convention::Cloudevents, event)) => ("As a CloudEvent", event),
            Some((Convention::Hybrid | Convention::Inline, _)) | None => (BARE, payload),
        };
        if form != BARE {
            // What is around the payload reads best before it.
            let mut keys = Vec::from_iter(message.value.as_object()?.keys().cloned());
            keys.sort_by_key(|key| (key == "data" || key == "payload", key != "type" && key != "topic"));
            message.orders.push(keys);
        }
        let form = if contract.encoding.avro.is_some() { "The Avro payload as JSON" } else { form };
        Some(Sample { form, html: highlight::json(&visible_json(&message.pretty())) })
    }

    fn rust(&self, contract: &Contract) -> String {
        let (id, name) = (&contract.routing.id, &self.names.types[&contract.payload.root].name);
        let wire = match self.wire {
            None | Some(Convention::Envelope | Convention::Hybrid) if contract.encoding.codec != Codec::Json => {
                "headers()"
            }
            None => {
                return format!(
                    "use event_contracts::{{Contract, Error}};\n\n\
                     event_contracts::contracts!({id:?});\n\n\
                     fn read(body: &[u8]) -> Result<{name}, Error> {{\n    {name}::from_json(body)\n}}"
                );
            }
            Some(Convention::Headers) => "headers()",
            Some(Convention::Envelope) => "envelope(\"my-service\")",
            Some(Convention::Hybrid) => "hybrid()",
            Some(Convention::Cloudevents) => "cloudevents(\"/my-service\")",
            Some(Convention::Inline) => "inline()",
        };
        format!(
            "use event_contracts::Error;\nuse event_contracts::wire::{{Record, Wire}};\n\n\
             event_contracts::contracts!({id:?});\n\n\
             /// `None` if the record is another event.\n\
             fn read(record: &Record) -> Result<Option<{name}>, Error> {{\n    \
                 let received = Wire::{wire}.decode::<{name}>(record)?;\n    \
                 Ok(received.known().map(|message| message.payload))\n}}"
        )
    }
}
