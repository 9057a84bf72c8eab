//! What a framed record says of its schema.

use std::fmt;

use crate::Uuid;
use crate::named::named_enum;

pub const CONFLUENT_HEADER: &str = "__value_schema_id";
pub const GLOBAL_ID_HEADER: &str = "apicurio.value.globalId";
pub const CONTENT_ID_HEADER: &str = "apicurio.value.contentId";
pub const ID_HEADERS: [&str; 3] = [CONFLUENT_HEADER, GLOBAL_ID_HEADER, CONTENT_ID_HEADER];

/// A header with a schema id, held inline since every record of such a topic has one.
#[derive(Clone, Copy)]
pub struct IdHeader {
    /// Its position in [`ID_HEADERS`].
    name: u8,
    length: u8,
    value: [u8; 18],
}

impl IdHeader {
    /// `None` for another header, or a longer value than is usual.
    #[inline]
    pub fn new(name: &str, value: &[u8]) -> Option<Self> {
        let name = ID_HEADERS.iter().position(|own| *own == name)? as u8;
        let mut header = Self { name, length: value.len() as u8, value: Default::default() };
        header.value.get_mut(..value.len())?.copy_from_slice(value);
        Some(header)
    }

    pub fn name(&self) -> &'static str {
        ID_HEADERS[usize::from(self.name)]
    }

    pub fn value(&self) -> &[u8] {
        &self.value[..self.length.into()]
    }
}

/// A registry's id for a schema. The same schema has other ids in other registries.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SchemaId {
    /// An id of the Confluent API, which Apicurio calls a content id.
    Number(u64),
    /// The GUID that Confluent has given schemas since 8.0.
    Guid(Uuid),
    /// Apicurio's global id, which counts apart from its content ids.
    Global(u64),
    /// The id of a schema version in AWS Glue.
    Glue(Uuid),
}

impl From<u32> for SchemaId {
    fn from(id: u32) -> Self {
        Self::Number(id.into())
    }
}

impl fmt::Display for SchemaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(id) | Self::Global(id) => id.fmt(f),
            Self::Guid(id) | Self::Glue(id) => id.fmt(f),
        }
    }
}

named_enum! {
    /// Where a record holds its schema id.
    Framing {
        /// Nowhere.
        None = "none",
        /// The body starts with `00` and four bytes.
        Confluent = "confluent",
        /// The header `__value_schema_id` holds the GUID, or else the number.
        ConfluentHeader = "confluent-header",
        /// Apicurio 3's default. For JSON and Avro it is the same as Confluent's prefix.
        Apicurio = "apicurio",
        /// The body starts with `00` and the eight bytes of a global id.
        ApicurioLegacy = "apicurio-legacy",
        /// The header `apicurio.value.globalId`, or else `apicurio.value.contentId`.
        ApicurioHeader = "apicurio-header",
        /// The body starts with `03 00` and a UUID.
        Glue = "glue",
    }
}
