//! From a schema's JSON to a [`Schema`].

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::schema::{Field, Kind, Logical, Name, Schema, Type, TypeId, Unit, split_name};

const MAX_DEPTH: usize = 128;
/// Names are copied into every type of a namespace, and an unknown symbol into every value that has it.
const MAX_NAME_BYTES: usize = 512;
/// The precision of the widest databases. A decimal with more is read as its bytes.
const MAX_PRECISION: u16 = 1000;

/// A JSON value. The generator has its own kind, which knows its place in its file.
pub trait Json: Clone {
    fn member(&self, key: &str) -> Option<Self>;
    fn list(&self) -> Option<Vec<Self>>;
    fn text(&self) -> Option<&str>;
    fn value(&self) -> Value;
    /// Whether both are one place.
    fn is(&self, other: &Self) -> bool;
    /// Whether both are known to stand in one document.
    fn is_beside(&self, other: &Self) -> bool;
}

/// The definitions that a schema may use from other documents.
pub trait Library<J> {
    /// The definition of a full name that `place` uses.
    fn definition(&mut self, name: &str, place: &J) -> Option<J>;

    /// What an object with a `$ref` stands for.
    fn target(&mut self, _reference: &J) -> Option<J> {
        None
    }
}

pub struct Parsed<J> {
    pub schema: Schema,
    /// Where each type is written.
    pub sources: Vec<J>,
}

pub struct ParseError<J> {
    pub place: J,
    pub message: String,
    /// Whether it is a name that nothing defines.
    pub is_undefined: bool,
}

/// Defaults are not checked, since a writer's are never used.
pub fn parse<J: Json>(json: &J, library: &mut dyn Library<J>) -> Result<Parsed<J>, ParseError<J>> {
    let mut parser = Parser { library, types: Vec::new(), sources: Vec::new(), named: HashMap::new() };
    parser.any(json, "", 0)?;
    Ok(Parsed { schema: Schema { types: parser.types }, sources: parser.sources })
}

/// The named types that a document defines, by their full names. It need not be valid.
pub fn definitions<J: Json>(document: &J) -> Vec<(String, J)> {
    let (mut found, mut pending) = (Vec::new(), vec![(document.clone(), String::new())]);
    while let Some((json, mut namespace)) = pending.pop() {
        let is_named = json.member("type").is_some_and(|kind| kind.text().is_some_and(has_name));
        if let Some(name) = is_named.then(|| full_name(&json, &namespace).ok()).flatten() {
            split_name(&name).0.clone_into(&mut namespace);
            found.push((name, json.clone()));
        }
        let fields = json.member("fields").and_then(|fields| fields.list()).unwrap_or_default();
        let inner = ["type", "items", "values"].into_iter().filter_map(|key| json.member(key));
        let inner = inner.chain(fields.iter().filter_map(|field| field.member("type")));
        pending.extend(inner.chain(json.list().unwrap_or_default()).map(|inner| (inner, namespace.clone())));
    }
    found
}

struct Parser<'l, J> {
    library: &'l mut dyn Library<J>,
    types: Vec<Type>,
    sources: Vec<J>,
    named: HashMap<String, TypeId>,
}

fn mistake<J: Json, T>(place: &J, message: impl Into<String>) -> Result<T, ParseError<J>> {
    Err(ParseError { place: place.clone(), message: message.into(), is_undefined: false })
}

fn required<J: Json>(holder: &J, key: &str) -> Result<J, ParseError<J>> {
    holder.member(key).map_or_else(|| mistake(holder, format!("`{key}` is missing")), Ok)
}

fn list<J: Json>(json: &J, what: &str) -> Result<Vec<J>, ParseError<J>> {
    json.list().map_or_else(|| mistake(json, format!("`{what}` must be a list")), Ok)
}

/// Any text is accepted, so that data from a writer with invalid names can be read. The generator is stricter.
fn name<J: Json>(json: &J) -> Result<String, ParseError<J>> {
    match json.text() {
        Some(text) if (1..=MAX_NAME_BYTES).contains(&text.len()) => Ok(text.to_owned()),
        _ => mistake(json, format!("expected a name of 1 to {MAX_NAME_BYTES} bytes")),
    }
}

fn aliases<J: Json>(holder: &J) -> Result<Vec<String>, ParseError<J>> {
    holder.member("aliases").map_or(Ok(Vec::new()), |aliases| list(&aliases, "aliases")?.iter().map(name).collect())
}

fn qualified(name: &str, namespace: &str) -> String {
    match name.strip_prefix('.') {
        Some(rest) => rest.to_owned(),
        None if name.contains('.') || namespace.is_empty() => name.to_owned(),
        None => format!("{namespace}.{name}"),
    }
}

fn full_name<J: Json>(json: &J, enclosing: &str) -> Result<String, ParseError<J>> {
    let stated = json.member("namespace");
    let full = qualified(&name(&required(json, "name")?)?, stated.as_ref().and_then(J::text).unwrap_or(enclosing));
    if full.len() > MAX_NAME_BYTES {
        return mistake(json, format!("its full name is longer than the limit of {MAX_NAME_BYTES} bytes"));
    }
    Ok(full)
}

