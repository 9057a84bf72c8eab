//! What a map shows. Where the events are too many to read, it shows their domains or their topics instead.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::findings::counted;
use crate::site::catalogue::{Event, Route};
use crate::site::link::Link;

const MAX_EVENTS: usize = 30;
const MAX_GROUPS: usize = 18;
/// On each side.
const MAX_SERVICES: usize = 16;

pub struct Graph<'e> {
    pub groups: Vec<Group<'e>>,
    /// Those that send, and those that read.
    pub services: [Vec<&'e Link>; 2],
    /// What there was no room for, as in "3 services".
    pub omitted: Vec<String>,
    pub is_overview: bool,
}

/// A topic, or a domain's events that have none, or in an overview a whole domain.
pub struct Group<'e> {
    pub link: &'e Link,
    pub is_topic: bool,
    pub members: Vec<(&'e Event<'e>, &'e Route)>,
}

/// The services on one side of a route.
pub fn side(route: &Route, side: usize) -> &BTreeSet<Link> {
    [&route.senders, &route.readers][side]
}

fn degree(route: &Route) -> usize {
    route.senders.len() + route.readers.len()
}

impl Group<'_> {
    pub fn is_connected(&self) -> bool {
        self.members.iter().any(|(_, route)| degree(route) > 0)
    }

    pub fn size(&self) -> usize {
        BTreeSet::from_iter(self.members.iter().map(|(event, _)| event.position)).len()
    }
}

/// Keeps the `most` items with the highest weight, in their order. Returns how many it dropped.
fn keep<T, W: Ord>(items: &mut Vec<T>, most: usize, weight: impl Fn(&T) -> W) -> usize {
    let mut ranked = Vec::from_iter(std::mem::take(items).into_iter().enumerate());
    ranked.sort_by_cached_key(|(_, item)| Reverse(weight(item)));
    let dropped = ranked.split_off(most.min(ranked.len())).len();
    ranked.sort_by_key(|(at, _)| *at);
    items.extend(ranked.into_iter().map(|(_, item)| item));
    dropped
}

impl<'e> Graph<'e> {
    pub fn new(events: &[&'e Event<'e>]) -> Self {
        let members = || events.iter().flat_map(|&event| event.routes.iter().map(move |route| (event, route)));
        let is_crowded = members().count() > MAX_EVENTS;
        let by_domain = is_crowded && events.iter().any(|event| event.domain != events[0].domain);
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (event, route) in members() {
            let topic = route.topic.as_ref().filter(|_| !by_domain);
            groups.entry((topic.is_none(), topic.unwrap_or(&event.domain))).or_default().push((event, route));
        }
        let group = |((is_domain, link), members): ((bool, _), _)| Group { link, is_topic: !is_domain, members };
        let mut groups: Vec<_> = groups.into_iter().map(group).collect();

        let (is_overview, mut omitted) = (is_crowded && groups.len() > 1, Vec::new());
        if is_overview {
            let dropped = keep(&mut groups, MAX_GROUPS, |group| (group.is_connected(), group.members.len()));
            omitted.push((dropped, if by_domain { "domain" } else { "topic" }));
        } else if let [only] = &mut groups[..] {
            omitted.push((keep(&mut only.members, MAX_EVENTS, |(_, route)| degree(route)), "event"));
        }
        let mut hidden = BTreeSet::new();
        let services = [0, 1].map(|at| {
            let mut degrees = BTreeMap::<_, usize>::new();
            let links = groups.iter().flat_map(|group| &group.members).flat_map(|(_, route)| side(route, at));
            links.for_each(|link| *degrees.entry(link).or_default() += 1);
            let mut services = Vec::from_iter(degrees.keys().copied());
            keep(&mut services, MAX_SERVICES, |link| degrees[link]);
            hidden.extend(degrees.into_keys().filter(|link| !services.contains(link)));
            services
        });
        omitted.push((hidden.len(), "service"));
        let omitted = omitted.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun));
        Self { groups, services, omitted: omitted.collect(), is_overview }
    }
}
