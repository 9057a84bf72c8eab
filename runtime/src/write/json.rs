//! A serde serializer over jiter's writer, whose methods are compiled once, here.
//!
//! jiter has a serializer of its own, but it is inlined into every field of every type, even in
//! debug builds. That made up most of a user's build.

use std::collections::TryReserveError;
use std::fmt::Display;

use jiter::JsonWriter;
use serde::ser::{self, Serialize};

use crate::{BrokenRule, Error};

type Done = Result<(), Error>;

pub(crate) fn append_json<T: Serialize + ?Sized>(json: &mut Vec<u8>, value: &T) -> Done {
    with_writer(json, &mut |writer| value.serialize(writer))
}

/// Whether a serializer writes serde_json's `RawValue` as its text. Only its name tells.
pub(crate) fn takes_raw_json<S>() -> bool {
    let name = std::any::type_name::<S>();
    name.contains("serde_json::ser::Serializer<") || name.contains(module_path!())
}

fn with_writer(json: &mut Vec<u8>, write: &mut dyn FnMut(&mut Writer<'_>) -> Done) -> Done {
    let mut writer = Writer { json: JsonWriter::new(json), next: Next::Value };
    let written = write(&mut writer);
    writer.json.finish();
    written
}

pub(crate) struct Writer<'a> {
    json: JsonWriter<'a>,
    next: Next,
}

/// What the next string is.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Value,
    Key,
    /// The text of one of serde_json's `RawValue`s or exact numbers, which pose as structs.
    Raw,
}

#[cold]
fn too_large(cause: TryReserveError) -> Error {
    Error::new(BrokenRule::Size, format_args!("a message that fits in memory ({cause})"))
}

impl ser::Error for Error {
    fn custom<T: Display>(cause: T) -> Self {
        Self::new(BrokenRule::Type, format_args!("a value that can be written as JSON ({cause})"))
    }
}

impl<'a> Writer<'a> {
    /// An optimised build can write a field's name without looking for escapes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field_name(&mut self, name: &str) -> Done {
        if self.next == Next::Raw { Ok(()) } else { self.json.write_key(name).map_err(too_large) }
    }

    #[inline(never)]
    fn key(&mut self, key: &str) -> Done {
        self.field_name(key)
    }

    /// Writes a scalar, or its text where a key is due.
    #[inline]
    fn scalar<T: Display>(
        &mut self,
        value: T,
        write: impl FnOnce(&mut JsonWriter<'a>, T) -> Result<(), TryReserveError>,
    ) -> Done {
        if self.next == Next::Key {
            self.key(&value.to_string())
        } else {
            write(&mut self.json, value).map_err(too_large)
        }
    }

    /// Opens an array or an object, inside an object of one key if it is an enum's variant.
    #[inline]
    fn open(&mut self, is_object: bool, variant: Option<&str>) -> Result<Open<'_, 'a>, Error> {
        if let Some(variant) = variant {
            self.start(true).and_then(|()| self.key(variant))?;
        }
        self.start(is_object)?;
        Ok(Open { writer: self, is_object, is_variant: variant.is_some() })
    }

    #[inline(never)]
    fn start(&mut self, is_object: bool) -> Done {
        if self.next == Next::Key {
            return Err(ser::Error::custom("a key must be text or a number"));
        }
        if is_object { self.json.start_object() } else { self.json.start_array() }.map_err(too_large)
    }

    #[inline(never)]
    fn end(&mut self, is_object: bool) -> Done {
        if self.next == Next::Raw {
            self.next = Next::Value;
            return Ok(());
        }
        if is_object { self.json.end_object() } else { self.json.end_array() }.map_err(too_large)
    }
}

macro_rules! scalars {
    ($(#[$inline:meta] $method:ident($type:ty) $write:ident;)*) => {$(
        #[$inline]
        fn $method(self, value: $type) -> Done {
            self.scalar(value, |json, value| json.$write(value.into()))
        }
    )*};
}

macro_rules! narrow_scalars {
    ($($method:ident($type:ty) $wide:ident;)*) => {$(
        fn $method(self, value: $type) -> Done {
            self.$wide(value.into())
        }
    )*};
}

