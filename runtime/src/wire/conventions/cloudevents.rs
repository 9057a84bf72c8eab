//! What is particular to CloudEvents: its binary mode and its rules for attributes.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode, utf8_percent_encode};
use smallvec::SmallVec;

use super::headers::{find_attribute, read_headers};
use super::names::{BAGGAGE, CLOUDEVENTS, CLOUDEVENTS_KEY, CONTENT_TYPE, DATA_CONTENT_TYPE, MESSAGE_ID, TRACE_HEADERS};
use super::shape::{DATA, DATA_BASE64};
use crate::wire::values::reserved::strip_prefix_ignoring_case as strip_prefix;
use crate::wire::values::{
    Attribute, Attributes, Headers, Metadata, Names, USUAL_METADATA_SIZE, bad_header, is_same_name,
};
use crate::{BrokenRule, Error, Value, rules};

pub(super) const SPEC_VERSION: &str = "1.0";
pub(super) const STRUCTURED: &str = "application/cloudevents+json";
const BATCH: &str = "application/cloudevents-batch";
const SUBJECT: &str = "subject";
const DATA_SCHEMA: &str = "dataschema";

/// An event cannot be read without these.
const IDENTIFYING: [Attribute; 5] =
    [Attribute::SpecVersion, Attribute::Id, Attribute::Source, Attribute::Type, Attribute::Version];

const NATS_ESCAPES: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'%');

/// The protocol binding by which a binary-mode CloudEvent names its headers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// `ce_id`.
    Kafka,
    /// `cloudEvents_id`, as AMQP 1.0 has it. `cloudEvents:id` is read too.
    Amqp,
    /// `ce-id`, with percent-encoded values.
    Nats,
    /// `id`, as an MQTT 5 user property.
    Mqtt,
}

/// Each binding's first prefix is the one that it writes.
const PREFIXES: [(&str, Binding); 5] = [
    ("ce_", Binding::Kafka),
    ("ce-", Binding::Nats),
    ("cloudEvents_", Binding::Amqp),
    ("cloudEvents:", Binding::Amqp),
    ("", Binding::Mqtt),
];

#[inline]
fn named(name: &str, likely: &mut usize) -> Option<Attribute> {
    find_attribute(CLOUDEVENTS, name, likely).or_else(|| find_attribute(CLOUDEVENTS_KEY, name, &mut 0))
}

/// Whether a content type is that of whole events, and not of an event's data.
pub(super) fn is_event_format(content_type: &str) -> bool {
    strip_prefix(content_type, "application/cloudevents").is_some()
}

/// The prefix and binding of a record in binary mode. Without either mode's marks, it is structured.
pub(super) fn binary_mode(headers: &Headers) -> Option<(&'static str, Binding)> {
    if headers.text(CONTENT_TYPE).is_some_and(is_event_format) {
        return None;
    }
    PREFIXES.into_iter().find(|&(prefix, binding)| {
        let is_mark = |name: &str| {
            name.eq_ignore_ascii_case("specversion") || (binding != Binding::Mqtt && name.eq_ignore_ascii_case("type"))
        };
        headers.iter().any(|(name, _)| strip_prefix(name, prefix).is_some_and(is_mark))
    })
}

#[inline]
pub(super) fn refuse_batch(headers: &Headers, body: &[u8]) -> Result<(), Error> {
    let is_announced = headers.text(CONTENT_TYPE).is_some_and(|text| strip_prefix(text, BATCH).is_some());
    if is_announced || body.trim_ascii_start().starts_with(b"[") {
        return Err(Error::new(BrokenRule::Batch, format_args!("one CloudEvent, not a batch ({BATCH}+json)")));
    }
    Ok(())
}

pub(super) fn read_binary_headers(
    headers: &Headers,
    prefix: &str,
    binding: Binding,
    metadata: &mut Metadata,
) -> Result<(), Error> {
    let (mut others, mut likely) = (SmallVec::<[_; 6]>::new(), 0);
    for (header, raw) in headers.iter() {
        let Some((name, value)) = strip_prefix(header, prefix).zip(raw) else {
            others.push((header, raw));
            continue;
        };
        let value = if binding == Binding::Nats { unescaped(value) } else { Cow::Borrowed(value) };
        match (named(name, &mut likely), str::from_utf8(&value)) {
            (Some(attribute), Ok(text)) => metadata.set_received(attribute, text),
            (Some(attribute), Err(_)) if IDENTIFYING.contains(&attribute) => {
                return Err(bad_header(header, "UTF-8 text"));
            }
            (None, Ok(text)) if is_attribute_name(&name.to_ascii_lowercase()) && !is_same_name(header, BAGGAGE) => {
                metadata.extensions.insert(name.to_ascii_lowercase(), text.into());
            }
            _ => others.push((header, raw)),
        }
    }
    read_transport_headers(&others, &[(CONTENT_TYPE, Attribute::ContentType)], metadata);
    Ok(())
}

pub(super) fn read_structured_headers(headers: &Headers, metadata: &mut Metadata) {
    let mut others = SmallVec::<[_; 6]>::new();
    for header in headers.iter() {
        if !is_same_name(header.0, CONTENT_TYPE) {
            others.push(header);
        }
    }
    read_transport_headers(&others, &[], metadata);
}

