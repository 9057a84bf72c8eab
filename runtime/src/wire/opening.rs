//! One record as it is being read: its metadata under the convention, then its contract, then its payload.

use base64::Engine;

use super::attribute::{self, Attribute, MESSAGE_TYPE, Names, SCHEMA_VERSION};
use super::bare::Bare;
use super::choice::Selection;
use super::decode::Read;
use super::frame::{self, DATA, DATA_BASE64, Frame, Shape};
use super::headers::bad_header;
use super::locate::stated_metadata;
use super::select::{Contracts, Hints};
use super::spelling::split_major;
use super::{Convention, Metadata, Record, Wire, cloudevents};
use crate::read::{self, Members, Place, slot};
use crate::{ContractInfo, Error, Timestamp, Value};

/// Where a record keeps its attributes.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Headers,
    /// In headers with this prefix.
    BinaryCloudEvent(&'static str),
    Framed(Shape),
    Payload,
}

pub(super) struct Opening<'a> {
    contracts: Contracts<'a>,
    record: &'a Record,
    body: &'a [u8],
    pub frame: Frame,
    layout: Layout,
    /// The contract as which `data` was read on the way past it.
    already_read: Option<usize>,
}

impl<'a> Opening<'a> {
    pub fn new(contracts: Contracts<'a>, record: &'a Record, body: &'a [u8]) -> Self {
        Self { contracts, record, body, frame: Frame::new(), layout: Layout::Payload, already_read: None }
    }

    /// Reads the metadata and selects the contract.
    pub fn open(&mut self, wire: &Wire, read: &mut Option<Read<'_>>) -> Result<Selection, Error> {
        let headers = &self.record.headers;
        match wire.convention {
            Convention::Headers => {
                self.layout = Layout::Headers;
                headers.complete(attribute::HEADERS, &mut self.frame.metadata)?;
                self.select()
            }
            Convention::Envelope => {
                let selection = self.open_frame(Shape::Envelope, read)?;
                // The body has all that matters, so a header that is not text is passed over.
                headers.complete(attribute::ENVELOPE_HEADERS, &mut self.frame.metadata).ok();
                Ok(selection)
            }
            Convention::CloudEvents(_) => {
                let selection = match cloudevents::binary_mode(headers) {
                    Some((prefix, binding)) => {
                        self.layout = Layout::BinaryCloudEvent(prefix);
                        self.frame.metadata = cloudevents::read_headers(headers, prefix, binding)?;
                        self.select()?
                    }
                    None => self.open_frame(Shape::CloudEvent, read)?,
                };
                if self.frame.metadata.get(Attribute::SpecVersion) != Some(cloudevents::SPEC_VERSION) {
                    return Err(self.fault(Attribute::SpecVersion, "const", "\"1.0\""));
                }
                cloudevents::scope_dedupe_key(&mut self.frame.metadata);
                Ok(selection)
            }
            Convention::Hybrid | Convention::Inline => self.open_payload(wire, read),
        }
    }

    fn select(&self) -> Result<Selection, Error> {
        self.require(Attribute::Type)?;
        self.contracts.by_type(&self.frame.metadata, self.record.destination()).map_err(|error| match error.rule() {
            "version" => self.fault(Attribute::Version, "version", error.expected()),
            _ => error,
        })
    }

    /// Streams `data` into its type on the way past, where what came before it selects one.
    fn open_frame(&mut self, shape: Shape, read: &mut Option<Read<'_>>) -> Result<Selection, Error> {
        self.layout = Layout::Framed(shape);
        let (contracts, destination) = (self.contracts, self.record.destination());
        let (mut early, mut had_version) = (None, false);
        let mut on_data = |before: &Metadata, members: &mut dyn Members<'_>, place: Place<'_>| {
            had_version = before.get(Attribute::Version).is_some();
            let is_named = before.message_type().is_some() && (had_version || shape == Shape::CloudEvent);
            match (read.as_deref_mut(), is_named.then(|| contracts.by_type(before, destination))) {
                (Some(read), Some(Ok(Selection::Known(at)))) => {
                    early = Some(at);
                    members.value(place, &mut slot(|input| read(at, input)))
                }
                _ => members.skip(),
            }
        };
        match (self.frame.read(shape, self.body, &mut on_data), early) {
            (Ok(()), _) => self.already_read = early,
            (Err(error), None) => return Err(error),
            // What follows a bad payload may yet say that it is of another major, or to be skipped.
            (Err(_), Some(at)) => {
                self.frame = Frame::new();
                let again = self.frame.read(shape, self.body, &mut |_, members, _| members.skip());
                again.map_err(|error| if had_version { error.in_contract(contracts.infos[at].id) } else { error })?;
            }
        }
        match self.already_read {
            Some(at) if had_version => Ok(Selection::Known(at)),
            _ => self.select(),
        }
    }

