//! Edits that make two messages of one topic too alike for a consumer that has only their payloads to go by.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use event_contracts::ContractInfo;
use event_contracts::generated::Contracts;
use event_contracts::wire::{Record, Wire};
use event_contracts_codegen::model::{Codec, Contract, Field, Model, Presence, Routing};
use event_contracts_codegen::project::Project;
use serde_json::Value;

use super::candidates::{Choice, FEW, Index, TooAlike};
use super::channels::template;
use crate::findings::Side::{self, New, Old};
use crate::findings::{Finding, Level, Location, code};
use crate::rules::ChangeRule;
use crate::sample::Sampler;
use crate::{reader, shape};

fn finding(new: &Project, contract: &Contract, message: String, breaks: Option<Side>, help: &'static str) -> Finding {
    let location = Location::of(new.files(), contract.declaration.span);
    let finding = Finding::new(ChangeRule::MessagesAlike.id(), Level::Error, &contract.routing.id, message, location);
    Finding { breaks: Vec::from_iter(breaks), unproved: breaks.is_none(), help, ..finding }
}

/// `edited` has the ids of the contracts that are new or have a minor change.
pub fn confusions(projects: [&Project; 2], edited: &HashSet<String>) -> Vec<Finding> {
    if edited.is_empty() {
        return Vec::new();
    }
    let samplers = projects.map(|project| Sampler::new(&project.model));
    let (mut consumers, groups) = (samplers.each_ref().map(Consumer::new), projects.map(|own| groups(&own.model)));
    let mut found = BTreeMap::new();
    for (name, group) in &groups[New] {
        let Some(&first) = group.iter().find(|id| edited.contains(**id)) else { continue };
        let ids = [groups[Old].get(name), Some(group)].map(|ids| Vec::from_iter(ids.into_iter().flatten().copied()));
        let mut topic = Topic::new(&mut consumers, &ids, edited);
        for (writer, &id) in Side::BOTH.into_iter().flat_map(|side| ids[side].iter().map(move |id| (side, id))) {
            let Ok(look_alike) = topic.look_alike(writer, id) else {
                let message = format!("{} has too many similar messages to try each against the others", code(name));
                found.insert(first, (message, None));
                break;
            };
            let pairs = look_alike.into_iter().flat_map(|other| [(id, other), (other, id)]);
            if let Some((own, other)) = pairs.into_iter().find(|(own, _)| edited.contains(*own)) {
                let message = format!("only a header can now tell the event from {}", code(other));
                found.entry(own).or_insert((message, Some(writer.other())));
            }
        }
    }
    let (new, help) = (projects[New], ChangeRule::MessagesAlike.advice());
    let finding = |(id, (message, breaks))| Some(finding(new, new.model.contract(id)?, message, breaks, help));
    found.into_iter().filter_map(finding).collect()
}

/// The new majors that old consumers take for an earlier one on the same topic, since no field states the version.
pub fn unversioned_majors(projects: [&Project; 2]) -> Vec<Finding> {
    let [old, new] = projects.map(|project| &project.model);
    let mut by_name = HashMap::<_, Vec<_>>::new();
    old.contracts.iter().for_each(|own| by_name.entry(&own.routing.name.value).or_default().push(&own.routing));
    let samplers = [old, new].map(Sampler::new);
    let [mut reader, writer] = samplers.each_ref().map(Consumer::new);
    let finding = |contract @ Contract { routing, .. }: &Contract| {
        let earlier = by_name.get(&routing.name.value).filter(|_| old.contract(&routing.id).is_none())?;
        let topics: HashSet<_> = routing.topics().map(template).collect();
        let earlier = earlier.iter().filter(|own| own.topics().any(|own| topics.contains(&template(own))));
        let (ids, samples) =
            (Vec::from_iter(earlier.map(|own| &*own.id)), writer.samples(&routing.id, &HashSet::new()));
        let other = samples.iter().find_map(|sample| reader.reads(&ids, sample))?;
        let message = format!("no field states the version, so old consumers read the event as {}", code(other));
        let help = "Give the new major a topic of its own, or a type constant that differs.";
        Some(finding(projects[New], contract, message, Some(Old), help))
    };
    new.contracts.iter().filter_map(finding).collect()
}

