//! Edits that make two messages of one topic too alike for a consumer that has only their payloads to go by.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use event_contracts::ContractInfo;
use event_contracts::generated::Contracts;
use event_contracts::wire::{Record, Wire};
use event_contracts_codegen::model::{Contract, Model};
use event_contracts_codegen::project::Project;

use super::ChangeRule;
use crate::findings::Side::{self, New};
use crate::findings::{Finding, Level, Location, code};
use crate::output::Failure;
use crate::sample::Sampler;
use crate::wire::{self, Convention};

/// `edited` has the ids of the contracts that are new or have a minor change.
pub fn confusions(old: &mut Project, new: &mut Project, edited: &HashSet<String>) -> Result<Vec<Finding>, Failure> {
    let level = match Convention::of(new)? {
        _ if edited.is_empty() => return Ok(Vec::new()),
        Some(Convention::Hybrid | Convention::Inline) => Level::Error,
        // It may well be that a header names each message.
        None if !new.model.channels.is_empty() => Level::Warning,
        _ => return Ok(Vec::new()),
    };
    let mut consumers = [old, new].map(Consumer::new);
    let groups = consumers.each_ref().map(|consumer| groups(consumer.sampler.model, level == Level::Error));
    let (mut findings, mut reported) = (Vec::new(), HashSet::new());
    for (topic, group) in &groups[New] {
        for &own in group.iter().filter(|id| edited.contains(**id)) {
            let confusion = |&other: &_| {
                let on_topic = |side: Side| {
                    Vec::from_iter(
                        [own, other]
                            .into_iter()
                            .filter(|id| groups[side].get(topic).is_some_and(|ids| ids.contains(id))),
                    )
                };
                Some((other, confused_side(&mut consumers, Side::BOTH.map(on_topic))?))
            };
            if let Some((other, side)) =
                group.iter().filter(|other| event_of(other) != event_of(own)).find_map(confusion)
                && reported.insert(own)
            {
                let (rule, consumer) = (ChangeRule::MessagesAlike, &consumers[New]);
                let span = consumer.contracts[own].entry.declaration.span;
                let location = Location::of(&consumer.sampler.library.borrow().sources, span);
                let message = format!("only a header can now tell the event from {}", code(other));
                let finding = Finding::new(rule.id(), level, own, message, location);
                findings.push(Finding { breaks: vec![side], help: rule.advice(), ..finding });
            }
        }
    }
    Ok(findings)
}

fn event_of(id: &str) -> &str {
    id.rsplit_once(".v").map_or(id, |(name, _)| name)
}

/// The ids at each channel's address, and `with_topics` at each `x-event.topic` too.
fn groups(model: &Model, with_topics: bool) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut groups = BTreeMap::<&str, BTreeSet<_>>::new();
    for channel in model.channels.iter().map(|channel| &channel.declared) {
        let ids = channel.messages.iter().map(|message| &*message.id);
        groups.entry(channel.address.as_ref().unwrap_or(&channel.name)).or_default().extend(ids);
    }
    for entry in model.contracts.iter().map(|contract| &contract.entry).filter(|_| with_topics) {
        if let Some(topic) = &entry.topic {
            groups.entry(topic).or_default().insert(&entry.id);
        }
    }
    groups
}

/// The side whose consumers misread a message that the other side's read rightly. `ids` are those that each expects.
fn confused_side<'p>(consumers: &mut [Consumer<'p>; 2], ids: [Vec<&'p str>; 2]) -> Option<Side> {
    for (writer, &id) in Side::BOTH.into_iter().flat_map(|side| ids[side].iter().map(move |id| (side, id))) {
        let (Some(sample), reader) = (consumers[writer as usize].sample(id), writer.other()) else { continue };
        let [meant, read] = [writer, reader].map(|side| consumers[side as usize].reads(&ids[side], &sample));
        // It is fine for a new message to be unknown or refused, but not to pass as an old one.
        if meant == Some(id) && read != meant && (read.is_some() || ids[reader].contains(&id)) {
            return Some(reader);
        }
    }
    None
}

/// One side's readers.
struct Consumer<'p> {
    sampler: Sampler<'p>,
    contracts: HashMap<&'p str, &'p Contract>,
    infos: HashMap<&'p str, &'static ContractInfo>,
    samples: HashMap<&'p str, Option<Record>>,
}

impl<'p> Consumer<'p> {
    fn new(project: &'p mut Project) -> Self {
        let contracts = project.model.contracts.iter().map(|contract| (&*contract.entry.id, contract)).collect();
        let sampler = Sampler::new(&project.model, &mut project.library);
        Self { sampler, contracts, infos: HashMap::new(), samples: HashMap::new() }
    }

    fn sample(&mut self, id: &'p str) -> Option<Record> {
        let draw = || Some(Record::new(self.sampler.payload(self.contracts.get(id)?, 0)?.compact()));
        self.samples.entry(id).or_insert_with(draw).clone()
    }

    /// Which of these contracts the runtime takes a record for.
    fn reads(&mut self, ids: &[&str], record: &Record) -> Option<&'static str> {
        let known: Vec<_> = ids.iter().filter_map(|id| self.contracts.get(id).copied()).collect();
        let info =
            |contract: &&'p Contract| *self.infos.entry(&contract.entry.id).or_insert_with(|| wire::info(contract));
        let infos: Vec<_> = known.iter().map(info).collect();
        let received = Wire::inline().dispatch(
            Contracts::few(&infos),
            record,
            Some(&mut |at, input| self.sampler.reader.read(known[at].root, input)),
        );
        Some(received.ok()?.known()?.payload.id)
    }
}
