//! The public items of prost's types, read off its code.

use event_contracts_codegen::model::Model;
use event_contracts_codegen::rust::emit::{PROTO, Prost};
use quote::ToTokens;
use syn::Item;

/// Each type by its path, with its keyword and the name and signature of each member. All of them are exhaustive.
pub type Types = Vec<(String, &'static str, Vec<(String, String)>)>;

pub fn types(model: &Model) -> Types {
    let mut types = Types::new();
    for (name, code) in Prost::of(model).modules {
        let items = syn::parse2::<syn::File>(code).map(|file| file.items).unwrap_or_default();
        add(&format!("{PROTO}::{name}"), &items, &mut types);
    }
    types
}

fn add(module: &str, items: &[Item], types: &mut Types) {
    let text = |tokens: &dyn ToTokens| tokens.to_token_stream().to_string().replace(' ', "");
    for item in items {
        let (name, keyword, mut members): (_, _, Vec<_>) = match item {
            Item::Struct(own) => {
                (&own.ident, "struct", own.fields.iter().map(|own| (text(&own.ident), text(&own.ty))).collect())
            }
            Item::Enum(own) => {
                (&own.ident, "enum", own.variants.iter().map(|own| (text(&own.ident), text(&own.fields))).collect())
            }
            Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                add(&format!("{module}::{ident}"), items, types);
                continue;
            }
            _ => continue,
        };
        members.sort();
        types.push((format!("{module}::{name}"), keyword, members));
    }
}
