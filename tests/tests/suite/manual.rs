//! Follows the README and the tutorial, and runs the commands that the other pages show.
//!
//! There, a block belongs to the last path in the text before it. A `diff` block edits that
//! file and any other block replaces it. In a `console` block, the lines after a command are parts of its output.

use std::fs;
use std::path::Path;

use test_registry::{Server, TestRegistry};

use crate::support::{Folder, Ran, repository};

fn pages() -> impl Iterator<Item = String> {
    let files = fs::read_dir(repository().join("docs")).unwrap();
    files.map(|page| format!("docs/{}", page.unwrap().file_name().display())).filter(|page| page.ends_with(".md"))
}

/// Each fenced block of a page, as the text before it, its language and its lines.
fn blocks(page: &str) -> Vec<(String, String, String)> {
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let pieces: Vec<_> = text.split("```").collect();
    let block =
        |pair: &[&str]| pair[1].split_once('\n').map(|(language, body)| (pair[0].into(), language.into(), body.into()));
    pieces.chunks_exact(2).filter_map(block).collect()
}

/// Runs a line in a shell that has `contracts`.
fn shell(folder: &Folder, line: &str) -> Ran {
    let mut shell = folder.tool("sh");
    shell.arg("-c").arg(format!("contracts() {{ \"$CONTRACTS\" \"$@\"; }}; {line}"));
    shell.env("CONTRACTS", folder.command().get_program()).env("EVENT_CONTRACTS", repository());
    for role in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
    }
    Ran::of(shell.env("GIT_CONFIG_GLOBAL", "/dev/null").env_remove("GITHUB_BASE_REF"))
}

fn apply(diff: &str, mut text: String) -> String {
    for change in format!("\n{diff}").split("\n-").skip(1) {
        let (old, new) = change.split_once('\n').unwrap();
        assert!(text.contains(old), "no `{old}` in\n{text}");
        text = text.replace(old, &new.lines().map(|line| &line[1..]).collect::<Vec<_>>().join("\n"));
    }
    text
}

/// Runs the commands of a `console` block. One that shows a finding may exit with 1.
fn run_console(folder: &Folder, block: &str) {
    for step in format!("\n{block}").split("\n$ ").skip(1) {
        let mut lines = step.lines();
        let ran = shell(folder, lines.next().unwrap());
        let shows_findings = ran.code == 1 && ["major[", ": invalid "].iter().any(|finding| step.contains(finding));
        lines.fold(ran.exits(shows_findings.into()), Ran::says);
    }
}

fn follow(blocks: impl IntoIterator<Item = (String, String, String)>) -> Folder {
    // With the repository's versions, the build needs no network.
    let folder = Folder::with([("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap())]);
    for (before, language, body) in blocks {
        let path = || {
            before.split('`').skip(1).step_by(2).filter(|code| Path::new(code).extension().is_some()).last().unwrap()
        };
        match language.as_str() {
            "console" => run_console(&folder, &body),
            "diff" => folder.write(path(), apply(&body, folder.read(path()))),
            _ => folder.write(path(), body),
        }
    }
    folder
}

#[test]
fn the_quick_start_runs_as_written() {
    let is_step = |(_, language, _): &(_, String, _)| !["sh", "rs", "json"].contains(&language.as_str());
    assert!(follow(blocks("README.md").into_iter().filter(is_step)).path(".github/workflows/contracts.yml").exists());
}

#[test]
fn the_tutorial_runs_as_written() {
    let folder = follow(blocks("docs/tutorial.md"));
    assert!(folder.read("shop-contracts/Cargo.toml").contains("version = \"0.2.0\""));
}

#[test]
fn the_commands_and_settings_of_the_other_pages_work() {
    let folder = Folder::with([
        ("transfers.jsonl", include_str!("../../cases/records/transfers.jsonl")),
        ("contracts.toml", ""),
    ]);
    let start = "cp -R \"$EVENT_CONTRACTS/contracts\" . && git init -q -b main && git add . && git commit -qm start";
    shell(&folder, start).exits(0);
    let (registry, mut commands) = (TestRegistry::start(Server::Confluent), 0);
    for page in pages().filter(|page| page != "docs/tutorial.md") {
        for (_, language, body) in blocks(&page) {
            if language == "toml" && !body.contains("version =") && !body.contains("dependencies]") {
                folder.write("contracts.toml", &body);
                shell(&folder, "contracts lint").exits(0);
            }
            if language == "console" {
                run_console(&folder, &body);
            }
            let starts = ["contracts ", "- run: contracts "];
            for arguments in
                body.lines().filter_map(|line| starts.iter().find_map(|start| line.trim().strip_prefix(start)))
            {
                shell(&folder, &format!("export CONTRACTS_REGISTRY_URL={}; contracts {arguments}", registry.url))
                    .exits(0);
                commands += 1;
            }
        }
        folder.write("contracts.toml", "");
    }
    assert!(commands >= 5, "only {commands} commands were found");
}

#[test]
fn links_between_pages_lead_somewhere() {
    let others = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(String::from);
    for page in pages().chain(others).map(|page| repository().join(page)) {
        let text = fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.starts_with("http") || page.with_file_name(target).exists() || target.is_empty(),
                "{target} in {page:?}"
            );
        }
    }
}

#[test]
fn the_readme_shows_a_real_contract_and_its_real_code() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let folder = Folder::with([("empty", "")]);
    folder.contracts("init").exits(0);
    let generated = folder.contracts("generate").stdout;
    let contract = folder.read("contracts/events/orders.order-placed.v1.json");
    for (wanted, whole) in [("json", contract), ("rs", generated)] {
        let (.., shown) = blocks("README.md").into_iter().find(|(_, language, _)| language == wanted).unwrap();
        assert!(shown.lines().all(|line| words(&whole).contains(words(line).trim_end_matches(','))), "{shown}");
    }
}
