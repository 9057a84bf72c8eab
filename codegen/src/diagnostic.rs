//! Mistakes in contracts, collected across a run and rendered as rustc would.

use std::collections::{HashMap, HashSet};
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::collections::{Collect, List};
use crate::files::{Files, Span};

/// One message, with the places it is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub is_error: bool,
    pub message: String,
    /// The first is the primary place.
    pub labels: Vec<(Span, String)>,
    pub help: Vec<String>,
    /// What is missing. Of the references that miss one thing, only the first is shown.
    pub cause: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self { is_error: true, message: message.into(), labels: Vec::new(), help: Vec::new(), cause: None }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, label: impl Into<String>) -> Self {
        self.labels.push((span, label.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    pub fn caused_by(self, cause: String) -> Self {
        Self { cause: Some(cause), ..self }
    }

    /// Suggests the candidate that `wrong` is most likely a misspelling of, if there is one.
    pub fn suggest<'a>(self, wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(wrong, candidates) {
            Some(nearest) => self.help(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    pub fn render(&self, files: &Files, colour: bool) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message));
        for (at, (span, label)) in self.labels.iter().enumerate() {
            let file = files.file(span.file);
            let kind = if at == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let annotation = kind.span(file.first_line_of(*span)).label((!label.is_empty()).then_some(label));
            group = group.element(Snippet::source(&file.text).path(file.shown.as_str()).annotation(annotation));
        }
        // Unlike titles, messages are passed to the terminal as they are.
        let help = self.help.iter().map(|help| Level::HELP.message(annotate_snippets::normalize_untrusted_str(help)));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(help)])
    }
}

/// The candidate that `wrong` is most likely a misspelling of.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distances = candidates.into_iter().map(|candidate| (strsim::osa_distance(wrong, candidate), candidate));
    distances.min().filter(|(distance, _)| *distance <= wrong.len().div_ceil(3)).map(|(_, candidate)| candidate)
}

/// The diagnostics of one run, each once.
#[derive(Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    seen: HashSet<Diagnostic>,
}

impl Report {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.seen.insert(diagnostic.clone()) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.is_error)
    }

    /// Takes in the warnings of `other`, and gives its errors.
    pub fn keep_warnings(&mut self, other: Self) -> Vec<Diagnostic> {
        let (errors, warnings): (_, Vec<_>) = other.diagnostics.into_iter().partition(|own| own.is_error);
        self.extend(warnings);
        errors
    }

    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    pub fn render(&self, files: &Files, colour: bool) -> String {
        const SHOWN: usize = 100;
        let mut ordered = self.diagnostics.iter().collect_vec();
        ordered.order_by_key(|d| {
            (!d.is_error, d.labels.first().map(|(span, _)| (&files.file(span.file).shown, span.start)))
        });
        let mut repeats = HashMap::new();
        ordered.retain(|own| {
            own.cause.as_ref().is_none_or(|cause| *repeats.entry(cause).and_modify(|more| *more += 1).or_insert(0) == 0)
        });
        let counted = |own: &Diagnostic| match own.cause.as_ref().map_or(0, |cause| repeats[cause]) {
            0 => own.clone(),
            more => Diagnostic { message: format!("{} (here, and in {more} more)", own.message), ..own.clone() },
        };
        let mut texts = ordered.iter().take(SHOWN).map(|own| counted(own).render(files, colour)).collect_vec();
        if ordered.len() > SHOWN {
            texts.push(format!("... and {} more", ordered.len() - SHOWN));
        }
        texts.join("\n\n")
    }

    pub fn to_error(&self, files: &Files) -> Error {
        Error { plain: self.render(files, false), styled: self.render(files, true) }
    }
}

impl Extend<Diagnostic> for Report {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

/// Everything that is wrong with the contracts or the settings, with files, lines and snippets.
#[derive(Clone)]
pub struct Error {
    plain: String,
    styled: String,
}

impl Error {
    /// The same text with terminal colours.
    pub fn styled(&self) -> &str {
        &self.styled
    }
}

#[doc(hidden)]
impl From<Diagnostic> for Error {
    /// For a diagnostic that has no labels.
    fn from(mut diagnostic: Diagnostic) -> Self {
        diagnostic.labels.clear();
        let files = Files::default();
        Self { plain: diagnostic.render(&files, false), styled: diagnostic.render(&files, true) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.plain)
    }
}

/// The rendered text, since that is what `?` in `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.plain)
    }
}

impl std::error::Error for Error {}
