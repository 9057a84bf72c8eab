//! JSON that keeps the order of its keys, the digits of its numbers and the span of each value.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::{Rc, Weak};

use event_contracts_base::pointer;
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::files::Span;

pub const MAX_NESTING: usize = 128;

/// A value that stands by itself, as the model holds schemas and examples.
pub type Spanned = Tree<()>;

/// Clones share their data, and two trees are equal only if one is a clone of the other.
pub struct Tree<L>(Rc<Data<L>>);
pub type WeakTree<L> = Weak<Data<L>>;

pub struct Data<L> {
    pub span: Span,
    pub json: Json<L>,
    pub(crate) link: L,
    /// The keys of a large object.
    #[allow(clippy::box_collection, reason = "few values have one, and it would be a third of every value")]
    index: OnceCell<Box<HashMap<String, usize>>>,
}

/// What a value knows of the one that holds it. Only a parsed document has any such link.
pub trait Link: Default {
    fn adopt_children(_holder: &Tree<Self>) {}
}

impl Link for () {}

pub enum Json<L = ()> {
    Null,
    Bool(bool),
    /// The digits as written, so that `1.10` is not `1.1`.
    Number(String),
    String(String),
    Array(Vec<Tree<L>>),
    Object(Vec<Member<L>>),
}

pub struct Member<L = ()> {
    pub key: String,
    pub key_span: Span,
    pub value: Tree<L>,
}

impl<L> Member<L> {
    pub fn new(key: impl Into<String>, value: Tree<L>) -> Self {
        Self { key: key.into(), key_span: value.span, value }
    }
}

impl<L> Clone for Member<L> {
    fn clone(&self) -> Self {
        Self { key: self.key.clone(), key_span: self.key_span, value: self.value.clone() }
    }
}

impl<L> Clone for Tree<L> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<L: Link> Tree<L> {
    pub fn new(span: Span, json: Json<L>) -> Self {
        let tree = Self(Rc::new(Data { span, json, link: L::default(), index: OnceCell::new() }));
        L::adopt_children(&tree);
        tree
    }

    pub(crate) fn downgrade(&self) -> WeakTree<L> {
        Rc::downgrade(&self.0)
    }

    pub(crate) fn upgrade(weak: &WeakTree<L>) -> Option<Self> {
        weak.upgrade().map(Self)
    }

    pub fn list(span: Span, items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(span, Json::Array(items.into_iter().collect()))
    }

    pub fn string(span: Span, text: impl Into<String>) -> Self {
        Self::new(span, Json::String(text.into()))
    }

    pub fn object<const N: usize>(span: Span, members: [(&str, Self); N]) -> Self {
        Self::new(span, Json::Object(members.map(|(key, value)| Member::new(key, value)).into()))
    }

