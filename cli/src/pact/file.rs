//! Pact files of versions 3 and 4, as far as they are about messages.

use std::collections::HashSet;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use event_contracts_codegen::diagnostic::{Diagnostic, Report};
use event_contracts_codegen::files::{Files, Span, extension};
use event_contracts_codegen::input::source::{Node, Sources, files_under};
use event_contracts_codegen::project::Project;
use serde::Deserialize;
use serde_json::Value;

use super::expected::{Expected, Source, rules};
use crate::output::Failure;
use crate::sources::{settings_folder, stored};

pub const MESSAGE: &str = "Asynchronous/Messages";

#[derive(Default)]
pub struct Pacts {
    pub files: Files,
    pub count: usize,
    pub interactions: Vec<Interaction>,
    /// How many interactions are HTTP or requests with replies.
    pub passed_over: usize,
}

pub struct Interaction {
    pub consumer: String,
    pub provider: String,
    pub description: String,
    pub span: Span,
    pub body: Body,
    pub metadata: Expected,
    pub comments: Comments,
}

pub enum Body {
    Absent,
    Json(Expected),
    NotJson,
}

/// What an exported interaction says about itself, in V4's free-form `comments`.
#[derive(Default, Deserialize, serde::Serialize)]
#[serde(default)]
pub struct Comments {
    /// The id of its contract.
    pub contract: Option<String>,
    /// The pointers that the consumer reads, each with all that is inside it. An empty one is the whole payload.
    pub reads: Vec<String>,
    /// The places that the consumer knows to be different, or absent, in other messages.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub varying: Vec<String>,
}

/// What `pacts` in `contracts.toml` names.
pub fn configured_paths(project: &Project) -> Result<Vec<PathBuf>, Failure> {
    #[derive(Default, Deserialize)]
    struct File {
        #[serde(default)]
        pacts: Vec<PathBuf>,
    }
    let File { pacts } = stored(project)?;

    Ok(pacts.iter().map(|path| settings_folder(project).join(path)).collect())
}

impl Pacts {
    /// Reads files, and the JSON files under folders.
    pub fn load(paths: &[PathBuf]) -> Result<Self, Failure> {
        let (mut sources, mut report, mut pacts) = (Sources::default(), Report::default(), Self::default());
        let mut seen = HashSet::new();
        for path in paths {
            let mut files = vec![path.clone()];
            if path.is_dir() {
                let found = files_under(path);
                report.extend(found.unreadable.into_iter().chain(found.loops));
                files = found.files;
            }
            files.retain(|file| file == path || extension(file).is_some_and(|extension| extension == "json"));
            for file in files {
                let added = sources.load(&file).and_then(|root| match seen.insert(root.span.file) {
                    true => pacts.add(&root),
                    false => Ok(()),
                });
                added.unwrap_or_else(|mistake| report.push(mistake));
            }
        }
        if report.has_errors() {
            Err(report.to_error(&sources.files))
        } else {
            Ok(Self { files: sources.files, ..pacts })
        }
    }

    fn add(&mut self, root: &Node) -> Result<(), Diagnostic> {
        let name = |party| {
            let missing = || Diagnostic::error(format!("this is not a pact: it has no `{party}.name`")).at(root.span);
            root.get(party).and_then(|party| party.str_of("name")).ok_or_else(missing)
        };
        let parties = [name("consumer")?, name("provider")?];
        let lists: Vec<_> = ["messages", "interactions"].into_iter().filter_map(|key| root.member(key)).collect();
        if lists.is_empty() || lists.iter().any(|list| !list.value.is_array()) {
            let error = Diagnostic::error("a pact needs a list of `messages` or of `interactions`");
            return Err(error.at(lists.last().map_or(root.span, |list| list.key_span)));
        }
        for (is_v3, node) in
            lists.iter().flat_map(|list| list.value.children().map(|node| (list.key == "messages", node)))
        {
            match node.str_of("type") {
                _ if !node.is_object() => {
                    return Err(Diagnostic::error("an interaction must be an object").at(node.span));
                }
                Some(MESSAGE) => self.interactions.push(interaction(node, parties, false)?),
                _ if is_v3 => self.interactions.push(interaction(node, parties, true)?),
                _ if node.has("request") => self.passed_over += 1,
                _ => {
                    let error = Diagnostic::error("this interaction is neither a message nor a request").at(node.span);
                    return Err(error.help(format!("a message has `\"type\": \"{MESSAGE}\"`")));
                }
            }
        }
        self.count += 1;
        Ok(())
    }
}

fn interaction(node: &Node, [consumer, provider]: [&str; 2], is_v3: bool) -> Result<Interaction, Diagnostic> {
    let category = |keys: [&str; 2]| rules(keys.into_iter().find_map(|key| node.get("matchingRules")?.get(key)));
    let span = node.get("description").unwrap_or(node).span;
    let metadata = node.get("metadata").or(node.get("metaData"));
    let outer = node.get("contents");
    let inner = outer.filter(|_| !is_v3).and_then(|outer| outer.get("content").or(outer.get("contents")));
    let is_base64 = |encoded: &Node| {
        encoded.as_bool() == Some(true) || encoded.as_str().is_some_and(|name| name.eq_ignore_ascii_case("base64"))
    };
    let is_encoded = inner.and(outer).and_then(|outer| outer.get("encoded")).is_some_and(is_base64);
    let body = match inner.or(outer).filter(|content| !content.is_null() && content.as_str() != Some("")) {
        None => Body::Absent,
        Some(content) => match decoded(content, is_encoded) {
            Some(value) => {
                let source = Source { span: content.span, node: Some(content) };
                Body::Json(Expected::new(&value, source, &category(["body", "content"])?))
            }
            None => Body::NotJson,
        },
    };
    Ok(Interaction {
        consumer: consumer.to_owned(),
        provider: provider.to_owned(),
        description: node.str_of("description").unwrap_or_default().to_owned(),
        span,
        body,
        metadata: Expected::new(
            &metadata.map(Node::to_value).filter(Value::is_object).unwrap_or_else(|| serde_json::json!({})),
            Source { span, node: metadata },
            &category(["metadata", "metaData"])?,
        ),
        // Other tools put what they like there.
        comments: node.get("comments").and_then(|own| serde_json::from_value(own.to_value()).ok()).unwrap_or_default(),
    })
}

/// Some tools write a JSON body as a string, or in base64.
fn decoded(content: &Node, is_base64: bool) -> Option<Value> {
    match content.as_str() {
        Some(text) if is_base64 => serde_json::from_slice(&BASE64_STANDARD.decode(text).ok()?).ok(),
        Some(text) if text.trim_start().starts_with(['{', '[']) => serde_json::from_str(text).ok(),
        _ => Some(content.to_value()),
    }
}
