//! The field tree of a payload or of headers, as a flat list of rows.

use std::collections::HashMap;

use event_contracts_base::pointer;
use event_contracts_codegen::model::{Field, JsonType, Kind, Model, Notes, Presence, Type, bare_text};
use serde::Serialize;

use super::constraints::{Constraint, constraint, meanings, type_name};
use super::link::anchor;
use super::markdown;
use crate::shape::{self, Case, Identity};

/// After this many rows, a type that was already shown becomes a link. Nested types could otherwise multiply the rows.
const FULL_ROWS: usize = 300;
const MAX_DEPTH: usize = 24;

#[derive(Default, Serialize)]
pub struct Row {
    /// Empty for the root.
    pub name: String,
    /// A JSON Pointer, with `*` for any item or key.
    #[serde(skip)]
    pub path: String,
    pub anchor: String,
    pub is_field: bool,
    pub type_name: String,
    /// Such as `required` and `sensitive`.
    pub badges: Vec<&'static str>,
    description_html: String,
    constraints: Vec<Constraint>,
    values: Vec<Listed>,
    /// The anchor of the row that shows what is inside this one.
    same_as: Option<String>,
    pub readers: Vec<String>,
    depth: usize,
    /// Whether the next row is inside this one.
    opens: bool,
    /// How many of the rows around it end with it.
    closes: usize,
}

#[derive(Serialize)]
struct Listed {
    text: String,
    description_html: String,
    deprecated: bool,
}

struct Tree<'m> {
    model: &'m Model,
    rows: Vec<Row>,
    /// How often each anchor was asked for. Variants may have fields of one name.
    anchors: HashMap<String, usize>,
    /// The first row of each object or array.
    shown: HashMap<Identity, String>,
    open: Vec<Identity>,
    depth: usize,
}

/// The first row is the root's. `path` is what each pointer starts with.
pub fn rows(model: &Model, root: &Type, path: &str) -> Vec<Row> {
    let (rows, anchors, shown, open) = Default::default();
    let mut tree = Tree { model, rows, anchors, shown, open, depth: 0 };
    tree.value(Row { path: path.to_owned(), ..Row::default() }, root);
    let mut rows = tree.rows;
    // The page has the description already, and shows the root's fields with nothing around them.
    rows[0].description_html.clear();
    for at in 1..rows.len() {
        let (own, next) = (rows[at].depth, rows.get(at + 1).map_or(1, |next| next.depth));
        (rows[at].opens, rows[at].closes) = (next > own, own.saturating_sub(next));
    }
    rows
}

impl Row {
    /// Whether a pointer, which may have indices, leads to it.
    pub fn is_at(&self, pointer: &str) -> bool {
        let (own, wanted) = (self.path.split('/'), pointer.split('/'));
        own.clone().count() == wanted.clone().count() && own.zip(wanted).all(|(own, step)| own == step || own == "*")
    }

    fn note(&mut self, notes: &Notes) {
        if self.description_html.is_empty() {
            self.description_html = notes.description.as_deref().map(markdown::html).unwrap_or_default();
        }
        self.badge("deprecated", notes.deprecated);
        self.badge("sensitive", notes.sensitive);
    }

    fn badge(&mut self, name: &'static str, is_so: bool) {
        if is_so && !self.badges.contains(&name) {
            self.badges.push(name);
        }
    }

    fn constrain(&mut self, prefix: &str, constraints: impl Iterator<Item = Constraint>) {
        for constraint in constraints.map(|own| Constraint { name: format!("{prefix}{}", own.name), ..own }) {
            if !self.constraints.contains(&constraint) {
                self.constraints.push(constraint);
            }
        }
    }

    fn describe(&mut self, case: &Case, prefix: &str) {
        self.constrain(prefix, meanings(case.ty).chain(case.rules.iter().filter_map(|rule| constraint(rule))));
        self.badge("sensitive", case.ty.sensitive);
        case.definition.iter().for_each(|definition| self.note(&definition.notes));
        let Some(listed) = case.listed() else { return };
        self.badge("more values may come", !listed.closed);
        self.values.extend(listed.values.into_iter().map(|(value, notes)| Listed {
            text: if value == "" { value.to_string() } else { bare_text(&value) },
            description_html: notes.and_then(|own| own.description.as_deref()).map(markdown::html).unwrap_or_default(),
            deprecated: notes.is_some_and(|notes| notes.deprecated),
        }));
    }
}

impl<'m> Tree<'m> {
    fn push(&mut self, mut row: Row) -> usize {
        let wanted = if row.anchor.is_empty() { anchor(&row.path) } else { row.anchor };
        let count = self.anchors.entry(wanted.clone()).and_modify(|count| *count += 1).or_insert(1);
        row.anchor = if *count > 1 || wanted.is_empty() { format!("{wanted}:{count}") } else { wanted };
        self.rows.push(Row { depth: self.depth, ..row });
        self.rows.len() - 1
    }

