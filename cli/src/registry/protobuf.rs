//! `.proto` files to and from a registry. A comment above the event's message says which contract it is.

use event_contracts::wire::SchemaType;
use event_contracts_codegen::files::line_starts;
use event_contracts_codegen::input::naming::Naming;
use event_contracts_codegen::model::protobuf::reflect::FileDescriptor;
use event_contracts_codegen::model::protobuf::reflect::prost_types::{DescriptorProto, FileDescriptorProto};
use event_contracts_codegen::model::protobuf::{Protobuf, X_EVENT};
use event_contracts_codegen::model::{Contract, Model};
use serde_json::Value;

use super::rendered::Rendered;
use crate::export::x_event;

/// The field of a file's descriptor that has its messages.
const MESSAGES: i32 = 4;

pub fn render(contract: &Contract, payload: &Protobuf) -> Rendered {
    let (before, after) = payload.file().text.split_at_checked(payload.root().offset).unwrap_or_default();
    let text = marked(&unmarked(before), &x_event(contract).to_json()) + &unmarked(after);
    Rendered {
        text,
        record_name: payload.message.full_name().to_owned(),
        ..import(payload, &payload.message.parent_file())
    }
}

fn import(payload: &Protobuf, file: &FileDescriptor) -> Rendered {
    let own = file.dependencies().filter(|other| payload.files.contains_key(other.name()));
    Rendered {
        schema_type: SchemaType::Protobuf,
        text: unmarked(&payload.files[file.name()].text),
        as_written: None,
        record_name: file.name().to_owned(),
        references: own.map(|other| (other.name().to_owned(), import(payload, &other))).collect(),
    }
}

fn is_mark(line: &str) -> bool {
    line.trim_start().strip_prefix("//").is_some_and(|comment| comment.trim_start().starts_with(X_EVENT))
}

/// Removes the marks of other contracts, and CRLF, which would make the schema id depend on the checkout.
fn unmarked(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !is_mark(line)).collect::<String>().replace("\r\n", "\n")
}

/// The text before a message, with a mark for that message.
fn marked(before: &str, x_event: &str) -> String {
    let before = before.trim_end_matches([' ', '\t']);
    format!("{before}{}// {X_EVENT} {x_event}\n", if before.is_empty() || before.ends_with('\n') { "" } else { "\n" })
}

/// A registered schema's file. Unless it names its contract itself, `event` has the name and the topic to give it.
pub fn file(text: &str, event: Option<&[(&str, &str)]>) -> Result<String, String> {
    let mut text = text.trim_end().to_owned() + "\n";
    let Some(event) = event.filter(|_| !text.lines().any(is_mark)) else { return Ok(text) };
    // A file that does not parse is written as it is. Generating from it reports the mistake.
    let Ok(parsed) = protox::file::File::from_source("registered.proto", &text) else { return Ok(text) };
    let stated = |key: &str| event.iter().find(|(own, _)| *own == key).map(|(_, value)| *value);
    let events = events(parsed.file_descriptor_proto(), stated("name").unwrap_or_default(), stated("topic").is_some());
    // If the file has several events, each is named after its message instead of the subject.
    let members = event.iter().filter(|(key, _)| *key != "name" || events.len() == 1);
    let x_event = Value::from_iter(members.copied()).to_string();
    let locations = parsed.file_descriptor_proto().source_code_info.iter().flat_map(|info| &info.location);
    let line_starts = Vec::from_iter(line_starts(&text));
    let offsets = locations.filter_map(|location| match (&location.path[..], &location.span[..]) {
        (&[MESSAGES, at], &[line, column, ..]) if events.contains(&(at as usize)) => {
            Some(line_starts.get(line as usize)? + column as usize)
        }
        _ => None,
    });
    for offset in Vec::from_iter(offsets).into_iter().rev() {
        let (before, after) = text.split_at_checked(offset).ok_or("its messages cannot be found")?;
        text = marked(before, &x_event) + after;
    }
    Ok(text)
}

/// The positions of the messages that a subject is for: the one that it names, or else those that no other uses.
fn events(file: &FileDescriptorProto, name: &str, is_topic: bool) -> Vec<usize> {
    fn uses(message: &DescriptorProto, name: &str) -> bool {
        message.field.iter().any(|field| field.type_name().rsplit('.').next() == Some(name))
            || message.nested_type.iter().any(|inner| uses(inner, name))
    }
    let (all, wanted) = (&file.message_type, Naming::of_name(name).segments.pop());
    let is_unused = |at: &usize| !all.iter().enumerate().any(|(other, own)| other != *at && uses(own, all[*at].name()));
    let is_namesake = |at: &usize| Naming::of_name(all[*at].name()).segments.pop() == wanted;
    let namesake = (0..all.len()).filter(is_namesake).find(|at| !is_topic || is_unused(at));
    let unused = Vec::from_iter((0..all.len()).filter(is_unused));
    namesake.or(unused.is_empty().then_some(0)).map_or(unused, |only| vec![only])
}

/// The earlier version of a message in a registered file: the one of its name, or else the file's one event.
pub fn counterpart(registered: &Model, payload: &Protobuf) -> Option<Contract> {
    let mut old = registered.contracts.first()?.clone();
    let own = old.encoding.protobuf.as_deref()?;
    match own.message.parent_file().messages().find(|message| message.name() == payload.message.name()) {
        Some(message) => old.encoding.protobuf = Some(Protobuf { message, files: own.files.clone() }.into()),
        None => (registered.contracts.len() == 1).then_some(())?,
    }
    Some(old)
}
