//! The catalogue: a static site of the events, their topics and their services.
//!
//! `catalogue` groups the events. The other modules make each page's data, and `templates` turn that into HTML.
//! The templates escape every value, except for the safe HTML from `markdown` and `highlight`.

mod catalogue;
mod constraints;
mod event;
mod fields;
mod highlight;
mod history;
mod link;
mod lists;
mod map;
mod markdown;
mod render;
mod search;

use event_contracts_codegen::model::schema::Strictness;
use event_contracts_codegen::project::Project;

use self::catalogue::Catalogue;
use self::event::EventPages;
use self::history::History;
use self::render::Site;
use self::search::SearchIndex;
use crate::output::Failure;
use crate::output_folder::Files;
use crate::pact::Usages;
use crate::wire::Convention;

pub fn build(project: &mut Project, usages: &Usages, title: &str, wire: Option<Convention>) -> Result<Files, Failure> {
    let history = History::of(project)?;
    let names = project.names()?;
    let (model, catalogue) = (&project.model, Catalogue::new(&project.model, usages));
    let events = EventPages::new(model, &catalogue, &names, &history, wire);
    let (mut site, mut search) = (Site::new(title)?, SearchIndex::new(&catalogue));
    lists::add_pages(&mut site, &catalogue)?;
    for event in &catalogue.events {
        let page = events.page(event);
        search.add(event, &page.fields);
        if let Some((path, schema)) = page.schema.clone().zip(event.contract.payload.schema) {
            let avro = event.contract.encoding.avro.as_ref().map(|avro| avro.bundle.clone());
            let bundled = avro.unwrap_or_else(|| model.schemas.bundle(schema, Strictness::Documented));
            site.files.insert(path, serde_json::to_string_pretty(&bundled).unwrap_or_default() + "\n");
        }
        site.add_page(&event.link.href, "event.html", page)?;
    }
    site.files.insert("assets/index.js".to_owned(), search.to_script());
    Ok(site.files)
}
