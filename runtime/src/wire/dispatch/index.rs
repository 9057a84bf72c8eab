//! Finding contracts by the type, name or topic that a message states.

use std::collections::HashMap;

use event_contracts_base::address::has_parameters;
use smallvec::SmallVec;

use super::lookalikes::Lookalikes;
use super::matching::{TopicMatch, TypeMatch, fingerprint, split_major, topic_match, type_match};
use super::ranking::{Entry, Ranking, Selection, Unknown, other_major};
use crate::{BrokenRule, ContractInfo, Error, Version};

type Positions = SmallVec<[usize; 2]>;
pub(super) type Entries = SmallVec<[Entry; 2]>;

/// Many contracts, made ready so that finding one costs the same however many there are.
pub struct Index {
    infos: Vec<&'static ContractInfo>,
    /// By the fingerprints of their names, types and topics.
    by_name: HashMap<u64, Positions>,
    /// All but those that others stand in for. The topics and the lists below leave those out too.
    ranked: Positions,
    lookalikes: Lookalikes,
    with_parameters: Positions,
    with_version_field: Positions,
    type_pointers: Vec<&'static str>,
}

impl Index {
    pub fn new(infos: Vec<&'static ContractInfo>) -> Self {
        let (mut by_name, lookalikes) = (HashMap::<_, Positions>::new(), Lookalikes::new(&infos));
        for (at, info) in infos.iter().enumerate() {
            let spellings = [Some(info.name), info.type_field.map(|(_, value)| value)];
            let topics = info.topics().filter(|_| lookalikes.is_ranked(at));
            for spelling in spellings.into_iter().flatten().chain(info.wire_types()).chain(topics) {
                let positions = by_name.entry(fingerprint(split_major(spelling).0)).or_default();
                if positions.last() != Some(&at) {
                    positions.push(at);
                }
            }
        }
        let those = |is_one: fn(&ContractInfo) -> bool| {
            (0..infos.len()).filter(|&at| lookalikes.is_ranked(at) && is_one(infos[at])).collect()
        };
        Self {
            by_name,
            ranked: those(|_| true),
            with_parameters: those(|info| info.topics().any(has_parameters)),
            with_version_field: those(|info| info.version_field.is_some()),
            type_pointers: type_pointers(&infos).into_vec(),
            infos,
            lookalikes,
        }
    }

    pub fn contracts(&self) -> Contracts<'_> {
        Contracts { infos: &self.infos, index: Some(self), are_chosen: false }
    }

    pub fn on_one_channel(&self) -> Contracts<'_> {
        Contracts { are_chosen: true, ..self.contracts() }
    }
}

fn type_pointers(infos: &[&'static ContractInfo]) -> SmallVec<[&'static str; 2]> {
    let mut pointers = SmallVec::new();
    for (pointer, _) in infos.iter().filter_map(|info| info.type_field) {
        if !pointers.contains(&pointer) {
            pointers.push(pointer);
        }
    }
    pointers
}

/// The contracts that a consumer reads.
#[derive(Clone, Copy)]
pub struct Contracts<'a> {
    pub(crate) infos: &'a [&'static ContractInfo],
    index: Option<&'a Index>,
    /// Whether the consumer has said that a record is one of these, whatever its topic.
    are_chosen: bool,
}

/// What may name the event of a payload that has no constant for it, most trusted first.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub event: Option<&'a str>,
    /// The `message-type` header.
    pub id: Option<&'a str>,
    pub destination: Option<&'a str>,
    /// Whether any contract with a version field will do, where there is no destination either.
    pub any_versioned: bool,
    /// For a payload without a version.
    pub version: Option<&'a str>,
}

impl Hints<'_> {
    /// The event that the consumer or the header names outright.
    pub fn name(&self) -> Option<&str> {
        self.event.or_else(|| self.id.map(split_major).and_then(|(name, major)| major.and(Some(name))))
    }
}

