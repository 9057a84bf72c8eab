//! Walking two versions of a type side by side, breadth first, so that recursion ends and paths are short.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use event_contracts_codegen::files::Span;
use event_contracts_codegen::input::naming;

use event_contracts_codegen::json::MAX_NESTING;
use event_contracts_codegen::model::{Annotation, Body, DefId, JsonType, Kind, Model, Notes, Rule, Type};
use serde_json::Value;

use super::candidates::is_large_union;
use crate::findings::Side::{self, New, Old};
use crate::findings::{Bump, code};
use crate::reader::Reader;
use crate::rules::ChangeRule;
use crate::shape::{self, Case, Identity, Step};

/// How many levels a trial looks down to tell how alike two variants are.
const TRIAL_DEPTH: usize = 8;

/// What all the walks over two models share.
pub struct Models<'m> {
    pub models: [&'m Model; 2],
    pub readers: [&'m Reader<'m>; 2],
    distances: RefCell<HashMap<(Pair, usize), Distance>>,
}

/// The two types at one place of a message.
#[derive(Clone, Copy)]
pub struct Position<'m> {
    pub types: [&'m Type; 2],
    /// In the new version.
    pub span: Span,
    /// The index of the hop that leads here.
    pub hop: Option<usize>,
    depth: usize,
}

/// A step into an object or an array.
pub struct Hop<'m> {
    pub holders: [Case<'m>; 2],
    /// `None` for any key of the rest.
    pub step: Option<Step>,
    pub from: Option<usize>,
}

pub struct Change<'m> {
    pub rule: ChangeRule,
    pub place: Position<'m>,
    /// The field of the object at `place` that it is about.
    pub key: Option<String>,
    /// Follows the path, as in "was removed".
    pub predicate: String,
    pub breaks: Vec<Side>,
    /// Whether only a counterexample would make it certain.
    pub is_doubtful: bool,
    pub probes: Vec<Probe<'m>>,
}

/// Where to look for a value that `writer` writes at a change's place, and the other side refuses.
#[derive(Clone)]
pub struct Probe<'m> {
    pub writer: Side,
    pub target: Target<'m>,
}

#[derive(Clone)]
pub enum Target<'m> {
    Value(Value),
    /// An object without a key.
    Lacking(Case<'m>, String),
    /// An object with this value under a key.
    Holding(Case<'m>, String, Value),
    /// A value of one of the first cases that the outlines of the second all refuse.
    Outside(Vec<Case<'m>>, Vec<Case<'m>>),
}

/// How many major and minor changes lie between two types.
pub type Distance = (usize, usize);

/// Two cases, each with the addresses of its rules, and the tag that is left out.
type Pair = ([(Identity, Vec<usize>); 2], Option<String>);

/// A definition at a place that has no rules of its own: whether it may be null there, and its annotations.
type Use<'m> = (DefId, bool, &'m [Annotation]);

pub struct Walk<'w, 'm> {
    pub models: &'w Models<'m>,
    pub changes: Vec<Change<'m>>,
    pub hops: Vec<Hop<'m>>,
    /// The definitions that stand at one place on the two sides.
    pub counterparts: Vec<[DefId; 2]>,
    /// The variants of each union that are taken for versions of each other.
    pub pairings: Vec<(Position<'m>, Vec<[Case<'m>; 2]>)>,
    /// What paths start with.
    root: &'w str,
    /// The path of the event's version field.
    pub version_path: Option<String>,
    /// Set in a trial, which is a quick walk that only measures how alike two types are. It stops at this depth.
    pub limit: Option<usize>,
    pending: VecDeque<Position<'m>>,
    visited: HashSet<Pair>,
    /// What the walks around this one have visited, and are proving.
    assumed: Vec<&'w HashSet<Pair>>,
    /// The pairs of named types that need no second comparison where they are used again.
    settled: HashSet<[Use<'m>; 2]>,
}

fn pair(cases: [&Case; 2], tag: Option<&str>) -> Pair {
    let identity = |case: &Case| {
        let rules = case.rules.iter().map(|rule| std::ptr::from_ref(*rule).addr());
        (case.identity(), rules.collect())
    };
    (cases.map(identity), tag.map(str::to_owned))
}

