//! prost's types for the `.proto` files of a model, each file in a module of its own.
//!
//! prost would make a module of each package. Two majors of an event often share one, and their names too.

use std::collections::{BTreeMap, HashMap, HashSet};

use proc_macro2::TokenStream;
use prost_build::{Config, Module};
use protox::prost_reflect::prost_types::{DescriptorProto, FileDescriptorProto};

use super::{docs, facts};
use crate::files::Span;
use crate::model::protobuf::Protobuf;
use crate::model::protobuf::reflect::FileDescriptor;
use crate::model::{Contract, DefId, Model};
use crate::rust::names::Case;

/// Stands for a comment until prost is done, since prost would let it become a doctest or HTML.
const COMMENT: &str = "@comment";

#[derive(Default)]
pub struct Prost {
    /// The items of each module, by its name.
    pub modules: BTreeMap<String, TokenStream>,
    /// The module of each contract's message, by the contract's root.
    pub homes: HashMap<DefId, String>,
}

/// The files to give to prost, each moved into a package that is named like its module.
#[derive(Default)]
struct Requests {
    files: Vec<FileDescriptorProto>,
    modules: HashMap<Span, String>,
    taken: HashSet<String>,
    comments: Vec<String>,
    /// The docs of each contract's message, by its module and its path there.
    roots: HashMap<(String, Vec<i32>), String>,
}

impl Prost {
    pub fn of(model: &Model) -> Self {
        let contracts = model.contracts.iter().filter_map(|own| Some((own, own.encoding.protobuf.as_deref()?)));
        let (mut requests, mut homes) = (Requests::default(), HashMap::new());
        for (contract, payload) in contracts.clone() {
            homes.insert(contract.payload.root, requests.home(contract, payload));
        }
        let mut added = HashSet::new();
        let mut seen = HashSet::new();
        for (contract, payload) in contracts.filter(|(contract, _)| seen.insert(&homes[&contract.payload.root])) {
            let files = payload.generated_files();
            let mut modules: HashMap<_, _> =
                files[1..].iter().map(|own| (own.name(), requests.module(payload, own))).collect();
            modules.insert(files[0].name(), homes[&contract.payload.root].clone());
            let new = files.iter().filter(|file| added.insert(modules[file.name()].clone()));
            Vec::from_iter(new).into_iter().for_each(|file| requests.add(payload, file, &modules));
            // prost looks into the well-known types to learn what it can derive.
            let built_in = payload.message.parent_pool().files().filter(|own| !payload.files.contains_key(own.name()));
            let built_in = built_in.filter(|file| added.insert(file.name().to_owned()));
            requests.files.extend(built_in.map(|file| file.file_descriptor_proto().clone()));
        }
        Self { modules: requests.generate(), homes }
    }
}

impl Requests {
    /// A type can be only one contract, so a second contract of the same message gets a copy of its file.
    fn home(&mut self, contract: &Contract, payload: &Protobuf) -> String {
        let path = payload.message.path().to_vec();
        let shared = (!payload.file().words.is_empty()).then(|| self.module(payload, &payload.message.parent_file()));
        let shared = shared.filter(|module| !self.roots.contains_key(&(module.clone(), path.clone())));
        let module = shared.unwrap_or_else(|| self.fresh_module(contract.routing.id.split('.')));
        let paragraphs =
            contract.description.as_deref().map(docs::escaped).into_iter().chain([facts::of_contract(contract)]);
        self.roots.insert((module.clone(), path), Vec::from_iter(paragraphs).join("\n\n"));
        module
    }

    fn module(&mut self, payload: &Protobuf, file: &FileDescriptor) -> String {
        let file = &payload.files[file.name()];
        if !self.modules.contains_key(&file.span) {
            let module = self.fresh_module(file.words.iter().map(String::as_str));
            self.modules.insert(file.span, module);
        }
        self.modules[&file.span].clone()
    }

    fn fresh_module<'w>(&mut self, words: impl Iterator<Item = &'w str>) -> String {
        let name = field_name(&Case::Module.of_all(words));
        let mut candidates = std::iter::once(name.clone()).chain((2..).map(|at| field_name(&format!("{name}_{at}"))));
        candidates.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }

    fn add(&mut self, payload: &Protobuf, file: &FileDescriptor, modules: &HashMap<&str, String>) {
        let (mut moved, pool, module) =
            (file.file_descriptor_proto().clone(), file.parent_pool(), &modules[file.name()]);
        moved.package = Some(module.clone());
        let mut pending: Vec<&mut DescriptorProto> = moved.message_type.iter_mut().collect();
        while let Some(message) = pending.pop() {
            for name in message.field.iter_mut().filter_map(|field| field.type_name.as_mut()) {
                let own = pool.get_message_by_name(name).map(|own| own.parent_file());
                let Some(own) = own.or_else(|| Some(pool.get_enum_by_name(name)?.parent_file())) else { continue };
                let Some(module) = modules.get(own.name()) else { continue };
                let inner = name.trim_start_matches('.')[own.package_name().len()..].trim_start_matches('.');
                *name = format!(".{module}.{inner}");
            }
            pending.extend(&mut message.nested_type);
        }
        for location in moved.source_code_info.iter_mut().flat_map(|info| &mut info.location) {
            let own = || payload.declaration(file, &location.path)?.comment.as_deref().map(docs::escaped);
            let comment = self.roots.get(&(module.clone(), location.path.clone())).cloned().or_else(own);
            location.leading_comments = comment.is_some().then(|| format!(" {COMMENT}{}", self.comments.len()));
            (location.trailing_comments, location.leading_detached_comments) = Default::default();
            self.comments.extend(comment);
        }
        self.files.push(moved);
    }

    fn generate(self) -> BTreeMap<String, TokenStream> {
        let mut config = Config::new();
        // A `BTreeMap` is written in one order, so encoding a message again gives the same bytes.
        config.btree_map(["."]).prost_path("event_contracts::prost").prost_types_path("event_contracts::prost_types");
        // prost's own `Debug` for such a map names the crate `prost`, which users need not depend on.
        let with_maps = self.files.iter().flat_map(|file| {
            let own = file.message_type.iter().filter(|message| has_map(message));
            own.map(move |message| format!(".{}.{}", file.package(), message.name()))
        });
        let with_maps = Vec::from_iter(with_maps);
        config.skip_debug(&with_maps);
        with_maps.iter().for_each(|path| _ = config.type_attribute(path, "#[derive(Debug)]"));
        let requests = self.files.into_iter().map(|file| (Module::from_protobuf_package_name(file.package()), file));
        let line = |line: &str| match line.trim().strip_prefix("/// ").and_then(|own| own.strip_prefix(COMMENT)) {
            Some(at) => at.parse().map(|at: usize| docs::markdown(&self.comments[at]).to_string()).unwrap_or_default(),
            None => line.to_owned(),
        };
        // It fails only for a malformed path among its settings.
        let generated = config.generate(requests.collect()).unwrap_or_default().into_iter();
        let modules = generated.map(|(module, code)| {
            let code = Vec::from_iter(code.lines().map(line)).join("\n");
            (module.parts().collect::<String>().trim_start_matches("r#").to_owned(), code.parse().unwrap_or_default())
        });
        modules.collect()
    }
}

fn has_map(message: &DescriptorProto) -> bool {
    message.options.as_ref().is_some_and(|options| options.map_entry()) || message.nested_type.iter().any(has_map)
}

/// What prost calls a field or a module, without the `r#` of a keyword.
pub fn field_name(name: &str) -> String {
    Module::from_protobuf_package_name(name).parts().collect::<String>().trim_start_matches("r#").to_owned()
}
