//! Finding contracts by the type, name or topic that a message states.

use std::collections::HashMap;

use event_contracts_base::address::has_parameters;
use smallvec::SmallVec;

use super::lookalikes::Lookalikes;
use super::matching::{TopicMatch, TypeMatch, fingerprint, split_major, topic_match, type_match};
use super::ranking::{Entry, Ranking, Selection, other_major};
use crate::{BrokenRule, ContractInfo, Error, Version};

type Positions = SmallVec<[usize; 2]>;
pub(super) type Entries = SmallVec<[Entry; 2]>;

/// Many contracts, made ready so that finding one costs the same however many there are.
pub struct Index {
    infos: Vec<&'static ContractInfo>,
    /// By the fingerprints of their names, types and topics.
    by_name: HashMap<u64, Positions>,
    /// Those for which [`Lookalikes::is_ranked`]. Only these are indexed by topic, or are in the lists below.
    ranked: Positions,
    lookalikes: Lookalikes,
    with_parameters: Positions,
    with_version_field: Positions,
    type_pointers: SmallVec<[&'static str; 2]>,
}

impl Index {
    pub fn new(infos: Vec<&'static ContractInfo>) -> Self {
        let (mut by_name, lookalikes) = (HashMap::<_, Positions>::new(), Lookalikes::new(&infos));
        let (mut ranked, mut with_parameters, mut with_version_field) = <(Positions, Positions, Positions)>::default();
        for (at, info) in infos.iter().enumerate() {
            let mut add = |spelling: &str| {
                let positions = by_name.entry(fingerprint(split_major(spelling).0)).or_default();
                if positions.last() != Some(&at) {
                    positions.push(at);
                }
            };
            add(info.name);
            add(info.type_field.map_or(info.name, |(_, value)| value));
            for wire_type in info.wire_types() {
                add(wire_type);
            }
            if !lookalikes.is_ranked(at) {
                continue;
            }
            ranked.push(at);
            for topic in info.topics() {
                add(topic);
                if has_parameters(topic) && with_parameters.last() != Some(&at) {
                    with_parameters.push(at);
                }
            }
            if info.version_field.is_some() {
                with_version_field.push(at);
            }
        }
        let type_pointers = type_pointers(&infos);
        Self { infos, by_name, ranked, lookalikes, with_parameters, with_version_field, type_pointers }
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
    for info in infos {
        if let Some((pointer, _)) = info.type_field
            && !pointers.contains(&pointer)
        {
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

    /// Filters the contracts at `positions` of the index, or all the contracts if there is no index.
    fn among(self, positions: Option<&Positions>, keep: &mut dyn FnMut(&ContractInfo) -> bool) -> Entries {
        let mut entries = Entries::new();
        let count = positions.map_or(if self.index.is_some() { 0 } else { self.infos.len() }, Positions::len);
        for place in 0..count {
            let at = positions.map_or(place, |positions| positions[place]);
            if keep(self.infos[at]) {
                entries.push((at, self.infos[at]));
            }
        }
        entries
    }

    pub(super) fn lookalikes(self) -> Option<&'a Lookalikes> {
        self.index.map(|index| &index.lookalikes)
    }

    /// Filters the contracts that may have a name, a type or a topic like `base`.
    pub(super) fn with_similar_name(self, base: &str, keep: &mut dyn FnMut(&ContractInfo) -> bool) -> Entries {
        self.among(self.index.and_then(|index| index.by_name.get(&fingerprint(base))), keep)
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
        for &(at, info) in &self.with_similar_name(base, &mut |_| true) {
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
        let mut ranking = Ranking::new(None);
        for &(at, info) in &self.with_similar_name(name, &mut |info| info.name == name) {
            ranking.add((at, info), TypeMatch::Name, other_major(info, suffix));
        }
        ranking.finish()
    }

    /// The contract of a topic that has only one.
    pub(crate) fn alone_on(self, topic: &str) -> Option<usize> {
        let own =
            self.with_similar_name(split_major(topic).0, &mut |info| topic_match(info, topic) == TopicMatch::Literal);
        if let [(at, _)] = own[..] { Some(at) } else { None }
    }

    /// The JSON Pointers to the constants that name these events.
    pub(super) fn type_pointers(self) -> SmallVec<[&'static str; 2]> {
        self.index.map_or_else(|| type_pointers(self.infos), |index| SmallVec::from_slice(&index.type_pointers))
    }

    /// The contracts that the hints name. `None` if they name nothing, not even an unknown event.
    pub(super) fn hinted(self, hints: &Hints<'_>) -> Option<Entries> {
        if let Some(name) = hints.name() {
            return Some(self.with_similar_name(name, &mut |info| type_match(info, name, name).is_some()));
        }
        if self.are_chosen {
            return Some(self.among(self.index.map(|index| &index.ranked), &mut |_| true));
        }
        let Some(destination) = hints.destination else {
            let versioned = self.among(self.index.map(|index| &index.with_version_field), &mut |_| true);
            return Some(versioned).filter(|versioned| hints.any_versioned && !versioned.is_empty());
        };
        let base = split_major(destination).0;
        let is_on_topic = &mut |info: &ContractInfo| {
            topic_match(info, destination) != TopicMatch::None
                || (!info.has_topics() && type_match(info, destination, base).is_some())
        };
        let mut entries = self.with_similar_name(base, is_on_topic);
        entries.extend_from_slice(&self.among(self.index.map(|index| &index.with_parameters), is_on_topic));
        Some(entries)
    }
}
