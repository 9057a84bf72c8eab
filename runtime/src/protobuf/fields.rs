//! Finding what prost passes over in silence: unknown fields, and proto2's required fields that are missing.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use smallvec::SmallVec;

use crate::{BrokenRule, Error};

/// prost reads no deeper.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy)]
pub struct Field {
    number: u32,
    name: &'static str,
    /// The position in the table of the message that it holds.
    message: Option<usize>,
    is_required: bool,
}

pub const fn field(number: u32, name: &'static str) -> Field {
    Field { number, name, message: None, is_required: false }
}

impl Field {
    pub const fn holding(self, message: usize) -> Self {
        Self { message: Some(message), ..self }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
}

/// The fields of a payload's message and of each that it can hold, by number.
pub struct Table(pub &'static [&'static [Field]]);

impl Table {
    pub(super) fn has_unknown_fields(&self, mut bytes: &[u8]) -> Result<bool, Error> {
        self.scan(0, &mut bytes, 0)
    }

    /// Nothing is written that would be too deep to read.
    pub(super) fn check_depth(&self, bytes: &[u8]) -> Result<(), Error> {
        // A level takes two bytes at least, and only a message that holds an earlier one can nest without end.
        let holds_earlier =
            |(at, fields): (usize, &&[Field])| fields.iter().any(|own| own.message.is_some_and(|own| own <= at));
        if bytes.len() > 2 * MAX_DEPTH && self.0.iter().enumerate().any(holds_earlier) {
            self.has_unknown_fields(bytes)?;
        }
        Ok(())
    }

    /// Reads to the end of `bytes`, or of the group that they start inside of.
    fn scan(&self, message: usize, bytes: &mut &[u8], depth: usize) -> Result<bool, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::too_deep(format_args!("at most {MAX_DEPTH} levels of nested messages")));
        }
        let (fields, mut has_unknown, mut present) = (self.0[message], false, SmallVec::<[u32; 8]>::new());
        while !bytes.is_empty() {
            let (number, wire_type) = decode_key(bytes).map_err(malformed)?;
            if wire_type == WireType::EndGroup {
                break;
            }
            // Fields are mostly numbered from 1 without gaps.
            let likely = fields.get((number as usize).wrapping_sub(1)).filter(|field| field.number == number);
            let field = likely.or_else(|| fields.get(fields.binary_search_by_key(&number, |own| own.number).ok()?));
            if field.is_some_and(|field| field.is_required) && !present.contains(&number) {
                present.push(number);
            }
            has_unknown |= match (field, wire_type) {
                (Some(&Field { message: Some(inner), name, .. }), WireType::StartGroup) => {
                    self.scan(inner, bytes, depth + 1).map_err(|error| error.under(name))?
                }
                (Some(&Field { message: Some(inner), name, .. }), WireType::LengthDelimited) => {
                    let length = usize::try_from(decode_varint(bytes).map_err(malformed)?).unwrap_or(usize::MAX);
                    let mut own = bytes.split_off(..length).ok_or_else(|| malformed("it is cut off"))?;
                    self.scan(inner, &mut own, depth + 1).map_err(|error| error.under(name))?
                }
                _ => {
                    skip_field(wire_type, number, bytes, DecodeContext::default()).map_err(malformed)?;
                    field.is_none()
                }
            };
        }
        match fields.iter().find(|field| field.is_required && !present.contains(&field.number)) {
            Some(missing) => Err(Error::missing(missing.name)),
            None => Ok(has_unknown),
        }
    }
}

#[cold]
pub(super) fn malformed(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    let cause = cause.trim_start_matches("failed to decode Protobuf message: ");
    Error::new(BrokenRule::Syntax, format_args!("well-formed Protobuf ({cause})"))
}