impl<'m> Models<'m> {
    pub fn new(models: [&'m Model; 2], readers: [&'m Reader<'m>; 2]) -> Self {
        Self { models, readers, distances: RefCell::default() }
    }
}

impl<'m> Position<'m> {
    pub fn root(types: [&'m Type; 2], span: Span) -> Self {
        Self { types, span, hop: None, depth: 0 }
    }

    /// Whether a message that readers take can be nested so deep.
    pub fn is_reachable(self) -> bool {
        self.depth <= MAX_NESTING
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }
}

impl<'m> Change<'m> {
    pub fn field(&mut self, key: &str) -> &mut Self {
        self.key = Some(key.to_owned());
        self
    }

    pub fn breaks(&mut self, sides: impl IntoIterator<Item = Side>) -> &mut Self {
        self.breaks.extend(sides);
        self
    }

    pub fn probe(&mut self, writer: Side, target: Target<'m>) -> &mut Self {
        self.probes.push(Probe { writer, target });
        self
    }

    /// Looks both ways for a value of one side's cases that the other's refuse.
    pub fn probe_both(&mut self, cases: [&[Case<'m>]; 2]) -> &mut Self {
        for writer in Side::BOTH {
            self.probe(writer, Target::Outside(cases[writer].to_vec(), cases[writer.other()].to_vec()));
        }
        self
    }
}

impl<'w, 'm> Walk<'w, 'm> {
    pub fn new(models: &'w Models<'m>, root: &'w str) -> Self {
        let (changes, hops, counterparts, pairings, version_path, limit) = Default::default();
        let (pending, visited, assumed, settled) = Default::default();
        Self {
            models,
            changes,
            hops,
            counterparts,
            pairings,
            root,
            version_path,
            limit,
            pending,
            visited,
            assumed,
            settled,
        }
    }

    /// Compares the types at `place`, and all that is inside them.
    pub fn run(&mut self, place: Position<'m>) {
        self.pending.push_back(place);
        self.finish();
    }

    fn finish(&mut self) {
        while let Some(place) = self.pending.pop_front() {
            self.types(place);
        }
    }

    pub fn report(&mut self, rule: ChangeRule, place: Position<'m>, predicate: impl Into<String>) -> &mut Change<'m> {
        let (predicate, at) = (predicate.into(), self.changes.len());
        let (breaks, probes) = Default::default();
        self.changes.push(Change { rule, place, key: None, predicate, breaks, is_doubtful: false, probes });
        &mut self.changes[at]
    }

    /// The hops that lead to a place, innermost first. Of a place that no message can reach, only the last ones.
    pub fn route(&self, place: Position<'m>) -> impl Iterator<Item = &Hop<'m>> {
        let hop = |at: Option<usize>| Some(&self.hops[at?]);
        std::iter::successors(hop(place.hop), move |inner| hop(inner.from)).take(MAX_NESTING)
    }

    pub fn path(&self, place: Position<'m>, key: Option<&str>) -> String {
        let step = |hop: &Hop| match &hop.step {
            Some(Step::Index(index)) if hop.holders.iter().all(|holder| *index >= holder.positions()) => {
                "/*".to_owned()
            }
            Some(step) => step.in_pointer(),
            None => "/*".to_owned(),
        };
        let root = format!("{}{}", self.root, if place.is_reachable() { "" } else { "/..." });
        let last = key.map(|key| Step::Key(key.to_owned()).in_pointer());
        let steps: Vec<_> = last.into_iter().chain(self.route(place).map(step)).chain([root]).collect();
        steps.into_iter().rev().collect()
    }

    /// Queues the types in one step of two holders, and gives their place.
    pub fn enter(
        &mut self,
        from: Position<'m>,
        holders: [&Case<'m>; 2],
        step: Option<Step>,
        types: [&'m Type; 2],
    ) -> Position<'m> {
        self.hops.push(Hop { holders: holders.map(Clone::clone), step, from: from.hop });
        let place = Position { types, span: from.span, hop: Some(self.hops.len() - 1), depth: from.depth + 1 };
        if self.limit.is_none_or(|limit| place.depth <= limit) {
            self.pending.push_back(place);
        }
        place
    }

    fn types(&mut self, place: Position<'m>) {
        let [old, new] = place.types;
        // Equal types have no changes, unless they name a definition, which may have changed.
        let is_plain = |ty: &Type| ty.innermost().named().is_none() && !matches!(ty.innermost().kind, Kind::Custom(_));
        let says_the_same = || old.layers().zip(new.layers()).all(|(old, new)| old.annotations == new.annotations);
        // A condition has annotations of its own.
        let has_condition = || old.layers().flat_map(|ty| &ty.rules).any(|rule| matches!(rule, Rule::Satisfies(_)));
        if is_plain(old) && old == new && !has_condition() && says_the_same() {
            return;
        }
        self.own_annotations(place);
        self.note_counterparts([old, new]);
        let model = self.models.models[New];
        let uses =
            place.types.map(|ty| Some((ty.named().filter(|_| ty.rules.is_empty())?, ty.nullable, &ty.annotations[..])));
        let uses = uses[Old].zip(uses[New]).map(<[_; 2]>::from);
        if uses.is_some_and(|uses| self.settled.contains(&uses)) || (self.limit.is_some() && is_large_union(model, new))
        {
            return;
        }
        let known = self.changes.len();
        self.compare_cases(place);
        // A change to a union, like one to a struct, is reported at its first use.
        let is_union = new.named().is_some_and(|id| matches!(model[id].body, Body::Union(_)));
        self.settled.extend(uses.filter(|_| is_union || self.changes.len() == known));
    }

    fn compare_cases(&mut self, place: Position<'m>) {
        let cases = Side::BOTH.map(|side| shape::cases(self.models.models[side], place.types[side]));
        self.json_types(place, &cases);
        for json_type in JsonType::ALL {
            let own = cases
                .each_ref()
                .map(|cases| cases.iter().filter(|case| case.json_type == json_type).cloned().collect::<Vec<_>>());
            let own = [&own[Old][..], &own[New][..]];
            if own.iter().any(|cases| cases.is_empty()) {
                continue;
            }
            if json_type < JsonType::Array || own.iter().any(|cases| cases.iter().all(|case| case.listed().is_some())) {
                let [olds, news] = own.map(|cases| Vec::from_iter(cases.iter().filter_map(|case| case.ty.named())));
                self.counterparts.extend(olds.iter().flat_map(|&old| news.iter().map(move |&new| [old, new])));
                self.scalars(place, own);
            } else {
                self.variants(place, own);
            }
        }
    }

    fn note_counterparts(&mut self, [old, new]: [&Type; 2]) {
        self.counterparts.extend(old.named().zip(new.named()).map(<[_; 2]>::from));
    }

    /// Reports the JSON types that only one side has.
    fn json_types(&mut self, place: Position<'m>, cases: &[Vec<Case<'m>>; 2]) {
        let alone = Side::BOTH.map(|side| {
            let others: BTreeSet<_> = cases[side.other()].iter().map(|case| case.json_type).collect();
            cases[side].iter().filter(|case| !others.contains(&case.json_type)).cloned().collect::<Vec<_>>()
        });
        let (rule, predicate) = match alone.iter().flatten().map(|case| case.json_type).max() {
            None => return,
            Some(JsonType::Null) if alone[Old].is_empty() => {
                (ChangeRule::NullabilityChanged, "may now be null".to_owned())
            }
            Some(JsonType::Null) => (ChangeRule::NullabilityChanged, "may no longer be null".to_owned()),
            Some(_) => (ChangeRule::TypeChanged, retyped([&cases[Old], &cases[New]])),
        };
        let change = self.report(rule, place, predicate);
        for writer in Side::BOTH.into_iter().filter(|&side| !alone[side].is_empty()) {
            change.breaks([writer.other()]).probe(writer, Target::Outside(alone[writer].clone(), Vec::new()));
        }
    }

    /// Compares two objects or two arrays, once. The values of `tag` are left out, since their union compares them.
    pub fn containers(&mut self, place: Position<'m>, cases: [&Case<'m>; 2], tag: Option<&str>) {
        let pair = pair(cases, tag);
        let is_assumed = self.assumed.iter().any(|visited| visited.contains(&pair));
        if cases.iter().all(|case| shape::is_any(case.ty)) || is_assumed || !self.visited.insert(pair) {
            return;
        }
        self.note_counterparts(cases.map(|case| case.ty));
        let place = place.at(cases[New].definition.map_or(place.span, |definition| definition.origin.span));
        if cases[Old].json_type == JsonType::Object {
            return self.objects(place, cases, tag);
        }
        self.rules(place, cases.map(std::slice::from_ref));
        for index in 0..=cases[Old].positions().max(cases[New].positions()) {
            if let [Some(old), Some(new)] = cases.map(|case| case.item(index)) {
                self.enter(place, cases, Some(Step::Index(index)), [old, new]);
            }
        }
    }

    /// The changes that `start` leads to, as far as a trial looks.
    pub fn trial(&self, place: Position<'m>, start: impl FnOnce(&mut Self, Position<'m>)) -> Vec<Change<'m>> {
        Self { limit: Some(self.levels_left(place)), ..Self::new(self.models, "") }.aside(place, start)
    }

    /// All the changes between two objects, kept out of this walk's. It assumes what this walk is proving.
    pub fn in_full(&self, place: Position<'m>, cases: [&Case<'m>; 2], tag: &str) -> Vec<Change<'m>> {
        let (limit, assumed) =
            (self.limit.map(|_| self.levels_left(place)), [&self.assumed[..], &[&self.visited]].concat());
        let walk = Walk { limit, assumed, ..Walk::new(self.models, "") };
        walk.aside(place, |walk, place| walk.containers(place, cases, Some(tag)))
    }

