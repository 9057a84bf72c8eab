//! What `assets/search.js` searches. It is a script, since a page that is opened as a file may not fetch JSON.

use serde_json::{Value, json};

use super::catalogue::{Catalogue, Event};
use super::fields::Row;

/// Each entry is a page's kind, title, address, name, summary and fields.
pub struct SearchIndex(Vec<Value>);

impl SearchIndex {
    pub fn new(catalogue: &Catalogue) -> Self {
        let links =
            catalogue.groups().into_iter().flat_map(|(kind, members)| members.keys().map(move |link| (kind, link)));
        Self(links.map(|(kind, link)| json!([kind, link.label, link.href, "", "", []])).collect())
    }

    pub fn add(&mut self, event: &Event, rows: &[Row]) {
        // A field is its pointer, with its anchor where that differs.
        let field = |row: &Row| if row.anchor == row.path { json!(row.path) } else { json!([row.path, row.anchor]) };
        let fields: Value = rows.iter().filter(|row| row.is_field).map(field).collect();
        let title = format!("{} v{}", event.link.label, event.major);
        let kind = if event.deprecated { "Deprecated" } else { "Event" };
        self.0.push(json!([kind, title, event.link.href, event.id, event.summary, fields]));
    }

    pub fn to_script(&self) -> String {
        let lines = self.0.iter().map(|entry| format!("{entry},\n").replace('<', "\\u003c"));
        format!("window.catalogueIndex = [\n{}];\n", String::from_iter(lines))
    }
}