fn has_name(keyword: &str) -> bool {
    matches!(keyword, "record" | "error" | "enum" | "fixed")
}

fn primitive(keyword: &str) -> Option<Kind> {
    let all = [Kind::Null, Kind::Boolean, Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Bytes, Kind::String];
    all.into_iter().find(|kind| kind.keyword() == keyword)
}

impl<J: Json> Parser<'_, J> {
    fn any(&mut self, json: &J, namespace: &str, depth: usize) -> Result<TypeId, ParseError<J>> {
        if depth > MAX_DEPTH {
            return mistake(json, format!("types nest deeper than the limit of {MAX_DEPTH}"));
        }
        if let Some(branches) = json.list() {
            return self.union(json, &branches, namespace, depth);
        }
        if let Some(text) = json.text() {
            return match primitive(text) {
                Some(kind) => Ok(self.add(json, kind)),
                None => self.reference(json, text, namespace, depth),
            };
        }
        let Some(inner) = json.member("type") else {
            return match json.member("$ref").and_then(|_| self.library.target(json)) {
                Some(target) => self.any(&target, namespace, depth + 1),
                // YAML reads an unquoted `null` as the value.
                None if json.value().is_null() => Ok(self.add(json, Kind::Null)),
                None => mistake(json, "expected an Avro type: a name, a list, or an object with `type`"),
            };
        };
        let keyword = inner.text().unwrap_or_default();
        match (keyword, primitive(keyword)) {
            (_, Some(kind)) => Ok(self.add(json, kind)),
            ("array" | "map", _) => {
                let (id, is_array) = (self.add(json, Kind::Null), keyword == "array");
                let item =
                    self.any(&required(json, if is_array { "items" } else { "values" })?, namespace, depth + 1)?;
                Ok(self.finish(id, if is_array { Kind::Array(item) } else { Kind::Map(item) }))
            }
            _ if has_name(keyword) => self.definition(json, keyword, namespace, depth),
            _ => self.any(&inner, namespace, depth + 1),
        }
    }

    fn add(&mut self, json: &J, kind: Kind) -> TypeId {
        self.types.push(Type { kind: Kind::Null, name: None, logical: None, logical_name: None, is_empty: false });
        self.sources.push(json.clone());
        self.finish(self.types.len() - 1, kind)
    }

    fn finish(&mut self, id: TypeId, kind: Kind) -> TypeId {
        let is_empty = match &kind {
            Kind::Record(fields) => fields.iter().all(|field| self.types[field.ty].is_empty),
            kind => matches!(kind, Kind::Null | Kind::Fixed(0)),
        };
        let (ty, json) = (&mut self.types[id], &self.sources[id]);
        ty.logical_name = json.member("logicalType").and_then(|stated| name(&stated).ok());
        ty.logical = ty.logical_name.as_ref().map(|name| logical(name, &kind, json).unwrap_or(Logical::Unknown));
        (ty.kind, ty.is_empty) = (kind, is_empty);
        id
    }

    fn reference(&mut self, json: &J, text: &str, namespace: &str, depth: usize) -> Result<TypeId, ParseError<J>> {
        // As in Java, a bare name may also be one that has no namespace.
        let names = [qualified(&name(json)?, namespace), qualified(text, "")];
        for name in &names {
            if let Some(&id) = self.named.get(name) {
                return Ok(id);
            }
            if let Some(definition) = self.library.definition(name, json) {
                return self.any(&definition, split_name(name).0, depth + 1);
            }
        }
        Err(ParseError {
            place: json.clone(),
            message: format!("there is no type called `{}`", names[0]),
            is_undefined: true,
        })
    }

    fn union(&mut self, json: &J, written: &[J], namespace: &str, depth: usize) -> Result<TypeId, ParseError<J>> {
        let (id, mut branches, mut labels, mut null) = (self.add(json, Kind::Null), Vec::new(), HashSet::new(), None);
        for branch in written {
            let inner = self.any(branch, namespace, depth + 1)?;
            let ty = &self.types[inner];
            if matches!(ty.kind, Kind::Union { .. }) {
                return mistake(branch, "a union cannot hold a union directly");
            }
            if !labels.insert((ty.label().to_owned(), ty.name.is_some())) {
                return mistake(branch, format!("this union has `{}` twice", ty.label()));
            }
            null = null.or((ty.kind == Kind::Null).then_some(branches.len()));
            branches.push(inner);
        }
        Ok(self.finish(id, Kind::Union { branches, null }))
    }

    fn definition(&mut self, json: &J, keyword: &str, namespace: &str, depth: usize) -> Result<TypeId, ParseError<J>> {
        let full = full_name(json, namespace)?;
        if let Some(&known) = self.named.get(&full) {
            let first = &self.sources[known];
            if first.is(json) {
                return Ok(known);
            }
            // Files often have their own copies of a type. Each copy stays a type of its file.
            if first.is_beside(json) || first.value() != json.value() {
                return mistake(json, format!("`{full}` is defined twice"));
            }
        }
        // The placeholder is not empty, because a type that refers to itself always takes bytes.
        let id = self.add(json, Kind::Fixed(1));
        self.named.insert(full.clone(), id);
        self.types[id].name = Some(Name { full: full.clone(), aliases: aliases(json)? });
        let kind = match keyword {
            "enum" => enumeration(json)?,
            "fixed" => {
                let size = required(json, "size")?;
                Kind::Fixed(count(&size).map_or_else(|| mistake(&size, "`size` must be a count of bytes"), Ok)?)
            }
            _ => self.record(json, split_name(&full).0, depth)?,
        };
        Ok(self.finish(id, kind))
    }

    fn record(&mut self, json: &J, namespace: &str, depth: usize) -> Result<Kind, ParseError<J>> {
        let (mut fields, mut names) = (Vec::new(), HashSet::new());
        for field in list(&required(json, "fields")?, "fields")? {
            let name = name(&required(&field, "name")?)?;
            if !names.insert(name.clone()) {
                return mistake(&field, format!("this record has the field `{name}` twice"));
            }
            let ty = self.any(&required(&field, "type")?, namespace, depth + 1)?;
            let default = field.member("default").map(|default| default.value());
            fields.push(Field { name, aliases: aliases(&field)?, ty, default });
        }
        Ok(Kind::Record(fields))
    }
}

