//! What a message says about itself, and the name of each fact under each convention.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Attribute {
    Id,
    Type,
    Version,
    Source,
    Time,
    CorrelationId,
    CausationId,
    AggregateId,
    TenantId,
    UserId,
    Traceparent,
    Tracestate,
    TraceId,
    SpanId,
    DedupeKey,
    /// The contract id of the other copy of a dual-published event.
    Sibling,
    ContentType,
    SpecVersion,
    /// The dedupe key with the source, where ids are unique only within one. It is never written.
    ScopedKey,
}

use Attribute::*;

pub(super) const COUNT: usize = ScopedKey as usize + 1;

/// In the order that they are written.
pub(super) type Names = &'static [(&'static str, Attribute)];

pub(super) const MESSAGE_ID: &str = "message-id";
pub(super) const MESSAGE_TYPE: &str = "message-type";
pub(super) const MESSAGE_VERSION: &str = "message-version";
pub(super) const CORRELATION_ID: &str = "correlation-id";
pub(super) const CONTENT_TYPE: &str = "content-type";
pub(super) const DATA_CONTENT_TYPE: &str = "datacontenttype";
pub(super) const SCHEMA_VERSION: &str = "X-Schema-Version";
pub(super) const EVENT_TYPE: &str = "X-Event-Type";

pub(super) const HEADERS: Names = &[
    (MESSAGE_ID, Id),
    (MESSAGE_TYPE, Type),
    (MESSAGE_VERSION, Version),
    ("occurred-at", Time),
    ("aggregate-id", AggregateId),
    (CORRELATION_ID, CorrelationId),
    ("causation-id", CausationId),
    ("traceparent", Traceparent),
    ("tracestate", Tracestate),
    ("tenant-id", TenantId),
    ("user-id", UserId),
    ("dedupe-key", DedupeKey),
    ("sibling", Sibling),
    (CONTENT_TYPE, ContentType),
];

pub(super) const ENVELOPE: Names = &[
    ("messageId", Id),
    ("correlationId", CorrelationId),
    ("type", Type),
    ("version", Version),
    ("source", Source),
    ("timestamp", Time),
];

pub(super) const ENVELOPE_METADATA: Names = &[
    ("traceId", TraceId),
    ("spanId", SpanId),
    ("userId", UserId),
    ("causationId", CausationId),
    ("tenantId", TenantId),
    ("dedupeKey", DedupeKey),
    ("sibling", Sibling),
];

/// What brokers and tracers read beside an envelope.
pub(super) const ENVELOPE_HEADERS: Names = &[
    (MESSAGE_ID, Id),
    (CORRELATION_ID, CorrelationId),
    ("traceparent", Traceparent),
    ("tracestate", Tracestate),
    (CONTENT_TYPE, ContentType),
];

pub(super) const CLOUDEVENTS: Names = &[
    ("specversion", SpecVersion),
    ("id", Id),
    ("source", Source),
    ("type", Type),
    ("dataversion", Version),
    ("time", Time),
    (DATA_CONTENT_TYPE, ContentType),
    ("correlationid", CorrelationId),
    ("causationid", CausationId),
    ("traceparent", Traceparent),
    ("tracestate", Tracestate),
    ("tenantid", TenantId),
    ("userid", UserId),
    ("dedupekey", DedupeKey),
    ("sibling", Sibling),
];

/// Written after `data`, from which its value comes.
pub(super) const CLOUDEVENTS_KEY: Names = &[("partitionkey", AggregateId)];

pub(super) fn name_of(names: Names, wanted: Attribute) -> &'static str {
    names.iter().find(|(_, attribute)| *attribute == wanted).map_or("", |(name, _)| name)
}

/// The attributes of a message that is being written. An empty one is absent.
#[derive(Clone, Copy)]
pub(super) struct Stamp<'a>(pub [&'a str; COUNT]);

impl<'a> Stamp<'a> {
    pub fn get(&self, attribute: Attribute) -> &'a str {
        self.0[attribute as usize]
    }

    pub fn set(&mut self, attribute: Attribute, text: &'a str) {
        self.0[attribute as usize] = text;
    }

    pub fn set_default(&mut self, attribute: Attribute, text: &'a str) {
        if self.get(attribute).is_empty() {
            self.set(attribute, text);
        }
    }

    /// The name and value of each of `names` that is present.
    pub fn named(&self, names: Names) -> impl Iterator<Item = (&'static str, &'a str)> {
        names.iter().map(|&(name, attribute)| (name, self.get(attribute))).filter(|(_, text)| !text.is_empty())
    }
}

/// The header that a contract names for its correlation id, unless that carries something else, such as the id.
pub(super) fn correlation_header(info: &crate::ContractInfo) -> Option<&'static str> {
    info.correlation_header.filter(|name| !HEADERS.iter().any(|(taken, _)| taken.eq_ignore_ascii_case(name)))
}
