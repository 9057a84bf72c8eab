//! Which other files a document refers to.

use std::collections::HashMap;
use std::path::PathBuf;

use super::{Resolver, existing, is_metaschema, uri};
use crate::collections::{Collect, List};
use crate::files::FileId;
use crate::input::source::{Member, Node};
use crate::model::schema::keywords::{self, Holds, REFERENCES};

/// A reference to another document.
pub struct Reference {
    /// The string that spells it.
    place: Node,
    /// `None` if it leads nowhere, or to a file that is neither JSON nor YAML.
    pub target: Option<Node>,
    /// Whether it is the name of an Avro type, and no path.
    is_name: bool,
}

#[cfg(feature = "avro")]
impl Reference {
    fn by_name((place, definition): (Node, Node)) -> Self {
        Self { place, target: Some(definition), is_name: true }
    }
}

/// The most that other files take of one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Referral {
    ToPart,
    ToRoot,
    /// To its root, from a document that may declare it as a message.
    ByAsyncApi,
}

impl Resolver {
    /// Every reference from `root` to another document, whether or not a contract needs it.
    pub fn references_in(&mut self, root: &Node) -> Vec<Reference> {
        // `has_names` is for an object whose keys are the owner's, and `is_data` for a message.
        let (mut pending, mut places) = (vec![(root, false, false)], Vec::new());
        while let Some((node, has_names, is_data)) = pending.pop() {
            for Member { key, value, .. } in node.members() {
                let keyword = if has_names { "" } else { key.as_str() };
                if value.is_object() || value.is_array() {
                    let holds_data = matches!(keyword, "enum" | "const" | "default" | "example" | "examples");
                    let mapping =
                        if keyword == "discriminator" && !is_data { value.members_of("mapping") } else { &[] };
                    places.extend(mapping.iter().map(|entry| &entry.value));
                    pending.push((value, holds_names(keyword), is_data || holds_data));
                } else if REFERENCES.contains(&key.as_str()) && (!is_data || self.resolved.contains_key(value)) {
                    places.push(value);
                }
            }
            let items = node.items().iter().filter(|item| item.is_object() || item.is_array());
            pending.push_all(items.map(|item| (item, false, is_data)));
        }
        let reference = |place: &Node| {
            let document = place.as_str()?.split('#').next().filter(|text| !text.is_empty() && !is_metaschema(text))?;
            let target = self.document(place, document).ok();
            let is_other = target.as_ref().is_none_or(|target| target.span.file != place.span.file);
            is_other.then(|| Reference { place: place.clone(), target, is_name: false })
        };
        let references = places.into_iter().filter_map(reference).collect_vec().into_iter();
        #[cfg(feature = "avro")]
        let references = references.chain(self.avro_uses(root).into_iter().map(Reference::by_name));
        references.collect_vec()
    }

    /// The file that a reference names by a relative path, before any symbolic link is followed.
    pub fn relative_path(&self, Reference { place, is_name, .. }: &Reference) -> Option<PathBuf> {
        let document = uri::split_fragment(place.as_str()?).0;
        let folder = self.sources.file(place.span.file).path.parent()?;
        existing(folder, document).filter(|_| !is_name && !uri::has_scheme(document) && !document.starts_with('/'))
    }
}

fn holds_names(keyword: &str) -> bool {
    matches!(keywords::holds(keyword), Some(Holds::SchemaByKey | Holds::Dependencies))
        || ["$defs", "definitions", "schemas", "messages", "channels", "parameters"].contains(&keyword)
}

/// Notes the other files that `root` has a `$ref` to, and how. Gives their roots.
pub fn referred_files(resolver: &mut Resolver, root: &Node, referred: &mut HashMap<FileId, Referral>) -> Vec<Node> {
    let mut roots = Vec::new();
    for Reference { place, target, is_name } in resolver.references_in(root) {
        if let Some(target) = target.filter(|_| is_name || place.key().is_some_and(|key| key == "$ref")) {
            // An Avro file that is only a list of events, as a topic of several has, leaves them events.
            let is_whole = match is_name {
                true if root.is_array() && root.items().iter().all(|own| own.as_str().is_some()) => {
                    roots.push(resolver.sources.root_of(&target));
                    continue;
                }
                true => target.parent().is_none(),
                false => place.as_str().is_some_and(|text| uri::split_fragment(text).1.is_empty()),
            };
            let of_root = if root.has("asyncapi") { Referral::ByAsyncApi } else { Referral::ToRoot };
            let known = referred.entry(target.span.file).or_insert(Referral::ToPart);
            *known = if is_whole { of_root.max(*known) } else { *known };
            roots.push(resolver.sources.root_of(&target));
        }
    }
    roots
}
