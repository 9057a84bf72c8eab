//! Whether code that uses the generated Rust still compiles, judged on the emitted items themselves.

use std::collections::BTreeMap;

use event_contracts_codegen::emit::Module;
use event_contracts_codegen::names::Layout;
use event_contracts_codegen::project::Project;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use serde::Serialize;
use syn::punctuated::Punctuated;
use syn::{Attribute, Fields, ImplItem, Item, UseTree, Visibility};

use crate::output::{Failure, failure};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ApiChange {
    Same,
    Grew,
    Broke,
}

#[derive(Serialize)]
pub struct ApiComparison {
    pub change: ApiChange,
    /// A sentence for each public item that is gone or has changed.
    pub breaks: Vec<String>,
}

/// The public items of a project's Rust: what code that uses each relies on, by its path.
#[derive(Default)]
pub struct Api(BTreeMap<String, String>);

fn tokens(syntax: &impl ToTokens) -> String {
    syntax.to_token_stream().to_string().replace(' ', "")
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(tokens).unwrap_or_default()
}

impl Api {
    pub fn of(project: &mut Project) -> Result<Self, Failure> {
        let names = project.names(Layout::Tree)?;
        Self::of_module(&project.emit(&names)?)
            .map_err(|cause| failure(format!("cannot read the generated Rust: {cause}")))
    }

    pub fn of_module(code: &Module) -> syn::Result<Self> {
        let mut api = Self::default();
        api.module("", code).map(|()| api)
    }

    pub fn compare(old: &Self, new: &Self) -> ApiComparison {
        let (mut breaks, mut gone) = (Vec::new(), None::<String>);
        for (path, signature) in &old.0 {
            match new.0.get(path) {
                // The members of what is gone need no mention.
                None if gone.as_ref().is_some_and(|gone| path.starts_with(gone)) => {}
                None => {
                    breaks.push(format!("`{path}` is gone"));
                    gone = Some(format!("{path}::"));
                }
                Some(now) if now != signature => breaks.push(format!("`{path}` was `{signature}`, and is now `{now}`")),
                Some(_) => {}
            }
        }
        let unbroken = if new.0.len() > old.0.len() { ApiChange::Grew } else { ApiChange::Same };
        ApiComparison { change: if breaks.is_empty() { unbroken } else { ApiChange::Broke }, breaks }
    }

    fn module(&mut self, prefix: &str, module: &Module) -> syn::Result<()> {
        syn::parse2::<syn::File>(module.items.clone())?.items.iter().for_each(|item| self.item(prefix, item));
        module.children.iter().try_for_each(|(name, child)| {
            self.0.insert(format!("{prefix}{name}"), "mod".to_owned());
            self.module(&format!("{prefix}{name}::"), child)
        })
    }

    fn item(&mut self, prefix: &str, item: &Item) {
        let (name, signature) = match item {
            Item::Struct(item) if is_public(&item.vis) => {
                let fields = item.fields.iter().zip(item.fields.members()).filter(|(field, _)| is_public(&field.vis));
                let mut members: Vec<_> = fields.map(|(field, name)| (tokens(&name), tokens(&field.ty))).collect();
                members.sort();
                return self.definition(format!("{prefix}{}", item.ident), "struct", &item.attrs, members);
            }
            Item::Enum(item) if is_public(&item.vis) => {
                let types =
                    |fields: &Fields| fields.iter().map(|field| tokens(&field.ty)).collect::<Vec<_>>().join(",");
                let mut members: Vec<_> =
                    item.variants.iter().map(|variant| (variant.ident.to_string(), types(&variant.fields))).collect();
                // An enum without data can be cast to the position of its variant.
                if members.iter().any(|(_, types)| !types.is_empty()) {
                    members.sort();
                }
                return self.definition(format!("{prefix}{}", item.ident), "enum", &item.attrs, members);
            }
            Item::Macro(item) => return self.table(prefix, item.mac.tokens.clone()),
            Item::Impl(item) => return self.implementation(&format!("{prefix}{}", tokens(&item.self_ty)), item),
            Item::Use(item) if is_public(&item.vis) => return self.reexports(prefix, "", &item.tree),
            Item::Const(item) if is_public(&item.vis) => (&item.ident, tokens(&item.ty)),
            Item::Static(item) if is_public(&item.vis) => (&item.ident, tokens(&item.ty)),
            Item::Type(item) if is_public(&item.vis) => (&item.ident, tokens(&item.ty)),
            Item::Fn(item) if is_public(&item.vis) => (&item.sig.ident, signature(&item.sig)),
            _ => return,
        };
        self.0.insert(format!("{prefix}{name}"), signature);
    }

