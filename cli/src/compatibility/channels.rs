//! Where an event travels, and in which direction.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use event_contracts_base::address::fixed_parts;
use event_contracts_codegen::model::routing::text_of;
use event_contracts_codegen::model::{Channel, ChannelMessage, Contract, Kind, Parameter, Type};

use super::comparer::Comparer;
use super::scalars::REFUSED;
use super::walk::{Models, Position, Walk};
use crate::findings::Side::{self, New, Old};
use crate::findings::{Finding, code};
use crate::rules::ChangeRule;

/// An address without the names of its parameters, which are not on the wire.
pub fn template(address: &str) -> String {
    Vec::from_iter(fixed_parts(address)).join("{}")
}

/// A channel that carries a contract, and what it says of that contract.
type Carrier<'a> = (&'a Channel, &'a ChannelMessage);

/// Pairs the old and the new channels that have one address. Those that also keep their document and name go first.
fn counterparts<'a>(channels: [&[Carrier<'a>]; 2]) -> Vec<[Carrier<'a>; 2]> {
    let ([mut old, mut new], mut pairs) = (channels.map(<[_]>::to_vec), Vec::new());
    for (by_document, by_name) in [(true, true), (true, false), (false, true), (false, false)] {
        let key = |(channel, _): &Carrier<'a>| {
            let Channel { address, document, name, .. } = channel;
            (address.as_deref().map(template), by_document.then_some(document), by_name.then_some(name))
        };
        let mut unpaired = BTreeMap::<_, VecDeque<_>>::new();
        old.into_iter().for_each(|own| unpaired.entry(key(&own)).or_default().push_back(own));
        new.retain(|own| {
            let other = unpaired.get_mut(&key(own)).and_then(VecDeque::pop_front);
            pairs.extend(other.map(|other| [other, *own]));
            other.is_none()
        });
        old = unpaired.into_values().flatten().collect();
    }
    pairs
}

impl<'a> Comparer<'a, '_> {
    pub fn channel_changes(&self, contracts: [&'a Contract; 2]) -> Vec<Finding> {
        let (contract, id) = (contracts[New], &*contracts[New].routing.id);
        let channels = self.channels.each_ref().map(|by_id| by_id.get(id).map_or(&[][..], |own| own));
        let mut findings = self.topics(contracts);
        let by_name: HashMap<_, _> = channels[Old].iter().rev().map(|(channel, _)| (&channel.name, *channel)).collect();
        for [(old, old_message), (new, message)] in counterparts(channels) {
            // The rest say which channel it is, or make only Rust names and docs.
            let Channel {
                document: _,
                application: _,
                name,
                span,
                description: _,
                address: _,
                parameters,
                messages: _,
                bindings,
            } = new;

            findings
                .extend(old.parameters.iter().zip(parameters).flat_map(|pair| self.parameter(contract, pair.into())));
            let has_moved = |(own, other): (&Parameter, &Parameter)| {
                own.name != other.name && parameters.iter().any(|now| now.name == own.name)
            };
            let moved_from = |old: &Channel| {
                let addresses = [old, new].map(|channel| channel.address.as_deref());
                self.restated(ChangeRule::TopicChanged, contract, "address", addresses, Some(*span))
            };
            findings.extend(old.parameters.iter().zip(parameters).any(has_moved).then(|| moved_from(old)));
            findings.extend(self.binding_changes(contract, [&old.bindings, bindings]));
            findings.extend(self.binding_changes(contract, [&old_message.bindings, &message.bindings]));
            // Two channels that swap their addresses leave the event on both.
            findings.extend(by_name.get(name).filter(|_| old.name != *name).map(|namesake| moved_from(namesake)));
        }
        findings.extend(self.directions(id, channels));
        findings
    }

    /// An event may travel on more channels, but must stay on each, and producers must keep their topic.
    fn topics(&self, contracts: [&Contract; 2]) -> Vec<Finding> {
        let (contract, routings) = (contracts[New], contracts.map(|contract| &contract.routing));
        let main = routings.map(|routing| text_of(&routing.topic));
        let topics = routings.map(|routing| routing.topics().map(template).collect::<HashSet<_>>());
        let is_on = |side: Side, topic: &str| topics[side].contains(&template(topic));
        let has_moved = match main {
            [Some(old), Some(new)] => template(old) != template(new),
            [Some(old), None] => !is_on(New, old),
            [None, new] => new.is_some_and(|new| !is_on(Old, new)),
        };
        let span = routings[New].topic.as_ref().map(|topic| topic.span);
        let moved = |topics| self.restated(ChangeRule::TopicChanged, contract, "topic", topics, span);
        let mut findings = Vec::from_iter(has_moved.then(|| moved(main)));
        let left = routings[Old].other_topics.iter().filter(|topic| !is_on(New, &topic.value));
        findings.extend(left.map(|topic| moved([Some(&topic.value), None])));
        for topic in routings[New].other_topics.iter().filter(|topic| !is_on(Old, &topic.value)) {
            let message = format!("the event also travels on {}", code(&topic.value));
            findings.push(self.finding(ChangeRule::TopicAdded, &routings[New].id, message, New, topic.span));
        }
        findings
    }

    /// The application must go on sending and receiving what it did, at each address that it keeps.
    fn directions(&self, id: &str, channels: [&[Carrier<'_>]; 2]) -> Vec<Finding> {
        let [old, new] = channels.map(|channels| {
            let mut by_address = BTreeMap::new();
            for (channel, ChannelMessage { id: _, is_sent, is_received, bindings: _ }) in channels {
                let address = channel.address.as_deref().map_or(channel.name.clone(), template);
                let (_, [sends, receives]) = by_address.entry(address).or_insert((channel, [false; 2]));
                (*sends, *receives) = (*sends || *is_sent, *receives || *is_received);
            }
            by_address
        });
        let mut findings = Vec::new();
        for ((_, before), (channel, after)) in new.iter().filter_map(|(address, new)| Some((old.get(address)?, new))) {
            for (verb, _) in ["sends", "receives"].into_iter().zip(0..).filter(|&(_, at)| before[at] && !after[at]) {
                let place = code(channel.address.as_ref().unwrap_or(&channel.name));
                let message = format!("the application no longer {verb} the event on {place}");
                findings.push(self.finding(ChangeRule::DirectionChanged, id, message, New, channel.span));
            }
        }
        findings
    }

    fn parameter(&self, contract: &Contract, [old, new]: [&Parameter; 2]) -> Vec<Finding> {
        let Parameter { name, span, rules, schema: _ } = new;
        let types = [&old.rules, rules].map(|rules| Type { rules: rules.clone(), ..Type::of(Kind::String) });
        let (models, root) = (Models::new(self.models.models, self.models.readers), format!("address/{name}"));
        let mut walk = Walk::new(&models, &root);
        walk.run(Position::root(types.each_ref(), *span));
        // Only the sender checks a parameter, so no old consumer refuses a new value.
        for change in walk.changes.iter_mut().filter(|change| change.rule == ChangeRule::ClosedValueAdded) {
            (change.rule, change.breaks) = (ChangeRule::ValueAdded, Vec::new());
            change.predicate = change.predicate.replace(REFUSED, "");
        }
        self.findings(contract, &walk, |_| None)
    }
}
