//! Which commit the work began from, where no revision is named.

use event_contracts_codegen::diagnostic::Diagnostic;

use super::git::{FETCH_HISTORY, Repository, Revision};
use crate::findings::code;
use crate::output::Failure;

/// Where GitHub, GitLab (two), Azure, Bitbucket and Jenkins name the branch that a pull request targets.
const TARGET_VARIABLES: [&str; 6] = [
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "CHANGE_TARGET",
];

/// The merge base with the branch that a pull request targets, or else with the default one.
pub fn merge_base(repository: &Repository) -> Result<Revision, Failure> {
    if repository.commit("HEAD").is_none() {
        return Err(error(
            "there is no commit to compare with yet".into(),
            "commit the contracts, and check after the next edit",
        ));
    }
    let Revision { name, commit: tip } = target(repository)?;
    if repository.is_shallow() {
        return Err(error(
            format!("this is a shallow clone, so the merge base with {name} cannot be known"),
            FETCH_HISTORY,
        ));
    }
    let commit = repository.ask(&["merge-base", "HEAD", &tip]);
    let commit = commit.ok_or_else(|| error(format!("`HEAD` has no history in common with {name}"), "rebase on it"))?;
    Ok(Revision { name: format!("the merge base with {name} ({commit:.8})"), commit })
}

/// A branch that CI or the remote names must be there. Comparing with another could pass a break.
fn target(repository: &Repository) -> Result<Revision, Failure> {
    let Some((branch, namer)) = named_by_ci().or_else(|| named_by_origin(repository)) else {
        let guessed = ["main", "master"].into_iter().find_map(|branch| tip(repository, branch));
        return guessed
            .ok_or_else(|| missing("there is no branch `main` or `master` to compare with".into(), "BRANCH"));
    };
    let message = || format!("`{namer}` names the branch {}, which this clone does not have", code(&branch));
    tip(repository, &branch).ok_or_else(|| missing(message(), &branch))
}

fn named_by_ci() -> Option<(String, &'static str)> {
    TARGET_VARIABLES.into_iter().find_map(|variable| {
        let value = std::env::var_os(variable).filter(|value| !value.is_empty())?.to_string_lossy().into_owned();
        // Azure gives the full name for its own repositories.
        Some((value.strip_prefix("refs/heads/").unwrap_or(&value).to_owned(), variable))
    })
}

fn named_by_origin(repository: &Repository) -> Option<(String, &'static str)> {
    let head = repository.ask(&["symbolic-ref", "refs/remotes/origin/HEAD"])?;
    Some((head.strip_prefix("refs/remotes/origin/")?.to_owned(), "origin/HEAD"))
}

/// The branch as `origin` has it, or else this clone, or else another remote. A tag of that name does not count.
fn tip(repository: &Repository, branch: &str) -> Option<Revision> {
    let remotes = repository.ask(&["remote"]).unwrap_or_default();
    let on = |remote: &str| ("remotes", format!("{remote}/{branch}"));
    [on("origin"), ("heads", branch.to_owned())].into_iter().chain(remotes.lines().map(on)).find_map(|(kind, name)| {
        Some(Revision { commit: repository.commit(&format!("refs/{kind}/{name}"))?, name: code(name) })
    })
}

fn missing(message: String, branch: &str) -> Failure {
    // The advice gets pasted into a shell.
    let is_plain = branch.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let branch = if is_plain { branch } else { "BRANCH" };
    let fetch = format!("fetch it with `git fetch origin refs/heads/{branch}:refs/remotes/origin/{branch}`");
    error(message, &format!("{fetch}; in GitHub Actions, give actions/checkout `fetch-depth: 0`"))
}

fn error(message: String, fix: &str) -> Failure {
    Diagnostic::error(message).help(fix).help("or name the revision with `--against`").into()
}
