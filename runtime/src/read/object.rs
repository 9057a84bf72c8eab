//! Objects with declared fields.

use std::borrow::Cow;

use super::rewrite::Rewrite;
use super::{Context, Decode, Input, Loss, Members, Sink, Token, sink};
use crate::rules::{self, Field, Inner, Kind, Node, Pattern, Rule, Rules, Subject, Tree};
use crate::{BrokenRule, Error, Map, UnknownFields, Value};

/// The wire form of a struct.
pub struct Object {
    pub(crate) fields: &'static [Field],
    pub(crate) extra: Option<Extra>,
    /// Rules for the object as a whole.
    pub rules: Rules,
    /// Whether the contract forbids the keys that it does not declare.
    is_sealed: bool,
    /// How many of the fields are required.
    required: usize,
    /// Whether no field's name needs an escape, so that names can be compared with the raw text.
    pub(super) has_plain_names: bool,
}

/// The keys that `patternProperties` or `additionalProperties` declare.
pub struct Extra {
    /// With no patterns, every key.
    pub patterns: &'static [&'static Pattern],
    pub rules: Rules,
}

impl Extra {
    pub(crate) fn declares(&self, key: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.is_match(key))
    }
}

/// Somewhere for the members of a map to go.
pub trait Entries {
    /// False if the key was there already.
    fn insert(&mut self, key: &str, input: Input<'_>) -> Result<bool, Error>;
}

impl<T: Decode> Entries for Map<T> {
    fn insert(&mut self, key: &str, input: Input<'_>) -> Result<bool, Error> {
        Ok(self.insert(key.to_owned(), T::decode(input)?).is_none())
    }
}

pub(super) fn read_entry(
    key: Cow<'_, str>,
    members: &mut dyn Members<'_>,
    context: Context<'_>,
    entries: &mut dyn Entries,
) -> Result<(), Error> {
    let mut is_new = true;
    let read = members.value(context, &mut sink(|input| entries.insert(&key, input).map(|new| is_new = new)));
    let read = if is_new { read } else { Err(Error::repeated_here()) };
    read.map_err(|error| rules::under_key(context.rules, &key, error))
}

/// Where the members of an object go that fill no field.
struct Targets<'t> {
    extra: Option<&'t mut dyn Entries>,
    unknown: Option<&'t mut UnknownFields>,
    /// The object itself, where it has rules as a whole.
    whole: Option<Node<'t>>,
}

/// How far the fields of an object have been read.
pub(crate) struct Progress<'p, 's> {
    pub sinks: &'p mut [&'s mut dyn Sink],
    seen: &'p mut [Seen],
    /// The field after the last one. Producers mostly write fields in the contract's order, leaving some out.
    pub likely: usize,
    /// How many required fields are filled.
    required: usize,
}

impl Progress<'_, '_> {
    /// Notes that the field at a position is read next, and gives its sink.
    #[inline(always)]
    pub fn enter(&mut self, at: usize, field: &Field) -> Result<&mut dyn Sink, Error> {
        if std::mem::replace(&mut self.seen[at], Seen::Yes) != Seen::No {
            return Err(Error::repeated(field.name));
        }
        (self.likely, self.required) = (at + 1, self.required + usize::from(field.required));
        Ok(self.sinks[at])
    }
}

impl Object {
    pub const fn new(fields: &'static [Field], extra: Option<Extra>, rules: Rules) -> Self {
        let (mut rest, mut required, mut has_plain_names) = (fields, 0, true);
        while let [field, others @ ..] = rest {
            let mut name = field.name.as_bytes();
            while let [byte, others @ ..] = name {
                (name, has_plain_names) = (others, has_plain_names && !matches!(*byte, b'\\' | b'"' | ..b' '));
            }
            (rest, required) = (others, required + field.required as usize);
        }
        Self { fields, extra, rules, is_sealed: false, required, has_plain_names }
    }

    pub const fn sealed(self) -> Self {
        Self { is_sealed: true, ..self }
    }

    /// The table of a `Money`. It is built for each value that is read, so it skips the scan in [`Self::new`].
    pub(super) fn of_money(fields: &'static [Field; 2], is_sealed: bool) -> Self {
        Self { fields, extra: None, rules: &[], is_sealed, required: 2, has_plain_names: true }
    }

