//! The first half of reading a record: its metadata under the convention, and its contract.

use super::content_type::is_binary;
use super::convention::Convention;
use super::headers::read_headers;
use super::names::{self, MESSAGE_TYPE, MESSAGE_VERSION};
use super::shape::Shape;
use super::wrapper_reader::Wrapper;
use super::{cloudevents, masstransit, own_envelope};
use crate::contract::without_bom;
use crate::pointer::{MemberIndex, text_at};
use crate::read::{self, Context, Input, Loss, Members, sink};
use crate::rules::Tree;
use crate::wire::dispatch::{ByPayload, Contracts, Hints, ReadPayload, Selection};
use crate::wire::framing::{Frame, Framer};
use crate::wire::values::{Attribute, Metadata, Names, Record, SchemaId, bad_header};
use crate::{BrokenRule, ContractInfo, Error, Version};

/// Where a record keeps its attributes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Location {
    Headers,
    /// In headers with this prefix.
    BinaryCloudEvent(&'static str),
    Wrapped(Shape),
    MassTransitEnvelope,
    Payload,
}

pub struct RecordReader<'a> {
    pub(super) contracts: Contracts<'a>,
    pub(super) framer: &'a Framer,
    /// The id before the body.
    pub(super) prefix: Option<SchemaId>,
    pub(super) record: &'a Record,
    pub(super) body: &'a [u8],
    pub wrapper: Wrapper,
    pub(super) location: Location,
    /// Set if the payload was read before its contract was certain: that contract, and the result of the read.
    pub(super) already_read: Option<(usize, Result<Loss, Error>)>,
}

impl<'a> RecordReader<'a> {
    /// `None` for a tombstone. A binary CloudEvent without data has no body either, but it is an event.
    #[inline]
    pub fn new(
        convention: Convention,
        framer: &'a Framer,
        contracts: Contracts<'a>,
        record: &'a Record,
    ) -> Option<Self> {
        let is_event =
            || matches!(convention, Convention::CloudEvents(_)) && cloudevents::binary_mode(&record.headers).is_some();
        let body = without_bom(record.body.as_deref().or_else(|| is_event().then_some(&[]))?);
        let (wrapper, location) = (Wrapper::new(), Location::Payload);
        Some(Self { contracts, framer, prefix: None, record, body, wrapper, location, already_read: None })
    }

    /// Reads the metadata and selects the contract.
    pub fn read_metadata(
        &mut self,
        convention: Convention,
        event: Option<&str>,
        read: &mut Option<ReadPayload<'_>>,
    ) -> Result<Selection, Error> {
        if Frame::may_start(self.body) {
            self.read_prefix();
        }
        match convention {
            Convention::Headers => self.read_by_headers(),
            Convention::Envelope => self.read_envelope(read),
            Convention::CloudEvents(_) => self.read_cloudevent(read),
            Convention::Hybrid | Convention::Inline => self.read_self_describing(convention, event, read),
        }
    }

    fn read_by_headers(&mut self) -> Result<Selection, Error> {
        self.location = Location::Headers;
        let (headers, metadata) = (&self.record.headers, &mut self.wrapper.metadata);
        read_headers(headers.iter(), [names::HEADERS, &[]], metadata);
        // The headers that select the contract are the only ones that must be text.
        if let Some(kept) = &metadata.origin.headers
            && let Some(name) = [MESSAGE_TYPE, MESSAGE_VERSION].into_iter().find(|name| kept.get(name).is_some())
        {
            return Err(bad_header(name, "UTF-8 text"));
        }
        if metadata.message_type().is_some() {
            return self.select();
        }
        if masstransit::announces_an_envelope(headers) {
            return self.read_masstransit_envelope(names::HEADERS);
        }
        match masstransit::read_headers(headers, metadata) {
            Some(types) => masstransit::select(&types, self.contracts, self.record.destination(), metadata),
            None => self.select(),
        }
    }

