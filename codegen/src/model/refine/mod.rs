//! What can be decided only once every struct has its fields.

mod keep;
mod markers;
mod tags;

pub(super) use markers::stated_values;

use super::{Body, Model};
use crate::diagnostic::Report;
use crate::settings::Settings;

pub fn refine(model: &mut Model, settings: &Settings, report: &mut Report) {
    model.ids().for_each(|id| tags::find_tag(model, id));
    for at in 0..model.contracts.len() {
        markers::pin(model, at);
        markers::check_partition_key(model, at, report);
    }
    keep::keep_what_would_be_lost(model);
    if settings.keep_unknown_fields == Some(true) {
        for definition in &mut model.definitions {
            if let Body::Struct(object) = &mut definition.body {
                object.keep_unknown();
            }
        }
    }
}
