//! A JSON value with its position and its parent.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::{Rc, Weak};

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Span;
use crate::diagnostic::Diagnostic;

/// A place in a document. Two nodes are equal only if they are the same place.
#[derive(Clone)]
pub struct Node(Rc<Data>);

pub struct Data {
    pub span: Span,
    pub json: Json,
    parent: OnceCell<(Weak<Data>, usize)>,
    /// The keys of a large object.
    index: OnceCell<HashMap<String, usize>>,
}

#[derive(Clone)]
pub enum Json {
    Null,
    Bool(bool),
    /// The digits as written, so that `1.10` is not `1.1`.
    Number(String),
    String(String),
    Array(Vec<Node>),
    Object(Vec<Member>),
}

#[derive(Clone)]
pub struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

impl Member {
    pub fn new(key: impl Into<String>, value: Node) -> Self {
        Self { key: key.into(), key_span: value.span, value }
    }
}

/// How a node is reached from its parent.
pub struct Step {
    pub parent: Node,
    /// `None` in an array.
    pub key: Option<String>,
    pub index: usize,
}

impl Node {
    /// Children that already stand in a document keep their place there.
    pub fn new(span: Span, json: Json) -> Self {
        let node = Self(Rc::new(Data { span, json, parent: OnceCell::new(), index: OnceCell::new() }));
        for (at, child) in node.children().enumerate() {
            child.parent.get_or_init(|| (Rc::downgrade(&node.0), at));
        }
        node
    }

    /// An object as it was written, which must not repeat a key.
    pub(super) fn written_object(span: Span, members: Vec<Member>) -> Result<Self, Diagnostic> {
        let node = Self::new(span, Json::Object(members));
        for member in node.members() {
            if let Some(first) = node.member(&member.key).filter(|first| !std::ptr::eq(*first, member)) {
                return Err(Diagnostic::error(format!("the key `{}` is repeated", member.key))
                    .label(member.key_span, "repeated here")
                    .label(first.key_span, "first given here")
                    .help("remove one of them"));
            }
        }
        Ok(node)
    }

    pub fn string(span: Span, text: impl Into<String>) -> Self {
        Self::new(span, Json::String(text.into()))
    }

    pub fn object<const N: usize>(span: Span, members: [(&str, Self); N]) -> Self {
        Self::new(span, Json::Object(members.map(|(key, value)| Member::new(key, value)).into()))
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

    pub fn members(&self) -> &[Member] {
        if let Json::Object(members) = &self.0.json { members } else { &[] }
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        const SCANNED: usize = 24;
        let members = self.members();
        if members.len() > SCANNED {
            let keys = || members.iter().enumerate().rev().map(|(at, member)| (member.key.clone(), at));
            return members.get(*self.index.get_or_init(|| keys().collect()).get(key)?);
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
    pub fn members_of(&self, key: &str) -> &[Member] {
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

    pub fn parent(&self) -> Option<Self> {
        self.0.parent.get()?.0.upgrade().map(Self)
    }

    pub fn step(&self) -> Option<Step> {
        let (parent, index) = (self.parent()?, self.0.parent.get()?.1);
        Some(Step { key: parent.members().get(index).map(|member| member.key.clone()), parent, index })
    }

    /// The key that this node stands under.
    pub fn key(&self) -> Option<String> {
        self.step()?.key
    }

    /// This node, then each that holds it.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// The JSON Pointer from the root of the document.
    pub fn pointer(&self) -> String {
        let Some(Step { parent, key, index }) = self.step() else { return String::new() };
        parent.pointer() + &key.map_or_else(|| format!("/{index}"), |key| pointer_step(&key))
    }

    /// The node at a JSON Pointer.
    pub fn at(&self, pointer: &str) -> Option<&Self> {
        pointer_keys(pointer).try_fold(self, |node, step| match &node.json {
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

    /// A copy that belongs to no document yet.
    pub fn detached(&self) -> Self {
        let member = |member: &Member| Member { value: member.value.detached(), ..member.clone() };
        let json = match &self.json {
            Json::Array(items) => Json::Array(items.iter().map(Self::detached).collect()),
            Json::Object(members) => Json::Object(members.iter().map(member).collect()),
            scalar => scalar.clone(),
        };
        Self::new(self.span, json)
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

impl Serialize for Node {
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

impl Deref for Node {
    type Target = Data;

    fn deref(&self) -> &Data {
        &self.0
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

impl std::fmt::Debug for Node {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{}", self.pointer())
    }
}

/// A key as one step of a JSON Pointer, with its slash.
pub fn pointer_step(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// The keys along a JSON Pointer.
pub fn pointer_keys(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"))
}
