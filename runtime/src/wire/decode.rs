//! Records to messages.

use base64::Engine;
use smallvec::SmallVec;

use super::attribute::{self, Attribute, MESSAGE_TYPE, Names, SCHEMA_VERSION};
use super::frame::{self, DATA, DATA_BASE64, Frame, Shape};
use super::headers::bad_header;
use super::select::{Contracts, Hints, Selection};
use super::spelling::split_major;
use super::{Convention, Lineage, Majors, Message, Metadata, Other, Payload, Received, Record, Wire};
use super::{cloudevents, text_at};
use crate::read::{self, Input, Members, Place, slot};
use crate::{ContractInfo, Error, Timestamp, Value};

/// Reads a payload as the contract at a position. Where it is called again, the last call counts.
type Read<'r> = &'r mut dyn FnMut(usize, Input<'_>) -> Result<(), Error>;

impl Wire {
    /// Reads a record as the generated `Event`, or as one contract.
    ///
    /// An error is permanent: do not retry the record, but send on its [`Record::dead_letter`].
    pub fn decode<T: Payload>(&self, record: &Record) -> Result<Received<T>, Error> {
        self.decode_with(T::contracts(), record, T::read)
    }

    /// Reads a record of `C`'s major or any earlier one as `C`.
    ///
    /// It compiles only if `C` has a `From` or `TryFrom` for each earlier major.
    pub fn decode_latest<C: Lineage<Majors: Majors<C>>>(&self, record: &Record) -> Result<Received<C>, Error> {
        self.decode_into::<C::Majors, C>(record)
    }

    /// Reads a record of any of the majors `M`, such as `(V1, V2)`, and converts it to `T`.
    ///
    /// `T` may be a type of your own, as it must be where the contracts are another crate's.
    pub fn decode_into<M: Majors<T>, T>(&self, record: &Record) -> Result<Received<T>, Error> {
        let mut infos = SmallVec::new();
        M::list(&mut infos);
        self.decode_with(Contracts::few(&infos), record, M::read)
    }

    /// Says which of `T`'s contracts a record is, without reading or checking its payload.
    ///
    /// For `headers` and binary CloudEvents the body is not looked at.
    pub fn route<T: Payload>(&self, record: &Record) -> Result<Received<&'static ContractInfo>, Error> {
        self.dispatch(T::contracts(), record, None)
    }

    fn decode_with<T>(
        &self,
        contracts: Contracts<'_>,
        record: &Record,
        read: impl Fn(usize, Input<'_>) -> Result<T, Error>,
    ) -> Result<Received<T>, Error> {
        let mut payload = None;
        let mut keep = |at, input: Input<'_>| read(at, input).map(|value| payload = Some(value));
        Ok(match self.dispatch(contracts, record, Some(&mut keep))? {
            Received::Known(Message { metadata, .. }) => {
                Received::Known(Message { metadata, payload: payload.ok_or_else(read::incomplete)? })
            }
            Received::Other(other) => Received::Other(other),
            Received::Skipped => Received::Skipped,
            Received::Tombstone => Received::Tombstone,
        })
    }

    /// The one path that every record takes, in generated code and in `contracts validate`.
    #[doc(hidden)]
    pub fn dispatch(
        &self,
        contracts: Contracts<'_>,
        record: &Record,
        mut read: Option<Read<'_>>,
    ) -> Result<Received<&'static ContractInfo>, Error> {
        let Some(body) = record.body.as_deref() else { return Ok(Received::Tombstone) };
        let mut opening =
            Opening { contracts, record, body, frame: Frame::new(), layout: Layout::Payload, already_read: None };
        let selection = opening.open(self, &mut read)?;
        let known = if let Selection::Known(at) = selection { Some((at, contracts.infos[at])) } else { None };
        if self.skips(&opening.frame.metadata, known.map(|(_, info)| info)) {
            return Ok(Received::Skipped);
        }
        let Some((at, info)) = known else {
            let reason = if selection == Selection::UnknownType { "unknown type" } else { "unknown major version" };
            return Ok(Received::Other(Other::new(record, opening.frame.metadata, reason)));
        };
        opening.finish(at, info, read).map_err(|error| error.in_contract(info.id))?;
        Ok(Received::Known(Message { metadata: opening.frame.metadata, payload: info }))
    }

    fn skips(&self, metadata: &Metadata, own: Option<&ContractInfo>) -> bool {
        let Some(siblings) = metadata.get(Attribute::Sibling) else { return false };
        self.taken.iter().any(|taken| {
            siblings.split(',').any(|sibling| sibling.trim() == taken.id)
                && own.is_none_or(|own| own.name == taken.name && own.id != taken.id)
        })
    }
}

/// Where a record keeps its attributes.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Headers,
    /// In headers with this prefix.
    BinaryCloudEvent(&'static str),
    Framed(Shape),
    Payload,
}

/// One record as it is being read.
struct Opening<'a> {
    contracts: Contracts<'a>,
    record: &'a Record,
    body: &'a [u8],
    frame: Frame,
    layout: Layout,
    /// The contract as which `data` was read on the way past it.
    already_read: Option<usize>,
}

impl Opening<'_> {
    /// Reads the metadata and selects the contract.
    fn open(&mut self, wire: &Wire, read: &mut Option<Read<'_>>) -> Result<Selection, Error> {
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
            Convention::Hybrid | Convention::Inline => self.open_payload(wire),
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

    fn open_payload(&mut self, wire: &Wire) -> Result<Selection, Error> {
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
        let selection = self.contracts.by_payload(self.body, &hints, metadata);
        match selection {
            Ok(Selection::Known(at)) if metadata.id().is_none() => {
                let id = self.contracts.infos[at].id_field.and_then(|pointer| text_at(self.body, pointer));
                metadata.set(Attribute::Id, &id.unwrap_or_default());
            }
            Ok(Selection::Known(_)) => {}
            // What is not JSON is broken, not unknown.
            _ if !self.body.is_empty() || hints.id.is_none() => drop(read::from_json::<Value>(self.body)?),
            _ => {}
        }
        selection
    }

    /// Holds a known message to its convention, and reads its payload unless that is done.
    fn finish(&mut self, at: usize, info: &'static ContractInfo, read: Option<Read<'_>>) -> Result<(), Error> {
        self.frame.metadata.contract = Some(info.id);
        self.check_attributes()?;
        let Some(read) = read else { return Ok(()) };
        let payload = &mut slot(|input| read(at, input));
        let empty = (!info.has_payload).then_some(b"{}".as_slice());
        match (self.layout, self.frame.has_data, &self.frame.data_base64) {
            (Layout::Framed(_), true, Some(_)) => Err(Error::new("oneOf", "no `data` beside it").under(DATA_BASE64)),
            (Layout::Framed(_), true, None) if self.already_read == Some(at) => Ok(()),
            (Layout::Framed(_), true, None) => frame::read_data(self.body, payload),
            (Layout::Framed(_), false, Some(encoded)) => {
                let json = base64::prelude::BASE64_STANDARD.decode(encoded).map_err(|_| Error::new("format", "base64"));
                json.and_then(|json| read::read_json(&json, &[], payload)).map_err(|error| error.under(DATA_BASE64))
            }
            (Layout::Framed(_), false, None) => {
                read::read_json(empty.ok_or_else(|| Error::missing(DATA))?, &[], payload)
            }
            _ => read::read_json(empty.filter(|_| self.body.is_empty()).unwrap_or(self.body), &[], payload),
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