    /// A value that stands in no document, with all its parts at one place.
    pub fn of_value(span: Span, value: &Value) -> Self {
        let member = |(key, own)| Member::new(key, Self::of_value(span, own));
        let json = match value {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Number(number) => Json::Number(number.to_string()),
            Value::String(text) => Json::String(text.clone()),
            Value::Array(items) => Json::Array(items.iter().map(|item| Self::of_value(span, item)).collect()),
            Value::Object(members) => Json::Object(members.iter().map(member).collect()),
        };
        Self::new(span, json)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.members().iter().map(|member| &member.value))
    }

    pub fn items(&self) -> &[Self] {
        if let Json::Array(items) = &self.0.json { items } else { &[] }
    }

    /// The items of an array, or else this one value.
    pub fn one_or_many(&self) -> &[Self] {
        if self.is_array() { self.items() } else { std::slice::from_ref(self) }
    }

    pub fn members(&self) -> &[Member<L>] {
        if let Json::Object(members) = &self.0.json { members } else { &[] }
    }

    pub fn member(&self, key: &str) -> Option<&Member<L>> {
        const SCANNED: usize = 24;
        let members = self.members();
        if members.len() > SCANNED {
            let keys = || members.iter().enumerate().rev().map(|(at, member)| (member.key.clone(), at));
            return members.get(*self.index.get_or_init(|| Box::new(keys().collect())).get(key)?);
        }
        // A plain loop: build scripts run unoptimised, and this is their hottest code.
        let mut rest = members;
        while let [member, others @ ..] = rest {
            if member.key.as_str() == key {
                return Some(member);
            }
            rest = others;
        }
        None
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        Some(&self.member(key)?.value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.member(key).is_some()
    }

    /// The items of the array under `key`, or none.
    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The members of the object under `key`, or none.
    pub fn members_of(&self, key: &str) -> &[Member<L>] {
        self.get(key).map_or(&[], Self::members)
    }

    pub fn str_of(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// Whether `key` is `true`.
    pub fn flag(&self, key: &str) -> bool {
        self.get(key).and_then(Self::as_bool) == Some(true)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Json::Bool(value) = self.json { Some(value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Json::String(text) = &self.json { Some(text) } else { None }
    }

    /// A string, or a number as it was written.
    pub fn as_text(&self) -> Option<&str> {
        if let Json::String(text) | Json::Number(text) = &self.json { Some(text) } else { None }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.json, Json::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.json, Json::Array(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.json, Json::Null)
    }

    /// The value at a JSON Pointer.
    pub fn at(&self, pointer: &str) -> Option<&Self> {
        pointer::keys(pointer).try_fold(self, |node, step| match &node.json {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => node.get(&step),
        })
    }

    /// Where the `$ref` of `schema` leads in this document, if it is a bare pointer.
    pub fn target_of(&self, schema: &Self) -> Option<&Self> {
        self.at(schema.str_of("$ref")?.strip_prefix('#')?)
    }

    /// The strings and numbers of an array, as a list of field names has them.
    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.items().iter().filter_map(Self::as_text)
    }

    /// A deep copy, which may have another kind of link.
    pub fn copied<M: Link>(&self) -> Tree<M> {
        let member = |Member { key, key_span, value }: &Member<L>| Member {
            key: key.clone(),
            key_span: *key_span,
            value: value.copied(),
        };
        let json = match &self.json {
            Json::Null => Json::Null,
            Json::Bool(value) => Json::Bool(*value),
            Json::Number(digits) => Json::Number(digits.clone()),
            Json::String(text) => Json::String(text.clone()),
            Json::Array(items) => Json::Array(items.iter().map(Self::copied).collect()),
            Json::Object(members) => Json::Object(members.iter().map(member).collect()),
        };
        Tree::new(self.span, json)
    }

    /// The value, with whole numbers as integers so that equal JSON compares equal.
    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// Compact JSON with the keys in their written order.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

impl<L: Link> Serialize for Tree<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const EXACT_FLOATS: f64 = (1_u64 << 53) as f64;
        match &self.json {
            Json::Null => serializer.serialize_unit(),
            Json::Bool(value) => serializer.serialize_bool(*value),
            Json::Number(text) => match (text.parse(), text.parse(), text.parse::<f64>().unwrap_or_default()) {
                (Ok(signed), ..) => serializer.serialize_i64(signed),
                (_, Ok(unsigned), _) => serializer.serialize_u64(unsigned),
                (.., float) if float.fract() == 0.0 && float.abs() <= EXACT_FLOATS => {
                    serializer.serialize_i64(float as i64)
                }
                (.., float) => serializer.serialize_f64(float.clamp(f64::MIN, f64::MAX)),
            },
            Json::String(text) => serializer.serialize_str(text),
            Json::Array(items) => serializer.collect_seq(items),
            Json::Object(members) => serializer.collect_map(members.iter().map(|member| (&member.key, &member.value))),
        }
    }
}

impl<L> Deref for Tree<L> {
    type Target = Data<L>;

    fn deref(&self) -> &Data<L> {
        &self.0
    }
}

impl<L> PartialEq for Tree<L> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<L> Eq for Tree<L> {}

impl<L> Hash for Tree<L> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl<L: Link> std::fmt::Debug for Tree<L> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.to_json())
    }
}
