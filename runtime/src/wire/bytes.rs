//! Writing a payload that is not JSON.

use super::config::Wire;
use super::relay::Relayed;
use super::values::{Encode, Metadata, Written};
use crate::binary::{Binary, Body, Target};
use crate::{ContractInfo, Error};

/// Room for the body of a usual binary message.
const USUAL_SIZE: usize = 256;

/// A payload's bytes, with the value that knows its partition key.
pub(super) struct Bytes<'a> {
    pub written: Written,
    pub key: Option<&'a dyn Binary>,
}

impl Encode for Bytes<'_> {
    fn info(&self) -> &'static ContractInfo {
        self.written.0
    }

    fn write(&self, body: &mut Vec<u8>) -> Result<(), Error> {
        self.written.write(body)
    }

    fn rewrite(&self, _: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn as_binary(&self) -> Option<&dyn Binary> {
        self.key
    }
}

impl Wire {
    /// The bytes that the payload came as, unless the program has changed it.
    pub(super) fn write_bytes(
        &self,
        metadata: &Metadata,
        payload: &dyn Encode,
        binary: &dyn Binary,
    ) -> Result<Relayed, Error> {
        let (info, target, mut bytes) = (payload.info(), Target::default(), Vec::with_capacity(USUAL_SIZE));
        binary.write(&mut bytes, &target).map_err(|error| error.in_contract(info.id))?;
        let Some(received) = metadata.origin.of_event(info).and_then(|origin| origin.body.as_deref()) else {
            return Ok(Relayed { written: Written(info, bytes), loses_fields: false });
        };
        if metadata.origin.is_of_contract(info)
            && payload.rewrite_bytes(&Body::new(&received.json), &target).as_ref() == Some(&bytes)
        {
            return Ok(Relayed { written: Written(info, received.json.clone()), loses_fields: false });
        }
        Ok(Relayed { written: Written(info, bytes), loses_fields: received.has_dropped_fields })
    }
}