    fn read_envelope(&mut self, read: &mut Option<ReadPayload<'_>>) -> Result<Selection, Error> {
        let selection = self.read_wrapper(Shape::Envelope, read);
        if self.wrapper.metadata.message_type().is_none() && masstransit::looks_like_an_envelope(self.body) {
            return self.read_masstransit_envelope(names::ENVELOPE_HEADERS);
        }
        read_headers(self.record.headers.iter(), [names::ENVELOPE_HEADERS, &[]], &mut self.wrapper.metadata);
        selection
    }

    #[cold]
    fn read_masstransit_envelope(&mut self, header_names: Names) -> Result<Selection, Error> {
        (self.location, self.wrapper) = (Location::MassTransitEnvelope, Wrapper::new());
        self.wrapper.has_more = true;
        let metadata = &mut self.wrapper.metadata;
        let types = masstransit::read_envelope(self.body, metadata)?;
        read_headers(self.record.headers.iter(), [header_names, &[]], metadata);
        // That is the content type of the envelope, which is not written again.
        metadata.set(Attribute::ContentType, "");
        masstransit::select(&types, self.contracts, self.record.destination(), metadata)
    }

    fn read_cloudevent(&mut self, read: &mut Option<ReadPayload<'_>>) -> Result<Selection, Error> {
        let headers = &self.record.headers;
        let selection = match cloudevents::binary_mode(headers) {
            Some((prefix, binding)) => {
                self.location = Location::BinaryCloudEvent(prefix);
                cloudevents::read_binary_headers(headers, prefix, binding, &mut self.wrapper.metadata)?;
                self.select()?
            }
            None => {
                cloudevents::refuse_batch(headers, self.body)?;
                let selection = self.read_wrapper(Shape::CloudEvent, read)?;
                cloudevents::read_structured_headers(headers, &mut self.wrapper.metadata);
                selection
            }
        };
        if self.wrapper.metadata.get(Attribute::SpecVersion) != Some(cloudevents::SPEC_VERSION) {
            return Err(self.fault(Attribute::SpecVersion, BrokenRule::Const, "\"1.0\""));
        }
        cloudevents::scope_dedupe_key(&mut self.wrapper.metadata);
        Ok(selection)
    }

    fn select(&mut self) -> Result<Selection, Error> {
        if self.wrapper.metadata.message_type().is_none()
            && let Some(selection) = self.select_by_id()?
        {
            return Ok(selection);
        }
        self.require(Attribute::Type)?;
        let selected = by_stated_type(self.contracts, &self.wrapper.metadata, self.record.destination());
        selected.map_err(|error| match error.rule() {
            BrokenRule::Version => self.fault(Attribute::Version, BrokenRule::Version, error.expected()),
            _ => error,
        })
    }

    /// Reads `data` in the same pass, if the attributes before it select a contract.
    fn read_wrapper(&mut self, shape: Shape, read: &mut Option<ReadPayload<'_>>) -> Result<Selection, Error> {
        self.location = Location::Wrapped(shape);
        let (contracts, destination) = (self.contracts, self.record.destination());
        let (mut early, mut had_version, mut loss) = (None, false, Loss::None);
        let mut on_data = |before: &Metadata, members: &mut dyn Members<'_>, context: Context<'_>| {
            had_version = before.get(Attribute::Version).is_some();
            let is_named = before.message_type().is_some() && (had_version || shape == Shape::CloudEvent);
            match (read.as_deref_mut(), is_named.then(|| by_stated_type(contracts, before, destination))) {
                (Some(read), Some(Ok(Selection::Known(at)))) if !contracts.infos[at].is_binary() => {
                    early = Some(at);
                    members.value(context, &mut sink(|input| read_measured(input, at, read, &mut loss)))
                }
                _ => members.skip(),
            }
        };
        match (self.wrapper.read(shape, self.body, &mut on_data), early) {
            (Ok(()), _) => self.already_read = early.map(|at| (at, Ok(loss))),
            (Err(error), None) => return Err(error),
            // The attributes after a bad payload may still show that it is of another major, or is to be skipped.
            (Err(refusal), Some(at)) => {
                self.wrapper = Wrapper::new();
                let again = self.wrapper.read(shape, self.body, &mut |_, members, _| members.skip());
                again.map_err(|error| if had_version { error.in_contract(contracts.infos[at].id) } else { error })?;
                self.already_read = Some((at, Err(refusal)));
            }
        }
        match self.already_read {
            Some((at, _)) if had_version => Ok(Selection::Known(at)),
            _ => self.select(),
        }
    }

