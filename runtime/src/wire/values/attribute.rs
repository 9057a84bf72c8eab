//! The attributes of a message, such as its id and its time.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Attribute {
    Id,
    Type,
    Version,
    Source,
    Time,
    /// A time that a CloudEvent's `time` cannot hold, such as one without an offset.
    OriginalTime,
    CorrelationId,
    CausationId,
    AggregateId,
    TenantId,
    UserId,
    Traceparent,
    Tracestate,
    Baggage,
    TraceId,
    SpanId,
    DedupeKey,
    /// The contract id of the other copy of a dual-published event.
    Sibling,
    ContentType,
    SpecVersion,
    /// The headers that `hybrid` repeats from the payload.
    SchemaVersion,
    EventType,
    /// The id in a received payload's own envelope. It is never written.
    PayloadId,
    /// The dedupe key with the source, where ids are unique only within one.
    ScopedKey,
}

impl Attribute {
    /// The names in a stored `Event`, which must never change.
    pub const STORED: [(&str, Self); COUNT] = [
        ("id", Self::Id),
        ("type", Self::Type),
        ("version", Self::Version),
        ("source", Self::Source),
        ("time", Self::Time),
        ("original_time", Self::OriginalTime),
        ("correlation_id", Self::CorrelationId),
        ("causation_id", Self::CausationId),
        ("aggregate_id", Self::AggregateId),
        ("tenant_id", Self::TenantId),
        ("user_id", Self::UserId),
        ("traceparent", Self::Traceparent),
        ("tracestate", Self::Tracestate),
        ("baggage", Self::Baggage),
        ("trace_id", Self::TraceId),
        ("span_id", Self::SpanId),
        ("dedupe_key", Self::DedupeKey),
        ("sibling", Self::Sibling),
        ("content_type", Self::ContentType),
        ("spec_version", Self::SpecVersion),
        ("schema_version", Self::SchemaVersion),
        ("event_type", Self::EventType),
        ("payload_id", Self::PayloadId),
        ("scoped_key", Self::ScopedKey),
    ];

    /// For a set of attributes in an integer.
    pub fn bit(self) -> u32 {
        1 << self as u32
    }
}

pub const COUNT: usize = Attribute::ScopedKey as usize + 1;

/// A convention's name for each attribute, in the order that they are written.
pub type Names = &'static [(&'static str, Attribute)];

/// The attributes of a message that is being written. An empty one is absent.
#[derive(Clone, Copy)]
pub struct Attributes<'a>(pub [&'a str; COUNT]);

impl<'a> Attributes<'a> {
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
