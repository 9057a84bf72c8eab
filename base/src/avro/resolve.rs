//! Schema resolution: the steps by which data of a writer's schema is read as a reader's.

use std::collections::HashMap;
use std::mem::discriminant;

use super::schema::{Field, Kind, Logical, Schema, Type, TypeId, split_name};

pub type StepId = usize;

/// The position of a field that the reader does not have.
pub const SKIPPED: usize = usize::MAX;

/// The first step is the root's. A mismatch is a step too, so that it fails only if a datum contains it.
#[derive(Debug, Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// Whether the writer has a field that the reader lacks.
    pub drops_fields: bool,
}

#[derive(Debug)]
pub struct Step {
    pub action: Action,
    /// In the reader's schema for a default, and else in the writer's. `None` for a field that neither fills.
    pub writer: Option<TypeId>,
    /// Of a union, the branch that is read. `None` for a value that is skipped.
    pub reader: Option<TypeId>,
    /// The position of that branch among those that are not null.
    pub variant: usize,
    /// What the bytes mean: the writer's logical type, or else the reader's.
    pub written_as: Option<Logical>,
    pub read_as: Option<Logical>,
    /// Whether the reader takes the bytes for a string.
    pub is_text: bool,
}

/// What the writer has put in the bytes.
#[derive(Debug)]
#[repr(u8)]
pub enum Action {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    /// Those of a string too.
    Bytes,
    Fixed(usize),
    Array(StepId),
    Map(StepId),
    /// A step for each of the writer's branches.
    Union(Vec<StepId>),
    /// The writer's fields in their order, then those that only the reader has.
    Record(Vec<FieldStep>),
    Enum(Vec<Symbol>),
    Refuse(Mismatch),
}

#[derive(Debug)]
pub struct FieldStep {
    /// In the reader's record, or [`SKIPPED`].
    pub position: usize,
    pub step: StepId,
    /// The bytes to read where the writer has no such field.
    pub default: Option<Vec<u8>>,
    /// The reader's name for it, if it has one.
    pub name: String,
    /// In the writer's record.
    pub written_at: Option<usize>,
}

#[derive(Debug)]
pub struct Symbol {
    pub name: String,
    /// In the reader's enum.
    pub position: Option<usize>,
}

#[derive(Debug)]
pub enum Mismatch {
    /// The reader's type and the writer's, in words.
    Types(String, String),
    /// The writer has no such field, and the reader has no default.
    NoDefault,
}

/// What a step is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    /// A default is written by the reader's own schema.
    is_default: bool,
    /// `None` for a field that has neither a value nor a default.
    writer: Option<TypeId>,
    reader: Option<TypeId>,
}

impl Plan {
    pub fn new(writer: &Schema, reader: &Schema) -> Self {
        Self::within(writer, reader, usize::MAX).unwrap_or_default()
    }

    /// `None` if it would have more than `limit` steps, fields and symbols. Many of a writer's types may fit one of a
    /// reader's, so its size could be the product of theirs.
    pub fn within(writer: &Schema, reader: &Schema, mut limit: usize) -> Option<Self> {
        let mut resolver = Resolver { writer, reader, pairs: Vec::new(), ids: HashMap::new(), drops_fields: false };
        let mut steps = Vec::new();
        resolver.id(false, Some(Schema::ROOT), Some(Schema::ROOT));
        // A loop and not recursion, since a chain of named types can be long.
        while let Some(&pair) = resolver.pairs.get(steps.len()) {
            let step = resolver.step(pair);
            limit = limit.checked_sub(step.size())?;
            steps.push(step);
        }
        Some(Self { steps, drops_fields: resolver.drops_fields })
    }

    pub fn size(&self) -> usize {
        self.steps.iter().map(Step::size).sum()
    }
}

impl Step {
    fn size(&self) -> usize {
        1 + match &self.action {
            Action::Record(fields) => fields.len(),
            Action::Enum(symbols) => symbols.len(),
            Action::Refuse(Mismatch::Types(wanted, _)) => wanted.len() / size_of::<Self>(),
            _ => 0,
        }
    }
}

struct Resolver<'s> {
    writer: &'s Schema,
    reader: &'s Schema,
    /// The pair of each step.
    pairs: Vec<Pair>,
    ids: HashMap<Pair, StepId>,
    drops_fields: bool,
}

impl<'s> Resolver<'s> {
    fn id(&mut self, is_default: bool, writer: Option<TypeId>, reader: Option<TypeId>) -> StepId {
        *self.ids.entry(Pair { is_default, writer, reader }).or_insert_with_key(|pair| {
            self.pairs.push(*pair);
            self.pairs.len() - 1
        })
    }

