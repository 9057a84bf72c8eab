//! The files that the selected contracts are made of. Loading reads many more.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use event_contracts_codegen::files::FileId;
use event_contracts_codegen::input::catalog::Catalog;
use event_contracts_codegen::input::is_shared;
use event_contracts_codegen::input::naming::Naming;
use event_contracts_codegen::input::references::{Reference, Resolver, referred_files};
use event_contracts_codegen::input::source::{Node, files_under, is_protobuf};
use event_contracts_codegen::model::protobuf::ProtoFile;
use event_contracts_codegen::project::Project;

use crate::paths::step_into;

#[derive(Default)]
pub struct Needed {
    /// The text of each file, by its canonical path.
    pub files: BTreeMap<PathBuf, String>,
    /// The paths that lead to one of those through a symbolic link.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// Each file that names another by a relative path, with that path. The two must keep their places.
    pub neighbours: BTreeSet<(PathBuf, PathBuf)>,
    /// The paths that the copy must exclude, or they could pass for contracts there.
    pub excluded: BTreeSet<PathBuf>,
}

impl Needed {
    pub fn by(project: &mut Project) -> Self {
        let Project { catalog, resolver, settings, model, .. } = project;
        let declarations = catalog.entries.iter().chain(&catalog.superseded).map(|each| each.declaration.span);
        let channels = model.channels.iter().map(|channel| channel.span);
        let spans = declarations.chain(channels).chain(model.unread.iter().map(|unread| unread.format.span));
        let paths: BTreeSet<_> = spans.map(|span| resolver.sources.file(span.file).path.clone()).collect();
        let roots = paths.iter().filter(|path| !is_protobuf(path)).flat_map(|path| resolver.load(path)).collect();
        let listed = |path: PathBuf| if path.is_dir() { files_under(&path).files } else { vec![path] };
        let mut under_sources: Vec<_> =
            settings.sources.iter().flat_map(|path| path.canonicalize()).flat_map(listed).collect();
        under_sources.retain(|path| !catalog.excluded.iter().any(|excluded| path.starts_with(excluded)));

        let mut graph = Graph { resolver, references: HashMap::new() };
        let mut reached = graph.closure(roots);
        let all = catalog.entries.iter().chain(&catalog.superseded).chain(&catalog.unselected);
        let declaring: HashSet<_> =
            all.map(|each| each.declaration.span.file).filter(|file| reached.contains(file)).collect();
        // A document that only refers to a contract still gives it a name, a topic, headers and examples.
        for path in &under_sources {
            let document = graph.resolver.load(path).ok().filter(|root| root.has("asyncapi"));
            let from_document = graph.closure(document.into_iter().collect());
            let references = from_document.iter().flat_map(|file| &graph.references[file]);
            let mut referred = references.filter_map(|own| graph.resolver.relative_path(own)?.canonicalize().ok());
            if !from_document.is_disjoint(&declaring)
                || referred.any(|path| is_protobuf(&path) && paths.contains(&path))
            {
                reached.extend(from_document);
            }
        }

        let mut needed = Self::default();
        reached.into_iter().for_each(|file| needed.add(graph.resolver, file, &graph.references[&file]));
        let payloads =
            catalog.entries.iter().chain(&catalog.superseded).filter_map(|each| each.encoding.protobuf.as_ref());
        payloads.flat_map(|payload| payload.files.values()).for_each(|file| needed.add_proto(graph.resolver, file));
        let spelt = under_sources.into_iter().chain(needed.neighbours.iter().map(|(_, path)| path.clone()));
        let links = spelt.filter_map(|path| Some((path.clone(), path.canonicalize().ok()?)));
        needed.links = links.filter(|(path, target)| target != path && needed.files.contains_key(target)).collect();
        needed.excluded = needed.to_exclude(catalog, graph.resolver);
        needed
    }

    fn to_exclude(&self, catalog: &Catalog, resolver: &mut Resolver) -> BTreeSet<PathBuf> {
        let roots: BTreeMap<_, _> = self
            .files
            .keys()
            .filter(|path| !is_protobuf(path))
            .filter_map(|path| Some((path, resolver.load(path).ok()?)))
            .collect();
        let mut referred = HashMap::new();
        roots.values().for_each(|root| drop(referred_files(resolver, root, &mut referred)));
        let passed_over = || catalog.passed_over.iter().map(|(path, _)| path).filter(|path| roots.contains_key(path));
        // A versioned file is a shared type only while something refers to its root, and that may be left out.
        let is_in_doubt = passed_over().any(|path| {
            let naming = Naming::among(&catalog.bases, path);
            !naming.versions.is_empty() && !is_shared(&naming, referred.get(&roots[path].span.file).copied())
        });
        let by_owner = self.paths().filter(|path| catalog.excluded.iter().any(|excluded| path.starts_with(excluded)));
        by_owner.chain(passed_over().filter(|_| is_in_doubt)).cloned().collect()
    }

    fn add(&mut self, resolver: &mut Resolver, file: FileId, references: &[Reference]) {
        let (from, mut files) = (resolver.sources.file(file).path.clone(), vec![file]);
        for reference in references {
            let Some(path) = resolver.relative_path(reference) else { continue };
            // A schema in another language, such as Protobuf, is compared as text.
            let other =
                path.canonicalize().ok().filter(|path| reference.target.is_none() && !self.files.contains_key(path));
            files.extend(other.and_then(|path| resolver.sources.read(path).ok()));
            self.neighbours.insert((from.clone(), path.components().fold(PathBuf::new(), step_into)));
        }
        let files = files.into_iter().map(|file| resolver.sources.file(file));
        self.files.extend(files.map(|file| (file.path.clone(), file.text.replace("\r\n", "\n"))));
    }

    fn add_proto(&mut self, resolver: &Resolver, file: &ProtoFile) {
        self.files.insert(file.path.clone(), resolver.sources.file(file.span.file).text.replace("\r\n", "\n"));
        let imports = file.imports.iter().map(|path| path.components().fold(PathBuf::new(), step_into));
        self.neighbours.extend(imports.map(|path| (file.path.clone(), path)));
    }

    /// Every path that the copy needs, links included.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys().chain(self.links.keys())
    }
}

struct Graph<'a> {
    resolver: &'a mut Resolver,
    references: HashMap<FileId, Vec<Reference>>,
}

impl Graph<'_> {
    /// The files of these roots, and all that those refer to.
    fn closure(&mut self, mut pending: Vec<Node>) -> HashSet<FileId> {
        let mut found = HashSet::new();
        while let Some(root) = pending.pop() {
            if found.insert(root.span.file) {
                let references =
                    self.references.entry(root.span.file).or_insert_with(|| self.resolver.references_in(&root));
                let targets = references.iter().filter_map(|reference| reference.target.as_ref());
                pending.extend(targets.map(|target| self.resolver.sources.root_of(target)));
            }
        }
        found
    }
}
