//! Choosing the variant of a union: by JSON type, then by tag, then by best fit.

use super::buffer::Replay;
use super::{Context, Decode, Input, Members, Sink, Token, incomplete, lenient, sink};
use crate::rules::{self, Inner, Kind, Lenient, Literal, Rule, Rules, Subject, Tree, kind_names};
use crate::{BrokenRule, Error, UnknownVariant, Value};

/// The wire form of an enum with data.
pub struct Union {
    pub variants: &'static [Variant],
    /// The key that selects among the object variants.
    pub tag: Option<&'static str>,
    /// Without a tag: a key whose value rules out the variants that list only others, if one lists it.
    pub narrowed_by: Option<&'static str>,
    /// Without a tag: the keys that tell the variants apart together, each with its listed values.
    pub joint_tags: &'static [(&'static str, &'static [Literal])],
    /// Whether an unknown tag selects one more variant, after those listed.
    pub open: bool,
}

pub struct Variant {
    /// `None` takes any JSON type.
    pub kind: Option<Kind>,
    pub tags: &'static [Literal],
    pub rules: Rules,
}

impl Variant {
    fn takes(&self, kind: Kind) -> bool {
        self.kind.is_none_or(|own| own == kind)
    }

    fn lists(&self, value: Subject<'_>) -> bool {
        self.tags.iter().any(|tag| value.is(tag))
    }
}

fn has_kind(tags: &[Literal], kind: Kind) -> bool {
    tags.iter().any(|tag| tag.json_type() == kind)
}

