//! The trait of an Avro contract, and its readers for other writers' schemas.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::decoder::Read;
use super::encoder::Write;
use super::resolution::{Own, OwnSchema, Resolution};
use crate::{Contract, Error};

/// Room for a usual datum.
const USUAL_SIZE: usize = 512;

/// The root type of an event whose contract is an Avro schema. Only generated code implements it.
///
/// A datum holds no names, so reading it takes the exact schema that wrote it. [`Self::from_avro`] is for this
/// type's own, and [`Self::reader_for`] for any other.
pub trait Avro: Contract + Read + Write {
    /// The contract as one self-contained Avro schema.
    const AVRO_SCHEMA: &'static str;
    /// The earlier minors that stand beside the contract, newest first, with their schemas.
    #[doc(hidden)]
    const EARLIER_SCHEMAS: &'static [(u32, &'static str)] = &[];

    #[doc(hidden)]
    fn own_schema() -> &'static OwnSchema;

    /// Reads a datum that was written with [`Self::AVRO_SCHEMA`].
    fn from_avro(datum: &[u8]) -> Result<Self, Error> {
        match own::<Self>()?.resolutions()[0].read(datum) {
            Err(error) => Err(error.in_contract(Self::ID)),
            read => read,
        }
    }

    /// Checks the payload against its contract and writes it as a bare datum.
    fn to_avro(&self) -> Result<Vec<u8>, Error> {
        own::<Self>()?.write(self, Vec::with_capacity(USUAL_SIZE), false).map_err(|error| error.in_contract(Self::ID))
    }

    /// Writes the specification's single-object encoding, which has the schema's fingerprint before the datum.
    fn to_single_object(&self) -> Result<Vec<u8>, Error> {
        let (own, mut out) = (own::<Self>()?, Vec::with_capacity(USUAL_SIZE));
        own.put_header(&mut out);
        own.write(self, out, false).map_err(|error| error.in_contract(Self::ID))
    }

    /// Reads a single object that was written with [`Self::AVRO_SCHEMA`], or with an earlier minor that stands beside it.
    fn from_single_object(object: &[u8]) -> Result<Self, Error> {
        Resolution::read_single_object(own::<Self>()?.resolutions(), object)
            .map_err(|error| error.in_contract(Self::ID))
    }

    /// Resolves a writer's schema against this contract. Keep the reader for every datum of that schema.
    ///
    /// Fails if the text is no schema, or if no datum of it could be read.
    fn reader_for(writer_schema: &str) -> Result<Reader<Self>, Error> {
        let resolution = own::<Self>()?.resolve(writer_schema, &[]).map_err(|error| error.in_contract(Self::ID))?;
        Ok(Reader { resolution: Arc::new(resolution), target: PhantomData })
    }
}

#[inline]
pub fn own<T: Avro>() -> Result<&'static Own, Error> {
    let parsed = T::own_schema().0.get_or_init(|| Own::new(T::AVRO_SCHEMA, T::EARLIER_SCHEMAS));
    parsed.as_ref().map_err(|error| error.clone().in_contract(T::ID))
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
        Resolution::read_single_object(std::slice::from_ref(&self.resolution), object)
            .map_err(|error| error.in_contract(T::ID))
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
