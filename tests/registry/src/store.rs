//! The subjects, and the calls that read and change them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::compatibility::objections;
use crate::serialized::serialized;

/// Whose behaviour to follow where servers differ.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Server {
    /// Has GUIDs and the lenient policy, and refuses with the code 40901.
    Confluent,
    /// Sorts keys, drops the policy, ignores limits, refuses JSON references and checks no new subject.
    Karapace,
    /// Serves under a path, and ends lists at 1000.
    Apicurio,
}

impl Server {
    pub(crate) fn base(self) -> &'static str {
        if self == Self::Apicurio { "/apis/ccompat/v7" } else { "" }
    }
}

/// An `error_code` and a message.
type Answer<T = Value> = Result<T, (u32, String)>;

pub struct Store {
    pub server: Server,
    pub page: usize,
    /// By id, from 1.
    schemas: Vec<Value>,
    /// The id of each version.
    subjects: BTreeMap<String, Vec<usize>>,
    /// The level and whether it is lenient. The empty name has the registry's own.
    levels: BTreeMap<String, (String, bool)>,
}

fn refuse<T>(code: u32, message: &str) -> Answer<T> {
    Err((code, message.to_owned()))
}

fn guid(id: usize) -> String {
    format!("5c4e3a00-0000-4000-8000-{id:012}")
}

fn parsed(schema: &Value) -> Option<Value> {
    serde_json::from_str(schema["schema"].as_str()?).ok()
}

impl Store {
    pub fn new(server: Server) -> Self {
        let levels = BTreeMap::from([(String::new(), ("BACKWARD".to_owned(), false))]);
        let page = if server == Server::Apicurio { 1000 } else { usize::MAX };
        Self { server, page, schemas: Vec::new(), subjects: BTreeMap::new(), levels }
    }

    pub fn answer(&mut self, method: &str, url: &str, body: &Value) -> Answer {
        let mut answer = self.route(method, url, body)?;
        if url.contains("format=serialized") && answer["schemaType"] == "PROTOBUF" {
            let referred = |own: &Value| {
                self.version(own["subject"].as_str().unwrap(), own["version"].as_u64().unwrap() as usize).unwrap()
            };
            answer["schema"] = serialized(&answer, &referred).into();
        }
        Ok(answer)
    }

    fn route(&mut self, method: &str, url: &str, body: &Value) -> Answer {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        let steps = path.split('/').skip(1).map(|step| percent_encoding::percent_decode_str(step).decode_utf8_lossy());
        let steps: Vec<_> = steps.collect();
        let has_guids = self.server == Server::Confluent;
        match (method, &Vec::from_iter(steps.iter().map(|step| &**step))[..]) {
            ("GET", ["subjects"]) => Ok(self.page(self.subjects.keys().map(|name| json!(name)), query)),
            ("GET", ["subjects", name, "versions"]) => {
                Ok(self.page((1..=self.ids(name)?.len()).map(Value::from), query))
            }
            ("GET", ["subjects", name, "versions", "latest" | "-1"]) => self.version(name, self.ids(name)?.len()),
            ("GET", ["subjects", name, "versions", number]) => self.version(name, number.parse().unwrap_or(0)),
            ("GET", ["schemas", "ids", id]) => self.schema(id.parse().unwrap_or(0)),
            ("GET", ["schemas", "ids", id, "versions"]) => Ok(self.uses(id.parse().unwrap_or(0))),
            ("GET", ["schemas", "guids", own]) if has_guids => self.schema(self.id_of(own)),
            ("GET", ["schemas", "guids", own, "ids"]) if has_guids => {
                Ok(json!([{"context": ".", "id": self.id_of(own)}]))
            }
            ("POST", ["subjects", name]) => match self.position(name, &self.stored(body)?) {
                Some(at) => self.version(name, at + 1),
                None => self.ids(name).and(refuse(40403, "Schema not found")),
            },
            ("POST", ["subjects", name, "versions"]) => self.register(name, body),
            ("POST", ["compatibility", "subjects", name, "versions", "latest"]) => {
                if self.server == Server::Karapace && self.ids(name).is_err() {
                    return refuse(40402, "Version latest not found");
                }
                let messages = self.objections(name, &self.stored(body)?);
                Ok(json!({"is_compatible": messages.is_empty(), "messages": messages}))
            }
            ("GET", ["config", name])
                if !self.levels.contains_key(*name) && !query.contains("defaultToGlobal=true") =>
            {
                refuse(40408, "The subject has no compatibility level")
            }
            ("GET", ["config", name @ ..]) => Ok(match self.level(&name.concat()) {
                (level, true) => json!({"compatibilityLevel": level, "compatibilityPolicy": "LENIENT"}),
                (level, false) => json!({"compatibilityLevel": level}),
            }),
            ("PUT", ["config", name @ ..]) => {
                let Some(level) = body["compatibility"].as_str() else { return refuse(42203, "Invalid level") };
                let is_lenient = self.server == Server::Confluent && body["compatibilityPolicy"] == "LENIENT";
                self.levels.insert(name.concat(), (level.to_owned(), is_lenient));
                Ok(body.clone())
            }
            _ => refuse(404, "HTTP 404 Not Found"),
        }
    }

