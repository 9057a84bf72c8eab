//! The addresses of channels, and which of them is a message's topic.

use std::collections::{HashMap, HashSet};

use super::Channel;
use crate::catalog::Entry;

/// The names in braces, each once.
pub fn parameter_names(address: &str) -> impl Iterator<Item = &str> {
    let mut seen = HashSet::new();
    address.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).filter(move |name| seen.insert(*name))
}

/// The text around them.
pub fn fixed_parts(address: &str) -> Vec<&str> {
    address.split(['{', '}']).step_by(2).collect()
}

/// A message that states no topic has the one address that it is sent to, or else the one that it travels on.
/// Among several, only its producer can choose.
pub fn assign_topics(entries: &mut [Entry], channels: &[Channel]) {
    let mut routes: HashMap<&str, Vec<(&String, bool)>> = HashMap::new();
    for (channel, address) in channels.iter().filter_map(|channel| Some((channel, channel.address.as_ref()?))) {
        for message in &channel.messages {
            routes.entry(&message.id).or_default().push((address, message.is_sent));
        }
    }
    for entry in entries {
        let Some(routes) = routes.get(entry.id.as_str()) else { continue };
        let addresses = |only_sent: bool| {
            let mut seen = HashSet::new();
            let wanted = routes.iter().filter(|(address, is_sent)| (*is_sent || !only_sent) && seen.insert(*address));
            Vec::from_iter(wanted.map(|(address, _)| (*address).clone()))
        };
        let (sent, mut all) = (addresses(true), addresses(false));
        if let ([only], _) | ([], [only]) = (&sent[..], &all[..]) {
            entry.topic.get_or_insert_with(|| only.clone());
        }
        all.retain(|address| entry.topic.as_ref() != Some(address));
        entry.other_topics = all;
    }
}
