//! Messages to records.

use std::borrow::Cow;

use event_contracts_base::address::has_parameters;

use super::config::Wire;
use super::conventions::{Convention, content_type, names, own_envelope, write_bare, write_cloudevent, write_envelope};
use super::dispatch::{is_like_type, split_major};
use super::payload::{Outgoing, Payload};
use super::relay;
use super::values::{Attribute, Encode, Message, Metadata, Record, Written};
use crate::{BrokenRule, ContractInfo, Error, Version};

impl Wire {
    /// Checks the payload against its contract and writes the message as a record.
    ///
    /// A received message keeps its version, its key and its other headers, and an unchanged payload is written
    /// as it came. A changed one is refused if its type dropped fields on reading. `Event::Other` gives its record.
    pub fn encode<T: Payload>(&self, message: &Message<T>) -> Result<Record, Error> {
        match message.payload.outgoing() {
            Outgoing::Known(payload) => self.encode_erased(&message.metadata, payload),
            Outgoing::Other(other) => Ok(other.record().clone()),
        }
    }

    /// For `contracts example`, which has a payload's JSON and no type.
    #[doc(hidden)]
    pub fn encode_erased(&self, metadata: &Metadata, payload: &dyn Encode) -> Result<Record, Error> {
        // A relay may pass on only one copy of a dual-published event, so the `sibling` is dropped.
        let no_sibling = "";
        if !self.is_strict
            && !payload.info().is_binary()
            && payload.info().metadata_fields.is_empty()
            && metadata.origin.body.is_none()
        {
            return self.write(metadata, payload, no_sibling);
        }
        let relay::Relayed { mut written, loses_fields } = self.write_payload(metadata, payload)?;
        if loses_fields {
            return Err(relay::lost_fields(payload.info()));
        }
        self.check_if_strict(payload, &written)?;
        join_conversation(&mut written, payload, metadata);
        self.write_checked(&self.as_stated(metadata, &written), payload, &written, no_sibling)
    }

    /// Writes a record of what [`Self::write_payload`] gave for `payload`.
    #[cfg_attr(not(feature = "binary"), allow(unused_variables, reason = "JSON has its partition key in its text"))]
    pub(super) fn write_checked(
        &self,
        metadata: &Metadata,
        payload: &dyn Encode,
        written: &Written,
        sibling: &str,
    ) -> Result<Record, Error> {
        #[cfg(feature = "binary")]
        if written.0.is_binary() {
            let bytes = super::bytes::BinaryPayload { written, key: payload.as_binary() };
            return self.write(self.as_rewritten(metadata, written).as_ref().unwrap_or(metadata), &bytes, sibling);
        }
        self.write(metadata, written, sibling)
    }

    pub(super) fn write_payload(&self, metadata: &Metadata, payload: &dyn Encode) -> Result<relay::Relayed, Error> {
        #[cfg(feature = "binary")]
        if let Some(binary) = payload.as_binary() {
            return self.write_bytes(metadata, payload, binary);
        }
        relay::write_payload(metadata, payload)
    }

    pub(super) fn check_if_strict(&self, payload: &dyn Encode, written: &Written) -> Result<(), Error> {
        if self.is_strict && !written.0.is_binary() { payload.check_strictly(&written.1) } else { Ok(()) }
    }

