//! Everything about a message but its payload.

use std::borrow::Cow;
use std::fmt;

use super::attribute::{self, Attribute, Attributes};
use super::origin::Origin;
use super::schema_id::SchemaId;
use super::time::read_time;
use super::trace::{self, SPAN_ID_DIGITS, TRACE_ID_DIGITS};
use crate::{Map, Timestamp, Uuid, Value, Version};

/// Room for the attributes of a usual message.
pub const USUAL_METADATA_SIZE: usize = 384;

/// A message's identity, its place in a conversation and its trace context.
///
/// Set it through the `with_` methods of [`Message`](crate::wire::Message). What a received message did
/// not carry is `None`.
#[derive(Clone)]
pub struct Metadata {
    /// All the attributes, so that reading a message allocates once for them.
    text: String,
    spans: [(u32, u32); attribute::COUNT],
    pub(crate) origin: Origin,
    pub(crate) envelope_metadata: Map<Value>,
    pub(crate) extensions: Map<Value>,
}

impl Metadata {
    /// The message's own id. The copies of a dual-published event differ in it.
    pub fn id(&self) -> Option<&str> {
        self.get(Attribute::Id)
    }

    /// What a consumer's inbox should remember. The copies of a dual-published event share it.
    ///
    /// It is `None` only for a message from another producer that carries no id at all.
    pub fn dedupe_key(&self) -> Option<&str> {
        self.get(Attribute::ScopedKey).or(self.get(Attribute::DedupeKey)).or(self.id())
    }

    /// The type as a received message spelt it.
    pub fn message_type(&self) -> Option<&str> {
        self.get(Attribute::Type)
    }

    /// The version that a received message carried, which may be a later minor than its contract's.
    pub fn version(&self) -> Option<Version> {
        self.get(Attribute::Version)?.parse().ok()
    }

    /// The schema id that a received record was framed with.
    pub fn schema_id(&self) -> Option<SchemaId> {
        self.origin.schema_id.map(|(id, _)| id)
    }

    /// When the event happened. `None` also if the producer's time cannot be read, or has no offset.
    pub fn time(&self) -> Option<Timestamp> {
        read_time(self.time_text()?)
    }

    /// The time as its producer wrote it.
    pub fn time_text(&self) -> Option<&str> {
        self.get(Attribute::Time).or(self.get(Attribute::OriginalTime))
    }

    /// The service that sent a received envelope or CloudEvent.
    pub fn source(&self) -> Option<&str> {
        self.get(Attribute::Source)
    }

    /// The id that all the messages of one conversation share.
    pub fn correlation_id(&self) -> Option<&str> {
        self.get(Attribute::CorrelationId)
    }

    /// The id of the message that this one follows up.
    pub fn causation_id(&self) -> Option<&str> {
        self.get(Attribute::CausationId)
    }

    /// The ordering key, where the message states one beside its payload.
    pub fn aggregate_id(&self) -> Option<&str> {
        self.get(Attribute::AggregateId)
    }

    /// The tenant. It is never taken from the payload.
    pub fn tenant_id(&self) -> Option<&str> {
        self.get(Attribute::TenantId)
    }

    /// The user on whose behalf the message was sent.
    pub fn user_id(&self) -> Option<&str> {
        self.get(Attribute::UserId)
    }

