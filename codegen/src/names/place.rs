//! A type's module and name, read off the path to its schema.

use std::collections::HashMap;

use super::{Case, ModulePath, Name};
use crate::catalog::Naming;
use crate::model::{Origin, Union};
use crate::source::{FileId, Node, Step};

/// Where the types under a schema live, and the words that their names begin with.
#[derive(Clone)]
pub struct Home {
    pub module: ModulePath,
    pub words: Vec<String>,
}

pub struct Places {
    homes: HashMap<Node, Home>,
    labels: HashMap<Node, String>,
    files: HashMap<FileId, Naming>,
}

impl Places {
    pub fn new(files: HashMap<FileId, Naming>) -> Self {
        Self { homes: HashMap::new(), labels: HashMap::new(), files }
    }

    pub fn settle(&mut self, schema: &Node, home: Home) {
        self.homes.entry(schema.clone()).or_insert(home);
    }

    /// Lets each branch of a union be known by the name of its variant.
    pub fn label(&mut self, union: &Union, labels: &[String]) {
        for (variant, label) in union.variants.iter().zip(labels) {
            if let Some(branch) = variant.branches.last() {
                self.labels.entry(branch.clone()).or_insert_with(|| label.clone());
            }
        }
    }

    /// The name that a definition would like, and whether that is its own key.
    pub fn of(&self, origin: &Origin, shared: &[String]) -> (Name, bool) {
        let lineage: Vec<_> = origin.node.ancestors().collect();
        let below_home = lineage.iter().position(|node| self.homes.contains_key(node)).unwrap_or(lineage.len() - 1);
        let top = &lineage[below_home];
        let home = self.homes.get(top);
        let (mut words, mut is_definition) =
            self.words(lineage[..below_home].iter().rev(), home.map(|home| home.words.clone()).unwrap_or_default());
        let module = match home {
            Some(home) => home.module.clone(),
            None => {
                let mut segments = self.file_words(origin.node.span.file);
                // The root of a file is named after it, and its nested types live in a module of that name.
                if words.is_empty() {
                    words.extend(segments.pop());
                    is_definition = true;
                }
                shared.iter().cloned().chain(segments.iter().map(|segment| Case::Module.of(segment))).collect()
            }
        };
        words.extend((!origin.role.is_empty()).then(|| origin.role.to_owned()));
        let name =
            if words.is_empty() { "Value".to_owned() } else { Case::Type.of_all(words.iter().map(String::as_str)) };
        (Name { module, name }, is_definition && origin.role.is_empty())
    }

    fn file_words(&self, file: FileId) -> Vec<String> {
        let naming = self.files.get(&file).cloned().unwrap_or_default();
        let mut segments = naming.segments;
        if segments.len() > 1 && segments[0] == "shared" {
            segments.remove(0);
        }
        if let Some((last, version)) = segments.last_mut().zip(naming.versions.first()) {
            *last += &match version.order() {
                (major, 0, 0) => format!(" v{major}"),
                (major, minor, 0) => format!(" v{major}.{minor}"),
                (major, minor, patch) => format!(" v{major}.{minor}.{patch}"),
            };
        }
        segments
    }

    /// The words along a path, and whether they are just a definition's key.
    fn words<'n>(&self, path: impl Iterator<Item = &'n Node>, mut words: Vec<String>) -> (Vec<String>, bool) {
        // The keyword whose value holds the next node, where that is a map or a list of schemas.
        let (mut holder, mut is_definition) = (None::<String>, false);
        for node in path {
            let Some(Step { key, index, .. }) = node.step() else { continue };
            is_definition = false;
            match (holder.take().as_deref(), key) {
                (Some("$defs" | "definitions" | "schemas"), Some(key)) => (words, is_definition) = (vec![key], true),
                (Some("properties" | "messages" | "channels"), Some(key)) => words.push(key),
                (Some("patternProperties"), _) => words.push("value".to_owned()),
                (Some("prefixItems" | "items"), None) => words.push(format!("item{index}")),
                (Some(_), _) | (None, None) => words.extend(self.labels.get(node).cloned()),
                (None, Some(key)) => match key.as_str() {
                    "items" | "additionalItems" if !node.is_array() => words.push("item".to_owned()),
                    "additionalProperties" => words.push("value".to_owned()),
                    "propertyNames" => words.push("key".to_owned()),
                    "then" | "else" | "components" | "schema" | "payload" | "message" => {}
                    "$defs" | "definitions" | "schemas" | "properties" | "messages" | "channels"
                    | "patternProperties" | "prefixItems" | "items" | "allOf" | "anyOf" | "oneOf"
                    | "dependentSchemas" | "dependencies" => holder = Some(key),
                    // A file of bare definitions has their names as its keys.
                    _ => words.push(key),
                },
            }
        }
        (words, is_definition)
    }
}
