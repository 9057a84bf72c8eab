//! The loaded documents, and following `$ref` among them. Nothing here touches the network.

#[cfg(feature = "avro")]
mod avro;
mod fragments;
mod lookup;
mod uri;
mod uses;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;
pub use uri::split_fragment;
pub use uses::{Reference, Referral, referred_files};

use self::lookup::{Searched, existing};
use crate::collections::{Collect, List};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::FileId;
use crate::input::source::{self, Node, Sources};
use crate::json::{Link, Tree};
use crate::model::schema::keywords;
use crate::settings::Settings;

/// A schema as it was reached: the way there decides what `$dynamicRef` means.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Schema {
    pub node: Node,
    scope: usize,
}

impl Schema {
    pub fn new(node: Node) -> Self {
        Self { node, scope: 0 }
    }

    /// Another node, reached from this one.
    pub fn to(&self, node: &Node) -> Self {
        Self { node: node.clone(), scope: self.scope }
    }

    pub fn child(&self, key: &str) -> Option<Self> {
        Some(self.to(self.node.get(key)?))
    }
}

/// The dynamic anchors in force, each bound by the outermost resource that has it.
type Scope = Vec<(String, Node)>;

#[derive(Default)]
pub struct Resolver {
    /// Leaves Avro and Protobuf unread, whatever the features.
    pub reads_only_json: bool,
    pub sources: Sources,
    pub report: Report,
    #[cfg(feature = "avro")]
    pub(crate) avro: avro::AvroSchemas,
    ref_roots: Vec<PathBuf>,
    ref_urls: Vec<(String, PathBuf)>,
    /// Files to look through for an `$id`, the first time that a path leads nowhere.
    pub searchable: Vec<PathBuf>,
    /// The files and folders that `exclude` matches.
    pub(crate) excluded: Vec<PathBuf>,
    searched: Option<Searched>,
    indexed: HashSet<FileId>,
    ids: HashMap<String, Vec<Node>>,
    anchors: HashMap<(Node, String), Node>,
    dynamic_anchors: HashMap<Node, Scope>,
    /// The scopes after the empty one.
    scopes: Vec<Scope>,
    resolved: HashMap<Node, Result<Node, Diagnostic>>,
}

impl Resolver {
    /// Takes in the folders that references are looked up in.
    pub fn configure(&mut self, settings: &Settings) {
        self.ref_roots.clone_from(&settings.ref_roots);
        self.ref_urls = settings.ref_urls.iter().map(|(prefix, folder)| (prefix.clone(), folder.clone())).collect_vec();
        self.ref_urls.order_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
    }

    /// Runs `read`, and gives the errors that it meets instead of reporting them.
    pub(crate) fn apart<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> (T, Vec<Diagnostic>) {
        let outer = std::mem::take(&mut self.report);
        (read(self), self.errors_since(outer))
    }

    /// Puts back a report that was taken out, and gives the errors that were met meanwhile.
    pub(crate) fn errors_since(&mut self, outer: Report) -> Vec<Diagnostic> {
        let inner = std::mem::replace(&mut self.report, outer);
        self.report.keep_warnings(inner)
    }

    pub fn load(&mut self, path: &Path) -> Result<Node, Diagnostic> {
        let root = self.sources.load(path)?;
        if self.indexed.insert(root.span.file) {
            self.index(&root, &root, "");
        }
        Ok(root)
    }

