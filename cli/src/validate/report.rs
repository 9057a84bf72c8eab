//! A line for each message, and then the counts.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use event_contracts::Version;
use serde_json::json;

use super::validator::Outcome;
use crate::output::Format;

/// Types and versions come from the messages, so only a limit keeps the counts in constant memory.
const MOST_COUNTS: usize = 10_000;
const LONGEST_TYPE: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Known,
    Unknown,
    Invalid,
    Tombstone,
}

impl Verdict {
    fn word(self) -> &'static str {
        ["known", "unknown", "invalid", "tombstone"][self as usize]
    }
}

/// What messages are counted by.
type Group = (Verdict, Option<Cow<'static, str>>, Option<Version>);

pub struct Report<W> {
    output: W,
    format: Format,
    lists_known: bool,
    counts: BTreeMap<Group, u64>,
}

impl<W: Write> Report<W> {
    pub fn new(output: W, format: Format, lists_known: bool) -> Self {
        Self { output, format, lists_known, counts: BTreeMap::new() }
    }

    pub fn has_invalid(&self) -> bool {
        self.total(Verdict::Invalid) > 0
    }

    pub fn has_unknown(&self) -> bool {
        self.total(Verdict::Unknown) > 0
    }

    fn total(&self, wanted: Verdict) -> u64 {
        self.counts.iter().filter(|((verdict, ..), _)| *verdict == wanted).map(|(_, count)| count).sum()
    }

    pub fn lists(&self, outcome: &Outcome) -> bool {
        self.lists_known || matches!(outcome, Outcome::Unknown { .. } | Outcome::Invalid(_))
    }

    pub fn add(&mut self, file: &str, line: u64, outcome: &Outcome) -> io::Result<()> {
        let group = group(outcome);
        let written = if self.lists(outcome) { self.write_line(file, line, outcome, &group) } else { Ok(()) };
        let has_room = self.counts.len() < MOST_COUNTS || self.counts.contains_key(&group);
        *self
            .counts
            .entry(if has_room { group } else { (group.0, Some("(further types)".into()), None) })
            .or_default() += 1;
        written
    }

    fn write_line(&mut self, file: &str, line: u64, outcome: &Outcome, group: &Group) -> io::Result<()> {
        let (output, (verdict, name, version)) = (&mut self.output, group);
        if self.format == Format::Json {
            let version = version.map(|version| version.to_string());
            let mut row =
                json!({"file": file, "line": line, "verdict": verdict.word(), "type": name, "version": version});
            match outcome {
                Outcome::Unknown { reason, .. } => row["reason"] = json!(reason),
                Outcome::Invalid(fault) => {
                    for (key, text) in
                        [("pointer", &fault.pointer), ("rule", &fault.rule), ("expected", &fault.expected)]
                    {
                        row[key] = json!(text);
                    }
                }
                _ => {}
            }
            return writeln!(output, "{row}");
        }
        write!(output, "{file}:{line}: {}", verdict.word())?;
        name.iter().try_for_each(|name| write!(output, " {name}"))?;
        version.iter().try_for_each(|version| write!(output, " {version}"))?;
        match outcome {
            Outcome::Unknown { reason, .. } => writeln!(output, ": {reason}"),
            Outcome::Invalid(fault) => {
                if !fault.pointer.is_empty() {
                    write!(output, ": {}", fault.pointer.escape_debug())?;
                }
                writeln!(output, ": expected {} [{}]", fault.expected, fault.rule)
            }
            _ => writeln!(output),
        }
    }

    pub fn finish(&mut self) -> io::Result<()> {
        let [known, unknown, invalid, tombstones] =
            [Verdict::Known, Verdict::Unknown, Verdict::Invalid, Verdict::Tombstone].map(|verdict| self.total(verdict));
        let rows = self.counts.iter().map(|((verdict, name, version), count)| {
            (count, verdict.word(), name.as_deref(), version.map(|version| version.to_string()))
        });
        if self.format == Format::Json {
            let row = |(count, verdict, name, version)| json!({"verdict": verdict, "type": name, "version": version, "count": count});
            let counts: Vec<_> = rows.map(row).collect();
            let totals = json!({"known": known, "unknown": unknown, "invalid": invalid, "tombstones": tombstones, "counts": counts});
            return writeln!(self.output, "{totals}").and_then(|()| self.output.flush());
        }
        let width = rows.clone().filter_map(|(_, _, name, _)| Some(name?.chars().count())).max().unwrap_or(0);
        writeln!(self.output)?;
        for (count, verdict, name, version) in rows {
            let row =
                format!("{count:>9}  {verdict:9}  {:width$}  {}", name.unwrap_or("-"), version.unwrap_or_default());
            writeln!(self.output, "{}", row.trim_end())?;
        }
        writeln!(self.output, "{known} known, {unknown} unknown, {invalid} invalid")?;
        self.output.flush()
    }
}

fn group(outcome: &Outcome) -> Group {
    match outcome {
        Outcome::Known(id, version) => (Verdict::Known, Some(Cow::Borrowed(*id)), *version),
        Outcome::Unknown { message_type, version, .. } => {
            let shown = message_type.as_ref().map(|text| text.escape_debug().take(LONGEST_TYPE).collect());
            (Verdict::Unknown, shown, *version)
        }
        Outcome::Invalid(fault) => (Verdict::Invalid, fault.contract.map(Cow::Borrowed), None),
        Outcome::Tombstone => (Verdict::Tombstone, None, None),
    }
}
