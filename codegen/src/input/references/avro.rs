//! The named types that an Avro schema takes from other files.

use std::collections::HashMap;
use std::rc::Rc;

use event_contracts_base::avro::{self, Json, Library, Parsed};
use serde_json::Value;

use super::Resolver;
use crate::diagnostic::Diagnostic;
use crate::files::{self, FileId};
use crate::input::naming::{self, Naming};
use crate::input::source::Node;
use crate::model::Avro;

#[derive(Default)]
pub struct AvroSchemas {
    /// Those of every `.avsc` file, by full name, from the first time that a schema lacks one.
    definitions: Option<HashMap<String, Vec<Node>>>,
    parsed: HashMap<Node, Result<Rc<Parsed<Node>>, Diagnostic>>,
    /// The names that each file takes from others, with their definitions.
    uses: HashMap<FileId, Vec<(Node, Node)>>,
    /// The JSON form of each schema that is a payload, and what holds that form unless it stands for a whole file.
    pub json_forms: HashMap<Node, (Node, Option<Node>)>,
    /// The schema behind each of those forms.
    pub payloads: HashMap<Node, Rc<Avro>>,
}

impl Json for Node {
    fn member(&self, key: &str) -> Option<Self> {
        self.get(key).cloned()
    }

    fn list(&self) -> Option<Vec<Self>> {
        self.is_array().then(|| self.items().to_vec())
    }

    fn text(&self) -> Option<&str> {
        self.as_str()
    }

    fn value(&self) -> Value {
        self.to_value()
    }

    fn is(&self, other: &Self) -> bool {
        self == other
    }

    fn is_beside(&self, other: &Self) -> bool {
        self.span.file == other.span.file
    }
}

struct Search<'r> {
    resolver: &'r mut Resolver,
    /// Why the last search failed, where there is more to say than the parser knows.
    failure: Option<Diagnostic>,
}

impl Library<Node> for Search<'_> {
    fn definition(&mut self, name: &str, place: &Node) -> Option<Node> {
        let mut found = self.resolver.avro_definitions().get(name)?.clone();
        let files = &self.resolver.sources.files;
        let rank = |node: &Node| {
            let is_outermost = node.ancestors().skip(1).all(|holder| holder.is_array());
            let [own, user] = [node, place].map(|node| &files.file(node.span.file).path);
            (node.is_beside(place), is_outermost, files::shared_components(own, user))
        };
        let best = found.iter().map(rank).max()?;
        found.retain(|node| rank(node) == best);
        // Of the minors of one file, the newest makes the type.
        let version = |node: &Node| {
            let Naming { segments, versions } = Naming::of_path(&files.file(node.span.file).path);
            let stated = self
                .resolver
                .sources
                .root_of(node)
                .at("/x-event/version")
                .and_then(Node::as_text)
                .and_then(naming::version);
            let version = stated.or(versions.last().copied())?;
            Some(((segments, version.major), version.order()))
        };
        if let Some((major, newest)) = found.iter().filter_map(version).max() {
            found.retain(|node| version(node).is_none_or(|(own, order)| own != major || order == newest));
        }
        if let [first, second, ..] = &found[..] {
            let error = Diagnostic::error(format!("`{name}` is defined in several places")).at(place.span);
            let error = error.label(first.span, "here").label(second.span, "and here");
            self.failure = Some(error.help("define it once, in a file of its own"));
            return None;
        }
        let uses = self.resolver.avro.uses.entry(place.span.file).or_default();
        let found = (place.clone(), found.pop()?);
        uses.extend((!found.1.is_beside(place) && !uses.contains(&found)).then(|| found.clone()));
        Some(found.1)
    }

    fn target(&mut self, reference: &Node) -> Option<Node> {
        let target = self.resolver.locate(reference, reference.str_of("$ref")?);
        let target = target.map_err(|error| self.failure = Some(error)).ok()?;
        // AsyncAPI 3 may keep a schema as `{schemaFormat, schema}`.
        Some(target.get("schema").filter(|_| target.has("schemaFormat")).unwrap_or(&target).clone())
    }
}

impl Resolver {
    /// Whether `root` is that of an `.avsc` file.
    pub fn is_avro_file(&self, root: &Node) -> bool {
        root.parent().is_none() && files::is_avro(&self.sources.file(root.span.file).path)
    }

    pub(crate) fn parse_avro(&mut self, root: &Node) -> Result<Rc<Parsed<Node>>, Diagnostic> {
        if let Some(known) = self.avro.parsed.get(root) {
            return known.clone();
        }
        let mut search = Search { resolver: self, failure: None };
        let parsed = avro::parse(root, &mut search).map(Rc::new).map_err(|mistake| {
            let error = Diagnostic::error(mistake.message).at(mistake.place.span);
            match mistake.place.as_str().filter(|_| mistake.is_undefined) {
                _ if search.failure.is_some() => search.failure.take().unwrap_or(error),
                Some(name) => search.resolver.undefined(error, name),
                None => error,
            }
        });
        self.avro.parsed.insert(root.clone(), parsed.clone());
        parsed
    }

    fn undefined(&mut self, error: Diagnostic, name: &str) -> Diagnostic {
        let mut known: Vec<_> = self.avro_definitions().keys().map(String::as_str).collect();
        known.sort_unstable();
        let simple = known.iter().filter_map(|name| name.rsplit('.').next());
        let primitives = ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];
        let namesake = known.iter().find(|known| known.rsplit('.').next() == name.rsplit('.').next());
        let error = match namesake {
            Some(full) => error.help(format!("did you mean `{full}`?")),
            None => error.suggest(name, primitives.into_iter().chain(simple).chain(known.iter().copied())),
        };
        error.help("a named type is defined in this schema, or in an `.avsc` file under the sources or `ref-roots`")
    }

    fn avro_definitions(&mut self) -> &HashMap<String, Vec<Node>> {
        if self.avro.definitions.is_none() {
            let mut paths = self.searched_files();
            paths.retain(|path| files::is_avro(path));
            paths.sort_unstable();
            let mut all = HashMap::<_, Vec<_>>::new();
            for root in paths.iter().flat_map(|path| self.load(path)) {
                avro::definitions(&root).into_iter().for_each(|(name, node)| all.entry(name).or_default().push(node));
            }
            self.avro.definitions = Some(all);
        }
        self.avro.definitions.get_or_insert_default()
    }

    /// The names that a document takes from other files, with their definitions.
    pub(super) fn avro_uses(&mut self, root: &Node) -> Vec<(Node, Node)> {
        if self.is_avro_file(root) {
            // A mistake is reported for the contracts that it stops.
            drop(self.parse_avro(root));
        }
        self.avro.uses.get(&root.span.file).cloned().unwrap_or_default()
    }
}
