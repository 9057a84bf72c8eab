//! The pages that list events: the front page, and one for each domain, topic and service.

use std::collections::BTreeSet;

use serde::Serialize;

use super::catalogue::{Catalogue, Event, Members};
use super::link::Link;
use super::map::Map;
use super::markdown;
use super::render::Site;
use crate::output::Failure;

/// How many events the front page shows of each domain, once they are too many to show all.
const PREVIEW: usize = 4;
const FEW_EVENTS: usize = 60;

#[derive(Serialize)]
struct Front<'a> {
    events: usize,
    map: Map,
    domains: Vec<Entry<'a>>,
    topics: Vec<Entry<'a>>,
    services: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    link: &'a Link,
    size: usize,
    preview: Vec<&'a Event<'a>>,
}

#[derive(Serialize)]
struct List<'a> {
    kind: &'static str,
    link: &'a Link,
    description_html: String,
    map: Option<Map>,
    sections: Vec<Section<'a>>,
}

#[derive(Serialize)]
struct Section<'a> {
    title: &'static str,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    event: &'a Event<'a>,
    topics: Vec<&'a Link>,
    senders: BTreeSet<&'a Link>,
    readers: BTreeSet<&'a Link>,
}

pub fn add_pages<'a>(site: &mut Site, catalogue: &'a Catalogue<'a>) -> Result<(), Failure> {
    for (kind, members) in catalogue.groups() {
        for (link, events) in members {
            site.add_page(&link.href, "list.html", list(catalogue, kind, link, &catalogue.at(events)))?;
        }
    }
    site.add_page("index.html", "front.html", front(catalogue))
}

fn front<'a>(catalogue: &'a Catalogue<'a>) -> Front<'a> {
    let entries = |members: &'a Members, shown: usize| {
        let entry = |(link, own): (_, &Vec<_>)| Entry {
            link,
            size: own.len(),
            preview: catalogue.at(&own[..shown.min(own.len())]),
        };
        members.iter().map(entry).collect()
    };
    Front {
        events: catalogue.events.len(),
        map: Map::of(&Vec::from_iter(&catalogue.events)),
        domains: entries(&catalogue.domains, if catalogue.events.len() > FEW_EVENTS { PREVIEW } else { FEW_EVENTS }),
        topics: entries(&catalogue.topics, 0),
        services: entries(&catalogue.services, 0),
    }
}

fn list<'a>(catalogue: &Catalogue, kind: &'static str, link: &'a Link, events: &[&'a Event<'a>]) -> List<'a> {
    let section = |title, is_listed: &dyn Fn(&Row) -> bool| {
        let row = |&event: &&'a Event| Row {
            event,
            topics: event.topics().collect(),
            senders: event.senders(),
            readers: event.readers(),
        };
        Section { title, rows: events.iter().map(row).filter(is_listed).collect() }
    };
    let sections = match kind {
        "Service" => vec![
            section("Sends", &|row| row.senders.contains(link)),
            section("Reads", &|row| row.readers.contains(link)),
        ],
        _ => vec![section("Events", &|_| true)],
    };
    let description = catalogue.descriptions.get(&*link.label).filter(|_| kind == "Topic");
    let description_html = description.map(|text| markdown::html(text)).unwrap_or_default();
    List { kind, link, description_html, map: Map::of_services(events), sections }
}
