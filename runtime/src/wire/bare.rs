//! Which contract a payload is that has to speak for itself.

use smallvec::SmallVec;

use super::attribute::Attribute;
use super::best_fit::best_fit;
use super::choice::{Candidate, Choice, Selection, Unknown, other_major};
use super::decode::Read;
use super::select::{Candidates, Contracts, Hints};
use super::spelling::{Closeness, Route, route, split_major};
use super::{Metadata, text_at};
use crate::{ContractInfo, Error, Version};

pub(super) struct Bare<'a> {
    contracts: Contracts<'a>,
    hints: Hints<'a>,
    body: &'a [u8],
    /// Contracts mostly share the places of their constants, so each is looked up once.
    found: SmallVec<[(&'static str, Option<String>); 4]>,
}

impl<'a> Bare<'a> {
    pub fn new(contracts: Contracts<'a>, hints: Hints<'a>, body: &'a [u8]) -> Self {
        Self { contracts, hints, body, found: SmallVec::new() }
    }

    /// The payload's type and version go into `metadata`. Without `read`, a tie is an error.
    pub fn select(mut self, metadata: &mut Metadata, read: Option<Read<'_>>) -> Result<Selection, Error> {
        let mut candidates = self.candidates(metadata)?;
        let goes_by_tags = self.hints.name().is_none();
        if goes_by_tags && candidates.iter().any(|(_, info)| self.has_tags(info) == Some(true)) {
            candidates.retain(|(_, info)| self.has_tags(info) != Some(false));
        }
        let mut choice = Choice::new(self.hints.destination);
        for &(at, info) in &candidates {
            let stated = self.version(info).and_then(|text| text.parse::<Version>().ok()).map(|version| version.major);
            let other_tag = (goes_by_tags && self.has_tags(info) == Some(false)).then_some(Unknown::Type);
            let other_major = other_major(info, stated.or_else(|| split_major(self.hints.id?).1));
            choice.offer((at, info), Closeness::Name, other_tag.or(other_major));
        }
        let infos = self.contracts.infos;
        let selection = match (choice.finish(), read) {
            (Selection::Tied(rivals), Some(read)) => best_fit(&rivals, infos, self.body, read)?,
            (selection, _) => selection.settled(infos)?,
        };
        let versioned = match selection {
            Selection::Known(at) => Some(infos[at]),
            _ => candidates.iter().map(|(_, info)| *info).max_by_key(|info| info.version_field.is_some()),
        };
        if let Some(info) = versioned {
            metadata.set(Attribute::Version, self.version(info).unwrap_or_default());
        }
        Ok(selection)
    }

    /// Those that its type constant names, or else its hints.
    fn candidates(&mut self, metadata: &mut Metadata) -> Result<Candidates, Error> {
        let (contracts, pointers) = (self.contracts, self.contracts.type_pointers());
        let (mut named, mut has_constant) = (Candidates::new(), false);
        for &pointer in &pointers {
            let Some(value) = self.text_at(pointer) else { continue };
            let is_named = |(_, info): &Candidate| info.type_field == Some((pointer, value));
            named.extend(contracts.spelt_like(split_major(value).0).filter(is_named));
            if !named.is_empty() || !has_constant {
                metadata.set(Attribute::Type, value);
            }
            has_constant = true;
            if !named.is_empty() {
                break;
            }
        }
        let destination = self.hints.destination;
        let goes_there = |info: &ContractInfo| destination.is_some_and(|place| route(info, place) != Route::Elsewhere);
        let is_at_home = |(_, info): &Candidate| info.topics().next().is_none() || goes_there(info);
        if named.iter().any(is_at_home) {
            return Ok(named);
        }
        let mut hinted =
            contracts.hinted(&self.hints).or(has_constant.then(Candidates::new)).ok_or_else(|| nameless(&pointers))?;
        // A payload whose constant is another's is not this contract's, whoever says so.
        hinted.retain(|(_, info)| info.type_field.is_none_or(|(pointer, _)| self.text_at(pointer).is_none()));
        if named.is_empty() {
            return Ok(hinted);
        }
        // What is a constant on another topic may be plain data on this one.
        hinted.retain(|(_, info)| goes_there(info));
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
            self.found.push((pointer, text_at(self.body, pointer)));
            self.found.len() - 1
        });
        self.found[at].1.as_deref()
    }
}

#[cold]
fn nameless(type_pointers: &[&str]) -> Error {
    match type_pointers {
        [pointer] => Error::new("required", "this field, which names the event").within(pointer),
        _ => Error::new("dispatch", "a constant, a topic or a consumer that names the event"),
    }
}
