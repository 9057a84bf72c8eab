//! A payload with its metadata.

use super::attribute::Attribute;
use super::metadata::Metadata;
use crate::{Timestamp, Value};

/// A payload with its metadata. Encoding one again gives the same id and the same bytes.
#[derive(Debug, Clone, PartialEq)]
pub struct Message<T> {
    /// Its id, time, correlation and trace context.
    pub metadata: Metadata,
    /// A contract's type, or the generated `Event`.
    pub payload: T,
}

impl<T> Message<T> {
    /// A message that starts a conversation: a new UUIDv7 is its id and its correlation id.
    ///
    /// With the feature `opentelemetry`, it takes the current trace context.
    pub fn new(payload: T) -> Self {
        Self::made_now(Metadata::fresh(), payload)
    }

    fn made_now(metadata: Metadata, payload: T) -> Self {
        #[cfg(feature = "opentelemetry")]
        let metadata = metadata.under_current_span();
        Self { metadata, payload }
    }

    /// A new message that this one caused, with its correlation id, tenant, user and trace context.
    ///
    /// With the feature `opentelemetry`, it is under the current span, unless that is in another trace.
    pub fn follow_up<U>(&self, payload: U) -> Message<U> {
        self.metadata.follow_up(payload)
    }

    /// The same message with its payload converted.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Message<U> {
        Message { metadata: self.metadata, payload: convert(self.payload) }
    }

    /// Gives it an id of your own.
    #[must_use]
    pub fn with_id(mut self, id: impl ToString) -> Self {
        self.metadata.set_id(&id.to_string());
        self
    }

    /// Chooses among the types that its contract lists. Encoding refuses any other.
    #[must_use]
    pub fn with_type(mut self, wire_type: &str) -> Self {
        self.metadata.origin.has_given_type = true;
        self.with(Attribute::Type, wire_type)
    }

    /// States when the event happened.
    #[must_use]
    pub fn with_time(self, time: Timestamp) -> Self {
        self.with(Attribute::Time, time.as_str())
    }

    /// Joins a conversation.
    #[must_use]
    pub fn with_correlation_id(self, id: impl ToString) -> Self {
        self.with(Attribute::CorrelationId, &id.to_string())
    }

    /// Names the message or request that caused this one.
    #[must_use]
    pub fn with_causation_id(self, id: impl ToString) -> Self {
        self.with(Attribute::CausationId, &id.to_string())
    }

    /// Gives it an ordering key, in place of the contract's `partitionKey` or the key that it came with.
    #[must_use]
    pub fn with_aggregate_id(mut self, id: impl ToString) -> Self {
        self.metadata.origin.key = None;
        self.with(Attribute::AggregateId, &id.to_string())
    }

    /// States the tenant.
    #[must_use]
    pub fn with_tenant_id(self, id: impl ToString) -> Self {
        self.with(Attribute::TenantId, &id.to_string())
    }

    /// States the user.
    #[must_use]
    pub fn with_user_id(self, id: impl ToString) -> Self {
        self.with(Attribute::UserId, &id.to_string())
    }

    /// Sets the W3C `traceparent`, and with it an envelope's `traceId` and `spanId`. An invalid one is ignored.
    ///
    /// One of another trace also removes the `tracestate`.
    #[must_use]
    pub fn with_traceparent(mut self, traceparent: &str) -> Self {
        self.metadata.set_traceparent(traceparent);
        self
    }

    /// Sets the W3C `tracestate`.
    #[must_use]
    pub fn with_tracestate(self, tracestate: &str) -> Self {
        self.with(Attribute::Tracestate, tracestate)
    }

    /// Sets the W3C `baggage`. Empty text removes it.
    #[must_use]
    pub fn with_baggage(self, baggage: &str) -> Self {
        self.with(Attribute::Baggage, baggage)
    }

    /// Gives up the fields that its type dropped on reading, so that a changed payload can be encoded.
    ///
    /// It is then written with its contract's own version.
    #[must_use]
    pub fn without_unknown_fields(mut self) -> Self {
        self.metadata.origin.body = None;
        self.metadata.origin.schema_id = self.metadata.schema_id().map(|id| (id, 0));
        self.with(Attribute::Version, "")
    }

    /// Adds a key to an envelope's `metadata`. Other conventions do not write it.
    #[must_use]
    pub fn with_envelope_metadata(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.metadata.envelope_metadata.insert(key.into(), value.into());
        self
    }

    /// Adds a CloudEvents attribute, such as `subject`. `Value::Null` removes it. Other conventions do not write it.
    #[must_use]
    pub fn with_extension(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        match value.into() {
            Value::Null => self.metadata.extensions.remove(&name.into()),
            value => self.metadata.extensions.insert(name.into(), value),
        };
        self
    }

    fn with(mut self, attribute: Attribute, text: &str) -> Self {
        self.metadata.set(attribute, text);
        self
    }
}

impl Metadata {
    /// Like [`Message::follow_up`], for when the received payload has been moved away.
    pub fn follow_up<T>(&self, payload: T) -> Message<T> {
        Message::made_now(self.successor(), payload)
    }
}
