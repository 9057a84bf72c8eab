//! The trait that every event type implements, and what it says about itself.

use event_contracts_base::{Codec, Fact};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::read::{self, Decode, Input};
use crate::write::{self, Check};
use crate::{Error, Version};

/// The root type of one major version of an event. Only generated code implements it.
pub trait Contract: Serialize + DeserializeOwned + Decode + Check {
    /// The contract's identity and routing facts.
    const INFO: &'static ContractInfo;
    /// The contract as one self-contained JSON Schema 2020-12 document.
    const SCHEMA: &'static str;
    /// `<name>.v<major>`, as in `orders.order-placed.v2`.
    const ID: &'static str = Self::INFO.id;
    /// The name without a version, as in `orders.order-placed`.
    const NAME: &'static str = Self::INFO.name;
    /// The version that this type was generated from.
    const VERSION: Version = Self::INFO.version;
    /// Reads the payload of a record.
    #[doc(hidden)]
    const READ: fn(Input<'_>) -> Result<Self, Error> = Self::decode;

    #[cfg(feature = "binary")]
    #[doc(hidden)]
    fn as_binary(&self) -> Option<&dyn crate::binary::Binary> {
        None
    }

    /// Reads a payload of any minor version of this major.
    fn from_json(json: &[u8]) -> Result<Self, Error> {
        read::from_json(Self::INFO.body_or_empty(without_bom(json))).map_err(|error| error.in_contract(Self::ID))
    }

    /// Reads a payload that no later version can have sent, such as a request to this service.
    ///
    /// It also refuses an unlisted value, an unknown tag, and a field that `additionalProperties: false` forbids.
    fn from_json_strict(json: &[u8]) -> Result<Self, Error> {
        read::from_json_strict(Self::INFO.body_or_empty(without_bom(json))).map_err(|error| error.in_contract(Self::ID))
    }

    /// Checks the payload against its contract and writes it as compact JSON.
    fn to_json(&self) -> Result<Vec<u8>, Error> {
        write::to_json(self).map_err(|error| error.in_contract(Self::ID))
    }

    /// The value that the contract's `partitionKey` points at, as text.
    ///
    /// `None` if the contract has no key, or the payload lacks it or is invalid.
    fn partition_key(&self) -> Option<String> {
        let pointer = Self::INFO.partition_key?;
        #[cfg(feature = "binary")]
        if let Some(binary) = self.as_binary() {
            return binary.key();
        }
        crate::pointer::text_at(&self.to_json().ok()?, pointer)
    }
}

/// .NET producers write a byte order mark, which is not part of the JSON.
#[inline]
pub fn without_bom(body: &[u8]) -> &[u8] {
    body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)
}

/// What a contract says about itself, apart from its schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContractInfo {
    /// `<name>.v<major>`.
    pub id: &'static str,
    /// The name without a version.
    pub name: &'static str,
    /// The newest version of this major.
    pub version: Version,
    /// The name as it is spelt on the wire, where the contract states one.
    pub wire_type: Option<&'static str>,
    /// The further types that this payload travels under.
    pub other_types: &'static [&'static str],
    /// The `type` of its envelopes: the stated one, or else the name as in `Orders.OrderPlaced`.
    pub envelope_type: &'static str,
    /// The topic or channel address that it is sent to, where the contract settles on one.
    pub topic: Option<&'static str>,
    /// The addresses of its other AsyncAPI channels.
    pub other_topics: &'static [&'static str],
    /// A JSON Pointer to the field that orders messages.
    pub partition_key: Option<&'static str>,
    /// A JSON Pointer to the constant that names the event inside the payload, and its value.
    pub type_field: Option<(&'static str, &'static str)>,
    /// The other fields whose one value tells it from a message of the same topic: a JSON Pointer and that value.
    pub tag_fields: &'static [(&'static str, &'static str)],
    /// A JSON Pointer to the version inside the payload.
    pub version_field: Option<&'static str>,
    /// The metadata that the payload states itself: the name of each header, and a JSON Pointer to its value.
    pub metadata_fields: &'static [(&'static str, &'static str)],
    /// The header that an AsyncAPI message names for its correlation id.
    pub correlation_header: Option<&'static str>,
    /// The format of its payload on the wire.
    pub codec: Codec,
    /// A Protobuf message's full name, and its position in its file.
    pub(crate) message: (&'static str, u32),
    /// The full name of an Avro schema's root, and the schema.
    pub(crate) avro: Option<(&'static str, &'static str)>,
    /// The content type that an AsyncAPI message or its document declares.
    pub content_type: Option<&'static str>,
    /// The name of the [`Framing`](crate::wire::Framing) that its Kafka binding states.
    pub framing: Option<&'static str>,
    /// The subject strategy that its Kafka binding states: `topic`, `record` or `topic-record`.
    pub subject_strategy: Option<&'static str>,
    /// False for an AsyncAPI message without a payload, whose body may be empty.
    pub has_payload: bool,
}

