//! Writing a value's bytes by its schema.

use event_contracts_base::avro::{Field, Kind, Schema, Type, TypeId, put_bytes, put_long};

use super::decoder::{FREE_ITEMS, too_many_items};
use crate::write::inside;
use crate::{BrokenRule, Error};

/// A type that writes itself as one Avro value.
pub trait Write {
    /// `ty` is not a union: the branch has been written.
    fn write<'a>(&self, encoder: &mut Encoder<'a>, ty: &'a Type) -> Result<(), Error>;

    /// Its position among a union's branches that are not null. `None` for null.
    #[inline]
    fn variant(&self) -> Option<usize> {
        Some(0)
    }
}

pub struct Encoder<'a> {
    out: Vec<u8>,
    types: &'a [Type],
    depth: usize,
    items: usize,
    /// Whether the bytes are only compared, and never sent. They may then hold a symbol that the schema lacks.
    is_only_compared: bool,
}

/// The error for a value that is not of a type.
#[cold]
pub fn unlike(ty: &Type) -> Error {
    Error::new(BrokenRule::Type, ty.summary())
}

impl<'a> Encoder<'a> {
    /// Appends one value to `out`. Nothing is written that a reader would refuse.
    #[inline]
    pub fn whole(
        value: &impl Write,
        schema: &'a Schema,
        out: Vec<u8>,
        is_only_compared: bool,
    ) -> Result<Vec<u8>, Error> {
        let (start, mut encoder) =
            (out.len(), Self { out, types: &schema.types, depth: 0, items: 0, is_only_compared });
        encoder.value(value, Schema::ROOT)?;
        if encoder.items > encoder.out.len() - start + FREE_ITEMS { Err(too_many_items()) } else { Ok(encoder.out) }
    }

    #[inline(always)]
    pub fn value(&mut self, value: &impl Write, id: TypeId) -> Result<(), Error> {
        let mut ty = &self.types[id];
        if let Kind::Union { branches, null } = &ty.kind {
            let at = value.variant().map_or(*null, |at| Some(at + usize::from(null.is_some_and(|null| null <= at))));
            let Some((at, branch)) = at.and_then(|at| Some((at, branches.get(at)?))) else { return Err(unlike(ty)) };
            self.long(at as i64);
            ty = &self.types[*branch];
        }
        value.write(self, ty)
    }

    #[inline(always)]
    pub fn field(&mut self, value: &impl Write, field: &Field) -> Result<(), Error> {
        match self.value(value, field.ty) {
            Ok(()) => Ok(()),
            Err(error) => Err(error.under(&field.name)),
        }
    }

    /// Enters a record of `N` fields.
    #[inline]
    pub fn fields<const N: usize>(&mut self, ty: &'a Type) -> Result<&'a [Field; N], Error> {
        let Kind::Record(fields) = &ty.kind else { return Err(unlike(ty)) };
        self.depth = inside(self.depth)?;
        fields[..].try_into().map_err(|_| unlike(ty))
    }

    /// Enters an array or a map, and gives the type of its items. [`Self::end_items`] follows.
    #[inline]
    pub fn begin_items(&mut self, ty: &Type, count: usize) -> Result<TypeId, Error> {
        let (Kind::Array(item) | Kind::Map(item)) = ty.kind else { return Err(unlike(ty)) };
        self.items = self.items.saturating_add(count);
        if count > 0 {
            self.long(count as i64);
        }
        self.depth = inside(self.depth)?;
        Ok(item)
    }

    #[inline]
    pub fn end_items(&mut self) {
        self.out.push(0);
        self.leave();
    }

    #[inline]
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    #[inline]
    pub fn long(&mut self, value: i64) {
        put_long(&mut self.out, value);
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        put_bytes(&mut self.out, text.as_bytes());
    }

    /// Appends a value that is encoded already.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        self.out.extend_from_slice(bytes);
    }

    /// As a `bytes` or a `fixed`.
    #[inline]
    pub fn bytes(&mut self, bytes: &[u8], ty: &Type) -> Result<(), Error> {
        match ty.kind {
            Kind::Fixed(size) if size == bytes.len() => self.out.extend_from_slice(bytes),
            Kind::Bytes => put_bytes(&mut self.out, bytes),
            _ => return Err(unlike(ty)),
        }
        Ok(())
    }

    /// Avro has only a position for a symbol, so one that the schema does not list cannot be written.
    pub fn symbol(&mut self, symbol: &str, ty: &Type) -> Result<(), Error> {
        let Kind::Enum { symbols, .. } = &ty.kind else { return Err(unlike(ty)) };
        match symbols.iter().position(|own| own == symbol) {
            Some(at) => self.long(at as i64),
            None if self.is_only_compared => self.out.extend([&[1], symbol.as_bytes(), &[0xff]].concat()),
            None => return Err(crate::rules::not_one_of(symbols)),
        }
        Ok(())
    }
}
