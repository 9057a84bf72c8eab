//! Stage 3: one normalised type graph for all the selected contracts.
//!
//! It says exactly what a generated reader accepts. The emitter, the compatibility checks and
//! `contracts validate` all read it, so they cannot drift apart.

mod definition;
mod lower;
mod refine;
mod rule;
mod spelling;
mod types;

use std::ops::{Index, IndexMut};

pub use crate::pattern::Pattern;
pub use definition::{Body, Definition, Enum, Extra, Field, Notes, Origin, Presence, Struct, Tuple, Union, Variant};
pub use rule::{Format, JsonType, Number, Residual, Rule};
use serde_json::Value;
pub use types::{Custom, Kind, Type};

use crate::catalog::{self, Entry, Library};
use crate::settings::Settings;

/// A value as a name, tag or header spells it: a string without its quotes, anything else as JSON.
pub fn bare_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub struct Model {
    /// Some may be out of reach of every contract: see [`Model::reachable`].
    pub definitions: Vec<Definition>,
    pub contracts: Vec<Contract>,
    pub channels: Vec<Channel>,
    /// The setting of that name.
    pub null_as_absent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId(usize);

pub struct Contract {
    pub entry: Entry,
    /// No other contract has this root.
    pub root: DefId,
    pub headers: Option<DefId>,
}

pub struct Channel {
    pub declared: catalog::Channel,
    /// The rules of each parameter of the address.
    pub parameters: Vec<Vec<Rule>>,
    /// The roots of its contracts, in the order of `declared.messages`.
    pub roots: Vec<DefId>,
}

impl Model {
    /// The types of `entries`. Mistakes go to the library's report.
    pub fn build(library: &mut Library, entries: &[Entry], channels: &[catalog::Channel], settings: &Settings) -> Self {
        let mut model = lower::lower(library, entries, channels, settings);
        refine::refine(&mut model, settings, &mut library.report);
        model
    }

    /// The definitions that `roots` need in Rust, in the order that they are met.
    pub fn reachable(&self, roots: impl IntoIterator<Item = DefId>) -> Vec<DefId> {
        let mut seen = std::collections::HashSet::new();
        let mut found: Vec<_> = roots.into_iter().filter(|root| seen.insert(*root)).collect();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            for ty in self[id].body.types() {
                ty.each_named(&mut |inner| found.extend(seen.insert(inner).then_some(inner)));
            }
            next += 1;
        }
        found
    }

    /// The one JSON type that `ty` has apart from `null`, unless it has several.
    pub fn json_type(&self, ty: &Type) -> Option<JsonType> {
        Some(match &ty.kind {
            Kind::Any => {
                return ty.rules.iter().find_map(|rule| {
                    if let Rule::Types(types) = rule {
                        types.first().copied().filter(|_| types.len() == 1)
                    } else {
                        None
                    }
                });
            }
            Kind::Null => JsonType::Null,
            Kind::Boolean => JsonType::Boolean,
            Kind::I64 | Kind::U64 | Kind::F64 => JsonType::Number,
            Kind::String | Kind::Formatted(_) => JsonType::String,
            Kind::List(_) => JsonType::Array,
            Kind::Map(_) => JsonType::Object,
            Kind::Custom(custom) => return self.json_type(&custom.wire),
            Kind::Named(id) => match &self[*id].body {
                Body::Struct(_) => JsonType::Object,
                Body::Tuple(_) => JsonType::Array,
                Body::Enum(listed) if listed.is_text() => JsonType::String,
                Body::Enum(_) => JsonType::Number,
                Body::Newtype(inner) if !inner.nullable && !matches!(inner.kind, Kind::Named(_)) => {
                    return self.json_type(inner);
                }
                Body::Union(_) | Body::Newtype(_) => return None,
            },
        })
    }

    /// The struct that `ty` names, if it names one.
    pub fn as_struct(&self, ty: &Type) -> Option<&Struct> {
        self[ty.named()?].body.as_struct()
    }

    /// The enum that `ty` names, if it names one.
    pub fn as_enum(&self, ty: &Type) -> Option<&Enum> {
        if let Body::Enum(listed) = &self[ty.named()?].body { Some(listed) } else { None }
    }

    /// The values of a union's tag, or of its narrowing key, that lead to a variant.
    pub fn selecting_values(&self, union: &Union, variant: &Variant) -> Vec<Value> {
        let field = union.narrowed_by.as_ref().and_then(|key| self.as_struct(&variant.ty)?.field(key));
        let stated = |field: &Field| {
            refine::stated_values(self, &field.ty).into_iter().filter(|value| !value.is_null()).collect()
        };
        field.map_or_else(|| variant.tags.clone(), stated)
    }

    /// The amount and currency fields of a struct that has both, always present and never null.
    pub fn money_fields<'a>(&self, object: &'a Struct) -> Option<[&'a Field; 2]> {
        let is_plain = |field: &&Field| field.presence == Presence::Required && !field.ty.nullable;
        let amount = object.field("amountMinor").or(object.field("amount_minor")).filter(is_plain)?;
        let currency = object.field("currency").filter(is_plain)?;
        let is_text = currency.ty.kind == Kind::String || self.as_enum(&currency.ty).is_some_and(Enum::is_text);
        (amount.ty.kind == Kind::I64 && is_text).then_some([amount, currency])
    }

    fn define(&mut self, definition: Definition) -> DefId {
        self.definitions.push(definition);
        DefId(self.definitions.len() - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = DefId> + use<> {
        (0..self.definitions.len()).map(DefId)
    }
}

impl Index<DefId> for Model {
    type Output = Definition;

    fn index(&self, id: DefId) -> &Definition {
        &self.definitions[id.0]
    }
}

impl IndexMut<DefId> for Model {
    fn index_mut(&mut self, id: DefId) -> &mut Definition {
        &mut self.definitions[id.0]
    }
}
