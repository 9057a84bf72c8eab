use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use event_contracts::registry::Registry;
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::{Contract, JsonType, Kind, Model, Type};
use event_contracts_codegen::project::Project;
use event_contracts_codegen::select;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::output::{self, Failure, Format, Verdict, failure, one_line};
use crate::registry;
use crate::sources::{self, SourceOptions};
use crate::unsupported::VALIDATE;
use crate::validate::messages;
use crate::validate::report::Report;
use crate::validate::validator::{InputForm, Outcome, Validator};
use crate::wire::Convention;

const STANDARD_INPUT: &str = "-";

/// Checks messages against the contracts, and counts them by type and version
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts validate --as orders.order-placed.v2 order.json
  contracts validate --wire envelope --quiet yesterday.jsonl
  kcat -C -e -J -b localhost -t orders | contracts validate --wire headers

Exits with 1 if any message is invalid. An unknown type or major version is not a failure,
unless a broken contract file was skipped.")]
pub struct Arguments {
    /// Files of JSON Lines, JSON documents or an array of messages. With --as, a file can also be one Avro datum.
    /// Use - for standard input
    #[arg(value_name = "FILE", default_value = STANDARD_INPUT)]
    files: Vec<PathBuf>,
    /// The wire convention of the messages [default: `wire` in contracts.toml]
    #[arg(long, value_enum)]
    wire: Option<Convention>,
    /// Read bare payloads of this contract. With --wire, read only this contract or event
    #[arg(long = "as", value_name = "ID")]
    named: Option<String>,
    /// Read each message as {"topic", "headers", "payload"}. --wire headers implies this, unless you give --as
    #[arg(long)]
    records: bool,
    /// If a record names no contract, look up its schema id in this schema registry
    #[arg(long, value_name = "URL")]
    registry: Option<String>,
    /// Also reject unlisted enum values and forbidden fields, and check declared headers. Use it to test a producer
    #[arg(long)]
    strict: bool,
    /// List only the unknown and the invalid messages
    #[arg(long, short)]
    quiet: bool,
    /// `json` prints JSON Lines: an object for each message, then one with the counts
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    sources: SourceOptions,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let project = sources::load_the_rest(arguments.sources.settings())?;
    let mut form = form(&arguments, &project)?;
    let open_registry = |url| Registry::new(registry::config(&project, Some(url))?).map_err(registry::failed);
    let registry = arguments.registry.as_deref().map(open_registry).transpose()?;
    if let Some(registry) = &registry {
        form.for_bare_avro = form.for_bare_avro.with_schema_ids(registry.ids());
        form.wire = form.wire.map(|wire| wire.with_schema_ids(registry.ids()));
    }
    let (is_partial, mut model) = (project.left_out.is_some(), project.model);
    if arguments.named.is_some() {
        contracts(&arguments, &model, form.wire.is_none())?.into_iter().try_for_each(|own| VALIDATE.refuse(own))?;
    } else {
        VALIDATE.leave_out(&mut model)?;
    }
    let contracts = contracts(&arguments, &model, form.wire.is_none())?;
    let arrays_are_lists = form.wire.is_some() || form.is_record || !may_be_array(&model, contracts[0]);
    let bare_avro = contracts[0].encoding.avro.clone().filter(|_| form.wire.is_none() && !form.is_record);
    let mut validator = Validator::new(&model, contracts, form, arguments.strict);

    let progress = progress_bar(&arguments.files)?;
    let is_watched = io::stdout().is_terminal();
    let output: Box<dyn Write> =
        if is_watched { Box::new(io::stdout()) } else { Box::new(BufWriter::new(io::stdout())) };
    let mut report = Report::new(output, arguments.format, !arguments.quiet);
    let mut written = Ok(());
    for path in &arguments.files {
        let (name, mut is_empty) = (shown(path), true);
        let mut on_message = |line, message: Result<&[u8], String>| {
            is_empty = false;
            if let (Some(registry), Ok(json)) = (&registry, &message) {
                validator.resolve(registry, json).map_err(|cause| io::Error::other(cause.cause().clone()))?;
            }
            let outcome = match message {
                Ok(json) => validator.validate(json),
                Err(cause) => Outcome::unreadable("syntax", format!("well-formed JSON ({cause})")),
            };
            let crosses_bar = is_watched && report.lists(&outcome);
            let mut add = || report.add(&name, line, &outcome);
            written = if crosses_bar { progress.suspend(add) } else { add() };
            written.as_ref().copied().map_err(|cause| cause.kind().into())
        };
        let read = open(path).and_then(|file| match &bare_avro {
            Some(avro) => messages::each_or_datum(progress.wrap_read(file), avro, arrays_are_lists, &mut on_message),
            None => messages::each(progress.wrap_read(file), arrays_are_lists, &mut on_message),
        });
        if written.is_err() {
            break;
        }
        read.map_err(|cause| unreadable(path, &cause))?;
        if is_empty {
            progress.suspend(|| output::report(&Diagnostic::warning(format!("`{name}` has no messages")).into()));
        }
    }
    progress.finish_and_clear();
    output::printed(written.and_then(|()| report.finish()))?;
    // An unknown message may belong to a contract that was left out.
    let has_failed = report.has_invalid() || (is_partial && report.has_unknown());
    Ok(if has_failed { Verdict::Findings } else { Verdict::Fine })
}

