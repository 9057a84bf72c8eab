//! The values that rules look at and compare with.

use super::tree::Entry;
use super::{Digits, Kind, Node, Number, Tree, either, equality};
use crate::Value;

/// A value that a contract states.
pub type Literal = event_contracts_base::Literal<&'static str>;

/// The chosen JSON types in words.
pub(crate) fn kind_names(is_chosen: &dyn Fn(Kind) -> bool) -> String {
    let mut names = Vec::new();
    for kind in Kind::ALL {
        if is_chosen(kind) {
            names.push(["null", "a boolean", "a number", "a string", "an array", "an object"][kind as usize]);
        }
    }
    either(&names)
}

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Null,
    Bool(bool),
    Number(Number),
    /// A number that may not be written back from an `i64` or `f64` as it came.
    Digits(Digits<'a>),
    Str(&'a str),
    /// The length of an array whose items were streamed.
    Count(usize),
    /// An array or an object.
    Whole(Node<'a>),
}

impl<'a> Subject<'a> {
    /// `None` for an array or an object.
    pub fn of_scalar(value: &'a Value) -> Option<Self> {
        Some(match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(Number::of(number)),
            Value::String(text) => Self::Str(text),
            Value::Array(_) | Value::Object(_) => return None,
        })
    }

    /// The same with no digits beside a number.
    #[inline]
    pub fn rounded(self) -> Self {
        if let Self::Digits(digits) = self { Self::Number(digits.to_number()) } else { self }
    }

    /// The value of a key, if this is an object.
    pub fn get(self, key: &str) -> Option<Self> {
        if let Self::Whole(value) = self { value.get(key).map(Node::subject) } else { None }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Bool(_) => Kind::Boolean,
            Self::Number(_) | Self::Digits(_) => Kind::Number,
            Self::Str(_) => Kind::String,
            Self::Whole(node) if node.is_object() => Kind::Object,
            Self::Count(_) | Self::Whole(_) => Kind::Array,
        }
    }

    pub fn is(self, literal: &Literal) -> bool {
        match (*literal, self) {
            (Literal::Bool(a), Self::Bool(b)) => a == b,
            (Literal::Num(a), Self::Number(b)) => a == b,
            (Literal::Num(a), Self::Digits(b)) => a == b.to_number(),
            (Literal::Str(a), Self::Str(b)) => a == b,
            (Literal::Json(a), Self::Whole(b)) => equality::is_json(b, a),
            _ => false,
        }
    }

    /// Each number is as near as a `Value` comes, and a key that comes twice has its first value.
    pub fn to_value(self) -> Value {
        match self {
            Self::Null | Self::Count(_) => Value::Null,
            Self::Bool(value) => value.into(),
            Self::Number(number) => number.to_value(),
            Self::Digits(digits) => digits.to_number().to_value(),
            Self::Str(text) => text.into(),
            Self::Whole(array) if array.is_array() => array.children().map(|item| item.subject().to_value()).collect(),
            Self::Whole(object) => {
                let (mut members, mut map) = (object.children(), serde_json::Map::new());
                while let Some((key, value)) = members.next_member() {
                    map.entry(key.text()).or_insert_with(|| value.subject().to_value());
                }
                Value::Object(map)
            }
        }
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub fn subject(self) -> Subject<'a> {
        match self.entry() {
            Entry::Null => Subject::Null,
            Entry::Bool(value) => Subject::Bool(*value),
            Entry::Int(number) => Subject::Number(Number::Int((*number).into())),
            Entry::Float(number) => Subject::Number(Number::Float(*number)),
            Entry::Digits(text) => {
                let text = self.stored(text);
                Subject::Digits(Digits { text: text.as_bytes(), nearest: text.parse().unwrap_or(f64::NAN) })
            }
            Entry::Str(text) => Subject::Str(self.stored(text)),
            Entry::Array { .. } | Entry::Object { .. } => Subject::Whole(self),
        }
    }
}

impl Tree {
    pub fn of(value: &Value) -> Self {
        let mut tree = Self::new();
        tree.push_value(value);
        tree
    }

    #[inline]
    pub fn push(&mut self, subject: Subject<'_>) {
        let entry = match subject {
            Subject::Whole(node) => return self.push_whole(node),
            Subject::Null | Subject::Count(_) => Entry::Null,
            Subject::Bool(value) => Entry::Bool(value),
            Subject::Number(Number::Int(whole)) => match whole.try_into() {
                Ok(whole) => Entry::Int(whole),
                Err(_) => Entry::Digits(self.store(&whole.to_string())),
            },
            Subject::Number(Number::Float(number)) => Entry::Float(number),
            Subject::Digits(digits) => Entry::Digits(self.store(&String::from_utf8_lossy(digits.text))),
            Subject::Str(text) => Entry::Str(self.store(text)),
        };
        self.push_entry(entry);
    }

    fn push_whole(&mut self, node: Node<'_>) {
        let position = self.open();
        for child in node.children() {
            self.push(child.subject());
        }
        if node.is_array() { self.close_array(position, node.len()) } else { self.close_object(position, node.len()) }
    }

    pub fn push_value(&mut self, value: &Value) {
        if let Some(scalar) = Subject::of_scalar(value) {
            return self.push(scalar);
        }
        let position = self.open();
        if let Value::Object(members) = value {
            for (key, value) in members {
                self.push_text(key);
                self.push_value(value);
            }
            self.close_object(position, members.len());
        } else if let Value::Array(items) = value {
            items.iter().for_each(|item| self.push_value(item));
            self.close_array(position, items.len());
        }
    }
}
