//! `.proto` files, compiled with protox. Each gets descriptors of its own, so that two majors may share their names.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use miette::Diagnostic as _;
use protox::file::{ChainFileResolver, File, FileResolver, GoogleFileResolver};

use super::{Node, Sources, refuse_lfs_pointer, unreadable};
use crate::diagnostic::Diagnostic;
use crate::files::{FileId, Span, line_starts};
use crate::model::protobuf::reflect::{FileDescriptor, MessageDescriptor};
use crate::model::protobuf::{Declaration, ProtoFile, Protobuf, X_EVENT};

/// protox follows imports by recursion.
const MAX_IMPORT_DEPTH: usize = 100;
const DEPENDENCY: i32 = 3;

/// Gives the name by which others would import a file, and the words of its module.
pub type Namer = Box<dyn Fn(&Path) -> (String, Vec<String>)>;

#[derive(Default)]
pub struct Protos {
    /// Where imports are sought first.
    roots: Vec<PathBuf>,
    namer: Option<Namer>,
    read: HashMap<PathBuf, Result<FileId, Diagnostic>>,
    compiled: HashMap<PathBuf, Result<Compiled, Diagnostic>>,
}

/// A file with all that it imports.
#[derive(Clone)]
pub struct Compiled {
    pub file: FileDescriptor,
    pub files: Rc<BTreeMap<String, ProtoFile>>,
}

impl Compiled {
    pub fn payload(&self, message: MessageDescriptor) -> Protobuf {
        Protobuf { message, files: self.files.clone() }
    }
}

impl Protos {
    pub fn configure(&mut self, roots: Vec<PathBuf>, namer: Namer) {
        (self.roots, self.namer, self.compiled) = (roots, Some(namer), HashMap::new());
    }

    /// The file that `from` means by a path: under a root, or else in its own folder or the nearest above it.
    pub fn find(&self, from: &Path, name: &str) -> Option<PathBuf> {
        let folders = self.roots.iter().map(PathBuf::as_path).chain(from.ancestors().skip(1));
        folders.map(|folder| folder.join(name)).find(|path| path.is_file())
    }
}

/// A schema's text, and where it stands.
struct Text {
    path: PathBuf,
    words: Vec<String>,
    text: String,
    span: Span,
    /// Where each line starts in `text`, and where it does in the file if that is known.
    lines: Vec<(usize, Option<usize>)>,
}

impl Text {
    fn span(&self, offset: usize, length: usize) -> Span {
        match self.lines[self.lines.partition_point(|(start, _)| *start <= offset).saturating_sub(1)] {
            (start, Some(in_file)) => self.span.file.span(in_file + offset - start..in_file + offset - start + length),
            _ => self.span,
        }
    }

    fn declarations(&self, file: &File) -> HashMap<Vec<i32>, Declaration> {
        let locations = file.file_descriptor_proto().source_code_info.iter().flat_map(|info| &info.location);
        let declarations = locations.filter(|own| own.path.len() % 2 == 0).filter_map(|location| {
            let [line, column] = [0, 1].map(|at| location.span.get(at).map_or(0, |own| own.unsigned_abs() as usize));
            let offset = self.lines.get(line)?.0 + column;
            let length = self.text.get(offset..)?.find(['{', ';', '\n']).unwrap_or(0);
            let comment = location.leading_comments.as_ref().or(location.trailing_comments.as_ref());
            let lines = || comment.into_iter().flat_map(|text| text.lines().map(str::trim));
            let prose = Vec::from_iter(lines().filter(|line| x_event_of(line).is_none()));
            let comment = Some(prose.join("\n").trim().to_owned()).filter(|text| !text.is_empty());
            // A blank line after it makes a comment detached.
            let before_gap = location.leading_detached_comments.last().and_then(|text| text.trim_end().lines().last());
            let x_event = before_gap.into_iter().chain(lines()).filter_map(x_event_of).next_back().map(str::to_owned);
            Some((location.path.clone(), Declaration { span: self.span(offset, length), offset, comment, x_event }))
        });
        declarations.collect()
    }

    fn mistake(&self, error: &protox::Error) -> Diagnostic {
        let labels = error.labels().into_iter().flatten();
        let mut mistake = labels.fold(Diagnostic::error(error.to_string()), |mistake, label| {
            mistake.label(self.span(label.offset(), label.len()), label.label().unwrap_or_default())
        });
        mistake.help.extend(error.help().map(|help| help.to_string()));
        if self.text.lines().any(|line| line.starts_with("edition")) {
            mistake = mistake.help("prost reads proto2 and proto3, and no editions");
        }
        if mistake.labels.is_empty() { mistake.at(self.span) } else { mistake }
    }
}

/// What a line of a comment states, also in a `/** */` comment or without its colon.
fn x_event_of(line: &str) -> Option<&str> {
    let line = line.trim_start_matches(['*', '/', ' ', '\t']);
    let without_colon = || line.strip_prefix("x-event").filter(|rest| rest.trim_start().starts_with('{'));
    line.strip_prefix(X_EVENT).or_else(without_colon)
}

/// The files of one compilation.
#[derive(Default)]
struct Gathered {
    parsed: HashMap<String, File>,
    texts: HashMap<String, (Text, Vec<PathBuf>)>,
}

struct Parsed(HashMap<String, File>);

impl FileResolver for Parsed {
    fn open_file(&self, name: &str) -> Result<File, protox::Error> {
        self.0.get(name).cloned().ok_or_else(|| protox::Error::file_not_found(name))
    }
}

