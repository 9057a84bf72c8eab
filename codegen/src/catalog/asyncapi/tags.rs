//! The fields that tell the messages of a channel apart, so that none is read as another.

use std::collections::{HashMap, HashSet};

use super::Channel;
use crate::catalog::markers::single_values;
use crate::catalog::{Entry, Library};

/// It looks at whole channels, so that selecting some of their messages changes no type.
pub fn assign_tags(library: &mut Library, entries: &mut [Entry], channels: &[Channel]) {
    let mut by_id = HashMap::<_, Vec<_>>::new();
    entries.iter().enumerate().for_each(|(at, entry)| by_id.entry(entry.id.clone()).or_default().push(at));
    for channel in channels.iter().filter(|channel| channel.messages.len() > 1) {
        // For each key, its values and the entries that have one.
        let mut by_key = HashMap::<_, (HashSet<_>, Vec<_>)>::new();
        for &at in channel.messages.iter().filter_map(|message| by_id.get(&message.id)).flatten() {
            for (key, value) in entries[at].payload.iter().flat_map(|payload| single_values(library, payload)) {
                let (values, holders) = by_key.entry(key).or_default();
                values.insert(value);
                holders.push(at);
            }
        }
        for (key, (_, holders)) in by_key.into_iter().filter(|(_, (values, _))| values.len() > 1) {
            for at in holders {
                entries[at].markers.tags.insert(key.clone());
            }
        }
    }
}