    fn index(&mut self, node: &Node, resource: &Node, base: &str) {
        let (document, fragment) = uri::split_fragment(self.id_of(node).unwrap_or_default());
        let joined = (!document.is_empty()).then(|| uri::join(base, document));
        let (resource, base) = joined.as_deref().map_or((resource, base), |joined| (node, joined));
        if joined.is_some() {
            self.ids.entry(base.to_owned()).or_default().push(node.clone());
        }
        let mut anchors = (!fragment.is_empty()).then_some(fragment).into_iter().collect_vec();
        let holds_names =
            || node.key().is_some_and(|key| key == "properties" || keywords::DEFINITIONS.contains(&&*key));
        for member in node.members() {
            let dynamic = match (member.key.as_str(), member.value.as_str()) {
                ("$anchor", Some(name)) => {
                    anchors.push(name.to_owned());
                    continue;
                }
                ("$dynamicAnchor", Some(name)) => name,
                ("$recursiveAnchor", _) if node.flag("$recursiveAnchor") => "",
                // These hold messages, where `$id` is just a key.
                ("enum" | "const" | "default" | "examples", _) if !holds_names() => continue,
                _ if member.value.is_object() || member.value.is_array() => {
                    self.index(&member.value, resource, base);
                    continue;
                }
                _ => continue,
            };
            anchors.push(dynamic.to_owned());
            self.dynamic_anchors.entry(resource.clone()).or_default().push((dynamic.to_owned(), node.clone()));
        }
        self.anchors.extend(anchors.into_iter().map(|name| ((resource.clone(), name), node.clone())));
        for item in node.items() {
            self.index(item, resource, base);
        }
    }

    /// The URI of the draft that `node` is written in, where that is stated.
    fn draft_of(&self, node: &Node) -> Option<String> {
        let stated =
            node.ancestors().find_map(|node| node.str_of("$schema").or(node.str_of("schemaFormat")).map(str::to_owned));
        stated.or_else(|| self.sources.root_of(node).has("asyncapi").then(|| "draft-07".to_owned()))
    }

    /// Up to draft 7, and in AsyncAPI, a `$ref` stands for its whole object.
    pub fn hides_siblings(&self, node: &Node) -> bool {
        node.has("$ref")
            && self.draft_of(node).is_some_and(|draft| !draft.contains("2019-09") && !draft.contains("2020-12"))
    }

