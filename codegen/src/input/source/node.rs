//! A JSON value that knows where it stands in its document.

use std::cell::OnceCell;

use event_contracts_base::pointer;

use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::files::Span;
use crate::json::{self, Link, Tree, WeakTree};

/// A place in a document. Two nodes are equal only if they are the same place.
pub type Node = Tree<Parent>;
pub type Json = json::Json<Parent>;
pub type Member = json::Member<Parent>;

/// The node that holds another, and the position there.
#[derive(Default)]
pub struct Parent(OnceCell<(WeakTree<Self>, usize)>);

impl Link for Parent {
    /// Children that already stand in a document keep their place there.
    fn adopt_children(node: &Node) {
        for (at, child) in node.children().enumerate() {
            child.link.0.get_or_init(|| (node.downgrade(), at));
        }
    }
}

/// How a node is reached from its parent.
pub struct Step {
    pub parent: Node,
    /// `None` in an array.
    pub key: Option<String>,
    pub index: usize,
}

impl Node {
    /// An object as it was written. It may repeat a key only with the same value.
    pub(super) fn written_object(span: Span, members: Vec<Member>) -> Result<Self, Diagnostic> {
        let node = Self::new(span, Json::Object(members));
        let first_of = |member: &Member| node.member(&member.key).filter(|first| !std::ptr::eq(*first, member));
        let mut has_repeats = false;
        for (member, first) in node.members().iter().filter_map(|member| Some((member, first_of(member)?))) {
            if member.value.to_value() != first.value.to_value() {
                return Err(Diagnostic::error(format!("the key `{}` is repeated with another value", member.key))
                    .label(member.key_span, "repeated here")
                    .label(first.key_span, "first given here")
                    .help("remove one of them"));
            }
            has_repeats = true;
        }
        if !has_repeats {
            return Ok(node);
        }
        let firsts = node.members().iter().filter(|member| first_of(member).is_none());
        Ok(Self::new(
            span,
            Json::Object(firsts.map(|own| Member { value: own.value.copied(), ..own.clone() }).collect_vec()),
        ))
    }

    pub fn parent(&self) -> Option<Self> {
        Self::upgrade(&self.link.0.get()?.0)
    }

    pub fn step(&self) -> Option<Step> {
        let (parent, index) = (self.parent()?, self.link.0.get()?.1);
        Some(Step { key: parent.members().get(index).map(|member| member.key.clone()), parent, index })
    }

    /// The key that this node stands under.
    pub fn key(&self) -> Option<String> {
        self.step()?.key
    }

    /// This node, then each that holds it.
    pub fn ancestors(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), Self::parent)
    }

    /// The JSON Pointer from the root of the document.
    pub fn pointer(&self) -> String {
        let Some(Step { parent, key, index }) = self.step() else { return String::new() };
        parent.pointer() + &key.map_or_else(|| format!("/{index}"), |key| pointer::step(&key))
    }
}
