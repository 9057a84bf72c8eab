//! The tables under `[contracts]` in `contracts.toml`, which state what `x-event` can for files that are not ours.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::naming::Naming;
use super::source::{self, Member, Node};
use super::x_event::Stated;
use crate::collections::{Collect, List};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::{FileId, Files};
use crate::select;

#[derive(Default)]
pub struct Overrides {
    /// Each by its id or glob. Where two state one key, the first wins.
    tables: Vec<Member>,
}

impl Overrides {
    /// Mistakes in the tables go to `report`.
    pub fn read(files: &Files, file: Option<FileId>, report: &mut Report) -> Self {
        let all = file.and_then(|file| source::toml::table(file, &files.file(file).text, "contracts"));
        let mut tables = all.map_or_else(Vec::new, |all| all.members().to_vec());
        tables.order_by_key(|table| (table.key.contains('*'), std::cmp::Reverse(table.key.replace('*', "").len())));
        for table in &tables {
            if !table.value.is_object() || table.value.children().any(Node::is_object) {
                let error = Diagnostic::error("`[contracts]` holds a table for each id").at(table.key_span);
                report.push(error.help("put the id in quotes: `[contracts.\"orders.order-placed.v2\"]`"));
            } else {
                stated(table, "domain.event", 1, report);
            }
        }
        Self { tables }
    }

    /// What the tables that match one of `ids` state, with the placeholders filled from a name and a major.
    pub fn of(&self, ids: &[&str], name: &str, major: u32) -> Stated {
        let matching = self.tables.iter().filter(|table| ids.iter().any(|id| select::matches(&table.key, id)));
        matching.map(|table| stated(table, name, major, &mut Report::default())).fold(Stated::default(), Stated::or)
    }

    /// Whether a table is for exactly the id or the name that a path spells.
    pub fn has_table_for(&self, naming: &Naming) -> bool {
        let id = || format!("{}.v{}", naming.name(), naming.versions.first().map_or(1, |version| version.major));
        self.tables.iter().any(|table| !table.key.contains('*') && select::matches(&table.key, &id()))
    }

    /// Whether any table states one of `keys`.
    pub fn has_any(&self, keys: &[&str]) -> bool {
        self.tables.iter().any(|table| keys.iter().any(|key| table.value.has(key)))
    }

    /// Each id or glob that is given a name or a topic, with the words that this may add to those of a contract's own
    /// name. `None` if a placeholder touches a letter, which makes words that neither has.
    pub fn added_words(&self) -> Option<Vec<(&str, &str)>> {
        let stated = ["name", "topic"].into_iter().flat_map(|key| {
            self.tables.iter().filter_map(move |table| Some((table.key.as_str(), table.value.str_of(key)?)))
        });
        let is_glued = |text: &str| {
            let bytes = text.replace("{major}", "").into_bytes();
            bytes.windows(2).any(|pair| matches!(pair, [b'}', b'{' | b'a'..=b'z'] | [b'a'..=b'z' | b'A'..=b'Z', b'{']))
        };
        stated.map(|(key, text)| (!is_glued(text)).then_some((key, text))).collect_all()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().map(|table| table.key.as_str())
    }

    /// The tables that match none of `ids`.
    pub fn unused(&self, ids: &[&str]) -> impl Iterator<Item = &Member> {
        self.tables.iter().filter(|table| !ids.iter().any(|id| select::matches(&table.key, id)))
    }
}

fn stated(table: &Member, name: &str, major: u32, report: &mut Report) -> Stated {
    let mut fill =
        |node: &Node| match node.as_str().map(|text| filled(text, name, major)) {
            Some(Ok(text)) => Node::string(node.span, text),
            Some(Err(unknown)) => {
                let error = Diagnostic::error(format!("`{{{unknown}}}` is not a placeholder")).at(node.span);
                report.push(error.help("there are `{id}`, `{name}`, `{domain}`, `{event}` and `{major}`").help(
                    "each takes `:snake`, `:camel`, `:pascal` or `:upper`; for a brace itself, write `{{` or `}}`",
                ));
                node.clone()
            }
            None => node.clone(),
        };
    let members = table.value.members().iter().map(|member @ Member { key, value, .. }| {
        let value = match key.as_str() {
            "type" if value.is_array() => Node::list(value.span, value.items().iter().map(&mut fill)),
            "type" | "name" | "topic" => fill(value),
            _ => value.clone(),
        };
        Member { value, ..member.clone() }
    });
    Stated::of_members(&members.collect_vec(), true, report)
}

/// Fails with the first placeholder that it does not know.
fn filled<'t>(template: &'t str, name: &str, major: u32) -> Result<String, &'t str> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('{') {
        text += &before.replace("}}", "}");
        if let Some(after) = after.strip_prefix('{') {
            text.push('{');
            rest = after;
        } else {
            let (placeholder, after) = after.split_once('}').ok_or(after)?;
            text += &value_of(placeholder, name, major).ok_or(placeholder)?;
            rest = after;
        }
    }
    Ok(text + &rest.replace("}}", "}"))
}

fn value_of(placeholder: &str, name: &str, major: u32) -> Option<String> {
    let (part, case) = placeholder.split_once(':').unwrap_or((placeholder, ""));
    let (domain, event) = name.split_once('.').unwrap_or((name, name));
    let text = match part {
        "id" => format!("{name}.v{major}"),
        "name" => name.to_owned(),
        "domain" => domain.to_owned(),
        "event" => event.to_owned(),
        "major" => major.to_string(),
        _ => return None,
    };
    let respelt = match case {
        "" => str::to_owned,
        "snake" => str::to_snake_case,
        "camel" => str::to_lower_camel_case,
        "pascal" => str::to_upper_camel_case,
        "upper" => str::to_shouty_snake_case,
        _ => return None,
    };
    Some(text.split('.').map(respelt).collect_vec().join("."))
}
