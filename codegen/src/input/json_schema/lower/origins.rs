//! The hints that a type's name is made from, read off the path to its schema.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use crate::collections::{Collect, List};
use crate::files::{FileId, Files};
use crate::input::entry::Entry;
use crate::input::naming::Naming;
use crate::input::source::{Node, Step};
use crate::model::{BranchId, Home, Origin, Word};

/// The schemas that a type is made from.
pub struct Anchor {
    /// The one that names it.
    pub node: Node,
    pub parts: Vec<Node>,
}

pub struct Origins<'a> {
    /// The contract of each payload and set of headers, and the words that the names inside it begin with.
    homes: HashMap<Node, (&'a Entry, &'static [&'static str])>,
    bases: &'a [PathBuf],
    files: HashMap<FileId, Rc<[String]>>,
    branches: HashMap<Node, BranchId>,
}

impl<'a> Origins<'a> {
    /// A schema that several of `owners` have belongs to the first by id.
    pub fn new(owners: impl Iterator<Item = &'a Entry>, bases: &'a [PathBuf]) -> Self {
        let (mut owners, mut homes) = (Vec::from_iter(owners), HashMap::new());
        owners.order_by_key(|entry| &entry.routing.id);
        for entry in owners {
            let payload = entry.payload.as_ref().map_or(&entry.declaration, |payload| &payload.node);
            homes.entry(payload.clone()).or_insert((entry, &[][..]));
            if let Some(headers) = &entry.headers {
                homes.entry(headers.node.clone()).or_insert((entry, &["headers"]));
            }
        }
        Self { homes, bases, files: HashMap::new(), branches: HashMap::new() }
    }

    pub fn branch(&mut self, node: &Node) -> BranchId {
        let next = BranchId(self.branches.len());
        *self.branches.entry(node.clone()).or_insert(next)
    }

    pub fn of(&mut self, Anchor { node, parts }: &Anchor, files: &Files) -> Origin {
        let lineage = node.ancestors().collect_vec();
        let top = lineage.iter().position(|node| self.homes.contains_key(node)).unwrap_or(lineage.len() - 1);
        let (owner, first_words) = self.homes.get(&lineage[top]).copied().unzip();
        let mut words = first_words.unwrap_or_default().iter().map(|&word| Word::Text(word.to_owned())).collect_vec();
        let is_definition = self.add_words(lineage[..top].iter().rev(), &mut words);
        let file = node.span.file;
        let home = match owner {
            Some(entry) => Home::Contract(entry.routing.id.as_str().into()),
            None => {
                let segments = || Naming::among(self.bases, &files.file(file).path).shared_words().into();
                Home::File(self.files.entry(file).or_insert_with(segments).clone())
            }
        };
        let place = |node: &Node| {
            format!("{}{}", files.file(node.span.file).path.file_name().unwrap_or_default().display(), node.pointer())
        };
        // On a branch it names the variant, and in lower case it names the field.
        let is_branch = node.parent().is_some_and(|parent| parent.is_array());
        let rust_name = node.str_of("x-rust-name").filter(|name| !is_branch && name.starts_with(char::is_uppercase));
        Origin {
            span: node.span,
            home,
            words,
            is_definition,
            role: "",
            rust_name: rust_name.map(str::to_owned),
            address: std::iter::once(node).chain(parts).map(place).collect(),
            is_specialized: false,
            owner: None,
        }
    }

    /// Adds the words along a path, and tells whether they are just a definition's key.
    fn add_words<'n>(&mut self, path: impl Iterator<Item = &'n Node>, words: &mut Vec<Word>) -> bool {
        // The keyword whose value holds the next node, where that is a map or a list of schemas.
        let (mut holder, mut is_definition) = (None::<String>, false);
        for node in path {
            let Some(Step { key, index, .. }) = node.step() else { continue };
            is_definition = false;
            let word = match (holder.take().as_deref(), key) {
                (Some("$defs" | "definitions" | "schemas"), Some(key)) => {
                    words.clear();
                    is_definition = true;
                    without_file_ending(&key).to_owned()
                }
                (Some("properties" | "messages" | "channels"), Some(key)) => key,
                (Some("patternProperties"), _) => "value".to_owned(),
                (Some("prefixItems" | "items"), None) => format!("item{index}"),
                (Some(_), _) | (None, None) => {
                    words.push(Word::Branch(self.branch(node)));
                    continue;
                }
                (None, Some(key)) => match key.as_str() {
                    "items" | "additionalItems" if !node.is_array() => "item".to_owned(),
                    "additionalProperties" => "value".to_owned(),
                    "propertyNames" => "key".to_owned(),
                    "then" | "else" | "components" | "schema" | "payload" | "message" => continue,
                    "$defs" | "definitions" | "schemas" | "properties" | "messages" | "channels"
                    | "patternProperties" | "prefixItems" | "items" | "allOf" | "anyOf" | "oneOf"
                    | "dependentSchemas" | "dependencies" => {
                        holder = Some(key);
                        continue;
                    }
                    // A file of bare definitions has their names as its keys.
                    _ => key,
                },
            };
            words.push(Word::Text(word));
        }
        is_definition
    }
}

/// What a reference calls its target: a key without its Java package, or a file's name without its extensions.
pub fn referred_name(reference: &str) -> Option<String> {
    let last = reference.trim_end_matches('#').rsplit('/').next()?;
    let name = if reference.contains("#/") { simple_name(last) } else { last.split('.').next()? };
    name.contains(char::is_alphabetic).then(|| name.to_owned())
}

/// A definition's key without its Java or Protobuf package.
pub fn simple_name(key: &str) -> &str {
    without_file_ending(key).rsplit('.').next().unwrap_or(key)
}

/// A bundle keeps each file under the file's name, as in `Shelf.jsonschema.json`.
fn without_file_ending(key: &str) -> &str {
    let Some((stem, "json" | "yaml" | "yml")) = key.rsplit_once('.') else { return key };
    [".strict", ".jsonschema", ".schema"].iter().fold(stem, |stem, ending| stem.strip_suffix(ending).unwrap_or(stem))
}
