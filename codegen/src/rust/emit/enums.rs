//! Enums of values, and unions.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::types::{debug_impl, derives, shown};
use super::{Scope, docs, ident, rules};
use crate::collections::Collect;
use crate::model::{DefId, Enum, Union};
use crate::rust::names::{OTHER, OTHER_NUMBER};

impl Scope<'_> {
    pub(super) fn enumeration(&mut self, id: DefId, listed: &Enum) -> TokenStream {
        let (name, members, other) = (self.name(id), self.members(id), ident(OTHER));
        // Other derives read the spellings from serde's attributes. Without any, its derive would only cost time.
        let is_described = self.is_described() && listed.is_text();

        let own_derives = ["Debug", "Clone", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash", "Copy"];
        let own_derives = &own_derives[..own_derives.len() - usize::from(!listed.closed)];
        let header = self.header(id, own_derives, is_described);
        let values = listed
            .values
            .iter()
            .map(|(value, _)| {
                value.as_str().map_or_else(|| Literal::i64_unsuffixed(value.as_i64().unwrap_or(0)), Literal::string)
            })
            .collect_vec();
        let variants = listed.values.iter().zip(&members).zip(&values).map(|(((_, notes), member), value)| {
            let (docs, rename) = (docs::notes(notes, None), is_described.then(|| quote!(#[serde(rename = #value)])));
            quote!(#docs #rename #member)
        });
        let (primitive, content) =
            if listed.is_text() { (quote!(str), quote!()) } else { (quote!(i64), quote!(<i64>)) };
        let (open, catch_all, last_row) = match listed.closed {
            true => Default::default(),
            false => {
                let (docs, skip) = (
                    docs::markdown("A value that this version of the contract does not list."),
                    is_described.then(|| quote!(#[serde(skip)])),
                );
                (
                    quote!(#[non_exhaustive]),
                    quote!(#docs #skip #other(event_contracts::Unlisted #content)),
                    quote!(.. #other;),
                )
            }
        };
        let rows = quote!(#(#members = #values;)* #last_row);
        self.appendix.push(quote!(event_contracts::generated::values! { #name: #primitive; #rows }));
        quote!(#header #open pub enum #name { #(#variants,)* #catch_all })
    }

    /// Each variant holds how it was spelt, so that it is written back as it came.
    pub(super) fn protobuf_enum(&mut self, id: DefId, [names, numbers]: [&Enum; 2]) -> TokenStream {
        let (name, members, other, other_number) = (self.name(id), self.members(id), ident(OTHER), ident(OTHER_NUMBER));
        let header = self.header(id, &["Debug", "Clone", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"], true);
        let texts = names.values.iter().map(|(name, _)| name.as_str().unwrap_or_default());
        let numbers = numbers.values.iter().map(|(number, _)| Literal::i64_unsuffixed(number.as_i64().unwrap_or(0)));
        self.appendix.push(quote! {
            event_contracts::generated::protobuf_enum! { #name; #(#members = #texts | #numbers;)* }
        });
        let docs = names.values.iter().map(|(_, notes)| docs::notes(notes, None));
        let [name_docs, number_docs] = ["name", "number"]
            .map(|form| docs::markdown(&format!("A {form} that this version of the contract does not list.")));
        let skip = self.serde_attribute([quote!(skip)]);
        quote! {
            #header
            #[non_exhaustive]
            pub enum #name {
                #(#docs #members(event_contracts::Spelling),)*
                #name_docs #skip #other(event_contracts::Unlisted),
                #number_docs #skip #other_number(event_contracts::Unlisted<i64>),
            }
        }
    }

    pub(super) fn union(&mut self, id: DefId, union: &Union) -> TokenStream {
        let (name, members, other) = (self.name(id), self.members(id), ident(OTHER));
        let is_hidden = |ty| self.is_hidden(id, ty);
        let hides_something = union.variants.iter().any(|variant| is_hidden(&variant.ty));
        let header = self.header(id, derives(hides_something), true);
        let variants: Vec<_> = union
            .variants
            .iter()
            .zip(&members)
            .map(|(variant, member)| {
                let (docs, ty) = (docs::notes(&variant.notes, None), self.held_type(id, &variant.ty));
                let key = union.json_form.as_ref().map(|_| variant.key());
                let rename = self.serde_attribute(key.map(|key| quote!(rename = #key)));
                quote!(#docs #rename #member(#ty))
            })
            .collect_vec();
        let debug = hides_something.then(|| {
            let hidden = union.variants.iter().map(|variant| is_hidden(&variant.ty));
            let arms = members
                .iter()
                .zip(hidden)
                .chain(union.is_open().then_some((&other, self.model[id].notes.sensitive)))
                .map(|(member, is_hidden)| {
                    let (label, value) = (member.to_string(), shown(quote!(_value), is_hidden));
                    quote!(Self::#member(_value) => f.debug_tuple(#label).field(#value).finish())
                });
            debug_impl(&name, quote!(match self { #(#arms,)* }))
        });

        let mut rows = TokenStream::new();
        for (variant, member) in union.variants.iter().zip(&members) {
            let row = self.tables.variant(id, union, variant);
            let kind = row.json_type.map_or_else(|| quote!(Any), |ty| rules::expression(&ty));
            let (adapter, tags, rules) = (self.adapter(&variant.ty), rules::stated(&row.tags), self.rules(&row.rules));
            rows.extend(quote!(#member #adapter: #kind #tags [#(#rules),*];));
        }
        let catch_all = union.is_open().then(|| {
            let common =
                union.common.as_ref().map_or_else(|| quote!(event_contracts::Value), |common| self.rust_type(common));
            rows.extend(quote!(.. #other: #common;));
            let docs = docs::markdown("An object with a tag that this version of the contract does not list.");
            quote!(#docs #other(event_contracts::UnknownVariant))
        });
        let open = (!union.closed).then(|| quote!(#[non_exhaustive]));
        let (tag, narrowed_by) = (union.tag.iter(), union.narrowed_by.iter());
        let (keys, values): (Vec<_>, Vec<_>) =
            union.joint_tags.iter().map(|(key, own)| (key, rules::stated(own))).unzip();
        let table = quote! {
            event_contracts::generated::union! {
                #name #(by #tag)* #(narrowed by #narrowed_by)* #(with #keys #values)*; #rows
            }
        };
        #[cfg(feature = "avro")]
        let table = if union.json_form.is_some() { self.keyed_union(id, union) } else { table };
        self.appendix.push(quote!(#table #debug));
        // Each variant writes its own tag, so serde must add none.
        self.conversions(id, union);
        let untagged = self.serde_attribute(union.json_form.is_none().then(|| quote!(untagged)));
        quote! {
            #header
            #untagged
            #open
            pub enum #name { #(#variants,)* #catch_all }
        }
    }
}
