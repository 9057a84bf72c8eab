use event_contracts_codegen::names::Layout;
use event_contracts_codegen::source::shown;
use serde_json::{Value, json};

use crate::output::{self, Failure, Verdict};
use crate::sources::{self, SourceArguments};

/// Lists the contracts with their Rust types
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts list
  contracts list schemas --passed-over
  contracts list --format json")]
pub struct Arguments {
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// List the files that make no type instead, and why
    #[arg(long)]
    passed_over: bool,
    #[command(flatten)]
    sources: SourceArguments,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let mut project = sources::load(arguments.sources.settings())?;
    let names = project.names(Layout::Tree)?;
    let file = |entry: &event_contracts_codegen::catalog::Entry| {
        &project.library.sources.file(entry.declaration.span.file).shown
    };
    let (rows, columns): (Vec<_>, &[_]) = if arguments.passed_over {
        let others =
            project.catalog.passed_over.iter().map(|(path, reason)| json!({"file": shown(path), "reason": reason}));
        let older = project
            .catalog
            .superseded
            .iter()
            .map(|entry| json!({"file": file(entry), "reason": format!("an older version of {}", entry.id)}));
        (others.chain(older).collect(), &["file", "reason"])
    } else {
        let rows = project.model.contracts.iter().map(|contract| {
            let entry = &contract.entry;
            json!({
                "id": entry.id,
                "name": entry.naming.name(),
                "version": entry.version.to_string(),
                "rust_path": names.public_path(contract),
                "file": file(entry),
                "type": entry.wire_type,
                "topic": entry.topic,
                "partition_key": entry.partition_key,
                "deprecated": project.model[contract.root].notes.deprecated,
            })
        });
        (rows.collect(), &["id", "version", "rust_path", "file"])
    };
    output::print(&match arguments.format {
        Format::Json => format!("{:#}\n", Value::Array(rows)),
        Format::Text => table(&rows, columns),
    })?;
    Ok(Verdict::Fine)
}

fn table(rows: &[Value], columns: &[&str]) -> String {
    let cell = |row: &Value, column: &str| row[column].as_str().unwrap_or_default().replace(char::is_control, " ");
    let widths: Vec<_> = columns
        .iter()
        .map(|column| rows.iter().map(|row| cell(row, column).chars().count()).max().unwrap_or(0))
        .collect();
    let line = |row: &Value| {
        columns.iter().zip(&widths).map(|(column, width)| format!("{:width$}  ", cell(row, column))).collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}
