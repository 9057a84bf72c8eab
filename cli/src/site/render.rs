//! The templates and the files that every site has.

use std::sync::mpsc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

use crate::output::{Failure, failure};
use crate::output_folder::Files;

macro_rules! included {
    ($folder:literal: $($name:literal),*) => { [$(($name, include_str!(concat!($folder, "/", $name)))),*] };
}

/// How many pages may wait to be rendered.
const QUEUE: usize = 64;

pub struct Page {
    path: String,
    template: &'static str,
    data: Value,
}

impl Page {
    pub fn new(path: &str, template: &'static str, data: impl Serialize) -> Self {
        Self { path: path.to_owned(), template, data: Serde(data).into() }
    }
}

/// Renders the pages that `make` gives. That takes as long as making them, so it has a thread of its own.
pub fn all(title: &str, make: impl FnOnce(&mut dyn FnMut(Page))) -> Result<Files, Failure> {
    let (sender, pages) = mpsc::sync_channel(QUEUE);
    let rendered = std::thread::scope(|scope| {
        let renderer = scope.spawn(|| render(title, pages));
        // The renderer stops only at an error, which it returns.
        make(&mut move |page| drop(sender.send(page)));
        renderer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    let mut files = rendered.map_err(|cause| failure(format!("cannot render the site: {cause}")))?;
    let assets = included!("assets": "style.css", "site.js", "search.js", "icon.svg");
    files.extend(assets.map(|(name, text)| (format!("assets/{name}"), text.to_owned())));
    Ok(files)
}

fn render(title: &str, pages: mpsc::Receiver<Page>) -> Result<Files, minijinja::Error> {
    let mut environment = Environment::new();
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let templates = included!("templates": "base.html", "parts.html", "map.html", "fields.html", "front.html", "list.html", "event.html");
    templates.into_iter().try_for_each(|(name, text)| environment.add_template(name, text))?;
    let html = |Page { path, template, data }| {
        let root = Value::from_safe_string("../".repeat(path.matches('/').count()));
        let html = environment.get_template(template)?.render(context! { page => data, site => title, root })?;
        Ok((path, html))
    };
    pages.into_iter().map(html).collect()
}
