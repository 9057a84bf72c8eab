//! The catalogue: a static site of the events, their topics and their services.
//!
//! `estate` says what belongs to what. The other modules make plain data of it, and `templates` makes that HTML,
//! escaping every value but those that `markdown` and `highlight` have made safe.

mod constraints;
mod estate;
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
mod write;

use std::collections::BTreeMap;

use event_contracts_codegen::model::schema::Strictness;
use event_contracts_codegen::project::Project;
pub use write::Output;

use self::estate::Estate;
use self::event::EventPages;
use self::history::History;
use self::search::SearchIndex;
use crate::output::Failure;
use crate::pact::Readings;
use crate::wire::Convention;

/// The text of each file, by its path in the site.
pub type Files = BTreeMap<String, String>;

pub fn build(
    project: &mut Project,
    readings: &Readings,
    title: &str,
    wire: Option<Convention>,
) -> Result<Files, Failure> {
    let history = History::of(project)?;
    let names = project.names()?;
    let (model, estate) = (&project.model, Estate::new(&project.model, readings));
    let events = EventPages::new(model, &estate, &names, &history, wire);
    let (mut search, mut schemas) = (SearchIndex::new(&estate), Vec::new());
    let mut files = render::all(title, |render| {
        lists::pages(&estate).for_each(&mut *render);
        for event in &estate.events {
            let page = events.page(event);
            search.add(event, &page.fields);
            if let Some((path, schema)) = page.schema.clone().zip(event.contract.payload.schema) {
                let avro = event.contract.encoding.avro.as_ref().map(|avro| avro.bundle.clone());
                let bundled = avro.unwrap_or_else(|| model.schemas.bundle(schema, Strictness::Documented));
                schemas.push((path, serde_json::to_string_pretty(&bundled).unwrap_or_default() + "\n"));
            }
            render(render::Page::new(&event.link.href, "event.html", page));
        }
    })?;
    files.extend(schemas);
    files.insert("assets/index.js".to_owned(), search.to_script());
    Ok(files)
}