    fn schema(&self, is_default: bool) -> &'s Schema {
        if is_default { self.reader } else { self.writer }
    }

    fn step(&mut self, Pair { is_default, writer, reader }: Pair) -> Step {
        let plain =
            |action| Step { action, writer, reader, variant: 0, written_as: None, read_as: None, is_text: false };
        let Some(written) = writer.map(|id| &self.schema(is_default)[id]) else {
            return plain(Action::Refuse(Mismatch::NoDefault));
        };
        let Some(wanted) = reader.filter(|_| !matches!(written.kind, Kind::Union { .. })) else {
            return plain(self.action(is_default, written, reader));
        };
        let Some((variant, branch)) = self.branch(written, wanted) else {
            return plain(Action::Refuse(Mismatch::Types(self.reader.summary(wanted), written.summary())));
        };
        let (action, read_as) = (self.action(is_default, written, Some(branch)), self.reader[branch].logical);
        Step {
            action,
            writer,
            reader: Some(branch),
            variant,
            written_as: written.logical.or(read_as),
            read_as,
            is_text: self.reader[branch].kind == Kind::String,
        }
    }

    /// The variant and the type that take a value. As in Java, the same type goes before one that it promotes to.
    fn branch(&self, written: &Type, wanted: TypeId) -> Option<(usize, TypeId)> {
        let (branches, null) = match &self.reader[wanted].kind {
            Kind::Union { branches, null } => (&branches[..], *null),
            _ => (std::slice::from_ref(&wanted), None),
        };
        let fits = branches.iter().enumerate().filter_map(|(at, &id)| Some((fit(written, &self.reader[id])?, at, id)));
        let (_, at, id) = fits.min()?;
        Some((at - usize::from(null.is_some_and(|null| null < at)), id))
    }

    /// `reader` fits `written`, unless that is a union.
    fn action(&mut self, is_default: bool, written: &'s Type, reader: Option<TypeId>) -> Action {
        let wanted = reader.map(|id| &self.reader[id].kind);
        let item =
            wanted.and_then(|kind| if let Kind::Array(item) | Kind::Map(item) = kind { Some(*item) } else { None });
        match &written.kind {
            Kind::Null => Action::Null,
            Kind::Boolean => Action::Boolean,
            Kind::Int => Action::Int,
            Kind::Long => Action::Long,
            Kind::Float => Action::Float,
            Kind::Double => Action::Double,
            Kind::Bytes | Kind::String => Action::Bytes,
            Kind::Fixed(size) => Action::Fixed(*size),
            Kind::Array(own) => Action::Array(self.id(is_default, Some(*own), item)),
            Kind::Map(own) => Action::Map(self.id(is_default, Some(*own), item)),
            Kind::Union { branches, .. } => {
                Action::Union(branches.iter().map(|branch| self.id(is_default, Some(*branch), reader)).collect())
            }
            Kind::Enum { symbols, .. } => {
                let known = if let Some(Kind::Enum { symbols, .. }) = wanted { &symbols[..] } else { &[] };
                let positions: HashMap<_, _> = known.iter().zip(0..).collect();
                let symbol = |name: &String| Symbol { name: name.clone(), position: positions.get(name).copied() };
                Action::Enum(symbols.iter().map(symbol).collect())
            }
            Kind::Record(fields) => {
                let known = if let Some(Kind::Record(fields)) = wanted { &fields[..] } else { &[] };
                Action::Record(self.fields(is_default, fields, known))
            }
        }
    }

    fn fields(&mut self, is_default: bool, written: &[Field], wanted: &[Field]) -> Vec<FieldStep> {
        // Each written field is taken once, and by its name before an alias.
        let mut free: HashMap<_, _> = written.iter().map(|field| &field.name).zip(0..).collect();
        let mut sources: Vec<Option<usize>> = wanted.iter().map(|field| free.remove(&field.name)).collect();
        let mut positions = vec![SKIPPED; written.len()];
        for (position, (source, field)) in sources.iter_mut().zip(wanted).enumerate() {
            *source = source.or_else(|| field.aliases.iter().find_map(|alias| free.remove(alias)));
            source.iter().for_each(|&at| positions[at] = position);
        }
        self.drops_fields |= !free.is_empty();

        let mut steps = Vec::new();
        for (at, (field, position)) in written.iter().zip(positions).enumerate() {
            let known = wanted.get(position);
            // An empty field needs no skipping. So each skip takes a byte, and its cost is bounded by the input.
            if known.is_some() || !self.schema(is_default)[field.ty].is_empty {
                let step = self.id(is_default, Some(field.ty), known.map(|known| known.ty));
                let name = known.unwrap_or(field).name.clone();
                steps.push(FieldStep { position, step, default: None, name, written_at: Some(at) });
            }
        }
        for (position, field) in wanted.iter().enumerate().filter(|(position, _)| sources[*position].is_none()) {
            let default = field.default.as_ref().and_then(|default| self.reader.encode_default(field.ty, default));
            let step = self.id(true, default.is_some().then_some(field.ty), Some(field.ty));
            steps.push(FieldStep { position, step, default, name: field.name.clone(), written_at: None });
        }
        steps
    }
}

/// How well a type takes a written one, 0 being best. `None` if it does not.
fn fit(written: &Type, wanted: &Type) -> Option<u8> {
    let is_same_meaning = match (written.logical, wanted.logical) {
        (None, Some(Logical::Decimal { .. })) => written.kind != Kind::String,
        (None, _) | (_, None | Some(Logical::Unknown)) => true,
        (Some(written), Some(wanted)) => discriminant(&written) == discriminant(&wanted),
    };
    let rank = match (&written.kind, &wanted.kind) {
        (Kind::Fixed(written), Kind::Fixed(wanted)) if written != wanted => return None,
        (own, other) if discriminant(own) == discriminant(other) => {
            match written.name.as_ref().zip(wanted.name.as_ref()) {
                Some((written, wanted)) if written.full != wanted.full => {
                    let is_alias = || wanted.aliases.iter().any(|alias| split_name(alias).1 == written.simple());
                    let is_full_alias = wanted.aliases.contains(&written.full);
                    is_full_alias.then_some(1).or((written.simple() == wanted.simple() || is_alias()).then_some(2))?
                }
                _ => 0,
            }
        }
        (Kind::Int, Kind::Long | Kind::Float | Kind::Double)
        | (Kind::Long, Kind::Float | Kind::Double)
        | (Kind::Float, Kind::Double)
        | (Kind::String, Kind::Bytes)
        | (Kind::Bytes, Kind::String) => 3,
        _ => return None,
    };
    is_same_meaning.then_some(rank)
}
