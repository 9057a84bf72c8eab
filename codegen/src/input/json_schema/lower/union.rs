//! One type for all that a conjunction's alternatives allow: a union only where it takes several.

use std::collections::{HashMap, HashSet};

use super::conjunction::{Conjunction, UNIONS, UnionState, has_any};
use super::origins::{referred_name, simple_name};
use super::values::{Allowed, Listed};
use super::{Lowering, notes};
use crate::collections::{Collect, grouped};
use crate::input::references::Schema;
use crate::input::source::{Member, Node, Step};
use crate::model::schema::keywords::{self, discriminator};
use crate::model::{
    Annotation, Body, Branch, JsonType, Kind, Notes, Rule, Spelling, Type, Union, Variant, bare_text, remove_prose,
};

/// The variants found so far.
#[derive(Default)]
struct Gathered {
    variants: Vec<Candidate>,
    nullable: bool,
    /// The variants that were merged into another, and those others, as each was alone.
    merged: Vec<(usize, Type)>,
}

/// A variant, with the branches that were chosen on the way to it.
struct Candidate {
    ty: Type,
    branches: Vec<Node>,
    notes: Notes,
}

impl Lowering<'_> {
    pub(super) fn unite(&mut self, all: &Conjunction) -> Type {
        let mut gathered = Gathered::default();
        if all.has_choices() {
            self.gather_alternatives(all, &mut gathered);
        } else {
            let allowed = self.allowed(all);
            self.gather(all, &allowed, &mut gathered);
        }
        self.join(gathered, all)
    }

    /// The alternatives that only list values make one enum, which can describe each of them.
    fn gather_alternatives(&mut self, all: &Conjunction, gathered: &mut Gathered) {
        let alternatives = self.alternatives(all);
        let allowed = alternatives.iter().map(|alternative| self.allowed(alternative)).collect_vec();
        let mut lists = Vec::new();
        for (alternative, allowed) in alternatives.iter().zip(&allowed) {
            let listed =
                allowed.listed.as_ref().filter(|listed| listed.values.iter().any(|(value, _)| !value.is_null()));
            lists.push(listed.filter(|_| self.rules(alternative, None) == self.rules(all, None)));
        }
        let is_enum = match &alternatives[..] {
            [only] => lists[0].is_some() && !only.branches.is_empty(),
            _ => lists.iter().flatten().count() > 1,
        };
        let (mut values, mut seen) = (Vec::new(), HashSet::new());
        for ((alternative, allowed), list) in alternatives.iter().zip(&allowed).zip(lists) {
            let Some(own) = list.filter(|_| is_enum) else {
                self.gather(alternative, allowed, gathered);
                continue;
            };
            let described = self.own_notes(alternative).filter(|_| own.values.len() == 1);
            for (value, plain) in own.values.iter().filter(|(value, _)| seen.insert(value)) {
                values.push((value.clone(), described.as_ref().unwrap_or(plain).clone()));
            }
        }
        if is_enum {
            let listed = Listed { values, closed: all.is_closed() };
            self.gather(
                all,
                &Allowed { types: Some(listed.types()), is_integer: false, listed: Some(listed) },
                gathered,
            );
        }
    }

    /// The type of a value that satisfies any of `choices`, which is not empty.
    pub(super) fn lower_any_of(&mut self, choices: &[Schema]) -> (Type, Notes) {
        let lowered =
            choices.iter().map(|choice| self.lower_with_notes(std::slice::from_ref(choice), None)).collect_vec();
        let mut gathered = Gathered::default();
        for ((ty, notes), choice) in lowered.iter().zip(choices) {
            gathered.nullable |= ty.nullable || ty.kind == Kind::Null;
            let ty = Type { nullable: false, ..ty.clone() };
            gathered.add(Candidate { ty, branches: vec![choice.node.clone()], notes: notes.clone() });
        }
        let all = Conjunction::at(choices[0].node.clone());
        (self.join(gathered, &all), lowered[0].1.clone())
    }

    fn gather(&mut self, all: &Conjunction, allowed: &Allowed, gathered: &mut Gathered) {
        let types: Vec<_> = match &allowed.types {
            Some(types)
                if types.len() < JsonType::ALL.len()
                    || allowed.is_integer
                    || all.has_any(&["properties", "items", "enum"]) =>
            {
                types.iter().copied().map(Some).collect_vec()
            }
            _ => vec![None],
        };
        for json_type in types {
            let listed = allowed.listed.as_ref();
            let ty = match (json_type, listed) {
                (Some(JsonType::Null), _) => {
                    gathered.nullable |= self.spares_null(all);
                    continue;
                }
                (Some(json_type), Some(listed)) => self.enumeration(all, json_type, listed),
                (Some(JsonType::Object), None) => self.object(all),
                (Some(JsonType::Array), None) => self.array(all),
                (scalar, _) => self.scalar(all, scalar, allowed.is_integer),
            };
            let notes = self.own_notes(all).unwrap_or_else(|| Notes::at(all.place.span));
            let ty = match all.branches.is_empty() {
                true => ty,
                false => {
                    let (sensitive, annotations) = (all.notes().sensitive, notes::annotations(self.resolver, &all.met));
                    Type { sensitive: sensitive || ty.sensitive, annotations, ..self.customised_branch(ty, all) }
                }
            };
            gathered.add(Candidate { ty, branches: all.branches.clone(), notes });
        }
    }

    fn join(&mut self, Gathered { mut variants, nullable, merged }: Gathered, all: &Conjunction) -> Type {
        for (at, parts) in grouped(merged) {
            variants[at].ty.annotations.extend(partial_meanings(&parts));
        }
        self.share_sensitivity(&mut variants);
        // A variant that takes anything leaves nothing for the others to say.
        if variants.iter().any(|variant| variant.ty.kind == Kind::Any && variant.ty.rules.is_empty()) {
            let sensitive = variants.iter().any(|variant| variant.ty.sensitive);
            return Type { sensitive, ..Type::of(Kind::Any) };
        }
        let ty = match &variants[..] {
            [] if nullable => return Type::of(Kind::Null),
            [] => return Type::never(),
            [only] if !self.is_sole_tagged_variant(only, all) => variants.remove(0).ty,
            _ => self.union_of(variants, all),
        };
        if nullable { or_null(ty) } else { ty }
    }

    fn union_of(&mut self, mut variants: Vec<Candidate>, all: &Conjunction) -> Type {
        // No message is ever read as a variant that repeats an earlier one.
        let mut written = HashSet::new();
        variants.retain(|Candidate { ty, branches, .. }| {
            let text = |branch: &Node| {
                let mut schema = branch.to_value();
                remove_prose(&mut schema);
                (branch.parent(), branch.str_of("title").map(str::to_owned), schema)
            };
            written.insert((branches.iter().map(text).collect_vec(), self.model.json_type(ty))) || branches.is_empty()
        });
        let says_more =
            |node: &Node| node.members().iter().any(|member| member.key != "type" && keywords::constrains(&member.key));
        let anchor = all.anchor(|part| !all.has_choices() || says_more(&part.schema.node));
        let common = self.common_part(all);
        // A variant that is declared at the union's own place needs another name.
        for variant in &variants {
            if let Some((id, json_type)) = variant.ty.named().zip(self.model.json_type(&variant.ty))
                && self.anchors[id.0].node == anchor.node
                && self.model[id].origin.role.is_empty()
            {
                self.model[id].origin.role = json_type.name();
            }
        }
        let tag = all.nodes().find_map(discriminator).map(str::to_owned);
        let mut counts = HashMap::<_, usize>::new();
        variants.iter().for_each(|variant| *counts.entry(variant.branches.clone()).or_default() += 1);
        let mut users = HashMap::<_, usize>::new();
        variants
            .iter()
            .flat_map(|variant| &variant.branches)
            .for_each(|node| *users.entry(node.clone()).or_default() += 1);
        let variant = |Candidate { ty, branches, notes }| Variant {
            ty,
            tags: Vec::new(),
            branch: self.branch(&branches, counts[&branches] == 1, &users),
            notes,
        };
        let variants = variants.into_iter().map(variant).collect_vec();
        let union = Union {
            variants,
            tag,
            narrowed_by: None,
            joint_tags: Vec::new(),
            closed: all.is_closed(),
            common,
            json_form: None,
        };
        self.intern(Body::Union(union), anchor)
    }

    /// `users` has how many variants each branch gives.
    fn branch(&mut self, chosen: &[Node], is_sole: bool, users: &HashMap<Node, usize>) -> Option<Branch> {
        let (node, subtype) = (chosen.last()?, chosen.iter().find(|node| self.subtype_schemas.contains(node)));
        let own = || chosen.iter().rev().filter(|node| users[node] == 1);
        let definition = |node: &Node| match node.items_of("allOf") {
            _ if self.subtype_schemas.contains(node) => node.key().map(|key| simple_name(&key).to_owned()),
            [only] if !node.has("properties") => only.str_of("$ref").and_then(referred_name),
            _ => node.str_of("$ref").and_then(referred_name),
        };
        Some(Branch {
            definition: own().find_map(definition),
            title: own().find_map(|node| node.str_of("title")).map(str::to_owned),
            condition: condition(node),
            id: self.origins.branch(node),
            span: node.span,
            is_sole,
            referred: node.str_of("$ref").and_then(referred_name),
            subtype: subtype.map(|node| self.normalizer.whole(self.resolver, &Schema::new(node.clone()))),
        })
    }

    /// What the chosen branch says of itself.
    fn own_notes(&mut self, all: &Conjunction) -> Option<Notes> {
        let branch = all.branches.last()?;
        Some(Notes {
            annotations: notes::annotations(self.resolver, std::slice::from_ref(branch)),
            ..notes::of(branch)
        })
    }

    /// A free-form variant may come to hold the sensitive fields of another.
    fn share_sensitivity(&self, variants: &mut [Candidate]) {
        let hides_something = |variant: &Candidate| {
            let parts = variant.ty.named().map_or(&[][..], |id| &self.anchors[id.0].parts);
            variant.ty.sensitive || parts.iter().chain(&variant.branches).any(notes::marks_something_sensitive)
        };
        let is_free_form = |variant: &Candidate| variant.ty.innermost().kind == Kind::Any;
        if variants.len() > 1 && variants.iter().any(is_free_form) && variants.iter().any(hides_something) {
            variants.iter_mut().for_each(|variant| variant.ty.sensitive |= is_free_form(variant));
        }
    }

    /// A `oneOf` of one tagged object is a union already, so that adding a second changes no type.
    fn is_sole_tagged_variant(&mut self, variant: &Candidate, all: &Conjunction) -> bool {
        let lists_one = all.nodes().any(|node| {
            (discriminator(node).is_some() && !variant.branches.is_empty())
                || UNIONS.iter().any(|keyword| node.items_of(keyword).len() == 1)
        });
        let parts = variant.ty.named().filter(|_| lists_one).map_or(&[][..], |id| &self.anchors[id.0].parts);
        let is_tag = |part: &Node, key: &str| {
            part.get("properties").and_then(|fields| fields.get(key)).is_some_and(|field| {
                field.has("const") || field.items_of("enum").len() == 1 || self.class_tags.contains(field)
            })
        };
        parts
            .iter()
            .any(|part| part.items_of("required").iter().filter_map(|key| key.as_str()).any(|key| is_tag(part, key)))
    }

    /// The fields that a union declares beside its branches.
    fn common_part(&mut self, all: &Conjunction) -> Option<Type> {
        if !all.has_choices() || !all.nodes().any(|node| has_any(node, &["properties", "required"])) {
            return None;
        }
        let mut common = all.clone();
        common.parts.iter_mut().for_each(|part| part.unions = [UnionState::Settled; 2]);
        Some(self.object(&common)).filter(|ty| ty.named().is_some())
    }
}

