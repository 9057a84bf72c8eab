//! A payload in Protobuf. Its descriptor stands in for the model's types, since prost makes the Rust.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

pub use protox::prost_reflect as reflect;
use reflect::{FieldDescriptor, FileDescriptor, Kind, MessageDescriptor};

use crate::files::Span;

#[derive(Clone)]
pub struct Protobuf {
    /// A message at the top of its file.
    pub message: MessageDescriptor,
    /// Its file and all that it imports, by the names that imports give them. `google/protobuf` is built in.
    pub files: Rc<BTreeMap<String, ProtoFile>>,
}

pub struct ProtoFile {
    /// That of the AsyncAPI document, for a schema that is written inside one.
    pub path: PathBuf,
    /// What its module is named from. Empty inside an AsyncAPI document.
    pub words: Vec<String>,
    pub text: String,
    pub span: Span,
    /// The paths at which its imports were found, before any symbolic link is followed.
    pub imports: Vec<PathBuf>,
    /// Each declaration, by its path in the file's descriptor.
    pub declarations: HashMap<Vec<i32>, Declaration>,
}

#[derive(Clone)]
pub struct Declaration {
    pub span: Span,
    /// In [`ProtoFile::text`].
    pub offset: usize,
    pub comment: Option<String>,
    /// The JSON of the comment's line that starts with [`X_EVENT`]. The comment is without that line.
    pub x_event: Option<String>,
}

/// Starts a line of a message's comment that says what a schema's `x-event` would.
pub const X_EVENT: &str = "x-event:";

impl Protobuf {
    /// The file that declares the message.
    pub fn file(&self) -> &ProtoFile {
        &self.files[self.message.parent_file().name()]
    }

    /// The position of the message in its file.
    pub fn index(&self) -> u32 {
        self.message.path().last().map_or(0, |at| at.unsigned_abs())
    }

    /// Tells two messages apart, even where they have one name.
    pub fn identity(&self) -> (Span, &str) {
        (self.file().span, self.message.name())
    }

    /// `None` for what is built in or implied, such as the entry of a map.
    pub fn declaration(&self, file: &FileDescriptor, path: &[i32]) -> Option<&Declaration> {
        self.files.get(file.name())?.declarations.get(path)
    }

    pub fn root(&self) -> Declaration {
        let own = self.declaration(&self.message.parent_file(), self.message.path());
        own.cloned().unwrap_or(Declaration { span: self.file().span, offset: 0, comment: None, x_event: None })
    }

    pub fn is_deprecated(&self) -> bool {
        self.message.descriptor_proto().options.as_ref().is_some_and(|options| options.deprecated())
    }

    /// The message and those that it can hold, in the order that they are met.
    pub fn reachable(&self) -> Vec<MessageDescriptor> {
        let (mut found, mut seen) = (vec![self.message.clone()], HashSet::from([self.message.full_name().to_owned()]));
        let mut next = 0;
        while let Some(message) = found.get(next).cloned() {
            let inner = message.fields().filter_map(|field| field.kind().as_message().cloned());
            found.extend(inner.filter(|inner| seen.insert(inner.full_name().to_owned())));
            next += 1;
        }
        found
    }

    /// Whether both are the same message, with all that it can hold.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        let described = |message: MessageDescriptor| {
            let enums = message.fields().filter_map(|own| Some(own.kind().as_enum()?.enum_descriptor_proto().clone()));
            (Vec::from_iter(enums), message.descriptor_proto().clone())
        };
        self.reachable().into_iter().map(described).eq(other.reachable().into_iter().map(described))
    }

    /// The files that Rust is made of: the message's own, and those that have a type of a field in one of them.
    pub fn generated_files(&self) -> Vec<FileDescriptor> {
        let (mut files, mut next) = (vec![self.message.parent_file()], 0);
        while let Some(file) = files.get(next).cloned() {
            let mut pending = Vec::from_iter(file.messages());
            while let Some(message) = pending.pop() {
                for other in message.fields().filter_map(|field| file_of(&field.kind())) {
                    let is_new = self.files.contains_key(other.name()) && !files.contains(&other);
                    files.extend(is_new.then_some(other));
                }
                pending.extend(message.child_messages());
            }
            next += 1;
        }
        files
    }

    /// The fields on the way to a partition key, or else what is wrong with its JSON Pointer.
    pub fn key_path(&self, pointer: &str) -> Result<Vec<FieldDescriptor>, String> {
        let (mut path, mut kind) = (Vec::new(), Kind::Message(self.message.clone()));
        for key in event_contracts_base::pointer::keys(pointer) {
            let named = |own: &MessageDescriptor| own.get_field_by_name(&key).or(own.get_field_by_json_name(&key));
            let holder = kind.as_message().filter(|own| self.files.contains_key(own.parent_file().name()));
            let field = holder.and_then(named).ok_or_else(|| format!("names `{key}`, which is not a field"))?;
            if field.is_list() || field.is_map() || oneof_of(&field).is_some() {
                return Err(format!("names `{key}`, which is repeated or in a `oneof`"));
            }
            kind = field.kind();
            path.push(field);
        }
        match kind {
            Kind::Message(_) | Kind::Bytes | Kind::Float | Kind::Double => {
                Err("must be a string, an integer, a boolean or an enum".to_owned())
            }
            _ => Ok(path),
        }
    }
}

/// The file that declares a message or an enum.
pub fn file_of(kind: &Kind) -> Option<FileDescriptor> {
    kind.as_message().map(MessageDescriptor::parent_file).or_else(|| Some(kind.as_enum()?.parent_file()))
}

/// The name of a field's `oneof`, unless only proto3's `optional` has put it in one.
pub fn oneof_of(field: &FieldDescriptor) -> Option<String> {
    let declared = field.containing_oneof().filter(|_| !field.field_descriptor_proto().proto3_optional());
    declared.map(|oneof| oneof.name().to_owned())
}
