//! A type where it is used.

use event_contracts_base::Format;
use serde_json::Value;

use super::rule::Rule;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId(pub(crate) usize);

/// A type where it is used, with the rules of that place.
#[derive(Clone)]
pub struct Type {
    pub kind: Kind,
    /// Never set for `Any` and `Null`.
    pub nullable: bool,
    pub rules: Vec<Rule>,
    /// The `format`, whether or not it is checked.
    pub format: Option<String>,
    /// Whether `Debug` and errors must hide the value.
    pub sensitive: bool,
    /// Those of every schema that applies here.
    pub annotations: Vec<Annotation>,
}

/// A keyword that no reader checks: a meaning, a unit, an encoding, or one that is not known.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Annotation {
    pub keyword: String,
    pub value: Value,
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
    /// Whether it is no user's, but the one that Avro's `int` or `bytes`, say, has in Rust.
    pub is_built_in: bool,
}

impl Custom {
    pub fn is_number(&self) -> bool {
        matches!(self.wire.kind, Kind::I64 | Kind::U64 | Kind::F64)
    }
}

impl Annotation {
    /// Leaves out what makes no difference to it: the case of a media type, and the prose in a schema.
    pub fn new(keyword: &str, mut value: Value) -> Self {
        match (keyword, &mut value) {
            ("contentMediaType" | "contentEncoding", Value::String(text)) => text.make_ascii_lowercase(),
            ("contentSchema", schema) => remove_prose(schema),
            _ => {}
        }
        Self { keyword: keyword.to_owned(), value }
    }
}

pub(crate) fn remove_prose(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(remove_prose),
        Value::Object(members) => {
            members.retain(|key, value| !(value.is_string() && matches!(&**key, "description" | "title" | "$comment")));
            members
                .iter_mut()
                .filter(|(key, _)| !matches!(&***key, "const" | "enum" | "default"))
                .for_each(|(_, value)| remove_prose(value));
        }
        _ => {}
    }
}

/// Annotations make no difference to a reader or to the Rust type.
impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        let Self { kind, nullable, rules, format, sensitive, annotations: _ } = self;
        (kind, nullable, rules, format, sensitive)
            == (&other.kind, &other.nullable, &other.rules, &other.format, &other.sensitive)
    }
}

impl Type {
    pub const fn of(kind: Kind) -> Self {
        Self { kind, nullable: false, rules: Vec::new(), format: None, sensitive: false, annotations: Vec::new() }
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

    pub(super) fn each_named(&self, visit: &mut dyn FnMut(DefId)) {
        match &self.innermost().kind {
            Kind::Named(id) => visit(*id),
            Kind::Custom(custom) => custom.parameters.iter().for_each(|parameter| parameter.each_named(visit)),
            _ => {}
        }
    }
}
