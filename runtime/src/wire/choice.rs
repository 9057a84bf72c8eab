//! The best of the contracts that a message may be.

use smallvec::SmallVec;

use super::spelling::{Closeness, Route, route};
use crate::{ContractInfo, Error};

pub(super) type Positions = SmallVec<[usize; 2]>;
pub(super) type Candidate = (usize, &'static ContractInfo);

#[derive(PartialEq)]
pub(super) enum Selection {
    Known(usize),
    /// Different events that the message names equally well.
    Tied(Positions),
    UnknownMajor,
    UnknownType,
}

impl Selection {
    /// A tie as an error.
    pub fn settled(self, infos: &[&ContractInfo]) -> Result<Self, Error> {
        if let Self::Tied(rivals) = self { Err(tie(&rivals, infos)) } else { Ok(self) }
    }
}

#[cold]
pub(super) fn tie(rivals: &[usize], infos: &[&ContractInfo]) -> Error {
    let ids: Vec<_> = rivals.iter().take(2).map(|&at| infos[at].id).collect();
    Error::new("dispatch", format_args!("a type, a topic or a consumer that tells {}", ids.join(" from ")))
}

pub(super) struct Choice<'a> {
    destination: Option<&'a str>,
    /// That of the leaders. Lower is better.
    rank: Option<(Closeness, Route)>,
    /// One for each event.
    leaders: SmallVec<[Candidate; 2]>,
    pub knows_type: bool,
}

impl<'a> Choice<'a> {
    pub fn new(destination: Option<&'a str>) -> Self {
        Self { destination, rank: None, leaders: SmallVec::new(), knows_type: false }
    }

    pub fn offer(&mut self, (at, info): Candidate, closeness: Closeness, major: Option<u32>) {
        self.knows_type = true;
        if major.is_some_and(|major| major != info.version.major) {
            return;
        }
        let rank = (closeness, self.destination.map_or(Route::Elsewhere, |place| route(info, place)));
        match self.rank {
            Some(best) if best < rank => return,
            Some(best) if best > rank => self.leaders.clear(),
            _ => {}
        }
        self.rank = Some(rank);
        match self.leaders.iter_mut().find(|(_, leader)| leader.name == info.name) {
            // A message with no version dates from before there was a second, so it is the earliest major.
            Some(leader) if info.version.major < leader.1.version.major => *leader = (at, info),
            Some(_) => {}
            None => self.leaders.push((at, info)),
        }
    }

    pub fn position(&self) -> Option<usize> {
        self.leaders.first().map(|(at, _)| *at)
    }

    pub fn finish(self) -> Selection {
        match self.leaders[..] {
            [] if self.knows_type => Selection::UnknownMajor,
            [] => Selection::UnknownType,
            [(at, _)] => Selection::Known(at),
            _ => Selection::Tied(self.leaders.iter().map(|(at, _)| *at).collect()),
        }
    }
}
