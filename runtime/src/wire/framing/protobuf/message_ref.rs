//! The bytes between a schema id and a Protobuf message: Confluent's message indexes, or Apicurio's name.

use prost::encoding::{decode_varint, encode_varint};

use crate::wire::framing::frame::{Frame, broken};
use crate::wire::framing::proto_file::{Message, ProtoFile};
use crate::wire::values::Framing;
use crate::{ContractInfo, Error};

/// The key of field 1, in which Apicurio has the name.
const NAME_KEY: u8 = 0x0a;

/// Which message of a file a frame holds.
#[derive(Clone, Copy)]
pub enum MessageRef<'a> {
    /// A position among the messages at the top of the file.
    Index(u64),
    Name(&'a str),
    /// A message inside another, which is never a contract.
    Nested,
}

impl MessageRef<'_> {
    /// Whether it is to a contract's message, in the file that the contract was generated from.
    pub fn is_to(self, info: &ContractInfo) -> bool {
        match self {
            Self::Index(index) => index == u64::from(info.message.1),
            Self::Name(name) => is_name_of(name, info.message.0),
            Self::Nested => false,
        }
    }

    pub fn find(self, file: &ProtoFile) -> Option<&Message> {
        match self {
            Self::Index(index) => file.0.get(usize::try_from(index).ok()?),
            Self::Name(name) => file.0.iter().find(|message| is_name_of(name, &message.full_name)),
            Self::Nested => None,
        }
    }
}

fn is_name_of(name: &str, full_name: &str) -> bool {
    full_name.strip_suffix(name).is_some_and(|package| package.is_empty() || package.ends_with('.'))
}

/// The reference, its own bytes, and those of the message.
pub fn read(frame: Frame<'_>) -> Result<(MessageRef<'_>, &[u8], &[u8]), Error> {
    let bytes = if frame.framing == Framing::ConfluentHeader { frame.after_id_in_header } else { frame.body };
    let (message_ref, rest) = match (frame.framing, name(bytes)) {
        (Framing::Glue, _) => return Err(no_glue()),
        (Framing::ConfluentHeader, _) if bytes.is_empty() => (MessageRef::Index(0), bytes),
        (_, Some((name, rest))) => (MessageRef::Name(name), rest),
        // With its id in a header, Apicurio need not write a name.
        (Framing::ApicurioHeader, None) => (MessageRef::Index(0), bytes),
        _ => indexes(bytes).ok_or_else(|| broken("Protobuf's message indexes after the schema id"))?,
    };
    let body = if frame.framing == Framing::ConfluentHeader { frame.body } else { rest };
    Ok((message_ref, &bytes[..bytes.len() - rest.len()], body))
}

/// A message whose one field is a name, after its length. As indexes, it would nest deeper than any file does.
fn name(mut bytes: &[u8]) -> Option<(&str, &[u8])> {
    let length = usize::try_from(decode_varint(&mut bytes).ok()?).ok()?;
    let mut field = bytes.split_off(..length)?.strip_prefix(&[NAME_KEY])?;
    let is_whole = decode_varint(&mut field).ok()? == field.len() as u64;
    let is_name = field.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte));
    Some((str::from_utf8(field).ok().filter(|name| is_whole && is_name && !name.is_empty())?, bytes))
}

/// A count and then each index, as zigzag varints. No indexes stand for the first message.
fn indexes(mut bytes: &[u8]) -> Option<(MessageRef<'_>, &[u8])> {
    let mut next = || decode_varint(&mut bytes).ok().filter(|zigzag| zigzag % 2 == 0).map(|zigzag| zigzag / 2);
    let message_ref = match next()? {
        0 => MessageRef::Index(0),
        1 => MessageRef::Index(next()?),
        count => (0..count).try_for_each(|_| next().map(drop)).map(|()| MessageRef::Nested)?,
    };
    Some((message_ref, bytes))
}

/// The reference to a contract's message, which has `index` in its registered file.
pub fn write(framing: Framing, info: &ContractInfo, index: u64) -> Result<Vec<u8>, Error> {
    let (full_name, mut bytes) = (info.message.0, Vec::new());
    match framing {
        Framing::None => {}
        Framing::Glue => return Err(no_glue().in_contract(info.id)),
        Framing::Confluent | Framing::ConfluentHeader if index == 0 => bytes.push(0),
        Framing::Confluent | Framing::ConfluentHeader => {
            [1, index].into_iter().for_each(|number| encode_varint(2 * number, &mut bytes));
        }
        Framing::Apicurio | Framing::ApicurioLegacy | Framing::ApicurioHeader => {
            // prost writes a string as the message that has it in field 1.
            let name = full_name.rsplit('.').next().unwrap_or(full_name).to_owned();
            bytes = prost::Message::encode_length_delimited_to_vec(&name);
        }
    }
    Ok(bytes)
}

#[cold]
fn no_glue() -> Error {
    broken("Confluent's or Apicurio's framing, since AWS Glue's is not supported for Protobuf")
}
