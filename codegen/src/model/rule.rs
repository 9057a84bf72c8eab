//! Rules as the model holds them.

use std::convert::Infallible;
use std::rc::Rc;

use event_contracts_base::rule::{Storage, Stored};
use serde_json::Value;

use super::pattern::Pattern;
use crate::files::Span;
use crate::json::Spanned;

pub type Rule = event_contracts_base::Rule<Owned>;
pub type Subschema = Vec<event_contracts_base::Keyword<Owned>>;

#[derive(Debug, Clone, PartialEq)]
pub enum Owned {}

impl Storage for Owned {
    type List<T: Stored> = Vec<T>;
    type Text = String;
    type Value = Value;
    type Pattern = Rc<Pattern>;
    type Schema = Rc<Residual>;
    type Inner = Infallible;
}

/// What types cannot say, as a schema.
#[derive(Debug)]
pub struct Residual {
    /// The keyword that calls for it, and its place.
    pub keyword: String,
    pub span: Span,
    /// As the model's schemas have it, with its annotations.
    pub written: Spanned,
    /// Self-contained, with the reader's tolerance written in.
    pub schema: Spanned,
    /// The same as compact text.
    pub json: String,
    /// The text without the tolerance, for a strict read, if it lists values or forbids fields.
    pub strict_json: Option<String>,
    /// The tables for `json` and for any `strict_json`. Empty where only the jsonschema crate can check them.
    pub tables: Vec<Vec<Subschema>>,
    /// Settled here and not at run time, where `null` is up to the type.
    pub accepts_null: bool,
}

impl PartialEq for Residual {
    fn eq(&self, other: &Self) -> bool {
        self.json == other.json
    }
}
