//! The bytes of each framing.

use crate::wire::values::schema_id::{CONFLUENT_HEADER, CONTENT_ID_HEADER, GLOBAL_ID_HEADER, ID_HEADERS};
use crate::wire::values::{Framing, Headers, Record, SchemaId};
use crate::{BrokenRule, Error, Uuid};

/// The first byte of each prefix.
const NUMBER: u8 = 0;
const GUID: u8 = 1;
const GLUE: u8 = 3;

/// A record's schema id, and what follows it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub id: SchemaId,
    #[cfg_attr(not(feature = "binary"), expect(dead_code, reason = "JSON is read the same in every framing"))]
    pub framing: Framing,
    /// The bytes after the id, or the whole body if the id is in a header.
    pub body: &'a [u8],
    /// Confluent's header holds Protobuf's message indexes here.
    #[cfg_attr(not(feature = "protobuf"), expect(dead_code, reason = "no other format has any"))]
    pub after_id_in_header: &'a [u8],
}

impl<'a> Frame<'a> {
    /// No JSON starts with one of these bytes, but Avro can.
    #[inline]
    pub fn may_start(body: &[u8]) -> bool {
        matches!(body.first(), Some(&(NUMBER | GUID | GLUE)))
    }

    /// The frame in a record's headers, or else in its prefix. A broken one counts as none.
    #[inline]
    pub fn of(record: &'a Record, stated: Option<Framing>) -> Option<Self> {
        let body = record.body.as_deref().unwrap_or_default();
        let in_prefix = || Self::may_start(body).then(|| Self::in_prefix(body, stated).ok())?;
        Self::in_headers(&record.headers, body).and_then(Result::ok).or_else(in_prefix)
    }

    /// The frame that `body` starts with. `stated` settles whether a number has four bytes or eight.
    pub fn in_prefix(body: &'a [u8], stated: Option<Framing>) -> Result<Self, Error> {
        let (framing, id, body) = match body {
            // No registry gives out the id 0, so it is the first half of a longer one.
            [NUMBER, rest @ ..]
                if matches!(rest, [0, 0, 0, 0, ..b'\t', ..]) && stated != Some(Framing::Confluent)
                    || rest.starts_with(&[0; 4]) && stated == Some(Framing::ApicurioLegacy) =>
            {
                let (id, rest) = split(rest)?;
                (Framing::ApicurioLegacy, SchemaId::Global(u64::from_be_bytes(id)), rest)
            }
            [NUMBER, rest @ ..] => {
                let (id, rest) = split(rest)?;
                (Framing::Confluent, u32::from_be_bytes(id).into(), rest)
            }
            [GUID, rest @ ..] => {
                let (id, rest) = split(rest)?;
                (Framing::Confluent, SchemaId::Guid(Uuid::from_bytes(id)), rest)
            }
            [GLUE, 5, ..] => return Err(broken("an uncompressed AWS Glue frame (this one is compressed with zlib)")),
            [GLUE, 0, rest @ ..] | [GLUE, rest @ ..] if matches!(body, [_] | [_, 0, ..]) => {
                let (id, rest) = split(rest)?;
                (Framing::Glue, SchemaId::Glue(Uuid::from_bytes(id)), rest)
            }
            _ => return Err(broken("the prefix of a Confluent, Apicurio or AWS Glue frame")),
        };
        Ok(Self { id, framing, body, after_id_in_header: &[] })
    }

    /// The frame that a header states. It is an error if that is cut off, which matters only where the id is needed.
    pub fn in_headers(headers: &'a Headers, body: &'a [u8]) -> Option<Result<Self, Error>> {
        let mut names = [CONFLUENT_HEADER, CONTENT_ID_HEADER, GLOBAL_ID_HEADER].into_iter();
        names.find_map(|name| Some(Self::in_header(name, headers.get(name)?, body)))
    }

    #[inline]
    pub fn in_header(name: &str, value: &'a [u8], body: &'a [u8]) -> Result<Self, Error> {
        if name == CONFLUENT_HEADER {
            let frame = Self::in_prefix(value, Some(Framing::Confluent))?;
            return Ok(Self { framing: Framing::ConfluentHeader, body, after_id_in_header: frame.body, ..frame });
        }
        let id = if name == CONTENT_ID_HEADER { SchemaId::Number } else { SchemaId::Global };
        // With its id handler for four bytes, Apicurio 3 writes as many here.
        let number = match <[u8; 4]>::try_from(value) {
            Ok(short) => Ok(u32::from_be_bytes(short).into()),
            Err(_) => split(value).map(|(long, _)| u64::from_be_bytes(long)),
        };
        let framing = Framing::ApicurioHeader;
        number.map(|number| Self { id: id(number), framing, body, after_id_in_header: &[] })
    }
}

/// The JSON in a body that may be framed.
pub fn without_prefix(body: &[u8]) -> Result<&[u8], Error> {
    match Frame::may_start(body).then(|| Frame::in_prefix(body, None)).transpose()? {
        Some(Frame { body: [], .. }) => Err(no_payload()),
        frame => Ok(frame.map_or(body, |frame| frame.body)),
    }
}

#[cold]
pub fn no_payload() -> Error {
    broken("a payload (the frame is cut off after its id)")
}

fn split<const N: usize>(bytes: &[u8]) -> Result<([u8; N], &[u8]), Error> {
    let cut_off = || broken(&format!("a schema id of {N} bytes (the frame is cut off after {})", bytes.len()));
    bytes.split_first_chunk().map(|(id, rest)| (*id, rest)).ok_or_else(cut_off)
}

#[cold]
pub fn broken(expected: &str) -> Error {
    Error::new(BrokenRule::Framing, expected)
}

pub fn remove_headers(headers: &mut Headers) {
    ID_HEADERS.into_iter().for_each(|name| headers.remove(name));
}

/// Frames a record, with `after_id` straight after the id. False if the framing cannot hold this kind of id.
pub fn write(record: &mut Record, framing: Framing, id: SchemaId, after_id: &[u8]) -> bool {
    use {Framing::*, SchemaId as Id};
    let (header, magic, id): (_, &[u8], &[u8]) = match (framing, &id) {
        (Confluent | Apicurio | ConfluentHeader, &Id::Number(id)) if id <= u32::MAX.into() => {
            ((framing == ConfluentHeader).then_some(CONFLUENT_HEADER), &[NUMBER], &(id as u32).to_be_bytes())
        }
        (ConfluentHeader, Id::Guid(id)) => (Some(CONFLUENT_HEADER), &[GUID], id.as_bytes()),
        (ApicurioLegacy, Id::Global(id)) => (Option::None, &[NUMBER], &id.to_be_bytes()),
        (ApicurioHeader, Id::Global(id)) => (Some(GLOBAL_ID_HEADER), &[], &id.to_be_bytes()),
        (ApicurioHeader, Id::Number(id)) => (Some(CONTENT_ID_HEADER), &[], &id.to_be_bytes()),
        (Glue, Id::Glue(id)) => (Option::None, &[GLUE, 0], id.as_bytes()),
        _ => return false,
    };
    let (in_header, in_body) = match framing {
        ConfluentHeader => ([magic, id, after_id], [&[][..]; 3]),
        ApicurioHeader => ([id, &[], &[]], [after_id, &[], &[]]),
        _ => ([&[][..]; 3], [magic, id, after_id]),
    };
    if let Some(name) = header {
        record.headers.insert(name, in_header.concat());
    }
    if let Some(body) = record.body.as_mut().filter(|_| !in_body[0].is_empty()) {
        *body = [in_body[0], in_body[1], in_body[2], body].concat();
    }
    true
}
