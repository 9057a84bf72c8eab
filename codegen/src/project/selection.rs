//! Reading the sources, and keeping the contracts and the mistakes that the selection needs.

use super::{Failure, Project};
use crate::collections::Collect;
use crate::diagnostic::Diagnostic;
use crate::input::catalog::Catalog;
use crate::model::Layout;

impl Project {
    /// A project that has read its sources and made its selection, and the mistakes that bear on that selection.
    pub(super) fn selected(self, layout: Layout) -> Result<(Self, Vec<Diagnostic>), Failure> {
        let mut project = self;
        let Self { resolver, settings, catalog, overrides, home, reads_all, .. } = &mut project;
        resolver.configure(settings);
        *catalog = Catalog::load(resolver, settings, overrides, home, layout);
        // A broken file may be the reason that a contract is missing.
        let is_complete = !resolver.report.has_errors() && catalog.mistakes.is_empty();
        if is_complete && catalog.entries.is_empty() {
            resolver.report.push(catalog.nothing_found(settings));
            return Err(Failure { is_empty: true, ..project.failure() });
        }
        let misspelt = catalog.misspelt(overrides).filter(|_| *reads_all && is_complete).collect_vec();
        let unmatched = catalog.select(&settings.select);
        let is_selected = |id: String| catalog.entries.iter().any(|entry| entry.answers_to(&id));
        for (error, nearest) in misspelt {
            resolver.report.extend((settings.select.is_empty() || nearest.is_some_and(is_selected)).then_some(error));
        }
        let needed = catalog.mistakes.iter().filter(|own| !unmatched.is_empty() || own.bears_on(&settings.select));
        let mistakes = needed.flat_map(|mistake| mistake.errors.clone()).collect_vec();
        if unmatched.is_empty() && !resolver.report.has_errors() {
            return Ok((project, mistakes));
        }
        let is_all_that_is_wrong = is_complete && !resolver.report.has_errors();
        let explained = unmatched.iter().filter(|_| is_all_that_is_wrong).map(|(pattern, mistake)| {
            (pattern.to_string(), [vec![mistake.message.clone()], mistake.help.clone()].concat().join("\nhelp: "))
        });
        let explained = explained.collect_vec();
        let unmatched = unmatched.into_iter().filter(|_| !catalog.entries.is_empty() || !catalog.unselected.is_empty());
        resolver.report.extend(mistakes.into_iter().chain(unmatched.map(|(_, error)| error)));
        Err(Failure { unmatched: explained, ..project.failure() })
    }
}
