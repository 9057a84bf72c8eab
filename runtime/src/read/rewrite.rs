//! Checking a value a second time, in the form in which it will be written.
//!
//! Reading fills in defaults, drops unknown fields and a `null` under `null-as-absent`, and respells UUIDs and long
//! numbers. Any of these can break a rule such as `uniqueItems`. Such a message is refused, since it could not be
//! written again.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use smallvec::SmallVec;

use super::{Context, Input, Loss, Sink, Token, text};
use crate::rules::{self, Field, Node, Subject, Tree};
use crate::{Error, Value};

pub(super) enum Rewrite {
    /// What a lenient setting reads a value as.
    Meant(Value),
    /// A `null` that means a missing field.
    Remove,
    Replace(Value),
    RemoveKey(String),
    Insert(&'static str, Value),
}

/// Each rewrite, with the address of its value in a tree. The address is filled in once that value has been read.
#[derive(Default)]
pub(super) struct Rewrites {
    list: RefCell<Vec<(Option<usize>, Rewrite)>>,
    /// Whether a rule further out looks at the value that is being read.
    is_recording: Cell<bool>,
}

impl Rewrites {
    pub fn len(&self) -> usize {
        self.list.borrow().len()
    }

    pub fn truncate(&self, len: usize) {
        self.list.borrow_mut().truncate(len);
    }

    pub fn is_recording(&self) -> bool {
        self.is_recording.get()
    }

    /// Gives `value` the rewrites since `start` that none of the values inside it has claimed.
    #[inline]
    pub fn claim(&self, value: Node<'_>, start: usize) {
        for (owner, _) in self.list.borrow_mut().get_mut(start..).unwrap_or_default() {
            owner.get_or_insert(value.address());
        }
    }

    /// A copy of `value` with the rewrites since `start` that are chosen. `None` if there are none.
    fn applied(&self, value: Node<'_>, start: usize, is_chosen: fn(&Rewrite) -> bool) -> Option<Tree> {
        let mut chosen = Chosen { list: &self.list.borrow(), by_owner: HashMap::new() };
        for at in start..chosen.list.len() {
            if let (Some(owner), rewrite) = &chosen.list[at]
                && is_chosen(rewrite)
            {
                chosen.by_owner.entry(*owner as u64).or_default().push(at);
            }
        }
        let mut copy = (!chosen.by_owner.is_empty()).then(Tree::new)?;
        apply(value, &chosen, &mut copy);
        Some(copy)
    }
}

struct Chosen<'a> {
    list: &'a [(Option<usize>, Rewrite)],
    /// Positions in the list, by the address of their value.
    by_owner: HashMap<u64, SmallVec<[usize; 2]>>,
}

fn apply(value: Node<'_>, rewrites: &Chosen<'_>, copy: &mut Tree) {
    let rewrites_of = |value: Node<'_>| rewrites.by_owner.get(&(value.address() as u64)).map_or(&[][..], |own| own);
    let (mut removed, mut inserted) = (HashSet::new(), Vec::new());
    for at in rewrites_of(value).iter().rev() {
        match &rewrites.list[*at].1 {
            Rewrite::Meant(other) | Rewrite::Replace(other) => return copy.push_value(other),
            Rewrite::RemoveKey(key) => _ = removed.insert(key.as_bytes()),
            Rewrite::Insert(key, default) => inserted.push((key, default)),
            Rewrite::Remove => {}
        }
    }
    if !matches!(value.subject(), Subject::Whole(_)) {
        return copy.push(value.subject());
    }
    let (position, mut children, mut len) = (copy.open(), value.children(), inserted.len());
    if value.is_array() {
        children.for_each(|item| apply(item, rewrites, copy));
        return copy.close_array(position, value.len());
    }
    while let Some((key, member)) = children.next_member() {
        let is_removed = matches!(rewrites_of(member), [.., at] if matches!(rewrites.list[*at].1, Rewrite::Remove));
        if !is_removed && !removed.contains(key.text().as_bytes()) {
            copy.push_text(key.text());
            apply(member, rewrites, copy);
            len += 1;
        }
    }
    for (key, default) in inserted {
        copy.push_text(key);
        copy.push_value(default);
    }
    copy.close_object(position, len);
}

impl Context<'_> {
    pub(super) fn note_rewrite(self, rewrite: impl FnOnce() -> Rewrite) {
        self.note_loss(Loss::Form);
        if self.state.rewrites.is_recording() {
            self.state.rewrites.list.borrow_mut().push((None, rewrite()));
        }
    }

    /// Notes that the scalar here will be written as `written`, which must pass the rules too.
    pub(super) fn respell(self, written: Subject<'_>) -> Result<(), Error> {
        self.note_rewrite(|| Rewrite::Replace(written.to_value()));
        rules::check(self.rules, written)
    }

    /// Reads an array or object that has rules as a whole, and checks them again if that rewrote anything.
    pub(super) fn feed_and_recheck(self, value: Node<'_>, sink: &mut dyn Sink) -> Result<(), Error> {
        let check = |value: Node<'_>| {
            rules::check(self.rules, value.subject())?;
            if self.state.is_strict { rules::check_as_written(self.rules, value.subject()) } else { Ok(()) }
        };
        let waits = rules::are_as_meant(self.rules);
        if !waits {
            check(value)?;
        }
        let rewrites = &self.state.rewrites;
        let (start, was_recording) = (rewrites.len(), rewrites.is_recording.replace(true));
        let mut result = sink.fill(Input { token: Token::Ready(Subject::Whole(value)), context: self });
        rewrites.is_recording.set(was_recording);
        rewrites.claim(value, start);
        if result.is_ok() && waits {
            let meant = rewrites.applied(value, start, |own| matches!(own, Rewrite::Meant(_) | Rewrite::Remove));
            result = check(meant.as_ref().map_or(value, Tree::root));
        }
        if result.is_ok()
            && rewrites.len() > start
            && let Some(written) = rewrites.applied(value, start, |_| true)
        {
            result = rules::check(self.rules, written.root().subject());
        }
        if !was_recording {
            rewrites.truncate(start);
        }
        result
    }

    /// Reads a field's default in place of the missing field.
    pub(super) fn fill_default(self, field: &Field, json: &str, target: &mut dyn Sink) -> Result<(), Error> {
        let state = &self.state.inner();
        let context = Context { rules: field.rules, state };
        if !self.state.rewrites.is_recording() {
            self.note_loss(Loss::Form);
            return text::read_document(json.as_bytes(), context, target);
        }
        let mut default = Tree::new();
        text::read_document(json.as_bytes(), context.with(&[]), &mut default)?;
        state.rewrites.is_recording.set(true);
        context.feed_node(default.root(), target)?;
        let written = state.rewrites.applied(default.root(), 0, |_| true).unwrap_or(default);
        self.note_rewrite(|| Rewrite::Insert(field.name, written.root().subject().to_value()));
        Ok(())
    }
}
