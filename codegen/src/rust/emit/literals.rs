//! A default or a constant as a Rust expression of its field's type.

use std::sync::LazyLock;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use regex_lite::Regex;
use serde_json::Value;

use super::types::constant_text;
use super::{Scope, checked_tokens, ident};
use crate::collections::Collect;
use crate::model::{Body, DefId, Field, Format, Kind, Presence, Rule, Struct, Type};
use crate::rust::names::{EXTRA_FIELDS, UNKNOWN_FIELDS, protobuf_enum};

/// A default that leads on to other defaults this often is taken to have no end.
const MAX_DEPTH: usize = 16;
/// How many structs one default may spell out, since defaults inside defaults multiply.
const MAX_STRUCTS: usize = 200;

/// The timestamps and dates that are certain to be valid, since generated code builds them unchecked.
static MOMENT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let days = r"(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31";
    let leap_day = r"(?:\d\d(?:0[48]|[2468][048]|[13579][26])|2000)-02-29";
    let clock = r"(?:[01]\d|2[0-3]):[0-5]\d";
    Regex::new(&format!(r"^(?:\d{{4}}-(?:{days})|{leap_day})(?:T{clock}:[0-5]\d(?:\.\d{{1,9}})?(?:Z|[+-]{clock}))?$"))
        .ok()
});

