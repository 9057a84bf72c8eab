//! Encoding a message that was received, without losing what its type does not hold.

use super::conventions::masstransit;
use super::values::{Encode, Metadata, Record, Written};
use crate::pointer::span_at;
use crate::{BrokenRule, ContractInfo, Error};

/// A payload's JSON, and whether it lacks fields that the message came with.
pub(super) struct Relayed {
    pub written: Written,
    pub loses_fields: bool,
}

/// The JSON that the payload came as, unless the program has changed it.
pub(super) fn write_payload(metadata: &Metadata, payload: &dyn Encode) -> Result<Relayed, Error> {
    let (info, mut written) = (payload.info(), Written::of(payload)?);
    let Some(body) = metadata.origin.of_event(info).and_then(|origin| origin.body.as_deref()) else {
        return Ok(Relayed { written, loses_fields: false });
    };
    // Reading the received JSON again costs only a relay, where a copy of the payload would cost every consumer.
    let unchanged = span_at(&body.json, body.payload)
        .map(|span| &body.json[span])
        .filter(|json| metadata.origin.is_of_contract(info) && payload.rewrite(json).as_ref() == Some(&written.1));
    if let Some(json) = unchanged {
        written.1 = json.to_vec();
    }
    Ok(Relayed { written, loses_fields: unchanged.is_none() && body.has_dropped_fields })
}

#[cold]
pub(super) fn lost_fields(info: &ContractInfo) -> Error {
    let setting = if info.is_binary() { "" } else { "the setting `keep-unknown-fields` holds them, and " };
    let expected = format_args!(
        "the payload as it was received, since it came with fields that its type does not hold \
         ({setting}`Message::without_unknown_fields` gives them up)"
    );
    Error::new(BrokenRule::UnknownFields, expected).in_contract(info.id)
}

/// Gives a record the key and the other headers that its message came with.
#[inline]
pub(super) fn restore(record: &mut Record, metadata: &Metadata, info: &ContractInfo) {
    let Some(origin) = metadata.origin.of_event(info) else { return };
    origin.restore(record, info);
    // MassTransit's consumers would take a message under a new id for the one that it was.
    if origin.headers.is_some()
        && let Some(id) = metadata.id()
        && record.headers.get(masstransit::TYPE_HEADER).is_some()
        && record.headers.get(masstransit::ID_HEADER).is_some_and(|own| own != id.as_bytes())
    {
        record.headers.insert(masstransit::ID_HEADER, id);
    }
}
