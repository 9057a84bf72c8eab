//! What AsyncAPI says around a payload: where it travels, in which direction, and under which bindings.

use std::collections::{BTreeMap, HashMap};

use event_contracts_codegen::catalog::{ChannelMessage, fixed_parts};
use event_contracts_codegen::model::{Channel, Contract, Kind, Model, Type};
use event_contracts_codegen::source::{Node, Span, pointer_keys};

use super::ChangeRule;
use super::contract::Comparer;
use super::scalars::REFUSED;
use super::walk::{Models, Place, Walk};
use crate::findings::Side::{self, New, Old};
use crate::findings::{Finding, code};

/// What a broker or a consumer goes by, as pointers into a message and into a channel.
const MESSAGE_BINDINGS: [&str; 5] = [
    "/correlationId/location",
    "/bindings/kafka/key/type",
    "/bindings/kafka/key/format",
    "/bindings/amqp/messageType",
    "/bindings/amqp/contentEncoding",
];
const CHANNEL_BINDINGS: [&str; 6] = [
    "/bindings/amqp/is",
    "/bindings/amqp/exchange/name",
    "/bindings/amqp/exchange/type",
    "/bindings/amqp/exchange/vhost",
    "/bindings/amqp/queue/name",
    "/bindings/amqp/queue/vhost",
];

pub fn channels_by_contract(model: &Model) -> HashMap<&str, Vec<&Channel>> {
    let mut channels: HashMap<_, Vec<_>> = HashMap::new();
    for channel in &model.channels {
        channel.declared.messages.iter().for_each(|message| channels.entry(&*message.id).or_default().push(channel));
    }
    channels
}

/// An address without the names of its parameters, which are not on the wire.
fn template(address: &str) -> String {
    fixed_parts(address).join("{}")
}

/// Without its parameters, such as its charset, which say nothing new of JSON.
fn media_type(content_type: &Node) -> Option<String> {
    Some(content_type.as_str()?.split(';').next()?.trim().to_lowercase())
}

