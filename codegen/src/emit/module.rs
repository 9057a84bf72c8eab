//! The tree of generated modules, as tokens or as text.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::{docs, format, ident};

#[derive(Default)]
pub struct Module {
    /// Markdown.
    pub docs: String,
    pub items: TokenStream,
    pub children: BTreeMap<String, Module>,
}

impl Module {
    pub(super) fn at(&mut self, path: &[String]) -> &mut Self {
        path.iter().fold(self, |module, name| module.children.entry(name.clone()).or_default())
    }

    /// The items of this module, and its modules inline.
    pub fn contents(&self) -> TokenStream {
        self.with_children(&TokenStream::new())
    }

    fn with_children(&self, attributes: &TokenStream) -> TokenStream {
        let items = &self.items;
        let children = self.children.iter().map(|(name, child)| {
            let (head, contents) = (child.head(name, attributes), child.contents());
            quote!(#head { #contents })
        });
        quote!(#items #(#children)*)
    }

    /// `pub mod name` under its docs.
    pub fn head(&self, name: &str, attributes: &TokenStream) -> TokenStream {
        let docs = docs::markdown(match (self.docs.as_str(), name) {
            ("", "shared") => "Types that several contracts may use.",
            ("", "channels") => "The channels of the AsyncAPI documents.",
            (docs, _) => docs,
        });
        let name = ident(name);
        quote!(#docs #attributes pub mod #name)
    }

    /// Everything, for the macro.
    pub fn to_tokens(&self) -> TokenStream {
        self.with_children(&quiet())
    }

    /// Everything, as one formatted file.
    pub fn to_source(&self) -> String {
        format(self.to_tokens())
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
