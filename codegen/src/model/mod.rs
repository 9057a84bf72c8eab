//! Stage 3: one normalised type graph for all the selected contracts.
//!
//! It says exactly what a generated reader accepts. The emitter, the compatibility checks and
//! `contracts validate` all read it, so they cannot drift apart.

mod lower;
mod refine;
mod rule;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

pub use crate::pattern::Pattern;
pub use rule::{Format, JsonType, Number, Residual, Rule};
use serde_json::Value;

use crate::catalog::{self, Entry, Library};
use crate::settings::Settings;
use crate::source::{Node, Span};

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
    /// A union of the channel's contracts, in the order of `declared.messages`.
    pub messages: DefId,
}

/// A type that has a name in Rust.
#[derive(Clone)]
pub struct Definition {
    pub body: Body,
    pub origin: Origin,
    pub notes: Notes,
}

/// The place in the contracts that a definition is named after.
#[derive(Clone)]
pub struct Origin {
    pub node: Node,
    /// Tells apart the definitions of one place, such as a union and its object variant.
    pub role: &'static str,
    /// The schemas that were merged to make it.
    pub parts: Vec<Node>,
}

#[derive(Clone, PartialEq)]
pub enum Body {
    Struct(Struct),
    Enum(Enum),
    Union(Union),
    Tuple(Tuple),
    /// The root of a contract that is none of the above, or a list or map that holds itself.
    Newtype(Type),
}

#[derive(Clone, Default, PartialEq)]
pub struct Struct {
    pub fields: Vec<Field>,
    /// The keys that `patternProperties` or `additionalProperties` declare.
    pub extra: Option<Extra>,
    /// Whether fields that nothing declares are carried from reading to writing.
    pub keeps_unknown: bool,
    /// Rules for the object as a whole.
    pub rules: Vec<Rule>,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    /// The key on the wire.
    pub name: String,
    pub ty: Type,
    pub presence: Presence,
    /// Set where the field is the event's type or version or a union's tag: producers always write it.
    pub marker: Option<Value>,
    pub notes: Notes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// Declared only under `then`, `else` or the like. A value of another shape is an unknown field.
    Conditional,
}

#[derive(Clone, PartialEq)]
pub struct Extra {
    /// With no patterns, every key that is not a field.
    pub patterns: Vec<Rc<Pattern>>,
    pub ty: Type,
}

/// Strings, or integers that fit `i64`.
#[derive(Clone, PartialEq)]
pub struct Enum {
    pub values: Vec<(Value, Notes)>,
    /// Whether a reader refuses a value that is not listed.
    pub closed: bool,
}

#[derive(Clone, PartialEq)]
pub struct Union {
    pub variants: Vec<Variant>,
    /// The key that selects among the object variants. Without one, the variant that fits best is read.
    pub tag: Option<String>,
    /// Without a tag: a key whose value rules out the variants that list only others, if one lists it.
    pub narrowed_by: Option<String>,
    /// Whether an unknown tag is refused, or else kept as `Other`.
    pub closed: bool,
    /// What an object with an unknown tag must still satisfy.
    pub common: Option<Type>,
    /// Whether a value that fits two variants equally well is refused, as on a channel.
    pub exclusive: bool,
}

#[derive(Clone, PartialEq)]
pub struct Variant {
    /// Never nullable: `null` makes the union's own type nullable.
    pub ty: Type,
    /// The values of the union's tag that select it.
    pub tags: Vec<Value>,
    /// The entries of `oneOf` or `anyOf` that it came from, outermost first.
    pub branches: Vec<Node>,
    pub notes: Notes,
}

#[derive(Clone, Default, PartialEq)]
pub struct Tuple {
    pub positions: Vec<Type>,
    /// How many positions must be there.
    pub required: usize,
    /// The items past the positions, if there may be any.
    pub rest: Option<Type>,
    pub rules: Vec<Rule>,
}

