//! What a Protobuf contract takes from its message, and what would stop prost.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::diagnostic::{Diagnostic, Report};
use crate::model::Model;
use crate::model::protobuf::reflect::{EnumDescriptor, FileDescriptor, MessageDescriptor};
use crate::model::protobuf::{Protobuf, oneof_of};

const MAX_DEPTH: usize = 100;
const MAX_STEPS: usize = 100_000;

pub fn describe(model: &mut Model) {
    for contract in &mut model.contracts {
        let Some(payload) = &contract.encoding.protobuf else { continue };
        contract.description = contract.description.take().or(payload.root().comment);
        let notes = &mut model.definitions[contract.payload.root.0].notes;
        notes.description.clone_from(&contract.description);
        notes.deprecated |= payload.is_deprecated();
        // They are in some JSON form, which is not read.
        contract.examples.clear();
    }
}

pub fn check(model: &Model, report: &mut Report) {
    let (mut roots, mut checked) = (HashSet::new(), HashSet::new());
    for contract in &model.contracts {
        let Some(payload) = &contract.encoding.protobuf else { continue };
        if let Some(stated) = &contract.routing.partition_key
            && let Err(problem) = payload.key_path(&stated.value)
        {
            report.push(Diagnostic::error(format!("the partition key {problem}")).at(stated.span));
        }
        let files = if roots.insert(payload.file().span) { payload.generated_files() } else { Vec::new() };
        for file in files.into_iter().filter(|file| checked.insert(payload.files[file.name()].span)) {
            let mut checker = Checker { payload, file: &file, report, steps: HashMap::new(), is_too_large: false };
            checker.check_scope(file.messages().collect(), file.enums().collect());
        }
    }
}

/// Finds the names that would clash in Rust, and the messages that prost would take too long over.
struct Checker<'a> {
    payload: &'a Protobuf,
    file: &'a FileDescriptor,
    report: &'a mut Report,
    /// What [`Self::steps`] has found, by the message's full name.
    steps: HashMap<String, (usize, bool)>,
    is_too_large: bool,
}

impl Checker<'_> {
    fn check_scope(&mut self, messages: Vec<MessageDescriptor>, enums: Vec<EnumDescriptor>) {
        let mut types = Vec::from_iter(enums.iter().map(|own| (own.name().to_upper_camel_case(), own.path().to_vec())));
        types.extend(messages.iter().map(|own| (own.name().to_upper_camel_case(), own.path().to_vec())));
        self.check(types);
        for listed in enums {
            // An alias has no variant of its own.
            let values = listed.values().filter(|own| listed.get_value(own.number()).as_ref() == Some(own));
            let prefix = listed.name().to_upper_camel_case();
            let variant = |name: String| {
                name.strip_prefix(&prefix)
                    .filter(|rest| rest.starts_with(char::is_uppercase))
                    .unwrap_or(&name)
                    .to_owned()
            };
            self.check(values.map(|own| (variant(own.name().to_upper_camel_case()), own.path().to_vec())).collect());
        }
        for message in messages {
            if !self.is_too_large && self.steps(&message, 0).0 > MAX_STEPS {
                let limits = format!("{MAX_DEPTH} levels or {MAX_STEPS} messages");
                let error =
                    Diagnostic::error(format!("this holds more than the limit of {limits} without a `repeated` field"));
                let span = self.payload.declaration(self.file, message.path()).map(|own| own.span);
                self.report.push(span.into_iter().fold(error, Diagnostic::at));
                self.is_too_large = true;
            }
            let fields = message.fields().filter(|field| oneof_of(field).is_none());
            self.check(fields.map(|own| (own.name().to_snake_case(), own.path().to_vec())).collect());
            for oneof in message.oneofs().filter(|own| own.fields().any(|field| oneof_of(&field).is_some())) {
                self.check(vec![(oneof.name().to_snake_case(), oneof.path().to_vec())]);
                self.check(oneof.fields().map(|own| (own.name().to_upper_camel_case(), own.path().to_vec())).collect());
            }
            let inner = message.child_messages().filter(|own| !own.is_map_entry());
            self.check_scope(inner.collect(), message.child_enums().collect());
        }
    }

    /// How many messages prost visits to learn whether one is `Copy` or `Eq`, since it visits each anew, and whether it may be.
    fn steps(&mut self, message: &MessageDescriptor, depth: usize) -> (usize, bool) {
        if depth > MAX_DEPTH {
            return (MAX_STEPS, false);
        }
        if let Some(known) = self.steps.get(message.full_name()) {
            return *known;
        }
        // It stops at a message that holds itself, and at a list of messages.
        self.steps.insert(message.full_name().to_owned(), (0, false));
        let mut total = 1_usize;
        let mut held = message.fields().filter_map(|field| Some((field.kind().as_message()?.clone(), field)));
        let goes_on = held.all(|(inner, field)| {
            let is_list = field.is_list() || field.is_map();
            let (steps, goes_on) = if is_list { (0, false) } else { self.steps(&inner, depth + 1) };
            total = total.saturating_add(steps);
            goes_on
        });
        self.steps.insert(message.full_name().to_owned(), (total, goes_on));
        (total, goes_on)
    }

    fn check(&mut self, items: Vec<(String, Vec<i32>)>) {
        let mut taken = HashMap::new();
        for (name, path) in &items {
            let other = taken.insert(name, path);
            let message = match other {
                _ if name.is_empty() => "prost would leave nothing of this name".to_owned(),
                Some(_) => format!("prost would name both of these `{name}`"),
                None => continue,
            };
            let spans = [path].into_iter().chain(other).filter_map(|path| self.payload.declaration(self.file, path));
            let error = Diagnostic::error(message);
            let error = spans.fold(error, |error, declaration| error.at(declaration.span));
            self.report.push(error.help("choose another name; that changes nothing on the wire"));
        }
    }
}
