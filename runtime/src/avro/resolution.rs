//! A contract's own schema, and writers' schemas as it reads them.

use std::collections::HashSet;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use event_contracts_base::Version;
use event_contracts_base::avro::{Action, Plan, Schema};

use super::decoder::{Decoder, Read, refusal};
use super::encoder::{Encoder, Write};
use crate::pointer::text_at;
use crate::{BrokenRule, Error};

/// The size limit for a writer's schema with all its references.
const MAX_SCHEMA_BYTES: usize = 1 << 20;
/// How much larger than the contract's own the plan for another writer may be.
const MAX_FURTHER_STEPS: usize = 100_000;
/// What a single object starts with. The fingerprint of the writer's schema follows.
const MARKER: [u8; 2] = [0xc3, 0x01];

/// The fingerprint and the datum of a single object.
pub fn split_header(object: &[u8]) -> Option<(u64, &[u8])> {
    let (fingerprint, datum) = object.strip_prefix(&MARKER)?.split_first_chunk()?;
    Some((u64::from_le_bytes(*fingerprint), datum))
}

/// It is parsed when it is first used.
pub struct OwnSchema(pub(super) OnceLock<Result<Own, Error>>);

impl OwnSchema {
    #[allow(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }
}

pub struct Own {
    schema: Schema,
    /// Unique in the process, even among the minors of one contract.
    number: usize,
    resolutions: Vec<Arc<Resolution>>,
}

fn parse(text: &str, references: &[&str]) -> Result<Schema, Error> {
    Schema::from_text(text, references)
        .map_err(|cause| Error::new(BrokenRule::Schema, format_args!("a valid Avro schema ({})", cause.escape_debug())))
}

impl Own {
    pub fn new(text: &str, earlier: &[(u32, &str)]) -> Result<Self, Error> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let (schema, number) = (parse(text, &[])?, COUNT.fetch_add(1, Ordering::Relaxed));
        let mut own = Self { schema, number, resolutions: Vec::new() };
        own.resolutions.push(Resolution::new(&own.schema, &own, None)?.into());
        for (minor, text) in earlier {
            own.resolutions.push(Resolution::new(&parse(text, &[])?, &own, Some(*minor))?.into());
        }
        Ok(own)
    }

    /// The resolution for its own data, then one for each earlier minor.
    #[inline]
    pub fn resolutions(&self) -> &[Arc<Resolution>] {
        &self.resolutions
    }

    pub fn fingerprint(&self) -> u64 {
        self.resolutions[0].fingerprint
    }

    /// `references` are the schemas that define the names which the writer's only uses.
    pub fn resolve(&self, writer: &str, references: &[&str]) -> Result<Resolution, Error> {
        if references.iter().fold(writer.len(), |sum, text| sum + text.len()) > MAX_SCHEMA_BYTES {
            let limit = MAX_SCHEMA_BYTES >> 20;
            return Err(Error::new(BrokenRule::Size, format_args!("a writer's schema of at most {limit} MiB")));
        }
        let schema = parse(writer, references)?;
        let version = text_at(writer.as_bytes(), "/x-event/version").and_then(|text| Version::parse(&text));
        let resolution = Resolution::new(&schema, self, version.and_then(|version| version.minor))?;
        resolution.certain_refusal().map_or(Ok(resolution), Err)
    }

    /// Starts a single object.
    pub fn put_header(&self, out: &mut Vec<u8>) {
        out.extend(MARKER.into_iter().chain(self.fingerprint().to_le_bytes()));
    }

    #[inline]
    pub fn write(&self, value: &impl Write, out: Vec<u8>, is_only_compared: bool) -> Result<Vec<u8>, Error> {
        Encoder::whole(value, &self.schema, out, is_only_compared)
    }
}

/// How one writer's data is read as one contract.
pub struct Resolution {
    pub(crate) plan: Plan,
    /// The fingerprint and the minor version of the writer's schema.
    pub(crate) fingerprint: u64,
    pub(crate) minor: Option<u32>,
    /// Whether the contract's own schema would write the same bytes.
    pub(crate) is_own: bool,
    reader: usize,
}

impl Resolution {
    fn new(writer: &Schema, reader: &Own, minor: Option<u32>) -> Result<Self, Error> {
        let limit = reader.resolutions.first().map_or(usize::MAX, |own| own.plan.size() + MAX_FURTHER_STEPS);
        let too_large =
            || Error::new(BrokenRule::Size, format_args!("a writer's schema that resolves in at most {limit} steps"));
        let (plan, fingerprint) =
            (Plan::within(writer, &reader.schema, limit).ok_or_else(too_large)?, writer.fingerprint());
        let mut new = Self { plan, fingerprint, minor, is_own: true, reader: reader.number };
        new.is_own =
            reader.resolutions.first().is_none_or(|own| own.fingerprint == fingerprint && !own.is_mistaken_for(&new));
        Ok(new)
    }

    pub(crate) fn is_for(&self, reader: &Own) -> bool {
        self.reader == reader.number
    }

    /// Whether both writers have one fingerprint, and yet their bytes mean different things.
    pub(crate) fn is_mistaken_for(&self, other: &Self) -> bool {
        let meanings = |own: &Self| Vec::from_iter(own.plan.steps.iter().map(|step| step.written_as));
        self.fingerprint == other.fingerprint && meanings(self) != meanings(other)
    }

    /// The error that every datum would get, if there is a mismatch outside any union, array or map.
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
    pub(crate) fn read<T: Read>(&self, datum: &[u8]) -> Result<T, Error> {
        Decoder::whole(datum, &self.plan.steps)
    }

    /// Reads with the one of `known` that has the object's fingerprint.
    pub(super) fn read_single_object<T: Read>(known: &[Arc<Self>], object: &[u8]) -> Result<T, Error> {
        let not_one = || Error::new(BrokenRule::Syntax, "a single object, which starts with C3 01 and a fingerprint");
        let (fingerprint, datum) = split_header(object).ok_or_else(not_one)?;
        let unknown = || Error::new(BrokenRule::WriterSchema, "the fingerprint of a schema that this reader knows");
        known.iter().find(|own| own.fingerprint == fingerprint).ok_or_else(unknown)?.read(datum)
    }
}

impl fmt::Debug for Resolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Resolution({:016x})", self.fingerprint)
    }
}
