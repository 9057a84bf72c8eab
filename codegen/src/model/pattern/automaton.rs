//! A pattern as a table with one lookup for each byte of ASCII text.
//!
//! regex-automata would build this too, but it would add seconds to every user's clean build.

use std::collections::HashMap;

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::collections::Collect;

const MAX_STEPS: usize = 600;
const MAX_TABLE_BYTES: usize = 4096;

/// In the layout that the runtime's `Pattern` reads.
pub struct Automaton {
    /// The row of each ASCII byte, from 1. It is counted from `b'0'`, so that it reads as digits in the source.
    pub row_of: Vec<u8>,
    /// The number of states. State 0 has failed, state 1 has matched whatever follows, and state 2 is the start.
    pub width: usize,
    /// An entry for each state. Row 0 says whether the text may end there; the others give the next state.
    pub rows: Vec<u8>,
}

/// A step of the nondeterministic automaton. Step 0 is the match.
enum Step {
    Match,
    /// One byte from a set of ASCII bytes.
    Byte(u128, usize),
    Either(Vec<usize>),
    AtStart(usize),
    AtEnd(usize),
}

struct Steps(Vec<Step>);

impl Steps {
    fn add(&mut self, step: Step) -> Option<usize> {
        self.0.push(step);
        Some(self.0.len() - 1).filter(|&at| at < MAX_STEPS)
    }

    /// The step that matches `syntax` and goes on to `next`.
    fn compile(&mut self, syntax: &Hir, next: usize) -> Option<usize> {
        let set = |start: u32, end: u32| (start..=end.min(127)).fold(0_u128, |set, byte| set | 1 << byte);
        match syntax.kind() {
            HirKind::Empty => self.add(Step::Either(vec![next])),
            HirKind::Literal(text) => {
                text.0.iter().try_rfold(next, |next, &byte| self.add(Step::Byte(set(byte.into(), byte.into()), next)))
            }
            HirKind::Class(Class::Unicode(class)) => self.add(Step::Byte(
                class.iter().fold(0, |all, range| all | set(range.start().into(), range.end().into())),
                next,
            )),
            HirKind::Look(Look::Start) => self.add(Step::AtStart(next)),
            HirKind::Look(Look::End) => self.add(Step::AtEnd(next)),
            HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => None,
            HirKind::Capture(group) => self.compile(&group.sub, next),
            HirKind::Concat(parts) => parts.iter().try_rfold(next, |next, part| self.compile(part, next)),
            HirKind::Alternation(choices) => {
                let choices = choices.iter().map(|choice| self.compile(choice, next)).collect_all()?;
                self.add(Step::Either(choices))
            }
            HirKind::Repetition(repeat) => {
                let optional = match repeat.max {
                    Some(max) => (repeat.min..max).try_fold(next, |more, _| {
                        let once = self.compile(&repeat.sub, more)?;
                        self.add(Step::Either(vec![once, next]))
                    })?,
                    None => {
                        let again = self.add(Step::Match)?;
                        self.0[again] = Step::Either(vec![self.compile(&repeat.sub, again)?, next]);
                        again
                    }
                };
                (0..repeat.min).try_fold(optional, |next, _| self.compile(&repeat.sub, next))
            }
        }
    }

    /// The steps that wait for a byte or for the end, of all that `from` leads to without reading.
    fn settle(&self, mut from: Vec<usize>, at_start: bool, at_end: bool) -> Vec<usize> {
        let mut seen = vec![false; self.0.len()];
        while let Some(at) = from.pop() {
            match &self.0[at] {
                _ if std::mem::replace(&mut seen[at], true) => {}
                Step::Either(choices) => from.extend(choices),
                Step::AtStart(next) if at_start => from.push(*next),
                Step::AtEnd(next) if at_end => from.push(*next),
                _ => {}
            }
        }
        (0..seen.len())
            .filter(|&at| seen[at] && !matches!(self.0[at], Step::Either(_) | Step::AtStart(_)))
            .collect_vec()
    }
}

impl Automaton {
    pub(super) fn of(syntax: &Hir) -> Option<Self> {
        let mut steps = Steps(vec![Step::Match]);
        let start = steps.compile(syntax, 0)?;

        // Bytes that no step tells apart share a row.
        let mut groups = vec![u128::MAX];
        for step in &steps.0 {
            if let Step::Byte(set, _) = step {
                groups = groups
                    .iter()
                    .flat_map(|group| [group & set, group & !set])
                    .filter(|&group| group != 0)
                    .collect_vec();
            }
        }
        let row = |byte: u32| groups.iter().position(|group| group >> byte & 1 == 1).map_or(0, |at| b'1' + at as u8);

        let mut rows = vec![vec![0, 1]; groups.len() + 1];
        let (mut states, mut numbers) = (vec![steps.settle(vec![start], true, false)], HashMap::new());
        let mut done = 0;
        while let Some(state) = states.get(done).cloned() {
            rows[0].push(steps.settle(state.clone(), done == 0, true).contains(&0).into());
            for (group, row) in groups.iter().zip(&mut rows[1..]) {
                let advance = |&at: &usize| {
                    if let Step::Byte(set, next) = steps.0[at] { (set & group != 0).then_some(next) } else { None }
                };
                // A match may begin at any byte.
                let next = steps.settle(state.iter().filter_map(advance).chain([start]).collect_vec(), false, false);
                let number = match next.first() {
                    _ if state.first() == Some(&0) => 1,
                    None => 0,
                    Some(0) => 1,
                    Some(_) => *numbers.entry(next.clone()).or_insert_with(|| {
                        states.push(next);
                        states.len() + 1
                    }),
                };
                row.push(u8::try_from(number).ok().filter(|_| done * groups.len() < MAX_TABLE_BYTES)?);
            }
            done += 1;
        }
        Some(Self { row_of: (0..128).map(row).collect_vec(), width: done + 2, rows: rows.concat() })
    }
}