    /// Code may name every member of an exhaustive type, so there the list of them is part of the signature.
    fn definition(&mut self, path: String, keyword: &str, attributes: &[Attribute], members: Vec<(String, String)>) {
        let names = members.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", ");
        let is_exhaustive = !attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"));
        let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
        let derives = derives
            .filter_map(|list| list.parse_args_with(Punctuated::<syn::Path, syn::Token![,]>::parse_terminated).ok());
        self.0.extend(derives.flatten().map(|name| (format!("{path}::<impl {}>", last_name(&name)), String::new())));
        self.0.insert(path.clone(), format!("{keyword} {{ {} }}", if is_exhaustive { &names } else { ".." }));
        self.0.extend(members.into_iter().map(|(name, ty)| (format!("{path}::{name}"), ty)));
    }

    /// A field or a value whose name comes to stand for another one on the wire would be misread without a word.
    fn table(&mut self, prefix: &str, table: TokenStream) {
        let table: Vec<_> = table.into_iter().collect();
        let mut rows = table.split(|token| matches!(token, TokenTree::Punct(end) if end.as_char() == ';'));
        let Some([TokenTree::Ident(name), ..]) = rows.next() else { return };
        for row in rows {
            if let Some(variant) = row.first() {
                let tags = tags(row).into_iter().map(|tag| format!("{prefix}{name}::{variant} for {tag}"));
                self.0.extend(tags.map(|selected| (selected, String::new())));
            }
            let wire = match row {
                [_, TokenTree::Punct(sign), value @ ..] if sign.as_char() == '=' && value.len() <= 2 => {
                    value.last().cloned()
                }
                _ => row.iter().find_map(|token| match token {
                    TokenTree::Group(arguments) if arguments.delimiter() == Delimiter::Parenthesis => {
                        arguments.stream().into_iter().next()
                    }
                    _ => None,
                }),
            };
            if let (Some(member), Some(TokenTree::Literal(wire))) = (row.first(), wire) {
                self.0
                    .entry(format!("{prefix}{name}::{member}"))
                    .and_modify(|signature| *signature = format!("{signature} for {wire}").trim_start().to_owned());
            }
        }
    }

    fn implementation(&mut self, path: &str, item: &syn::ItemImpl) {
        let own = item.trait_.as_ref().map(|implemented| format!("{path}::<impl {}>", last_name(&implemented.0)));
        for member in &item.items {
            self.0.extend(match (member, &own) {
                (ImplItem::Type(member), Some(own)) => Some((format!("{own}::{}", member.ident), tokens(&member.ty))),
                // Without one, each producer must name a destination.
                (ImplItem::Const(member), Some(_))
                    if member.ident == "INFO" && tokens(&member.expr).contains(".topic(") =>
                {
                    Some((format!("{path}::INFO.topic"), String::new()))
                }
                (ImplItem::Fn(member), None) if is_public(&member.vis) => {
                    Some((format!("{path}::{}()", member.sig.ident), signature(&member.sig)))
                }
                (ImplItem::Const(member), None) if is_public(&member.vis) => {
                    Some((format!("{path}::{}", member.ident), tokens(&member.ty)))
                }
                _ => None,
            });
        }
        self.0.extend(own.map(|own| (own, String::new())));
    }

    fn reexports(&mut self, prefix: &str, source: &str, tree: &UseTree) {
        let (name, target) = match tree {
            UseTree::Path(path) => return self.reexports(prefix, &format!("{source}{}::", path.ident), &path.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.reexports(prefix, source, tree)),
            UseTree::Name(name) => (name.ident.to_string(), name.ident.to_string()),
            UseTree::Rename(rename) => (rename.rename.to_string(), rename.ident.to_string()),
            UseTree::Glob(_) => (format!("{source}*"), "*".to_owned()),
        };
        self.0.insert(format!("{prefix}{name}"), format!("{source}{target}"));
    }
}

/// The texts that select the variant in a row of a union's table.
fn tags(row: &[TokenTree]) -> Vec<TokenStream> {
    let [_, .., TokenTree::Punct(_), TokenTree::Ident(_kind), TokenTree::Group(tags), TokenTree::Group(_rules)] = row
    else {
        return Vec::new();
    };
    let text = |token| if let TokenTree::Group(text) = token { Some(text.stream()) } else { None };
    tags.stream().into_iter().filter_map(text).collect()
}

/// Without the names of the parameters, which no caller sees.
fn signature(function: &syn::Signature) -> String {
    let parameter =
        |input: &syn::FnArg| if let syn::FnArg::Typed(typed) = input { tokens(&typed.ty) } else { tokens(input) };
    format!("fn({}){}", function.inputs.iter().map(parameter).collect::<Vec<_>>().join(", "), tokens(&function.output))
}
