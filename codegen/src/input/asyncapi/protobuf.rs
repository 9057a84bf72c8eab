//! An AsyncAPI payload in Protobuf: a string, or a reference to a `.proto` file.

use std::rc::Rc;

use super::Reader;
use crate::diagnostic::Diagnostic;
use crate::input::guess::messages;
use crate::input::naming::Naming;
use crate::input::references::split_fragment;
use crate::input::source::protobuf::Compiled;
use crate::input::source::{MAX_NESTING, Node, is_protobuf};
use crate::model::protobuf::Protobuf;
use crate::model::{Codec, Encoding};

/// Marks the payload among several messages, as AsyncAPI's own parser has it.
const ROOT_MARK: &str = "@RootNode";

impl Reader<'_> {
    /// `None` where the payload is in another format, or is kept where it cannot be read.
    pub(super) fn protobuf(
        &mut self,
        message: &Node,
        format: &str,
        name: &str,
    ) -> Option<Result<Encoding, Diagnostic>> {
        let mut schema = message.get("payload").filter(|_| format.to_lowercase().contains("protobuf"))?.clone();
        let mut fragment = String::new();
        let compiled = (0..MAX_NESTING).find_map(|_| {
            let reference = schema.get("$ref").and_then(|own| Some((own.clone(), split_fragment(own.as_str()?))));
            match reference {
                Some((place, (document, stated))) if is_protobuf(document.as_ref()) => {
                    fragment = stated;
                    Some(self.compile_referred(&place, document))
                }
                Some((place, _)) => {
                    let target = self.resolver.apart(|resolver| resolver.resolve(&place)).0;
                    target.map(|target| schema = target).map_or(Some(None), |()| None)
                }
                None if schema.as_str().is_some() => {
                    let is_bare = !schema.as_str().is_some_and(|text| text.contains("syntax"));
                    let preamble = if is_bare && format.contains("version=3") { "syntax = \"proto3\";\n" } else { "" };
                    Some(Some(self.resolver.sources.compile_inline(&schema, preamble)))
                }
                None => schema.get("schema").cloned().map(|inner| schema = inner).map_or(Some(None), |()| None),
            }
        })??;
        let payload = compiled.and_then(|compiled| root(&compiled, &fragment, name).map_err(|own| own.at(schema.span)));
        Some(payload.map(|payload| Encoding {
            codec: Codec::Protobuf,
            protobuf: Some(Rc::new(payload)),
            ..Encoding::default()
        }))
    }

    /// `None` for a URL, which a build does not fetch.
    fn compile_referred(&mut self, place: &Node, document: &str) -> Option<Result<Compiled, Diagnostic>> {
        let sources = &mut self.resolver.sources;
        let from = &sources.file(place.span.file).path;
        let beside = Some(from.with_file_name(document)).filter(|path| path.is_file());
        match beside.or_else(|| sources.protos.find(from, document)) {
            Some(path) => Some(sources.compile(&path)),
            None if document.contains("://") => None,
            None => Some(Err(Diagnostic::error(format!("cannot find `{document}`")).at(place.span))),
        }
    }

    /// Where a `.proto` file declares this payload as an event of its own.
    pub(super) fn declaration_of(&self, encoding: &Encoding) -> Option<Node> {
        let identity = encoding.protobuf.as_ref()?.identity();
        let has_it =
            |at: usize| self.entries[at].encoding.protobuf.as_ref().is_some_and(|own| own.identity() == identity);
        self.by_payload.iter().find(|(_, (at, _))| has_it(*at)).map(|(declaration, _)| declaration.clone())
    }
}

/// The message that a fragment names, or that is marked, or that no other uses, or that has the AsyncAPI message's name.
fn root(compiled: &Compiled, fragment: &str, name: &str) -> Result<Protobuf, Diagnostic> {
    let (file, stated) = (&compiled.file, fragment.rsplit(['/', '.']).next().unwrap_or_default());
    let mut all = file.messages().map(|message| compiled.payload(message));
    if !stated.is_empty() {
        let names = Vec::from_iter(file.messages().map(|message| message.name().to_owned()));
        let error = Diagnostic::error(format!("there is no message `{stated}` at the top of that file"));
        return all
            .find(|own| own.message.name() == stated)
            .ok_or(error.suggest(stated, names.iter().map(|own| &**own)));
    }
    let marked = all.find(|own| own.root().comment.is_some_and(|comment| comment.contains(ROOT_MARK)));
    let unused = messages::unused(file);
    let sole = unused.first().filter(|_| unused.len() == 1).cloned();
    let chosen = messages::namesake(file, &Naming::of_name(name)).filter(|own| unused.contains(own) || sole.is_none());
    marked.or(chosen.or(sole).map(|message| compiled.payload(message))).ok_or_else(|| {
        Diagnostic::error("nothing says which Protobuf message is the payload")
            .help(format!("name it, as in `orders.proto#OrderPlaced`, or put the comment `// {ROOT_MARK}` above it"))
    })
}
