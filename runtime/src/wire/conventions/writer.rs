//! Writing a record under each convention.

use std::borrow::Cow;

use super::cloudevents;
use super::convention::Convention;
use super::names::{self, EVENT_TYPE, SCHEMA_VERSION};
use super::shape::Shape;
use super::wrapper_writer as wrapper;
use crate::pointer::MemberIndex;
use crate::wire::dispatch::EVENT_TYPE_FIELDS;
use crate::wire::values::{Attribute, Attributes, Encode, Headers, Metadata, Record, USUAL_BODY_SIZE, read_time};
use crate::{BrokenRule, Error, Version};

fn record(body: Vec<u8>, headers: Headers, key: Option<String>) -> Record {
    Record { body: Some(body), headers, key: key.map(String::into_bytes), ..Record::default() }
}

pub fn write_envelope<'a>(
    mut attributes: Attributes<'a>,
    metadata: &'a Metadata,
    payload: &dyn Encode,
) -> Result<Record, Error> {
    attributes.set_default(Attribute::CorrelationId, attributes.get(Attribute::Id));
    attributes.set(Attribute::TraceId, metadata.trace_id().unwrap_or_default());
    attributes.set(Attribute::SpanId, metadata.span_id().unwrap_or_default());
    let (body, key) = wrapper::write(Shape::Envelope, &attributes, metadata, payload)?;
    Ok(record(body, Headers::from_attributes(names::ENVELOPE_HEADERS, &attributes), key))
}

pub fn write_cloudevent(
    binding: Option<cloudevents::Binding>,
    attributes: Attributes<'_>,
    metadata: &Metadata,
    payload: &dyn Encode,
) -> Result<Record, Error> {
    let mut attributes = attributes;
    attributes.set(Attribute::SpecVersion, cloudevents::SPEC_VERSION);
    // Other SDKs refuse a `time` that is not RFC 3339. One is written only to relay a CloudEvent that had it.
    let time = metadata.time();
    if time.is_some() || metadata.get(Attribute::SpecVersion).and(metadata.get(Attribute::Time)).is_none() {
        let unreadable = if time.is_none() { attributes.get(Attribute::Time) } else { "" };
        attributes.set(Attribute::OriginalTime, unreadable);
        attributes.set(Attribute::Time, time.as_ref().map_or("", |time| time.as_str()));
    }
    cloudevents::check_outgoing(&attributes, metadata)?;
    let Some(binding) = binding else {
        let (body, key) = wrapper::write(Shape::CloudEvent, &attributes, metadata, payload)?;
        attributes.set(Attribute::ContentType, cloudevents::STRUCTURED);
        return Ok(record(body, Headers::from_attributes(names::STRUCTURED_HEADERS, &attributes), key));
    };
    let (body, key) = bare_body(&attributes, payload)?;
    attributes.set(Attribute::AggregateId, key.as_deref().unwrap_or_default());
    let headers = cloudevents::write_headers(binding, &attributes, metadata);
    Ok(record(body, headers, key))
}

fn bare_body(attributes: &Attributes<'_>, payload: &dyn Encode) -> Result<(Vec<u8>, Option<String>), Error> {
    let mut body = Vec::with_capacity(USUAL_BODY_SIZE);
    payload.write(&mut body)?;
    let key = wrapper::partition_key(attributes, payload, &body);
    Ok((body, key))
}

/// For `headers`, `hybrid` and `inline`, which differ only in what a reader trusts.
pub fn write_bare(convention: Convention, attributes: Attributes<'_>, payload: &dyn Encode) -> Result<Record, Error> {
    let (info, mut attributes) = (payload.info(), attributes);
    if convention == Convention::Hybrid && info.version_field.is_none() {
        return Err(Error::new(BrokenRule::Hybrid, "a contract with a version field, such as `schemaVersion`"));
    }
    let (body, key) = bare_body(&attributes, payload)?;
    let mut index = MemberIndex::new(&body);
    let own_version = info.version_field.and_then(|pointer| index.text_at(pointer));
    match own_version.as_deref().map(|text| (text, text.parse::<Version>())) {
        Some((text, Ok(version))) if version.major == info.version.major => attributes.set(Attribute::Version, text),
        Some((_, Ok(_))) if convention.is_self_describing() => {
            let error =
                Error::new(BrokenRule::Version, format_args!("a version whose major is {}", info.version.major));
            return Err(error.within(info.version_field.unwrap_or_default()));
        }
        Some((_, Err(error))) if convention == Convention::Hybrid => {
            return Err(error.within(info.version_field.unwrap_or_default()));
        }
        _ => {}
    }
    let time = in_utc(attributes.get(Attribute::Time));
    attributes.set(Attribute::Time, &time);
    attributes.set(Attribute::AggregateId, key.as_deref().unwrap_or_default());
    let mut headers = Headers::from_attributes(names::HEADERS, &attributes);
    if convention == Convention::Hybrid {
        headers.append(
            SCHEMA_VERSION,
            Some(own_version.as_deref().unwrap_or(attributes.get(Attribute::Version)).as_bytes()),
        );
        let mut pointers = info.type_field.map(|(pointer, _)| pointer).into_iter().chain(EVENT_TYPE_FIELDS);
        let stated = pointers.find_map(|pointer| index.text_at(pointer));
        match stated.as_deref().unwrap_or(attributes.get(Attribute::EventType)) {
            "" => {}
            event_type => headers.append(EVENT_TYPE, Some(event_type.as_bytes())),
        }
    }
    drop(index);
    Ok(record(body, headers, key))
}

/// A time that cannot be read, such as one without an offset, keeps its text.
fn in_utc(text: &str) -> Cow<'_, str> {
    match read_time(text) {
        Some(time) if !text.ends_with('Z') || time.as_str() != text => time.to_utc().unwrap_or(time).to_string().into(),
        _ => text.into(),
    }
}
