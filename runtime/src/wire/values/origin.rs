//! What a received message came with besides its attributes, kept so that encoding it again loses nothing.

use std::sync::Arc;

use smallvec::SmallVec;

use super::headers::Headers;
use super::record::{Delivery, Record};
use super::reserved::describes_a_delivery;
use super::schema_id::{IdHeader, SchemaId};
use crate::ContractInfo;

/// A usual message fills this without allocating.
#[derive(Clone, Default)]
pub struct Origin {
    /// The contract that the message was read as, to which its type and version belong.
    pub contract: Option<&'static ContractInfo>,
    /// Whether the program has chosen its type, which must then be one that its contract lists.
    pub has_given_type: bool,
    /// Inline, it has room for a UUID.
    pub key: Option<SmallVec<[u8; 36]>>,
    /// The headers that are neither the convention's nor the broker's.
    pub headers: Option<Box<Headers>>,
    /// The first header with a schema id, which is not among those.
    pub id_header: Option<IdHeader>,
    /// With the address of the table that it was read under, or 0.
    pub schema_id: Option<(SchemaId, usize)>,
    pub amqp_properties: Option<Arc<[u8]>>,
    /// Kept only if the payload's type would write it differently.
    pub body: Option<Box<ReceivedBody>>,
}

#[derive(Clone)]
pub struct ReceivedBody {
    /// The payload's own bytes, for a contract that is not JSON.
    pub json: Vec<u8>,
    /// A JSON Pointer to the payload.
    pub payload: &'static str,
    /// Whether it is an envelope with more than its metadata holds, which is written again.
    pub is_envelope: bool,
    /// Whether the payload has fields that its Rust type dropped.
    pub has_dropped_fields: bool,
    #[cfg(feature = "binary")]
    pub frame: ReceivedFrame,
}

/// How a binary payload was framed.
#[cfg(feature = "binary")]
#[derive(Clone)]
pub struct ReceivedFrame {
    pub framing: super::schema_id::Framing,
    /// What says which Protobuf message it is.
    pub after_id: Vec<u8>,
    pub writer: Option<crate::binary::Writer>,
}

#[cfg(feature = "binary")]
impl ReceivedFrame {
    pub const NONE: Self = Self { framing: super::schema_id::Framing::None, after_id: Vec::new(), writer: None };
}

impl Origin {
    /// The origin, unless the payload has since been replaced by that of another event.
    pub fn of_event(&self, info: &ContractInfo) -> Option<&Self> {
        self.contract.filter(|own| own.name == info.name).map(|_| self)
    }

    pub fn is_of_contract(&self, info: &ContractInfo) -> bool {
        self.contract.is_some_and(|own| own.id == info.id)
    }

    pub fn keep_record(&mut self, info: &'static ContractInfo, record: &Record) {
        self.contract = Some(info);
        self.key = record.key.as_deref().map(SmallVec::from_slice);
        if let Some(Delivery::Amqp(properties)) = &record.delivery {
            self.amqp_properties = Some(properties.clone());
        }
    }

    /// Keeps a header if it is the first with a schema id.
    #[inline]
    pub fn takes_id_header(&mut self, name: &str, value: Option<&[u8]>) -> bool {
        let Some(header) = value.and_then(|value| IdHeader::new(name, value)) else { return false };
        let is_first = self.id_header.is_none();
        if is_first {
            self.id_header = Some(header);
        }
        is_first
    }

    pub fn keep_header(&mut self, name: &str, value: Option<&[u8]>) {
        if !describes_a_delivery(name) {
            self.headers.get_or_insert_default().append(name.to_owned(), value);
        }
    }

    /// Gives a record the key, the properties and those headers that its convention has not written.
    pub fn restore(&self, record: &mut Record, info: &ContractInfo) {
        if let Some(key) = &self.key {
            record.key = Some(key.to_vec());
        }
        // The `type` property would name the wrong major.
        record.delivery = self.amqp_properties.clone().filter(|_| self.is_of_contract(info)).map(Delivery::Amqp);
        if self.headers.is_none() && self.id_header.is_none() {
            return;
        }
        let own = record.headers.clone();
        let mut restore = |name: &str, value: Option<&[u8]>| {
            if own.get(name).is_none() {
                record.headers.append(name.to_owned(), value);
            }
        };
        if let Some(header) = &self.id_header {
            restore(header.name(), Some(header.value()));
        }
        if let Some(kept) = &self.headers {
            for (name, value) in kept.iter() {
                restore(name, value);
            }
        }
    }
}