impl<'w, 'a> ser::Serializer for &'w mut Writer<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Open<'w, 'a>;
    type SerializeTuple = Open<'w, 'a>;
    type SerializeTupleStruct = Open<'w, 'a>;
    type SerializeTupleVariant = Open<'w, 'a>;
    type SerializeMap = Open<'w, 'a>;
    type SerializeStruct = Open<'w, 'a>;
    type SerializeStructVariant = Open<'w, 'a>;

    scalars! {
        #[inline(never)] serialize_bool(bool) write_bool;
        #[inline(never)] serialize_i64(i64) write_i64;
        #[inline(never)] serialize_u64(u64) write_u64;
        #[inline(never)] serialize_f64(f64) write_f64;
        // Only users' own types have these, so only their crates compile them.
        #[inline] serialize_i128(i128) write_i128;
        #[inline] serialize_u128(u128) write_u128;
        #[inline] serialize_f32(f32) write_f32;
    }

    narrow_scalars! {
        serialize_i8(i8) serialize_i64;
        serialize_i16(i16) serialize_i64;
        serialize_i32(i32) serialize_i64;
        serialize_u8(u8) serialize_u64;
        serialize_u16(u16) serialize_u64;
        serialize_u32(u32) serialize_u64;
    }

    #[inline(never)]
    fn serialize_str(self, text: &str) -> Done {
        match self.next {
            Next::Value => self.json.write_str(text).map_err(too_large),
            Next::Key => self.key(text),
            Next::Raw => self.json.write_raw(text).map_err(too_large),
        }
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.collect_seq(bytes)
    }

    #[inline(never)]
    fn serialize_unit(self) -> Done {
        self.scalar("null", |json, _| json.write_null())
    }

    fn serialize_none(self) -> Done {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Done {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Done {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Done {
        self.collect_map([(variant, value)])
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'w, 'a>, Error> {
        self.open(false, None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'w, 'a>, Error> {
        self.open(false, None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Open<'w, 'a>, Error> {
        self.open(false, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open<'w, 'a>, Error> {
        self.open(false, Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'w, 'a>, Error> {
        self.open(true, None)
    }

    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Open<'w, 'a>, Error> {
        if !name.starts_with("$serde_json::private::") {
            return self.open(true, None);
        }
        self.next = Next::Raw;
        Ok(Open { writer: self, is_object: true, is_variant: false })
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Open<'w, 'a>, Error> {
        self.open(true, Some(variant))
    }
}

/// An array or object that is being written.
pub(crate) struct Open<'w, 'a> {
    writer: &'w mut Writer<'a>,
    is_object: bool,
    is_variant: bool,
}

impl Open<'_, '_> {
    #[inline]
    fn close(self) -> Done {
        self.writer.end(self.is_object)?;
        if self.is_variant { self.writer.end(true) } else { Ok(()) }
    }
}

macro_rules! compounds {
    ($($trait:ident::$method:ident($($key:ident)?);)*) => {$(
        impl ser::$trait for Open<'_, '_> {
            type Ok = ();
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Done {
                $(self.writer.field_name($key)?;)?
                value.serialize(&mut *self.writer)
            }

            #[inline]
            fn end(self) -> Done {
                self.close()
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(key);
    SerializeStructVariant::serialize_field(key);
}

impl ser::SerializeMap for Open<'_, '_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        self.writer.next = Next::Key;
        let written = key.serialize(&mut *self.writer);
        self.writer.next = Next::Value;
        written
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(&mut *self.writer)
    }

    fn end(self) -> Done {
        self.close()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    #[derive(serde::Serialize)]
    enum Shape {
        Unit,
        Newtype(Option<u8>),
        Tuple(char, f32),
        Struct { by_number: BTreeMap<i8, ()>, empty: Vec<u128> },
    }

    #[test]
    fn a_users_own_type_is_written_as_serde_json_writes_it() {
        let fields = Shape::Struct { by_number: [(-1, ())].into(), empty: Vec::new() };
        let value = (Shape::Unit, Shape::Newtype(None), Shape::Tuple('"', 0.1), fields, c"ab", u128::MAX);
        let mut json = Vec::new();
        super::append_json(&mut json, &value).unwrap();
        assert_eq!(String::from_utf8(json).unwrap(), serde_json::to_string(&value).unwrap());
        assert!(super::append_json(&mut Vec::new(), &BTreeMap::from([([1], 1)])).is_err());
    }

    /// serde_json marks these by private names. If it changes them, they would be written as objects.
    #[test]
    fn raw_values_and_numbers_of_serde_json_are_written_as_their_text() {
        let raw = serde_json::value::RawValue::from_string("[1.50]".to_owned()).unwrap();
        let mut json = Vec::new();
        super::append_json(&mut json, &(raw, serde_json::Number::from(7))).unwrap();
        assert_eq!(json, b"[[1.50],7]");
    }
}
