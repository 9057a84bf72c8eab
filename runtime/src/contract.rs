//! The trait that every event type implements, and what it says about itself.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::read::{self, Decode};
use crate::write::{self, Check};
use crate::{Error, wire};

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

    /// Reads a payload of any minor version of this major.
    fn from_json(json: &[u8]) -> Result<Self, Error> {
        let json = if json.is_empty() && !Self::INFO.has_payload { b"{}" } else { json };
        read::from_json(json).map_err(|error| error.in_contract(Self::ID))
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
        wire::text_at(&self.to_json().ok()?, pointer)
    }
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
    /// The `type` of its envelopes: the stated one, or else the name as in `Orders.OrderPlaced`.
    pub envelope_type: &'static str,
    /// The topic or channel address, where the contract states one.
    pub topic: Option<&'static str>,
    /// A JSON Pointer to the field that orders messages.
    pub partition_key: Option<&'static str>,
    /// A JSON Pointer to the constant that names the event inside the payload, and its value.
    pub type_field: Option<(&'static str, &'static str)>,
    /// A JSON Pointer to the version inside the payload.
    pub version_field: Option<&'static str>,
    /// A JSON Pointer to the message's id, where the payload holds its own envelope.
    pub id_field: Option<&'static str>,
    /// False for an AsyncAPI message without a payload, whose body may be empty.
    pub has_payload: bool,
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
            envelope_type: name,
            topic: None,
            partition_key: None,
            type_field: None,
            version_field: None,
            id_field: None,
            has_payload: true,
        }
    }

    pub const fn wire_type(self, wire_type: &'static str) -> Self {
        Self { wire_type: Some(wire_type), envelope_type: wire_type, ..self }
    }

    pub const fn envelope_type(self, envelope_type: &'static str) -> Self {
        Self { envelope_type, ..self }
    }

    pub const fn topic(self, topic: &'static str) -> Self {
        Self { topic: Some(topic), ..self }
    }

    pub const fn partition_key(self, pointer: &'static str) -> Self {
        Self { partition_key: Some(pointer), ..self }
    }

    pub const fn type_field(self, pointer: &'static str, value: &'static str) -> Self {
        Self { type_field: Some((pointer, value)), ..self }
    }

    pub const fn version_field(self, pointer: &'static str) -> Self {
        Self { version_field: Some(pointer), ..self }
    }

    pub const fn id_field(self, pointer: &'static str) -> Self {
        Self { id_field: Some(pointer), ..self }
    }

    pub const fn without_payload(self) -> Self {
        Self { has_payload: false, ..self }
    }
}

/// A contract's version. Readers of one major read all its minors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// Changes when old readers would break.
    pub major: u32,
    /// Changes when something is added.
    pub minor: u32,
}

impl Version {
    /// `major.minor`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// Reads `2`, `v2`, `2.1`, `2.1.3` and `2.1.3-draft`. What follows the minor is ignored.
impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
        let mut parts = text.split(['-', '+']).next().unwrap_or(text).split('.').map(str::parse::<u32>);
        match (parts.next(), parts.next().unwrap_or(Ok(0)), parts.all(|part| part.is_ok())) {
            (Some(Ok(major)), Ok(minor), true) => Ok(Self { major, minor }),
            _ => Err(Error::new("version", "a version such as `1.0`")),
        }
    }
}