impl Sources {
    pub fn compile(&mut self, path: &Path) -> Result<Compiled, Diagnostic> {
        let path = path.canonicalize().map_err(|cause| unreadable(path, cause))?;
        if !self.protos.compiled.contains_key(&path) {
            let compiled = self.proto_text(&path).and_then(|(name, text)| self.compile_text(&name, text));
            self.protos.compiled.insert(path.clone(), compiled);
        }
        self.protos.compiled[&path].clone()
    }

    /// Compiles a string in an AsyncAPI document. `preamble` is a line to put before it.
    pub fn compile_inline(&mut self, node: &Node, preamble: &str) -> Result<Compiled, Diagnostic> {
        let (file, text) = (self.file(node.span.file), format!("{preamble}{}", node.as_str().unwrap_or_default()));
        // YAML indents the lines, and may fold or escape them. Those that cannot be found go by the whole string.
        let (mut from, end) = (node.span.range().start, node.span.range().end);
        let mut is_lost = false;
        let mut locate = |start: usize| {
            let line =
                text[start..].lines().next().filter(|line| start >= preamble.len() && !line.trim().is_empty())?;
            let found = file.text.get(from..end).filter(|_| !is_lost).and_then(|rest| rest.find(line));
            is_lost = found.is_none();
            from += found? + line.len();
            Some(from - line.len())
        };
        let lines = line_starts(&text).map(|start| (start, locate(start))).collect();
        let text = Text { path: file.path.clone(), words: Vec::new(), span: node.span, lines, text };
        self.compile_text("payload.proto", text)
    }

    fn proto_text(&mut self, path: &Path) -> Result<(String, Text), Diagnostic> {
        if !self.protos.read.contains_key(path) {
            let read = self.read(path.to_owned());
            self.protos.read.insert(path.to_owned(), read);
        }
        let id = self.protos.read[path].clone()?;
        let text = self.file(id).text.clone();
        refuse_lfs_pointer(id, &text)?;
        let (name, words) = self.protos.namer.as_ref().map(|namer| namer(path)).unwrap_or_default();
        let lines = line_starts(&text).map(|start| (start, Some(start))).collect();
        Ok((name, Text { path: path.to_owned(), words, span: id.span(0..text.len()), lines, text }))
    }

    fn compile_text(&mut self, name: &str, text: Text) -> Result<Compiled, Diagnostic> {
        let mut gathered = Gathered::default();
        self.gather(name, text, &mut gathered, 0)?;
        let Gathered { parsed, texts } = gathered;
        let mut resolver = ChainFileResolver::new();
        resolver.add(Parsed(parsed.clone()));
        resolver.add(GoogleFileResolver::new());
        let mut compiler = protox::Compiler::with_file_resolver(resolver);
        compiler
            .open_file(name)
            .map_err(|error| error.file().and_then(|own| texts.get(own)).unwrap_or(&texts[name]).0.mistake(&error))?;
        let file = compiler.descriptor_pool().get_file_by_name(name);
        let file = file.ok_or_else(|| unreadable(&texts[name].0.path, "its name cannot be imported"))?;
        let files = texts.into_iter().map(|(name, (text, imports))| {
            let (declarations, Text { path, words, text, span, .. }) = (text.declarations(&parsed[&name]), text);
            (name, ProtoFile { path, words, text, span, imports, declarations })
        });
        Ok(Compiled { file, files: Rc::new(files.collect()) })
    }

    /// Parses a file and all that it imports.
    fn gather(&mut self, name: &str, text: Text, gathered: &mut Gathered, depth: usize) -> Result<(), Diagnostic> {
        let file = File::from_source(name, &text.text).map_err(|error| text.mistake(&error))?;
        let (mut imports, mut names) = (Vec::new(), Vec::new());
        let place = |at: i32| text.declarations(&file).get(&[DEPENDENCY, at][..]).map_or(text.span, |own| own.span);
        for (import, at) in file.file_descriptor_proto().dependency.iter().zip(0..) {
            if is_built_in(import) {
                continue;
            }
            let fail = |message: String| Diagnostic::error(message).at(place(at));
            let path = self.protos.find(&text.path, import).ok_or_else(|| {
                fail(format!("cannot find `{import}`")).help(
                    "an import is sought in the sources, in `ref-roots`, and in this file's folder and those above it",
                )
            })?;
            let target = path.canonicalize().map_err(|cause| unreadable(&path, cause))?;
            let known = if import == name { Some(&text) } else { gathered.texts.get(import).map(|(own, _)| own) };
            if known.is_some_and(|known| known.path != target) {
                return Err(fail(format!("two files are both known as `{import}`")).help("import it by a longer path"));
            }
            if depth >= MAX_IMPORT_DEPTH {
                return Err(fail(format!("imports are nested deeper than the limit of {MAX_IMPORT_DEPTH}")));
            }
            imports.push(path);
            names.push((import.clone(), target));
        }
        gathered.parsed.insert(name.to_owned(), file);
        gathered.texts.insert(name.to_owned(), (text, imports));
        for (import, path) in names {
            if !gathered.texts.contains_key(&import) {
                let (_, text) = self.proto_text(&path)?;
                self.gather(&import, text, gathered, depth + 1)?;
            }
        }
        Ok(())
    }
}

/// Whether the file is one of Protobuf's well-known types, which prost has in Rust already.
fn is_built_in(name: &str) -> bool {
    name.starts_with("google/protobuf/")
}