impl<'a> Contracts<'a> {
    /// The majors of one event, which need no index.
    pub fn few(infos: &'a [&'static ContractInfo]) -> Self {
        Self { infos, index: None, are_chosen: true }
    }

    /// The contracts at `positions` of the index, or all of them if there is no index.
    fn among(self, positions: impl FnOnce(&'a Index) -> &'a [usize]) -> impl Iterator<Item = Entry> {
        let (listed, all) = self.index.map_or((&[][..], 0..self.infos.len()), |index| (positions(index), 0..0));
        listed.iter().copied().chain(all).map(move |at| (at, self.infos[at]))
    }

    pub(super) fn lookalikes(self) -> Option<&'a Lookalikes> {
        self.index.map(|index| &index.lookalikes)
    }

    pub(super) fn with_similar_name(self, base: &str) -> impl Iterator<Item = Entry> {
        self.among(move |index| index.by_name.get(&fingerprint(base)).map_or(&[], |found| found))
    }

    /// For a message that states its type and version beside its payload.
    pub(crate) fn by_type(
        self,
        text: &str,
        version: Option<&str>,
        destination: Option<&str>,
    ) -> Result<Selection, Error> {
        let (base, suffix) = split_major(text);
        let stated = version.map(str::parse::<Version>).transpose();
        let (mut ranking, mut disagrees) = (Ranking::new(destination), false);
        for (at, info) in self.with_similar_name(base) {
            let Some(type_match) = type_match(info, text, base) else { continue };
            // A stated type is taken whole, whatever it ends in.
            match (stated.clone()?.map(|version| version.major), suffix.filter(|_| type_match != TypeMatch::Exact)) {
                (Some(stated), Some(suffix)) if stated != suffix => disagrees = true,
                (stated, suffix) => ranking.add((at, info), type_match, other_major(info, stated.or(suffix))),
            }
        }
        if disagrees && ranking.is_empty() {
            return Err(Error::new(BrokenRule::Version, "a version of the major that the type ends in"));
        }
        ranking.finish().without_ties(self.infos)
    }

    /// For a schema that states its contract: by the name and a major, or by the id.
    pub(crate) fn by_name(self, text: &str, major: Option<u32>) -> Selection {
        let (name, suffix) = if major.is_some() { (text, major) } else { split_major(text) };
        let majors = || self.with_similar_name(name).filter(|(_, info)| info.name == name);
        let fitting = majors().filter(|(_, info)| other_major(info, suffix).is_none());
        match fitting.min_by_key(|(_, info)| info.version.major) {
            Some((at, _)) => Selection::Known(at),
            None => Selection::Unknown(if majors().next().is_some() { Unknown::Major } else { Unknown::Type }),
        }
    }

    /// The contract of a topic that has only one.
    pub(crate) fn alone_on(self, topic: &str) -> Option<usize> {
        let similar = self.with_similar_name(split_major(topic).0);
        let mut own = similar.filter(|(_, info)| topic_match(info, topic) == TopicMatch::Literal);
        own.next().filter(|_| own.next().is_none()).map(|(at, _)| at)
    }

    /// The JSON Pointers to the constants that name these events.
    pub(super) fn type_pointers(self) -> SmallVec<[&'static str; 2]> {
        self.index.map_or_else(|| type_pointers(self.infos), |index| index.type_pointers[..].into())
    }

    /// The contracts that the hints name. `None` if they name nothing, not even an unknown event.
    pub(super) fn hinted(self, hints: &Hints<'_>) -> Option<Entries> {
        if let Some(name) = hints.name() {
            return Some(
                self.with_similar_name(name).filter(|(_, info)| type_match(info, name, name).is_some()).collect(),
            );
        }
        if self.are_chosen {
            return Some(self.among(|index| &index.ranked).collect());
        }
        let Some(destination) = hints.destination else {
            let versioned: SmallVec<_> = self.among(|index| &index.with_version_field).collect();
            return Some(versioned).filter(|versioned| hints.any_versioned && !versioned.is_empty());
        };
        let base = split_major(destination).0;
        let is_on_topic = |(_, info): &Entry| {
            topic_match(info, destination) != TopicMatch::None
                || (info.topics().next().is_none() && type_match(info, destination, base).is_some())
        };
        Some(
            self.with_similar_name(base)
                .chain(self.among(|index| &index.with_parameters))
                .filter(is_on_topic)
                .collect(),
        )
    }
}
