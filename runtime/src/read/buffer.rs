//! Values held in memory, for rules and unions that must see a value whole, and their replay.
//!
//! Holding a value refuses nothing. The type that it is replayed into decides, just as if it were reading the text.

use std::borrow::Cow;

use super::survey::Surveyed;
use super::{Context, Decode, Input, Items, Members, Sink, Token, incomplete};
use crate::rules::{self, Children, Node, Subject, Tree};
use crate::{Error, Value};

impl Sink for Tree {
    fn fill(&mut self, input: Input<'_>) -> Result<(), Error> {
        let (context, mut len) = (input.context.with(&[]), 0);
        match input.token {
            Token::Ready(subject) => self.push(subject),
            Token::Array(items) => {
                let position = self.open();
                context.descend(|| {
                    while items.next(context, self)? {
                        len += 1;
                    }
                    Ok(())
                })?;
                self.close_array(position, len);
            }
            Token::Object(members) => {
                let position = self.open();
                context.descend(|| {
                    while let Some(key) = members.key()? {
                        self.push_text(&key);
                        members.value(context, self)?;
                        len += 1;
                    }
                    Ok(())
                })?;
                self.close_object(position, len);
            }
            #[cfg(feature = "binary")]
            Token::Bytes(_) => return Err(input.wrong_type("JSON")),
        }
        Ok(())
    }
}

/// Any well-formed JSON, with each number as near as a `Value` comes. It is for looking at, not for keeping.
pub struct Rounded(pub Value);

impl Decode for Rounded {
    fn decode(input: Input<'_>) -> Result<Self, Error> {
        let mut value = Value::Null;
        input.with_subject(|subject| {
            value = subject.to_value();
            Ok(())
        })?;
        Ok(Self(value))
    }
}

impl Context<'_> {
    /// Checks a value in memory against the rules of this place and hands it to `sink`.
    pub fn feed_node(self, node: Node<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        let subject = node.subject();
        let is_whole = matches!(subject, Subject::Whole(_));
        // A survey counts the fields of a value that breaks a rule too.
        let context = if is_whole && self.state.declared.is_some() { self.with(&[]) } else { self };
        if is_whole && rules::need_whole(context.rules) {
            return context.feed_and_recheck(node, sink);
        }
        let start = self.state.rewrites.len();
        let read = Context::feed_scalar(context, subject, sink);
        self.state.rewrites.claim(node, start);
        read
    }

    #[inline(never)]
    pub(super) fn feed_subject(self, subject: Subject<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        match subject {
            Subject::Whole(node) => self.feed_node(node, sink),
            scalar => Context::feed_scalar(self, scalar, sink),
        }
    }
}

type ReadMembers<'r> = &'r mut dyn for<'m> FnMut(&mut dyn Members<'m>) -> Result<(), Error>;

impl Input<'_> {
    pub(crate) fn with_items(self, read: &mut dyn FnMut(&mut dyn Items) -> Result<(), Error>) -> Result<(), Error> {
        match self.token {
            Token::Array(items) => read(items),
            Token::Ready(Subject::Whole(array)) if array.is_array() => read(&mut array.children()),
            _ => Err(self.wrong_type("an array")),
        }
    }

    pub(crate) fn with_members(self, read: ReadMembers<'_>) -> Result<(), Error> {
        match self.token {
            Token::Object(members) => read(members),
            Token::Ready(Subject::Whole(object)) if object.is_object() => match &self.context.state.declared {
                Some(declared) => read(&mut Surveyed::new(object.children(), declared)),
                None => read(&mut Replay { held: object.children(), value: None, rest: None }),
            },
            _ => Err(self.wrong_type("an object")),
        }
    }

    /// Lends the value from memory, reading it there first unless it already is.
    pub(crate) fn with_subject(self, read: impl FnOnce(Subject<'_>) -> Result<(), Error>) -> Result<(), Error> {
        if let Token::Ready(subject) = self.token {
            return read(subject);
        }
        let mut tree = Tree::new();
        tree.fill(self)?;
        read(tree.root().subject())
    }
}

impl Items for Children<'_> {
    fn next(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<bool, Error> {
        Iterator::next(self).map_or(Ok(false), |item| context.feed_node(item, sink).map(|()| true))
    }
}

/// Members in memory, then the rest of the stream that they were held from, if there is any.
pub(super) struct Replay<'r, 'm> {
    pub held: Children<'r>,
    pub value: Option<Node<'r>>,
    pub rest: Option<&'r mut dyn Members<'m>>,
}

impl<'a, 'r: 'a, 'm: 'a> Members<'a> for Replay<'r, 'm> {
    fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        let (key, value) = self.held.next_member().unzip();
        self.value = value;
        match (key, &mut self.rest) {
            (Some(key), _) => Ok(Some(Cow::Borrowed(key.text()))),
            (None, Some(rest)) => rest.key(),
            (None, None) => Ok(None),
        }
    }

    fn value(&mut self, context: Context<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        match (self.value, &mut self.rest) {
            (Some(value), _) => context.feed_node(value, sink),
            (None, Some(rest)) => rest.value(context, sink),
            (None, None) => Err(incomplete()),
        }
    }

    fn skip(&mut self) -> Result<(), Error> {
        match (self.value, &mut self.rest) {
            (None, Some(rest)) => rest.skip(),
            _ => Ok(()),
        }
    }
}
