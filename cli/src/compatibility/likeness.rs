//! Edits that make two messages of one topic too alike for a consumer that has only their payloads to go by.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use event_contracts::ContractInfo;
use event_contracts::generated::Contracts;
use event_contracts::wire::{Record, Wire};
use event_contracts_codegen::model::{Codec, Contract, Field, Model, Presence, Routing};
use event_contracts_codegen::project::Project;
use serde_json::Value;

use super::channels::template;
use super::sieve::{FEW, Sieve};
use crate::findings::Side::{self, New, Old};
use crate::findings::{Finding, Level, Location, code};
use crate::reader;
use crate::rules::ChangeRule;
use crate::sample::Sampler;

/// `edited` has the ids of the contracts that are new or have a minor change.
pub fn confusions(projects: [&Project; 2], edited: &HashSet<String>) -> Vec<Finding> {
    if edited.is_empty() {
        return Vec::new();
    }
    let mut consumers = projects.map(|project| Consumer::new(&project.model));
    let groups = projects.map(|project| groups(&project.model));
    let mut confused = BTreeMap::new();
    for (topic, group) in groups[New].iter().filter(|(_, group)| group.iter().any(|id| edited.contains(*id))) {
        let ids = [groups[Old].get(topic), Some(group)].map(|ids| Vec::from_iter(ids.into_iter().flatten().copied()));
        for (reader, pair) in Topic::new(&mut consumers, ids, edited).confusions() {
            if let Some(at) = pair.iter().position(|id| edited.contains(*id)) {
                confused.entry(pair[at]).or_insert((pair[1 - at], reader));
            }
        }
    }
    let finding = |(own, (other, side))| {
        let (rule, consumer) = (ChangeRule::MessagesAlike, &consumers[New]);
        let span = consumer.contracts.get(own)?.declaration.span;
        let location = Location::of(projects[New].files(), span);
        let message = format!("only a header can now tell the event from {}", code(other));
        Some(Finding {
            breaks: vec![side],
            help: rule.advice(),
            ..Finding::new(rule.id(), Level::Error, own, message, location)
        })
    };
    confused.into_iter().filter_map(finding).collect()
}

