//! What makes a value short to build: a struct's `Init` and setters, and a union's conversions.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::types::constant_text;
use super::{Scope, docs, ident};
use crate::collections::Collect;
use crate::model::{Body, DefId, Field, Kind, Presence, Struct, Union};

impl Scope<'_> {
    /// The struct that a struct is built from, unless `Default` will do.
    pub(super) fn init(&self, id: DefId) -> Option<Ident> {
        let needs_one =
            self.model[id].body.as_struct()?.fields.iter().any(|field| self.initial_value(id, field, 0).is_none());
        needs_one.then(|| ident(&self.names.inits[&id]))
    }

    /// A plain struct of the required fields: leaving one out is a compile error, and it costs little to build.
    pub(super) fn builder(&mut self, id: DefId, object: &Struct) -> TokenStream {
        let (name, init, members) = (self.name(id), ident(&self.names.inits[&id]), self.members(id));
        let (mut asked, mut types, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (field, member) in object.fields.iter().zip(&members) {
            values.push(self.initial_value(id, field, 0).unwrap_or_else(|| {
                asked.push(member);
                types.push(self.held_type(id, &field.ty));
                quote!(self.#member)
            }));
        }
        let further = self.further_fields(object, std::iter::empty(), 0);
        let value = quote!(#name { #(#members: #values,)* #further });
        let default = |value| quote!(impl Default for #name { #[inline] fn default() -> Self { #value } });
        if asked.is_empty() {
            return default(value);
        }
        let asked_for = self.derives_of(id).contains(&"Default");
        let default = asked_for.then(|| default(quote!(#init { #(#asked: Default::default()),* }.build())));
        self.appendix.push(quote!(event_contracts::generated::init! { #init for #name }));
        let docs = docs::markdown(&format!("What it takes to build [`{name}`]."));
        quote! {
            #docs
            #[derive(Clone)]
            pub struct #init { #(pub #asked: #types),* }
            impl #init {
                #[inline]
                pub fn build(self) -> #name { #value }
            }
            #default
        }
    }

    /// The fields that a builder fills in and its caller may still choose, each with its member and its method.
    pub(super) fn settable<'f>(&self, id: DefId, object: &'f Struct) -> Vec<(&'f Field, &str, String)> {
        let fields = || object.fields.iter().zip(&self.names.members[&id]);
        let accessors =
            fields().filter_map(|(field, member)| Some(self.offered_default(id, field, member)?.0)).collect_set();
        let is_open = |field: &Field| match field.presence {
            _ if field.fixed_value.is_some() || field.ty.is_never() => false,
            Presence::Required => {
                field.filled_default().is_some()
                    && field.ty.constant().is_none()
                    && self.initial_value(id, field, 0).is_some()
            }
            Presence::Optional | Presence::Conditional => true,
        };
        let open = fields()
            .filter(|(field, _)| is_open(field))
            .map(|(field, member)| (field, &**member, format!("with_{member}")));
        open.filter(|(.., method)| !accessors.contains(method)).collect_vec()
    }

    pub(super) fn setters(&self, id: DefId, object: &Struct) -> Vec<TokenStream> {
        let setter = |(field, member, method): (&Field, &str, String)| {
            let ty = self.held_type(id, &field.ty);
            let (parameter, value) = match constant_text(field) {
                Some(text) => (quote!(), quote!(event_contracts::Constant::of_contract(#text))),
                None if self.converts(field) => (quote!(, value: impl Into<#ty>), quote!(value.into())),
                None => (quote!(, value: #ty), quote!(value)),
            };
            let value = if field.presence == Presence::Required { value } else { quote!(Some(#value)) };
            let (method, member, deprecated) =
                (ident(&method), ident(member), field.notes.deprecated.then(|| quote!(#[deprecated])));
            quote!(#deprecated #[inline] #[must_use] pub fn #method(mut self #parameter) -> Self { self.#member = #value; self })
        };
        self.settable(id, object).into_iter().map(setter).collect_vec()
    }

    /// Whether something else is often at hand for a field: a `&str`, an `Init` or a variant's struct.
    fn converts(&self, field: &Field) -> bool {
        let is_built = |id: DefId| matches!(self.model[id].body, Body::Struct(_) | Body::Union(_));
        !field.ty.nullable && (field.ty.kind == Kind::String || field.ty.named().is_some_and(is_built))
    }

    /// The variants that hold a struct which no other variant does, with their positions.
    pub(super) fn convertible(&self, union: &Union) -> Vec<(usize, DefId)> {
        let structs =
            union.variants.iter().enumerate().filter(|(_, variant)| self.model.as_struct(&variant.ty).is_some());
        let structs = structs.filter_map(|(at, variant)| Some((at, variant.ty.named()?))).collect_vec();
        // Every struct that is `Money` is one Rust type.
        let rust_type = |id: &DefId| Some(*id).filter(|id| !self.names.money.contains(id));
        let mut counts = HashMap::<_, usize>::new();
        structs.iter().for_each(|(_, id)| *counts.entry(rust_type(id)).or_default() += 1);
        structs.into_iter().filter(|(_, id)| counts[&rust_type(id)] == 1).collect_vec()
    }

    pub(super) fn conversions(&mut self, id: DefId, union: &Union) {
        let (name, members) = (self.name(id), self.members(id));
        let row = |(at, held): (usize, DefId)| {
            let init = Some(held).filter(|held| !self.names.money.contains(held) && self.init(*held).is_some());
            let init =
                init.map(|held| self.path_to(&self.names.types[&held].module, &self.names.inits[&held])).into_iter();
            let (variant, ty) = (&members[at], self.rust_type(&union.variants[at].ty));
            quote!(#variant(#ty #(, #init)*);)
        };
        let rows = self.convertible(union).into_iter().map(row).collect_vec();
        if !rows.is_empty() {
            self.appendix.push(quote!(event_contracts::generated::variants! { #name; #(#rows)* }));
        }
    }
}
