//! Structs, with their accessors and their tables.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::types::{debug_impl, derives, map_of, shown};
use super::{Scope, docs, facts, ident, rules};
use crate::collections::Collect;
use crate::model::{DefId, Field, Kind, Presence, Struct};
use crate::rust::names::{EXTRA_FIELDS, UNKNOWN_FIELDS};

/// What serde's `rename_all = "camelCase"` makes of a field's name.
fn camel_case(name: &str) -> String {
    let mut words = name.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}

impl Scope<'_> {
    pub(super) fn structure(&mut self, id: DefId, object: &Struct) -> TokenStream {
        let (name, members) = (self.name(id), self.members(id));
        let is_hidden = |ty| self.is_hidden(id, ty);
        // The keys that the patterns of a sensitive map miss are sensitive too.
        let hides_unknown = self.model[id].notes.sensitive || object.extra.iter().any(|extra| is_hidden(&extra.ty));
        let hides_something = hides_unknown || self.model[id].body.types().into_iter().any(is_hidden);
        let header = self.header(id, derives(hides_something), true);
        let fields =
            object.fields.iter().zip(&self.names.members[&id]).map(|(field, member)| self.field(id, field, member));
        let (fields, further): (Vec<_>, _) = (fields.collect_vec(), self.further_declarations(object));

        let debug = hides_something.then(|| {
            let own = object
                .fields
                .iter()
                .map(|field| is_hidden(&field.ty))
                .zip(self.names.members[&id].iter().map(String::as_str));
            let extra = object.extra.iter().map(|extra| (is_hidden(&extra.ty), EXTRA_FIELDS));
            let calls = own.chain(extra).chain(object.keeps_unknown.then_some((hides_unknown, UNKNOWN_FIELDS))).map(
                |(is_hidden, label)| {
                    let member = ident(label);
                    let value = shown(quote!(&self.#member), is_hidden);
                    quote!(.field(#label, #value))
                },
            );
            let label = name.to_string();
            debug_impl(&name, quote!(f.debug_struct(#label) #(#calls)* .finish()))
        });
        let accessors = object
            .fields
            .iter()
            .zip(&self.names.members[&id])
            .filter_map(|(field, member)| self.default_accessor(id, field, member))
            .chain(self.money_accessor(id, object))
            .chain(self.setters(id, object))
            .collect_vec();
        let accessors = (!accessors.is_empty()).then(|| quote!(impl #name { #(#accessors)* }));
        let (builder, table) = (self.builder(id, object), self.table(id, &name, object, &members));
        self.appendix.push(quote!(#table #debug));
        let casing = self.serde_attribute([quote!(rename_all = "camelCase")]);
        quote! {
            #header
            #casing
            #[non_exhaustive]
            pub struct #name { #(#fields,)* #further }
            #accessors #builder
        }
    }

    fn field(&self, holder: DefId, field: &Field, member: &str) -> TokenStream {
        let docs = docs::notes(&field.notes, facts::of_field(field, self.money(field.ty.innermost())));
        let (wire, mut ty) = (&field.name, self.field_type(holder, field));
        let is_optional = field.presence != Presence::Required;
        if is_optional {
            ty = quote!(Option<#ty>);
        }
        let options = [
            (camel_case(member) != *wire).then(|| quote!(rename = #wire)),
            is_optional.then(|| quote!(default, skip_serializing_if = "Option::is_none")),
        ];
        let attribute = self.serde_attribute(options.into_iter().flatten());
        let member = ident(member);
        quote!(#docs #attribute pub #member: #ty)
    }

    fn further_declarations(&self, object: &Struct) -> TokenStream {
        let (extra_name, unknown_name) = (ident(EXTRA_FIELDS), ident(UNKNOWN_FIELDS));
        let flatten = self.serde_attribute([quote!(flatten)]);
        let extra = object.extra.as_ref().map(|extra| {
            let patterns = extra.patterns.iter().map(|pattern| docs::code(&pattern.source)).collect_vec();
            let docs = docs::markdown(&match patterns.is_empty() {
                true => "The keys that are not among the fields above.".to_owned(),
                false => format!("The keys that match {}.", patterns.join(" or ")),
            });
            let ty = map_of(self.rust_type(&extra.ty));
            quote!(#docs #flatten pub #extra_name: #ty,)
        });
        let unknown = object.keeps_unknown.then(|| {
            let docs = docs::markdown("The fields that were read and that this type does not declare.");
            quote!(#docs #flatten pub #unknown_name: event_contracts::UnknownFields,)
        });
        quote!(#extra #unknown)
    }

    /// The name of the method that gives a field's default, and the default. It is offered and never written, since
    /// an absent field must stay absent.
    pub(super) fn offered_default(&self, holder: DefId, field: &Field, member: &str) -> Option<(String, TokenStream)> {
        let default = field.notes.default.as_ref().filter(|_| field.presence == Presence::Optional)?;
        Some((
            format!("{}_or_default", member.trim_end_matches('_')),
            self.held_literal(holder, &field.ty, default, 0)?,
        ))
    }

    fn default_accessor(&self, holder: DefId, field: &Field, member: &str) -> Option<TokenStream> {
        let (name, value) = self.offered_default(holder, field, member)?;
        let (name, member, ty) = (ident(&name), ident(member), self.held_type(holder, &field.ty));
        let docs =
            docs::markdown(&format!("{}, or the contract's default where it is absent.", docs::code(&field.name)));
        let (signature, body) = match (&field.ty.kind, field.notes.default.as_ref()?.as_str()) {
            (Kind::String, Some(text)) if !field.ty.nullable => {
                (quote!(&str), quote!(self.#member.as_deref().unwrap_or(#text)))
            }
            (Kind::Boolean | Kind::I64 | Kind::U64 | Kind::F64, _) => (ty, quote!(self.#member.unwrap_or(#value))),
            _ => (ty, quote!(self.#member.clone().unwrap_or_else(|| #value))),
        };
        Some(quote!(#docs #[inline] pub fn #name(&self) -> #signature { #body }))
    }

    fn money_accessor(&self, id: DefId, object: &Struct) -> Option<TokenStream> {
        let member = |wanted: &Field| {
            Some(ident(&self.names.members[&id][object.fields.iter().position(|field| field.name == wanted.name)?]))
        };
        let [amount, currency] = self.model.money_fields(object)?;
        let (amount, currency, docs) =
            (member(amount)?, member(currency)?, docs::markdown("The amount with its currency."));
        Some(quote! {
            #docs
            #[inline]
            pub fn money(&self) -> event_contracts::Money {
                event_contracts::Money::new(self.#amount, self.#currency.as_str())
            }
        })
    }

    fn table(&mut self, id: DefId, name: &Ident, object: &Struct, members: &[Ident]) -> TokenStream {
        let whole = self.rules(&self.tables.whole(id));
        let whole = (!whole.is_empty()).then(|| quote!(where [#(#whole),*]));
        let mut rows = TokenStream::new();
        for (field, member) in object.fields.iter().zip(members) {
            let row = self.tables.row(field);
            let (adapter, presence, wire) = (self.adapter(&field.ty), rules::presence(row.presence), &row.name);
            let (rules, options) = (self.rules(&row.rules), rules::options(&row));
            let forbidden = object.forbidden.contains(wire).then(|| quote!(.forbidden()));
            rows.extend(quote!(#member #adapter: #presence(#wire #(, #rules)*) #options #forbidden;));
        }
        if let Some(extra) = &object.extra {
            let (member, adapter, rules) =
                (ident(EXTRA_FIELDS), self.adapter(&extra.ty), self.rules(&self.tables.extra(extra)));
            let patterns = extra.patterns.iter().map(|pattern| self.appendix.pattern(pattern));
            rows.extend(quote!(+ #member #adapter: [#(#patterns),*] [#(#rules),*];));
        }
        let unknown = object.keeps_unknown.then(|| ident(UNKNOWN_FIELDS)).into_iter();
        let seal = object.is_sealed.then(|| quote!(is sealed));
        quote!(event_contracts::generated::object! { #name #seal #whole; #rows #(.. #unknown;)* })
    }
}
