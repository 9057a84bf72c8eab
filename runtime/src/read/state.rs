//! What is kept track of while one message is read.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};

use super::rewrite::Rewrites;
use super::{Context, Loss, survey};
use crate::Error;

/// How many arrays and objects a payload may nest. It is serde_json's limit, so that other programs can read ours.
pub(crate) const MAX_DEPTH: usize = 127;
/// How much of the stack a read may use. Threads have 2 MiB, and the rest is left to the caller.
const MAX_STACK: usize = 1536 * 1024;

/// The keys are addresses, which a message cannot choose, so the hasher needs no random seed.
type Choices = HashMap<(usize, usize), Result<usize, Error>, BuildHasherDefault<DefaultHasher>>;

/// The state of reading one message.
pub(crate) struct State {
    /// How many unknown fields and unlisted values were met. The best variant of a union has the fewest.
    pub(super) unknowns: Cell<usize>,
    /// Whether an unlisted value, an unknown tag or a forbidden field is an error.
    pub(super) is_strict: bool,
    pub(super) loss: Cell<Loss>,
    /// The variant found for a value and a union, by address, so that nested unions are tried once.
    pub(super) choices: RefCell<Choices>,
    /// How many unions are trying their variants. Addresses are stable only while one is.
    pub(super) trials: Cell<usize>,
    /// Only in a [`Survey`](super::Survey).
    pub(super) declared: Option<survey::Declared>,
    pub(super) rewrites: Rewrites,
    depth: Cell<usize>,
    stack_start: usize,
}

/// A point to go back to when what was read since is thrown away.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    loss: Loss,
    rewrites: usize,
}

impl Default for State {
    #[inline]
    fn default() -> Self {
        Self::at_depth(0)
    }
}

impl State {
    /// For a value that stands inside `depth` arrays and objects.
    #[inline]
    pub fn at_depth(depth: usize) -> Self {
        Self {
            unknowns: Cell::default(),
            is_strict: false,
            loss: Cell::default(),
            choices: RefCell::default(),
            trials: Cell::default(),
            declared: None,
            rewrites: Rewrites::default(),
            depth: depth.into(),
            stack_start: stack_position(),
        }
    }

    pub fn strict() -> Self {
        Self { is_strict: true, ..Self::default() }
    }

    /// For a default, which is a document of its own inside this one.
    pub(super) fn inner(&self) -> Self {
        Self { stack_start: self.stack_start, ..Self::at_depth(self.depth.get()) }
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { loss: self.loss.get(), rewrites: self.rewrites.len() }
    }

    pub(super) fn restore(&self, checkpoint: Checkpoint) {
        self.loss.set(checkpoint.loss);
        self.rewrites.truncate(checkpoint.rewrites);
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}

impl Context<'_> {
    /// Reads the inside of an array or object. All recursion passes through here.
    #[inline(always)]
    pub(super) fn descend(self, read: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        let (depth, used) = (self.state.depth.get(), self.state.stack_start.abs_diff(stack_position()));
        if depth >= MAX_DEPTH || used > MAX_STACK / 4 {
            check_room(depth, used)?;
        }
        self.state.depth.set(depth + 1);
        let result = read();
        self.state.depth.set(depth);
        result
    }
}

#[cold]
fn check_room(depth: usize, used: usize) -> Result<(), Error> {
    if depth >= MAX_DEPTH {
        return Err(too_deep());
    }
    // Room is kept for the next level and for the caller's copies of so wide a value, going by the average so far.
    let spare_levels = if depth < 2 { 1 } else { 4 };
    if used + spare_levels * used / (depth + 1) > MAX_STACK {
        return Err(Error::too_deep(format_args!(
            "less nesting, since {depth} levels of so wide a type fill the stack"
        )));
    }
    Ok(())
}

#[cold]
pub(crate) fn too_deep() -> Error {
    Error::too_deep(format_args!("arrays and objects nested at most {MAX_DEPTH} deep"))
}
