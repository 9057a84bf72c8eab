//! Contracts in Protobuf. prost reads and writes them; this adds what prost leaves out.

mod fields;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
pub use fields::{Field, Table, field};

use crate::binary::{Binary, Body};
use crate::read::Input;
use crate::{BrokenRule, Contract, Error};

/// A contract whose type is prost's. Only generated code implements it.
///
/// Its JSON form, which serde and a stored `Event` use, is its bytes as one base64 string.
pub trait Protobuf: Contract + Binary + prost::Name + Default {
    #[doc(hidden)]
    const TABLE: Table;

    /// Reads the bytes of any minor version of this major, without a registry's frame.
    ///
    /// Fields that this version does not know are dropped. A [`Wire`](crate::wire::Wire) keeps them for a relay.
    fn from_protobuf(bytes: &[u8]) -> Result<Self, Error> {
        read_checked(bytes).map(|(message, _)| message).map_err(|error| error.in_contract(Self::ID))
    }

    /// Writes the message. It fails only for one that is nested too deep to be read.
    fn to_protobuf(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        write(self, &mut bytes).map(|()| bytes).map_err(|error| error.in_contract(Self::ID))
    }
}

/// The message, and whether it had unknown fields.
fn read_checked<T: Protobuf>(bytes: &[u8]) -> Result<(T, bool), Error> {
    let message = <T as prost::Message>::decode(bytes).map_err(fields::malformed)?;
    Ok((message, T::TABLE.has_unknown_fields(bytes)?))
}

pub fn read<T: Protobuf>(body: &Body<'_>) -> Result<T, Error> {
    let (message, has_unknown_fields) = read_checked::<T>(body.bytes)?;
    if has_unknown_fields || message.encoded_len() != body.bytes.len() {
        body.note_loss(has_unknown_fields);
    }
    Ok(message)
}

pub fn write<T: Protobuf>(message: &T, out: &mut Vec<u8>) -> Result<(), Error> {
    let start = out.len();
    message.encode(out).map_err(|_| Error::new(BrokenRule::Size, "a message that fits in memory"))?;
    T::TABLE.check_depth(&out[start..])
}

pub fn from_base64<T: Protobuf>(input: &Input<'_>) -> Result<T, Error> {
    const EXPECTED: &str = "Protobuf as a base64 string, since this contract has no other JSON form";
    let bytes =
        BASE64_STANDARD.decode(input.text_or(EXPECTED)?).map_err(|_| Error::new(BrokenRule::Format, EXPECTED))?;
    read_checked(&bytes).map(|(message, _)| message)
}

pub fn to_base64<T: Protobuf, S: serde::Serializer>(message: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(message.to_protobuf().map_err(serde::ser::Error::custom)?))
}
