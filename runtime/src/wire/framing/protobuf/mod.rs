//! A Protobuf schema id stands for a whole file, so the frame goes on to say which of its messages this is.

mod message_ref;

use std::sync::Arc;

use smallvec::SmallVec;

use super::frame::{Frame, broken};
use super::framer::Framer;
use super::proto_file::ProtoFile;
use super::schema::{Schema, SchemaType};
use crate::wire::dispatch::{Contracts, Selection, Unknown};
use crate::wire::values::{Framing, Metadata};
use crate::{Codec, ContractInfo, Error};

/// What says which message a frame holds, and then the message's own bytes.
pub fn split(frame: Frame<'_>) -> Result<(&[u8], &[u8]), Error> {
    message_ref::read(frame).map(|(_, after_id, body)| (after_id, body))
}

/// What follows the id of a contract's message. The registered file may have it elsewhere than the contract's does.
pub fn after_id(framer: &Framer, metadata: &Metadata, info: &ContractInfo) -> Result<Vec<u8>, Error> {
    let (framing, mut own_id) = (framer.framing(info), framer.fallback_id(metadata, info));
    if let Some(ids) = framer.ids.as_ref().filter(|_| framing != Framing::None) {
        ids.offer(info, |id| {
            own_id = Some(id);
            true
        });
    }
    let Some(schema) = own_id.and_then(|id| framer.schema(id)).filter(|schema| !schema.text().is_empty()) else {
        return message_ref::write(framing, info, info.message.1.into());
    };
    let index = proto_file(&schema).0.iter().position(|message| message.full_name == info.message.0);
    let missing = || broken(&format!("the id of a schema that has `{}`", info.message.0)).in_contract(info.id);
    message_ref::write(framing, info, index.ok_or_else(missing)? as u64)
}

fn proto_file(schema: &Schema) -> Arc<ProtoFile> {
    schema.compiled(ProtoFile::READER, || ProtoFile::of(schema.text()))
}

/// Which contract a frame holds. `stated` is what its schema says of itself, which need not be about this message.
pub fn select(
    stated: Selection,
    framer: &Framer,
    (frame, schema): (Frame<'_>, &Schema),
    contracts: Contracts<'_>,
    destination: Option<&str>,
) -> Result<Selection, Error> {
    let stated_at = if let Selection::Known(at) = stated { Some(at) } else { None };
    if schema.schema_type() != SchemaType::Protobuf {
        return Ok(stated);
    }
    let (message_ref, ..) = message_ref::read(frame)?;
    let own = contracts.infos.iter().copied().enumerate().filter(|(_, info)| info.codec == Codec::Protobuf);
    // Without a text, the id stands for the files that this program was built from.
    if schema.text().is_empty() {
        let has_id = |info: &ContractInfo| framer.ids.as_ref().is_some_and(|ids| ids.offer(info, |id| id == frame.id));
        let mut fitting = own.filter(|&(at, info)| message_ref.is_to(info) && (stated_at == Some(at) || has_id(info)));
        let unknown = if stated_at.is_some() { Selection::Unknown(Unknown::Type) } else { stated };
        return Ok(fitting.next().map_or(unknown, |(at, _)| Selection::Known(at)));
    }
    let file = proto_file(schema);
    let Some(message) = message_ref.find(&file) else { return Ok(Selection::Unknown(Unknown::Type)) };
    if message.x_event.is_some()
        && schema.version().is_some()
        && file.main_message().is_some_and(|main| std::ptr::eq(main, message))
    {
        return Ok(stated);
    }
    let mut named: SmallVec<[_; 2]> = own.filter(|(_, info)| info.message.0 == message.full_name).collect();
    if let Some(at) = stated_at.filter(|&at| named.iter().any(|own| own.0 == at)) {
        return Ok(Selection::Known(at));
    }
    // Two majors may share a name, so one that the schema says it is not is no match.
    if matches!(stated, Selection::Unknown(Unknown::Major)) && !named.is_empty() {
        return Ok(stated);
    }
    if named.len() > 1 {
        named.retain(|(_, info)| info.topics().any(|topic| Some(topic) == destination));
    }
    Ok(if let [(at, _)] = named[..] { Selection::Known(at) } else { Selection::Unknown(Unknown::Type) })
}

/// Holds a contract that only a topic or the consumer has named to what the frame says.
pub fn confirm(
    selection: Selection,
    framer: &Framer,
    frame: Frame<'_>,
    contracts: Contracts<'_>,
    destination: Option<&str>,
) -> Selection {
    let (&Selection::Known(at), Ok((message_ref, ..))) = (&selection, message_ref::read(frame)) else {
        return selection;
    };
    match framer.schema(frame.id) {
        Some(schema) => {
            let stated = schema.select(contracts, destination);
            select(stated, framer, (frame, &schema), contracts, destination).unwrap_or(selection)
        }
        None if message_ref.is_to(contracts.infos[at]) => selection,
        None => Selection::Unknown(Unknown::SchemaId),
    }
}