/// A type where it is used, with the rules of that place.
#[derive(Clone, PartialEq)]
pub struct Type {
    pub kind: Kind,
    /// Never set for `Any` and `Null`.
    pub nullable: bool,
    pub rules: Vec<Rule>,
    /// The `format`, whether or not it is checked.
    pub format: Option<String>,
    /// Whether `Debug` must hide the value.
    pub sensitive: bool,
    /// Its `x-meaning` and `x-unit`, here because items and map values have no [`Notes`].
    pub meaning: Vec<(&'static str, Value)>,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Any,
    Null,
    Boolean,
    I64,
    U64,
    F64,
    String,
    /// A string that is parsed.
    Formatted(Format),
    List(Box<Type>),
    Map(Box<Type>),
    Named(DefId),
    Custom(Box<Custom>),
}

/// A user's own Rust type. Its reader replaces that of `wire`, but for `wire`'s own rules.
#[derive(Clone, PartialEq)]
pub struct Custom {
    pub path: String,
    pub parameters: Vec<Type>,
    pub wire: Type,
}

/// What a schema says beside its constraints.
#[derive(Clone, PartialEq)]
pub struct Notes {
    pub span: Span,
    pub description: Option<String>,
    pub deprecated: bool,
    pub sensitive: bool,
    pub default: Option<Value>,
    /// Its `x-meaning` and `x-unit`, in that order.
    pub meaning: Vec<(&'static str, Value)>,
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
        if let Body::Struct(fields) = &self[ty.named()?].body { Some(fields) } else { None }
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

impl Body {
    /// The types of its fields, variants or items.
    pub fn types(&self) -> Vec<&Type> {
        match self {
            Self::Struct(object) => {
                object.fields.iter().map(|field| &field.ty).chain(object.extra.iter().map(|extra| &extra.ty)).collect()
            }
            Self::Enum(_) => Vec::new(),
            Self::Union(union) => union
                .variants
                .iter()
                .map(|variant| &variant.ty)
                .chain(union.common.iter().filter(|_| union.is_open()))
                .collect(),
            Self::Tuple(tuple) => tuple.positions.iter().chain(&tuple.rest).collect(),
            Self::Newtype(inner) => vec![inner],
        }
    }

    /// The rules for a struct or tuple as a whole.
    pub fn rules(&self) -> &[Rule] {
        match self {
            Self::Struct(Struct { rules, .. }) | Self::Tuple(Tuple { rules, .. }) => rules,
            _ => &[],
        }
    }
}

impl Struct {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

impl Field {
    /// What a reader fills in where this field is missing.
    pub fn filled_default(&self) -> Option<&Value> {
        self.notes.default.as_ref().filter(|_| self.presence == Presence::Required && self.marker.is_none())
    }

    /// Whether an error must not point into this field, since the keys there are sensitive data.
    pub fn has_secret_keys(&self) -> bool {
        let holds_keys = |ty: &Type| matches!(ty.kind, Kind::Map(_) | Kind::Any);
        self.ty.layers().skip_while(|ty| !ty.sensitive).any(holds_keys)
    }

    /// Whether the setting `null-as-absent` applies: it does not where `null` is a value.
    pub fn refuses_null(&self) -> bool {
        !self.ty.nullable && !matches!(self.ty.kind, Kind::Any | Kind::Null)
    }
}

impl Extra {
    pub fn declares(&self, key: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.is_match(key))
    }
}

impl Enum {
    pub fn is_text(&self) -> bool {
        self.values.iter().all(|(value, _)| value.is_string())
    }
}

impl Union {
    /// Whether an unknown tag is read as `Other`.
    pub fn is_open(&self) -> bool {
        self.tag.is_some() && !self.closed
    }
}

impl Type {
    pub const fn of(kind: Kind) -> Self {
        Self { kind, nullable: false, rules: Vec::new(), format: None, sensitive: false, meaning: Vec::new() }
    }

    /// The type that no value has.
    pub fn never() -> Self {
        Self { rules: vec![Rule::Types(Vec::new())], ..Self::of(Kind::Any) }
    }

    pub fn is_never(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule, Rule::Types(types) if types.is_empty()))
    }

    pub fn named(&self) -> Option<DefId> {
        if let Kind::Named(id) = self.kind { Some(id) } else { None }
    }

    /// The one value that this type allows, apart from `null`.
    pub fn constant(&self) -> Option<&Value> {
        self.rules.iter().find_map(|rule| {
            if let Rule::OneOf(values) = rule { values.first().filter(|_| values.len() == 1) } else { None }
        })
    }

    /// This type, then the item type of each list or map in it.
    pub fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |ty| {
            if let Kind::List(inner) | Kind::Map(inner) = &ty.kind { Some(inner) } else { None }
        })
    }

    /// What is inside all its lists and maps.
    pub fn innermost(&self) -> &Self {
        self.layers().last().unwrap_or(self)
    }

    fn each_named(&self, visit: &mut dyn FnMut(DefId)) {
        match &self.innermost().kind {
            Kind::Named(id) => visit(*id),
            Kind::Custom(custom) => custom.parameters.iter().for_each(|parameter| parameter.each_named(visit)),
            _ => {}
        }
    }
}