/// The events that have come to state another's type, where neither a topic nor a tag tells the two apart.
pub fn shared_types(projects: [&Project; 2]) -> Vec<Finding> {
    let [old, new] = projects.map(|project| {
        let mut by_type = BTreeMap::<_, Vec<_>>::new();
        for contract in &project.model.contracts {
            contract.routing.wire_types().for_each(|own| by_type.entry(own).or_default().push(contract));
        }
        by_type
    });
    let finding = |(wire_type, contracts): (&&str, &Vec<&Contract>)| {
        let names: HashSet<_> = old.get(wire_type)?.iter().map(|own| &own.routing.name.value).collect();
        let (owners, takers): (Vec<&Contract>, Vec<_>) =
            contracts.iter().copied().partition(|own| names.contains(&own.routing.name.value));
        // One owner on each topic stands for the others there. An event without a topic may travel on any.
        let topics = |own: &Routing| {
            let stated = own.topics().map(|topic| Some(template(topic)));
            Vec::from_iter(stated.chain(own.topics().next().is_none().then_some(None)))
        };
        let mut by_topic = [BTreeMap::new(), BTreeMap::new()];
        for Contract { routing, .. } in owners.into_iter().rev() {
            let is_tagged = !routing.tag_fields.is_empty();
            by_topic[usize::from(is_tagged)].extend(topics(routing).into_iter().map(|topic| (topic, &routing.id)));
        }
        let (own, other) = takers.into_iter().find_map(|own| {
            let meets = |owners: &BTreeMap<_, _>| match &topics(&own.routing)[..] {
                [None] => owners.values().next().copied(),
                topics => topics.iter().chain([&None]).find_map(|topic| owners.get(topic)).copied(),
            };
            // Two events that both have tags are told apart by those.
            Some((own, by_topic.iter().take(if own.routing.tag_fields.is_empty() { 2 } else { 1 }).find_map(meets)?))
        })?;
        let message = format!("the event has the type {}, which is that of {}", code(wire_type), code(other));
        Some(finding(projects[New], own, message, Some(Old), "Give each event a type of its own."))
    };
    new.iter().filter_map(finding).collect()
}

fn event_of(id: &str) -> &str {
    id.rsplit_once(".v").map_or(id, |(name, _)| name)
}

/// The ids at each topic, and on each channel that has no address.
fn groups(model: &Model) -> BTreeMap<String, BTreeSet<&str>> {
    let mut groups = BTreeMap::<_, BTreeSet<&str>>::new();
    for channel in model.channels.iter().filter(|channel| channel.address.is_none()) {
        groups.entry(channel.name.clone()).or_default().extend(channel.messages.iter().map(|message| &*message.id));
    }
    for Contract { routing, .. } in &model.contracts {
        for topic in routing.topics() {
            groups.entry(template(topic)).or_default().insert(&routing.id);
        }
    }
    // No payload in Avro or Protobuf says what it is.
    groups
        .values_mut()
        .for_each(|ids| ids.retain(|id| model.contract(id).is_some_and(|own| own.encoding.codec == Codec::Json)));
    groups
}

