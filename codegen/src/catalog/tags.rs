//! The fields that tell the messages of a topic apart where no type constant does.

use std::collections::HashMap;

use super::markers::single_values;
use super::{Channel, Entry, Library};

/// It looks at whole topics, so that a consumer of one message knows the others for what they are.
pub fn assign_tags(library: &mut Library, entries: &mut [Entry], channels: &[Channel]) {
    for rivals in rivals(entries, channels).into_iter().filter(|rivals| rivals.len() > 1) {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for at in rivals {
            let version = entries[at].markers.version.as_ref().map(|marker| &marker.path[..]);
            let constants = entries[at].payload.iter().flat_map(|payload| single_values(library, payload));
            for (key, value) in constants.filter(|(key, _)| version != Some(std::slice::from_ref(key))) {
                by_key.entry(key).or_default().push((at, value));
            }
        }
        for (key, holders) in by_key {
            let (first, value) = &holders[0];
            let has_two_events =
                holders.iter().any(|(at, _)| entries[*at].naming.name() != entries[*first].naming.name());
            if has_two_events && holders.iter().any(|(_, other)| other != value) {
                for (at, value) in holders {
                    entries[at].markers.tags.insert(key.clone(), value);
                }
            }
        }
    }
}

/// The positions of the entries that share a topic or a channel, and their type constant or the lack of one.
fn rivals(entries: &[Entry], channels: &[Channel]) -> Vec<Vec<usize>> {
    let mut unaddressed = HashMap::<_, Vec<_>>::new();
    for channel in channels.iter().filter(|channel| channel.address.is_none()) {
        for message in &channel.messages {
            unaddressed.entry(&message.id).or_default().push(&channel.name);
        }
    }
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (at, entry) in entries.iter().enumerate() {
        let channels = unaddressed.get(&entry.id).into_iter().flatten().copied();
        for topic in entry.topic.iter().chain(&entry.other_topics).chain(channels) {
            groups.entry((topic, entry.markers.type_constant())).or_default().push(at);
        }
    }
    groups.into_values().collect()
}