    fn page(&self, all: impl Iterator<Item = Value>, query: &str) -> Value {
        let number = |key: &str| query.split('&').find_map(|pair| pair.strip_prefix(key)?.parse().ok());
        match self.server {
            Server::Karapace => all.collect(),
            _ => all
                .skip(number("offset=").unwrap_or(0))
                .take(number("limit=").unwrap_or(usize::MAX).min(self.page))
                .collect(),
        }
    }

    fn ids(&self, subject: &str) -> Answer<&[usize]> {
        self.subjects.get(subject).map_or(refuse(40401, "Subject not found"), |ids| Ok(ids))
    }

    fn id_of(&self, text: &str) -> usize {
        (1..=self.schemas.len()).find(|&id| guid(id) == text).unwrap_or(0)
    }

    fn uses(&self, id: usize) -> Value {
        let version = |(subject, ids): (&String, &Vec<usize>)| {
            Some(json!({"subject": subject, "version": ids.iter().position(|own| *own == id)? + 1}))
        };
        self.subjects.iter().filter_map(version).collect()
    }

    fn schema(&self, id: usize) -> Answer {
        let mut schema = self.schemas.get(id.wrapping_sub(1)).map_or(refuse(40403, "Schema not found"), Ok)?.clone();
        if self.server == Server::Confluent {
            schema["guid"] = guid(id).into();
        }
        Ok(schema)
    }

    fn version(&self, subject: &str, number: usize) -> Answer {
        let id = *self.ids(subject)?.get(number.wrapping_sub(1)).map_or(refuse(40402, "Version not found"), Ok)?;
        let mut schema = self.schema(id)?;
        (schema["subject"], schema["version"], schema["id"]) = (subject.into(), number.into(), id.into());
        Ok(schema)
    }

    /// What the server keeps of a request. It gives Avro no `schemaType`.
    fn stored(&self, body: &Value) -> Answer {
        let (schema_type, json) = (body["schemaType"].as_str().unwrap_or("AVRO"), parsed(body));
        let mut schema = match json {
            Some(sorted) if self.server == Server::Karapace => json!({"schema": sorted.to_string()}),
            None if schema_type != "PROTOBUF" => return refuse(42201, "Invalid schema"),
            _ => json!({"schema": body["schema"]}),
        };
        if schema_type != "AVRO" {
            schema["schemaType"] = schema_type.into();
        }
        for reference in body["references"].as_array().into_iter().flatten() {
            if self.server == Server::Karapace && schema_type == "JSON" {
                return refuse(42201, "Schema references are not supported for JSON");
            }
            let number = reference["version"].as_u64().unwrap_or(0) as usize;
            self.version(reference["subject"].as_str().unwrap_or_default(), number)
                .or(refuse(42201, "Invalid reference"))?;
            schema["references"] = body["references"].clone();
        }
        Ok(schema)
    }

    fn is_same(a: &Value, b: &Value) -> bool {
        a == b || (parsed(a).is_some() && parsed(a) == parsed(b) && a["references"] == b["references"])
    }

    fn position(&self, subject: &str, schema: &Value) -> Option<usize> {
        self.ids(subject).ok()?.iter().position(|id| Self::is_same(&self.schemas[id - 1], schema))
    }

    fn level(&self, subject: &str) -> (&str, bool) {
        let (level, is_lenient) = self.levels.get(subject).unwrap_or(&self.levels[""]);
        (level, *is_lenient)
    }

    /// Only JSON Schema is compared.
    fn objections(&self, subject: &str, schema: &Value) -> Vec<String> {
        let latest = self.ids(subject).ok().and_then(|ids| parsed(&self.schemas[ids.last()? - 1]));
        let Some((old, new)) = latest.zip(parsed(schema)).filter(|_| schema["schemaType"] == "JSON") else {
            return Vec::new();
        };
        let (level, is_lenient) = self.level(subject);
        let directions = [("BACKWARD", [&old, &new]), ("FORWARD", [&new, &old])].into_iter();
        let checked = directions.filter(|(name, _)| level.starts_with(name) || level.starts_with("FULL"));
        checked.flat_map(|(_, [writer, reader])| objections(writer, reader, is_lenient, "#")).collect()
    }

    fn register(&mut self, subject: &str, body: &Value) -> Answer {
        let schema = self.stored(body)?;
        if let Some(at) = self.position(subject, &schema) {
            return self.version(subject, at + 1);
        }
        let objections = self.objections(subject, &schema);
        if !objections.is_empty() {
            let message = format!("The schema is incompatible with an earlier schema: {}", objections.join(", "));
            return refuse(if self.server == Server::Confluent { 40901 } else { 409 }, &message);
        }
        let known = self.schemas.iter().position(|known| Self::is_same(known, &schema));
        let id = known.unwrap_or(self.schemas.len()) + 1;
        self.schemas.extend(known.is_none().then_some(schema));
        self.subjects.entry(subject.to_owned()).or_default().push(id);
        if self.server == Server::Confluent {
            self.version(subject, self.ids(subject)?.len())
        } else {
            Ok(json!({"id": id}))
        }
    }
}