/// The messages of one topic on each side.
struct Topic<'c, 'p> {
    consumers: &'c mut [Consumer<'p>; 2],
    /// In order.
    ids: &'c [Vec<&'p str>; 2],
    edited: BTreeSet<&'p str>,
    /// The keys that a message has gained, or whose field has gained a value.
    changed_keys: HashSet<&'p str>,
    indexes: [Index<'p>; 2],
    majors: [HashMap<&'p str, Vec<&'p str>>; 2],
    /// What each side reads a payload as. Messages that are alike give the same samples.
    verdicts: [HashMap<Value, Option<&'p str>>; 2],
}

impl<'c, 'p> Topic<'c, 'p> {
    fn new(consumers: &'c mut [Consumer<'p>; 2], ids: &'c [Vec<&'p str>; 2], edited: &HashSet<String>) -> Self {
        let mut changed_keys = HashSet::new();
        for id in &ids[New] {
            let [old, new] = consumers.each_ref().map(|consumer| consumer.fields(id));
            let has_changed = |(key, (_, values)): &(&&str, &(bool, Vec<Value>))| {
                old.get(*key).is_none_or(|(_, before)| before != values)
            };
            changed_keys.extend(new.iter().filter(has_changed).map(|(key, _)| *key));
        }
        let indexes = Side::BOTH.map(|side| consumers[side as usize].index(&ids[side]));
        let majors = ids.each_ref().map(|ids| {
            let mut majors = HashMap::<_, Vec<_>>::new();
            ids.iter().for_each(|id| majors.entry(event_of(id)).or_default().push(*id));
            majors
        });
        let edited = ids[New].iter().copied().filter(|id| edited.contains(*id)).collect();
        Self { consumers, ids, edited, changed_keys, indexes, majors, verdicts: Default::default() }
    }

    /// The event that makes the other side misread a message which the `writer` side reads rightly.
    fn look_alike(&mut self, writer: Side, id: &'p str) -> Result<Option<&'p str>, TooAlike> {
        let reader = writer.other();
        // It is fine for a new message to be unknown or refused, but not to pass as an old one.
        let expected = self.ids[reader].binary_search(&id).ok().map(|_| id);
        // What was not edited can have come to be confused only with what was.
        let suspects = (self.edited.len() <= FEW && !self.edited.contains(id)).then(|| {
            let edited = self.edited.iter().copied().filter(|own| self.ids[reader].binary_search(own).is_ok());
            Vec::from_iter(edited.chain(expected))
        });
        for sample in self.consumers[writer as usize].samples(id, &self.changed_keys) {
            if suspects.as_ref().is_some_and(|ids| self.consumers[reader as usize].reads(ids, &sample) == expected) {
                continue;
            }
            let read = self.read(reader, id, &sample)?;
            if read == expected || self.read(writer, id, &sample)? != Some(id) {
                continue;
            }
            let others = if read.is_some() { Vec::from_iter(read) } else { self.candidates(reader, id, &sample)? };
            let consumer = &mut self.consumers[reader as usize];
            let mut others = others.into_iter().filter(|other| event_of(other) != event_of(id));
            if let Some(other) =
                others.find(|other| read.is_some() || consumer.reads(&[id, other], &sample) != Some(id))
            {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }

    /// What a consumer of the whole topic takes a sample of `id` for.
    fn read(&mut self, side: Side, id: &'p str, sample: &Value) -> Result<Option<&'p str>, TooAlike> {
        if let Some(known) = self.verdicts[side as usize].get(sample) {
            return Ok(*known);
        }
        let candidates = self.candidates(side, id, sample)?;
        let read = match self.consumers[side as usize].reads(&candidates, sample) {
            // Without `id`, only those that may take the sample were tried. One that refuses it may rank higher.
            Some(other) if self.ids[side].binary_search(&id).is_err() => self.read(side, other, sample)?,
            read => read,
        };
        Ok(*self.verdicts[side as usize].entry(sample.clone()).or_insert(read))
    }

    /// With all the majors of each, since a reader chooses among those by their versions.
    fn candidates(&self, side: Side, id: &str, sample: &Value) -> Result<Vec<&'p str>, TooAlike> {
        let found = self.indexes[side].candidates(sample, self.ids[side].binary_search(&id).ok(), true)?;
        let events: BTreeSet<_> = found.into_iter().map(|at| event_of(self.ids[side][at])).collect();
        Ok(events.into_iter().flat_map(|event| self.majors[side][event].iter().copied()).collect())
    }
}

/// One side's readers.
struct Consumer<'p> {
    sampler: &'p Sampler<'p>,
    infos: HashMap<&'p str, &'static ContractInfo>,
}

impl<'p> Consumer<'p> {
    fn new(sampler: &'p Sampler<'p>) -> Self {
        Self { sampler, infos: HashMap::new() }
    }

    fn index(&self, ids: &[&str]) -> Index<'p> {
        let (sampler, model) = (self.sampler, self.sampler.model);
        let choice = |Contract { routing, payload, .. }: &Contract| {
            let constants = routing.type_field.iter().chain(&routing.tag_fields).map(|own| &own.value);
            let mut selectors = Vec::from_iter(constants.map(|own| (own.pointer.clone(), own.value.clone())));
            if let Some(field) = &routing.type_field {
                selectors
                    .extend(routing.other_types.iter().map(|own| (field.value.pointer.clone(), own.value.clone())));
            }
            Choice { cases: shape::cases(model, sampler.root(payload.root)), selectors }
        };
        Index::new(model, ids.iter().filter_map(|id| model.contract(id)).map(choice).collect())
    }

    /// Whether each field of a payload is required, and the values of its enum.
    fn fields(&self, id: &str) -> HashMap<&'p str, (bool, Vec<Value>)> {
        let model = self.sampler.model;
        let object = model.contract(id).and_then(|contract| model[contract.payload.root].body.as_struct());
        let describe = |field: &'p Field| {
            let values = model.as_enum(&field.ty).into_iter().flat_map(|listed| &listed.values);
            (&*field.name, (field.presence != Presence::Optional, values.map(|(value, _)| value.clone()).collect()))
        };
        object.into_iter().flat_map(|object| &object.fields).map(describe).collect()
    }

    /// The fullest payload, the least, and the least with each of `keys` in turn.
    fn samples(&self, id: &str, keys: &HashSet<&str>) -> Vec<Value> {
        let Some(full) = self.sampler.model.contract(id).and_then(|contract| self.sampler.payload(contract, 0)) else {
            return Vec::new();
        };
        let (fields, mut samples) = (self.fields(id), vec![full.value.clone()]);
        if let Some(full) = full.value.as_object() {
            let mut least = full.clone();
            least.retain(|key, _| fields.get(&**key).is_none_or(|(is_required, _)| *is_required));
            for (key, value) in full.iter().filter(|(key, _)| keys.contains(&***key)) {
                for value in fields.get(&**key).into_iter().flat_map(|(_, listed)| listed).chain([value]) {
                    samples.push(Value::from_iter(least.clone().into_iter().chain([(key.clone(), value.clone())])));
                }
            }
            samples.push(least.into());
        }
        BTreeMap::from_iter(samples.into_iter().map(|sample| (sample.to_string(), sample))).into_values().collect()
    }

    /// Which of these contracts the runtime takes a payload for.
    fn reads(&mut self, ids: &[&str], payload: &Value) -> Option<&'static str> {
        let known: Vec<_> = ids.iter().filter_map(|id| self.sampler.model.contract(id)).collect();
        let info =
            |contract: &&'p Contract| *self.infos.entry(&contract.routing.id).or_insert_with(|| reader::info(contract));
        let infos: Vec<_> = known.iter().map(info).collect();
        let record = &Record::new(payload.to_string());
        let received = Wire::inline().dispatch(
            Contracts::few(&infos),
            record,
            Some(&mut |at, input| self.sampler.reader.read(known[at].payload.root, input)),
        );
        Some(received.ok()?.known()?.payload.id)
    }
}
