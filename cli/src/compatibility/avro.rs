//! Two versions of an Avro schema, judged for the standard readers of any language.
//!
//! Each side's data is resolved as the other side's schema, by the resolver that the generated readers use.

use std::collections::{HashSet, VecDeque};

use event_contracts_base::avro::{Action, Field, FieldStep, Kind, Plan, Schema, Step, StepId, Type, TypeId};
use event_contracts_base::pointer;
use event_contracts_codegen::files::Span;
use event_contracts_codegen::model::{Avro, Contract};
use serde_json::Value;

use super::comparer::Comparer;
use super::walk::replaced;
use crate::findings::Side::{self, New, Old};
use crate::findings::{Bump, Finding, code};
use crate::rules::ChangeRule;

/// The changes that Avro's resolution knows nothing of. They are found in the model's types, as for JSON.
pub const DESCRIPTIVE: [ChangeRule; 4] = [
    ChangeRule::MeaningChanged,
    ChangeRule::DeprecationChanged,
    ChangeRule::AnnotationChanged,
    ChangeRule::DocsChanged,
];

impl Comparer<'_, '_> {
    pub fn avro_changes(&self, contract: &Contract, sides: [&Avro; 2]) -> Vec<Finding> {
        let (root, mut changes) = (sides[New].sources[Schema::ROOT].span, Vec::new());
        for writer in Side::BOTH {
            let plan = Plan::new(&sides[writer].schema, &sides[writer.other()].schema);
            Reading { sides, writer, plan: &plan, pending: VecDeque::new(), changes: &mut changes }.run(root);
        }
        let [old, new] = sides.map(|side| side.schema.canonical_form());
        if old != new && changes.is_empty() {
            let predicate = "is written differently, and each side can still read the other".to_owned();
            let (rule, path, breaks) = (ChangeRule::LayoutChanged, String::new(), None);
            changes.push(Change { rule, path, predicate, span: root, breaks });
        }
        // Both directions find some changes, and each says whom it breaks.
        changes.sort_by(|a, b| (&a.path, &a.predicate).cmp(&(&b.path, &b.predicate)));
        let finding = |same: &[Change]| {
            let Change { rule, path, predicate, span, .. } = &same[0];
            let breaks = Side::BOTH.into_iter().filter(|&side| same.iter().any(|own| own.breaks == Some(side)));
            Finding { breaks: breaks.collect(), ..self.finding_at(*rule, &contract.routing.id, path, predicate, *span) }
        };
        changes.chunk_by(|a, b| (&a.path, &a.predicate) == (&b.path, &b.predicate)).map(finding).collect()
    }
}

struct Change {
    rule: ChangeRule,
    path: String,
    predicate: String,
    span: Span,
    breaks: Option<Side>,
}

/// A place in a message.
#[derive(Clone)]
struct Place {
    path: String,
    /// In the new version.
    span: Span,
    /// The writer's type and the reader's, before a branch is chosen.
    types: [TypeId; 2],
}

/// One side reading what the other writes.
struct Reading<'a> {
    sides: [&'a Avro; 2],
    writer: Side,
    plan: &'a Plan,
    pending: VecDeque<(StepId, Place)>,
    changes: &'a mut Vec<Change>,
}

fn fields(ty: &Type) -> &[Field] {
    if let Kind::Record(fields) = &ty.kind { fields } else { &[] }
}

impl<'a> Reading<'a> {
    fn run(mut self, span: Span) {
        let mut seen = HashSet::new();
        self.pending.push_back((0, Place { path: String::new(), span, types: [Schema::ROOT; 2] }));
        while let Some((id, place)) = self.pending.pop_front() {
            if seen.insert(id) {
                self.step(&self.plan.steps[id], &place);
            }
        }
    }

    /// The old one and the new, from the writer's and the reader's.
    fn by_side<T>(&self, [written, read]: [T; 2]) -> [T; 2] {
        if self.writer == Old { [written, read] } else { [read, written] }
    }

