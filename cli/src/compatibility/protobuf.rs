//! The changes between two Protobuf messages. What is major is what `buf breaking` refuses under its WIRE rules.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use event_contracts_base::pointer;
use event_contracts_codegen::files::Span;
use event_contracts_codegen::model::Contract;
use event_contracts_codegen::model::protobuf::reflect::{
    Cardinality, DynamicMessage, EnumDescriptor, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor, Value,
};
use event_contracts_codegen::model::protobuf::{Protobuf, oneof_of};

use super::comparer::Comparer;
use crate::findings::Side::{self, New, Old};
use crate::findings::{Bump, Finding, Level, code};
use crate::rules::ChangeRule::{self, *};

impl Comparer<'_, '_> {
    pub fn protobuf_changes(&self, contracts: [&Contract; 2], payloads: [&Protobuf; 2]) -> Vec<Finding> {
        let id = &contracts[New].routing.id;
        let root = Place { path: String::new(), span: payloads[New].root().span };
        let (findings, seen, pending) = Default::default();
        let mut walk = Walk { comparer: self, id, payloads, findings, seen, pending };
        let messages = payloads.map(|payload| payload.message.clone());
        let [old, new] = messages.each_ref().map(|message| code(message.package_name()));
        if old != new {
            walk.report(TypeChanged, &root, format!("moved from the package {old} to {new}"));
        }
        let deprecated =
            Side::BOTH.map(|side| self.samplers[side].model[contracts[side].payload.root].notes.deprecated);
        walk.deprecation(&root, deprecated);
        if messages[Old].name() != messages[New].name() {
            let names = messages.each_ref().map(|message| code(message.name()));
            walk.report(WireSafeChange, &root, format!("was the message {} and is now {}", names[Old], names[New]));
        }
        walk.seen.insert(messages[New].full_name().to_owned());
        walk.pending.push_back((messages, root));
        while let Some((messages, place)) = walk.pending.pop_front() {
            walk.message(&messages, &place);
        }
        walk.findings
    }
}

#[derive(Clone)]
struct Place {
    /// A JSON Pointer of field names.
    path: String,
    /// In the new files.
    span: Span,
}

struct Walk<'w, 'a, 'p> {
    comparer: &'w Comparer<'a, 'p>,
    id: &'w str,
    payloads: [&'w Protobuf; 2],
    findings: Vec<Finding>,
    /// The messages and enums that have been compared, by their full names.
    seen: HashSet<String>,
    pending: VecDeque<([MessageDescriptor; 2], Place)>,
}

/// The numbers and the names that a message or an enum reserves.
struct Reserved(Vec<Range<i64>>, Vec<String>);

impl Reserved {
    fn of_message(message: &MessageDescriptor) -> Self {
        let numbers = message.reserved_ranges().map(|range| range.start.into()..range.end.into());
        Self::new(numbers, message.reserved_names())
    }

    fn of_enum(listed: &EnumDescriptor) -> Self {
        let numbers = listed.reserved_ranges().map(|range| i64::from(*range.start())..i64::from(*range.end()) + 1);
        Self::new(numbers, listed.reserved_names())
    }

    fn new<'n>(numbers: impl Iterator<Item = Range<i64>>, names: impl Iterator<Item = &'n str>) -> Self {
        let mut numbers = Vec::from_iter(numbers);
        numbers.sort_by_key(|range| range.start);
        Self(numbers, names.map(str::to_owned).collect())
    }

    /// The first number from `start` on that is not reserved.
    fn first_free(&self, start: i64) -> i64 {
        self.0.iter().fold(start, |free, range| if range.contains(&free) { range.end } else { free })
    }

    fn has(&self, number: i64) -> bool {
        self.first_free(number) != number
    }
}