    fn read_self_describing(
        &mut self,
        convention: Convention,
        mut event: Option<&str>,
        read: &mut Option<ReadPayload<'_>>,
    ) -> Result<Selection, Error> {
        let (headers, metadata) = (&self.record.headers, &mut self.wrapper.metadata);
        let (contracts, destination, is_hybrid) =
            (self.contracts, self.record.destination(), convention == Convention::Hybrid);
        read_headers(headers.iter(), [names::HEADERS, if is_hybrid { names::HYBRID } else { &[] }], metadata);
        let id = headers.text(MESSAGE_TYPE);
        if id.is_none()
            && let Some(types) = masstransit::read_headers(headers, metadata)
            && let Ok(Selection::Known(at)) = masstransit::select(&types, contracts, destination, metadata)
        {
            event = event.or(Some(contracts.infos[at].name));
        }
        let (schema, by_id) = if id.is_none() && self.may_be_framed() { self.hint_by_id() } else { (None, None) };
        let (schema_contract, schema_minor) = schema.as_ref().map(|schema| schema.labels()).unzip();
        let metadata = &mut self.wrapper.metadata;
        let stated = |attribute| by_id.as_ref().and_then(|_| metadata.get(attribute)).map(str::to_owned);
        let (unknown_by_id, version_by_id) = (stated(Attribute::Type), stated(Attribute::Version));
        let id = if let Some(Selection::Known(at)) = by_id { Some(contracts.infos[at].id) } else { id };
        let id = id.or(schema_contract).or(unknown_by_id.as_deref());
        let schema_version = headers.text(names::SCHEMA_VERSION);
        let version =
            schema_version.or_else(|| headers.text(MESSAGE_VERSION)).or(schema_minor).or(version_by_id.as_deref());
        let hints = Hints { event, id, destination, any_versioned: is_hybrid, version };
        if is_hybrid
            && read.is_none()
            && schema_version.is_some_and(|text| text.parse::<Version>().is_ok())
            && let Some(selection) = ByPayload::by_headers(contracts, hints, headers.text(names::EVENT_TYPE), metadata)
        {
            return Ok(selection);
        }
        let body = &mut MemberIndex::new(self.body);
        let selection = match read.as_deref_mut() {
            Some(read) => self.read_and_select(hints, body, read),
            None => ByPayload::new(contracts, hints, body).select(metadata, None),
        };
        let metadata = &mut self.wrapper.metadata;
        #[cfg(feature = "binary")]
        if let Some(Selection::Unknown(unknown)) = by_id
            && super::bytes_reader::goes_by_id_alone(&selection, contracts, self.body)
        {
            return Ok(Selection::Unknown(unknown));
        }
        match selection {
            Ok(Selection::Known(at)) => {
                if is_hybrid && metadata.version().is_none() {
                    check_version_field(contracts.infos[at], self.body)?;
                }
                own_envelope::read(contracts.infos[at], body, metadata);
            }
            _ if metadata.get(Attribute::ContentType).is_some_and(is_binary) => {}
            // Without a binary content type, a body that is not JSON is an error and not an unknown event.
            _ if !self.body.is_empty() || id.is_none() => read::read_json(self.body, &[], &mut Tree::new())?,
            _ => {}
        }
        if let Some((id, version)) = schema_contract.zip(schema_minor)
            && matches!(selection, Ok(Selection::Unknown(_)))
            && metadata.message_type().is_none()
        {
            metadata.set(Attribute::Type, id);
            metadata.set(Attribute::Version, version);
        }
        match (selection, by_id) {
            (Err(error), Some(unknown @ Selection::Unknown(_))) if names_nothing(&error, contracts) => Ok(unknown),
            (selection, _) => selection,
        }
    }

