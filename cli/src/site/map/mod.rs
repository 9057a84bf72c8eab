//! The drawn map: the services that send, the topics with their events, and the services that read.

mod graph;
mod layout;

pub use layout::Map;

use self::graph::Graph;
use super::catalogue::Event;

impl Map {
    pub fn of(events: &[&Event]) -> Self {
        Self::new(&Graph::new(events))
    }

    /// `None` if no service is known to send or read any of the events.
    pub fn of_services(events: &[&Event]) -> Option<Self> {
        let mut routes = events.iter().flat_map(|event| &event.routes);
        routes.any(|route| !route.senders.is_empty() || !route.readers.is_empty()).then(|| Self::of(events))
    }
}