/// Reads the variant at an index. Where it is called again, the last success counts.
type ReadVariant<'r> = &'r mut dyn FnMut(usize, Input<'_>) -> Result<(), Error>;
type Constructor<T> = fn(Input<'_>) -> Result<T, Error>;

impl Union {
    pub fn decode<T>(&'static self, input: Input<'_>, constructors: &[Constructor<T>]) -> Result<T, Error> {
        let mut value = None;
        // With `map`, a debug build has one copy of the value on the stack while it reads the levels below.
        self.read(input, &mut |at, input| match constructors.get(at) {
            Some(construct) => construct(input).map(|variant| value = Some(variant)),
            None => Err(incomplete()),
        })?;
        value.ok_or_else(incomplete)
    }

    /// Keeps an object with an unknown tag, once it has passed as the part that all variants share.
    pub fn unknown(&self, input: Input<'_>, common: &mut dyn Sink) -> Result<UnknownVariant, Error> {
        let context = input.context;
        let (mut object, mut tag_key) = (Value::Null, self.tag);
        let read = input.with_subject(|value| {
            tag_key = tag_key.or_else(|| Some(self.unknown_joint_tag(value)?.0));
            // The object is kept whole, whatever the shared part drops.
            let checkpoint = context.state.checkpoint();
            context.feed_subject(value, common)?;
            context.state.restore(checkpoint);
            // A later version may have marked any of its fields as sensitive.
            let whole = Input { token: Token::Ready(value), context: context.with(&[]) };
            Value::decode(whole).map(|value| object = value).map_err(|error| error.cut_at(1))
        });
        let is_sensitive = || self.variants.iter().all(|variant| rules::is_sensitive(variant.rules));
        read.map_err(|error| if is_sensitive() { error.cut_at(0) } else { error })?;
        Ok(UnknownVariant { tag_key: tag_key.unwrap_or_default(), object })
    }

    pub fn read(&'static self, input: Input<'_>, read: ReadVariant<'_>) -> Result<(), Error> {
        let (kind, context) = (input.kind(), input.context);
        let first = self.variants.iter().position(|variant| variant.takes(kind));
        let is_alone = |first: usize| !self.variants[first + 1..].iter().any(|variant| variant.takes(kind));
        match (self.tag, first) {
            (_, None) => {
                Err(input.wrong_type(&kind_names(&|kind| self.variants.iter().any(|variant| variant.takes(kind)))))
            }
            (Some(tag), _) if kind == Kind::Object => match input.token {
                Token::Object(members) => self.read_tagged_stream(tag, members, context, read),
                _ => input.with_subject(|object| match object.get(tag) {
                    Some(value) => self.read_value(
                        self.tagged(value, context).map_err(|error| error.under(tag))?,
                        object,
                        context,
                        read,
                    ),
                    None => self.read_untagged(tag, object, context, read),
                }),
            },
            (_, Some(only)) if is_alone(only) => self.read_variant(only, input, read),
            _ => input.with_subject(|value| match self.unknown_joint_tag(value) {
                Some((key, listed)) if context.state.is_strict => Err(rules::not_one_of(listed).under(key)),
                Some(_) => {
                    context.note_unknown();
                    self.read_value(self.variants.len(), value, context, read)
                }
                None => self.read_best_fit(value, context, read),
            }),
        }
    }

    /// The key whose value no variant lists, in an object that has all the joint tags with their JSON types.
    fn unknown_joint_tag(&self, object: Subject<'_>) -> Option<(&'static str, &'static [Literal])> {
        let mut unknown = None;
        for &(key, listed) in if self.open { self.joint_tags } else { &[] } {
            let value = self.meant(object.get(key)?, has_kind(listed, Kind::String));
            if !has_kind(listed, value.kind()) {
                return None;
            }
            unknown = unknown.or((!listed.iter().any(|tag| value.is(tag))).then_some((key, listed)));
        }
        unknown
    }

    fn has_tags_of(&self, kind: Kind) -> bool {
        self.variants.iter().any(|variant| has_kind(variant.tags, kind))
    }

    #[inline]
    fn read_variant(&self, at: usize, input: Input<'_>, read: ReadVariant<'_>) -> Result<(), Error> {
        let rules = self.variants.get(at).map_or(&[][..], |variant| variant.rules);
        if rules.is_empty() {
            return read(at, Input { token: input.token, context: input.context.with(rules) });
        }
        input.under(rules, &mut sink(|input| read(at, input)))
    }

    fn read_value(
        &self,
        at: usize,
        value: Subject<'_>,
        context: Context<'_>,
        read: ReadVariant<'_>,
    ) -> Result<(), Error> {
        self.read_variant(at, Input { token: Token::Ready(value), context }, read)
    }

    fn tagged(&self, subject: Subject<'_>, context: Context<'_>) -> Result<usize, Error> {
        let known = self.variants.iter().position(|variant| variant.lists(subject));

        match known {
            Some(at) => Ok(at),
            None if self.open && !context.state.is_strict && self.has_tags_of(subject.kind()) => {
                context.note_unknown();
                Ok(self.variants.len())
            }
            None => {
                let mut tags = Vec::new();
                self.variants.iter().for_each(|variant| tags.extend_from_slice(variant.tags));
                let error = rules::not_one_of(&tags);
                match lenient::unquoted(subject).filter(|_| self.has_tags_of(Kind::Number)) {
                    Some(number) if self.accepts_quoted_tags() => self.tagged(number, context),
                    Some(_) => Err(rules::in_quotes(error.rule(), error.expected())),
                    None => Err(error),
                }
            }
        }
    }

    /// The generator gives the object variants this rule for the sake of their tags.
    fn accepts_quoted_tags(&self) -> bool {
        let accepts = |rules: Rules| matches!(rules, &[Rule::Inner(Inner::Accepts(Lenient::QuotedNumber)), ..]);
        self.variants.iter().any(|variant| variant.kind == Some(Kind::Object) && accepts(variant.rules))
    }

    /// The number that a tag in quotes stands for, unless strings are listed too. Otherwise the tag itself.
    fn meant<'a>(&self, tag: Subject<'a>, lists_strings: bool) -> Subject<'a> {
        (!lists_strings && self.accepts_quoted_tags()).then(|| lenient::unquoted(tag)).flatten().unwrap_or(tag)
    }

    /// Looks ahead for the tag. Where the source cannot, holds only the members before it.
    fn read_tagged_stream<'a>(
        &'static self,
        tag: &str,
        members: &'a mut dyn Members<'a>,
        context: Context<'a>,
        read: ReadVariant<'_>,
    ) -> Result<(), Error> {
        let mut variant = 0;
        let select = |input: Input<'_>| input.with_subject(|value| self.tagged(value, context).map(|at| variant = at));
        if members.look_ahead(tag, context.with(&[]), &mut sink(select)).map_err(|error| error.under(tag))? {
            return self.read_variant(variant, Input { token: Token::Object(members), context }, read);
        }
        let (mut before, mut variant, mut len) = (Tree::new(), None, 0);
        let object = before.open();
        while variant.is_none()
            && let Some(key) = members.key()?
        {
            before.push_text(&key);
            let value = before.end();
            members.value(context.with(&[]), &mut before)?;
            len += 1;
            if key == tag {
                variant = Some(self.tagged(before.node(value).subject(), context).map_err(|error| error.under(tag))?);
            }
        }
        before.close_object(object, len);
        let Some(at) = variant else { return self.read_untagged(tag, before.root().subject(), context, read) };
        let token = Token::Object(&mut Replay { held: before.root().children(), value: None, rest: Some(members) });
        self.read_variant(at, Input { token, context }, read)
    }

    /// A contract may leave the tag optional.
    fn read_untagged(
        &'static self,
        tag: &str,
        object: Subject<'_>,
        context: Context<'_>,
        read: ReadVariant<'_>,
    ) -> Result<(), Error> {
        let is_vague = |error: &Error| matches!(error.rule(), BrokenRule::Required | BrokenRule::AnyOf);
        self.read_best_fit(object, context, read)
            .map_err(|error| if is_vague(&error) { Error::missing(tag) } else { error })
    }

    fn read_best_fit(
        &'static self,
        value: Subject<'_>,
        context: Context<'_>,
        read: ReadVariant<'_>,
    ) -> Result<(), Error> {
        let state = context.state;
        // Only arrays and objects nest, and only they are lent at a fixed address.
        let key = if let Subject::Whole(value) = value {
            Some((value.address(), std::ptr::from_ref(self).addr()))
        } else {
            None
        };
        let known = key.and_then(|key| state.choices.borrow().get(&key).cloned());
        if let Some(choice) = known {
            return self.read_value(choice?, value, context, read);
        }
        state.trials.set(state.trials.get() + 1);
        let choice = self.try_variants(value, context, read);
        state.trials.set(state.trials.get() - 1);
        if state.trials.get() == 0 {
            state.choices.borrow_mut().clear();
        } else if let Some(key) = key {
            state.choices.borrow_mut().insert(key, choice.clone());
        }
        choice.map(drop)
    }

    /// Leaves the variant that understands most of `value` as the last one read.
    fn try_variants(&self, value: Subject<'_>, context: Context<'_>, read: ReadVariant<'_>) -> Result<usize, Error> {
        let unknowns = &context.state.unknowns;
        let (before, checkpoint) = (unknowns.get(), context.state.checkpoint());
        let mut attempt = |at| {
            // Only the variant that is read last may count as having lost anything.
            context.state.restore(checkpoint);
            self.read_value(at, value, context, read)
        };
        let (mut best, mut errors, mut last_tried, mut is_hidden) = (None::<(usize, usize)>, Vec::new(), None, false);
        let stated = self.narrowed_by.and_then(|key| Some(self.meant(value.get(key)?, self.has_tags_of(Kind::String))));
        let lists_it = |variant: &Variant| stated.is_some_and(|stated| variant.lists(stated));
        let is_listed = self.variants.iter().any(lists_it);
        for (at, variant) in self.variants.iter().enumerate() {
            if !variant.takes(value.kind()) {
                continue;
            }
            // One variant's error may show a key that another marks as sensitive.
            is_hidden |= rules::hold_sensitive(variant.rules);
            if is_listed && !variant.tags.is_empty() && !lists_it(variant) {
                continue;
            }
            // A free-form variant understands nothing, but is better than dropping fields.
            unknowns.set(usize::from(variant.kind.is_none()));
            last_tried = Some(at);
            match attempt(at) {
                Ok(()) if best.is_none_or(|(fewest, _)| unknowns.get() < fewest) => best = Some((unknowns.get(), at)),
                Ok(()) => {}
                Err(error) if error.is_too_deep() => return Err(error),
                Err(error) => errors.push(error),
            }
            if matches!(best, Some((0, _))) {
                break;
            }
        }
        let Some((fewest, best)) = best else {
            return Err(if is_hidden { closest(errors).cut_at(0) } else { closest(errors) });
        };
        if last_tried != Some(best) {
            attempt(best)?;
        }
        unknowns.set(before.wrapping_add(fewest));
        Ok(best)
    }
}

/// The error of the variant that got furthest, or a summary where several got as far.
#[cold]
fn closest(errors: Vec<Error>) -> Error {
    let (mut furthest, mut closest) = ((0, false), Vec::new());
    for error in errors {
        // Such a variant was the right one, and the error says how to make it fit.
        if error.is_unfit() {
            return error;
        }
        let progress = (error.pointer().matches('/').count(), error.rule() != BrokenRule::Required);
        if progress > furthest {
            (furthest, closest) = (progress, vec![error]);
        } else if progress == furthest && closest.last() != Some(&error) {
            closest.push(error);
        }
    }
    match (closest.len(), furthest) {
        (1, _) | (_, (2.., _)) => closest.swap_remove(0),
        _ => Error::no_variant(rules::either(&closest)),
    }
}
