//! What can be decided only once every struct has its fields.

mod constants;
mod keep;
mod owners;
mod partition_key;
#[cfg(feature = "protobuf")]
mod protobuf;
mod tags;

use super::{Codec, Contract, Model};
use crate::diagnostic::{Diagnostic, Report};

pub fn refine(model: &mut Model) {
    model.ids().for_each(|id| tags::find_tag(model, id));
    owners::assign(model);
    constants::fix_tags_and_versions(model);
    #[cfg(feature = "protobuf")]
    protobuf::describe(model);
    keep::keep_what_would_be_lost(model);
    if model.options.keep_unknown_fields {
        model.definitions.iter_mut().for_each(|definition| definition.body.keep_unknown());
    }
}

/// Reports what a contract states and its payload cannot do.
pub fn check(model: &Model, report: &mut Report) {
    model.contracts.iter().for_each(|contract| partition_key::check(model, contract, report));
    model.contracts.iter().filter_map(unlike_json).for_each(|warning| report.push(warning));
    #[cfg(feature = "protobuf")]
    protobuf::check(model, report);
}

fn unlike_json(Contract { encoding, payload, .. }: &Contract) -> Option<Diagnostic> {
    let stated = encoding
        .content_type
        .as_ref()
        .filter(|_| encoding.codec == Codec::Json && !encoding.is_json() && payload.schema.is_some())?;
    let warning = Diagnostic::warning(format!("the content type `{}` is not JSON", stated.value)).at(stated.span);
    Some(warning.help("its messages are read and written as JSON, and sent as `application/json`"))
}
