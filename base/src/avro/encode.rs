//! The binary encoding of numbers and bytes, and of a schema's defaults.

use serde_json::Value;

use super::schema::{Kind, Schema, TypeId};

/// A default may use other defaults, so its size can grow exponentially or without end.
const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 10_000;

#[inline]
pub fn put_long(out: &mut Vec<u8>, value: i64) {
    let mut rest = (value << 1 ^ value >> 63) as u64;
    while rest >= 0x80 {
        out.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    out.push(rest as u8);
}

#[inline]
pub fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_long(out, bytes.len() as i64);
    out.extend_from_slice(bytes);
}

impl Schema {
    /// A default as it would be written. `None` if it is no value of the type.
    pub fn encode_default(&self, id: TypeId, default: &Value) -> Option<Vec<u8>> {
        let mut encoder = Encoder { schema: self, out: Vec::new(), values_left: MAX_VALUES };
        encoder.value(id, default, 0).map(|()| encoder.out)
    }

    /// The default of a `bytes` or a `fixed` has one character for each byte.
    pub fn default_bytes(default: &Value) -> Option<Vec<u8>> {
        default.as_str()?.chars().map(|c| u8::try_from(c).ok()).collect()
    }
}

struct Encoder<'s> {
    schema: &'s Schema,
    out: Vec<u8>,
    values_left: usize,
}

impl Encoder<'_> {
    fn value(&mut self, id: TypeId, value: &Value, depth: usize) -> Option<()> {
        self.values_left = self.values_left.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        let special = || value.as_str()?.parse().ok().filter(|number: &f64| !number.is_finite());
        let (out, float) = (&mut self.out, || value.as_f64().or_else(special));
        match &self.schema[id].kind {
            Kind::Null => value.as_null()?,
            Kind::Boolean => out.push(value.as_bool()?.into()),
            Kind::Int => put_long(out, i32::try_from(value.as_i64()?).ok()?.into()),
            Kind::Long => put_long(out, value.as_i64()?),
            Kind::Float => out.extend((float()? as f32).to_le_bytes()),
            Kind::Double => out.extend(float()?.to_le_bytes()),
            Kind::String => put_bytes(out, value.as_str()?.as_bytes()),
            Kind::Bytes => put_bytes(out, &Schema::default_bytes(value)?),
            Kind::Fixed(size) => out.extend(Schema::default_bytes(value).filter(|bytes| bytes.len() == *size)?),
            Kind::Enum { symbols, .. } => put_long(out, symbols.iter().position(|symbol| value == symbol)? as i64),
            Kind::Array(item) => {
                for value in value.as_array()? {
                    put_long(&mut self.out, 1);
                    self.value(*item, value, depth + 1)?;
                }
                self.out.push(0);
            }
            Kind::Map(item) => {
                for (key, value) in value.as_object()? {
                    put_long(&mut self.out, 1);
                    put_bytes(&mut self.out, key.as_bytes());
                    self.value(*item, value, depth + 1)?;
                }
                self.out.push(0);
            }
            Kind::Record(fields) => {
                let members = value.as_object()?;
                for field in fields {
                    self.value(field.ty, members.get(&field.name).or(field.default.as_ref())?, depth + 1)?;
                }
            }
            Kind::Union { branches, .. } => {
                let start = out.len();
                branches.iter().enumerate().find_map(|(at, branch)| {
                    self.out.truncate(start);
                    put_long(&mut self.out, at as i64);
                    self.value(*branch, value, depth + 1)
                })?;
            }
        }
        Some(())
    }
}
