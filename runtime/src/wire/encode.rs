//! Messages to records.

use std::borrow::Cow;
use std::fmt::Display;

use super::attribute::{self, Attribute, EVENT_TYPE, MESSAGE_ID, SCHEMA_VERSION, Stamp};
use super::frame::{self, Shape};
use super::locate::stated_metadata;
use super::payload::{Encode, Outgoing, Written, convert};
use super::spelling::{has_parameters, split_major};
use super::{Convention, Headers, Message, Metadata, Payload, Record, Wire, cloudevents, text_at};
use crate::{Contract, ContractInfo, Error, Timestamp, Uuid, Version, rules};

pub(super) const USUAL_SIZE: usize = 1024;

impl Wire {
    /// Checks the payload against its contract and writes the message as a record.
    ///
    /// A message that was received keeps the version it carried. `Event::Other` gives its record as it came.
    pub fn encode<T: Payload>(&self, message: &Message<T>) -> Result<Record, Error> {
        match message.payload.outgoing() {
            Outgoing::Known(payload) => self.encode_erased(&message.metadata, payload),
            Outgoing::Other(other) => Ok(other.record().clone()),
        }
    }

    /// Writes one event in two majors, as in `wire.encode_dual::<V2, V1, _>(&message)`.
    ///
    /// The payload is either of them or a type of your own, and converts through `From` or `TryFrom`.
    /// The records have their own ids, and share their dedupe key, correlation id and partition key.
    /// If a conversion or a check fails, there is neither record.
    pub fn encode_dual<New, Old, T: Clone>(&self, message: &Message<T>) -> Result<[Record; 2], Error>
    where
        New: Contract + TryFrom<T, Error: Display>,
        Old: Contract + TryFrom<T, Error: Display>,
    {
        let new: New = convert(message.payload.clone()).map_err(|error| error.in_contract(New::ID))?;
        let old: Old = convert(message.payload.clone()).map_err(|error| error.in_contract(Old::ID))?;
        self.encode_copies(&message.metadata, &new, &old)
    }

    /// For `contracts example`, which has a payload's JSON and no type.
    #[doc(hidden)]
    pub fn encode_erased(&self, metadata: &Metadata, payload: &dyn Encode) -> Result<Record, Error> {
        // Written again by itself, a copy can no longer promise that its sibling is there.
        let no_sibling = "";
        if payload.info().metadata_fields.is_empty() || !self.convention.trusts_the_payload() {
            return self.write(metadata, payload, no_sibling);
        }
        let written = Written::of(payload)?;
        self.write(&self.as_stated(metadata, &written), &written, no_sibling)
    }

    fn encode_copies(&self, metadata: &Metadata, new: &dyn Encode, old: &dyn Encode) -> Result<[Record; 2], Error> {
        let (new_info, old_info) = (new.info(), old.info());
        if new_info.name != old_info.name || new_info.id == old_info.id {
            let expected = format_args!("another major of the same event, not {}", old_info.id);
            return Err(Error::new("dual", expected).in_contract(new_info.id));
        }
        let (new, old) = (Written::of(new)?, Written::of(old)?);
        let metadata = self.as_stated(metadata, &new);
        let id = metadata.id().ok_or_else(no_id)?;
        let key = [&new, &old].into_iter().find_map(|copy| frame::partition_key(&metadata.stamp(), copy, &copy.1));
        let mut copy = metadata.clone();
        copy.set(Attribute::DedupeKey, metadata.get(Attribute::DedupeKey).unwrap_or(id));
        copy.set(Attribute::CorrelationId, metadata.correlation_id().unwrap_or(id));
        copy.set(Attribute::AggregateId, key.as_deref().unwrap_or_default());
        let first = self.write(&copy, &new, old_info.id)?;
        copy.set(Attribute::Id, &sibling_id(id, old_info.version.major));
        Ok([first, self.write(&copy, &old, new_info.id)?])
    }

