//! The specification's canonical form of a schema, and its fingerprint.

use std::collections::HashSet;

use serde_json::Value;

use super::schema::{Kind, Schema, TypeId};

impl Schema {
    /// It has what decides the layout of the bytes, and so no defaults, aliases or logical types.
    pub fn canonical_form(&self) -> String {
        let mut text = String::new();
        self.print(Self::ROOT, &mut HashSet::new(), &mut text);
        text
    }

    /// CRC-64-AVRO of the canonical form.
    pub fn fingerprint(&self) -> u64 {
        const EMPTY: u64 = 0xc15d_213a_a4d7_a795;
        let add = |crc: u64, byte: u8| (0..8).fold(crc ^ u64::from(byte), |crc, _| (crc >> 1) ^ (EMPTY * (crc & 1)));
        self.canonical_form().bytes().fold(EMPTY, add)
    }

    fn print<'s>(&'s self, id: TypeId, defined: &mut HashSet<&'s str>, text: &mut String) {
        let (ty, quoted) = (&self[id], |name: &str| Value::from(name).to_string());
        if let Some(name) = &ty.name {
            if !defined.insert(&name.full) {
                return *text += &quoted(&name.full);
            }
            *text += &format!(r#"{{"name":{},"type":"{}","#, quoted(&name.full), ty.kind.keyword());
        }
        let comma = |at| if at == 0 { "" } else { "," };
        match &ty.kind {
            Kind::Fixed(size) => *text += &format!(r#""size":{size}}}"#),
            Kind::Enum { symbols, .. } => *text += &format!(r#""symbols":{}}}"#, Value::from(&symbols[..])),
            Kind::Record(fields) => {
                *text += r#""fields":["#;
                for (at, field) in fields.iter().enumerate() {
                    *text += &format!(r#"{}{{"name":{},"type":"#, comma(at), quoted(&field.name));
                    self.print(field.ty, defined, text);
                    *text += "}";
                }
                *text += "]}";
            }
            Kind::Array(inner) | Kind::Map(inner) => {
                let key = if matches!(ty.kind, Kind::Array(_)) { "items" } else { "values" };
                *text += &format!(r#"{{"type":"{}","{key}":"#, ty.kind.keyword());
                self.print(*inner, defined, text);
                *text += "}";
            }
            Kind::Union { branches, .. } => {
                *text += "[";
                for (at, branch) in branches.iter().enumerate() {
                    *text += comma(at);
                    self.print(*branch, defined, text);
                }
                *text += "]";
            }
            primitive => *text += &quoted(primitive.keyword()),
        }
    }
}
