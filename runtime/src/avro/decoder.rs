//! Reading a datum's bytes by the steps of a plan.

use event_contracts_base::avro::{Action, FieldStep, Mismatch, Step, StepId, Symbol};

use crate::write::inside;
use crate::{BrokenRule, Error};

/// How many more items than bytes a datum may have. Only items that take no bytes need any.
pub const FREE_ITEMS: usize = 10_000;

/// A type that builds itself from one Avro value.
pub trait Read: Sized {
    /// `step` is not that of a writer's union: its branch has been chosen.
    fn read<'a>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error>;
}

pub struct Decoder<'a> {
    rest: &'a [u8],
    steps: &'a [Step],
    depth: usize,
    items_left: usize,
}

#[cold]
fn malformed(expected: &str) -> Error {
    Error::new(BrokenRule::Syntax, format_args!("well-formed Avro ({expected})"))
}

#[cold]
fn cut_off() -> Error {
    malformed("the datum ends too early")
}

#[cold]
pub fn too_many_items() -> Error {
    Error::new(BrokenRule::Size, format_args!("at most {FREE_ITEMS} more items than the datum has bytes"))
}

/// The error for a step that a type cannot read.
#[cold]
pub fn refusal(step: &Step) -> Error {
    match &step.action {
        Action::Refuse(Mismatch::Types(wanted, written)) => Error::new(
            BrokenRule::Type,
            format_args!("{wanted}, but the writer's schema has {}", written.escape_debug()),
        ),
        Action::Refuse(Mismatch::NoDefault) => {
            Error::new(BrokenRule::Required, "this field to be in the writer's schema, since it has no default")
        }
        _ => Error::new(BrokenRule::Schema, "a type that was generated from this schema"),
    }
}

impl<'a> Decoder<'a> {
    /// Reads all of `datum` as one value.
    #[inline]
    pub fn whole<T: Read>(datum: &'a [u8], steps: &'a [Step]) -> Result<T, Error> {
        let mut decoder = Self { rest: datum, steps, depth: 0, items_left: datum.len() + FREE_ITEMS };
        let value = decoder.value(0);
        if value.is_ok() && !decoder.rest.is_empty() {
            return Err(malformed("bytes follow the datum, so it may have another writer's schema"));
        }
        value
    }

    #[inline(always)]
    pub fn value<T: Read>(&mut self, id: StepId) -> Result<T, Error> {
        match self.step(id) {
            Ok(step) => T::read(self, step),
            Err(error) => Err(error),
        }
    }

