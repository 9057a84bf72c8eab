//! The model's rules in the words of the runtime's tables.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote};
use serde_json::Value;

use super::literals::text_literal;
use super::{Scope, ident};
use crate::model::{Field, Kind, Number, Presence, Rule, Type};

fn number(number: Number) -> TokenStream {
    let (kind, digits) = match number {
        Number::Int(n) => (quote!(Int), Literal::i128_unsuffixed(n)),
        Number::Float(n) => (quote!(Float), format!("{n:?}").parse().unwrap_or_else(|_| Literal::f64_unsuffixed(n))),
    };
    quote!(#kind(#digits))
}

/// A stated value as the runtime's `Literal`.
pub fn stated(value: &Value) -> TokenStream {
    match (value, Number::parse(&value.to_string())) {
        (Value::Bool(value), _) => quote!(Bool(#value)),
        (Value::String(text), _) => quote!(Str(#text)),
        (_, Some(digits)) => {
            let digits = number(digits);
            quote!(Num(#digits))
        }
        _ => {
            let json = text_literal(&value.to_string());
            quote!(Json(#json))
        }
    }
}

impl Scope<'_> {
    pub(super) fn rule_list(&mut self, rules: &[Rule]) -> Vec<TokenStream> {
        rules.iter().map(|rule| self.rule(rule)).collect()
    }

    /// The rules at a place of use, with those of what is inside it.
    pub(super) fn rules_of(&mut self, ty: &Type) -> Vec<TokenStream> {
        let mut rules = self.rule_list(&ty.rules);
        match &ty.kind {
            Kind::List(inner) | Kind::Map(inner) => {
                let each = self.rules_of(inner);
                rules.extend((!each.is_empty()).then(|| quote!(Each(&[#(#each),*]))));
            }
            Kind::Custom(custom) => {
                let format =
                    if let Kind::Formatted(format) = custom.wire.kind { Some(Rule::Format(format)) } else { None };
                rules.extend(self.rule_list(&[&custom.wire.rules[..], format.as_slice()].concat()));
            }
            _ => rules.extend(
                self.money(ty).map(|fields| fields.map(Field::clone)).and_then(|fields| self.money_parts(fields)),
            ),
        }
        rules
    }

    fn money_parts(&mut self, [amount, mut currency]: [Field; 2]) -> Option<TokenStream> {
        let listed = self.model.as_enum(&currency.ty);
        let codes: Vec<_> = listed.iter().flat_map(|listed| &listed.values).map(|(code, _)| code.clone()).collect();
        let open_list = match listed {
            Some(listed) if listed.closed => {
                currency.ty.rules.push(Rule::OneOf(codes));
                None
            }
            Some(_) => Some(codes.iter().filter_map(Value::as_str)).map(|codes| quote!(Currencies(&[#(#codes),*]))),
            None => None,
        };
        let says_nothing = |field: &Field| field.ty.rules.is_empty() && field.filled_default().is_none();
        if amount.name == "amountMinor"
            && says_nothing(&amount)
            && says_nothing(&currency)
            && open_list.is_none()
            && !self.model.null_as_absent
        {
            return None;
        }
        let (amount, currency) = (self.row(&amount, None), self.row(&currency, open_list));
        Some(quote!(Parts(&[Field::#amount, Field::#currency])))
    }

    /// A call of one of the runtime's `Field` constructors.
    fn row(&mut self, field: &Field, more: Option<TokenStream>) -> TokenStream {
        let (name, options) = (&field.name, self.field_options(field));
        let rules = self.rule_list(&field.ty.rules).into_iter().chain(more);
        quote!(required(#name, &[#(#rules),*]) #options)
    }

    /// How a field's row goes on after its rules.
    pub(super) fn field_options(&self, field: &Field) -> TokenStream {
        let default = field.filled_default().map(|value| text_literal(&value.to_string())).into_iter();
        let null_as_absent = (self.model.null_as_absent && field.refuses_null()).then(|| quote!(.null_as_absent()));
        let secret_keys = field.has_secret_keys().then(|| quote!(.secret_keys()));
        quote!(#(.default(#default))* #null_as_absent #secret_keys)
    }

    fn rule(&mut self, rule: &Rule) -> TokenStream {
        let count = |n: &usize| Literal::usize_unsuffixed(*n).into_token_stream();
        let (name, arguments) = match rule {
            Rule::UniqueItems => return quote!(UniqueItems),
            Rule::MinLength(n) => ("MinLength", count(n)),
            Rule::MaxLength(n) => ("MaxLength", count(n)),
            Rule::MinItems(n) => ("MinItems", count(n)),
            Rule::MaxItems(n) => ("MaxItems", count(n)),
            Rule::MinProperties(n) => ("MinProperties", count(n)),
            Rule::MaxProperties(n) => ("MaxProperties", count(n)),
            Rule::Minimum(n) => ("Minimum", number(*n)),
            Rule::Maximum(n) => ("Maximum", number(*n)),
            Rule::ExclusiveMinimum(n) => ("ExclusiveMinimum", number(*n)),
            Rule::ExclusiveMaximum(n) => ("ExclusiveMaximum", number(*n)),
            Rule::MultipleOf(n) => ("MultipleOf", number(*n)),
            Rule::Major(major) => ("Major", Literal::u32_unsuffixed(*major).into_token_stream()),
            Rule::Format(format) => ("Format", variant("Format", format)),
            Rule::Matches(pattern) => ("Matches", reference(self.appendix.pattern(pattern))),
            Rule::Satisfies(residual) => ("Satisfies", reference(self.appendix.schema(residual, self.module))),
            Rule::RequiredAny(sets) => ("RequiredAny", slice(sets.iter().map(slice))),
            Rule::DependentRequired(key, keys) => ("DependentRequired", quote!(#key, &[#(#keys),*])),
            Rule::Keys(rules) => ("Keys", slice(self.rule_list(rules))),
            Rule::OneOf(values) => ("OneOf", slice(values.iter().map(stated))),
            Rule::Types(types) => ("Types", slice(types.iter().map(|ty| variant("Kind", ty)))),
            Rule::AnyOf(choices) => ("AnyOf", slice(choices.iter().map(|rules| slice(self.rule_list(rules))))),
        };
        let name = ident(name);
        quote!(#name(#arguments))
    }
}

/// The word for a field's presence in a table.
pub fn presence(presence: Presence) -> Ident {
    ident(match presence {
        Presence::Required => "required",
        Presence::Optional => "optional",
        Presence::Conditional => "conditional",
    })
}

/// The runtime's variant of the same name.
fn variant(enumeration: &str, value: &dyn std::fmt::Debug) -> TokenStream {
    let (enumeration, variant) = (ident(enumeration), ident(&format!("{value:?}")));
    quote!(#enumeration::#variant)
}

fn reference(name: Ident) -> TokenStream {
    quote!(&#name)
}

fn slice(items: impl IntoIterator<Item: ToTokens>) -> TokenStream {
    let items = items.into_iter();
    quote!(&[#(#items),*])
}