    /// Reading a payload finds its constants on the way, so it is read first where its contract can be guessed.
    fn read_and_select(
        &mut self,
        hints: Hints<'_>,
        body: &mut MemberIndex<'_>,
        read: ReadPayload<'_>,
    ) -> Result<Selection, Error> {
        let (contracts, metadata) = (self.contracts, &mut self.wrapper.metadata);
        let guess = ByPayload::guess(contracts, &hints, metadata.get(Attribute::EventType));
        if let Some(at) = guess.filter(|at| !contracts.infos[*at].is_binary() && !self.body.is_empty()) {
            let mut loss = Loss::None;
            let outcome = read::read_indexed(body, &mut sink(|input| read_measured(input, at, read, &mut loss)));
            self.already_read = Some((at, outcome.map(|()| loss)));
        }
        let mut read_again = |at, input: Input<'_>| {
            self.already_read = None;
            read(at, input)
        };
        ByPayload::new(contracts, hints, body).select(metadata, Some(&mut read_again))
    }

    pub(super) fn require(&self, attribute: Attribute) -> Result<(), Error> {
        match (self.wrapper.metadata.get(attribute), self.location) {
            (Some(_), _) => Ok(()),
            (None, Location::Wrapped(shape)) => Err(Error::missing(names::name_of(shape.names(), attribute))),
            (None, _) => Err(self.fault(attribute, BrokenRule::Required, "present")),
        }
    }

    #[cold]
    fn fault(&self, attribute: Attribute, rule: BrokenRule, expected: &str) -> Error {
        let name = |names: Names| names::name_of(names, attribute);
        match self.location {
            Location::Wrapped(shape) => Error::new(rule, expected).under(name(shape.names())),
            Location::BinaryCloudEvent(prefix) => bad_header(&[prefix, name(names::CLOUDEVENTS)].concat(), expected),
            _ => bad_header(name(names::HEADERS), expected),
        }
    }
}

#[inline]
fn by_stated_type(
    contracts: Contracts<'_>,
    metadata: &Metadata,
    destination: Option<&str>,
) -> Result<Selection, Error> {
    contracts.by_type(metadata.message_type().unwrap_or_default(), metadata.get(Attribute::Version), destination)
}

#[inline]
pub(super) fn read_measured(input: Input<'_>, at: usize, read: ReadPayload<'_>, loss: &mut Loss) -> Result<(), Error> {
    input.measure_loss(|input| read(at, input)).map(|lost| *loss = lost)
}

/// Whether the error is that neither the payload nor a hint tells the contract.
fn names_nothing(error: &Error, contracts: Contracts<'_>) -> bool {
    let is_type_field = |info: &&ContractInfo| info.type_field.is_some_and(|(pointer, _)| pointer == error.pointer());
    error.rule() == BrokenRule::Dispatch || (error.contract().is_none() && contracts.infos.iter().any(is_type_field))
}

/// Refuses a payload whose version field holds no version, since its major cannot be told.
#[cold]
fn check_version_field(info: &ContractInfo, json: &[u8]) -> Result<(), Error> {
    let Some((pointer, text)) = info.version_field.and_then(|pointer| Some((pointer, text_at(json, pointer)?))) else {
        return Ok(());
    };
    text.parse::<Version>().map(drop).map_err(|error| error.within(pointer).in_contract(info.id))
}
