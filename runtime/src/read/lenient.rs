//! Reading what producers send against their own schemas, where the setting `accept` says so.

use serde::de::IgnoredAny;

use super::rewrite::Rewrite;
use super::{Context, Input, Sink, Token, text};
use crate::rules::{self, Lenient, Number, Subject, Tree};
use crate::{BrokenRule, Error, Timestamp, Value};

/// What one lenient read counts as among unknown fields and values.
const LENIENCY: usize = 1 << 12;

impl<'a> Context<'a> {
    /// Notes that a value was read against its schema. A variant that takes the value as it came then fits better.
    pub(super) fn note_leniency(self, rewrite: impl FnOnce() -> Rewrite) {
        self.state.unknowns.set(self.state.unknowns.get().wrapping_add(LENIENCY));
        self.note_rewrite(rewrite);
    }

    /// Reads `subject` as the value that was meant, which must pass the rules of this place.
    #[inline(never)]
    pub(super) fn feed_leniently(
        self,
        lenient: Lenient,
        subject: Subject<'a>,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        let meant = match (lenient, subject) {
            (Lenient::QuotedNumber, Subject::Str(digits)) if is_number(digits) => {
                self.note_leniency(|| Rewrite::Meant(digits.parse().unwrap_or_default()));
                return text::read_document(digits.as_bytes(), self, sink);
            }
            (Lenient::NullList, Subject::Null) => Some(Value::Array(Vec::new())),
            (Lenient::NullMap, Subject::Null) => Some(Value::Object(serde_json::Map::new())),
            (Lenient::NaiveTimestamp, Subject::Str(time)) => as_utc(time).map(Value::String),
            _ => None,
        };
        if let Some(meant) = &meant {
            self.note_leniency(|| Rewrite::Meant(meant.clone()));
        }
        let meant = meant.as_ref().map(Tree::of);
        let subject = meant.as_ref().map_or(subject, |meant| meant.root().subject());
        rules::check(self.rules, subject)?;
        sink.fill(Input { token: Token::Ready(subject), context: self })
    }
}

/// Whether the text is one JSON number, with no space around it.
pub(super) fn is_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9'] | [b'-' | b'0'..=b'9', .., b'0'..=b'9'])
        && serde_json::from_slice::<IgnoredAny>(text.as_bytes()).is_ok()
}

/// The number that a string spells, if it spells one.
pub(super) fn unquoted(subject: Subject<'_>) -> Option<Subject<'static>> {
    let Subject::Str(text) = subject else { return None };
    let number = Some(text).filter(|text| is_number(text))?.parse().ok()?;
    Some(Subject::Number(Number::of(&number)))
}

fn as_utc(time: &str) -> Option<String> {
    let has_offset = time.ends_with(['Z', 'z']) || time.get(10..)?.contains(['+', '-']);
    (!has_offset).then(|| format!("{time}Z")).filter(|time| time.parse::<Timestamp>().is_ok())
}

impl Input<'_> {
    /// The error for a value that is not a number.
    #[cold]
    pub(crate) fn not_a_number(&self, expected: &str) -> Error {
        match self.token {
            Token::Ready(Subject::Str(text)) if is_number(text) => rules::in_quotes(BrokenRule::Type, expected),
            _ => self.wrong_type(expected),
        }
    }
}

#[cold]
pub(super) fn null_collection(expected: &str) -> Error {
    Error::wrong_type(format_args!(r#"{expected} (`accept = ["null-collections"]` reads null as an empty one)"#), true)
}

/// Adds the remedy to the error for a timestamp, if it lacks only its offset.
#[cold]
pub(super) fn with_naive_remedy(time: &str, error: Error) -> Error {
    let remedy = r#"`accept = ["naive-timestamps-as-utc"]` reads one without as UTC"#;
    as_utc(time)
        .map(|_| Error::new(BrokenRule::Format, format_args!("{} ({remedy})", error.expected())))
        .unwrap_or(error)
}
