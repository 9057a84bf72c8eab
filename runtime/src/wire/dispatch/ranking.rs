//! Ranking the contracts that a message may belong to.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::matching::{TopicMatch, TypeMatch, topic_match};
use crate::{BrokenRule, ContractInfo, Error};

/// A contract and its position among those that the consumer reads.
pub(super) type Entry = (usize, &'static ContractInfo);

/// What the consumer does not know of a message.
#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    Major,
    Type,
    SchemaId,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub at: usize,
    /// Set where the message states another major or tag. If this contract still fits best, the message is unknown.
    pub mismatch: Option<Unknown>,
}

impl Candidate {
    pub(super) fn selection(self) -> Selection {
        self.mismatch.map_or(Selection::Known(self.at), Selection::Unknown)
    }
}

pub enum Selection {
    Known(usize),
    /// Different events that the message names equally well.
    Tied(Vec<Candidate>),
    Unknown(Unknown),
}

impl Selection {
    /// Turns a tie into an error, for callers that do not compare bodies.
    pub fn without_ties(self, infos: &[&ContractInfo]) -> Result<Self, Error> {
        let Self::Tied(candidates) = &self else { return Ok(self) };
        let mut possible = candidates.iter().filter(|candidate| candidate.mismatch.is_none());
        match (possible.next(), possible.next()) {
            (Some(one), Some(other)) => Err(tie([one.at, other.at], infos)),
            (only, _) => Ok(only.map_or(Self::Unknown(Unknown::Type), |only| only.selection())),
        }
    }
}

#[cold]
pub(super) fn tie(candidates: [usize; 2], infos: &[&ContractInfo]) -> Error {
    let (one, other) = (infos[candidates[0]].id, infos[candidates[1]].id);
    let (one, other) = (one.min(other), one.max(other));
    Error::new(BrokenRule::Dispatch, format_args!("a type, a topic or a consumer that tells {one} from {other}"))
}

/// Lower is better.
type Rank = (TypeMatch, TopicMatch);
type Ranked = (Rank, &'static ContractInfo, Candidate);

pub(super) struct Ranking<'a> {
    destination: Option<&'a str>,
    ranked: SmallVec<[Ranked; 2]>,
}

impl<'a> Ranking<'a> {
    pub fn new(destination: Option<&'a str>) -> Self {
        Self { destination, ranked: SmallVec::new() }
    }

    #[inline]
    pub fn add(&mut self, (at, info): Entry, type_match: TypeMatch, mismatch: Option<Unknown>) {
        let rank = (type_match, self.destination.map_or(TopicMatch::None, |place| topic_match(info, place)));
        self.ranked.push((rank, info, Candidate { at, mismatch }));
    }

    /// The best rank of a candidate without a mismatch.
    fn best(&self) -> Option<Rank> {
        self.ranked.iter().fold(None, |best, &(rank, _, candidate)| {
            if candidate.mismatch.is_none() && best.is_none_or(|best| rank < best) { Some(rank) } else { best }
        })
    }

    pub fn is_empty(&self) -> bool {
        self.best().is_none()
    }

    #[inline]
    pub fn finish(&self) -> Selection {
        match self.ranked[..] {
            [(_, _, Candidate { at, mismatch: None })] => Selection::Known(at),
            _ => self.compare(),
        }
    }

    fn compare(&self) -> Selection {
        let Some(best) = self.best() else {
            let knows_type = self.ranked.iter().any(|(.., candidate)| candidate.mismatch == Some(Unknown::Major));
            return Selection::Unknown(if knows_type { Unknown::Major } else { Unknown::Type });
        };
        // A message with no version dates from before there was a second, so it is the earliest major.
        let order = |&(_, info, candidate): &Ranked| (candidate.mismatch.is_some(), info.version.major);
        let (mut events, mut by_name) = (SmallVec::<[Ranked; 2]>::new(), HashMap::new());
        for ranked @ (rank, info, _) in &self.ranked {
            if *rank > best {
                continue;
            }
            // Most records name one event, and need no map.
            let is_first = events.first().is_none_or(|first| first.1.name == info.name);
            let at = if is_first { 0 } else { *by_name.entry(info.name).or_insert(events.len()) };
            match events.get_mut(at) {
                Some(earliest) if order(ranked) < order(earliest) => *earliest = *ranked,
                Some(_) => {}
                None => events.push(*ranked),
            }
        }
        match events[..] {
            [(.., only)] => Selection::Known(only.at),
            _ => Selection::Tied(events.iter().map(|(.., candidate)| *candidate).collect()),
        }
    }
}

/// The mismatch of a message that states another major than the contract.
pub(super) fn other_major(info: &ContractInfo, stated: Option<u32>) -> Option<Unknown> {
    stated.filter(|major| *major != info.version.major).map(|_| Unknown::Major)
}