    /// The metadata as the payload's own envelope has it, under a convention that trusts the payload.
    pub(super) fn as_stated<'m>(&self, metadata: &'m Metadata, written: &Written) -> Cow<'m, Metadata> {
        if self.convention.is_self_describing() && !written.0.metadata_fields.is_empty() {
            return Cow::Owned(own_envelope::as_stated(metadata, written));
        }
        Cow::Borrowed(metadata)
    }

    pub(super) fn write(&self, metadata: &Metadata, payload: &dyn Encode, sibling: &str) -> Result<Record, Error> {
        let info = payload.info();
        let carried = metadata.get(Attribute::Version).filter(|_| metadata.origin.is_of_contract(info));
        let mut digits = [0; 3];
        let version = carried.map_or_else(|| version_text(info.version, &mut digits), Cow::from);
        let traceparent = metadata.traceparent();
        let wire_type = match (chosen_type(metadata, info)?, self.convention) {
            (Some(chosen), convention) if !convention.is_self_describing() => chosen,
            (_, Convention::Envelope) => info.envelope_type,
            (_, Convention::CloudEvents(_)) => info.wire_type.unwrap_or(info.id),
            _ => info.id,
        };
        let mut attributes = metadata.attributes();
        attributes.set(Attribute::Type, wire_type);
        attributes.set(Attribute::Version, &version);
        attributes.set(Attribute::Traceparent, traceparent.as_deref().unwrap_or_default());
        attributes.set(Attribute::Sibling, sibling);
        attributes.set(Attribute::ContentType, content_type(self.convention, info, metadata));
        attributes.set(Attribute::Time, metadata.time_text().unwrap_or_default());
        if metadata.origin.of_event(info).is_none() {
            attributes.set(Attribute::EventType, "");
        }
        // Without its source beside it, a CloudEvent's id may not be unique.
        if let Some(key) =
            metadata.get(Attribute::ScopedKey).filter(|_| !matches!(self.convention, Convention::CloudEvents(_)))
        {
            attributes.set(Attribute::DedupeKey, key);
        }
        attributes.set_default(Attribute::Source, &self.source);
        let written = match self.convention {
            #[cfg(feature = "binary")]
            Convention::Envelope | Convention::Hybrid if info.is_binary() => Err(super::conventions::needs_bytes(info)),
            Convention::Envelope | Convention::CloudEvents(_) if metadata.id().is_none() => Err(no_id()),
            Convention::Envelope => write_envelope(attributes, metadata, payload),
            Convention::CloudEvents(binding) => write_cloudevent(binding, attributes, metadata, payload),
            convention => write_bare(convention, attributes, payload),
        };
        let mut record = written.map_err(|error| error.in_contract(info.id))?;
        if let Some((name, id)) = names::correlation_header(info).zip(metadata.correlation_id()) {
            record.headers.insert(name, id);
        }
        relay::restore(&mut record, metadata, info);
        match self.convention {
            #[cfg(feature = "binary")]
            Convention::CloudEvents(None) if info.is_binary() && self.framer.framing(info) != super::Framing::None => {
                let expected =
                    "`cloudevents_binary` or `headers`, since a structured CloudEvent has no place for a frame";
                return Err(Error::new(BrokenRule::Codec, expected).in_contract(info.id));
            }
            #[cfg(feature = "binary")]
            _ if info.is_binary() => {
                #[cfg(feature = "avro")]
                if let Some(fingerprint) = payload.as_binary().and_then(|binary| binary.fingerprint()) {
                    self.mark_datum(&mut record, metadata, info, fingerprint);
                }
                self.frame_bytes(&mut record, metadata, info)?;
            }
            _ => self.framer.write(&mut record, metadata, info, &[])?,
        }
        Ok(self.addressed(record, info, wire_type))
    }

    fn addressed(&self, mut record: Record, info: &ContractInfo, wire_type: &str) -> Record {
        let routing_key = |name: &str| match name.to_ascii_lowercase() {
            key if self.versioned_routing_keys && split_major(name).1.is_none() => {
                format!("{key}.v{}", info.version.major)
            }
            key => key,
        };
        record.routing_key = (self.convention == Convention::Envelope).then(|| routing_key(wire_type));
        record.destination = match info.topic {
            Some(topic) if !has_parameters(topic) => Some(topic.into()),
            None if info.other_topics.is_empty() => Some(
                record.routing_key.clone().unwrap_or_else(|| routing_key(info.wire_type.unwrap_or(info.name))).into(),
            ),
            // The producer must fill in the parameters, or choose among the channels.
            _ => None,
        };
        record
    }
}

/// Nearly every version has two digits, which need no allocation.
fn version_text(version: Version, digits: &mut [u8; 3]) -> Cow<'_, str> {
    let Version { major: major @ ..10, minor: minor @ ..10 } = version else { return version.to_string().into() };
    *digits = [b'0' + major as u8, b'.', b'0' + minor as u8];
    str::from_utf8(digits).unwrap_or_default().into()
}

/// Which of a contract's several types a message has: the one that it came with or was given, or else the first.
fn chosen_type(metadata: &Metadata, info: &ContractInfo) -> Result<Option<&'static str>, Error> {
    let is_given = metadata.origin.has_given_type;
    if info.other_types.is_empty() && !is_given {
        return Ok(None);
    }
    let (own, listed) =
        (metadata.message_type().unwrap_or_default(), [info.wire_type.as_slice(), info.other_types].concat());
    let exact = listed.iter().find(|listed| **listed == own);
    if is_given && exact.is_none() {
        let expected = format_args!("one of the types that the contract lists ({})", listed.join(", "));
        return Err(Error::new(BrokenRule::Type, expected).in_contract(info.id));
    }
    let similar = || listed.iter().find(|listed| is_like_type(listed, own));
    Ok(exact.or_else(similar).copied().or(info.wire_type).filter(|_| !info.other_types.is_empty()))
}

/// Carries the correlation and the causation of a follow-up into a payload that has fields for them.
pub(super) fn join_conversation(written: &mut Written, payload: &dyn Encode, metadata: &Metadata) {
    if metadata.origin.is_of_contract(written.0) {
        return;
    }
    let correlation_id = metadata.correlation_id().filter(|id| metadata.id() != Some(id));
    for (attribute, id) in
        [(Attribute::CorrelationId, correlation_id), (Attribute::CausationId, metadata.causation_id())]
    {
        if let Some(id) = id {
            own_envelope::fill_in(written, payload, attribute, id);
        }
    }
}

#[cold]
pub(super) fn no_id() -> Error {
    Error::new(BrokenRule::Required, "a message with an id (this one came without: give it one with `with_id`)")
}