    fn aside(mut self, place: Position<'m>, start: impl FnOnce(&mut Self, Position<'m>)) -> Vec<Change<'m>> {
        start(&mut self, Position::root(place.types, place.span));
        self.finish();
        self.changes
    }

    fn levels_left(&self, place: Position) -> usize {
        self.limit.map_or(TRIAL_DEPTH, |limit| limit.saturating_sub(place.depth))
    }

    /// A guide for pairing variants. It may be too low; the walk itself then finds the rest.
    pub fn distance(&self, place: Position<'m>, cases: [&Case<'m>; 2]) -> Distance {
        let key = (pair(cases, None), self.levels_left(place));
        let known = self.models.distances.borrow().get(&key).copied();
        known.unwrap_or_else(|| {
            let changes = self.trial(place, |trial, place| trial.containers(place, cases, None));
            let count = |bump| changes.iter().filter(|change| change.rule.weight() == bump).count();
            *self.models.distances.borrow_mut().entry(key).or_insert((count(Bump::Major), count(Bump::Minor)))
        })
    }

    /// Compares what is said of a field, a value or a variant. `subject` tells which, if the path does not.
    pub fn notes(&mut self, place: Position<'m>, subject: &str, [old, new]: [&Notes; 2]) {
        if old.deprecated != new.deprecated {
            let now = if new.deprecated { "now" } else { "no longer" };
            self.report(ChangeRule::DeprecationChanged, place, format!("{subject}is {now} deprecated"));
        }
        if (&old.description, old.sensitive) != (&new.description, new.sensitive) {
            self.report(ChangeRule::DocsChanged, place, format!("{subject}is documented differently"));
        }
    }

    pub fn defaults(&mut self, place: Position<'m>, defaults: [Option<&Value>; 2]) {
        let major = |value: &Value| Some(naming::version(value.to_string().trim_matches('"'))?.major);
        let is_version = |path| self.version_path.as_ref() == Some(&path);
        match defaults {
            [old, new] if old == new => {}
            [None, Some(new)] => {
                self.report(ChangeRule::DefaultAdded, place, format!("now has the default {}", code(new)));
            }
            [Some(old), Some(new)]
                if major(old).is_some() && major(old) == major(new) && is_version(self.path(place, None)) => {}
            _ => {
                let stated =
                    defaults.map(|value| value.iter().map(|value| code(format!("default: {value}"))).collect());
                self.report(ChangeRule::DefaultChanged, place, replaced(stated)).breaks(Side::BOTH);
            }
        }
    }
}

/// A predicate for what only the old side states, and what only the new one does.
pub fn replaced(stated: [Vec<String>; 2]) -> String {
    match stated.map(|stated| stated.join(" and ")) {
        [old, new] if old == new => format!("changed under {new}"),
        [old, new] if old.is_empty() => format!("now has {new}"),
        [old, new] if new.is_empty() => format!("no longer has {old}"),
        [old, new] => format!("had {old}, and now has {new}"),
    }
}

pub fn retyped(cases: [&[Case]; 2]) -> String {
    let [old, new] = cases.map(|cases| {
        let name = |case: &Case| if case.is_integer() { "integer" } else { case.json_type.name() };
        let names: BTreeSet<_> = cases.iter().map(name).collect();
        match names.len() {
            0 => "forbidden".to_owned(),
            6.. => "any value".to_owned(),
            _ => Vec::from_iter(names).join(" or "),
        }
    });
    format!("was {old}, and is now {new}")
}