impl Walk<'_, '_, '_> {
    fn report(&mut self, rule: ChangeRule, place: &Place, predicate: String) {
        let finding = self.comparer.finding_at(rule, self.id, &place.path, &predicate, place.span);
        let breaks = if rule.weight() == Bump::Major { Side::BOTH.to_vec() } else { Vec::new() };
        let level = if rule == ValueAtRisk { Level::Warning } else { finding.level };
        self.findings.push(Finding { breaks, level, ..finding });
    }

    /// The same place at a declaration of the new side, if that has one.
    fn at(&self, place: &Place, file: &FileDescriptor, path: &[i32]) -> Place {
        Place { span: self.payloads[New].declaration(file, path).map_or(place.span, |own| own.span), ..place.clone() }
    }

    fn message(&mut self, messages: &[MessageDescriptor; 2], place: &Place) {
        let ([old, new], reserved) = (messages, messages.each_ref().map(Reserved::of_message));
        let place = self.at(place, &new.parent_file(), new.path());
        let under = |field: &FieldDescriptor| match new.is_map_entry() {
            true => Place { path: format!("{}/*", place.path), ..place.clone() },
            false => Place { path: format!("{}{}", place.path, pointer::step(field.name())), ..place.clone() },
        };
        for before in old.fields() {
            let number = before.number();
            match new.get_field(number) {
                Some(now) => self.field([&before, &now], &self.at(&under(&now), &now.parent_file(), now.path())),
                None if before.cardinality() == Cardinality::Required => {
                    self.report(FieldRemoved, &under(&before), "was removed, and was required".to_owned());
                }
                None if reserved[New].has(number.into()) => {
                    self.report(
                        WireSafeChange,
                        &under(&before),
                        format!("was removed, and its number {number} is reserved"),
                    );
                }
                None => self.report(
                    NumberNotReserved,
                    &under(&before),
                    format!("no longer has the number {number}, which is not reserved"),
                ),
            }
        }
        for now in new.fields() {
            let place = self.at(&under(&now), &now.parent_file(), now.path());
            if let Some(before) = old.get_field_by_name(now.name()).filter(|before| before.number() != now.number()) {
                self.report(
                    ValueAtRisk,
                    &place,
                    format!("moved from the number {} to {}", before.number(), now.number()),
                );
            }
            match (old.get_field(now.number()), now.cardinality()) {
                (Some(_), _) => {}
                (None, Cardinality::Required) => {
                    self.report(RequiredFieldAdded, &place, "is new, and required".to_owned())
                }
                (None, _) => self.report(FieldAdded, &place, "is new".to_owned()),
            }
        }
        self.reservations(&reserved, &place);
        self.notes(&place, messages.each_ref().map(|own| (own.parent_file(), own.path(), own.options())));
    }

    fn reservations(&mut self, [old, new]: &[Reserved; 2], place: &Place) {
        let numbers =
            old.0.iter().filter_map(|range| Some(new.first_free(range.start)).filter(|free| *free < range.end));
        let names = old.1.iter().filter(|name| !new.1.contains(name)).map(|name| format!("the name {}", code(name)));
        for freed in numbers.map(|number| format!("the number {number}")).chain(names) {
            self.report(ReservationRemoved, place, format!("no longer reserves {freed}"));
        }
    }

    fn field(&mut self, fields: [&FieldDescriptor; 2], place: &Place) {
        let [old, new] = fields;
        if old.name() != new.name() {
            self.report(WireSafeChange, place, format!("was named {}", code(old.name())));
        }
        let (labels, oneofs) = (fields.map(label), fields.map(oneof_of));
        let rule = match fields.map(FieldDescriptor::cardinality) {
            [old, new] if old == new => {
                (labels[Old] != labels[New] && oneofs[Old] == oneofs[New]).then_some(WireSafeChange)
            }
            [Cardinality::Optional, Cardinality::Required] => Some(MadeRequired),
            [Cardinality::Required, Cardinality::Optional] => Some(MadeOptional),
            _ => Some(TypeChanged),
        };
        if let Some(rule) = rule {
            self.report(rule, place, format!("was {} and is now {}", labels[Old], labels[New]));
        }
        if oneofs[Old] != oneofs[New] {
            let [old, new] =
                oneofs.map(|name| name.map_or("no `oneof`".to_owned(), |name| code(format!("oneof {name}"))));
            self.report(OneofChanged, place, format!("was in {old} and is now in {new}"));
        }
        if let [Some(old), Some(new)] = fields.map(default_of)
            && old != new
            && is_wire_compatible(fields)
        {
            self.report(DefaultChanged, place, format!("had the default {} and now has {}", code(old), code(new)));
        }
        self.kind(fields, place);
        let deprecated =
            fields.map(|own| own.field_descriptor_proto().options.as_ref().is_some_and(|own| own.deprecated()));
        self.deprecation(place, deprecated);
        if old.name() == new.name() && old.json_name() != new.json_name() {
            self.report(AnnotationChanged, place, "has another `json_name`".to_owned());
        }
        self.notes(place, fields.map(|own| (own.parent_file(), own.path(), own.options())));
    }

    fn kind(&mut self, fields: [&FieldDescriptor; 2], place: &Place) {
        let [old, new] = fields.map(type_name);
        let is_compatible = is_wire_compatible(fields);
        if old != new {
            let keeps_values = matches!((&*old, &*new), ("string", "bytes") | ("bool", _))
                || matches!(
                    (&*old, &*new),
                    ("int32" | "uint32", "int64") | ("uint32", "uint64") | ("sint32", "sint64")
                )
                || fields[New].kind().as_enum().is_some();
            let rule = match is_compatible {
                true if keeps_values => WireSafeChange,
                true => ValueAtRisk,
                false => TypeChanged,
            };
            self.report(rule, place, format!("was {} and is now {}", code(&old), code(&new)));
        }
        match fields.map(FieldDescriptor::kind) {
            _ if !is_compatible => {}
            [Kind::Message(old), Kind::Message(new)] if self.seen.insert(new.full_name().to_owned()) => {
                self.pending.push_back(([old, new], place.clone()));
            }
            [Kind::Enum(old), Kind::Enum(new)] if self.seen.insert(new.full_name().to_owned()) => {
                self.values([&old, &new], place)
            }
            _ => {}
        }
    }

    fn values(&mut self, enums: [&EnumDescriptor; 2], place: &Place) {
        let ([old, new], reserved) = (enums, enums.map(Reserved::of_enum));
        let place = &self.at(place, &new.parent_file(), new.path());
        for before in old.values() {
            let (name, number) = (code(before.name()), before.number());
            let namesake = new.get_value_by_name(before.name());
            let (rule, predicate) = match new.get_value(number) {
                _ if namesake.as_ref().is_some_and(|now| now.number() == number) => continue,
                Some(_) if namesake.is_some() => {
                    (ValueAtRisk, format!("gave the value {name} another number than {number}"))
                }
                Some(now) => (WireSafeChange, format!("renamed the value {name} to {}", code(now.name()))),
                None if reserved[New].has(number.into()) => {
                    (WireSafeChange, format!("lost the value {name}, and its number {number} is reserved"))
                }
                None => {
                    (NumberNotReserved, format!("no longer has {name} as the number {number}, which is not reserved"))
                }
            };
            self.report(rule, place, predicate);
        }
        for now in new.values().filter(|now| old.get_value(now.number()).is_none()) {
            self.report(
                ValueAdded,
                &self.at(place, &now.parent_file(), now.path()),
                format!("has the new value {}", code(now.name())),
            );
        }
        self.reservations(&reserved, place);
        self.notes(place, enums.map(|own| (own.parent_file(), own.path(), own.options())));
    }

    fn deprecation(&mut self, place: &Place, [old, new]: [bool; 2]) {
        if old != new {
            self.report(DeprecationChanged, place, format!("is {} deprecated", if new { "now" } else { "no longer" }));
        }
    }

    /// The comment and the options of a declaration, given by its file and its path there.
    fn notes(&mut self, place: &Place, declared: [(FileDescriptor, &[i32], DynamicMessage); 2]) {
        let comment =
            |side: Side| self.payloads[side].declaration(&declared[side].0, declared[side].1)?.comment.clone();
        if comment(Old) != comment(New) {
            self.report(DocsChanged, place, "has another comment".to_owned());
        }
        let [old, new] = declared.map(|(_, _, mut options)| {
            options.clear_field_by_name("deprecated");
            options.to_text_format()
        });
        if old != new {
            self.report(AnnotationChanged, place, format!("had the options {} and now has {}", code(old), code(new)));
        }
    }
}

