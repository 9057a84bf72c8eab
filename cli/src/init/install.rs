//! How CI installs the command: from where the project takes the runtime, so that the two agree.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::paths::slashed;

/// The arguments of `cargo install`, to be run at `root`. `None` if CI could not reach the source.
pub fn arguments(folder: &Path, root: &Path) -> Option<String> {
    let metadata = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
    let metadata = Command::new("cargo").current_dir(folder).args(metadata).output().ok()?;
    let metadata: Value = serde_json::from_slice(&metadata.stdout).ok()?;
    let dependencies = metadata["packages"].as_array()?.iter().filter_map(|package| package["dependencies"].as_array());
    let runtime = dependencies.flatten().find(|dependency| dependency["name"] == "event-contracts")?;

    let source = runtime["source"].as_str().unwrap_or_default();
    let words = if let Some(path) = runtime["path"].as_str() {
        let command = Path::new(path).canonicalize().ok()?.with_file_name("cli");
        vec!["--path".to_owned(), slashed(command.strip_prefix(root).ok()?)]
    } else if let Some(url) = source.strip_prefix("git+") {
        // The query is `rev=…`, `tag=…` or `branch=…`.
        let (url, query) = url.split_once('?').map_or((url, None), |(url, query)| (url, Some(query)));
        let pin = query.map(|query| format!("--{}", query.replace("%2F", "/")));
        ["--git", url].map(str::to_owned).into_iter().chain(pin).chain([COMMAND.to_owned()]).collect()
    } else if runtime["registry"].is_null() {
        vec![format!("{COMMAND}@^{}", env!("CARGO_PKG_VERSION"))]
    } else {
        return None;
    };
    // Anything else would have to be quoted for the shell, for YAML and for the CI's own templates.
    let is_plain = |word: &String| word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:@=^+~".contains(c));
    words.iter().all(is_plain).then(|| words.join(" "))
}

pub const COMMAND: &str = "event-contracts-cli";
