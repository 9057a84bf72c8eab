//! The generated readers' verdict on a body.

use std::collections::HashMap;

use event_contracts::avro::internal::{Decoder, Own, Read, refusal};
use event_contracts::avro::{Bytes, Decimal, LocalTimestamp, Time};
use event_contracts::generated::{Body, not_one_of, read_body_as};
use event_contracts::{ContractInfo, Date, Error, Map, Uuid};
use event_contracts_base::avro::{Action, Kind, Logical, SKIPPED, Schema, Step};
use event_contracts_codegen::model::Avro;
use serde::de::IgnoredAny;

/// How a file of many data with their schema starts.
pub const CONTAINER_MAGIC: &[u8] = b"Obj\x01";

/// Whether bytes start as a contract's JSON form, or a list of those, and not as a datum.
pub fn is_json_form(avro: &Avro, bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let start = Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(2));
    let is_value = || serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>().all(|value| value.is_ok());
    let is_utf16 = matches!(bytes, [0xff, 0xfe, b'{' | b'[', 0, ..] | [0xfe, 0xff, 0, b'{' | b'[', ..]);
    let is_record = matches!(avro.schema[Schema::ROOT].kind, Kind::Record(_));
    matches!(&start[..], b"{\"" | b"{}" | b"[{" | b"[]") || is_utf16 || (!is_record && !start.is_empty() && is_value())
}

/// Each contract's schema, parsed when a message first needs it.
#[derive(Default)]
pub struct Readers(HashMap<&'static str, Result<Own, Error>>);

impl Readers {
    /// A strict read also refuses a symbol that the contract does not list.
    pub fn read(
        &mut self,
        avro: &Avro,
        info: &'static ContractInfo,
        body: &Body<'_>,
        is_strict: bool,
    ) -> Result<(), Error> {
        let own = self.0.entry(info.id).or_insert_with(|| {
            Own::new(&avro.text, &Vec::from_iter(avro.earlier.iter().map(|(minor, text)| (*minor, text.as_str()))))
        });
        let own = own.as_ref().map_err(Error::clone)?;
        match is_strict {
            true => read_body_as::<Checked<true>>(own, info, body).map(drop),
            false => read_body_as::<Checked<false>>(own, info, body).map(drop),
        }
    }
}

/// Stands where generated code has a value of any type.
struct Checked<const IS_STRICT: bool>;

impl<const IS_STRICT: bool> Read for Checked<IS_STRICT> {
    fn read<'a>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<Self, Error> {
        fn check<'a, T: Read>(decoder: &mut Decoder<'a>, step: &'a Step) -> Result<(), Error> {
            T::read(decoder, step).map(drop)
        }
        match (step.read_as, &step.action) {
            (Some(Logical::Uuid), _) => check::<Uuid>(decoder, step),
            (Some(Logical::Date), _) => check::<Date>(decoder, step),
            (Some(Logical::Time(_)), _) => check::<Time>(decoder, step),
            (Some(Logical::Timestamp(_) | Logical::LocalTimestamp(_)), _) => check::<LocalTimestamp>(decoder, step),
            (Some(Logical::Decimal { .. }), _) => check::<Decimal>(decoder, step),
            (_, Action::Null) => Ok(()),
            (_, Action::Boolean) => check::<bool>(decoder, step),
            (_, Action::Int | Action::Long | Action::Float | Action::Double) => check::<f64>(decoder, step),
            (_, Action::Bytes) if step.is_text => check::<String>(decoder, step),
            (_, Action::Bytes | Action::Fixed(_)) => check::<Bytes>(decoder, step),
            (_, Action::Array(_)) => check::<Vec<Self>>(decoder, step),
            (_, Action::Map(_)) => check::<Map<Self>>(decoder, step),
            (_, Action::Enum(symbols)) => match decoder.symbol(step)?.position {
                None if IS_STRICT => Err(not_one_of(&Vec::from_iter(
                    symbols.iter().filter(|own| own.position.is_some()).map(|own| &own.name),
                ))),
                _ => Ok(()),
            },
            (_, Action::Record(_)) => {
                let fields = decoder.fields(step)?.iter().try_for_each(|field| match field.position {
                    SKIPPED => decoder.skip_field(field),
                    _ => decoder.field::<Self>(field).map(drop),
                });
                fields.map(|()| decoder.leave())
            }
            (_, Action::Union(_) | Action::Refuse(_)) => Err(refusal(step)),
        }
        .map(|()| Self)
    }
}
