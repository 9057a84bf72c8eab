//! Reading a payload that is not JSON.

use std::borrow::Cow;

use base64::Engine;

use super::content_type::is_json;
use super::reader::{Location, RecordReader};
use super::shape::{DATA, DATA_BASE64, Shape};
use crate::binary::Body;
use crate::read::{self, Input};
use crate::wire::dispatch::ReadPayload;
use crate::wire::values::{Attribute, ReceivedBody};
use crate::{BrokenRule, ContractInfo, Error};

/// The error for a convention that has no place for bytes.
#[cold]
pub fn needs_bytes(info: &ContractInfo) -> Error {
    let expected = format_args!(
        "a convention that can carry {}: `headers`, `inline` or CloudEvents, and no JSON envelope or `hybrid`",
        info.codec.name()
    );
    Error::new(BrokenRule::Codec, expected).in_contract(info.id)
}

impl<'a> RecordReader<'a> {
    pub(super) fn read_bytes(&mut self, at: usize, info: &ContractInfo, read: ReadPayload<'_>) -> Result<(), Error> {
        let bytes = self.bytes(info)?;
        let mut body = Body::new(&bytes);
        body.content_type = self.wrapper.metadata.get(Attribute::ContentType);
        // A codec could take JSON for bytes of its own. The label alone may be a client's default.
        if body.content_type.is_some_and(is_json) && read::from_json::<read::Rounded>(&bytes).is_ok() {
            return Err(not_json(info));
        }
        Input::of_body(&body, |input| read(at, input))?;
        if body.has_loss() {
            let has_dropped_fields = body.has_dropped_fields();
            let received =
                ReceivedBody { json: bytes.into_owned(), payload: "", is_envelope: false, has_dropped_fields };
            self.wrapper.metadata.origin.body = Some(Box::new(received));
        }
        Ok(())
    }

    fn bytes(&self, info: &ContractInfo) -> Result<Cow<'a, [u8]>, Error> {
        match (self.location, self.wrapper.has_data, &self.wrapper.data_base64) {
            (Location::Wrapped(Shape::Envelope) | Location::MassTransitEnvelope, ..) => Err(needs_bytes(info)),
            (Location::Wrapped(_), true, _) => Err(not_json(info).under(DATA)),
            (Location::Wrapped(_), false, Some(encoded)) => {
                let bytes = base64::prelude::BASE64_STANDARD.decode(encoded);
                bytes.map(Cow::from).map_err(|_| Error::new(BrokenRule::Format, "base64").under(DATA_BASE64))
            }
            // SDKs leave out data of no length, which is a Protobuf message whose fields all have their defaults.
            (Location::Wrapped(_), false, None) => Ok(Cow::default()),
            _ => Ok(self.record.body.as_deref().unwrap_or_default().into()),
        }
    }
}

#[cold]
fn not_json(info: &ContractInfo) -> Error {
    Error::new(BrokenRule::Codec, format_args!("a payload in {}, not in JSON", info.codec.name()))
}
