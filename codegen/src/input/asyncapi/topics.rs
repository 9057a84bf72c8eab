//! Which of a message's addresses is its topic.

use std::collections::{HashMap, HashSet};

use crate::collections::Collect;
use crate::input::entry::{ChannelEntry, Entry};
use crate::model::Sourced;
use crate::model::routing::text_of;

/// A message that states no topic has the one address that it is sent to, or else the one that it travels on.
/// Among several, only its producer can choose.
pub fn assign_topics(entries: &mut [Entry], channels: &[ChannelEntry]) {
    let mut routes: HashMap<&str, Vec<_>> = HashMap::new();
    for ChannelEntry { channel, .. } in channels {
        let Some(address) = &channel.address else { continue };
        for message in &channel.messages {
            let address = Sourced::stated(address.clone(), channel.span, "the channel's address");
            routes.entry(&message.id).or_default().push((address, message.is_sent));
        }
    }
    for Entry { routing, .. } in entries {
        let Some(routes) = routes.get(routing.id.as_str()) else { continue };
        let addresses = |only_sent: bool| {
            let mut seen = HashSet::new();
            let wanted =
                routes.iter().filter(|(address, is_sent)| (*is_sent || !only_sent) && seen.insert(&address.value));
            wanted.map(|(address, _)| address.clone()).collect_vec()
        };
        let (sent, mut all) = (addresses(true), addresses(false));
        if let ([only], _) | ([], [only]) = (&sent[..], &all[..]) {
            routing.topic.get_or_insert_with(|| only.clone());
        }
        all.retain(|address| text_of(&routing.topic) != Some(&address.value));
        routing.other_topics = all;
    }
}
