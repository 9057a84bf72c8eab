//! An Avro payload as the body of a record: finding the schema that wrote it, and saying which that is.

use std::collections::HashSet;
use std::marker::PhantomData;
use std::sync::Arc;

use super::config::Wire;
use super::framing::{FINGERPRINT_HEADER, Schema, SchemaType};
use super::values::{Framing, Metadata, Record};
use crate::avro::internal::{Own, Read, Resolution, Write, own, split_header};
use crate::binary::{Body, Target};
use crate::{Avro, BrokenRule, ContractInfo, Error};

impl Wire {
    /// Writes Avro in the specification's single-object encoding, unless it has a registry's id. Any wire reads that.
    #[must_use]
    pub fn with_single_objects(mut self) -> Self {
        self.framer.writes_single_objects = true;
        self
    }

    /// Lets it read records of `C` that have no registry's id and were written with this schema.
    ///
    /// Fails as [`Avro::reader_for`] does, and for a schema that no record could tell from another.
    pub fn with_writer_schema<C: Avro>(self, schema: &str) -> Result<Self, Error> {
        own::<C>().and_then(|own| self.with_writer_schema_for(own, schema)).map_err(|error| error.in_contract(C::ID))
    }

    #[doc(hidden)]
    pub fn with_writer_schema_for(mut self, own: &Own, schema: &str) -> Result<Self, Error> {
        let added = own.resolve(schema, &[])?;
        if known(own, &self.framer.avro_writers).any(|other| other.is_mistaken_for(&added)) {
            let expected =
                "a schema that differs from the others in more than its logical types, which have no fingerprint";
            return Err(Error::new(BrokenRule::Schema, expected));
        }
        self.framer.avro_writers.push(Arc::new(added));
        Ok(self)
    }

    /// Says which schema wrote a bare datum. Bytes that are passed on keep the header that they came with.
    pub(super) fn mark_datum(&self, record: &mut Record, metadata: &Metadata, info: &ContractInfo, fingerprint: u64) {
        let is_bare = self.framer.framing(info) == Framing::None && !self.framer.writes_single_objects;
        match metadata.origin.body {
            None if is_bare => record.headers.insert(FINGERPRINT_HEADER, hex(fingerprint)),
            None => record.headers.remove(FINGERPRINT_HEADER),
            Some(_) => {}
        }
    }
}

fn hex(fingerprint: u64) -> [u8; 16] {
    std::array::from_fn(|at| b"0123456789abcdef"[(fingerprint.swap_bytes() >> (60 - 4 * at)) as usize & 15])
}

/// The writers' schemas that a contract can be read from without a registry, its own first.
fn known<'a>(own: &'a Own, given: &'a [Arc<Resolution>]) -> impl Iterator<Item = &'a Arc<Resolution>> + Clone {
    own.resolutions().iter().chain(given.iter().filter(move |given| given.is_for(own)))
}

/// What a relay needs to read the bytes again.
struct Found {
    resolution: Arc<Resolution>,
    /// Where the datum starts.
    start: usize,
}

/// A registered schema as `T` reads it. Two Rust types may be minors of one contract.
struct Resolved<T>(Result<Resolution, Error>, PhantomData<fn() -> T>);

#[inline]
pub fn read_body<T: Avro + 'static>(body: &Body<'_>) -> Result<T, Error> {
    read_body_as(own::<T>()?, T::INFO, body)
}

/// Reads a body with the schema that its id, its fingerprint or its version names.
pub fn read_body_as<T: Read + 'static>(own: &Own, info: &ContractInfo, body: &Body<'_>) -> Result<T, Error> {
    let read = |resolution: &Resolution, start: usize| {
        if !resolution.is_own {
            body.note_loss(resolution.plan.drops_fields);
        }
        resolution.read(&body.bytes[start..])
    };
    if let Some(schema) = body.writer() {
        let resolved = schema.compiled(info, || Resolved::<T>(schema.resolve_for(own), PhantomData));
        return read(resolved.0.as_ref().map_err(Error::clone)?, 0);
    }
    let found = match body.writer.as_deref().and_then(|writer| writer.downcast_ref()) {
        Some(Found { resolution, start }) => Some((resolution, *start)),
        None => identify(own, info, body)?,
    };
    let Some((resolution, start)) = found else {
        // These may start a datum too, so they count only if it cannot be read.
        let may_name_a_schema = split_header(body.bytes).is_some() || matches!(body.bytes, [0, 0, _, _, _, _, ..]);
        return read(&own.resolutions()[0], 0).map_err(|error| if may_name_a_schema { unknown() } else { error });
    };
    if !resolution.is_own {
        body.found.get_or_init(|| Arc::new(Found { resolution: resolution.clone(), start }));
    }
    read(resolution, start)
}

#[cold]
fn unknown() -> Error {
    Error::new(BrokenRule::WriterSchema, "a writer's schema that the wire knows")
}

/// The schema of a body that has no id, and where its datum starts. `None` if nothing names one.
fn identify<'a>(
    own: &'a Own,
    info: &ContractInfo,
    body: &Body<'a>,
) -> Result<Option<(&'a Arc<Resolution>, usize)>, Error> {
    let mut all = known(own, body.avro_writers);
    // A header that is malformed is passed over.
    let stated = body.fingerprint.filter(|text| text.len() == 16);
    if let Some(fingerprint) = stated.and_then(|text| u64::from_str_radix(text, 16).ok()).map(u64::swap_bytes) {
        return all.find(|known| known.fingerprint == fingerprint).map(|known| Some((known, 0))).ok_or_else(unknown);
    }
    if let Some((fingerprint, datum)) = split_header(body.bytes)
        && let Some(known) = all.clone().find(|known| known.fingerprint == fingerprint)
    {
        return Ok(Some((known, body.bytes.len() - datum.len())));
    }
    match body.version.and_then(event_contracts_base::Version::parse).and_then(|version| version.minor) {
        Some(minor) if minor != info.version.minor && split_header(body.bytes).is_some() => Err(unknown()),
        Some(minor) if minor != info.version.minor => {
            all.find(|known| known.minor == Some(minor)).map(|known| Some((known, 0))).ok_or_else(unknown)
        }
        _ => Ok(None),
    }
}

impl Schema {
    /// This writer's schema as a contract reads it.
    pub(crate) fn resolve_for(&self, own: &Own) -> Result<Resolution, Error> {
        if self.schema_type() != SchemaType::Avro {
            let expected = format_args!("the id of an Avro schema, not of one in {}", self.schema_type());
            return Err(Error::new(BrokenRule::Codec, expected));
        }
        let (mut pending, mut seen, mut references) = (vec![self], HashSet::new(), Vec::new());
        while let Some(next) = pending.pop() {
            for other in next.references().iter().map(|own| &own.schema).filter(|own| seen.insert(Arc::as_ptr(own))) {
                references.push(other.text());
                pending.push(other);
            }
        }
        own.resolve(self.text(), &references)
    }
}

#[inline]
pub fn write_body<T: Avro>(value: &T, out: &mut Vec<u8>, target: &Target) -> Result<(), Error> {
    write_body_as(own::<T>()?, value, out, target)
}

pub fn write_body_as(own: &Own, value: &impl Write, out: &mut Vec<u8>, target: &Target) -> Result<(), Error> {
    if target.is_single_object && !target.is_framed {
        own.put_header(out);
    }
    own.write(value, std::mem::take(out), target.is_only_compared).map(|written| *out = written)
}
