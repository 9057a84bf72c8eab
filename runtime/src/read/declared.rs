//! Which of many types may declare the keys of a value, found without reading the value as each of them.

use std::borrow::Cow;
use std::collections::HashMap;

use smallvec::SmallVec;

use super::object::Progress;
use super::{Context, Input, Members, Object, Sink, State, Token, incomplete};
use crate::Error;
use crate::rules::Node;

/// A recursive type has paths without end. Past these limits, a type may declare anything.
const MAX_DEPTH: usize = 4;
const MAX_PATHS: usize = 2000;

const ROOT: u64 = 1;

/// The types that declare each path of keys, by the path's hash.
///
/// Types that hold a map, a union or anything else but a struct at a path are listed under `!hash`.
/// A hash collision only raises a bound, which is harmless.
#[derive(Default)]
pub(crate) struct DeclaredKeys {
    by_path: HashMap<u64, SmallVec<[usize; 2]>>,
    count: usize,
}

fn step(path: u64, key: &str) -> u64 {
    key.bytes()
        .fold(path.wrapping_mul(0x9e37_79b9_7f4a_7c15), |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

impl DeclaredKeys {
    /// Adds the type that `sink` reads. Its table is reachable only during a read, so it is given a [`Probe`] to read.
    pub fn add(&mut self, sink: &mut dyn Sink) {
        let mut probe = Probe { keys: self, path: ROOT, depth: 0, paths_left: MAX_PATHS, is_struct: false };
        probe.explore(Context { rules: &[], state: &State::default() }, sink);
        self.count += 1;
    }

    /// For each type, the most [declared fields](super::Survey::declared_fields) that it can find in an object.
    pub fn bounds(&self, object: Node<'_>) -> Vec<usize> {
        let (mut bounds, mut shared) = (vec![0; self.count], 0);
        self.walk(object, ROOT, &mut |path, fields| match self.by_path.get(&path) {
            Some(types) if types.len() == self.count => shared += fields,
            Some(types) => types.iter().for_each(|at| bounds[*at] += fields),
            None => {}
        });
        bounds.iter_mut().for_each(|bound| *bound += shared);
        bounds
    }

    fn walk(&self, object: Node<'_>, path: u64, credit: &mut dyn FnMut(u64, usize)) {
        if self.by_path.contains_key(&!path) {
            credit(!path, fields_inside(object));
        }
        let mut members = object.children();
        while let Some((key, value)) = members.next_member() {
            let path = step(path, key.text());
            credit(path, if value.is_array() { 1 + fields_inside(value) } else { 1 });
            if value.is_object() {
                self.walk(value, path, credit);
            }
        }
    }
}

fn fields_inside(value: Node<'_>) -> usize {
    let fields = |at| if value.at(at).is_object() { value.at(at).len() } else { 0 };
    (value.position..value.end()).fold(0, |sum, at| sum + fields(at))
}

/// An object that notes the fields of the struct that reads it, and then fails.
struct Probe<'k> {
    keys: &'k mut DeclaredKeys,
    path: u64,
    depth: usize,
    paths_left: usize,
    is_struct: bool,
}

impl Probe<'_> {
    fn note(&mut self, path: u64) {
        let (at, types) = (self.keys.count, self.keys.by_path.entry(path).or_default());
        if types.last() != Some(&at) {
            types.push(at);
        }
    }

    fn explore(&mut self, context: Context<'_>, sink: &mut dyn Sink) {
        self.is_struct = false;
        _ = sink.fill(Input { token: Token::Object(self), context });
        if !self.is_struct {
            self.note(!self.path);
        }
    }
}

impl<'a> Members<'a> for Probe<'_> {
    fn read_usual(&mut self, object: &Object, state: &State, progress: &mut Progress<'_, '_>) -> Result<bool, Error> {
        let is_small = self.depth < MAX_DEPTH && object.fields.len() <= self.paths_left;
        if is_small && object.extra.is_none() {
            let (path, depth) = (self.path, self.depth);
            self.paths_left -= object.fields.len();
            for (field, sink) in object.fields.iter().zip(&mut *progress.sinks) {
                (self.path, self.depth) = (step(path, field.name), depth + 1);
                self.note(self.path);
                if field.conditional {
                    self.note(!self.path);
                } else {
                    self.explore(Context { rules: field.rules, state }, *sink);
                }
            }
            (self.path, self.depth, self.is_struct) = (path, depth, true);
        }
        Err(incomplete())
    }

    fn key(&mut self) -> Result<Option<Cow<'a, str>>, Error> {
        Err(incomplete())
    }

    fn value(&mut self, _: Context<'_>, _: &mut dyn Sink) -> Result<(), Error> {
        Err(incomplete())
    }

    fn skip(&mut self) -> Result<(), Error> {
        Err(incomplete())
    }
}
