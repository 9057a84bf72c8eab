//! The words that a table of conditions is written in. As in `vocabulary`, those that hold a list are functions.
#![allow(non_snake_case, missing_docs)]

pub use event_contracts_base::Keyword::{Integer, Meets, Ref, Required};

pub use super::vocabulary::*;
use crate::rules::{Keyword, Kind, Literal, Subschema};

macro_rules! with_lists {
    ($($name:ident($($part:ident: $type:ty),*);)*) => {$(
        pub const fn $name($($part: $type),*) -> Keyword {
            Keyword::$name($($part),*)
        }
    )*};
}

with_lists! {
    Type(types: &'static [Kind]);
    Enum(values: &'static [Literal]);
    Property(key: &'static str, value: Subschema);
    Members(keys: Subschema, values: Subschema);
    PropertyNames(keys: Subschema);
    OnlyKeys(keys: Subschema);
    Item(at: usize, item: Subschema);
    ItemsFrom(start: usize, items: Subschema);
    Contains(item: Subschema, least: usize, most: Option<usize>);
    Not(inner: Subschema);
    If(test: Subschema, then: Subschema, otherwise: Subschema);
    AtLeastOne(choices: &'static [Subschema]);
    ExactlyOne(choices: &'static [Subschema]);
}