    fn id_of<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let draft4_id = || {
            node.str_of("id").filter(|id| match self.draft_of(node) {
                Some(draft) => draft.contains("draft-04"),
                // Jackson names each class so, and writes no `$schema`.
                None => node.parent().is_none() || id.starts_with("urn:"),
            })
        };
        node.str_of("$id").or_else(draft4_id).filter(|_| node.parent().is_none() || !self.hides_siblings(node))
    }

    /// The base URI at `node`, and the schema that set it.
    fn resource_of(&self, node: &Node) -> (String, Node) {
        let lineage = node.ancestors().collect_vec();
        lineage.into_iter().rfold((String::new(), self.sources.root_of(node)), |(base, resource), node| {
            match uri::split_fragment(self.id_of(&node).unwrap_or_default()).0 {
                "" => (base, resource),
                id => (uri::join(&base, id), node.clone()),
            }
        })
    }

    /// Brings the dynamic anchors of a schema that is about to be used into scope.
    pub fn enter(&mut self, schema: &Schema) -> Schema {
        if self.dynamic_anchors.is_empty() {
            return schema.clone();
        }
        let mut scope = self.scope(schema).to_vec();
        for (name, node) in self.dynamic_anchors.get(&self.resource_of(&schema.node).1).into_iter().flatten() {
            if scope.iter().all(|(bound, _)| bound != name) {
                scope.push((name.clone(), node.clone()));
            }
        }
        if scope.is_empty() {
            return schema.clone();
        }
        let at = self.scopes.iter().position(|known| *known == scope).unwrap_or_else(|| {
            self.scopes.push(scope);
            self.scopes.len() - 1
        });
        Schema { node: schema.node.clone(), scope: at + 1 }
    }

    fn scope(&self, schema: &Schema) -> &[(String, Node)] {
        schema.scope.checked_sub(1).map_or(&[], |at| &self.scopes[at])
    }

    /// Where one of a schema's reference keywords leads. A failure is reported.
    pub fn follow(&mut self, schema: &Schema, keyword: &str) -> Option<Schema> {
        let reference = schema.node.get(keyword)?;
        let target = self.resolve(reference)?;
        let target = self.out_of_wrapper(reference, target)?;
        let fragment = uri::split_fragment(reference.as_str()?).1;
        let is_dynamic = keyword != "$ref"
            && (target.str_of("$dynamicAnchor") == Some(&fragment) || target.flag("$recursiveAnchor"));
        let bound = self.scope(schema).iter().find(|(name, _)| is_dynamic && *name == fragment);
        Some(schema.to(bound.map_or(&target, |(_, node)| node)))
    }

    /// AsyncAPI 3 may keep a schema as `{schemaFormat, schema}`.
    fn out_of_wrapper(&mut self, reference: &Node, target: Node) -> Option<Node> {
        let Some((format, schema)) = target.str_of("schemaFormat").zip(target.get("schema")) else {
            return Some(target);
        };
        if !is_json_schema_format(format) {
            let error = Diagnostic::error(format!("this refers to a schema in `{format}`, which is not JSON Schema"));
            self.report.push(error.at(reference.span));
            return None;
        }
        Some(schema.clone())
    }

    /// The object that `node` stands for, through any chain of `$ref`. A failure is reported.
    pub fn dereference(&mut self, node: &Node) -> Option<Node> {
        let mut node = node.clone();
        for _ in 0..source::MAX_NESTING {
            match node.get("$ref").filter(|reference| reference.as_str().is_some()) {
                Some(reference) => node = self.resolve(reference)?,
                None => return Some(node),
            }
        }
        self.report.push(circular(&node));
        None
    }

    /// A value that is only ever compared, with the target of each reference written in beside it, once.
    /// A reference that leads nowhere is no mistake here.
    pub fn with_targets(&mut self, node: &Node) -> Value {
        let (mut pending, mut seen, mut targets) = (vec![node.clone()], HashSet::new(), Vec::new());
        while let Some(inner) = pending.pop() {
            pending.push_all(inner.children().cloned());
            let Some(text) = inner.str_of("$ref") else { continue };
            let here = &self.sources.file(inner.span.file).path;
            // A file in another language, such as Protobuf, is compared as text.
            match existing(here.parent().unwrap_or(here), split_fragment(text).0)
                .filter(|path| !source::is_candidate(path))
            {
                Some(path) => {
                    let file = path.canonicalize().ok().and_then(|path| self.sources.read(path).ok());
                    targets.extend(file.map(|file| self.sources.file(file).text.replace("\r\n", "\n").into()));
                }
                None => {
                    let target = self.locate(&inner, text).ok().filter(|target| seen.insert(target.clone()));
                    targets.extend(target.as_ref().map(Node::to_value));
                    pending.extend(target);
                }
            }
        }
        if targets.is_empty() { node.to_value() } else { std::iter::once(node.to_value()).chain(targets).collect() }
    }

    /// The target of a reference's text. A failure is reported.
    pub fn resolve(&mut self, reference: &Node) -> Option<Node> {
        if !self.resolved.contains_key(reference) {
            let target = self.locate(reference, reference.as_str()?);
            self.resolved.insert(reference.clone(), target);
        }
        // Each time, since it stops every contract that follows this reference.
        self.resolved[reference].clone().map_err(|error| self.report.push(error)).ok()
    }

    pub fn add_root(&mut self, folder: &Path) {
        self.ref_roots.push(folder.to_owned());
    }
}

pub fn circular<L: Link>(node: &Tree<L>) -> Diagnostic {
    Diagnostic::error("this reference cycle has no type in it")
        .at(node.get("$ref").unwrap_or(node).span)
        .help("a schema can refer to itself only from inside an object or an array")
}

/// Whether an AsyncAPI `schemaFormat` names a dialect of JSON Schema.
pub fn is_json_schema_format(format: &str) -> bool {
    const KNOWN: [&str; 5] =
        ["vnd.aai.asyncapi", "application/schema", "vnd.oai.openapi", "application/json", "json-schema"];
    KNOWN.iter().any(|known| format.to_lowercase().contains(known))
}

/// Whether a reference is to one of JSON Schema's own meta-schemas, which the jsonschema crate has built in.
pub fn is_metaschema(reference: &str) -> bool {
    uri::split_origin(reference).0.ends_with("://json-schema.org")
}

/// The text of a schema's reference keyword, unless it is to a meta-schema.
pub fn local_reference<'n>(schema: &'n Node, keyword: &str) -> Option<&'n str> {
    schema.str_of(keyword).filter(|text| !is_metaschema(text))
}
