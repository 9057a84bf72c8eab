//! The contracts as one owned value: types, rules, meanings, schemas, routing and encoding.
//!
//! Everything that decides what a reader accepts, what a writer sends and where it goes is here. Each input
//! builds it, and each output reads nothing else.

#[cfg(feature = "avro")]
mod avro;
mod contract;
mod definition;
mod options;
mod origin;
pub mod pattern;
#[cfg(feature = "protobuf")]
pub mod protobuf;
pub(crate) mod refine;
pub mod registry;
pub mod routing;
mod rule;
pub mod schema;
mod sensitive;
mod spelling;
mod types;

use std::collections::HashSet;
use std::ops::{Index, IndexMut};

#[cfg(feature = "avro")]
pub use avro::Avro;
pub use contract::{Binding, Channel, ChannelMessage, Contract, Encoding, Parameter, Part, Unread};
pub use definition::{Body, Branch, Definition, Enum, Extra, Field, Notes, Presence, Struct, Tuple, Union, Variant};
pub use event_contracts_base::{Codec, Format, JsonType, Number, Version};
pub use options::{Layout, Leniency, Options};
pub use origin::{BRANCH, BranchId, Home, Origin, Owner, Word};
pub use pattern::Pattern;
pub use routing::{Routing, Source, Sourced};
pub use rule::{Owned, Residual, Rule, Subschema};
use serde_json::Value;
pub use spelling::Spelling;
pub(crate) use types::remove_prose;
pub use types::{Annotation, Custom, DefId, Kind, Type};

use self::schema::Schemas;
use crate::collections::{Collect, List};

/// A value as a name, tag or header spells it: a string without its quotes, anything else as JSON.
pub fn bare_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The types of the payloads, and then those of the headers.
pub(crate) fn roots(contracts: &[&Contract]) -> Vec<DefId> {
    let headers = contracts.iter().filter_map(|contract| contract.headers);
    contracts.iter().map(|contract| contract.payload).chain(headers).map(|part| part.root).collect_vec()
}

#[derive(Default)]
pub struct Model {
    /// Some may be out of reach of every contract: see [`Model::reachable`].
    pub definitions: Vec<Definition>,
    pub schemas: Schemas,
    /// The selected ones, by id.
    pub contracts: Vec<Contract>,
    /// Those that are not selected, but share a file with a type that a selected one uses.
    pub referenced: Vec<Contract>,
    /// The definitions of each file that another refers to, used or not. They keep names from depending on use.
    pub offered: Vec<DefId>,
    pub channels: Vec<Channel>,
    pub unread: Vec<Unread>,
    pub options: Options,
}

impl Model {
    /// The selected contract with this id.
    pub fn contract(&self, id: &str) -> Option<&Contract> {
        self.contracts.get(self.contracts.binary_search_by_key(&id, |contract| &contract.routing.id).ok()?)
    }

    /// The selected contracts and the referenced ones, by id.
    pub(crate) fn all_contracts(&self) -> Vec<&Contract> {
        let mut all = self.contracts.iter().chain(&self.referenced).collect_vec();
        all.order_by_key(|contract| &contract.routing.id);
        all
    }

    /// The contracts that a channel carries.
    pub fn carried_by<'m>(&'m self, channel: &'m Channel) -> impl Iterator<Item = &'m Contract> {
        channel.messages.iter().filter_map(|message| self.contract(&message.id))
    }

    /// Those of them that the application sends, or else those that it receives.
    pub fn exchanged_on(&self, channel: &Channel, is_sent: bool) -> Vec<&Contract> {
        let own = channel.messages.iter().filter(|message| if is_sent { message.is_sent } else { message.is_received });
        own.filter_map(|message| self.contract(&message.id)).collect_vec()
    }

    /// The definitions that `roots` need in Rust, in the order that they are met.
    pub fn reachable(&self, roots: impl IntoIterator<Item = DefId>) -> Vec<DefId> {
        self.spread(Vec::from_iter(roots), &mut HashSet::new(), &|_, _| true)
    }

    /// The definitions that each file's own contracts use, and then those that it only offers. Within one file, neither
    /// they nor their order depend on the selection.
    pub(crate) fn used_and_spare(&self) -> [Vec<DefId>; 2] {
        let is_beside = |holder: DefId, id: DefId| self[holder].origin.file() == self[id].origin.file();
        let mut seen = HashSet::new();
        [roots(&self.all_contracts()), self.offered.clone()].map(|roots| self.spread(roots, &mut seen, &is_beside))
    }

    /// `found` and what they hold, as far as `follows` lets it go from a holder to what that holds.
    fn spread(
        &self,
        mut found: Vec<DefId>,
        seen: &mut HashSet<DefId>,
        follows: &dyn Fn(DefId, DefId) -> bool,
    ) -> Vec<DefId> {
        found.retain(|root| seen.insert(*root));
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            for ty in self[id].body.types() {
                ty.each_named(&mut |inner| found.extend((follows(id, inner) && seen.insert(inner)).then_some(inner)));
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

    /// Each name that a message's headers declare, with whether it is a string, and whether they take other names too.
    pub fn header_fields(&self, headers: DefId) -> (Vec<(&str, bool)>, bool) {
        let object = self[headers].body.as_struct();
        let is_string = |ty: &Type| self.json_type(ty).map_or(ty.kind == Kind::Any, |own| own == JsonType::String);
        let fields = object.iter().flat_map(|object| &object.fields).map(|field| (&*field.name, is_string(&field.ty)));
        (fields.collect_vec(), object.is_none_or(|object| object.extra.is_some()))
    }

    /// The struct that `ty` names, if it names one.
    pub fn as_struct(&self, ty: &Type) -> Option<&Struct> {
        self[ty.named()?].body.as_struct()
    }

    /// The enum that `ty` names, if it names one.
    pub fn as_enum(&self, ty: &Type) -> Option<&Enum> {
        if let Body::Enum(listed) = &self[ty.named()?].body { Some(listed) } else { None }
    }

    /// The values that a constant or an enum states. Empty for any other type.
    pub fn stated_values(&self, ty: &Type) -> Vec<Value> {
        let listed = self.as_enum(ty).map(|listed| listed.values.iter().map(|(value, _)| value.clone()).collect_vec());
        let closed = || {
            ty.rules.iter().find_map(|rule| if let Rule::OneOf(values) = rule { Some(values.clone()) } else { None })
        };
        listed.or_else(closed).unwrap_or_default()
    }

    /// The value that a constant or an enum states, if it states just one.
    pub fn only_value(&self, ty: &Type) -> Option<Value> {
        let mut values = self.stated_values(ty);
        values.pop().filter(|_| values.is_empty())
    }

    /// The values of a union's tag, or of its narrowing key, that lead to a variant.
    pub fn selecting_values(&self, union: &Union, variant: &Variant) -> Vec<Value> {
        let field = union.narrowed_by.as_ref().and_then(|key| self.as_struct(&variant.ty)?.field(key));
        let stated =
            |field: &Field| self.stated_values(&field.ty).into_iter().filter(|value| !value.is_null()).collect_vec();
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

    pub(crate) fn define(&mut self, definition: Definition) -> DefId {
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