impl Gathered {
    /// Scalars of one Rust type are one variant, which must pass the rules of any of them.
    fn add(&mut self, variant: Candidate) {
        let is_scalar = !matches!(variant.ty.kind, Kind::Named(_) | Kind::List(_) | Kind::Map(_) | Kind::Custom(_));
        if variant.ty.is_never() || variant.ty.kind == Kind::Null {
            return;
        }
        let twin = self
            .variants
            .iter()
            .position(|known| known.ty.kind == variant.ty.kind && (is_scalar || known.ty.rules == variant.ty.rules));
        let Some(at) = twin else { return self.variants.push(variant) };
        let known = &mut self.variants[at].ty;
        if self.merged.iter().all(|(other, _)| *other != at) {
            self.merged.push((at, known.clone()));
        }
        self.merged.push((at, variant.ty.clone()));
        known.sensitive |= variant.ty.sensitive;
        notes::add_annotations(&mut known.annotations, variant.ty.annotations);
        known.format = known.format.take().filter(|format| Some(format) == variant.ty.format.as_ref());
        match &mut known.rules[..] {
            rules if *rules == variant.ty.rules => {}
            rules if rules.is_empty() || variant.ty.rules.is_empty() => known.rules.clear(),
            [Rule::AnyOf(choices)] => choices.push(variant.ty.rules),
            _ => known.rules = vec![Rule::AnyOf(vec![std::mem::take(&mut known.rules), variant.ty.rules])],
        }
    }
}

