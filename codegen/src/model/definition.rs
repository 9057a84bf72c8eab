//! The types that have names in Rust.

use std::rc::Rc;

use serde_json::Value;

use super::origin::{BranchId, Origin};
use super::pattern::Pattern;
use super::rule::Rule;
use super::schema::SchemaId;
use super::types::{Annotation, DefId, Kind, Type};
use crate::collections::Collect;
use crate::files::Span;

/// A type that has a name in Rust.
#[derive(Clone)]
pub struct Definition {
    pub body: Body,
    pub origin: Origin,
    pub notes: Notes,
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
    /// Whether producers must not write the keys that it does not declare. Only a strict read refuses them.
    pub is_sealed: bool,
    /// The fields that one part of an `allOf` declares and another forbids.
    pub forbidden: Vec<String>,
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
    pub fixed_value: Option<Value>,
    /// The scalars among its `examples`.
    pub examples: Vec<Value>,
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
    /// The type that each pattern gives its keys.
    pub pattern_types: Vec<Type>,
    /// What all the keys have in Rust.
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
    /// Without a tag: the keys that tell the variants apart together, each with its listed values.
    pub joint_tags: Vec<(String, Vec<Value>)>,
    /// Whether an unknown tag is refused, or else kept as `Other`.
    pub closed: bool,
    /// What an object with an unknown tag must still satisfy.
    pub common: Option<Type>,
    /// Set where each value stands under its variant's key in JSON, as Avro's do: a union of objects with one field.
    pub json_form: Option<Type>,
}

#[derive(Clone, PartialEq)]
pub struct Variant {
    /// Never nullable: `null` makes the union's own type nullable.
    pub ty: Type,
    /// The values of the union's tag that select it.
    pub tags: Vec<Value>,
    /// The innermost entry of a `oneOf` or `anyOf` that it came from.
    pub branch: Option<Branch>,
    pub notes: Notes,
}

#[derive(Clone, PartialEq)]
pub struct Branch {
    pub id: BranchId,
    pub span: Span,
    /// Whether it gives no other variant of the union.
    pub is_sole: bool,
    /// The name of the definition or file that it refers to.
    pub referred: Option<String>,
    /// The same for a branch further out that gives no other variant, for a wrapped reference and for a subtype.
    pub definition: Option<String>,
    pub title: Option<String>,
    /// Words for the `if` that it stands under.
    pub condition: Option<String>,
    /// Set for a subtype under a `discriminator`, which nothing refers to.
    pub subtype: Option<SchemaId>,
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

/// What a schema says beside its constraints.
#[derive(Clone, PartialEq)]
pub struct Notes {
    pub span: Span,
    pub description: Option<String>,
    pub deprecated: bool,
    pub sensitive: bool,
    pub default: Option<Value>,
    /// The `x-rust-name` of a field, a value or a variant.
    pub rust_name: Option<String>,
    /// Those of a listed value or of a payload. A field's are on its type.
    pub annotations: Vec<Annotation>,
}

impl Notes {
    /// Those of a place that says nothing.
    pub fn at(span: Span) -> Self {
        let (description, default, rust_name, annotations) = Default::default();
        Self { span, description, deprecated: false, sensitive: false, default, rust_name, annotations }
    }
}

impl Body {
    pub fn as_struct(&self) -> Option<&Struct> {
        if let Self::Struct(object) = self { Some(object) } else { None }
    }

    /// The types of its fields, variants or items.
    pub fn types(&self) -> Vec<&Type> {
        match self {
            Self::Struct(object) => object
                .fields
                .iter()
                .map(|field| &field.ty)
                .chain(object.extra.iter().map(|extra| &extra.ty))
                .collect_vec(),
            Self::Enum(_) => Vec::new(),
            Self::Union(union) => union
                .variants
                .iter()
                .map(|variant| &variant.ty)
                .chain(union.common.iter().filter(|_| union.is_open()))
                .collect_vec(),
            Self::Tuple(tuple) => tuple.positions.iter().chain(&tuple.rest).collect_vec(),
            Self::Newtype(inner) => vec![inner],
        }
    }

    /// Each place where it holds a definition.
    pub(super) fn held_mut(&mut self) -> Vec<&mut DefId> {
        let mut pending: Vec<&mut Type> = match self {
            Self::Struct(Struct { fields, extra, .. }) => fields
                .iter_mut()
                .map(|field| &mut field.ty)
                .chain(extra.iter_mut().map(|extra| &mut extra.ty))
                .collect_vec(),
            Self::Enum(_) => Vec::new(),
            Self::Union(union) => {
                let is_open = union.is_open();
                let variants = union.variants.iter_mut().map(|variant| &mut variant.ty);
                variants.chain(union.common.iter_mut().filter(|_| is_open)).collect_vec()
            }
            Self::Tuple(Tuple { positions, rest, .. }) => positions.iter_mut().chain(rest).collect_vec(),
            Self::Newtype(inner) => vec![inner],
        };
        let mut held = Vec::new();
        while let Some(ty) = pending.pop() {
            match &mut ty.kind {
                Kind::List(inner) | Kind::Map(inner) => pending.push(inner),
                Kind::Custom(custom) => pending.extend(&mut custom.parameters),
                Kind::Named(id) => held.push(id),
                _ => {}
            }
        }
        held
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
        self.notes.default.as_ref().filter(|_| self.presence == Presence::Required && self.fixed_value.is_none())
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

impl Variant {
    /// What its value stands under, in a union that has a `json_form`.
    pub fn key(&self) -> &str {
        self.branch.as_ref().and_then(|branch| branch.definition.as_deref()).unwrap_or_default()
    }
}

impl Union {
    /// Whether an unknown tag is read as `Other`.
    pub fn is_open(&self) -> bool {
        (self.tag.is_some() || !self.joint_tags.is_empty()) && !self.closed
    }
}