impl ContractInfo {
    /// Every type that the contract states. The first is written unless the message has another of them.
    pub fn wire_types(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.wire_type.into_iter().chain(self.other_types.iter().copied())
    }

    /// Every topic or channel address that it travels on.
    pub fn topics(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.topic.into_iter().chain(self.other_topics.iter().copied())
    }

    pub(crate) fn has_topics(&self) -> bool {
        self.topic.is_some() || !self.other_topics.is_empty()
    }

    /// It is known to be false in a build that has no binary codec.
    #[inline]
    pub(crate) fn is_binary(&self) -> bool {
        cfg!(feature = "binary") && self.codec != Codec::Json
    }

    /// An empty body is an empty object, for a message that has no payload.
    pub(crate) fn body_or_empty<'a>(&self, body: &'a [u8]) -> &'a [u8] {
        if body.is_empty() && !self.has_payload { b"{}" } else { body }
    }
}

/// Methods instead of a struct literal, so that a published crate builds with a later runtime.
#[doc(hidden)]
impl ContractInfo {
    pub const fn new(id: &'static str, name: &'static str, major: u32, minor: u32) -> Self {
        Self {
            id,
            name,
            version: Version::new(major, minor),
            wire_type: None,
            other_types: &[],
            envelope_type: name,
            topic: None,
            other_topics: &[],
            partition_key: None,
            type_field: None,
            tag_fields: &[],
            version_field: None,
            metadata_fields: &[],
            correlation_header: None,
            codec: Codec::Json,
            avro: None,
            message: ("", 0),
            content_type: None,
            framing: None,
            subject_strategy: None,
            has_payload: true,
        }
    }

    pub const fn with(mut self, mut facts: &[Fact<'static>]) -> Self {
        while let [fact, rest @ ..] = facts {
            match *fact {
                Fact::WireType(text) => self.wire_type = Some(text),
                Fact::OtherTypes(types) => self.other_types = types,
                Fact::EnvelopeType(text) => self.envelope_type = text,
                Fact::Topic(topic) => self.topic = Some(topic),
                Fact::OtherTopics(topics) => self.other_topics = topics,
                Fact::PartitionKey(pointer) => self.partition_key = Some(pointer),
                Fact::TypeField(pointer, value) => self.type_field = Some((pointer, value)),
                Fact::TagFields(fields) => self.tag_fields = fields,
                Fact::VersionField(pointer) => self.version_field = Some(pointer),
                Fact::MetadataFields(fields) => self.metadata_fields = fields,
                Fact::CorrelationHeader(name) => self.correlation_header = Some(name),
                Fact::ContentType(text) => self.content_type = Some(text),
                Fact::Framing(name) => self.framing = Some(name),
                Fact::SubjectStrategy(name) => self.subject_strategy = Some(name),
                Fact::NoPayload => self.has_payload = false,
                Fact::Avro(name, schema) => (self.codec, self.avro) = (Codec::Avro, Some((name, schema))),
                Fact::Protobuf(name, index) => (self.codec, self.message) = (Codec::Protobuf, (name, index)),
            }
            facts = rest;
        }
        self
    }
}
