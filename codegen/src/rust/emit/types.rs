//! The Rust type of a field, and what its declaration needs beside it.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Scope, checked_tokens, ident};
use crate::collections::Collect;
use crate::model::{DefId, Field, Format, Kind, Type};
use crate::rust::names::Name;

impl Scope<'_> {
    /// The path of a generated item from this module. It is relative, so the code works wherever it is included.
    pub(super) fn path_to(&self, module: &[String], name: &str) -> TokenStream {
        let common = self.module.iter().zip(module).take_while(|(a, b)| a == b).count();
        let up = self.module[common..].iter().map(|_| quote!(super));
        let (down, name) = (module[common..].iter().map(|name| ident(name)), ident(name));
        quote!(#(#up::)* #(#down::)* #name)
    }

    pub(super) fn path(&self, id: DefId) -> TokenStream {
        let Name { module, name } = &self.names.types[&id];
        if self.names.is_reexported_in(self.module, id) {
            return self.path_to(self.module, name);
        }
        let is_reexported = self.contracts.contains_key(&id) && module != self.module;
        self.path_to(&module[..module.len() - usize::from(is_reexported)], name)
    }

    /// Brings a type of another contract's module into this one.
    pub(super) fn reexport_type(&self, id: DefId) -> TokenStream {
        let Name { module, name } = &self.names.types[&id];
        let init = self.init(id).map(|init| self.path_to(module, &init.to_string())).into_iter();
        let path = self.path_to(module, name);
        quote!(pub use #path; #(pub use #init;)*)
    }

    /// The type of a value that `holder` has directly.
    pub(super) fn held_type(&self, holder: DefId, ty: &Type) -> TokenStream {
        let mut tokens = self.non_null_type(ty);
        if self.boxes.needed(self.model, holder, ty) {
            tokens = quote!(Box<#tokens>);
        }
        if ty.nullable { quote!(Option<#tokens>) } else { tokens }
    }

    /// The type of a field, apart from the `Option` of an optional one.
    pub(super) fn field_type(&self, holder: DefId, field: &Field) -> TokenStream {
        match constant_text(field) {
            // utoipa's derive would take a parameter for a schema of its own.
            Some(_) if self.is_described() => quote!(event_contracts::Constant),
            Some(_) => quote!(event_contracts::Constant<Self>),
            None => self.held_type(holder, &field.ty),
        }
    }

    pub(super) fn rust_type(&self, ty: &Type) -> TokenStream {
        let tokens = self.non_null_type(ty);
        if ty.nullable { quote!(Option<#tokens>) } else { tokens }
    }

    fn non_null_type(&self, ty: &Type) -> TokenStream {
        match &ty.kind {
            Kind::Any => quote!(event_contracts::Value),
            Kind::Null => quote!(()),
            Kind::Boolean => quote!(bool),
            Kind::I64 => quote!(i64),
            Kind::U64 => quote!(u64),
            Kind::F64 => quote!(f64),
            Kind::String => quote!(String),
            Kind::Formatted(Format::Uuid) => quote!(event_contracts::Uuid),
            Kind::Formatted(Format::DateTime) => quote!(event_contracts::Timestamp),
            Kind::Formatted(Format::Date) => quote!(event_contracts::Date),
            Kind::List(item) => {
                let item = self.rust_type(item);
                quote!(Vec<#item>)
            }
            Kind::Map(value) => {
                let value = self.rust_type(value);
                map_of(value)
            }
            Kind::Named(id) if self.names.money.contains(id) => quote!(event_contracts::Money),
            Kind::Named(id) => self.path(*id),
            Kind::Custom(custom) => {
                let (path, parameters) =
                    (checked_tokens(&custom.path), custom.parameters.iter().map(|parameter| self.rust_type(parameter)));
                if custom.parameters.is_empty() { path } else { quote!(#path<#(#parameters),*>) }
            }
        }
    }

    /// The amount and currency of a type that is `Money`.
    pub(super) fn money<'m>(&'m self, ty: &Type) -> Option<[&'m Field; 2]> {
        ty.named().filter(|id| self.names.money.contains(id))?;
        self.model.money_fields(self.model.as_struct(ty)?)
    }

    /// What follows a name in a table's row where the value is not read and written as its Rust type alone would be.
    pub(super) fn adapter(&self, ty: &Type) -> Option<TokenStream> {
        match &ty.innermost().kind {
            Kind::Custom(custom) if custom.is_number() => Some(quote!(as CustomNumber)),
            Kind::Custom(_) => Some(quote!(as Custom)),
            _ => (self.money(ty.innermost())?[0].name == "amount_minor").then(|| quote!(as SnakeCase)),
        }
    }

    /// Whether `Debug` must hide a value that `holder` has.
    pub(super) fn is_hidden(&self, holder: DefId, ty: &Type) -> bool {
        self.model[holder].notes.sensitive || self.model.is_sensitive(ty)
    }

    /// Whether the user adds something that may read the wire form from serde's attributes, as utoipa's derive does.
    pub(super) fn is_described(&self) -> bool {
        let options = &self.model.options;
        !options.attributes.is_empty()
            || options.derives.iter().any(|(_, path)| super::derives::standard(path).is_none())
    }

    /// `#[serde(...)]`, if anything reads it.
    pub(super) fn serde_attribute(&self, options: impl IntoIterator<Item = TokenStream>) -> Option<TokenStream> {
        let options = options.into_iter().collect_vec();
        (self.is_described() && !options.is_empty()).then(|| quote!(#[serde(#(#options),*)]))
    }
}

/// The one text that a field may hold.
pub fn constant_text(field: &Field) -> Option<&str> {
    field.ty.constant()?.as_str().filter(|_| field.ty.kind == Kind::String && !field.ty.nullable)
}

/// Spelt out, since other derives know a map by its name and its two parameters.
pub fn map_of(value: TokenStream) -> TokenStream {
    quote!(std::collections::BTreeMap<String, #value>)
}

/// `Debug` by hand, for a type with something to hide.
pub fn debug_impl(name: &proc_macro2::Ident, body: TokenStream) -> TokenStream {
    quote! {
        impl std::fmt::Debug for #name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                #body
            }
        }
    }
}

/// What `Debug` shows for `value`.
pub fn shown(value: TokenStream, is_hidden: bool) -> TokenStream {
    if is_hidden { quote!(&event_contracts::generated::Redacted) } else { value }
}

pub fn derives(hides_something: bool) -> &'static [&'static str] {
    if hides_something { &["Clone", "PartialEq"] } else { &["Debug", "Clone", "PartialEq"] }
}