    fn types(&self, [written, read]: [TypeId; 2]) -> [&'a Type; 2] {
        [&self.sides[self.writer].schema[written], &self.sides[self.writer.other()].schema[read]]
    }

    /// A major change breaks the side that reads.
    fn report(&mut self, rule: ChangeRule, place: &Place, predicate: impl Into<String>) {
        let breaks = (rule.weight() == Bump::Major).then_some(self.writer.other());
        self.changes.push(Change {
            rule,
            path: place.path.clone(),
            predicate: predicate.into(),
            span: place.span,
            breaks,
        });
    }

    fn retyped(&mut self, rule: ChangeRule, place: &Place, ids: [TypeId; 2]) {
        let ids = self.by_side(ids);
        let [old, new] = Side::BOTH.map(|side| code(self.sides[side].schema.summary(ids[side])));
        self.report(rule, place, format!("was {old}, and is now {new}"));
    }

    fn step(&mut self, step: &'a Step, place: &Place) {
        let Some(ids) = step.writer.zip(step.reader).map(<[_; 2]>::from) else { return };
        let ([written, read], whole) = (self.types(ids), self.types(place.types));
        match &step.action {
            Action::Union(branches) => return self.pending.extend(branches.iter().map(|own| (*own, place.clone()))),
            Action::Refuse(_) => return self.refused(written, read, place),
            Action::Record(steps) => steps.iter().for_each(|field| self.field(field, ids, place)),
            Action::Enum(_) => self.symbols([written, read], place),
            Action::Array(item) | Action::Map(item) => {
                if let [Kind::Array(own) | Kind::Map(own), Kind::Array(other) | Kind::Map(other)] =
                    [&written.kind, &read.kind]
                {
                    let inner = Place { path: format!("{}/*", place.path), span: place.span, types: [*own, *other] };
                    self.pending.push_back((*item, inner));
                }
            }
            _ => {}
        }
        // Java finds an enum or a fixed among a union's branches only by its full name.
        let is_lost = written.label() != read.label()
            && matches!(read.kind, Kind::Enum { .. } | Kind::Fixed(_))
            && matches!(whole[1].kind, Kind::Union { .. });
        // Standard readers pass over a logical type, and so misread a changed one. Bytes need not be UTF-8.
        if (written.logical, &written.logical_name) != (read.logical, &read.logical_name) {
            self.retyped(ChangeRule::FormatChanged, place, place.types);
        } else if is_lost || (written.kind == Kind::Bytes && read.kind == Kind::String) {
            self.retyped(ChangeRule::TypeChanged, place, place.types);
        } else if written.kind.keyword() != read.kind.keyword() {
            // A promotion may round, and changes the type in every language. This reader is not the one that fails.
            self.retyped(ChangeRule::TypeChanged, place, place.types);
            self.changes.last_mut().into_iter().for_each(|change| change.breaks = None);
        }
    }

    fn refused(&mut self, written: &Type, read: &Type, place: &Place) {
        let (schema, reader) = (&self.sides[self.writer].schema, &self.sides[self.writer.other()].schema);
        let branches = |schema: &'a Schema, ty: &'a Type| match &ty.kind {
            Kind::Union { branches, .. } => branches.iter().map(|own| schema[*own].summary()).collect(),
            _ => HashSet::from([ty.summary()]),
        };
        let [own, others] = self.types(place.types);
        let is_branch = matches!(own.kind, Kind::Union { .. });
        // The reader has nothing that the writer lacks, so no branch took this one's place.
        let is_extra = is_branch && branches(reader, others).is_subset(&branches(schema, own));
        let branch = code(written.summary());
        match (written.kind == Kind::Null && is_branch, self.writer) {
            (true, New) => self.report(ChangeRule::NullabilityChanged, place, "may now be null"),
            (true, Old) => self.report(ChangeRule::NullabilityChanged, place, "may no longer be null"),
            (_, New) if is_extra => self.report(ChangeRule::BranchAdded, place, format!("has the new branch {branch}")),
            (_, Old) if is_extra => self.report(ChangeRule::VariantRemoved, place, format!("lost the branch {branch}")),
            _ if written.kind == read.kind && written.name.is_none() => {
                self.retyped(ChangeRule::FormatChanged, place, place.types)
            }
            _ => self.retyped(ChangeRule::TypeChanged, place, place.types),
        }
    }

