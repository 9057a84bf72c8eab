//! An Avro payload as the body of a record.

use super::contract::{Avro, append};
use crate::Error;
use crate::binary::{Body, Target};

pub fn read_body<T: Avro>(body: &Body<'_>) -> Result<T, Error> {
    T::from_avro(body.bytes)
}

pub fn write_body<T: Avro>(value: &T, out: &mut Vec<u8>, _: &Target) -> Result<(), Error> {
    append(value, std::mem::take(out)).map(|written| *out = written)
}