    /// The W3C `traceparent`. From an envelope's `traceId` and `spanId` alone, it counts as sampled.
    pub fn traceparent(&self) -> Option<Cow<'_, str>> {
        if let Some(carried) = self.get(Attribute::Traceparent) {
            return Some(carried.into());
        }
        let (trace, span) = self.get(Attribute::TraceId).zip(self.get(Attribute::SpanId))?;
        (trace::is_id(trace, TRACE_ID_DIGITS) && trace::is_id(span, SPAN_ID_DIGITS))
            .then(|| ["00-", trace, "-", span, "-01"].concat().into())
    }

    /// The W3C `tracestate`.
    pub fn tracestate(&self) -> Option<&str> {
        self.get(Attribute::Tracestate)
    }

    /// The W3C `baggage`.
    pub fn baggage(&self) -> Option<&str> {
        self.get(Attribute::Baggage)
    }

    /// The trace id of the `traceparent`, or else an envelope's `traceId`.
    pub fn trace_id(&self) -> Option<&str> {
        self.get(Attribute::TraceId).or_else(|| Some(self.traceparent_ids()?.0))
    }

    /// The span id of the `traceparent`, or else an envelope's `spanId`.
    pub fn span_id(&self) -> Option<&str> {
        self.get(Attribute::SpanId).or_else(|| Some(self.traceparent_ids()?.1))
    }

    /// The keys of an envelope's `metadata` that have no method here. Follow-ups carry them on.
    pub fn envelope_metadata(&self) -> &Map<Value> {
        &self.envelope_metadata
    }

    /// The attributes of a CloudEvent that have no method here, such as `subject`.
    pub fn extensions(&self) -> &Map<Value> {
        &self.extensions
    }

    fn traceparent_ids(&self) -> Option<(&str, &str)> {
        trace::traceparent_ids(self.get(Attribute::Traceparent)?)
    }

    /// Makes a valid `traceparent` the message's trace context, in place of any that it had. False if it is invalid.
    pub(crate) fn set_traceparent(&mut self, text: &str) -> bool {
        if self.get(Attribute::Traceparent) == Some(text) {
            return true;
        }
        let Some(traceparent) = trace::normalized_traceparent(text) else { return false };
        // A `tracestate` belongs to its trace.
        let ids = trace::traceparent_ids(&traceparent);
        if self.trace_id().zip(ids).is_some_and(|(own, (trace, _))| own != trace) {
            self.set(Attribute::Tracestate, "");
        }
        self.set(Attribute::Traceparent, &traceparent);
        self.set(Attribute::TraceId, "");
        self.set(Attribute::SpanId, "");
        true
    }

    /// Sets an attribute as a record states it. Trace context is held to W3C's rules.
    #[inline]
    pub(crate) fn set_received(&mut self, attribute: Attribute, text: &str) {
        let digits = if attribute == Attribute::TraceId { TRACE_ID_DIGITS } else { SPAN_ID_DIGITS };
        match attribute {
            Attribute::Traceparent => _ = self.set_traceparent(text),
            Attribute::TraceId | Attribute::SpanId if trace::is_zeros(text) => {}
            Attribute::TraceId | Attribute::SpanId if trace::has_upper_case(text) && trace::is_id(text, digits) => {
                self.set(attribute, &text.to_ascii_lowercase());
            }
            _ => self.set(attribute, text),
        }
    }

    pub(crate) fn empty() -> Self {
        Self {
            text: String::with_capacity(USUAL_METADATA_SIZE),
            spans: [(0, 0); attribute::COUNT],
            origin: Origin::default(),
            envelope_metadata: Map::new(),
            extensions: Map::new(),
        }
    }

    /// For a message that starts a conversation now.
    pub(crate) fn fresh() -> Self {
        let mut metadata = Self::empty();
        metadata.set(Attribute::Id, Uuid::now_v7().hyphenated().encode_lower(&mut Uuid::encode_buffer()));
        metadata.set(Attribute::Time, Timestamp::now().as_str());
        metadata.spans[Attribute::CorrelationId as usize] = metadata.spans[Attribute::Id as usize];
        metadata
    }

    /// The metadata of a message that this one causes.
    pub(crate) fn successor(&self) -> Self {
        use Attribute::*;
        let mut next = Self::fresh();
        let linked = [(CorrelationId, self.correlation_id().or(self.id())), (CausationId, self.id())];
        let carried =
            [TenantId, UserId, Traceparent, Tracestate, Baggage, TraceId, SpanId].map(|kept| (kept, self.get(kept)));
        for (attribute, text) in linked.into_iter().chain(carried) {
            if let Some(text) = text {
                next.set(attribute, text);
            }
        }
        next.envelope_metadata.clone_from(&self.envelope_metadata);
        next
    }

    /// If the message starts a conversation, its correlation id changes with its id.
    pub(crate) fn set_id(&mut self, id: &str) {
        if self.correlation_id() == self.id() {
            self.set(Attribute::CorrelationId, id);
        }
        self.set(Attribute::Id, id);
        self.set(Attribute::ScopedKey, "");
    }

    #[inline]
    pub(crate) fn get(&self, attribute: Attribute) -> Option<&str> {
        self.text_of(self.spans[attribute as usize])
    }

    #[inline]
    fn text_of(&self, (start, end): (u32, u32)) -> Option<&str> {
        if start == end { None } else { self.text.get(start as usize..end as usize) }
    }

    /// Empty text makes the attribute absent.
    #[inline]
    pub(crate) fn set(&mut self, attribute: Attribute, text: &str) {
        let start = self.text.len();
        self.text.push_str(text);
        self.spans[attribute as usize] = (start as u32, self.text.len() as u32);
    }

    pub(crate) fn attributes(&self) -> Attributes<'_> {
        Attributes(std::array::from_fn(|at| self.text_of(self.spans[at]).unwrap_or_default()))
    }
}

/// Compares what the methods show, and not the key, the schema id, the other headers or the bytes that a message came with.
impl PartialEq for Metadata {
    fn eq(&self, other: &Self) -> bool {
        self.attributes().0 == other.attributes().0
            && self.envelope_metadata == other.envelope_metadata
            && self.extensions == other.extensions
    }
}

/// Leaves out the user, the ordering key and undeclared keys, any of which may be personal data.
impl fmt::Debug for Metadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = [
            ("id", Attribute::Id),
            ("message_type", Attribute::Type),
            ("version", Attribute::Version),
            ("source", Attribute::Source),
            ("time", Attribute::Time),
            ("correlation_id", Attribute::CorrelationId),
            ("causation_id", Attribute::CausationId),
            ("tenant_id", Attribute::TenantId),
        ];
        let mut fields = f.debug_struct("Metadata");
        for (name, text) in shown.into_iter().filter_map(|(name, attribute)| Some((name, self.get(attribute)?))) {
            fields.field(name, &text);
        }
        fields.finish_non_exhaustive()
    }
}
