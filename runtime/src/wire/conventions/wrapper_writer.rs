//! Writing an envelope or a structured CloudEvent around a payload.

use std::collections::HashMap;

use base64::Engine;

use super::shape::{DATA, DATA_BASE64, METADATA, Shape};
use super::{masstransit, names};
use crate::pointer::{members, text_at};
use crate::wire::values::{Attribute, Attributes, Encode, Metadata, Names, USUAL_BODY_SIZE};
use crate::write::append_json;
use crate::{BrokenRule, Error, Map, Value, read};

/// The members of an object in a received envelope, each as it was written.
struct AsReceived<'a>(Vec<(String, &'a [u8])>);

impl<'a> AsReceived<'a> {
    fn of(object: Option<&'a [u8]>) -> Self {
        Self(object.and_then(members).unwrap_or_default())
    }

    fn get(&self, name: &str) -> Option<&'a [u8]> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, json)| *json)
    }
}

/// Writes the whole object into one buffer, and gives it with the partition key.
pub(super) fn write(
    shape: Shape,
    attributes: &Attributes<'_>,
    metadata: &Metadata,
    payload: &dyn Encode,
) -> Result<(Vec<u8>, Option<String>), Error> {
    let envelope = metadata.origin.of_event(payload.info()).and_then(|origin| origin.body.as_deref());
    let envelope = envelope.filter(|body| body.is_envelope && shape == Shape::Envelope);
    let received = AsReceived::of(envelope.map(|body| &body.json[..]));
    let mut body = Vec::with_capacity(USUAL_BODY_SIZE);
    body.push(b'{');
    write_attributes(&mut body, shape.names(), attributes, &received)?;
    let is_binary = payload.info().is_binary();
    write_key(&mut body, if is_binary { DATA_BASE64 } else { DATA });
    let start = body.len();
    payload.write(&mut body)?;
    let key = partition_key(attributes, payload, &body[start..]);
    if is_binary {
        let text = base64::prelude::BASE64_STANDARD.encode(body.split_off(start));
        append_json(&mut body, &text.as_str())?;
    }
    if shape == Shape::Envelope {
        write_envelope_metadata(&mut body, attributes, metadata, &AsReceived::of(received.get(METADATA)))?;
        let is_masstransit = envelope.is_some_and(|body| body.payload == masstransit::MESSAGE_POINTER);
        let is_written = |key: &str| {
            [DATA, METADATA].contains(&key)
                || names::ENVELOPE.iter().any(|(name, _)| *name == key)
                || (is_masstransit && [masstransit::MESSAGE, masstransit::MESSAGE_TYPE].contains(&key))
        };
        for (key, json) in received.0.iter().filter(|(key, _)| !is_written(key)) {
            write_escaped_key(&mut body, key)?;
            body.extend_from_slice(json);
        }
    } else {
        let mut attributes = *attributes;
        attributes.set(Attribute::AggregateId, key.as_deref().unwrap_or_default());
        write_attributes(&mut body, names::CLOUDEVENTS_KEY, &attributes, &received)?;
        write_members(&mut body, &metadata.extensions, &received)?;
    }
    body.push(b'}');
    Ok((body, key))
}

fn write_envelope_metadata(
    body: &mut Vec<u8>,
    attributes: &Attributes<'_>,
    metadata: &Metadata,
    received: &AsReceived<'_>,
) -> Result<(), Error> {
    let is_reserved = |key: &&String| names::ENVELOPE_METADATA.iter().any(|(name, _)| name == key);
    if let Some(key) = metadata.envelope_metadata.keys().find(is_reserved) {
        return Err(Error::new(BrokenRule::Reserved, "this key to be set by its own method")
            .under(key)
            .under(METADATA));
    }
    write_key(body, METADATA);
    body.push(b'{');
    write_attributes(body, names::ENVELOPE_METADATA, attributes, received)?;
    write_members(body, &metadata.envelope_metadata, received)?;
    body.push(b'}');
    Ok(())
}

/// The ordering key that the message states, or else the one in its written payload.
pub fn partition_key(attributes: &Attributes<'_>, payload: &dyn Encode, json: &[u8]) -> Option<String> {
    match attributes.get(Attribute::AggregateId) {
        #[cfg(feature = "binary")]
        "" if payload.info().is_binary() => payload.as_binary()?.key(),
        "" => text_at(json, payload.info().partition_key?),
        stated => Some(stated.to_owned()),
    }
}

fn separate(body: &mut Vec<u8>) {
    if body.last() != Some(&b'{') {
        body.push(b',');
    }
}

/// For the names in the conventions' tables, which need no escapes.
fn write_key(body: &mut Vec<u8>, name: &'static str) {
    separate(body);
    body.push(b'"');
    body.extend_from_slice(name.as_bytes());
    body.extend_from_slice(b"\":");
}

fn write_escaped_key(body: &mut Vec<u8>, key: &str) -> Result<(), Error> {
    separate(body);
    append_json(body, &key).map(|()| body.push(b':'))
}

fn write_attributes(
    body: &mut Vec<u8>,
    names: Names,
    attributes: &Attributes<'_>,
    received: &AsReceived<'_>,
) -> Result<(), Error> {
    for (name, text) in attributes.named(names) {
        write_key(body, name);
        match received.get(name) {
            // It came as a number, or as a time in parts, and stays one.
            Some(json @ [b'-' | b'0'..=b'9' | b'[' | b'{', ..]) if json == text.as_bytes() => {
                body.extend_from_slice(json)
            }
            _ => append_json(body, &text)?,
        }
    }
    Ok(())
}

fn write_members(body: &mut Vec<u8>, members: &Map<Value>, received: &AsReceived<'_>) -> Result<(), Error> {
    if members.is_empty() {
        return Ok(());
    }
    // The received text of an unchanged value has all its digits.
    let mut unchanged = HashMap::new();
    for (at, (key, json)) in received.0.iter().enumerate() {
        if members.get(key).is_some_and(|value| read::from_json(json).is_ok_and(|read::Rounded(own)| own == *value)) {
            unchanged.insert(key.as_str(), at);
        }
    }
    for (key, value) in members {
        write_escaped_key(body, key)?;
        match unchanged.get(key.as_str()) {
            Some(at) => body.extend_from_slice(received.0[*at].1),
            None => append_json(body, value)?,
        }
    }
    Ok(())
}