fn form(arguments: &Arguments, project: &Project) -> Result<InputForm, Failure> {
    let (stored, is_named) = (Convention::of(project)?, arguments.named.is_some());
    let convention = match (arguments.wire, is_named) {
        (Some(Convention::Headers), true) if !arguments.records => None,
        (given, true) => given,
        // A schema id names the contract, so a record needs no convention for that.
        (None, false) if stored.is_none() && arguments.records && arguments.registry.is_some() => {
            Some(Convention::Headers)
        }
        (given, false) => Some(given.or(stored).ok_or_else(|| {
            Diagnostic::error("nothing says what these messages are")
                .help("name their convention with `--wire`, or as `wire` in `contracts.toml`")
                .help("or, for bare payloads, name their contract with `--as`")
        })?),
    };
    let is_record = arguments.records || convention == Some(Convention::Headers);
    Ok(InputForm {
        wire: convention.map(Convention::wire),
        for_bare_avro: Convention::Headers.wire(),
        is_record,
        is_named,
    })
}

fn contracts<'m>(arguments: &Arguments, model: &'m Model, are_bare: bool) -> Result<Vec<&'m Contract>, Failure> {
    let all = || model.contracts.iter();
    let Some(named) = arguments.named.as_deref() else { return Ok(all().collect()) };
    let exact = all().find(|contract| contract.routing.id == named);
    let event = exact.map_or_else(|| named.to_owned(), |contract| contract.routing.name.value.clone());
    let majors: Vec<_> = all().filter(|contract| contract.routing.name.value == event).collect();
    match (exact, majors.len()) {
        (_, 0) => Err(select::no_match(named, all().map(|contract| contract.routing.id.as_str())).into()),
        // Under `hybrid`, the payload's version picks the major, so all of them are needed.
        (Some(contract), _) if arguments.wire != Some(Convention::Hybrid) => Ok(vec![contract]),
        (None, 2..) if are_bare => {
            let ids: Vec<_> = majors.iter().map(|contract| format!("`{}`", contract.routing.id)).collect();
            Err(Diagnostic::error(format!("`{named}` has several majors"))
                .help(format!("name {}", ids.join(" or ")))
                .into())
        }
        _ => Ok(majors),
    }
}

fn may_be_array(model: &Model, contract: &Contract) -> bool {
    let is_array = |ty: &Type| model.json_type(ty).is_none_or(|own| own == JsonType::Array);
    let root = Type::of(Kind::Named(contract.payload.root));
    model
        .json_type(&root)
        .map_or_else(|| model[contract.payload.root].body.types().into_iter().any(is_array), |_| is_array(&root))
}

/// It draws only on a terminal. It needs the size of each file, so it also reports a missing one early.
fn progress_bar(files: &[PathBuf]) -> Result<ProgressBar, Failure> {
    let mut total = Some(0);
    for path in files {
        let facts = (path.as_os_str() != STANDARD_INPUT).then(|| path.metadata()).transpose();
        let size =
            facts.map_err(|cause| unreadable(path, &cause))?.filter(|facts| facts.is_file()).map(|facts| facts.len());
        total = total.zip(size).map(|(total, size)| total + size);
    }
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes}/{total_bytes}, {eta} left"),
        None => (ProgressBar::new_spinner(), "{spinner} {bytes}"),
    };
    Ok(ProgressStyle::with_template(template)
        .into_iter()
        .fold(bar, ProgressBar::with_style)
        .with_finish(ProgressFinish::AndClear))
}

fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if path.as_os_str() == STANDARD_INPUT { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn shown(path: &Path) -> String {
    if path.as_os_str() == STANDARD_INPUT { "stdin".to_owned() } else { one_line(&path.display().to_string()) }
}

fn unreadable(path: &Path, cause: &io::Error) -> Failure {
    failure(format!("cannot read `{}`: {cause}", shown(path)))
}
