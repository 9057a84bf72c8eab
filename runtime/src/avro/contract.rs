//! The trait of an Avro contract, and its readers for other writers' schemas.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use event_contracts_base::avro::{Action, Plan, Schema};

use super::decoder::{Decoder, Read, refusal};
use super::encoder::{Encoder, Write};
use crate::{BrokenRule, Contract, Error};

/// Of a writer's schema with all that it refers to.
const MAX_SCHEMA_BYTES: usize = 1 << 20;
/// What a single-object encoding starts with. The fingerprint of the writer's schema follows.
const MARKER: [u8; 2] = [0xc3, 0x01];

/// The root type of an event whose contract is an Avro schema. Only generated code implements it.
///
/// A datum holds no names, so reading it takes the exact schema that wrote it. [`Self::from_avro`] is for this
/// type's own, and [`Self::reader_for`] for any other.
pub trait Avro: Contract + Read + Write {
    /// The contract as one self-contained Avro schema.
    const AVRO_SCHEMA: &'static str;

    #[doc(hidden)]
    fn own_schema() -> &'static OwnSchema;

    /// Reads a datum that was written with [`Self::AVRO_SCHEMA`].
    fn from_avro(datum: &[u8]) -> Result<Self, Error> {
        own::<Self>().and_then(|own| own.resolution.read(datum)).map_err(|error| error.in_contract(Self::ID))
    }

    /// Checks the payload against its contract and writes it as a bare datum.
    fn to_avro(&self) -> Result<Vec<u8>, Error> {
        append(self, Vec::with_capacity(512))
    }

    /// Writes the specification's single-object encoding, which has the schema's fingerprint before the datum.
    fn to_single_object(&self) -> Result<Vec<u8>, Error> {
        let mut out = Vec::with_capacity(512);
        put_header(&mut out, own::<Self>()?.resolution.fingerprint);
        append(self, out)
    }

    /// Reads a single object that was written with [`Self::AVRO_SCHEMA`].
    fn from_single_object(object: &[u8]) -> Result<Self, Error> {
        let read = |own: &Own| own.resolution.read_single_object(object);
        own::<Self>().and_then(read).map_err(|error| error.in_contract(Self::ID))
    }

    /// Resolves a writer's schema against this contract. Keep the reader for every datum of that schema.
    ///
    /// Fails if the text is no schema, or if no datum of it could be read.
    fn reader_for(writer_schema: &str) -> Result<Reader<Self>, Error> {
        let resolved = own::<Self>().and_then(|own| own.resolve(writer_schema, &[]));
        let resolution = Arc::new(resolved.map_err(|error| error.in_contract(Self::ID))?);
        Ok(Reader { resolution, target: PhantomData })
    }
}

#[inline]
pub(super) fn append<T: Avro>(value: &T, out: Vec<u8>) -> Result<Vec<u8>, Error> {
    own::<T>().and_then(|own| Encoder::whole(value, &own.schema, out)).map_err(|error| error.in_contract(T::ID))
}

pub(super) fn put_header(out: &mut Vec<u8>, fingerprint: u64) {
    out.extend(MARKER.into_iter().chain(fingerprint.to_le_bytes()));
}

/// The fingerprint and the datum of a single object.
pub(super) fn split_header(object: &[u8]) -> Option<(u64, &[u8])> {
    let (fingerprint, datum) = object.strip_prefix(&MARKER)?.split_first_chunk()?;
    Some((u64::from_le_bytes(*fingerprint), datum))
}

/// Reads the data of one writer's schema as `T`. It is cheap to clone.
pub struct Reader<T> {
    resolution: Arc<Resolution>,
    target: PhantomData<fn() -> T>,
}

impl<T: Avro> Reader<T> {
    /// Reads a bare datum.
    pub fn read(&self, datum: &[u8]) -> Result<T, Error> {
        self.resolution.read(datum).map_err(|error| error.in_contract(T::ID))
    }

