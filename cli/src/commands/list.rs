use std::path::Path;

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::{Span, shown};
use event_contracts_codegen::input::guess::files::{SHARED_PARTS, SHARED_TYPE};

use event_contracts_codegen::model::routing::text_of;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::rust::names::Names;
use serde_json::{Value, json};

use crate::output::{self, Failure, Format, Verdict};
use crate::sources::{self, SourceArguments};

/// Lists the contracts with their Rust types
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts list
  contracts list schemas --passed-over
  contracts list --format json

If a file is broken, the command reports it, lists the other contracts, and exits with 1.")]
pub struct Arguments {
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Instead of contracts, list the files that generate no type, with the reason
    #[arg(long)]
    passed_over: bool,
    #[command(flatten)]
    sources: SourceArguments,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let project = sources::load_the_rest(arguments.sources.settings())?;
    let names = project.names();
    let is_sound = project.left_out.is_none() && names.is_ok();
    let names = names.unwrap_or_else(|failure| {
        output::report(&failure.error);
        Names::with_mistakes(&project.model).0
    });
    let file = |span: Span| &project.files().file(span.file).shown;
    let (rows, columns): (Vec<_>, &[_]) = if arguments.passed_over {
        let others = project.catalog.passed_over.iter();
        let others =
            others.map(|(path, reason)| json!({"file": shown(path), "reason": explained(&project, path, reason)}));
        let older = project
            .catalog
            .superseded
            .iter()
            .map(|entry| json!({"file": file(entry.declaration.span), "reason": format!("an older version of {}", entry.routing.id)}));
        let excluded =
            project.catalog.excluded.iter().map(|path| json!({"file": shown(path), "reason": "it matches `exclude`"}));
        (others.chain(older).chain(excluded).collect(), &["file", "reason"])
    } else {
        let rows = project.model.contracts.iter().map(|contract| {
            let routing = &contract.routing;
            json!({
                "id": routing.id,
                "name": routing.name.value,
                "version": routing.version.value.to_string(),
                "rust_path": names.public_path(contract),
                "file": file(contract.declaration.span),
                "type": text_of(&routing.wire_type),
                "other_types": Vec::from_iter(routing.other_types.iter().map(|other| &other.value)),
                "topic": text_of(&routing.topic),
                "partition_key": text_of(&routing.partition_key),
                "deprecated": project.model[contract.payload.root].notes.deprecated,
            })
        });
        (rows.collect(), &["id", "version", "rust_path", "file"])
    };
    output::print(&match arguments.format {
        Format::Json => format!("{:#}\n", Value::Array(rows)),
        Format::Text => output::table(&rows, columns),
    })?;
    if !arguments.passed_over {
        sources::possible_events(&project).for_each(|hint| output::report(&Diagnostic::warning(hint).into()));
    }
    Ok(if is_sound { Verdict::Fine } else { Verdict::Findings })
}

fn explained(project: &Project, path: &Path, reason: &str) -> String {
    match reason {
        SHARED_TYPE | SHARED_PARTS => {
            format!("{reason}; the table {} makes it an event", sources::table_for(project, path))
        }
        _ => reason.to_owned(),
    }
}
