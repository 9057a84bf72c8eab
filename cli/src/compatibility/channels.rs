//! Where an event travels, and in which direction.

use std::collections::{BTreeMap, HashMap, HashSet};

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

impl<'a> Comparer<'a, '_> {
    pub fn channel_changes(&self, contracts: [&'a Contract; 2]) -> Vec<Finding> {
        let (contract, id) = (contracts[New], &*contracts[New].routing.id);
        let channels = self.channels.each_ref().map(|by_id| by_id.get(id).map_or(&[][..], |own| own));
        let mut findings = self.topics(contracts);
        let (mut by_name, mut by_address, mut by_both) = (HashMap::new(), HashMap::new(), HashMap::new());
        for own @ (channel, _) in channels[Old].iter().rev() {
            by_name.insert(&channel.name, own);
            by_address.insert(channel.address.as_deref().map(template), own);
            by_both.insert((channel.address.as_deref().map(template), &channel.name), own);
        }
        for &(new, message) in channels[New] {
            // The first five make only Rust names and docs.
            let Channel {
                document: _,
                application: _,
                name,
                span,
                description: _,
                address,
                parameters,
                messages: _,
                bindings,
            } = new;
            let address = address.as_deref().map(template);
            let twin = by_both.get(&(address.clone(), name)).or(by_address.get(&address));
            let Some(&&(old, old_message)) = twin else { continue };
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
            findings.extend(by_name.get(name).filter(|_| old.name != *name).map(|(namesake, _)| moved_from(namesake)));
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
    fn directions(&self, id: &str, channels: [&[(&Channel, &ChannelMessage)]; 2]) -> Vec<Finding> {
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