    /// Fills a sink for each field. Unless it fails, those of the required fields are all full.
    pub fn read<'t>(
        &self,
        input: Input<'_>,
        sinks: &'t mut [&mut dyn Sink],
        extra: Option<&'t mut dyn Entries>,
        unknown: Option<&'t mut UnknownFields>,
    ) -> Result<(), Error> {
        let context = input.context;
        let targets = &mut Targets { extra, unknown, whole: None };
        match input.token {
            Token::Object(members) if self.rules.is_empty() => self.read_members(members, context, sinks, targets),
            _ => self.read_held(input, sinks, targets),
        }
    }

    #[inline(never)]
    fn read_held(&self, input: Input<'_>, sinks: &mut [&mut dyn Sink], targets: &mut Targets<'_>) -> Result<(), Error> {
        let read = |input: Input<'_>| {
            let context = input.context;
            let targets = &mut Targets {
                extra: targets.extra.as_deref_mut().map(|extra| extra as _),
                unknown: targets.unknown.as_deref_mut(),
                whole: if let Token::Ready(Subject::Whole(object)) = input.token { Some(object) } else { None },
            };
            input.with_members(&mut |members| self.read_members(members, context, sinks, targets))
        };
        input.under(self.rules, &mut sink(read))
    }

    /// The first field from `likely` on, or else before it, for whose name `matches` gives something.
    #[inline(always)]
    pub(super) fn find<T>(&self, likely: usize, matches: impl Fn(&str) -> Option<T>) -> Option<(usize, &Field, T)> {
        let (mut at, mut end, mut has_wrapped) = (likely, usize::MAX, false);
        loop {
            while let Some(field) = self.fields.get(at).filter(|_| at < end) {
                if let Some(found) = matches(field.name) {
                    return Some((at, field, found));
                }
                at += 1;
            }
            if std::mem::replace(&mut has_wrapped, true) {
                return None;
            }
            (at, end) = (0, likely);
        }
    }

    #[inline(always)]
    fn read_members(
        &self,
        members: &mut dyn Members<'_>,
        context: Context<'_>,
        sinks: &mut [&mut dyn Sink],
        targets: &mut Targets<'_>,
    ) -> Result<(), Error> {
        let (mut usual, mut large) = ([Seen::No; 32], Vec::new());
        let seen = usual.get_mut(..self.fields.len()).unwrap_or_else(|| {
            large.resize(self.fields.len(), Seen::No);
            &mut large
        });
        let progress = &mut Progress { sinks, seen, likely: 0, required: 0 };
        context.descend(|| {
            while !members.read_usual(self, context.state, progress)?
                && self.read_member(members, context, progress, targets)?
            {}
            if progress.required == self.required { Ok(()) } else { self.fill_defaults(context, progress) }
        })
    }

    /// Reads the next member, whatever it is. False at the end.
    #[inline(never)]
    fn read_member(
        &self,
        members: &mut dyn Members<'_>,
        context: Context<'_>,
        progress: &mut Progress<'_, '_>,
        targets: &mut Targets<'_>,
    ) -> Result<bool, Error> {
        let Some(key) = members.key()? else { return Ok(false) };
        let found = self.find(progress.likely, |name| is_same(name, key.as_bytes()).then_some(()));
        if context.state.declared.is_some() {
            members.note_declared(found.is_some());
        }
        let Some((at, field, ())) = found else {
            return self.read_undeclared(key, members, context, targets).map(|()| true);
        };
        let (sink, context) = (progress.enter(at, field)?, context.with(field.rules));
        let is_filled = if field.is_lenient() {
            self.read_leniently(field, sink, members, context, targets)
        } else {
            members.value(context, sink).map(|()| true)
        };
        if !is_filled.map_err(|error| field.locate(error))? {
            (progress.seen[at], progress.required) = (Seen::KeyOnly, progress.required - usize::from(field.required));
        }
        Ok(true)
    }

    #[inline(never)]
    fn read_undeclared(
        &self,
        key: Cow<'_, str>,
        members: &mut dyn Members<'_>,
        context: Context<'_>,
        targets: &mut Targets<'_>,
    ) -> Result<(), Error> {
        if let (Some(declared), Some(entries)) = (&self.extra, &mut targets.extra)
            && declared.declares(&key)
        {
            return read_entry(key, members, context.with(declared.rules), *entries);
        }
        if self.is_sealed && context.state.is_strict {
            return Err(rules::under_key(self.unknown_rules(), &key, forbidden()));
        }
        context.note_unknown();
        match &mut targets.unknown {
            Some(unknown) => read_entry(key, members, context.with(self.unknown_rules()), &mut unknown.0),
            None => {
                context.note_rewrite(|| Rewrite::RemoveKey(key.into_owned()));
                members.skip().map(|()| context.note_loss(Loss::Fields))
            }
        }
    }

    /// The rules for unknown keys. In a sensitive map, they are sensitive too.
    pub(crate) fn unknown_rules(&self) -> Rules {
        const SENSITIVE: Rules = &[Rule::Inner(Inner::Sensitive)];
        if self.extra.as_ref().is_some_and(|extra| rules::is_sensitive(extra.rules)) { SENSITIVE } else { &[] }
    }

    #[inline(never)]
    fn fill_defaults(&self, context: Context<'_>, progress: &mut Progress<'_, '_>) -> Result<(), Error> {
        for (at, field) in self.fields.iter().enumerate() {
            if field.required && progress.seen[at] != Seen::Yes {
                match field.default.map(|json| context.fill_default(field, json, progress.sinks[at])) {
                    Some(Ok(())) => {}
                    Some(Err(error)) if error.is_too_deep() => return Err(error),
                    _ => return Err(Error::missing(field.name)),
                }
            }
        }
        Ok(())
    }

    /// Reads a field that may be there and yet stay empty. True if it is filled.
    #[inline(never)]
    fn read_leniently(
        &self,
        field: &Field,
        target: &mut dyn Sink,
        members: &mut dyn Members<'_>,
        context: Context<'_>,
        targets: &mut Targets<'_>,
    ) -> Result<bool, Error> {
        let mut is_filled = false;
        if field.forbidden && context.state.is_strict {
            return Err(forbidden());
        }
        let lenient = |input: Input<'_>| {
            if field.null_as_absent && input.is_null() {
                context.note_leniency(|| Rewrite::Remove);
                Ok(())
            } else if field.conditional {
                input.with_subject(|value| self.read_conditional(field, target, value, context, targets))
            } else {
                input.under(field.rules, target).map(|()| is_filled = true)
            }
        };
        members.value(context.with(&[]), &mut sink(lenient))?;
        Ok(is_filled)
    }

    /// While its branch does not apply, a conditional field may hold anything. That is kept as an unknown field.
    fn read_conditional(
        &self,
        field: &Field,
        target: &mut dyn Sink,
        value: Subject<'_>,
        context: Context<'_>,
        targets: &mut Targets<'_>,
    ) -> Result<(), Error> {
        let (name, checkpoint) = (field.name, context.state.checkpoint());
        let mut is_filled = false;
        let mut target = sink(|input| target.fill(input).map(|()| is_filled = true));
        // A filled field cannot be emptied, so rules that are usually checked after the read are checked first.
        let as_sent = if value.kind() >= Kind::Array && rules::are_as_meant(context.rules) {
            rules::check(context.rules, value)
        } else {
            Ok(())
        };
        let Err(error) = as_sent.and_then(|()| context.feed_subject(value, &mut target)) else { return Ok(()) };
        drop(target);
        let is_final = is_filled
            || error.is_too_deep()
            || (error.is_unfit() && targets.whole.is_some_and(|object| self.depends_on(name, object)));
        let Some(unknown) = targets.unknown.as_deref_mut().filter(|_| !is_final) else { return Err(error) };
        context.state.restore(checkpoint);
        unknown
            .0
            .insert(name.to_owned(), Value::decode(Input { token: Token::Ready(value), context: context.with(&[]) })?);
        Ok(())
    }

    /// Whether a branch that requires `key`, or gives it a type, applies to `object`.
    #[cold]
    fn depends_on(&self, key: &str, object: Node<'_>) -> bool {
        for other in [Some(Subject::Null), Some(Subject::Bool(false)), None] {
            let (mut changed, mut members, mut len) = (Tree::new(), object.children(), 0);
            let position = changed.open();
            while let Some((own, value)) = members.next_member() {
                if let Some(value) = if own.text() == key { other } else { Some(value.subject()) } {
                    changed.push_text(own.text());
                    changed.push(value);
                    len += 1;
                }
            }
            changed.close_object(position, len);
            if rules::check(self.rules, changed.root().subject()).is_err() {
                return true;
            }
        }
        false
    }
}

#[cold]
fn forbidden() -> Error {
    Error::new(BrokenRule::AdditionalProperties, "only the fields that the contract allows")
}

/// `a == b` without a call for the lengths that most keys have.
#[inline(always)]
pub(super) fn is_same(a: &str, b: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>().copied() == b.first_chunk().copied()
            && a.last_chunk::<N>().copied() == b.last_chunk().copied()
    }
    let a = a.as_bytes();
    a.len() == b.len()
        && match a.len() {
            8..=16 => same_ends::<8>(a, b),
            4..8 => same_ends::<4>(a, b),
            2..4 => same_ends::<2>(a, b),
            _ => a == b,
        }
}

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    No,
    Yes,
    /// The key was there, but the field stays empty.
    KeyOnly,
}
