//! The fields that tell the messages of a topic apart where no type constant does.

use std::collections::HashMap;

use super::fields::single_values;
use crate::collections::{Collect, List, grouped};
use crate::input::references::{Resolver, Schema};
use crate::model::routing::{Constant, text_of};
use crate::model::{Channel, Routing, Sourced};

/// The tags of each event. It looks at whole topics, so that a consumer of one event knows the others for what they are.
pub fn of_events<'a>(
    resolver: &mut Resolver,
    events: &[(&Routing, Option<&Schema>)],
    channels: impl Iterator<Item = &'a Channel>,
) -> Vec<Vec<Sourced<Constant>>> {
    let mut tags = vec![Vec::<Sourced<Constant>>::new(); events.len()];
    for topic in topics(events, channels).into_iter().filter(|topic| topic.len() > 1) {
        let type_of = |at: usize| events[at].0.type_field.as_ref().map(|field| &field.value);
        let type_pointers = topic.iter().filter_map(|&at| Some(&type_of(at)?.pointer)).collect_set();
        // Events with different type constants are told apart already.
        let mut by_field = Vec::new();
        for &at in &topic {
            let (routing, payload) = events[at];
            let constants = payload.into_iter().flat_map(|payload| single_values(resolver, payload));
            for constant in constants.filter(|own| text_of(&routing.version_field) != Some(&own.value.pointer)) {
                by_field.push(((type_of(at), constant.value.pointer.clone()), (at, constant)));
            }
        }
        for ((type_field, pointer), holders) in grouped(by_field) {
            let (first, constant) = &holders[0];
            let has_two_events = holders.iter().any(|(at, _)| events[*at].0.name.value != events[*first].0.name.value);
            let differs = has_two_events && holders.iter().any(|(_, other)| other.value != constant.value);
            if differs || (type_field.is_none() && type_pointers.contains(&pointer)) {
                for (at, constant) in holders {
                    tags[at].push(constant);
                }
            }
        }
    }
    for own in &mut tags {
        own.order_by(|a, b| a.value.pointer.cmp(&b.value.pointer));
        own.dedup_by(|a, b| a.value.pointer == b.value.pointer);
    }
    tags
}

/// The positions of the events that share a topic, or a channel that has no address.
fn topics<'a>(events: &[(&Routing, Option<&Schema>)], channels: impl Iterator<Item = &'a Channel>) -> Vec<Vec<usize>> {
    let mut unaddressed = HashMap::<_, Vec<_>>::new();
    for channel in channels.filter(|channel| channel.address.is_none()) {
        for message in &channel.messages {
            unaddressed.entry(&message.id).or_default().push(channel.name.as_str());
        }
    }
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (at, (routing, _)) in events.iter().enumerate() {
        for topic in routing.topics().chain(unaddressed.get(&routing.id).into_iter().flatten().copied()) {
            groups.entry(topic).or_default().push(at);
        }
    }
    groups.into_values().collect_vec()
}
