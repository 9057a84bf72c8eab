//! A parsed schema: a list of types that refer to each other by position.

use std::ops::Index;

use serde_json::Value;

use crate::JsonType;

pub type TypeId = usize;

#[derive(Debug, Clone, PartialEq)]
pub struct Schema {
    pub types: Vec<Type>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Type {
    pub kind: Kind,
    /// Records, enums and fixed types have one.
    pub name: Option<Name>,
    pub logical: Option<Logical>,
    /// The `logicalType` as written, whether or not it is understood.
    pub logical_name: Option<String>,
    /// Whether its values take no bytes.
    pub is_empty: bool,
}

#[derive(Debug, Clone, PartialEq)]
#[repr(u8)]
pub enum Kind {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    Bytes,
    String,
    Fixed(usize),
    Array(TypeId),
    Map(TypeId),
    /// `null` is the position of that branch.
    Union {
        branches: Vec<TypeId>,
        null: Option<usize>,
    },
    Record(Vec<Field>),
    Enum {
        symbols: Vec<String>,
        default: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Name {
    /// With its namespace.
    pub full: String,
    pub aliases: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub aliases: Vec<String>,
    pub ty: TypeId,
    pub default: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Logical {
    Uuid,
    Date,
    Time(Unit),
    Timestamp(Unit),
    LocalTimestamp(Unit),
    Decimal {
        precision: u16,
        scale: u16,
    },
    /// One that is not known or not valid. Its values are those of the type under it.
    Unknown,
}

/// Its value is the number of digits in a second's fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Millis = 3,
    Micros = 6,
    Nanos = 9,
}

impl Unit {
    /// How many nanoseconds one of it is.
    #[inline]
    pub fn nanos(self) -> u32 {
        match self {
            Self::Millis => 1_000_000,
            Self::Micros => 1000,
            Self::Nanos => 1,
        }
    }

    /// Whole seconds, and the nanoseconds after them.
    #[inline]
    pub fn split(self, count: i64) -> (i64, u32) {
        let split = |per_second| (count.div_euclid(per_second), count.rem_euclid(per_second) as u32 * self.nanos());
        // Apart, so that each divides by a constant.
        match self {
            Self::Millis => split(1000),
            Self::Micros => split(1_000_000),
            Self::Nanos => split(1_000_000_000),
        }
    }
}

impl Schema {
    pub const ROOT: TypeId = 0;

    /// The full name of the root, unless it is of a kind that has none.
    pub fn name(&self) -> Option<&str> {
        Some(&self[Self::ROOT].name.as_ref()?.full)
    }

    /// Whether JSON could not tell a union's branches apart. In the JSON form each value then stands under its
    /// branch's name, as in Avro's own JSON encoding.
    pub fn is_keyed(&self, branches: &[TypeId]) -> bool {
        let mut types: Vec<_> = branches.iter().map(|branch| self[*branch].json_type()).collect();
        types.sort_unstable();
        types.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// A type in words, with the branches of a union.
    pub fn summary(&self, id: TypeId) -> String {
        match &self[id].kind {
            Kind::Union { branches, .. } => {
                Vec::from_iter(branches.iter().map(|own| self[*own].summary())).join(" or ")
            }
            _ => self[id].summary(),
        }
    }
}

impl Index<TypeId> for Schema {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

impl Kind {
    /// As a schema spells it.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::Double => "double",
            Self::Bytes => "bytes",
            Self::String => "string",
            Self::Fixed(_) => "fixed",
            Self::Array(_) => "array",
            Self::Map(_) => "map",
            Self::Union { .. } => "union",
            Self::Record(_) => "record",
            Self::Enum { .. } => "enum",
        }
    }
}

impl Type {
    /// What its values are in a contract's JSON form, if it is no union.
    pub fn json_type(&self) -> JsonType {
        let is_plain = self.logical.is_none_or(|own| own == Logical::Unknown);
        match self.kind {
            Kind::Null => JsonType::Null,
            Kind::Boolean => JsonType::Boolean,
            Kind::Int | Kind::Long | Kind::Float | Kind::Double if is_plain => JsonType::Number,
            Kind::Array(_) => JsonType::Array,
            Kind::Map(_) | Kind::Record(_) => JsonType::Object,
            _ => JsonType::String,
        }
    }

    /// Its full name, or else its kind. No two branches of a union have the same.
    pub fn label(&self) -> &str {
        self.name.as_ref().map_or(self.kind.keyword(), |name| &name.full)
    }

    /// As in `long (timestamp-millis)` and `record shop.Order`.
    pub fn summary(&self) -> String {
        let mut text = self.kind.keyword().to_owned();
        text.extend(self.name.iter().map(|name| format!(" {}", name.full)));
        if let Kind::Fixed(size) = self.kind {
            text += &format!(" of {size} bytes");
        }
        match (self.logical, &self.logical_name) {
            (Some(Logical::Decimal { precision, scale }), _) => format!("{text} (decimal {precision}, {scale})"),
            (_, Some(name)) => format!("{text} ({name})"),
            _ => text,
        }
    }
}

impl Name {
    /// Without its namespace.
    pub fn simple(&self) -> &str {
        split_name(&self.full).1
    }

    /// Empty if it has none.
    pub fn namespace(&self) -> &str {
        split_name(&self.full).0
    }
}

/// The namespace and the rest.
pub(super) fn split_name(full: &str) -> (&str, &str) {
    full.rsplit_once('.').unwrap_or(("", full))
}
