//! Ranking the contracts that a message may belong to.

use std::collections::BTreeMap;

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
    /// Set where the message states another major or tag than this contract. If it still fits best, it is unknown.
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
        let mut possible =
            candidates.iter().filter(|candidate| candidate.mismatch.is_none()).map(|candidate| candidate.at);
        match (possible.next(), possible.next()) {
            (Some(one), Some(other)) => Err(tie([one, other], infos)),
            (only, _) => Ok(only.map_or(Self::Unknown(Unknown::Type), Self::Known)),
        }
    }
}

#[cold]
pub(super) fn tie(candidates: [usize; 2], infos: &[&ContractInfo]) -> Error {
    let [one, other] = candidates.map(|at| infos[at].id);
    Error::new(BrokenRule::Dispatch, format_args!("a type, a topic or a consumer that tells {one} from {other}"))
}

/// Lower is better.
type Rank = (TypeMatch, TopicMatch);

pub(super) struct Ranking<'a> {
    destination: Option<&'a str>,
    ranked: SmallVec<[(Rank, &'static ContractInfo, Candidate); 2]>,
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
        self.ranked.iter().filter(|(.., candidate)| candidate.mismatch.is_none()).map(|(rank, ..)| *rank).min()
    }

    pub fn is_empty(&self) -> bool {
        self.best().is_none()
    }

    #[inline]
    pub fn finish(&mut self) -> Selection {
        match self.ranked[..] {
            [(_, _, Candidate { at, mismatch: None })] => Selection::Known(at),
            _ => self.compare(),
        }
    }

    fn compare(&mut self) -> Selection {
        let Some(best) = self.best() else {
            let knows_type = self.ranked.iter().any(|(.., candidate)| candidate.mismatch == Some(Unknown::Major));
            return Selection::Unknown(if knows_type { Unknown::Major } else { Unknown::Type });
        };
        self.ranked.retain(|(rank, ..)| *rank <= best);
        // A message with no version dates from before there was a second, so it is the earliest major.
        let order = |info: &ContractInfo, candidate: &Candidate| (candidate.mismatch.is_some(), info.version.major);
        if self.ranked.iter().all(|(_, info, _)| info.name == self.ranked[0].1.name) {
            let earliest = self.ranked.iter().min_by_key(|(_, info, candidate)| order(info, candidate));
            return earliest
                .map_or(Selection::Unknown(Unknown::Type), |(.., candidate)| Selection::Known(candidate.at));
        }
        let mut by_event = BTreeMap::new();
        for &(_, info, candidate) in &self.ranked {
            let earliest = by_event.entry(info.name).or_insert((info, candidate));
            if order(info, &candidate) < order(earliest.0, &earliest.1) {
                *earliest = (info, candidate);
            }
        }
        Selection::Tied(by_event.into_values().map(|(_, candidate)| candidate).collect())
    }
}

/// The mismatch of a message that states another major than the contract.
pub(super) fn other_major(info: &ContractInfo, stated: Option<u32>) -> Option<Unknown> {
    stated.filter(|major| *major != info.version.major).map(|_| Unknown::Major)
}
