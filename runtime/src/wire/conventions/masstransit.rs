//! What MassTransit sends: raw JSON with headers of its own, and its standard envelope. Neither is written.

use super::names::CONTENT_TYPE;
use super::wrapper_reader::read_member;
use crate::pointer::{members, text_at};
use crate::rules::Tree;
use crate::wire::dispatch::{Contracts, Selection, Unknown};
use crate::wire::values::reserved::strip_prefix_ignoring_case;
use crate::wire::values::{Attribute, Headers, Metadata, Names};
use crate::{Error, read};

pub(super) const MESSAGE: &str = "message";
pub(super) const MESSAGE_POINTER: &str = "/message";
pub(super) const MESSAGE_TYPE: &str = "messageType";
pub const TYPE_HEADER: &str = "MT-MessageType";
pub const ID_HEADER: &str = "MessageId";

/// Of two names for one attribute, the first that is present counts.
const HEADERS: Names = &[
    (ID_HEADER, Attribute::Id),
    ("CorrelationId", Attribute::CorrelationId),
    ("ConversationId", Attribute::CorrelationId),
    ("MT-InitiatorId", Attribute::CausationId),
    ("MT-Source-Address", Attribute::Source),
    ("MT-Activity-Id", Attribute::Traceparent),
];

const ENVELOPE: Names = &[
    ("/messageId", Attribute::Id),
    ("/correlationId", Attribute::CorrelationId),
    ("/conversationId", Attribute::CorrelationId),
    ("/initiatorId", Attribute::CausationId),
    ("/sourceAddress", Attribute::Source),
    ("/sentTime", Attribute::Time),
    ("/headers/MT-Activity-Id", Attribute::Traceparent),
];

fn fill_in(metadata: &mut Metadata, names: Names, value: impl Fn(&str) -> Option<String>) {
    for &(name, attribute) in names {
        if metadata.get(attribute).is_none()
            && let Some(text) = value(name)
        {
            metadata.set_received(attribute, &text);
        }
    }
}

/// Fills in the metadata from raw JSON's headers, and gives its types. `None` if it has no such headers.
pub(super) fn read_headers(headers: &Headers, metadata: &mut Metadata) -> Option<Vec<String>> {
    let types = headers.text(TYPE_HEADER).filter(|types| !types.is_empty())?;
    fill_in(metadata, HEADERS, |name| headers.text(name).map(str::to_owned));
    Some(types.split(';').map(|urn| urn.trim().to_owned()).collect())
}

pub(super) fn announces_an_envelope(headers: &Headers) -> bool {
    let content_type = headers.text(CONTENT_TYPE).unwrap_or_default();
    strip_prefix_ignoring_case(content_type, "application/vnd.masstransit+json").is_some()
}

pub(super) fn looks_like_an_envelope(body: &[u8]) -> bool {
    text_at(body, "/messageType").is_some_and(|types| types.starts_with('['))
}

/// Fills in the metadata from an envelope, and gives its types.
pub(super) fn read_envelope(body: &[u8], metadata: &mut Metadata) -> Result<Vec<String>, Error> {
    let Some(members) = members(body) else {
        return read_member(body, MESSAGE_TYPE, &mut Tree::new()).and(Err(Error::missing(MESSAGE_TYPE)));
    };
    let only = |name: &str| {
        let mut named = members.iter().filter(|(key, _)| key == name);
        let (_, json) = named.next().ok_or_else(|| Error::missing(name))?;
        if named.next().is_none() { Ok(*json) } else { Err(Error::repeated(name)) }
    };
    let types = read::from_json(only(MESSAGE_TYPE)?).map_err(|error| error.under(MESSAGE_TYPE))?;
    only(MESSAGE)?;
    fill_in(metadata, ENVELOPE, |pointer| text_at(body, pointer));
    Ok(types)
}

/// Selects by the first type that the consumer knows. A message lists its own and then those that it inherits.
pub(super) fn select(
    types: &[String],
    contracts: Contracts<'_>,
    destination: Option<&str>,
    metadata: &mut Metadata,
) -> Result<Selection, Error> {
    for urn in types {
        // `urn:message:Shop:Sold` is the .NET type `Shop.Sold`, and `+` leads to a nested one.
        let dotted = urn.strip_prefix("urn:message:").unwrap_or(urn).replace([':', '+'], ".");
        for spelling in [urn, &dotted] {
            match contracts.by_type(spelling, metadata.get(Attribute::Version), destination)? {
                Selection::Unknown(Unknown::Type) => {}
                selection => {
                    metadata.set(Attribute::Type, urn);
                    return Ok(selection);
                }
            }
        }
    }
    metadata.set(Attribute::Type, types.first().map_or("", String::as_str));
    Ok(Selection::Unknown(Unknown::Type))
}