    /// Reads a single object, which must have the fingerprint of the writer's schema.
    pub fn read_single_object(&self, object: &[u8]) -> Result<T, Error> {
        self.resolution.read_single_object(object).map_err(|error| error.in_contract(T::ID))
    }

    /// The CRC-64-AVRO fingerprint of the writer's schema.
    pub fn fingerprint(&self) -> u64 {
        self.resolution.fingerprint
    }
}

impl<T> Clone for Reader<T> {
    fn clone(&self) -> Self {
        Self { resolution: self.resolution.clone(), target: PhantomData }
    }
}

impl<T: Avro> fmt::Debug for Reader<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reader({:016x} as {})", self.fingerprint(), T::ID)
    }
}

/// A contract's own schema, which is parsed when it is first used.
pub struct OwnSchema(OnceLock<Result<Own, Error>>);

impl OwnSchema {
    #[allow(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }
}

#[inline]
pub(super) fn own<T: Avro>() -> Result<&'static Own, Error> {
    T::own_schema().0.get_or_init(|| Own::new(T::AVRO_SCHEMA)).as_ref().map_err(Error::clone)
}

pub struct Own {
    pub(super) schema: Schema,
    /// For data that it wrote itself.
    pub(super) resolution: Resolution,
}

fn invalid(cause: String) -> Error {
    Error::new(BrokenRule::Schema, format_args!("a valid Avro schema ({})", cause.escape_debug()))
}

impl Own {
    fn new(text: &str) -> Result<Self, Error> {
        let schema = Schema::from_text(text, &[]).map_err(invalid)?;
        Ok(Self { resolution: Resolution::new(&schema, &schema), schema })
    }

    /// `references` are the schemas that define the names which the writer's only uses.
    pub(super) fn resolve(&self, writer: &str, references: &[&str]) -> Result<Resolution, Error> {
        if references.iter().fold(writer.len(), |sum, text| sum + text.len()) > MAX_SCHEMA_BYTES {
            let limit = MAX_SCHEMA_BYTES >> 20;
            return Err(Error::new(BrokenRule::Size, format_args!("a writer's schema of at most {limit} MiB")));
        }
        let resolution = Resolution::new(&Schema::from_text(writer, references).map_err(invalid)?, &self.schema);
        resolution.certain_refusal().map_or(Ok(resolution), Err)
    }
}

pub struct Resolution {
    pub(super) plan: Plan,
    /// Of the writer's schema.
    pub(super) fingerprint: u64,
}

impl Resolution {
    fn new(writer: &Schema, reader: &Schema) -> Self {
        Self { plan: Plan::new(writer, reader), fingerprint: writer.fingerprint() }
    }

    /// What every datum would be refused for: a mismatch that is inside no union, array or map.
    fn certain_refusal(&self) -> Option<Error> {
        let (mut pending, mut seen) = (vec![(0, String::new())], HashSet::new());
        while let Some((id, pointer)) = pending.pop() {
            let step = &self.plan.steps[id];
            match &step.action {
                Action::Refuse(_) => return Some(refusal(step).within(&pointer)),
                Action::Record(fields) if step.reader.is_some() && seen.insert(id) => {
                    let inside = |name| pointer.clone() + &event_contracts_base::pointer::step(name);
                    pending.extend(fields.iter().rev().map(|field| (field.step, inside(&field.name))));
                }
                _ => {}
            }
        }
        None
    }

    #[inline]
    pub(super) fn read<T: Read>(&self, datum: &[u8]) -> Result<T, Error> {
        Decoder::whole(datum, &self.plan.steps)
    }

    fn read_single_object<T: Read>(&self, object: &[u8]) -> Result<T, Error> {
        match split_header(object) {
            Some((fingerprint, datum)) if fingerprint == self.fingerprint => self.read(datum),
            Some(_) => Err(Error::new(BrokenRule::Schema, "the fingerprint of the schema that this reader is for")),
            None => Err(Error::new(BrokenRule::Syntax, "a single object, which starts with C3 01 and a fingerprint")),
        }
    }
}
