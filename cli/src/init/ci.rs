//! A CI job that runs the gate on each pull request.

use std::path::Path;

use serde_json::Value;

use super::create;
use super::install::{self, COMMAND};
use crate::baseline::Repository;
use crate::output::Failure;
use crate::paths::slashed;
use crate::sources::canonical;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Provider {
    Github,
    Gitlab,
    /// Write no CI file
    None,
}

/// The CI variable that says where to install from, where the project's manifest does not.
const URL_VARIABLE: &str = "EVENT_CONTRACTS_GIT";

/// Writes the job, and gives the steps that are left to the user.
pub fn set_up(folder: &Path, provider: Option<Provider>) -> Result<Vec<String>, Failure> {
    let folder = canonical(folder)?;
    let root = Repository::holding(&folder).map_or_else(|_| folder.clone(), |repository| repository.root);
    let usual = if root.join(".gitlab-ci.yml").exists() { Provider::Gitlab } else { Provider::Github };
    let inner = folder.strip_prefix(&root).map(slashed).unwrap_or_default();
    // Each project of a repository has a job of its own.
    let name = heck::AsKebabCase(format!("contracts {inner}")).to_string();

    let known = install::arguments(&folder, &root);
    let mut steps = Vec::from_iter(known.is_none().then(|| {
        format!("Set the CI variable {URL_VARIABLE} to the git URL of event-contracts, which the job installs from.")
    }));
    let install = known.unwrap_or_else(|| format!("--git \"${URL_VARIABLE}\" {COMMAND}"));
    match provider.unwrap_or(usual) {
        Provider::Github => {
            create(&root.join(format!(".github/workflows/{name}.yml")), &github(&name, &inner, &install))?
        }
        Provider::Gitlab => {
            let file = format!(".gitlab/{name}.yml");
            create(&root.join(&file), &gitlab(&name, &inner, &install))?;
            steps.push(format!("Add `include: [{file}]` to .gitlab-ci.yml."));
        }
        Provider::None => steps = vec!["Run `contracts check` in your CI, in a clone that has its history.".to_owned()],
    }
    Ok(steps)
}

fn github(name: &str, folder: &str, install: &str) -> String {
    let folder = Value::from(folder.replace("${{", "${{ '${{' }}"));
    let variable = format!("        env:\n          {URL_VARIABLE}: ${{{{ vars.{URL_VARIABLE} }}}}\n");
    let variable = if install.contains(URL_VARIABLE) { &variable } else { "" };
    format!(
        "name: {name}
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The check compares with the target branch.
      - run: cargo install --locked --debug {install}
{variable}      - run: contracts check --format github
        working-directory: {folder}
"
    )
}

fn gitlab(name: &str, folder: &str, install: &str) -> String {
    let folder = Value::from(folder.replace('$', "$$"));
    format!(
        r#"{name}:
  image: rust:latest
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # The check compares with the target branch.
    CONTRACTS_FOLDER: {folder}
  script:
    - git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - cargo install --locked --debug {install}
    - cd -- "$CONTRACTS_FOLDER"
    - contracts check
"#
    )
}
