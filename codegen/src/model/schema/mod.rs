//! The contracts' schemas in one dialect, JSON Schema 2020-12, with every reference resolved.
//!
//! Types say what a reader accepts. These say what the contract's author wrote, for validators, lints and exports.

mod bundle;
pub mod keywords;

use std::collections::HashSet;
use std::ops::Index;

pub use bundle::Strictness;

use self::keywords::Holds;
use crate::collections::{Collect, List};
use crate::files::Span;
use crate::json::{Json, Member, Spanned};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SchemaId(pub(crate) usize);

#[derive(Default)]
pub struct Schemas {
    pub(crate) definitions: Vec<Schema>,
    /// The schemas that were written with `prefixItems` and with nothing that implies a type.
    pub untyped_tuples: HashSet<Span>,
}

/// A payload, a set of headers, or the target of a reference.
pub struct Schema {
    /// Its key, or the name of its file.
    pub name: String,
    /// A `$ref` in it is a [`SchemaId`], unless it leads to one of JSON Schema's own meta-schemas.
    pub body: Spanned,
    /// The payload or headers that it is written inside of.
    pub holder: Option<SchemaId>,
    /// Those that its `discriminator` chooses among, where no union lists them.
    pub subtypes: Vec<SchemaId>,
}

impl SchemaId {
    /// The schema that the value of a `$ref` stands for.
    pub fn referred_by(value: &Spanned) -> Option<Self> {
        if let Json::Number(digits) = &value.json { digits.parse().ok().map(Self) } else { None }
    }

    pub(crate) fn reference(self, span: Span) -> Spanned {
        Spanned::new(span, Json::Number(self.0.to_string()))
    }
}

impl Schemas {
    /// `roots` and all that they refer to, in the order that they are met.
    pub fn reachable(&self, roots: impl IntoIterator<Item = SchemaId>) -> Vec<SchemaId> {
        let mut seen = HashSet::new();
        let mut found = roots.into_iter().filter(|root| seen.insert(*root)).collect_vec();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            let targets = nested(&self[id].body).filter_map(|schema| SchemaId::referred_by(schema.get("$ref")?));
            found.push_all(targets.filter(|target| seen.insert(*target)));
            next += 1;
        }
        found
    }

    /// What the `$ref` of `schema` leads to.
    pub fn target(&self, schema: &Spanned) -> Option<&Spanned> {
        Some(&self[SchemaId::referred_by(schema.get("$ref")?)?].body)
    }
}

impl Index<SchemaId> for Schemas {
    type Output = Schema;

    fn index(&self, id: SchemaId) -> &Schema {
        &self.definitions[id.0]
    }
}

/// The schemas that stand directly under one keyword.
pub fn subschemas(Member { key, value, .. }: &Member) -> Vec<&Spanned> {
    match keywords::holds(key) {
        Some(Holds::Schemas | Holds::SchemaByKey) => value.children().collect_vec(),
        Some(Holds::Schema | Holds::SchemaOrSchemas) => vec![value],
        _ => Vec::new(),
    }
}

/// A schema and every schema written inside it, outermost first.
pub fn nested(schema: &Spanned) -> impl Iterator<Item = &Spanned> {
    let mut pending = vec![schema];
    std::iter::from_fn(move || {
        let schema = pending.pop()?;
        pending.extend(schema.members().iter().flat_map(subschemas).rev());
        Some(schema)
    })
}

/// The members as one schema. Respelling can give a keyword twice, and the later one then goes under `allOf`.
/// That stands before `properties` unless `own_fields_first`, which keeps the order of the fields.
pub(crate) fn merged(span: Span, members: Vec<Member>, own_fields_first: bool) -> Vec<Member> {
    let (mut distinct, mut further) = (Vec::<Member>::with_capacity(members.len()), Vec::new());
    for member in members {
        let may_repeat =
            matches!(&*member.key, "$ref" | "anyOf" | "dependentRequired" | "dependentSchemas" | "prefixItems");
        if member.key == "allOf" {
            further.extend_from_slice(member.value.items());
        } else if may_repeat && distinct.iter().any(|known| known.key == member.key) {
            further.push(Spanned::new(span, Json::Object(vec![member])));
        } else {
            distinct.push(member);
        }
    }
    if !further.is_empty() {
        let at = distinct.iter().position(|member| member.key == "properties").filter(|_| !own_fields_first);
        distinct.insert(at.unwrap_or(distinct.len()), Member::new("allOf", Spanned::list(span, further)));
    }
    distinct
}
