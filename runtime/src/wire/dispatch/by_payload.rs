//! Selecting the contract of a payload that states its own type and version.

use smallvec::SmallVec;

use super::best_fit::best_fit;
use super::index::{Contracts, Entries, Hints};
use super::lookalikes::ReadPayload;
use super::matching::{TopicMatch, TypeMatch, split_major, topic_match};
use super::ranking::{Entry, Ranking, Selection, Unknown, other_major};
use crate::pointer::MemberIndex;
use crate::wire::values::{Attribute, Metadata};
use crate::{BrokenRule, ContractInfo, Error, Version};

/// The fields that `X-Event-Type` repeats where a contract has no type constant.
pub const EVENT_TYPE_FIELDS: [&str; 2] = ["/eventType", "/event_type"];

pub struct ByPayload<'a, 'j> {
    contracts: Contracts<'a>,
    hints: Hints<'a>,
    body: &'a mut MemberIndex<'j>,
    /// Contracts mostly share the places of their constants, so each is looked up once.
    found: SmallVec<[(&'static str, Option<String>); 4]>,
}

impl<'a, 'j> ByPayload<'a, 'j> {
    pub fn new(contracts: Contracts<'a>, hints: Hints<'a>, body: &'a mut MemberIndex<'j>) -> Self {
        Self { contracts, hints, body, found: SmallVec::new() }
    }

    /// Selects without the body, by the headers that repeat its version and its type. `None` if they cannot tell.
    pub fn by_headers(
        contracts: Contracts<'a>,
        hints: Hints<'a>,
        event_type: Option<&str>,
        metadata: &mut Metadata,
    ) -> Option<Selection> {
        let no_body = &mut MemberIndex::new(&[]);
        let mut by_headers = ByPayload::new(contracts, hints, no_body);
        for pointer in contracts.type_pointers().iter().chain(&EVENT_TYPE_FIELDS) {
            by_headers.found.push((pointer, event_type.map(str::to_owned)));
        }
        let selection = by_headers.select(metadata, None).ok()?;
        let is_certain = match selection {
            Selection::Known(at) => {
                let info = contracts.infos[at];
                let is_repeated =
                    |(pointer, _): &(&str, &str)| event_type.is_some() && EVENT_TYPE_FIELDS.contains(pointer);
                (info.type_field.is_none() || event_type.is_some())
                    && (hints.name().is_some() || info.tag_fields.iter().all(is_repeated))
            }
            _ => event_type.is_some() || hints.name().is_some() || contracts.type_pointers().is_empty(),
        };
        is_certain.then_some(selection)
    }

    /// The one contract that the headers or the consumer name, if any. Only [`Self::select`] can say that it is right.
    pub fn guess(contracts: Contracts<'_>, hints: &Hints<'_>, event_type: Option<&str>) -> Option<usize> {
        if let [_] = contracts.infos {
            return Some(0);
        }
        let major = match hints.id.and_then(|id| split_major(id).1) {
            None => hints.version.and_then(|text| text.parse::<Version>().ok()).map(|version| version.major),
            major => major,
        };
        let name = hints.name().or(event_type.map(|text| split_major(text).0))?;
        let fitting = contracts.with_similar_name(name, &mut |info| other_major(info, major).is_none());
        if let [(at, _)] = fitting[..] { Some(at) } else { None }
    }

    /// The payload's type and version go into `metadata`. Without `read`, a tie is an error.
    pub fn select(mut self, metadata: &mut Metadata, read: Option<ReadPayload<'_>>) -> Result<Selection, Error> {
        let mut candidates = self.candidates(metadata)?;
        let goes_by_tags = self.hints.name().is_none();
        if goes_by_tags && candidates.iter().any(|(_, info)| self.has_tags(info) == Some(true)) {
            candidates.retain(|(_, info)| self.has_tags(info) != Some(false));
        }
        let mut ranking = Ranking::new(self.hints.destination);
        for &(at, info) in &candidates {
            let stated = self.version(info).and_then(|text| text.parse::<Version>().ok()).map(|version| version.major);
            let other_tag = (goes_by_tags && self.has_tags(info) == Some(false)).then_some(Unknown::Type);
            let other_major = other_major(info, stated.or_else(|| split_major(self.hints.id?).1));
            ranking.add((at, info), TypeMatch::Name, other_tag.or(other_major));
        }
        let infos = self.contracts.infos;
        let selection = match (ranking.finish(), read) {
            (Selection::Tied(candidates), Some(read)) => {
                let lookalikes = self.contracts.lookalikes().filter(|_| goes_by_tags);
                best_fit(&candidates, lookalikes, infos, self.body.json, read)?
            }
            (selection, _) => selection.without_ties(infos)?,
        };
        let versioned = match selection {
            Selection::Known(at) => Some(infos[at]),
            _ => candidates
                .iter()
                .rfind(|(_, info)| info.version_field.is_some())
                .or(candidates.last())
                .map(|entry| entry.1),
        };
        if let Some(info) = versioned {
            metadata.set(Attribute::Version, self.version(info).unwrap_or_default());
        }
        Ok(selection)
    }

    /// The contracts that the payload's type constant names, or else those that the hints name.
    fn candidates(&mut self, metadata: &mut Metadata) -> Result<Entries, Error> {
        let (contracts, pointers) = (self.contracts, self.contracts.type_pointers());
        let (mut named, mut has_constant) = (Entries::new(), false);
        for &pointer in &pointers {
            let Some(value) = self.text_at(pointer) else { continue };
            named = contracts.with_similar_name(split_major(value).0, &mut |info| {
                info.type_field
                    .is_some_and(|own| own.0 == pointer && (own.1 == value || info.other_types.contains(&value)))
            });
            if !named.is_empty() || !has_constant {
                metadata.set(Attribute::Type, value);
            }
            has_constant = true;
            if !named.is_empty() {
                break;
            }
        }
        let destination = self.hints.destination;
        let is_on_topic =
            |info: &ContractInfo| destination.is_some_and(|place| topic_match(info, place) != TopicMatch::None);
        let fits_the_topic = |(_, info): &Entry| !info.has_topics() || is_on_topic(info);
        if named.iter().any(fits_the_topic) {
            return Ok(named);
        }
        let mut hinted = contracts
            .hinted(&self.hints)
            .or(has_constant.then(Entries::new))
            .ok_or_else(|| unnamed_event(&pointers))?;
        // A hint cannot select a contract whose constant the payload contradicts.
        hinted.retain(|(_, info)| info.type_field.is_none_or(|(pointer, _)| self.text_at(pointer).is_none()));
        if named.is_empty() {
            return Ok(hinted);
        }
        // The constant names an event of another topic. On this topic, the field may be plain data.
        hinted.retain(|(_, info)| is_on_topic(info));
        Ok(if hinted.is_empty() { named } else { hinted })
    }

    /// Whether the payload has a contract's tags. `None` if it contradicts none and lacks one, or there are none.
    fn has_tags(&mut self, info: &ContractInfo) -> Option<bool> {
        let mut has_all = !info.tag_fields.is_empty();
        for (pointer, tag) in info.tag_fields {
            match self.text_at(pointer) {
                Some(text) if text != *tag => return Some(false),
                text => has_all &= text.is_some(),
            }
        }
        has_all.then_some(true)
    }

    fn version(&mut self, info: &ContractInfo) -> Option<&str> {
        let in_header = self.hints.version;
        info.version_field.and_then(|pointer| self.text_at(pointer)).or(in_header)
    }

    fn text_at(&mut self, pointer: &'static str) -> Option<&str> {
        let at = self.found.iter().position(|(place, _)| *place == pointer).unwrap_or_else(|| {
            self.found.push((pointer, self.body.text_at(pointer)));
            self.found.len() - 1
        });
        self.found[at].1.as_deref()
    }
}

#[cold]
fn unnamed_event(type_pointers: &[&str]) -> Error {
    match type_pointers {
        [pointer] => Error::new(BrokenRule::Required, "this field, which names the event").within(pointer),
        _ => Error::new(BrokenRule::Dispatch, "a constant, a topic or a consumer that names the event"),
    }
}
