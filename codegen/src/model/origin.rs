//! Where a type was declared, as the hints that its Rust name is made from.

use std::rc::Rc;

use crate::files::{FileId, Span};

#[derive(Clone)]
pub struct Origin {
    pub span: Span,
    pub home: Home,
    /// From its home down to it.
    pub words: Vec<Word>,
    /// Whether the words are a definition's own key, and not a path through fields.
    pub is_definition: bool,
    /// Tells apart the types of one place, such as a union and its object variant.
    pub role: &'static str,
    /// Its `x-rust-name`.
    pub rust_name: Option<String>,
    /// Spells the place in full. It tells apart two types that would have one name.
    pub address: String,
    /// Whether it is a copy of the type at its place, in which a tag or a version is constant.
    pub is_specialized: bool,
    /// Set by `refine`. It stays `None` for a type that no Rust code needs.
    pub owner: Option<Owner>,
}

/// The types that may shape and rename each other. To change any other, a type takes a copy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner {
    pub file: FileId,
    /// Whether the file only offers them to others, and none of its own contracts uses them.
    pub is_spare: bool,
}

impl Origin {
    /// The file that it is named in. For a copy, that is not the file that declares it.
    pub fn file(&self) -> FileId {
        self.owner.map_or(self.span.file, |owner| owner.file)
    }
}

/// The role of an object that only holds a value under the name of its Avro branch.
pub const BRANCH: &str = "branch";

/// What a type is written inside of.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Home {
    /// A file that is not a contract, by the segments of its path.
    File(Rc<[String]>),
    /// The payload or the headers of the contract with this id.
    Contract(Rc<str>),
}

#[derive(Clone)]
pub enum Word {
    Text(String),
    /// A branch of a union, which is called what its variant is.
    Branch(BranchId),
}

/// One entry of a `oneOf` or `anyOf`, or one subtype.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct BranchId(pub(crate) usize);
