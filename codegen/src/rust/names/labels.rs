//! The words that name the variants of a union.

use std::collections::HashMap;

use serde_json::Value;

use super::differences::{self, of_kind};
use super::ident::Case;
use super::prefixes::Prefixes;
use crate::collections::{Collect, grouped};
use crate::model::{Field, Model, Presence, Struct, Union, Variant, bare_text};

/// A longer title is a sentence.
const MAX_TITLE_WORDS: usize = 5;
/// Each round may leave a smaller group that is still alike.
const ROUNDS: usize = 4;

/// By `x-rust-name`, else by tag, else by definition, else by title, else by what the variant holds.
///
/// Only variants that would have one name are compared with each other, so a new sibling seldom renames one.
pub fn of_variants(model: &Model, union: &Union, prefixes: &Prefixes) -> Vec<String> {
    let labeller = Labeller { model, union, prefixes };
    let mut labels = union.variants.iter().map(|variant| labeller.alone(variant)).collect_vec();
    let each = |label: &dyn Fn(&Variant) -> Option<String>, group: &[&Variant]| {
        group.iter().map(|own| label(own)).collect_vec()
    };
    labeller.tell_apart(&mut labels, &|group| each(&|variant| labeller.constants(variant), group));
    labeller.tell_apart(&mut labels, &|group| each(&|variant| variant.branch.as_ref()?.definition.clone(), group));
    labeller.tell_apart(&mut labels, &|group| each(&title, group));
    for _ in 0..ROUNDS {
        labeller.tell_apart(&mut labels, &|group| {
            differences::among(model, &group.iter().map(|own| &own.ty).collect_vec())
        });
    }
    labeller.tell_apart(&mut labels, &|group| each(&|variant| variant.branch.as_ref()?.condition.clone(), group));
    for _ in 0..ROUNDS {
        labeller.tell_apart(&mut labels, &|group| {
            differences::in_rules(model, &group.iter().map(|own| &own.ty).collect_vec())
        });
    }
    // What is left is one schema in two spellings.
    let mut counts = HashMap::<_, usize>::new();
    for (label, _) in labels.iter_mut().zip(&union.variants).filter(|(_, own)| labeller.stated(own).is_none()) {
        let earlier = *counts.entry(label.clone()).and_modify(|count| *count += 1).or_default();
        match earlier {
            0 => {}
            1 => *label += " alternative",
            _ => *label += &format!(" alternative {earlier}"),
        }
    }
    labels
}

struct Labeller<'a> {
    model: &'a Model,
    union: &'a Union,
    prefixes: &'a Prefixes,
}

/// Another label, or none, for each of some variants that have the same.
type Proposal<'a> = &'a dyn Fn(&[&Variant]) -> Vec<Option<String>>;

impl Labeller<'_> {
    /// A label that nothing overrules.
    fn stated(&self, variant: &Variant) -> Option<String> {
        let is_sole = variant.branch.as_ref().is_some_and(|branch| branch.is_sole);
        let by_tag = || Some(self.prefixes.strip(&bare_text(variant.tags.first()?)).to_owned());
        variant.notes.rust_name.clone().filter(|_| is_sole).or_else(by_tag)
    }

    fn alone(&self, variant: &Variant) -> String {
        let branch = variant.branch.as_ref().filter(|branch| branch.is_sole);
        let object = self.model.as_struct(&variant.ty).filter(|_| branch.is_some());
        let of_object = |object| {
            let by_definition = || branch?.definition.clone();
            self.constants(variant)
                .or_else(by_definition)
                .or_else(|| title(variant))
                .or_else(|| self.first_keys(object))
        };
        self.stated(variant)
            .or_else(|| branch?.referred.clone())
            .or_else(|| of_object(object?))
            .unwrap_or_else(|| of_kind(self.model, &variant.ty.kind).to_owned())
    }

    /// The constants that act as a variant's tag in a union that has no one tag for all.
    fn constants(&self, variant: &Variant) -> Option<String> {
        let object = self.model.as_struct(&variant.ty)?;

        let word = |key: &String| match self.model.only_value(&object.field(key)?.ty)? {
            Value::String(text) => Some(self.prefixes.strip(&text).to_owned()),
            other => Some(format!("{key} {other}")),
        };
        if !self.union.joint_tags.is_empty() {
            let words = self.union.joint_tags.iter().map(|(key, _)| word(key));
            return Some(words.collect_all()?.join(" "));
        }
        self.union.narrowed_by.as_ref().and_then(word)
    }

    /// The first fields that an object requires beyond the common ones, or else the first that it declares.
    fn first_keys(&self, object: &Struct) -> Option<String> {
        let common = self.union.common.as_ref().and_then(|common| self.model.as_struct(common));
        let in_common = |field: &Field| common.and_then(|common| common.field(&field.name));
        let required = object.fields.iter().filter(|field| {
            field.presence == Presence::Required
                && in_common(field).is_none_or(|shared| shared.presence != Presence::Required)
        });
        let words = required.take(3).map(|field| field.name.as_str()).collect_vec();
        let first_own =
            || object.fields.iter().find(|field| in_common(field).is_none()).map(|field| field.name.clone());
        Some(words.join(" ")).filter(|words| !words.is_empty()).or_else(first_own)
    }

    /// Gives the variants that share a name what is proposed for them, unless another variant has that name.
    fn tell_apart(&self, labels: &mut [String], propose: Proposal) {
        let groups = grouped(labels.iter().enumerate().map(|(at, label)| (Case::Variant.of(label), at)).collect_vec());
        let mut taken = groups.iter().map(|(name, _)| name.clone()).collect_set();
        for (_, group) in groups.iter().filter(|(_, group)| group.len() > 1) {
            let variants = group.iter().map(|&at| &self.union.variants[at]).collect_vec();
            let proposed = propose(&variants);
            if proposed.iter().all(|own| *own == proposed[0]) {
                continue;
            }
            let movable = group.iter().zip(variants).zip(proposed).filter(|((_, own), _)| self.stated(own).is_none());
            for ((&at, _), label) in movable {
                let is_free = |label: &String| !taken.contains(&Case::Variant.of(label));
                let longer = label.iter().map(|label| format!("{} {label}", labels[at]));
                if let Some(label) = label.iter().cloned().chain(longer).find(is_free) {
                    labels[at] = label;
                }
            }
            taken.extend(group.iter().map(|&at| Case::Variant.of(&labels[at])));
        }
    }
}

fn title(variant: &Variant) -> Option<String> {
    let title = variant.branch.as_ref()?.title.clone();
    title.filter(|title| title.contains(char::is_alphabetic) && title.split_whitespace().count() <= MAX_TITLE_WORDS)
}
