//! The tree of generated modules, and that tree as tokens.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::{Code, docs, ident};
use crate::model::{Channel, Contract, DefId};
use crate::rust::names::{CHANNELS, SHARED};

#[derive(Default)]
pub struct Module<'a> {
    pub path: &'a [String],
    /// Markdown.
    pub docs: String,
    pub items: Vec<Item<'a>>,
    pub children: BTreeMap<&'a str, Module<'a>>,
}

pub enum Item<'a> {
    Definition(DefId),
    Reexport(&'a Contract),
    ReexportType(DefId),
    Channel(&'a Channel),
    Event,
    #[cfg(feature = "protobuf")]
    Protobuf(&'a Contract, &'a crate::model::protobuf::Protobuf),
    /// The types of all the `.proto` files.
    #[cfg(feature = "protobuf")]
    Prost,
}

impl<'a> Module<'a> {
    pub(super) fn at(&mut self, path: &'a [String]) -> &mut Self {
        path.iter().enumerate().fold(self, |module, (at, name)| {
            module.children.entry(name).or_insert_with(|| Self { path: &path[..=at], ..Self::default() })
        })
    }

    /// Gives docs to the modules that only hold others or shared types.
    pub(super) fn describe_children(&mut self, holder: Option<&str>) {
        for (name, child) in &mut self.children {
            let top = holder.or([SHARED, CHANNELS].into_iter().find(|top| top == name));
            if child.docs.is_empty() {
                child.docs = match (holder, top) {
                    (None, Some(SHARED)) => "Types that several contracts may use.".to_owned(),
                    (None, Some(_)) => "The channels of the AsyncAPI documents.".to_owned(),
                    (Some(SHARED), _) => format!("The shared types under `{name}`."),
                    (Some(_), _) => format!("The channels under `{name}`."),
                    (None, None) => format!("The `{name}` events."),
                };
            }
            child.describe_children(top);
        }
    }

    /// `pub mod name` under its docs.
    pub fn head(&self, attributes: &TokenStream) -> TokenStream {
        let (docs, name) = (docs::markdown(&self.docs), self.path.last().map(|name| ident(name)));
        let quiet = (self.path.len() == 1).then(quiet);
        quote!(#docs #attributes #quiet pub mod #name)
    }
}

impl Code<'_> {
    /// Everything, for the macro.
    pub fn to_tokens(&self) -> TokenStream {
        self.tokens_of(&self.top)
    }

    /// The path and the items of each module in turn, for a caller that need not hold them all.
    pub fn modules(&self) -> impl Iterator<Item = (&[String], [TokenStream; 2])> {
        let mut pending = vec![&self.top];
        std::iter::from_fn(move || {
            let module = pending.pop()?;
            pending.extend(module.children.values());
            let contents = self.context.contents(module);
            Some((module.path, [contents.items, contents.automata]))
        })
    }

    fn tokens_of(&self, module: &Module<'_>) -> TokenStream {
        let contents = self.context.contents(module);
        let mut tokens = contents.items;
        tokens.extend(contents.automata);
        for child in module.children.values() {
            let (head, contents) = (child.head(&TokenStream::new()), self.tokens_of(child));
            tokens.extend(quote!(#head { #contents }));
        }
        tokens
    }
}

/// For each item at the top of the generated code. A crate uses few of the types, and their names,
/// docs and layout are not its to change.
pub fn quiet() -> TokenStream {
    quote! {
        #[allow(dead_code, deprecated, missing_docs, unreachable_pub, unused_imports)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #[rustfmt::skip]
    }
}