impl<'a> Comparer<'a, '_> {
    pub fn channel_changes(&self, contracts: [&'a Contract; 2]) -> Vec<Finding> {
        let contract = contracts[New];
        let channels = self.channels.each_ref().map(|by_id| by_id.get(&*contract.entry.id).map_or(&[][..], |own| own));
        let mut findings = self.topics(contracts, channels);
        if let [Some(old), Some(new)] = contracts.map(|contract| contract.entry.message.as_ref()) {
            findings.extend(self.bindings(contract, [old, new], &MESSAGE_BINDINGS));
        }
        if let [Some(old), Some(new)] = contracts.map(|contract| contract.entry.content_type.as_ref()) {
            let types = [old, new].map(media_type);
            findings.extend(self.binding(contract, "contentType", types.each_ref().map(Option::as_deref), new.span));
        }
        let address = |channel: &Channel| channel.declared.address.as_deref().map(template);
        for &new in channels[New] {
            let is_namesake = |old: &&Channel| old.declared.name == new.declared.name;
            let twins = || channels[Old].iter().copied().filter(|old| address(old) == address(new));
            let Some(old) = twins().find(is_namesake).or(twins().next()) else { continue };
            findings.extend(self.parameters(contract, [old, new]));
            let declarations = [old, new].map(|channel| &channel.declared.declaration);
            findings.extend(self.bindings(contract, declarations, &CHANNEL_BINDINGS));
            // Two channels that swap their addresses leave the event on both.
            if let Some(namesake) = channels[Old].iter().copied().find(is_namesake).filter(|_| !is_namesake(&old)) {
                let addresses = [namesake, new].map(|channel| channel.declared.address.as_deref());
                findings.push(self.restated(ChangeRule::TopicChanged, contract, "address", addresses));
            }
        }
        findings.extend(self.directions(contract, channels));
        findings
    }

    /// An event may travel on more channels, but must stay on each, and producers must keep their topic.
    fn topics(&self, contracts: [&Contract; 2], channels: [&[&Channel]; 2]) -> Vec<Finding> {
        let (contract, main) = (contracts[New], contracts.map(|contract| contract.entry.topic.as_deref()));
        let others = contracts.map(|contract| &contract.entry.other_topics);
        let is_on = |side: Side, topic: &str| {
            others[side].iter().map(String::as_str).chain(main[side]).any(|own| template(own) == template(topic))
        };
        let has_moved = match main {
            [Some(old), Some(new)] => template(old) != template(new),
            [Some(old), None] => !is_on(New, old),
            [None, new] => new.is_some_and(|new| !is_on(Old, new)),
        };
        let mut findings =
            Vec::from_iter(has_moved.then(|| self.restated(ChangeRule::TopicChanged, contract, "topic", main)));
        let left = others[Old].iter().filter(|topic| !is_on(New, topic));
        findings
            .extend(left.map(|topic| self.restated(ChangeRule::TopicChanged, contract, "topic", [Some(topic), None])));
        for topic in others[New].iter().filter(|topic| !is_on(Old, topic)) {
            let channel =
                channels[New].iter().map(|channel| &channel.declared).find(|own| own.address.as_ref() == Some(topic));
            let span = channel.map_or(&contract.entry.declaration, |channel| &channel.declaration).span;
            let message = format!("the event also travels on {}", code(topic));
            findings.push(self.finding(ChangeRule::TopicAdded, contract, message, New, span));
        }
        findings
    }

    /// The application must go on sending and receiving what it did, at each address that it keeps.
    fn directions(&self, contract: &Contract, channels: [&[&Channel]; 2]) -> Vec<Finding> {
        let [old, new] = channels.map(|channels| {
            let mut by_address = BTreeMap::new();
            for declared in channels.iter().map(|channel| &channel.declared) {
                let address = declared.address.as_deref().map_or(declared.name.clone(), template);
                let (_, [sends, receives]) = by_address.entry(address).or_insert((declared, [false; 2]));
                for ChannelMessage { is_sent, is_received, .. } in
                    declared.messages.iter().filter(|each| each.id == contract.entry.id)
                {
                    (*sends, *receives) = (*sends || *is_sent, *receives || *is_received);
                }
            }
            by_address
        });
        let mut findings = Vec::new();
        for ((_, before), (channel, after)) in new.iter().filter_map(|(address, new)| Some((old.get(address)?, new))) {
            for (verb, _) in ["sends", "receives"].into_iter().zip(0..).filter(|&(_, at)| before[at] && !after[at]) {
                let place = code(channel.address.as_ref().unwrap_or(&channel.name));
                let message = format!("the application no longer {verb} the event on {place}");
                findings.push(self.finding(
                    ChangeRule::DirectionChanged,
                    contract,
                    message,
                    New,
                    channel.declaration.span,
                ));
            }
        }
        findings
    }

    fn bindings(&self, contract: &Contract, holders: [&Node; 2], pointers: &[&str]) -> Vec<Finding> {
        let stated = |side: Side, pointer: &str| {
            let mut library = self.samplers[side].library.borrow_mut();
            pointer_keys(pointer).try_fold(holders[side].clone(), |holder, key| library.dereference(holder.get(&key)?))
        };
        let change = |pointer: &&str| {
            let (old, new) = (stated(Old, pointer)?, stated(New, pointer)?);
            self.binding(contract, &pointer[1..].replace('/', "."), [old.as_str(), new.as_str()], new.span)
        };
        pointers.iter().filter_map(change).collect()
    }

    /// Only what both sides state is compared, since documents leave out bindings that are in use.
    fn binding(&self, contract: &Contract, key: &str, texts: [Option<&str>; 2], span: Span) -> Option<Finding> {
        (texts[Old] != texts[New]).then(|| self.restated_at(ChangeRule::BindingChanged, contract, key, texts, span))
    }

    fn parameters(&self, contract: &Contract, [old, new]: [&Channel; 2]) -> Vec<Finding> {
        let pairs = old.parameters.iter().zip(&new.parameters).zip(&new.declared.parameters);
        let changes = pairs.flat_map(|((old_rules, new_rules), parameter)| {
            let types = [old_rules, new_rules].map(|rules| Type { rules: rules.clone(), ..Type::of(Kind::String) });
            let models = Models::new(self.models.models, self.models.readers);
            let (root, span) = (
                format!("address/{}", parameter.name),
                parameter.schema.as_ref().map_or(&new.declared.declaration, |schema| &schema.node).span,
            );
            let mut walk = Walk::new(&models, &root);
            walk.run(Place::root(types.each_ref(), span));
            // Only the sender checks a parameter, so no old consumer refuses a new value.
            for change in walk.changes.iter_mut().filter(|change| change.rule == ChangeRule::ClosedValueAdded) {
                (change.rule, change.breaks) = (ChangeRule::ValueAdded, Vec::new());
                change.predicate = change.predicate.replace(REFUSED, "");
            }
            self.findings(contract, &walk, |_| None)
        });
        changes.collect()
    }
}
