//! How a contract is identified, where its messages go, and where its payload says so itself.

use event_contracts_base::Version;

use crate::collections::Collect;
use crate::files::Span;

pub const MESSAGE_ID: &str = "message-id";
pub const AGGREGATE_ID: &str = "aggregate-id";
pub const CORRELATION_ID: &str = "correlation-id";

#[derive(Clone)]
pub struct Routing {
    /// `<name>.v<major>`.
    pub id: String,
    /// Segments in kebab case, joined by dots. The first of several is the domain.
    pub name: Sourced<String>,
    pub version: Sourced<Version>,
    /// How the event's type is spelt on the wire, where that is not its name.
    pub wire_type: Option<Sourced<String>>,
    /// The further types that this payload travels under.
    pub other_types: Vec<Sourced<String>>,
    /// Where a producer sends it, unless it must choose among `other_topics`.
    pub topic: Option<Sourced<String>>,
    /// The further addresses that it travels on.
    pub other_topics: Vec<Sourced<String>>,
    /// A JSON Pointer, as are the places below.
    pub partition_key: Option<Sourced<String>>,
    /// The constant that names the event.
    pub type_field: Option<Sourced<Constant>>,
    pub version_field: Option<Sourced<String>>,
    /// The fields whose one value tells it from another message of its topic.
    pub tag_fields: Vec<Sourced<Constant>>,
    /// What the payload states itself: the name of each header, and its place. The id comes first.
    pub metadata_fields: Vec<(&'static str, Sourced<String>)>,
    /// Which of `type`, `version` and `id` the payload is stated not to hold.
    pub absent_fields: Vec<Sourced<&'static str>>,
    /// The header that an AsyncAPI message names for its correlation id.
    pub correlation_header: Option<Sourced<String>>,
}

/// A field of the payload that has one value.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constant {
    pub pointer: String,
    /// As text.
    pub value: String,
}

/// A fact, and where it came from.
#[derive(Clone)]
pub struct Sourced<T> {
    pub value: T,
    pub span: Span,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// What states it, such as "`x-event.topic`".
    Stated(&'static str),
    /// Why it is believed.
    Guessed(&'static str),
    /// Nothing states it.
    Default,
}

pub const BY_PATH: &str = "the file's path";

impl Source {
    pub fn text(self) -> &'static str {
        match self {
            Self::Stated(text) | Self::Guessed(text) => text,
            Self::Default => "the default",
        }
    }
}

impl<T> Sourced<T> {
    pub fn stated(value: T, span: Span, by: &'static str) -> Self {
        Self { value, span, source: Source::Stated(by) }
    }

    pub fn guessed(value: T, span: Span, why: &'static str) -> Self {
        Self { value, span, source: Source::Guessed(why) }
    }

    /// Another fact from the same place.
    pub fn with<U>(&self, value: U) -> Sourced<U> {
        Sourced { value, span: self.span, source: self.source }
    }
}

/// The text of an optional fact.
pub fn text_of(fact: &Option<Sourced<String>>) -> Option<&str> {
    fact.as_ref().map(|fact| fact.value.as_str())
}

impl Routing {
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.name.value.split('.')
    }

    pub fn major(&self) -> u32 {
        self.version.value.major
    }

    /// The stated type, or else the name as in `Orders.OrderPlaced`.
    pub fn envelope_type(&self) -> String {
        let segments = self.segments().map(|segment| heck::AsUpperCamelCase(segment).to_string());
        text_of(&self.wire_type).map_or_else(|| segments.collect_vec().join("."), str::to_owned)
    }

    /// Every type that is stated or guessed for it.
    pub fn wire_types(&self) -> impl Iterator<Item = &str> {
        self.wire_type.iter().chain(&self.other_types).map(|own| own.value.as_str())
    }

    /// Every address that it travels on.
    pub fn topics(&self) -> impl Iterator<Item = &str> {
        self.topic.iter().chain(&self.other_topics).map(|topic| topic.value.as_str())
    }

    /// Where the payload holds the value of a header.
    pub fn metadata_field(&self, header: &str) -> Option<&Sourced<String>> {
        self.metadata_fields.iter().find(|(name, _)| *name == header).map(|(_, pointer)| pointer)
    }
}