impl Scope<'_> {
    /// The value that a builder gives a field, or `None` where the caller must give one.
    pub(super) fn initial_value(&self, holder: DefId, field: &Field, depth: usize) -> Option<TokenStream> {
        let is_required = field.presence == Presence::Required;
        let constant = field.ty.constant().filter(|_| is_required && !field.ty.nullable);
        let null = (is_required && field.ty.kind == Kind::Null).then_some(&Value::Null);
        let value = field.fixed_value.as_ref().or(constant).or(field.filled_default()).or(null);
        match value.and_then(|value| self.field_literal(holder, field, value, depth)) {
            Some(value) if !is_required => Some(quote!(Some(#value))),
            None if !is_required => Some(quote!(None)),
            value => value,
        }
    }

    pub(super) fn field_literal(
        &self,
        holder: DefId,
        field: &Field,
        value: &Value,
        depth: usize,
    ) -> Option<TokenStream> {
        match constant_text(field) {
            Some(text) => (value == text).then(|| quote!(event_contracts::Constant::of_contract(#text))),
            None => self.held_literal(holder, &field.ty, value, depth),
        }
    }

    /// `None` if `value` is not of the type.
    pub(super) fn held_literal(&self, holder: DefId, ty: &Type, value: &Value, depth: usize) -> Option<TokenStream> {
        let is_boxed = self.boxes.needed(self.model, holder, ty);
        if depth == 0 {
            self.structs_spelt.set(0);
        }
        self.literal(ty, value, is_boxed, depth)
    }

    fn literal(&self, ty: &Type, value: &Value, is_boxed: bool, depth: usize) -> Option<TokenStream> {
        if ty.nullable && value.is_null() {
            return Some(quote!(None));
        }
        let is_listed = |rule: &Rule| !matches!(rule, Rule::OneOf(values) if !values.contains(value));
        if depth > MAX_DEPTH || ty.is_never() || !ty.rules.iter().all(is_listed) {
            return None;
        }
        let mut tokens = self.non_null_literal(ty, value, depth + 1)?;
        if is_boxed {
            tokens = quote!(Box::new(#tokens));
        }
        Some(if ty.nullable { quote!(Some(#tokens)) } else { tokens })
    }

    fn non_null_literal(&self, ty: &Type, value: &Value, depth: usize) -> Option<TokenStream> {
        let number = |literal: Literal| Some(quote!(#literal));
        match (&ty.kind, value) {
            (Kind::Any, _) => Some(any_literal(value)),
            (Kind::Null, Value::Null) => Some(quote!(())),
            (Kind::Boolean, Value::Bool(value)) => Some(quote!(#value)),
            (Kind::I64, _) => number(Literal::i64_unsuffixed(value.as_i64()?)),
            (Kind::U64, _) => number(Literal::u64_unsuffixed(value.as_u64()?)),
            (Kind::F64, _) => number(Literal::f64_unsuffixed(value.as_f64()?)),
            (Kind::String, Value::String(text)) => Some(quote!(#text.to_owned())),
            (Kind::Formatted(format), Value::String(text)) => formatted_literal(*format, text),
            (Kind::List(item), Value::Array(items)) => {
                let items = items.iter().map(|value| self.literal(item, value, false, depth)).collect_all()?;
                Some(quote!(vec![#(#items),*]))
            }
            (Kind::Map(inner), Value::Object(members)) => self.map_literal(inner, members.iter(), depth),
            (Kind::Custom(custom), _) if custom.is_built_in => {
                match (&custom.wire.kind, checked_tokens(&custom.path)) {
                    (Kind::F64, _) => {
                        number(Literal::f32_unsuffixed(Some(value.as_f64()? as f32).filter(|own| own.is_finite())?))
                    }
                    (Kind::I64, _) => self.non_null_literal(&custom.wire, value, depth),
                    (_, path) => value.as_str().map(|text| quote!(#path::from_literal(#text))),
                }
            }
            (Kind::Named(_), _) if self.money(ty).is_some() => {
                let [amount, currency] = self.money(ty)?.map(|field| value.get(&field.name).or(field.filled_default()));
                let (amount, currency) = (Literal::i64_unsuffixed(amount?.as_i64()?), currency?.as_str()?);
                Some(quote!(event_contracts::Money::new(#amount, #currency)))
            }
            (Kind::Named(id), _) => self.named_literal(*id, value, depth),
            _ => None,
        }
    }

    fn map_literal<'v>(
        &self,
        ty: &Type,
        members: impl Iterator<Item = (&'v String, &'v Value)>,
        depth: usize,
    ) -> Option<TokenStream> {
        let entry = |(key, value)| self.literal(ty, value, false, depth).map(|value| quote!((#key.to_owned(), #value)));
        let entries = members.map(entry).collect_all()?;
        Some(if entries.is_empty() {
            quote!(event_contracts::Map::new())
        } else {
            quote!(event_contracts::Map::from([#(#entries),*]))
        })
    }

    fn named_literal(&self, id: DefId, value: &Value, depth: usize) -> Option<TokenStream> {
        let path = self.path(id);
        if let Some(forms) = protobuf_enum(self.model, id) {
            return forms.into_iter().zip([quote!(NAME), quote!(NUMBER)]).find_map(|(listed, spelling)| {
                let variant = ident(&self.names.members[&id][listed.values.iter().position(|(own, _)| own == value)?]);
                Some(quote!(#path::#variant(event_contracts::Spelling::#spelling)))
            });
        }
        match &self.model[id].body {
            Body::Enum(listed) => {
                let variant =
                    ident(&self.names.members[&id][listed.values.iter().position(|(listed, _)| listed == value)?]);
                Some(quote!(#path::#variant))
            }
            Body::Newtype(inner) => self.held_literal(id, inner, value, depth).map(|inner| quote!(#path(#inner))),
            Body::Union(union) => union.variants.iter().zip(self.members(id)).find_map(|(variant, name)| {
                let value = if union.json_form.is_some() { value.get(variant.key())? } else { value };
                self.held_literal(id, &variant.ty, value, depth).map(|inner| quote!(#path::#name(#inner)))
            }),
            Body::Tuple(tuple) => {
                let items = value.as_array().filter(|items| items.len() >= tuple.required)?;
                let position = |(at, ty)| match items.get(at) {
                    Some(item) => self
                        .held_literal(id, ty, item, depth)
                        .map(|item| if at < tuple.required { item } else { quote!(Some(#item)) }),
                    None => Some(quote!(None)),
                };
                let rest = Value::Array(items.iter().skip(tuple.positions.len()).cloned().collect_vec());
                let rest = tuple
                    .rest
                    .iter()
                    .map(|ty| self.non_null_literal(&Type::of(Kind::List(Box::new(ty.clone()))), &rest, depth));
                let items = tuple.positions.iter().enumerate().map(position).chain(rest).collect_all()?;
                Some(quote!(#path(#(#items),*)))
            }
            Body::Struct(object) => {
                self.structs_spelt.update(|count| count + 1);
                let members = value.as_object().filter(|_| self.structs_spelt.get() <= MAX_STRUCTS)?;
                let field = |field: &Field| match members.get(&field.name) {
                    Some(value) if field.presence == Presence::Required => self.field_literal(id, field, value, depth),
                    Some(value) => self.field_literal(id, field, value, depth).map(|value| quote!(Some(#value))),
                    None => self.initial_value(id, field, depth),
                };
                let (names, values) = (self.members(id), object.fields.iter().map(field).collect_all()?);
                let further =
                    self.further_fields(object, members.iter().filter(|(key, _)| object.field(key).is_none()), depth)?;
                Some(quote!(#path { #(#names: #values,)* #further }))
            }
        }
    }

    /// The initialisers of a struct's extra and unknown fields.
    pub(super) fn further_fields<'v>(
        &self,
        object: &Struct,
        members: impl Iterator<Item = (&'v String, &'v Value)>,
        depth: usize,
    ) -> Option<TokenStream> {
        let (extra_name, unknown_name) = (ident(EXTRA_FIELDS), ident(UNKNOWN_FIELDS));
        let mut fields = TokenStream::new();
        if let Some(extra) = &object.extra {
            let map = self.map_literal(&extra.ty, members.filter(|(key, _)| extra.declares(key)), depth)?;
            fields.extend(quote!(#extra_name: #map,));
        }
        fields.extend(object.keeps_unknown.then(|| quote!(#unknown_name: Default::default(),)));
        Some(fields)
    }
}

fn formatted_literal(format: Format, text: &str) -> Option<TokenStream> {
    let is_moment = || MOMENT.as_ref().is_some_and(|moment| moment.is_match(text));
    match format {
        Format::Uuid if text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && !text.starts_with('+') => {
            let digits: Literal =
                format!("{:#034x}", u128::from_str_radix(&text.replace('-', ""), 16).ok()?).parse().ok()?;
            Some(quote!(event_contracts::Uuid::from_u128(#digits)))
        }
        Format::DateTime if text.len() > 10 && is_moment() => {
            Some(quote!(event_contracts::Timestamp::from_literal(#text)))
        }
        Format::Date if text.len() == 10 && is_moment() => Some(quote!(event_contracts::Date::from_literal(#text))),
        _ => None,
    }
}

fn any_literal(value: &Value) -> TokenStream {
    let inner = match value {
        Value::Null => return quote!(event_contracts::Value::Null),
        Value::Bool(value) => quote!(#value),
        Value::String(text) => quote!(#text),
        Value::Number(number) => match (number.as_i64(), number.as_u64(), number.as_f64()) {
            (Some(signed), ..) => quote!(#signed),
            (_, Some(unsigned), _) => quote!(#unsigned),
            (.., float) => quote!(#float),
        },
        Value::Array(items) => {
            let items = items.iter().map(any_literal);
            return quote!(event_contracts::Value::Array(vec![#(#items),*]));
        }
        Value::Object(members) => {
            let (keys, values) = (members.keys(), members.values().map(any_literal));
            return quote!(event_contracts::Value::Object([#((#keys.to_owned(), #values)),*].into_iter().collect()));
        }
    };
    quote!(event_contracts::Value::from(#inner))
}
