//! A contract's JSON form as Avro.

use event_contracts::avro::internal::{Encoder, Own, Write, unlike};
use event_contracts::avro::{Bytes, Decimal, LocalTimestamp, Time};
use event_contracts::generated::{Binary, Body, Encode, Target, incomplete, write_body_as};
use event_contracts::{ContractInfo, Date, Error, Map, Timestamp, Uuid};
use event_contracts_base::JsonType;
use event_contracts_base::avro::{Kind, Logical, Schema, Type, TypeId};
use event_contracts_codegen::model::{Avro, bare_text};
use serde::Deserialize;
use serde_json::Value;

/// A payload that the wire can encode.
pub struct Datum<'a> {
    info: &'static ContractInfo,
    own: Own,
    root: Form<'a>,
}

impl<'a> Datum<'a> {
    pub fn new(avro: &'a Avro, info: &'static ContractInfo, json_form: &'a Value) -> Result<Self, Error> {
        let root = Form { schema: &avro.schema, value: json_form, variant: None };
        Ok(Self { info, own: Own::new(&avro.text, &[])?, root })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        Binary::write(self, &mut bytes, &Target::default()).map(|()| bytes)
    }
}

impl Binary for Datum<'_> {
    fn read(_: &Body<'_>) -> Result<Self, Error> {
        Err(incomplete())
    }

    fn write(&self, out: &mut Vec<u8>, target: &Target) -> Result<(), Error> {
        write_body_as(&self.own, &self.root.of(Schema::ROOT, self.root.value), out, target)
    }

    fn key(&self) -> Option<String> {
        self.root.value.pointer(self.info.partition_key?).filter(|key| !key.is_null()).map(bare_text)
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(self.own.fingerprint())
    }
}

impl Encode for Datum<'_> {
    fn info(&self) -> &'static ContractInfo {
        self.info
    }

    fn write(&self, body: &mut Vec<u8>) -> Result<(), Error> {
        Binary::write(self, body, &Target::default())
    }

    fn rewrite(&self, _: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn as_binary(&self) -> Option<&dyn Binary> {
        Some(self)
    }
}

/// One value, with the branch that it is of where its type is a union.
#[derive(Clone, Copy)]
struct Form<'a> {
    schema: &'a Schema,
    value: &'a Value,
    variant: Option<usize>,
}

impl<'a> Form<'a> {
    fn of(self, id: TypeId, value: &'a Value) -> Self {
        let Kind::Union { branches, .. } = &self.schema[id].kind else { return Self { value, ..self } };
        let (is_keyed, types) = (self.schema.is_keyed(branches), branches.iter().map(|own| &self.schema[*own]));
        let held = |ty: &Type| {
            if is_keyed { value.get(ty.label()) } else { Some(value).filter(|_| ty.json_type() == JsonType::of(value)) }
        };
        let mut others = types.filter(|ty| ty.kind != Kind::Null).enumerate();
        let (variant, held) = others.find_map(|(at, ty)| Some((at, held(ty)?))).unzip();
        Self { value: held.unwrap_or(value), variant, ..self }
    }

    fn write_as<'e, T: Write + Deserialize<'a>>(&self, encoder: &mut Encoder<'e>, ty: &'e Type) -> Result<(), Error> {
        T::deserialize(self.value).map_err(|_| unlike(ty))?.write(encoder, ty)
    }
}

impl Write for Form<'_> {
    fn write<'e>(&self, encoder: &mut Encoder<'e>, ty: &'e Type) -> Result<(), Error> {
        match (ty.logical, &ty.kind, self.value) {
            (Some(Logical::Uuid), ..) => self.write_as::<Uuid>(encoder, ty),
            (Some(Logical::Date), ..) => self.write_as::<Date>(encoder, ty),
            (Some(Logical::Time(_)), ..) => self.write_as::<Time>(encoder, ty),
            (Some(Logical::Timestamp(_)), ..) => self.write_as::<Timestamp>(encoder, ty),
            (Some(Logical::LocalTimestamp(_)), ..) => self.write_as::<LocalTimestamp>(encoder, ty),
            (Some(Logical::Decimal { .. }), ..) => self.write_as::<Decimal>(encoder, ty),
            (_, Kind::Null, _) => self.write_as::<()>(encoder, ty),
            (_, Kind::Boolean, _) => self.write_as::<bool>(encoder, ty),
            (_, Kind::Int, _) => self.write_as::<i32>(encoder, ty),
            (_, Kind::Long, _) => self.write_as::<i64>(encoder, ty),
            (_, Kind::Float, _) => self.write_as::<f32>(encoder, ty),
            (_, Kind::Double, _) => self.write_as::<f64>(encoder, ty),
            (_, Kind::String, _) => self.write_as::<String>(encoder, ty),
            (_, Kind::Bytes | Kind::Fixed(_), _) => self.write_as::<Bytes>(encoder, ty),
            (_, Kind::Enum { .. }, Value::String(symbol)) => encoder.symbol(symbol, ty),
            (_, Kind::Array(item), Value::Array(items)) => {
                Vec::from_iter(items.iter().map(|value| self.of(*item, value))).write(encoder, ty)
            }
            (_, Kind::Map(item), Value::Object(members)) => {
                Map::from_iter(members.iter().map(|(key, value)| (key.clone(), self.of(*item, value))))
                    .write(encoder, ty)
            }
            (_, Kind::Record(fields), Value::Object(members)) => {
                fields.iter().try_for_each(|field| match (members.get(&field.name), &field.default) {
                    (Some(value), _) => encoder.field(&self.of(field.ty, value), field),
                    (None, default) => {
                        let bytes = default.as_ref().and_then(|own| self.schema.encode_default(field.ty, own));
                        bytes.map(|bytes| encoder.raw(&bytes)).ok_or_else(|| unlike(ty))
                    }
                })
            }
            _ => Err(unlike(ty)),
        }
    }

    fn variant(&self) -> Option<usize> {
        self.variant
    }
}