/// The new majors that old consumers take for an earlier one on the same topic, since no field states the version.
pub fn unversioned_majors(projects: [&Project; 2]) -> Vec<Finding> {
    let [old, new] = projects.map(|project| &project.model);
    let mut by_name = HashMap::<_, Vec<_>>::new();
    old.contracts.iter().for_each(|own| by_name.entry(&own.routing.name.value).or_default().push(&own.routing));
    let mut consumers = None;
    let finding = |Contract { routing, declaration, .. }: &Contract| {
        let earlier = by_name.get(&routing.name.value).filter(|_| old.contract(&routing.id).is_none())?;
        let shares_a_topic =
            |own: &&&Routing| own.topics().any(|own| routing.topics().any(|other| template(own) == template(other)));
        let ids = Vec::from_iter(earlier.iter().filter(shares_a_topic).map(|own| &*own.id));
        let [reader, writer] = consumers.get_or_insert_with(|| [old, new].map(Consumer::new));
        let samples = writer.samples(&routing.id, &HashSet::new());
        let other = samples.iter().find_map(|sample| reader.reads(&ids, &Record::new(sample.to_string())))?;
        let message = format!("no field states the version, so old consumers read the event as {}", code(other));
        let (rule, location) = (ChangeRule::MessagesAlike, Location::of(projects[New].files(), declaration.span));
        let help = "Give the new major a topic of its own, or a type constant that differs.";
        Some(Finding {
            breaks: vec![Old],
            help,
            ..Finding::new(rule.id(), Level::Error, &routing.id, message, location)
        })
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
        let had_it = |own: &Contract| {
            old.get(wire_type).is_some_and(|all| all.iter().any(|old| old.routing.name.value == own.routing.name.value))
        };
        let are_alike = |[a, b]: [&Routing; 2]| {
            let may_meet = a.topics().any(|own| b.topics().any(|other| template(own) == template(other)))
                || a.topics().next().and(b.topics().next()).is_none();
            a.name.value != b.name.value && may_meet && (a.tag_fields.is_empty() || b.tag_fields.is_empty())
        };
        let (own, other) = contracts.iter().filter(|own| !had_it(own)).find_map(|own| {
            Some((own, contracts.iter().find(|other| had_it(other) && are_alike([&own.routing, &other.routing]))?))
        })?;
        let (rule, location) = (ChangeRule::MessagesAlike, Location::of(projects[New].files(), own.declaration.span));
        let message =
            format!("the event has the type {}, which is that of {}", code(wire_type), code(&other.routing.id));
        let help = "Give each event a type of its own.";
        Some(Finding {
            breaks: vec![Old],
            help,
            ..Finding::new(rule.id(), Level::Error, &own.routing.id, message, location)
        })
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
        .for_each(|ids| ids.retain(|id| model.contract(id).is_none_or(|own| own.encoding.codec == Codec::Json)));
    groups
}

/// The messages of one topic on each side.
struct Topic<'c, 'p> {
    consumers: &'c mut [Consumer<'p>; 2],
    ids: [Vec<&'p str>; 2],
    /// The keys that a message has gained, or whose field has gained a value.
    changed_keys: HashSet<&'p str>,
    /// In order, as `ids` are.
    edited: Vec<&'p str>,
    sieves: [Sieve<'p, &'p str>; 2],
}

impl<'c, 'p> Topic<'c, 'p> {
    fn new(consumers: &'c mut [Consumer<'p>; 2], ids: [Vec<&'p str>; 2], edited: &HashSet<String>) -> Self {
        let mut changed_keys = HashSet::new();
        for id in &ids[New] {
            let [old, new] = consumers.each_ref().map(|consumer| consumer.fields(id));
            let has_changed = |(key, (_, values)): &(&&str, &(bool, Vec<Value>))| {
                old.get(*key).is_none_or(|(_, before)| before != values)
            };
            changed_keys.extend(new.iter().filter(has_changed).map(|(key, _)| *key));
        }
        let sieves = Side::BOTH.map(|side| consumers[side as usize].sieve(&ids[side]));
        let edited = ids[New].iter().copied().filter(|id| edited.contains(*id)).collect();
        Self { consumers, ids, changed_keys, edited, sieves }
    }

    /// Each side whose consumers misread a message that the other side's read rightly, with it and its look-alike.
    fn confusions(mut self) -> Vec<(Side, [&'p str; 2])> {
        let sent =
            Vec::from_iter(Side::BOTH.into_iter().flat_map(|side| self.ids[side].iter().map(move |id| (side, *id))));
        let confusion = |(writer, id): (Side, &'p str)| {
            let samples = self.consumers[writer as usize].samples(id, &self.changed_keys);
            Some((writer.other(), [id, samples.iter().find_map(|sample| self.look_alike(writer, id, sample))?]))
        };
        sent.into_iter().filter_map(confusion).collect()
    }

    /// The contracts that a sample of `id` may have come to be confused with. One of the two has been edited.
    fn suspects(&self, reader: Side, id: &'p str, sample: &Value) -> Vec<&'p str> {
        let is_edited = |id: &str| self.edited.binary_search(&id).is_ok();
        let mut suspects = match (self.edited.len() <= FEW, is_edited(id)) {
            (true, true) => return self.ids[reader].clone(),
            (true, false) => self.edited.clone(),
            (false, _) => self.sieves[reader].candidates(sample),
        };
        suspects.push(id);
        suspects.retain(|other| {
            (*other == id || is_edited(id) || is_edited(other)) && self.ids[reader].binary_search(other).is_ok()
        });
        Vec::from_iter(BTreeSet::from_iter(suspects))
    }

    fn look_alike(&mut self, writer: Side, id: &'p str, value: &Value) -> Option<&'p str> {
        let (reader, ids, sample) = (writer.other(), &self.ids, &Record::new(value.to_string()));
        // It is fine for a new message to be unknown or refused, but not to pass as an old one.
        let is_fine =
            |read: Option<&str>| read.map_or_else(|| ids[reader].binary_search(&id).is_err(), |read| read == id);
        let suspects = self.suspects(reader, id, value);
        if is_fine(self.consumers[reader as usize].reads(&suspects, sample)) {
            return None;
        }
        let read = self.consumers[reader as usize].reads(&ids[reader], sample);
        if is_fine(read) || self.consumers[writer as usize].reads(&ids[writer], sample) != Some(id) {
            return None;
        }
        let consumer = &mut self.consumers[reader as usize];
        let mut others = ids[reader].iter().copied().filter(|other| event_of(other) != event_of(id));
        others
            .find(|&other| read.map_or_else(|| consumer.reads(&[id, other], sample) != Some(id), |read| read == other))
    }
}

/// One side's readers.
struct Consumer<'p> {
    sampler: Sampler<'p>,
    contracts: HashMap<&'p str, &'p Contract>,
    infos: HashMap<&'p str, &'static ContractInfo>,
}

impl<'p> Consumer<'p> {
    fn new(model: &'p Model) -> Self {
        let contracts = model.contracts.iter().map(|contract| (&*contract.routing.id, contract)).collect();
        Self { sampler: Sampler::new(model), contracts, infos: HashMap::new() }
    }

    fn sieve(&self, ids: &[&'p str]) -> Sieve<'p, &'p str> {
        let (model, contracts) =
            (self.sampler.model, ids.iter().filter_map(|id| Some((*id, *self.contracts.get(id)?))));
        let fields =
            |contract: &Contract| model[contract.payload.root].body.as_struct().map_or(&[][..], |own| &own.fields);
        let mut sieve = Sieve::new(contracts.clone().map(|(id, contract)| (id, fields(contract))));
        // A message that has a contract's constant is claimed by it, even if it is then refused.
        for (id, Contract { routing, .. }) in contracts {
            for constant in routing.type_field.iter().chain(&routing.tag_fields).map(|own| &own.value) {
                sieve.add((constant.pointer.trim_start_matches('/'), Some(&constant.value)), id);
            }
        }
        sieve
    }

    /// Whether each field of a payload is required, and the values of its enum.
    fn fields(&self, id: &str) -> HashMap<&'p str, (bool, Vec<Value>)> {
        let model = self.sampler.model;
        let object = self.contracts.get(id).and_then(|contract| model[contract.payload.root].body.as_struct());
        let describe = |field: &'p Field| {
            let values = model.as_enum(&field.ty).into_iter().flat_map(|listed| &listed.values);
            (&*field.name, (field.presence != Presence::Optional, values.map(|(value, _)| value.clone()).collect()))
        };
        object.into_iter().flat_map(|object| &object.fields).map(describe).collect()
    }

    /// The fullest payload, the least, and the least with each of `keys` in turn.
    fn samples(&self, id: &str, keys: &HashSet<&str>) -> Vec<Value> {
        let Some(full) = self.contracts.get(id).and_then(|contract| self.sampler.payload(contract, 0)) else {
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

    /// Which of these contracts the runtime takes a record for.
    fn reads(&mut self, ids: &[&str], record: &Record) -> Option<&'static str> {
        let known: Vec<_> = ids.iter().filter_map(|id| self.contracts.get(id).copied()).collect();
        let info =
            |contract: &&'p Contract| *self.infos.entry(&contract.routing.id).or_insert_with(|| reader::info(contract));
        let infos: Vec<_> = known.iter().map(info).collect();
        let received = Wire::inline().dispatch(
            Contracts::few(&infos),
            record,
            Some(&mut |at, input| self.sampler.reader.read(known[at].payload.root, input)),
        );
        Some(received.ok()?.known()?.payload.id)
    }
}
