//! Edits that make two messages of one topic too alike for a consumer that has only their payloads to go by.

use std::collections::{BTreeMap, HashMap, HashSet};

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
    let (mut findings, mut reported) = (Vec::new(), HashSet::new());
    for group in groups(consumers[New].sampler.model, level == Level::Error) {
        for &own in group.iter().filter(|id| edited.contains(**id)) {
            let mut others = group.iter().copied().filter(|other| event_of(other) != event_of(own));
            if let Some((other, side)) =
                others.find_map(|other| Some((other, confused_side(&mut consumers, [own, other])?)))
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

/// The ids on each channel, and `with_topics` those that state one topic.
fn groups(model: &Model, with_topics: bool) -> Vec<Vec<&str>> {
    let mut by_topic = BTreeMap::<_, Vec<_>>::new();
    for entry in model.contracts.iter().map(|contract| &contract.entry).filter(|_| with_topics) {
        entry
            .topic
            .iter()
            .chain(&entry.other_topics)
            .for_each(|topic| by_topic.entry(topic).or_default().push(&*entry.id));
    }
    let channels =
        model.channels.iter().map(|channel| channel.declared.messages.iter().map(|each| &*each.id).collect());
    channels.chain(by_topic.into_values()).collect()
}

/// The side whose consumers take a message for the other one, or for neither, although its own side's do not.
fn confused_side<'p>(consumers: &mut [Consumer<'p>; 2], pair: [&'p str; 2]) -> Option<Side> {
    for (id, writer) in pair.into_iter().flat_map(|id| Side::BOTH.map(|writer| (id, writer))) {
        let (Some(sample), reader) = (consumers[writer as usize].sample(id), writer.other()) else { continue };
        let [meant, read] = [writer, reader].map(|side| consumers[side as usize].reads(pair, &sample));
        let is_known = consumers[reader].contracts.contains_key(id);
        if meant == Some(id) && read != meant && (is_known || read.is_some()) {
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

    /// Which of the two contracts the runtime takes a record for.
    fn reads(&mut self, pair: [&'p str; 2], record: &Record) -> Option<&'static str> {
        let known: Vec<_> = pair.iter().filter_map(|id| self.contracts.get(id).copied()).collect();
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