    fn open_payload(&mut self, wire: &Wire, read: &mut Option<Read<'_>>) -> Result<Selection, Error> {
        let (headers, metadata) = (&self.record.headers, &mut self.frame.metadata);
        // The payload must decode with no headers at all, so bad ones cannot stop it.
        headers.complete(attribute::HEADERS, metadata).ok();
        let hints = Hints {
            event: wire.event,
            id: headers.text(MESSAGE_TYPE),
            destination: self.record.destination(),
            any_versioned: wire.convention == Convention::Hybrid,
            version: headers.text(SCHEMA_VERSION).or(headers.text(attribute::MESSAGE_VERSION)),
        };
        let (infos, is_named) = (self.contracts.infos, hints.id.is_some());
        let read = read.as_deref_mut().map(|read| read as Read<'_>);
        let selection = Bare::new(self.contracts, hints, self.body).select(metadata, read);
        match selection {
            Ok(Selection::Known(at)) => {
                let stated = stated_metadata(infos[at], self.body, |attribute| metadata.get(attribute).is_none());
                stated.iter().for_each(|(attribute, text)| metadata.set(*attribute, text));
            }
            // What is not JSON is broken, not unknown.
            _ if !self.body.is_empty() || !is_named => drop(read::from_json::<Value>(self.body)?),
            _ => {}
        }
        selection
    }

    /// Holds a known message to its convention, and reads its payload unless that is done.
    pub fn finish(&mut self, at: usize, info: &'static ContractInfo, read: Option<Read<'_>>) -> Result<(), Error> {
        self.frame.metadata.contract = Some(info.id);
        let is_in_body = matches!(self.layout, Layout::Framed(_)) && self.frame.metadata.correlation_id().is_some();
        if let Some(id) = attribute::correlation_header(info).and_then(|name| self.record.headers.text(name))
            && !is_in_body
        {
            self.frame.metadata.set(Attribute::CorrelationId, id);
        }
        self.check_attributes()?;
        let Some(read) = read else { return Ok(()) };
        let payload = &mut slot(|input| read(at, input));
        match (self.layout, self.frame.has_data, &self.frame.data_base64) {
            (Layout::Framed(_), true, Some(_)) => Err(Error::new("oneOf", "no `data` beside it").under(DATA_BASE64)),
            (Layout::Framed(_), true, None) if self.already_read == Some(at) => Ok(()),
            (Layout::Framed(_), true, None) => frame::read_data(self.body, payload),
            (Layout::Framed(_), false, Some(encoded)) => {
                let json = base64::prelude::BASE64_STANDARD.decode(encoded).map_err(|_| Error::new("format", "base64"));
                json.and_then(|json| read::read_json(&json, &[], payload)).map_err(|error| error.under(DATA_BASE64))
            }
            (Layout::Framed(_), false, None) if info.has_payload => Err(Error::missing(DATA)),
            (Layout::Framed(_), false, None) => read::read_json(info.body_or_empty(&[]), &[], payload),
            _ => read::read_json(info.body_or_empty(self.body), &[], payload),
        }
    }

    fn check_attributes(&self) -> Result<(), Error> {
        let metadata = &self.frame.metadata;
        match self.layout {
            Layout::Payload => return Ok(()),
            Layout::Headers => {}
            Layout::Framed(Shape::Envelope) => {
                self.require(Attribute::Id)?;
                self.require(Attribute::Version).or_else(|error| {
                    split_major(metadata.message_type().unwrap_or_default()).1.map(drop).ok_or(error)
                })?;
            }
            _ => self.require(Attribute::Id).and_then(|()| self.require(Attribute::Source))?,
        }
        match metadata.get(Attribute::Time).map(str::parse::<Timestamp>) {
            Some(Err(error)) => Err(self.fault(Attribute::Time, "format", error.expected())),
            _ => Ok(()),
        }
    }

    fn require(&self, attribute: Attribute) -> Result<(), Error> {
        match (self.frame.metadata.get(attribute), self.layout) {
            (Some(_), _) => Ok(()),
            (None, Layout::Framed(shape)) => Err(Error::missing(attribute::name_of(shape.names(), attribute))),
            (None, _) => Err(self.fault(attribute, "required", "present")),
        }
    }

    #[cold]
    fn fault(&self, attribute: Attribute, rule: &'static str, expected: &str) -> Error {
        let name = |names: Names| attribute::name_of(names, attribute);
        match self.layout {
            Layout::Framed(shape) => Error::new(rule, expected).under(name(shape.names())),
            Layout::BinaryCloudEvent(prefix) => bad_header(&[prefix, name(attribute::CLOUDEVENTS)].concat(), expected),
            Layout::Headers | Layout::Payload => bad_header(name(attribute::HEADERS), expected),
        }
    }
}
