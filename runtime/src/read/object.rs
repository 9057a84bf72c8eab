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
    /// Whether no name needs an escape, so that a key that is written like a name is that name.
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

pub(super) fn read_entry<'m>(
    key: Cow<'_, str>,
    members: &mut (impl Members<'m> + ?Sized),
    context: Context<'_>,
    entries: &mut dyn Entries,
) -> Result<(), Error> {
    let mut is_new = true;
    let read = members.value(context, &mut sink(|input| entries.insert(&key, input).map(|new| is_new = new)));
    let read = if is_new { read } else { Err(Error::repeated_here()) };
    read.map_err(|error| rules::under_key(context.rules, &key, error))
}

/// Where the members of an object go.
pub(crate) struct Targets<'t, 's> {
    sinks: &'t mut [&'s mut dyn Sink],
    extra: Option<&'t mut dyn Entries>,
    unknown: Option<&'t mut UnknownFields>,
    /// The object itself, where it has rules as a whole.
    whole: Option<Node<'t>>,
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

    /// What [`Self::new`] would find, without looking for it in each message.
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
        let targets = &mut Targets { sinks, extra, unknown, whole: None };
        match input.token {
            Token::Object(members) if self.rules.is_empty() => members.read_object(self, context, targets),
            _ => self.read_held(input, targets),
        }
    }

    fn read_held(&self, input: Input<'_>, targets: &mut Targets<'_, '_>) -> Result<(), Error> {
        let read = |input: Input<'_>| {
            let context = input.context;
            let targets = &mut Targets {
                sinks: targets.sinks,
                extra: targets.extra.as_deref_mut().map(|extra| extra as _),
                unknown: targets.unknown.as_deref_mut(),
                whole: if let Token::Ready(Subject::Whole(object)) = input.token { Some(object) } else { None },
            };
            input.with_members(&mut |members| members.read_object(self, context, targets))
        };
        input.under(self.rules, &mut sink(read))
    }

    /// Producers mostly write fields in the contract's order, leaving some out.
    #[inline(always)]
    pub(super) fn position(&self, key: &[u8], likely: usize) -> Option<usize> {
        if self.fields.get(likely).is_some_and(|field| is_same(field.name, key)) {
            Some(likely)
        } else {
            self.search(key, likely)
        }
    }

    #[inline(never)]
    fn search(&self, key: &[u8], likely: usize) -> Option<usize> {
        let (before, after) = self.fields.split_at_checked(likely)?;
        let is_it = |field: &Field| is_same(field.name, key);
        after.iter().position(is_it).map(|at| likely + at).or_else(|| before.iter().position(is_it))
    }

    #[inline(always)]
    pub(super) fn read_members<'m>(
        &self,
        members: &mut (impl Members<'m> + ?Sized),
        context: Context<'_>,
        targets: &mut Targets<'_, '_>,
    ) -> Result<(), Error> {
        let (mut usual, mut large) = ([Seen::No; 32], Vec::new());
        let seen = usual.get_mut(..self.fields.len()).unwrap_or_else(|| {
            large.resize(self.fields.len(), Seen::No);
            &mut large
        });
        let (mut likely, mut required) = (0, 0);
        loop {
            let mut undeclared = None;
            let Some(at) = members.field(self, likely, &mut undeclared)? else {
                let Some(key) = undeclared else { break };
                self.read_undeclared(key, members, context, targets)?;
                continue;
            };
            let field = &self.fields[at];
            if seen[at] != Seen::No {
                return Err(Error::repeated(field.name));
            }
            let read = if field.null_as_absent || field.conditional || field.forbidden {
                self.read_leniently(at, members, context.with(field.rules), targets)
            } else {
                members.value(context.with(field.rules), targets.sinks[at]).map(|()| Seen::Yes)
            };
            seen[at] = read.map_err(|error| field.locate(error))?;
            required += usize::from(field.required && seen[at] == Seen::Yes);
            likely = at + 1;
        }
        if required == self.required { Ok(()) } else { self.fill_defaults(seen, context, targets.sinks) }
    }

    #[inline(never)]
    fn read_undeclared<'m>(
        &self,
        key: Cow<'_, str>,
        members: &mut (impl Members<'m> + ?Sized),
        context: Context<'_>,
        targets: &mut Targets<'_, '_>,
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

    /// A key that the patterns of a sensitive map miss is as sensitive as those that they match.
    pub(crate) fn unknown_rules(&self) -> Rules {
        const SENSITIVE: Rules = &[Rule::Inner(Inner::Sensitive)];
        if self.extra.as_ref().is_some_and(|extra| rules::is_sensitive(extra.rules)) { SENSITIVE } else { &[] }
    }

    fn fill_defaults(&self, seen: &[Seen], context: Context<'_>, sinks: &mut [&mut dyn Sink]) -> Result<(), Error> {
        for ((field, seen), sink) in self.fields.iter().zip(seen).zip(sinks) {
            if field.required && *seen != Seen::Yes {
                match field.default.map(|json| context.fill_default(field, json, *sink)) {
                    Some(Ok(())) => {}
                    Some(Err(error)) if error.is_too_deep() => return Err(error),
                    _ => return Err(Error::missing(field.name)),
                }
            }
        }
        Ok(())
    }

    /// Reads a field that may be there and yet stay empty.
    #[inline(never)]
    fn read_leniently<'m>(
        &self,
        at: usize,
        members: &mut (impl Members<'m> + ?Sized),
        context: Context<'_>,
        targets: &mut Targets<'_, '_>,
    ) -> Result<Seen, Error> {
        let (field, mut seen) = (&self.fields[at], Seen::KeyOnly);
        if field.forbidden && context.state.is_strict {
            return Err(forbidden());
        }
        let lenient = |input: Input<'_>| {
            if field.null_as_absent && input.is_null() {
                context.note_rewrite(|| Rewrite::Remove);
                Ok(())
            } else if field.conditional {
                input.with_subject(|value| self.read_conditional(at, value, context, targets))
            } else {
                input.under(field.rules, targets.sinks[at]).map(|()| seen = Seen::Yes)
            }
        };
        members.value(context.with(&[]), &mut sink(lenient))?;
        Ok(seen)
    }

    /// While its branch does not apply, a conditional field may hold anything. That is kept as an unknown field.
    fn read_conditional(
        &self,
        at: usize,
        value: Subject<'_>,
        context: Context<'_>,
        targets: &mut Targets<'_, '_>,
    ) -> Result<(), Error> {
        let (name, checkpoint) = (self.fields[at].name, context.state.checkpoint());
        let mut is_filled = false;
        let mut target = sink(|input| targets.sinks[at].fill(input).map(|()| is_filled = true));
        // A field cannot be emptied again, so its rules do not wait for it to be read.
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
        let Value::Object(mut members) = object.subject().to_value() else { return false };
        [Some(Value::Null), Some(Value::Bool(false)), None].into_iter().any(|other| {
            match other {
                Some(other) => members.insert(key.to_owned(), other),
                None => members.remove(key),
            };
            rules::check(self.rules, Tree::of(&Value::Object(members.clone())).root().subject()).is_err()
        })
    }
}

#[cold]
fn forbidden() -> Error {
    Error::new(BrokenRule::AdditionalProperties, "only the fields that the contract allows")
}

/// `a == b` without a call for the lengths that most keys have.
#[inline(always)]
pub(super) fn is_same(a: &str, b: &[u8]) -> bool {
    fn ends<const N: usize>(text: &[u8]) -> Option<(&[u8; N], &[u8; N])> {
        text.first_chunk().zip(text.last_chunk())
    }
    let a = a.as_bytes();
    a.len() == b.len()
        && match a.len() {
            4..8 => ends::<4>(a) == ends::<4>(b),
            8..=16 => ends::<8>(a) == ends::<8>(b),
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