/// Reads the headers that are no attributes, once those are read.
fn read_transport_headers(headers: &[(&str, Option<&[u8]>)], names: Names, metadata: &mut Metadata) {
    // A null attribute is an absent one, and some SDKs write an absent `subject` or `dataschema` as empty text.
    let is_absent =
        |name: &str, value: &Value| value.is_null() || (value == "" && [SUBJECT, DATA_SCHEMA].contains(&name));
    if metadata.extensions.iter().any(|(name, value)| is_absent(name, value)) {
        for (name, value) in std::mem::take(&mut metadata.extensions) {
            if !is_absent(&name, &value) {
                metadata.extensions.insert(name, value);
            }
        }
    }
    if metadata.get(Attribute::Traceparent).is_none() {
        metadata.set(Attribute::Tracestate, "");
    }
    if let Some(Value::String(baggage)) = metadata.extensions.get(BAGGAGE).cloned() {
        metadata.set(Attribute::Baggage, &baggage);
    }
    // That header only repeats the event's id, for the broker.
    read_headers(headers.iter().copied().filter(|(name, _)| *name != MESSAGE_ID), [TRACE_HEADERS, names], metadata);
}

/// A header's value under the NATS binding: unquoted as in HTTP, and then percent-decoded once.
fn unescaped(value: &[u8]) -> Cow<'_, [u8]> {
    let [b'"', quoted @ .., b'"'] = value else { return percent_decode(value).into() };
    let mut bytes = quoted.iter().copied();
    let unquoted =
        std::iter::from_fn(|| bytes.next().and_then(|byte| if byte == b'\\' { bytes.next() } else { Some(byte) }));
    percent_decode(&Vec::from_iter(unquoted)).collect()
}

pub(super) fn write_headers(binding: Binding, attributes: &Attributes<'_>, metadata: &Metadata) -> Headers {
    let prefix = PREFIXES.iter().find(|(_, own)| *own == binding).map_or("", |(prefix, _)| prefix);
    let mut headers = Headers::with_capacity(CLOUDEVENTS.len() + TRACE_HEADERS.len(), USUAL_METADATA_SIZE);
    let prefixed = |name: &str| String::with_capacity(prefix.len() + name.len()) + prefix + name;
    let mut append = |name: &str, text: &str| match binding {
        Binding::Nats => {
            let escaped = Cow::from(utf8_percent_encode(text, NATS_ESCAPES));
            headers.append(prefixed(name), Some(escaped.as_bytes()));
        }
        _ if name == DATA_CONTENT_TYPE => headers.append(CONTENT_TYPE, Some(text.as_bytes())),
        _ => headers.append(prefixed(name), Some(text.as_bytes())),
    };
    for names in [CLOUDEVENTS, CLOUDEVENTS_KEY] {
        for (name, text) in attributes.named(names) {
            append(name, text);
        }
    }
    for (name, value) in &metadata.extensions {
        append(name, &value.as_str().map_or_else(|| value.to_string().into(), Cow::from));
    }
    // Without a prefix, the event's attributes have these names already.
    for (name, text) in attributes.named(TRACE_HEADERS) {
        if prefix.is_empty() { headers.insert(name, text) } else { headers.append(name, Some(text.as_bytes())) }
    }
    headers
}

fn is_attribute_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

fn is_subject(text: &str) -> bool {
    !text.is_empty() && !text.contains(char::is_control)
}

fn is_uri_reference(text: &str) -> bool {
    let mut rest = text.as_bytes();
    while let [byte, after @ ..] = rest {
        let is_allowed = match (byte, after) {
            (b'%', [high, low, ..]) => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
            (b'%' | b'"' | b'<' | b'>' | b'\\' | b'^' | b'`' | b'{' | b'|' | b'}', _) => false,
            _ => byte.is_ascii_graphic(),
        };
        if !is_allowed {
            return false;
        }
        rest = after;
    }
    !text.is_empty()
}

fn is_absolute_uri(text: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    is_uri_reference(text) && text.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// Refuses what other SDKs would refuse to read.
pub(super) fn check_outgoing(attributes: &Attributes<'_>, metadata: &Metadata) -> Result<(), Error> {
    if !is_uri_reference(attributes.get(Attribute::Source)) {
        return Err(Error::new(BrokenRule::Format, "a URI reference, such as `/orders`").under("source"));
    }
    metadata.extensions.iter().try_for_each(|(name, value)| {
        let expected = match value {
            _ if named(name, &mut 0).is_some() || name == DATA || name == DATA_BASE64 => "a name that is not reserved",
            _ if !is_attribute_name(name) => "a name of lower-case letters and digits",
            _ if name == SUBJECT && !value.as_str().is_some_and(is_subject) => {
                "text that is not empty and has no control characters"
            }
            _ if name == DATA_SCHEMA && !value.as_str().is_some_and(is_absolute_uri) => "an absolute URI",
            Value::String(_) | Value::Bool(_) => return Ok(()),
            _ if value.as_i64().is_some_and(|number| i32::try_from(number).is_ok()) => return Ok(()),
            _ => "a string, a boolean or a 32-bit integer",
        };
        Err(Error::new(BrokenRule::Extension, expected).under(name))
    })
}

/// An id such as `17` is unique only within its source, so the dedupe key must have both.
pub(super) fn scope_dedupe_key(metadata: &mut Metadata) {
    if let (Some(source), Some(key)) = (metadata.source(), metadata.dedupe_key())
        && rules::parse_uuid(key).is_err()
    {
        metadata.set(Attribute::ScopedKey, &[source, " ", key].concat());
    }
}
