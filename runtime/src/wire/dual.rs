//! One event in two majors.

use std::fmt::Display;

use super::config::Wire;
use super::conventions::{own_envelope, partition_key};
use super::encode::{join_conversation, no_id};
use super::payload::convert;
use super::relay;
use super::values::{Attribute, Encode, Message, Metadata, Record, Written};
use crate::{BrokenRule, Contract, Error, Uuid, rules};

impl Wire {
    /// Writes one event in two majors, as in `wire.encode_dual::<V2, V1, _>(&message)`.
    ///
    /// The payload is either of them or a type of your own, and converts through `From` or `TryFrom`.
    /// The records have their own ids, and share their dedupe key, correlation id and partition key.
    /// Under `hybrid` and `inline`, both payloads must hold the same id.
    /// If a conversion or a check fails, there is neither record.
    pub fn encode_dual<New, Old, T: Clone>(&self, message: &Message<T>) -> Result<[Record; 2], Error>
    where
        New: Contract + TryFrom<T, Error: Display>,
        Old: Contract + TryFrom<T, Error: Display>,
    {
        let new: New = convert(message.payload.clone()).map_err(|error| error.in_contract(New::ID))?;
        let old: Old = convert(message.payload.clone()).map_err(|error| error.in_contract(Old::ID))?;
        self.encode_copies(&message.metadata, &new, &old)
    }

    #[inline]
    fn encode_copies(&self, metadata: &Metadata, new: &dyn Encode, old: &dyn Encode) -> Result<[Record; 2], Error> {
        let (new_info, old_info) = (new.info(), old.info());
        if new_info.name != old_info.name || new_info.id == old_info.id {
            let expected = format_args!("another major of the same event, not {}", old_info.id);
            return Err(Error::new(BrokenRule::Dual, expected).in_contract(new_info.id));
        }
        let copies = self.write_copies(metadata, [new, old])?;
        [new, old].into_iter().zip(&copies).try_for_each(|(payload, copy)| self.check_if_strict(payload, copy))?;
        let (payloads, [new, old]) = ([new, old], copies);
        let metadata = self.as_stated(metadata, &new);
        let id = metadata.id().ok_or_else(no_id)?;
        let key = payloads
            .into_iter()
            .zip([&new, &old])
            .find_map(|(payload, copy)| partition_key(&metadata.attributes(), payload, &copy.1));
        let mut copy = Metadata::clone(&metadata);
        copy.set(Attribute::DedupeKey, metadata.get(Attribute::DedupeKey).unwrap_or(id));
        copy.set(Attribute::CorrelationId, metadata.correlation_id().unwrap_or(id));
        copy.set(Attribute::AggregateId, key.as_deref().unwrap_or_default());
        let first = self.write_checked(&copy, payloads[0], &new, old_info.id)?;
        copy.set(Attribute::Id, &sibling_id(id, old_info.version.major));
        Ok([first, self.write_checked(&copy, payloads[1], &old, new_info.id)?])
    }

    /// The JSON of both copies. Under a convention that trusts the payload, they state the same id.
    #[inline]
    fn write_copies(&self, metadata: &Metadata, payloads: [&dyn Encode; 2]) -> Result<[Written; 2], Error> {
        let [new, old] = [self.write_payload(metadata, payloads[0])?, self.write_payload(metadata, payloads[1])?];
        // A conversion to another major may drop fields. It is enough that one of the copies keeps them.
        if new.loses_fields && old.loses_fields {
            return Err(relay::lost_fields(new.written.0));
        }
        let mut copies = [new.written, old.written];
        let stated_id = |Written(info, json): &Written| own_envelope::stated(info, json, Attribute::Id);
        let id = copies.iter().find_map(stated_id).or(metadata.id().map(str::to_owned)).ok_or_else(no_id)?;
        for (copy, payload) in copies.iter_mut().zip(payloads) {
            join_conversation(copy, payload, metadata);
            if self.convention.is_self_describing() && !metadata.origin.is_of_contract(copy.0) {
                own_envelope::fill_in(copy, payload, Attribute::Id, &id);
            }
        }
        let lacks_id = |copy: &&Written| stated_id(copy).as_ref() != Some(&id);
        match copies.iter().find(lacks_id) {
            Some(Written(info, _)) if self.convention.is_self_describing() => {
                let error = Error::new(
                    BrokenRule::Dual,
                    "the same id in both payloads, such as an `eventId`, as their dedupe key where headers are stripped",
                );
                Err(error
                    .within(own_envelope::pointer_to(info, Attribute::Id).unwrap_or_default())
                    .in_contract(info.id))
            }
            _ => Ok(copies),
        }
    }
}

/// The id of the second copy. It follows from the first's, so that encoding again gives the same one.
#[inline]
fn sibling_id(id: &str, major: u32) -> String {
    // Spread over the last 48 bits, so that ids which count upwards do not run into their siblings.
    const SPREAD: u128 = 0x9e37_79b9_7f4b;
    let mask = (u128::from(major) + 1) * SPREAD % (1 << 48);
    rules::parse_uuid(id)
        .map_or_else(|_| format!("{id}.v{major}"), |id| Uuid::from_u128(id.as_u128() ^ mask).to_string())
}
