//! What a Protobuf contract takes from its message, and what would stop prost.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::diagnostic::{Diagnostic, Report};
use crate::model::Model;
use crate::model::protobuf::reflect::{EnumDescriptor, FileDescriptor, MessageDescriptor};
use crate::model::protobuf::{Protobuf, oneof_of};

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
    let mut checked = HashSet::new();
    for contract in &model.contracts {
        let Some(payload) = &contract.encoding.protobuf else { continue };
        if let Some(stated) = &contract.routing.partition_key
            && let Err(problem) = payload.key_path(&stated.value)
        {
            report.push(Diagnostic::error(format!("the partition key {problem}")).at(stated.span));
        }
        for file in payload.generated_files().into_iter().filter(|file| checked.insert(payload.files[file.name()].span))
        {
            Names { payload, file: &file, report }.check_scope(file.messages().collect(), file.enums().collect());
        }
    }
}

/// Finds the names that differ in Protobuf and would not in Rust.
struct Names<'a> {
    payload: &'a Protobuf,
    file: &'a FileDescriptor,
    report: &'a mut Report,
}

impl Names<'_> {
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
            let fields = message.fields().filter(|field| oneof_of(field).is_none());
            self.check(fields.map(|own| (own.name().to_snake_case(), own.path().to_vec())).collect());
            let inner = message.child_messages().filter(|own| !own.is_map_entry());
            self.check_scope(inner.collect(), message.child_enums().collect());
        }
    }

    fn check(&mut self, items: Vec<(String, Vec<i32>)>) {
        let mut taken = HashMap::new();
        for (name, path) in &items {
            let Some(other) = taken.insert(name, path) else { continue };
            let spans = [path, other].into_iter().filter_map(|path| self.payload.declaration(self.file, path));
            let error = Diagnostic::error(format!("prost would name both of these `{name}`"));
            let error = spans.fold(error, |error, declaration| error.at(declaration.span));
            self.report.push(error.help("rename one; that changes nothing on the wire"));
        }
    }
}
