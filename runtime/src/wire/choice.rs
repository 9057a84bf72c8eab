//! The best of the contracts that a message may be.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::spelling::{Closeness, Route, route};
use crate::{ContractInfo, Error};

pub(super) type Candidate = (usize, &'static ContractInfo);

/// What the consumer does not know of a message.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unknown {
    Major,
    Type,
}

#[derive(Clone, Copy)]
pub(super) struct Rival {
    pub at: usize,
    /// What the message is, if it is most like this contract but states another major or tag.
    pub ruled_out: Option<Unknown>,
}

pub(super) enum Selection {
    Known(usize),
    /// Different events that the message names equally well.
    Tied(Vec<Rival>),
    Unknown(Unknown),
}

impl Selection {
    /// For where the body is not to decide. A tie is then an error.
    pub fn settled(self, infos: &[&ContractInfo]) -> Result<Self, Error> {
        let Self::Tied(rivals) = &self else { return Ok(self) };
        let mut possible = rivals.iter().filter(|rival| rival.ruled_out.is_none()).map(|rival| rival.at);
        match (possible.next(), possible.next()) {
            (Some(one), Some(other)) => Err(tie([one, other], infos)),
            (only, _) => Ok(only.map_or(Self::Unknown(Unknown::Type), Self::Known)),
        }
    }
}

#[cold]
pub(super) fn tie(rivals: [usize; 2], infos: &[&ContractInfo]) -> Error {
    let [one, other] = rivals.map(|at| infos[at].id);
    Error::new("dispatch", format_args!("a type, a topic or a consumer that tells {one} from {other}"))
}

/// Lower is better.
type Rank = (Closeness, Route);

pub(super) struct Choice<'a> {
    destination: Option<&'a str>,
    offers: SmallVec<[(Rank, &'static ContractInfo, Rival); 2]>,
}

impl<'a> Choice<'a> {
    pub fn new(destination: Option<&'a str>) -> Self {
        Self { destination, offers: SmallVec::new() }
    }

    #[inline]
    pub fn offer(&mut self, (at, info): Candidate, closeness: Closeness, ruled_out: Option<Unknown>) {
        let rank = (closeness, self.destination.map_or(Route::Elsewhere, |place| route(info, place)));
        self.offers.push((rank, info, Rival { at, ruled_out }));
    }

    /// The best rank of a contract that is not ruled out.
    fn best(&self) -> Option<Rank> {
        self.offers.iter().filter(|(.., rival)| rival.ruled_out.is_none()).map(|(rank, ..)| *rank).min()
    }

    pub fn is_empty(&self) -> bool {
        self.best().is_none()
    }

    #[inline]
    pub fn finish(&mut self) -> Selection {
        match self.offers[..] {
            [(_, _, Rival { at, ruled_out: None })] => Selection::Known(at),
            _ => self.weigh(),
        }
    }

    fn weigh(&mut self) -> Selection {
        let Some(best) = self.best() else {
            let knows_type = self.offers.iter().any(|(.., rival)| rival.ruled_out == Some(Unknown::Major));
            return Selection::Unknown(if knows_type { Unknown::Major } else { Unknown::Type });
        };
        self.offers.retain(|(rank, ..)| *rank <= best);
        // A message with no version dates from before there was a second, so it is the earliest major.
        let order = |info: &ContractInfo, rival: &Rival| (rival.ruled_out.is_some(), info.version.major);
        if self.offers.iter().all(|(_, info, _)| info.name == self.offers[0].1.name) {
            let earliest = self.offers.iter().min_by_key(|(_, info, rival)| order(info, rival));
            return earliest.map_or(Selection::Unknown(Unknown::Type), |(.., rival)| Selection::Known(rival.at));
        }
        let mut by_event = BTreeMap::new();
        for &(_, info, rival) in &self.offers {
            let earliest = by_event.entry(info.name).or_insert((info, rival));
            if order(info, &rival) < order(earliest.0, &earliest.1) {
                *earliest = (info, rival);
            }
        }
        Selection::Tied(by_event.into_values().map(|(_, rival)| rival).collect())
    }
}

/// Rules a contract out where the message states another major.
pub(super) fn other_major(info: &ContractInfo, stated: Option<u32>) -> Option<Unknown> {
    stated.filter(|major| *major != info.version.major).map(|_| Unknown::Major)
}
