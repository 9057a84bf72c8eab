//! Loading what can be loaded, for the commands that only report.

use std::collections::HashSet;
use std::path::Path;

use super::{Failure, Project};
use crate::diagnostic::Diagnostic;
use crate::input::{Entry, Selection, lower};
use crate::model::Layout;
use crate::settings::Settings;

impl Project {
    /// Loads the contracts that no mistake stops, and fails only if there are none.
    pub fn load_the_rest(settings: Settings, folder: &Path) -> Result<Self, Failure> {
        let (mut project, mut mistakes) =
            Self::configured(settings, folder, Settings::find_file(folder))?.selected(Layout::Tree)?;
        let stopping = std::mem::take(&mut project.catalog.mistakes);
        let (entries, mut stopped) = (project.catalog.entries.clone(), HashSet::new());
        let ids = entries.iter().map(|entry| &entry.routing.id);
        stopped.extend(ids.filter(|id| stopping.iter().any(|mistake| mistake.stops(id))).cloned());
        let (model, errors) = project.lowered(None, Layout::Tree);
        if errors.is_empty() && mistakes.is_empty() {
            return Ok(Self { model, ..project });
        }
        if !errors.is_empty() {
            project.find_stopped(&entries, &mut stopped);
            project.find_stopped_by_channels(&mut stopped);
        }
        mistakes.extend(errors);
        project.catalog.keep(|id| !stopped.contains(id));
        let (model, errors) = project.lowered(None, Layout::Tree);
        if model.contracts.is_empty() || !errors.is_empty() {
            project.resolver.report.extend(mistakes.into_iter().chain(errors));
            return Err(project.failure());
        }
        let summary = format!("going on with the contracts that these mistakes do not stop: {}", model.contracts.len());
        mistakes.push(Diagnostic::warning(summary).help("`exclude` or `select` in contracts.toml leaves the rest out"));
        Ok(Self { model, left_out: Some(project.located(mistakes)), ..project })
    }

    /// Adds the ids of the messages on each channel whose parameters cannot be lowered.
    fn find_stopped_by_channels(&mut self, stopped: &mut HashSet<String>) {
        for channels in self.catalog.channels.chunks(1) {
            let selection = Selection { entries: &[], others: &[], channels, shared: &[], bases: &[] };
            if !self.resolver.apart(|resolver| lower(resolver, &selection, &self.settings)).1.is_empty() {
                stopped.extend(channels[0].channel.messages.iter().map(|message| message.id.clone()));
            }
        }
    }

    /// Adds the ids of those of `entries` that cannot be lowered. A type that many share is lowered once, and its
    /// mistake met once, so they are tried in halves.
    fn find_stopped(&mut self, entries: &[Entry], stopped: &mut HashSet<String>) {
        for half in entries.chunks(entries.len().div_ceil(2).max(1)) {
            match half {
                _ if self.lowered(Some(half), Layout::Tree).1.is_empty() => {}
                [only] => drop(stopped.insert(only.routing.id.clone())),
                _ => self.find_stopped(half, stopped),
            }
        }
    }
}