    /// The metadata as the payload's own envelope has it, under a convention that trusts the payload.
    fn as_stated(&self, metadata: &Metadata, Written(info, json): &Written) -> Metadata {
        let mut stated = metadata.clone();
        let has_key = metadata.aggregate_id().is_some() || info.partition_key.is_some();
        let wins =
            |attribute| self.convention.trusts_the_payload() && !(attribute == Attribute::AggregateId && has_key);
        for (attribute, text) in stated_metadata(info, json, wins) {
            if attribute == Attribute::Id { stated.set_id(&text) } else { stated.set(attribute, &text) }
        }
        stated
    }

    fn write(&self, metadata: &Metadata, payload: &dyn Encode, sibling: &str) -> Result<Record, Error> {
        let info = payload.info();
        let carried = metadata.get(Attribute::Version).filter(|_| metadata.contract == Some(info.id));
        let version = carried.map_or_else(|| info.version.to_string().into(), Cow::from);
        let traceparent = metadata.traceparent();
        let wire_type = match self.convention {
            Convention::Envelope => info.envelope_type,
            Convention::CloudEvents(_) => info.wire_type.unwrap_or(info.id),
            _ => info.id,
        };
        let mut stamp = metadata.stamp();
        stamp.set(Attribute::Type, wire_type);
        stamp.set(Attribute::Version, &version);
        stamp.set(Attribute::Traceparent, traceparent.as_deref().unwrap_or_default());
        stamp.set(Attribute::Sibling, sibling);
        stamp.set(Attribute::ContentType, "application/json");
        stamp.set_default(Attribute::Source, &self.source);
        let written = match self.convention {
            Convention::Envelope | Convention::CloudEvents(_) if metadata.id().is_none() => Err(no_id()),
            Convention::Envelope => write_envelope(stamp, metadata, payload),
            Convention::CloudEvents(binding) => write_cloudevent(binding, stamp, metadata, payload),
            convention => write_bare(convention, stamp, payload),
        };
        let mut record = written.map_err(|error| error.in_contract(info.id))?;
        if let Some((name, id)) = attribute::correlation_header(info).zip(metadata.correlation_id()) {
            record.headers.insert(name, id);
        }
        Ok(self.addressed(record, info, wire_type))
    }

    fn addressed(&self, mut record: Record, info: &ContractInfo, wire_type: &str) -> Record {
        let is_up_to_the_producer = info.topic.map_or(!info.other_topics.is_empty(), has_parameters);
        if is_up_to_the_producer {
            return record;
        }
        record.topic = info.topic.map(Cow::Borrowed);
        let name = match self.convention {
            Convention::Envelope => wire_type,
            _ if record.topic.is_some() => return record,
            _ => info.wire_type.unwrap_or(info.name),
        };
        let mut routing_key = name.to_ascii_lowercase();
        if self.versioned_routing_keys && split_major(name).1.is_none() {
            routing_key = format!("{routing_key}.v{}", info.version.major);
        }
        record.routing_key = Some(routing_key);
        record
    }
}

fn record(body: Vec<u8>, headers: Headers, key: Option<String>) -> Record {
    Record { body: Some(body), headers, key: key.map(String::into_bytes), ..Record::default() }
}

fn write_envelope<'a>(mut stamp: Stamp<'a>, metadata: &'a Metadata, payload: &dyn Encode) -> Result<Record, Error> {
    stamp.set_default(Attribute::CorrelationId, stamp.get(Attribute::Id));
    if let Some((trace, span)) = metadata.traceparent_ids() {
        stamp.set_default(Attribute::TraceId, trace);
        stamp.set_default(Attribute::SpanId, span);
    }
    let (body, key) = frame::write(Shape::Envelope, &stamp, metadata, payload)?;
    Ok(record(body, Headers::stamped(attribute::ENVELOPE_HEADERS, &stamp), key))
}