    /// An array has no row for its items: it is an "array of" them, and their fields are its own.
    fn value(&mut self, mut row: Row, mut ty: &'m Type) {
        let (mut path, mut prefix, mut lists) = (row.path.clone(), "", Vec::new());
        let cases = loop {
            row.badge("sensitive", ty.sensitive);
            row.constrain(prefix, meanings(ty));
            let mut cases = shape::cases(self.model, ty);
            if shape::is_any(ty) || cases.is_empty() {
                row.type_name += if cases.is_empty() { "never" } else { "any" };
                self.push(row);
                return;
            }
            if cases.len() > 1 && cases.iter().any(|case| case.json_type == JsonType::Null) {
                cases.retain(|case| case.json_type != JsonType::Null);
                if lists.is_empty() { row.badge("nullable", true) } else { row.type_name += "nullable " }
            }
            match &cases[..] {
                [list @ Case { ty: Type { kind: Kind::List(item), .. }, .. }] if !lists.contains(&list.identity()) => {
                    row.describe(list, prefix);
                    row.type_name += "array of ";
                    lists.push(list.identity());
                    (path, prefix, ty) = (format!("{path}/*"), "each: ", item);
                }
                _ => break cases,
            }
        };
        let has_variants = cases.len() > 1 && cases.iter().any(|case| case.is_container() && case.ty.kind != Kind::Any);
        if !has_variants {
            return self.cases(row, &cases, prefix, &path);
        }
        row.type_name += &format!("one of {}", cases.len());
        ty.named().iter().for_each(|id| row.note(&self.model[*id].notes));
        row.badge(
            "more variants may come",
            cases.iter().any(|case| case.within.is_some_and(|own| own.union.is_open())),
        );
        let at = self.push(row);
        self.inside(at, (ty.named().ok_or(std::ptr::from_ref(ty).addr()), JsonType::Null), |tree| {
            for case in &cases {
                let name = case.label(tree.model);
                let anchor = format!("{}:{}", anchor(&path), anchor(&name));
                let mut row = Row { name, anchor, path: path.clone(), badges: vec!["variant"], ..Row::default() };
                case.within.iter().for_each(|within| row.note(&within.variant().notes));
                tree.cases(row, std::slice::from_ref(case), "", &path);
            }
        });
    }

    /// One row for cases of which at most the first has anything inside it.
    fn cases(&mut self, mut row: Row, cases: &[Case<'m>], prefix: &str, path: &str) {
        let mut names: Vec<_> = cases.iter().map(type_name).collect();
        names.dedup();
        row.type_name += &names.join(" or ");
        for (case, name) in cases.iter().map(|case| (case, type_name(case))) {
            row.describe(case, &if cases.len() > 1 { format!("{prefix}{name}: ") } else { prefix.to_owned() });
        }
        let at = self.push(row);
        if let [case] = cases
            && case.is_container()
            && case.ty.kind != Kind::Any
        {
            self.inside(at, case.identity(), |tree| tree.members(case, path));
        }
    }

    fn inside(&mut self, at: usize, identity: Identity, add: impl FnOnce(&mut Self)) {
        match self.shown.get(&identity) {
            Some(first) if self.open.contains(&identity) || self.rows.len() > FULL_ROWS => {
                self.rows[at].same_as = Some(first.clone());
            }
            _ if self.depth >= MAX_DEPTH => self.rows[at].badge("more in the schema", true),
            _ => {
                self.shown.entry(identity).or_insert_with(|| self.rows[at].anchor.clone());
                self.open.push(identity);
                self.depth += 1;
                add(self);
                self.depth -= 1;
                self.open.pop();
            }
        }
    }

    fn members(&mut self, case: &Case<'m>, path: &str) {
        let row = |name: String, step: &str| Row { name, path: format!("{path}{step}"), ..Row::default() };
        if case.json_type == JsonType::Array {
            for (at, ty) in (0..=case.positions()).filter_map(|at| Some((at, case.item(at)?))) {
                if at < case.positions() {
                    let presence = if at < case.required_positions() { "required" } else { "optional" };
                    self.value(Row { badges: vec![presence], ..row(format!("[{at}]"), &format!("/{at}")) }, ty);
                } else if !shape::is_any(ty) {
                    self.value(row(if at == 0 { "each item" } else { "further items" }.to_owned(), "/*"), ty);
                }
            }
            return;
        }
        for field in case.fields() {
            self.field(row(field.name.clone(), &pointer::step(&field.name)), field);
        }
        if let Some(rest) = case.rest().filter(|rest| !shape::is_any(rest.ty) || !rest.patterns.is_empty()) {
            let mut row = row(if case.fields().is_empty() { "any key" } else { "any other key" }.to_owned(), "/*");
            row.constrain("", rest.patterns.iter().map(|pattern| Constraint::new("key pattern", &pattern.source)));
            self.value(row, rest.ty);
        }
    }

    fn field(&mut self, mut row: Row, field: &'m Field) {
        row.is_field = true;
        row.badges.push(match field.presence {
            Presence::Required => "required",
            Presence::Optional => "optional",
            Presence::Conditional => "conditional",
        });
        row.note(&field.notes);
        let default = field.notes.default.iter().map(|default| Constraint::new("default", default));
        row.constrain("", default.chain(field.examples.iter().take(1).map(|own| Constraint::new("example", own))));
        self.value(row, &field.ty);
    }
}
