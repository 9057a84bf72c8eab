//! `contracts init`.

use crate::support::{Folder, Ran};

const WORKFLOW: &str = ".github/workflows/contracts.yml";
const SOLD: &str = "required: [id]\nproperties: {id: {type: string}}";

fn crate_with(dependency: &str) -> Folder {
    let manifest = format!("[package]\nname = 'shop'\n[workspace]\n[dependencies]\nevent-contracts = {dependency}");
    Folder::with([("Cargo.toml", manifest.as_str()), ("src/lib.rs", "")])
}

#[test]
fn an_empty_folder_gets_a_contract_with_nothing_to_mend() {
    let folder = crate_with("'0.2'");
    folder.contracts("init").exits(0).says("wrote contracts.toml");
    folder.contracts("list").exits(0).says("orders::OrderPlacedV1");
    let linted = folder.contracts("lint").exits(0);
    assert!(!(linted.stdout + &linted.stderr).contains("warning["));
    assert!(folder.read("contracts.toml").contains("\nwire = \"headers\""));
}

#[test]
fn schemas_that_are_there_are_adopted_and_nothing_is_overwritten() {
    let folder = Folder::with([("schemas/shop.sold.v1.yaml", SOLD), ("events/notes.txt", ""), (WORKFLOW, "mine")]);
    folder.contracts("init").exits(0).says("kept  .github");
    let settings = folder.read("contracts.toml");
    assert!(settings.contains("sources = [\"schemas\"]") && !folder.path("contracts").exists());

    folder.write("schemas/draft.json", "{");
    folder.contracts("init --wire envelope").exits(1).says("draft.json").says("`exclude`");
    folder.contracts("init events").exits(2).says("add the path to `sources`");
    assert_eq!([folder.read("contracts.toml"), folder.read(WORKFLOW)], [settings, "mine".to_owned()]);
}

#[test]
fn a_path_that_holds_no_contract_leaves_no_file() {
    let folder = Folder::with([("theirs/a \"b\"/shop.sold.v1.yaml", SOLD)]);
    folder.contracts("init thiers").exits(2).says("thiers");
    assert!(!folder.path("contracts.toml").exists() && !folder.path(".github").exists());
    Ran::of(folder.command().arg("init").arg(folder.path("theirs/a \"b\""))).exits(0);
    folder.contracts("list").exits(0).says("shop.sold.v1");
}

#[test]
fn the_job_installs_the_command_from_where_the_runtime_comes() {
    let unknown = "--git \"$EVENT_CONTRACTS_GIT\" event-contracts-cli\n";
    for (dependency, arguments) in [
        ("'0.2'", " event-contracts-cli@^0.2."),
        ("{ git = 'https://example.com/a.git', tag = 'v2' }", "--git https://example.com/a.git --tag=v2 event-"),
        ("{ git = 'https://example.com/a;b' }", unknown),
        ("{ path = '../elsewhere/runtime' }", unknown),
    ] {
        let folder = crate_with(dependency);
        let printed = folder.contracts("init").exits(0).stdout;
        assert!(folder.read(WORKFLOW).contains(arguments), "{}", folder.read(WORKFLOW));
        assert_eq!(printed.contains("Set the CI variable"), arguments == unknown);
    }
}

#[test]
fn a_project_inside_a_repository_gets_a_job_at_its_root() {
    let folder = Folder::with([(".gitlab-ci.yml", ""), ("apps/$shop/a", ""), ("contracts/shop.sold.v1.yaml", SOLD)]);
    Ran::of(folder.tool("git").args(["init", "--quiet"])).exits(0);
    Ran::of(folder.command().current_dir(folder.path("apps/$shop")).arg("init")).exits(0).says("to .gitlab-ci.yml");
    folder.contracts("check").exits(2).says("no commit to compare with yet");
    assert!(folder.read(".gitlab/contracts-apps-shop.yml").contains("CONTRACTS_FOLDER: \"apps/$$shop\""));
    assert!(folder.read("apps/$shop/contracts.toml").contains("[\"../../contracts\"]"));
}

#[test]
fn a_repository_of_schemas_is_adopted_whole() {
    let folder = Folder::with([
        ("Stock.json", r#"{"properties": {"id": {}}}"#),
        ("sold.yaml", "properties: {a: {$ref: Stock.json}}"),
    ]);
    folder.contracts("init").exits(0);
    folder.contracts("list --passed-over").exits(0).says(r#"`[contracts."stock"]` makes it an event"#);
    folder.write("contracts.toml", folder.read("contracts.toml") + "[contracts.stock]");
    folder.contracts("list").exits(0).says("stock.v1");
}

#[test]
fn a_file_that_may_be_an_event_is_named_until_a_table_settles_it() {
    let folder = Folder::with([
        ("schemas/run.yaml", "{properties: {id: {}}, $defs: {Base: {properties: {by: {}}}}}"),
        ("schemas/facet.yaml", "allOf: [{$ref: 'run.yaml#/$defs/Base'}]"),
    ]);
    let hint = r#"If it is an event, add `[contracts."run"]`"#;
    folder.contracts("init").exits(0).says(hint);
    folder.contracts("list").exits(0).says(hint);
    folder.write("contracts.toml", "sources = ['schemas']\n[contracts.run]");
    assert_eq!(folder.contracts("list").exits(0).says("run.v1").stderr, "");
    folder.contracts("diff . .").exits(0).says("0 changes");
}
