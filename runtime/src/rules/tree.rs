//! A JSON value in memory, as one flat list.
//!
//! It is much smaller and quicker to make than a `Value`. It also shows what a `Value` cannot: the order of the
//! keys, a key that comes twice, and every digit of a number.

use std::ops::Range;

pub(crate) struct Tree {
    /// Each array is followed by its items, and each object by its keys and values in turn.
    entries: Vec<Entry>,
    text: String,
}

pub(super) enum Entry {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Digits(Range<usize>),
    Str(Range<usize>),
    /// `end` is the position of the entry after its last item.
    Array {
        len: usize,
        end: usize,
    },
    Object {
        len: usize,
        end: usize,
    },
}

/// One value of a tree.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    tree: &'a Tree,
    /// Unique in its tree.
    pub position: usize,
}

/// The values directly inside an array, or the keys and values of an object in turn.
pub(crate) struct Children<'a> {
    next: Node<'a>,
    end: usize,
}

impl Tree {
    pub fn new() -> Self {
        Self { entries: Vec::with_capacity(40), text: String::with_capacity(512) }
    }

    /// The first value that was added.
    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    pub fn node(&self, position: usize) -> Node<'_> {
        Node { tree: self, position }
    }

    /// The position of the next value to be added.
    pub fn end(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(super) fn push_entry(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    #[inline]
    pub(super) fn store(&mut self, text: &str) -> Range<usize> {
        self.text.push_str(text);
        self.text.len() - text.len()..self.text.len()
    }

    pub fn push_text(&mut self, text: &str) {
        let text = self.store(text);
        self.entries.push(Entry::Str(text));
    }

    /// Starts an array or an object, and gives its position.
    pub fn open(&mut self) -> usize {
        self.entries.push(Entry::Null);
        self.end() - 1
    }

    pub fn close_array(&mut self, position: usize, len: usize) {
        self.entries[position] = Entry::Array { len, end: self.end() };
    }

    pub fn close_object(&mut self, position: usize, len: usize) {
        self.entries[position] = Entry::Object { len, end: self.end() };
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub(super) fn entry(self) -> &'a Entry {
        self.tree.entries.get(self.position).unwrap_or(&Entry::Null)
    }

    #[inline]
    pub(super) fn stored(self, text: &Range<usize>) -> &'a str {
        self.tree.text.get(text.clone()).unwrap_or_default()
    }

    /// Unique among all the trees that are alive.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.entry()).addr()
    }

    pub fn is_array(self) -> bool {
        matches!(self.entry(), Entry::Array { .. })
    }

    pub fn is_object(self) -> bool {
        matches!(self.entry(), Entry::Object { .. })
    }

    /// How many items or members it has.
    pub fn len(self) -> usize {
        if let Entry::Array { len, .. } | Entry::Object { len, .. } = self.entry() { *len } else { 0 }
    }

    /// The position after this value and all that is inside it.
    #[inline]
    pub fn end(self) -> usize {
        if let Entry::Array { end, .. } | Entry::Object { end, .. } = self.entry() { *end } else { self.position + 1 }
    }

    /// Empty unless it is a string, as a key is.
    #[inline]
    pub fn text(self) -> &'a str {
        if let Entry::Str(text) = self.entry() { self.stored(text) } else { "" }
    }

    /// Another value of the same tree.
    pub fn at(self, position: usize) -> Self {
        self.tree.node(position)
    }

    pub fn children(self) -> Children<'a> {
        Children { next: self.tree.node(self.position + 1), end: self.end() }
    }

    /// The first value of a key, if this is an object.
    pub fn get(self, key: &str) -> Option<Self> {
        let mut members = self.is_object().then(|| self.children())?;
        loop {
            let (own, value) = members.next_member()?;
            if matches!(own.entry(), Entry::Str(text) if text.len() == key.len() && own.stored(text) == key) {
                return Some(value);
            }
        }
    }
}

impl<'a> Children<'a> {
    /// The next key and its value.
    #[inline]
    pub fn next_member(&mut self) -> Option<(Node<'a>, Node<'a>)> {
        self.next().zip(self.next())
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let node = Some(self.next).filter(|node| node.position < self.end)?;
        self.next.position = node.end();
        Some(node)
    }
}