    fn field(&mut self, step: &FieldStep, records: [TypeId; 2], holder: &Place) {
        let [written, read] = self.types(records).map(fields);
        // The other direction has a field that this reader skips.
        let Some(field) = read.get(step.position) else { return };
        let renamed = || {
            written
                .iter()
                .position(|own| own.aliases.contains(&field.name) && read.iter().all(|other| other.name != own.name))
        };
        let at = step.written_at.or_else(renamed);
        let (record, position) = self.by_side([(records[0], at), (records[1], Some(step.position))])[New];
        let source = position.and_then(|at| self.sides[New].sources[record].items_of("fields").get(at));
        let [old_name, new_name] = self.by_side([at.map_or(&field.name, |at| &written[at].name), &field.name]);
        let types = [at.map_or(field.ty, |at| written[at].ty), field.ty];
        let path = holder.path.clone() + &pointer::step(old_name);
        let place = Place { path, span: source.map_or(holder.span, |source| source.span), types };
        match (step.written_at, self.writer) {
            _ if old_name != new_name && self.writer == Old && step.written_at.is_some() => {}
            _ if old_name != new_name => {
                self.report(ChangeRule::FieldRenamed, &place, format!("was renamed to {}", code(new_name)))
            }
            (None, New) => self.report(ChangeRule::FieldRemoved, &place, "was removed"),
            (None, Old) if step.default.is_some() => {
                self.report(ChangeRule::FieldAdded, &place, "was added, with a default")
            }
            (None, Old) => self.report(ChangeRule::RequiredFieldAdded, &place, "was added, and has no default"),
            (Some(_), _) => {}
        }
        if let Some(at) = step.written_at {
            self.defaults(&place, "default", [written[at].default.clone(), field.default.clone()]);
            self.pending.push_back((step.step, place));
        }
    }

    fn symbols(&mut self, types: [&Type; 2], place: &Place) {
        let [Kind::Enum { symbols, default }, Kind::Enum { symbols: known, default: fallback }] =
            types.map(|ty| &ty.kind)
        else {
            return;
        };
        let known: HashSet<_> = known.iter().collect();
        for symbol in symbols.iter().filter(|symbol| !known.contains(symbol)).map(code) {
            match (self.writer, fallback) {
                (Old, _) => self.report(ChangeRule::ValueRemoved, place, format!("no longer has the symbol {symbol}")),
                (New, Some(_)) => self.report(ChangeRule::ValueAdded, place, format!("has the new symbol {symbol}")),
                (New, None) => {
                    let predicate = format!("has the new symbol {symbol}, and its old enum has no default");
                    self.report(ChangeRule::SymbolAdded, place, predicate);
                }
            }
        }
        self.defaults(place, "enum default", [default, fallback].map(|own| own.as_deref().map(Value::from)));
    }

    /// Takes the writer's and the reader's.
    fn defaults(&mut self, place: &Place, what: &str, defaults: [Option<Value>; 2]) {
        match self.by_side(defaults) {
            [old, new] if old == new => {}
            [None, Some(new)] => {
                self.report(ChangeRule::DefaultAdded, place, format!("now has the {what} {}", code(new)))
            }
            defaults => {
                let stated = defaults.map(|own| own.iter().map(|value| code(format!("{what}: {value}"))).collect());
                self.report(ChangeRule::DefaultChanged, place, replaced(stated));
            }
        }
    }
}
