//! The templates and the files that every site has.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

use crate::output::{Failure, failure};
use crate::output_folder::Files;

macro_rules! included {
    ($folder:literal: $($name:literal),*) => { [$(($name, include_str!(concat!($folder, "/", $name)))),*] };
}

pub struct Site<'a> {
    environment: Environment<'a>,
    pub files: Files,
}

fn failed(cause: minijinja::Error) -> Failure {
    failure(format!("cannot render the site: {cause}"))
}

impl Site<'_> {
    pub fn new(title: &str) -> Result<Self, Failure> {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
        environment.set_syntax(syntax.map_err(failed)?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.add_global("site", title);
        let templates = included!("templates": "base.html", "parts.html", "map.html", "fields.html", "front.html", "list.html", "event.html");
        templates.into_iter().try_for_each(|(name, text)| environment.add_template(name, text)).map_err(failed)?;
        let assets = included!("assets": "style.css", "site.js", "search.js", "icon.svg");
        Ok(Self { environment, files: assets.map(|(name, text)| (format!("assets/{name}"), text.to_owned())).into() })
    }

    pub fn add_page(&mut self, path: &str, template: &str, data: impl Serialize) -> Result<(), Failure> {
        let (page, root) = (Value::from(Serde(data)), Value::from_safe_string("../".repeat(path.matches('/').count())));
        let html =
            self.environment.get_template(template).and_then(|template| template.render(context! { page, root }));
        self.files.insert(path.to_owned(), html.map_err(failed)?);
        Ok(())
    }
}
