//! The runtime's tables as source.
//!
//! The rules and facts are the runtime's own types, so their `Debug` form is how Rust writes them.

use std::convert::Infallible;
use std::fmt::{self, Debug};
use std::rc::Rc;

use event_contracts_base::rule::{Convert, Storage, Stored};
use event_contracts_base::{Keyword, Literal};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::quote;
use serde_json::Value;

use super::strings::text_literal;
use super::{Scope, ident};
use crate::collections::{Collect, List};
use crate::model::{Owned, Pattern, Presence, Residual, Rule, Type};
use crate::tables::{Row, Rules};

/// Rules whose patterns and schemas are the names of statics.
#[derive(Debug, Clone, PartialEq)]
enum Source {}

impl Storage for Source {
    type List<T: Stored> = Vec<T>;
    type Text = String;
    type Value = Literal<String>;
    type Pattern = Static;
    type Schema = Static;
    type Inner = Infallible;
}

#[derive(Clone, PartialEq)]
struct Static(Ident);

impl Debug for Static {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "&{}", self.0)
    }
}

impl Convert<Owned, Source> for Scope<'_> {
    fn list<T: Stored>(items: Vec<T>) -> Vec<T> {
        items
    }

    fn text(text: &String) -> String {
        text.clone()
    }

    fn value(value: &Value) -> Literal<String> {
        Literal::of(value, str::to_owned)
    }

    fn pattern(&mut self, pattern: &Rc<Pattern>) -> Static {
        Static(self.appendix.pattern(pattern))
    }

    fn schema(&mut self, residual: &Rc<Residual>) -> Static {
        let table = |table: &Vec<_>| expression(&Keyword::<Owned>::convert_all::<Source, _>(table, self));
        let tables = residual.tables.iter().map(table).collect_vec();
        Static(self.appendix.schema(residual, tables, self.module))
    }

    fn inner(&mut self, never: &Infallible) -> Infallible {
        *never
    }
}

/// A value as the expression that makes it.
pub fn expression(value: &dyn Debug) -> TokenStream {
    with_references(format!("{value:?}").parse().unwrap_or_default())
}

/// Makes a slice of each array.
fn with_references(tokens: TokenStream) -> TokenStream {
    let token = |token| match token {
        TokenTree::Group(group) => {
            let reference = (group.delimiter() == Delimiter::Bracket).then(|| quote!(&));
            let group = Group::new(group.delimiter(), with_references(group.stream()));
            quote!(#reference #group)
        }
        token => token.into(),
    };
    tokens.into_iter().map(token).collect()
}

/// Stated values as the runtime's `Literal`s.
pub fn stated(values: &[Value]) -> TokenStream {
    let literals = values.iter().map(|value| expression(&Literal::of(value, str::to_owned)));
    quote!([#(#literals),*])
}

impl Scope<'_> {
    pub(super) fn rule_list(&mut self, rules: &[Rule]) -> Vec<TokenStream> {
        rules.iter().map(|rule| expression(&rule.convert::<Source, _>(self))).collect_vec()
    }

    /// The rules at a place of use, with those of what is inside it.
    pub(super) fn rules_of(&mut self, ty: &Type) -> Vec<TokenStream> {
        self.rules(&self.tables.rules(ty))
    }

    pub(super) fn rules(
        &mut self,
        Rules { own, each, money, currencies, marks, leniency }: &Rules,
    ) -> Vec<TokenStream> {
        let mut rules = Vec::from_iter(leniency.map(|own| expression(&own)));
        rules.extend(self.rule_list(own));
        if let Some(each) = each {
            let each = self.rules(each);
            rules.push(quote!(Each(&[#(#each),*])));
        }
        if let Some(rows) = money {
            let parts = rows.iter().map(|row| {
                let (name, rules, options) = (&row.name, self.rules(&row.rules), options(row));
                quote!(Field::required(#name, &[#(#rules),*]) #options)
            });
            rules.push(quote!(Parts(&[#(#parts),*])));
        }
        rules.extend(currencies.as_ref().map(|codes| quote!(Currencies(&[#(#codes),*]))));
        rules.push_all(marks.iter().map(|mark| expression(mark)));
        rules
    }
}

/// How a field's row goes on after its rules.
pub fn options(row: &Row) -> TokenStream {
    let default = row.default.as_deref().map(text_literal).into_iter();
    let null_as_absent = row.null_as_absent.then(|| quote!(.null_as_absent()));
    quote!(#(.default(#default))* #null_as_absent)
}

/// The word for a field's presence in a table.
pub fn presence(presence: Presence) -> Ident {
    ident(match presence {
        Presence::Required => "required",
        Presence::Optional => "optional",
        Presence::Conditional => "conditional",
    })
}