fn enumeration<J: Json>(json: &J) -> Result<Kind, ParseError<J>> {
    let (mut symbols, mut seen) = (Vec::new(), HashSet::new());
    for written in list(&required(json, "symbols")?, "symbols")? {
        let symbol = name(&written)?;
        if !seen.insert(symbol.clone()) {
            return mistake(&written, format!("this enum has the symbol `{symbol}` twice"));
        }
        symbols.push(symbol);
    }
    let default = json.member("default").filter(|default| default.text().is_some());
    match default {
        Some(default) if !seen.contains(&name(&default)?) => mistake(&default, "the default is not one of the symbols"),
        _ => Ok(Kind::Enum { symbols, default: default.as_ref().map(name).transpose()? }),
    }
}

/// Some tools quote their numbers.
fn count<J: Json, T: TryFrom<u64>>(json: &J) -> Option<T> {
    json.text().map_or_else(|| json.value().as_u64(), |text| text.parse().ok())?.try_into().ok()
}

fn logical<J: Json>(name: &str, kind: &Kind, json: &J) -> Option<Logical> {
    Some(match (name, kind) {
        ("uuid", Kind::String | Kind::Fixed(16)) => Logical::Uuid,
        ("date", Kind::Int) => Logical::Date,
        ("time-millis", Kind::Int) => Logical::Time(Unit::Millis),
        ("time-micros", Kind::Long) => Logical::Time(Unit::Micros),
        ("decimal", Kind::Bytes | Kind::Fixed(1..)) => {
            let precision = count(&json.member("precision")?).filter(|digits| (1..=MAX_PRECISION).contains(digits))?;
            let scale = json.member("scale").map_or(Some(0), |scale| count(&scale)).filter(|own| *own <= precision)?;
            Logical::Decimal { precision, scale }
        }
        (_, Kind::Long) => {
            let (family, unit) = name.rsplit_once('-')?;
            let units = [("millis", Unit::Millis), ("micros", Unit::Micros), ("nanos", Unit::Nanos)];
            let (_, unit) = units.into_iter().find(|(known, _)| *known == unit)?;
            match family {
                "timestamp" => Logical::Timestamp(unit),
                "local-timestamp" => Logical::LocalTimestamp(unit),
                _ => return None,
            }
        }
        _ => return None,
    })
}

impl Json for &Value {
    fn member(&self, key: &str) -> Option<Self> {
        self.get(key)
    }

    fn list(&self) -> Option<Vec<Self>> {
        Some(self.as_array()?.iter().collect())
    }

    fn text(&self) -> Option<&str> {
        self.as_str()
    }

    fn value(&self) -> Value {
        (*self).clone()
    }

    fn is(&self, other: &Self) -> bool {
        std::ptr::eq(*self, *other)
    }

    fn is_beside(&self, _: &Self) -> bool {
        false
    }
}

impl<'v> Library<&'v Value> for HashMap<String, &'v Value> {
    fn definition(&mut self, name: &str, _: &&'v Value) -> Option<&'v Value> {
        self.get(name).copied()
    }
}

impl Schema {
    /// Parses a schema's text. `references` are the documents that define its other names.
    pub fn from_text(text: &str, references: &[&str]) -> Result<Self, String> {
        let read = |text: &str| {
            serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}')).map_err(|cause| cause.to_string())
        };
        let (json, others) = (read(text)?, references.iter().map(|text| read(text)).collect::<Result<Vec<_>, _>>()?);
        let mut library: HashMap<_, _> = others.iter().flat_map(|other| definitions(&other)).collect();
        parse(&&json, &mut library).map(|parsed| parsed.schema).map_err(|error| error.message)
    }
}