    /// The step itself, or that of the branch that is written here.
    #[inline(always)]
    fn step(&mut self, id: StepId) -> Result<&'a Step, Error> {
        let step = &self.steps[id];
        let Action::Union(branches) = &step.action else { return Ok(step) };
        let branch = branches.get(self.index()?).ok_or_else(|| malformed("a union has no such branch"))?;
        Ok(&self.steps[*branch])
    }

    #[inline]
    pub fn long(&mut self) -> Result<i64, Error> {
        let zigzag = match self.rest {
            [byte @ ..0x80, rest @ ..] => {
                self.rest = rest;
                u64::from(*byte)
            }
            _ => self.long_varint()?,
        };
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    fn long_varint(&mut self) -> Result<u64, Error> {
        let mut value = 0;
        for (at, &byte) in self.rest.iter().take(10).enumerate() {
            value |= u64::from(byte & 0x7f) << (7 * at);
            if byte < 0x80 && (at < 9 || byte < 2) {
                self.rest = &self.rest[at + 1..];
                return Ok(value);
            }
        }
        Err(if self.rest.len() < 10 { cut_off() } else { malformed("a number has more than 64 bits") })
    }

    #[inline]
    pub fn int(&mut self) -> Result<i32, Error> {
        self.long()?.try_into().map_err(|_| malformed("an int has more than 32 bits"))
    }

    /// An int or a long.
    #[inline]
    pub fn integer(&mut self, step: &Step) -> Result<i64, Error> {
        match step.action {
            Action::Long => self.long(),
            Action::Int => self.int().map(i64::from),
            _ => Err(refusal(step)),
        }
    }

    /// A length or a position. A negative one becomes too large for any use.
    #[inline]
    fn index(&mut self) -> Result<usize, Error> {
        Ok(self.long()?.try_into().unwrap_or(usize::MAX))
    }

    #[inline]
    pub fn boolean(&mut self) -> Result<bool, Error> {
        match self.array()? {
            [byte @ (0 | 1)] => Ok(byte == 1),
            _ => Err(malformed("a boolean is neither 0 nor 1")),
        }
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_off)?;
        self.rest = rest;
        Ok(*bytes)
    }

    #[inline]
    fn take(&mut self, length: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..length).ok_or_else(cut_off)
    }

    /// Those of a `bytes`, a `string` or a `fixed`.
    #[inline(always)]
    pub fn bytes(&mut self, step: &Step) -> Result<&'a [u8], Error> {
        let length = match step.action {
            Action::Bytes => self.index()?,
            Action::Fixed(size) => size,
            _ => return Err(refusal(step)),
        };
        self.take(length)
    }

    #[inline(always)]
    pub fn text(&mut self, step: &Step) -> Result<&'a str, Error> {
        utf8(self.bytes(step)?)
    }

    pub fn key(&mut self) -> Result<&'a str, Error> {
        let length = self.index()?;
        utf8(self.take(length)?)
    }

    #[inline]
    pub fn symbol(&mut self, step: &'a Step) -> Result<&'a Symbol, Error> {
        let Action::Enum(symbols) = &step.action else { return Err(refusal(step)) };
        symbols.get(self.index()?).ok_or_else(|| malformed("an enum has no such symbol"))
    }

    /// Goes into a record, an array or a map. [`Self::leave`] follows, unless the read fails.
    #[inline]
    pub fn enter(&mut self) -> Result<(), Error> {
        inside(self.depth).map(|depth| self.depth = depth)
    }

    #[inline]
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The number of items in the next block of an array or a map. 0 is the end.
    #[inline]
    pub fn block(&mut self) -> Result<usize, Error> {
        let count = self.long()?;
        // A negative count is followed by the block's size.
        if count < 0 {
            self.long()?;
        }
        let count = count.unsigned_abs().try_into().unwrap_or(usize::MAX);
        self.items_left = self.items_left.checked_sub(count).ok_or_else(too_many_items)?;
        Ok(count)
    }

    /// Enters a record.
    #[inline]
    pub fn fields(&mut self, step: &'a Step) -> Result<&'a [FieldStep], Error> {
        let Action::Record(fields) = &step.action else { return Err(refusal(step)) };
        self.enter().map(|()| &fields[..])
    }

    #[inline(always)]
    pub fn field<T: Read>(&mut self, field: &'a FieldStep) -> Result<T, Error> {
        let read = match &field.default {
            None => self.value(field.step),
            Some(default) => self.default(default, field.step),
        };
        match read {
            Ok(value) => Ok(value),
            Err(error) => Err(error.under(&field.name)),
        }
    }

    #[inline(never)]
    fn default<T: Read>(&self, bytes: &'a [u8], id: StepId) -> Result<T, Error> {
        Self { rest: bytes, items_left: bytes.len(), ..*self }.value(id)
    }

    pub fn skip_field(&mut self, field: &FieldStep) -> Result<(), Error> {
        self.skip(field.step).map_err(|error| error.under(&field.name))
    }

    fn skip(&mut self, id: StepId) -> Result<(), Error> {
        let step = self.step(id)?;
        match &step.action {
            Action::Null => Ok(()),
            Action::Boolean => self.boolean().map(drop),
            Action::Int | Action::Long => self.integer(step).map(drop),
            Action::Float => self.take(4).map(drop),
            Action::Double => self.take(8).map(drop),
            Action::Enum(_) => self.symbol(step).map(drop),
            Action::Array(item) | Action::Map(item) => {
                self.enter()?;
                while let count @ 1.. = self.block()? {
                    for _ in 0..count {
                        if let Action::Map(_) = step.action {
                            self.key()?;
                        }
                        self.skip(*item)?;
                    }
                }
                self.leave();
                Ok(())
            }
            Action::Record(_) => {
                self.fields(step)?.iter().try_for_each(|own| self.skip(own.step)).map(|()| self.leave())
            }
            _ => self.bytes(step).map(drop),
        }
    }
}

#[inline(always)]
fn utf8(bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).map_err(|_| malformed("a string is not UTF-8"))
}
