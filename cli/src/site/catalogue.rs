//! Which events belong to each domain, topic and service.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use event_contracts_codegen::model::{Contract, Model};
use heck::ToTitleCase;
use serde::Serialize;

use super::link::{Link, slug};
use super::markdown;
use crate::pact::{Usage, Usages};

pub struct Catalogue<'m> {
    /// By name, and the newest major first.
    pub events: Vec<Event<'m>>,
    pub domains: Members,
    pub topics: Members,
    pub services: Members,
    /// What AsyncAPI says of each topic, in Markdown.
    pub descriptions: HashMap<&'m str, &'m str>,
}

/// The positions of each one's events.
pub type Members = BTreeMap<Link, Vec<usize>>;

/// One major of an event.
#[derive(Serialize)]
pub struct Event<'m> {
    #[serde(skip)]
    pub contract: &'m Contract,
    #[serde(skip)]
    pub position: usize,
    pub id: &'m str,
    #[serde(flatten)]
    pub link: Link,
    pub major: u32,
    pub summary: String,
    pub deprecated: bool,
    pub domain: Link,
    /// Never empty.
    #[serde(skip)]
    pub routes: Vec<Route>,
    #[serde(skip)]
    pub usages: Vec<(Link, &'m Usage)>,
}

#[derive(Default)]
pub struct Route {
    pub topic: Option<Link>,
    pub senders: BTreeSet<Link>,
    pub readers: BTreeSet<Link>,
}

/// The name's domain, and the rest as a title. A name such as `com.acme.sold` has all but its end as its domain.
fn split(name: &str) -> (&str, String) {
    let is_reversed_host =
        |first: &str| first.len() == 2 || ["com", "org", "net", "dev", "edu", "gov"].contains(&first);
    let parts = match name.split_once('.') {
        Some((first, rest)) if is_reversed_host(first) && rest.contains('.') => name.rsplit_once('.'),
        parts => parts,
    };
    let (domain, rest) = parts.unwrap_or(("", name));
    let title = rest.to_title_case();
    let (first, others) = title.split_at(title.find(' ').unwrap_or(title.len()));
    (domain, first.to_owned() + &others.to_lowercase())
}

impl<'m> Event<'m> {
    fn new(model: &Model, position: usize, contract: &'m Contract) -> Self {
        let (routing, (domain, label)) = (&contract.routing, split(&contract.routing.name.value));
        let route = |topic| Route { topic: Some(Link::topic(topic)), ..Route::default() };
        let mut routes: Vec<_> = routing.topics().map(route).collect();
        routes.resize_with(routes.len().max(1), Route::default);
        Self {
            contract,
            position,
            id: &routing.id,
            link: Link { label, href: format!("events/{}.html", slug(&routing.id)) },
            major: routing.major(),
            summary: contract.description.as_deref().map(markdown::summary).unwrap_or_default(),
            deprecated: model[contract.payload.root].notes.deprecated,
            domain: Link::domain(domain),
            routes,
            usages: Vec::new(),
        }
    }

    pub fn topics(&self) -> impl Iterator<Item = &Link> {
        self.routes.iter().filter_map(|route| route.topic.as_ref())
    }

    pub fn senders(&self) -> BTreeSet<&Link> {
        self.routes.iter().flat_map(|route| &route.senders).collect()
    }

    pub fn readers(&self) -> BTreeSet<&Link> {
        self.routes.iter().flat_map(|route| &route.readers).collect()
    }
}

impl<'m> Catalogue<'m> {
    pub fn new(model: &'m Model, usages: &'m Usages) -> Self {
        let mut contracts = Vec::from_iter(&model.contracts);
        contracts.sort_by_key(|contract| (&contract.routing.name.value, std::cmp::Reverse(contract.routing.major())));
        let mut events: Vec<_> =
            contracts.into_iter().enumerate().map(|(at, own)| Event::new(model, at, own)).collect();
        let positions: HashMap<_, _> = events.iter().map(|event| (event.id, event.position)).collect();

        // A service keeps the first spelling of its name.
        let mut spellings = HashMap::new();
        let mut service = |name: &str| {
            let link = Link::service(name);
            spellings.entry(link.href.clone()).or_insert(link).clone()
        };
        let mut descriptions = HashMap::new();
        for channel in &model.channels {
            descriptions.extend(channel.address.as_deref().zip(channel.description.as_deref()));
            for (message, &at) in channel.messages.iter().filter_map(|own| Some((own, positions.get(&*own.id)?))) {
                let routes = &mut events[at].routes;
                let is_here =
                    |route: &Route| route.topic.as_ref().map(|topic| &topic.label) == channel.address.as_ref();
                let at = routes.iter().position(is_here).unwrap_or(0);
                let application = channel.application.as_deref().map(&mut service);
                routes[at].senders.extend(application.clone().filter(|_| message.is_sent));
                routes[at].readers.extend(application.filter(|_| message.is_received));
            }
        }
        for event in &mut events {
            for usage in usages.get(event.id).into_iter().flatten() {
                // A pact has no topic, so it adds only the services that no channel has.
                let (consumer, providers) = (service(&usage.consumer), usage.providers.iter().map(|own| service(own)));
                let senders: Vec<_> = providers.filter(|provider| !event.senders().contains(provider)).collect();
                let reader = Some(consumer.clone()).filter(|consumer| !event.readers().contains(consumer));
                event.routes[0].senders.extend(senders);
                event.routes[0].readers.extend(reader);
                event.usages.push((consumer, usage));
            }
        }

        let members = |links: for<'e> fn(&'e Event<'m>) -> BTreeSet<&'e Link>| {
            let mut members = Members::new();
            for event in &events {
                links(event).into_iter().for_each(|link| members.entry(link.clone()).or_default().push(event.position));
            }
            members
        };
        let domains = members(|event| BTreeSet::from([&event.domain]));
        let topics = members(|event| event.topics().collect());
        let services = members(|event| &event.senders() | &event.readers());
        Self { events, domains, topics, services, descriptions }
    }

    pub fn groups(&self) -> [(&'static str, &Members); 3] {
        [("Service", &self.services), ("Topic", &self.topics), ("Domain", &self.domains)]
    }

    pub fn at(&self, positions: &[usize]) -> Vec<&Event<'m>> {
        positions.iter().map(|&at| &self.events[at]).collect()
    }

    /// Every major of an event, the newest first.
    pub fn majors(&self, event: &Event) -> &[Event<'m>] {
        let name = &event.contract.routing.name.value;
        let start = self.events.partition_point(|other| other.contract.routing.name.value < *name);
        &self.events[start..self.events.partition_point(|other| other.contract.routing.name.value <= *name)]
    }
}