/// The meanings that only some of the merged scalars have, each with the values that it is for.
fn partial_meanings(parts: &[Type]) -> Vec<Annotation> {
    let mut meanings = Vec::new();
    for part in parts {
        for own in part.annotations.iter().filter(|own| keywords::gives_meaning(&own.keyword)) {
            if parts.iter().any(|other| !other.annotations.contains(own)) {
                let rules = part.rules.iter().map(Rule::summary).collect_vec().join(", ");
                meanings.push(Annotation::new(&own.keyword, format!("{} for [{rules}]", bare_text(&own.value)).into()));
            }
        }
    }
    meanings
}

/// The constant that the nearest `if` asks for, with "not" under `else`.
fn condition(node: &Node) -> Option<String> {
    let under = |node: Node| {
        let Step { parent, key, .. } = node.step()?;
        let sign = [("then", ""), ("else", "not ")].into_iter().find(|(own, _)| key.as_deref() == Some(own))?.1;
        let Member { key, value, .. } = parent.get("if")?.members_of("properties").first()?;
        let word = value.get("const").or(value.items_of("enum").first()).and_then(Node::as_str);
        Some(format!("{sign}{}", word.unwrap_or(key)))
    };
    node.ancestors().find_map(under)
}

pub fn or_null(ty: Type) -> Type {
    match ty.kind {
        Kind::Null => ty,
        Kind::Any if ty.rules.is_empty() => ty,
        Kind::Any => Type { rules: vec![Rule::AnyOf(vec![ty.rules, vec![Rule::Types(vec![JsonType::Null])]])], ..ty },
        _ => Type { nullable: true, ..ty },
    }
}
