//! Building a JSON document whose keys stay in order.

use std::collections::HashSet;

use event_contracts_codegen::files::Span;
use event_contracts_codegen::json::{Json, Member, Spanned};

/// Makes values, which keep their keys in order as `serde_json::Value` does not.
#[derive(Clone, Copy)]
pub struct Maker(pub Span);

impl Maker {
    pub fn text(self, text: impl Into<String>) -> Option<Spanned> {
        Some(Spanned::string(self.0, text))
    }

    /// `None` if there are no items.
    pub fn list(self, items: impl IntoIterator<Item = Option<Spanned>>) -> Option<Spanned> {
        let items: Vec<_> = items.into_iter().flatten().collect();
        (!items.is_empty()).then(|| Spanned::new(self.0, Json::Array(items)))
    }

    /// `None` if no key has a value.
    pub fn object(self, members: impl IntoIterator<Item = (impl Into<String>, Option<Spanned>)>) -> Option<Spanned> {
        Some(self.object_or_empty(members)).filter(|object| !object.members().is_empty())
    }

    pub fn object_or_empty(self, members: impl IntoIterator<Item = (impl Into<String>, Option<Spanned>)>) -> Spanned {
        let members = members.into_iter().filter_map(|(key, value)| Some(Member::new(key, value?)));
        Spanned::new(self.0, Json::Object(members.collect()))
    }

    pub fn reference(self, pointer: impl Into<String>) -> Option<Spanned> {
        self.object([("$ref", self.text(pointer))])
    }
}

/// A key that AsyncAPI allows and that is not yet taken.
pub fn fresh_key(wanted: &str, taken: &mut HashSet<String>) -> String {
    let plain = wanted.replace(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c), "_");
    let key = if plain.is_empty() || taken.contains(&plain) {
        (taken.len()..).map(|number| format!("{plain}-{number}")).find(|key| !taken.contains(key)).unwrap_or(plain)
    } else {
        plain
    };
    taken.insert(key.clone());
    key
}
