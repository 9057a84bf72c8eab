//! All the schemas that apply to one value, with `$ref` and `allOf` taken in.

use std::collections::HashSet;
use std::ops::Range;

use super::origins::Anchor;
use super::{Lowering, notes};
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::input::json_schema::normalize::properties_come_first;
use crate::input::references::{Schema, circular, is_metaschema, local_reference};
use crate::input::source::{MAX_NESTING, Member, Node};
use crate::model::Notes;
use crate::model::schema::keywords::{self, REFERENCES};

pub const UNIONS: [&str; 2] = ["oneOf", "anyOf"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Part {
    pub schema: Schema,
    /// Whether `null` passes this part whatever it says, by `nullable` or a union with `null`.
    pub admits_null: bool,
    /// What has become of its `oneOf` and its `anyOf`.
    pub unions: [UnionState; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum UnionState {
    /// There is none, or it needs nothing more.
    Settled,
    Pending,
    /// One of its branches is among the parts.
    Chosen,
    /// It becomes a rule.
    Checked,
}

#[derive(Clone)]
pub struct Conjunction {
    /// The schemas that constrain the value, in the order of their fields.
    pub parts: Vec<Part>,
    /// Every schema that was met, outermost first, for what they say beside constraints.
    pub met: Vec<Node>,
    pub seen: HashSet<Node>,
    /// The schemas that could name the type, innermost first, with the parts that each brought.
    pub wholes: Vec<(Node, Range<usize>)>,
    /// Where the value is declared, which names a type that no one schema covers.
    pub place: Node,
    /// The union branches that were chosen on the way here.
    pub branches: Vec<Node>,
}

impl Conjunction {
    pub fn at(place: Node) -> Self {
        let (parts, met, wholes, branches) = Default::default();
        Self { parts, met, seen: HashSet::new(), wholes, place, branches }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> + Clone {
        self.parts.iter().map(|part| &part.schema.node)
    }

    pub fn has_any(&self, keywords: &[&str]) -> bool {
        self.nodes().any(|node| has_any(node, keywords))
    }

    /// Whether a union or a discriminator splits it into alternatives.
    pub fn has_choices(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.unions.contains(&UnionState::Pending) || part.schema.node.has("discriminator"))
    }

    pub fn is_closed(&self) -> bool {
        self.met.iter().any(|node| node.flag("x-closed"))
    }

    pub fn has_met(&self, node: &Node) -> bool {
        self.seen.contains(node)
    }

    /// The innermost schema that brought every part that `matters`, so that a type that many places
    /// share is named after its own definition.
    pub fn anchor(&self, matters: impl Fn(&Part) -> bool) -> Anchor {
        let at = (0..self.parts.len()).filter(|&at| matters(&self.parts[at])).collect_vec();
        let covers = |range: &Range<usize>| !at.is_empty() && at.iter().all(|at| range.contains(at));
        let node = self.wholes.iter().find(|(_, range)| covers(range)).map_or(&self.place, |(node, _)| node);
        Anchor { node: node.clone(), parts: at.iter().map(|&at| self.parts[at].schema.node.clone()).collect_vec() }
    }

    /// The union that this refers to, if it adds nothing to that but `null`.
    pub fn referred_union_or_null(&self) -> Option<Schema> {
        let says_more = |part: &Part| {
            let is_own = |key: &str| {
                keywords::constrains(key) && !matches!(key, "nullable" | "$ref" | "allOf") && !UNIONS.contains(&key)
            };
            part.unions.contains(&UnionState::Pending) || part.schema.node.members().iter().any(|own| is_own(&own.key))
        };
        let first = self.parts.iter().find(|part| says_more(part)).filter(|_| self.has_choices())?;
        let (node, admits_null) =
            (self.anchor(says_more).node, self.parts.iter().all(|part| part.admits_null || !says_more(part)));
        (admits_null && node != self.place).then(|| first.schema.to(&node))
    }

    pub fn notes(&self) -> Notes {
        notes::of_all(&self.place, &self.met)
    }
}

pub fn has_any(node: &Node, keywords: &[&str]) -> bool {
    node.members().iter().any(|member| keywords.contains(&member.key.as_str()))
}

fn is_only_null(branch: &Node) -> bool {
    let is_null = |member: &Member| match member.key.as_str() {
        "type" => keywords::type_names(&member.value).all(|name| name == "null"),
        "const" => member.value.is_null(),
        "enum" => member.value.items().iter().all(Node::is_null),
        _ => false,
    };
    branch.members().iter().any(is_null) && !keywords::is_nullable(branch)
}

/// The one branch of a union whose others only allow `null`.
fn nullable_branch<'n>(schema: &'n Node, keyword: &str) -> Option<&'n Node> {
    let branches = schema.items_of(keyword);
    let mut others = branches.iter().filter(|branch| !is_only_null(branch));
    others.next().filter(|_| branches.len() > 1 && others.next().is_none())
}

impl Lowering<'_> {
    /// Adds a schema that can give its name to a type.
    pub(super) fn take_in(&mut self, all: &mut Conjunction, schema: &Schema, admits_null: bool) {
        let start = all.parts.len();
        self.expand(all, schema, admits_null);
        all.wholes.push((schema.node.clone(), start..all.parts.len()));
    }

    fn expand(&mut self, all: &mut Conjunction, schema: &Schema, admits_null: bool) {
        if self.expanding.contains(&schema.node) {
            return self.resolver.report.push(circular(&schema.node));
        }
        if self.expanding.len() >= MAX_NESTING {
            let error = Diagnostic::error(format!("a chain of references is longer than the limit of {MAX_NESTING}"));
            return self.resolver.report.push(error.at(schema.node.span));
        }
        if !self.spend(1, &schema.node) || !all.seen.insert(schema.node.clone()) {
            return;
        }
        let schema = self.resolver.enter(schema);
        let node = &schema.node;
        all.met.push(node.clone());

        let (mut constrains, mut composes, mut admits_null) = (node.as_bool() == Some(false), false, admits_null);
        for Member { key, value, .. } in node.members() {
            match key.as_str() {
                "nullable" | "x-nullable" => admits_null |= value.as_bool() == Some(true),
                "$ref" if value.as_str().is_some_and(is_metaschema) => constrains = true,
                "$ref" | "$dynamicRef" | "$recursiveRef" | "allOf" => composes = true,
                "oneOf" | "anyOf" => (constrains, composes) = (true, true),
                key => constrains |= keywords::constrains(key),
            }
        }
        let mut own = Part { schema: schema.clone(), admits_null, unions: [UnionState::Settled; 2] };
        if !composes {
            return all.parts.extend(constrains.then_some(own));
        }
        let is_reference = self.resolver.hides_siblings(node);
        let nullable = UNIONS.map(|keyword| nullable_branch(node, keyword).filter(|_| !is_reference));
        own.unions = [0, 1].map(|at| {
            if node.has(UNIONS[at]) && nullable[at].is_none() { UnionState::Pending } else { UnionState::Settled }
        });
        let mut own = (constrains && !is_reference).then_some(own);
        if properties_come_first(node) {
            all.parts.extend(own.take());
        }
        self.expanding.push(node.clone());
        for keyword in REFERENCES.into_iter().filter(|keyword| local_reference(node, keyword).is_some()) {
            if let Some(target) = self.resolver.follow(&schema, keyword) {
                self.borrowed.extend((target.node.span.file != node.span.file).then(|| target.clone()));
                self.take_in(all, &target, admits_null);
            }
        }
        for member in node.items_of("allOf").iter().filter(|_| !is_reference) {
            self.expand(all, &schema.to(member), admits_null);
        }
        for branch in nullable.into_iter().flatten() {
            self.expand(all, &schema.to(branch), true);
        }
        self.expanding.pop();
        all.parts.extend(own);
    }
}
