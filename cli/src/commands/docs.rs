use std::path::PathBuf;

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::files::shown;

use crate::findings::{self, counted};
use crate::output::{self, Failure, Verdict};
use crate::output_folder::Update;
use crate::pact::{self, Pacts};
use crate::paths::resolved;
use crate::site;
use crate::sources::{self, SourceArguments, canonical};
use crate::wire::Convention;

const MANIFEST: &str = "contracts-site.txt";
/// The search for contracts passes over a folder that has this file.
const GENERATED_MARK: (&str, &str) = ("CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");

/// Writes a catalogue of the events as a static site
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts docs --out site
  contracts docs --out site --title 'Acme events' --pacts pacts
  contracts docs --out site --check

Open the site from disk, or put it on any web server. The command replaces only files that it wrote.")]
pub struct Arguments {
    /// The folder to write the site to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write nothing, and exit with 1 if the site is out of date
    #[arg(long)]
    check: bool,
    /// The name at the top of every page
    #[arg(long, default_value = "Event catalogue")]
    title: String,
    /// A pact file or a folder of them, to show who reads what (repeatable) [default: `pacts` in contracts.toml]
    #[arg(long, value_name = "PATH")]
    pacts: Vec<PathBuf>,
    /// The wire convention of the sample messages [default: `wire` in contracts.toml, or else the bare payload]
    #[arg(long, value_enum)]
    wire: Option<Convention>,
    #[command(flatten)]
    sources: SourceArguments,
}

pub fn run(Arguments { out, check, title, pacts, wire, sources }: Arguments) -> Result<Verdict, Failure> {
    let mut project = sources::load(sources.settings())?;
    let sources = project.settings.sources.iter().map(|source| canonical(source)).collect::<Result<Vec<_>, _>>()?;
    let folder = resolved(&out)?;
    let is_among_sources = sources.iter().any(|source| folder.starts_with(source));
    // A source may lie inside the site's folder, but the site's schemas must never be read as contracts.
    let is_read_here =
        |path: &PathBuf| path.starts_with(folder.join("schemas")) || (is_among_sources && path.starts_with(&folder));
    if sources.contains(&folder)
        || sources.contains(&folder.join("schemas"))
        || project.paths().iter().any(is_read_here)
    {
        let error =
            Diagnostic::error(format!("the contracts are read from `{}`, where the site would be", shown(&out)));
        return Err(error.help("give the site a folder of its own").into());
    }
    let pacts = Pacts::load(&if pacts.is_empty() { pact::configured_paths(&project)? } else { pacts })?;
    let (usages, unknown) = pact::usages(&project, &pacts)?;
    anstream::eprint!("{}", findings::text(&Vec::from_iter(&unknown)));
    let wire = wire.or(Convention::of(&project)?);
    let mut files = site::build(&mut project, &usages, &title, wire)?;
    files.extend(is_among_sources.then(|| (GENERATED_MARK.0.to_owned(), GENERATED_MARK.1.to_owned())));

    let site = Update::replacing(&out, MANIFEST, &files)?;
    if !check {
        if let Some(path) = site.users_file() {
            let error = Diagnostic::error(format!(
                "`{}` is in the way: this command did not write it, or it was edited",
                shown(&path)
            ));
            return Err(error.help("move it away, or choose another `--out`").into());
        }
        site.write()?;
        let (contracts, front) = (counted(project.model.contracts.len(), "contract"), shown(&out.join("index.html")));
        return output::print(&format!("{contracts} in the catalogue at {front}\n")).map(|()| Verdict::Fine);
    }
    let stale = site.stale();
    let Some(first) = stale.first() else { return Ok(Verdict::Fine) };
    let message = format!("`{}` is stale in {}, such as `{first}`", shown(&out), counted(stale.len(), "file"));
    output::report(&Diagnostic::error(message).help("run the same command without `--check`").into());
    Ok(Verdict::Findings)
}
