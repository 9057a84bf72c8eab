//! What `diff`, `check` and `lint` report, in one form for every output format.

mod markdown;
mod text;

use event_contracts_codegen::files::{Files, Span};
use event_contracts_codegen::rust::emit::docs::is_invisible;
pub use event_contracts_codegen::rust::emit::docs::short_code as code;
pub use markdown::markdown;
use serde::Serialize;
pub use text::{github, text};

use crate::sample::Sample;

/// The version bump that a change needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bump {
    None,
    Minor,
    Major,
}

/// An error makes the command exit with 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

/// The older or the newer of two versions. It indexes a pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Old,
    New,
}

#[derive(Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub level: Level,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bump: Option<Bump>,
    /// Empty for a finding about the settings.
    pub contract: String,
    /// A JSON Pointer into the payload, with `*` for any item or key. One into the headers starts with `headers`.
    pub path: String,
    /// Plain text, but for the code between backticks.
    pub message: String,
    #[serde(flatten)]
    pub location: Location,
    /// Whose consumers break.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub breaks: Vec<Side>,
    /// Those of them that have a pact, by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub consumers: Vec<String>,
    /// Whether it counts as major only because it could not be proved safe.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unproved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    pub help: &'static str,
    /// The reason of the waiver that covers it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waived: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// A message that one side writes and the other refuses.
#[derive(Serialize)]
pub struct Counterexample {
    pub written_by: Side,
    /// `payload` or `headers`.
    pub part: &'static str,
    pub message: Sample,
    /// The reader's error, unless it stops at another change first.
    pub refusal: Option<String>,
}

impl Bump {
    pub fn name(self) -> &'static str {
        ["none", "minor", "major"][self as usize]
    }
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Old, Self::New];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn name(self) -> &'static str {
        ["old", "new"][self as usize]
    }
}

impl<T> std::ops::Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl Location {
    pub fn of(files: &Files, span: Span) -> Self {
        let file = files.file(span.file);
        let (line, column) = file.position(span.range().start);
        Self { file: file.shown.clone(), line, column }
    }
}

impl Finding {
    pub fn new(rule: &'static str, level: Level, contract: &str, message: String, location: Location) -> Self {
        Self {
            rule,
            level,
            bump: None,
            contract: contract.to_owned(),
            path: String::new(),
            message,
            location,
            breaks: Vec::new(),
            consumers: Vec::new(),
            unproved: false,
            counterexample: None,
            help: "",
            waived: None,
        }
    }

    /// What is said under its headline, each with a label.
    fn details(&self) -> Vec<(&'static str, String)> {
        let who = |side: &Side| ["old consumers", "new consumers reading old messages"][*side];
        let breaks = self.breaks.iter().map(who).collect::<Vec<_>>().join(", and ");
        let mut details = Vec::from_iter((!breaks.is_empty()).then_some(("breaks", breaks)));
        details.extend((!self.consumers.is_empty()).then(|| ("consumers", self.consumers.join(", "))));
        details.extend(self.unproved.then(|| ("note", "this cannot be proved safe, so it counts as major".to_owned())));
        if let Some(Counterexample { written_by, part, message, refusal }) = &self.counterexample {
            let (writer, reader) = (written_by.name(), written_by.other().name());
            let refusal = refusal.as_ref().map(|refusal| format!(": {refusal}")).unwrap_or_default();
            details.push((
                "proof",
                format!("{reader} readers refuse the {part} below, which {writer} producers write{refusal}"),
            ));
            details.push((part, visible_json(&message.compact())));
        }
        match &self.waived {
            Some(reason) => details.push(("waived", reason.clone())),
            None if self.level > Level::Note && !self.help.is_empty() => details.push(("help", self.help.to_owned())),
            None => {}
        }
        details
    }
}

/// The same JSON, with what a terminal would act on escaped.
pub fn visible_json(json: &str) -> String {
    let shown = |c: char| if c != '\n' && is_invisible(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    json.chars().map(shown).collect()
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A changelog
    Markdown,
}

impl Format {
    /// `summary` ends the text; `json` is the whole of that format.
    pub fn render(self, findings: &[&Finding], summary: &str, json: &impl Serialize) -> String {
        match self {
            Self::Text => format!("{}{summary}\n", text(findings)),
            Self::Github => format!("{}{summary}\n", github(findings)),
            Self::Markdown => markdown(findings),
            Self::Json => visible_json(&serde_json::to_string_pretty(json).unwrap_or_default()) + "\n",
        }
    }
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