fn label(field: &FieldDescriptor) -> &'static str {
    match field.cardinality() {
        Cardinality::Repeated if field.is_map() => "a map",
        Cardinality::Repeated => "repeated",
        Cardinality::Required => "required",
        Cardinality::Optional if field.supports_presence() => "optional",
        Cardinality::Optional => "singular",
    }
}

fn type_name(field: &FieldDescriptor) -> String {
    match field.kind() {
        Kind::Message(message) if field.is_group() => format!("group {}", message.full_name()),
        Kind::Message(message) => message.full_name().to_owned(),
        Kind::Enum(listed) => listed.full_name().to_owned(),
        scalar => format!("{scalar:?}"),
    }
}

/// Whether the new type reads the bytes of the old.
fn is_wire_compatible(fields: [&FieldDescriptor; 2]) -> bool {
    use Kind::*;
    match fields.map(FieldDescriptor::kind) {
        [Int32 | Int64 | Uint32 | Uint64 | Bool, Int32 | Int64 | Uint32 | Uint64 | Bool]
        | [Sint32 | Sint64, Sint32 | Sint64]
        | [Fixed32 | Sfixed32, Fixed32 | Sfixed32]
        | [Fixed64 | Sfixed64, Fixed64 | Sfixed64]
        | [String, Bytes] => true,
        // An enum may move if it keeps its name and its values.
        [Enum(old), Enum(new)] if old.full_name() != new.full_name() => {
            let is_kept = |name: &str, number| new.get_value_by_name(name).is_some_and(|now| now.number() == number);
            old.name() == new.name() && old.values().all(|value| is_kept(value.name(), value.number()))
        }
        [Enum(_), Enum(_)] => true,
        [Enum(_), _] | [_, Enum(_)] => false,
        _ => type_name(fields[Old]) == type_name(fields[New]),
    }
}

/// What a reader takes where a scalar is missing, spelt alike for the types that read each other.
fn default_of(field: &FieldDescriptor) -> Option<String> {
    Some(match field.default_value() {
        Value::Bool(value) => u8::from(value).to_string(),
        Value::I32(value) | Value::EnumNumber(value) => value.to_string(),
        Value::I64(value) => value.to_string(),
        Value::U32(value) => value.to_string(),
        Value::U64(value) => value.to_string(),
        Value::F32(value) => value.to_string(),
        Value::F64(value) => value.to_string(),
        Value::String(text) => text.as_bytes().escape_ascii().to_string(),
        Value::Bytes(bytes) => bytes.escape_ascii().to_string(),
        Value::Message(_) | Value::List(_) | Value::Map(_) => return None,
    })
}