fn write_cloudevent(
    binding: Option<cloudevents::Binding>,
    stamp: Stamp<'_>,
    metadata: &Metadata,
    payload: &dyn Encode,
) -> Result<Record, Error> {
    let mut stamp = stamp;
    stamp.set(Attribute::SpecVersion, cloudevents::SPEC_VERSION);
    cloudevents::check_outgoing(&stamp, metadata)?;
    let Some(binding) = binding else {
        let (body, key) = frame::write(Shape::CloudEvent, &stamp, metadata, payload)?;
        let headers = [(attribute::CONTENT_TYPE, cloudevents::STRUCTURED), (MESSAGE_ID, stamp.get(Attribute::Id))];
        return Ok(record(body, Headers::from_iter(headers), key));
    };
    let (body, key) = bare_body(&stamp, payload)?;
    stamp.set(Attribute::AggregateId, key.as_deref().unwrap_or_default());
    let headers = cloudevents::write_headers(binding, &stamp, metadata);
    Ok(record(body, headers, key))
}

fn bare_body(stamp: &Stamp<'_>, payload: &dyn Encode) -> Result<(Vec<u8>, Option<String>), Error> {
    let mut body = Vec::with_capacity(USUAL_SIZE);
    payload.write(&mut body)?;
    let key = frame::partition_key(stamp, payload, &body);
    Ok((body, key))
}

/// For `headers`, `hybrid` and `inline`, which differ only in what a reader trusts.
fn write_bare(convention: Convention, stamp: Stamp<'_>, payload: &dyn Encode) -> Result<Record, Error> {
    let (info, mut stamp) = (payload.info(), stamp);
    if convention == Convention::Hybrid && info.version_field.is_none() {
        return Err(Error::new("hybrid", "a contract with a version field, such as `schemaVersion`"));
    }
    let (body, key) = bare_body(&stamp, payload)?;
    let own_version = info.version_field.and_then(|pointer| text_at(&body, pointer));
    match own_version.as_deref().map(|text| (text, text.parse::<Version>())) {
        Some((text, Ok(version))) if version.major == info.version.major => stamp.set(Attribute::Version, text),
        Some((_, Ok(_))) if convention.trusts_the_payload() => {
            let error = Error::new("version", format_args!("a version whose major is {}", info.version.major));
            return Err(error.within(info.version_field.unwrap_or_default()));
        }
        _ => {}
    }
    let time = in_utc(stamp.get(Attribute::Time));
    stamp.set(Attribute::Time, &time);
    stamp.set(Attribute::AggregateId, key.as_deref().unwrap_or_default());
    let mut headers = Headers::stamped(attribute::HEADERS, &stamp);
    if convention == Convention::Hybrid {
        headers.insert(SCHEMA_VERSION, own_version.as_deref().unwrap_or(stamp.get(Attribute::Version)));
        let mut pointers = info.type_field.map(|(pointer, _)| pointer).into_iter().chain(["/eventType", "/event_type"]);
        if let Some(event_type) = pointers.find_map(|pointer| text_at(&body, pointer)) {
            headers.insert(EVENT_TYPE, event_type);
        }
    }
    Ok(record(body, headers, key))
}

fn in_utc(time: &str) -> Cow<'_, str> {
    match time.parse::<Timestamp>() {
        Ok(_) if time.ends_with('Z') => time.into(),
        Ok(parsed) => parsed.to_utc().map_or(time.into(), |utc| utc.to_string().into()),
        Err(_) => "".into(),
    }
}

/// The id of the second copy. It follows from the first's, so that encoding again gives the same one.
fn sibling_id(id: &str, major: u32) -> String {
    // Spread over the last 48 bits, so that ids which count upwards do not run into their siblings.
    const SPREAD: u128 = 0x9e37_79b9_7f4b;
    let mask = (u128::from(major) + 1) * SPREAD % (1 << 48);
    rules::parse_uuid(id)
        .map_or_else(|_| format!("{id}.v{major}"), |id| Uuid::from_u128(id.as_u128() ^ mask).to_string())
}

#[cold]
fn no_id() -> Error {
    Error::new("required", "a message with an id (this one came without: give it one with `with_id`)")
}
