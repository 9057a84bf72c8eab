//! What `check` and `diff` compare with, and how that side is read.

use std::fs;

use crate::check::{commit, git, repository};
use crate::support::{Folder, Ran, TARGET_VARIABLES};

const PLACED: &str = "contracts/events/orders.placed.v1.yaml";
const TEXT: &str = "properties: {a: {type: string}}";
const NUMBER: &str = "properties: {a: {type: integer}}";
const BY_URL: &str = "properties: {a: {$ref: 'https://example.com/a.yaml'}}";

#[test]
fn the_default_is_the_merge_base_and_not_the_tip_of_main() {
    let folder = repository([(PLACED, "properties: {a: {}}")]);
    git(&folder, "checkout main");
    folder.write(PLACED, "properties: {a: {}, b: {}}");
    commit(&folder);
    git(&folder, "checkout work");
    folder.contracts("check").exits(0);
    folder.contracts("check --against main").exits(1).says("field-removed");
}

#[test]
fn missing_history_is_never_a_pass() {
    let folder = repository([(PLACED, "properties: {a: {}}")]);
    folder.contracts("check --against nowhere").exits(2).says("git fetch");
    folder.contracts("check --against=--output=x").exits(2).says("neither a folder nor a revision");
    folder.write(PLACED, "properties: {b: {}}");
    commit(&folder);
    git(&folder, &format!("clone --depth 1 file://{} shallow", folder.path("").display()));
    for arguments in ["check", "check --against HEAD~1"] {
        Ran::of(folder.command().current_dir(folder.path("shallow")).args(arguments.split(' ')))
            .exits(2)
            .says("fetch-depth: 0");
    }
    git(&folder, "branch --delete main");
    folder.contracts("check").exits(2).says("no branch `main` or `master`");
    Folder::with([(PLACED, "properties: {a: {}}")]).contracts("check").exits(2).says("--against DIR");
}

#[test]
fn the_old_side_is_found_by_its_own_settings() {
    let folder = repository([("readme.txt", "")]);
    folder.write("schemas/a.v1.yaml", "properties: {a: {}}");
    folder.contracts("check schemas").exits(0).says("all are new");
    commit(&folder);
    folder.write("contracts.toml", "sources = ['schemas']");
    folder.write("schemas/a.v1.yaml", "properties: {b: {}}");
    folder.contracts("check --against HEAD").exits(1).says("field-renamed");
    commit(&folder);
    git(&folder, "mv schemas moved");
    folder.write("contracts.toml", "sources = ['moved']");
    folder.contracts("check --against HEAD").exits(0);
    folder.write("moved/a.v1.yaml", "properties: {c: {}}");
    folder.contracts("check --against HEAD").exits(1).says("field-renamed");
    folder.write("moved/a.v1.yaml", "properties: [");
    commit(&folder);
    folder.write("moved/a.v1.yaml", "properties: {c: {}}");
    folder.contracts("check --against HEAD").exits(2).says("--> moved/a.v1.yaml").says("in `HEAD` could not be read");
}

#[test]
fn a_source_that_is_named_by_its_new_path_is_compared_with_its_old_one() {
    let folder =
        repository([("schemas/shop/a.v1.yaml", "properties: {a: {}}"), ("other/shop/a.v1.yaml", "type: string")]);
    git(&folder, "mv schemas moved");
    folder.contracts("check moved").exits(0).says("nothing breaks");
    folder.write("moved/shop/a.v1.yaml", "properties: {b: {}}");
    for path in ["moved", "moved/shop/a.v1.yaml"] {
        folder.contracts(&format!("check {path}")).exits(1).says("field-renamed");
    }
}

#[test]
fn sources_that_move_together_or_change_their_layout_are_each_compared_with_their_own_past() {
    let document = |name: &str, kind: &str| {
        let message = format!("{name}: {{payload: {{properties: {{n: {{type: {kind}}}}}}}}}");
        format!("{{asyncapi: 3.0.0, channels: {{{name}: {{messages: {{{message}}}}}}}}}")
    };
    let (a, b) = (document("a", "string"), document("b", "string"));
    let folder = repository([("a/asyncapi.yaml", &a), ("b/asyncapi.yaml", &b), ("schemas/c.v1.yaml", "type: string")]);
    folder.write("contracts/.keep", "");
    folder.write("svc/.keep", "");
    for moving in ["a b svc", "svc/b/asyncapi.yaml svc/b/asyncapi.yml", "schemas contracts/events"] {
        git(&folder, &format!("mv {moving}"));
    }
    folder.contracts("check svc/a").exits(0).says("nothing breaks");
    folder.write("svc/a/asyncapi.yaml", document("a", "integer"));
    folder.contracts("check svc/a svc/b").exits(1).says("[type-changed]: a.v1");
    folder.write("svc/b/asyncapi.yml", document("b", "integer"));
    folder.contracts("check svc/b").exits(1).says("[type-changed]: b.v1");
    folder.write("contracts/events/c.v1.yaml", "type: integer");
    folder.contracts("check contracts").exits(1).says("[type-changed]: c.v1");
}

#[test]
fn a_submodule_is_read_at_the_revision_too() {
    let inner = repository([("a.v1.yaml", "properties: {a: {}}")]);
    let folder = repository([("readme.txt", "")]);
    git(&folder, &format!("submodule add {} contracts", inner.path("").display()));
    commit(&folder);
    folder.write("contracts/a.v1.yaml", "properties: {b: {}}");
    folder.contracts("check --against HEAD").exits(1).says("field-renamed");
}

#[test]
fn a_folder_to_compare_with_supplies_its_own_referenced_files() {
    let event = "properties: {n: {$ref: 'https://example.com/n.yaml'}}";
    let folder = Folder::with([
        ("contracts.toml", "[ref-urls]\n'https://example.com/' = 'contracts/shared'"),
        (PLACED, event),
        ("contracts/shared/n.yaml", "type: string"),
        ("release/contracts/events/orders.placed.v1.yaml", event),
        ("release/contracts/shared/n.yaml", "type: integer"),
        ("empty/readme.txt", ""),
    ]);
    for against in ["release", "release/contracts"] {
        folder.contracts(&format!("check --against {against}")).exits(1).says("was integer, and is now string");
    }
    std::fs::rename(folder.path("release/contracts"), folder.path("copy")).unwrap();
    folder.contracts("check --against copy").exits(1).says("was integer, and is now string");
    folder.contracts("check --against empty").exits(2).says("no contracts to compare with");
}

#[test]
fn the_branch_that_ci_names_is_the_one_compared_with_or_the_check_fails() {
    let folder = repository([(PLACED, TEXT)]);
    let check = |variable: &str, branch: &str| Ran::of(folder.command().arg("check").env(variable, branch));
    git(&folder, "tag release/2");
    for variable in TARGET_VARIABLES {
        check(variable, "release/2").exits(2).says(variable).says("`release/2`").says("git fetch");
        check(variable, "").exits(0);
    }
    folder.write(PLACED, "properties: {a: {type: string}, b: {}}");
    commit(&folder);
    git(&folder, "update-ref refs/remotes/origin/release/2 HEAD");
    folder.write(PLACED, TEXT);
    check("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/release/2").exits(1).says("field-removed");
    check("CHANGE_TARGET", "main").exits(0);

    folder.contracts("check").exits(0).says("`main`");
    git(&folder, "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/release/2");
    folder.contracts("check").exits(1).says("`origin/release/2`");
    git(&folder, "update-ref -d refs/remotes/origin/release/2");
    folder.contracts("check").exits(2).says("`origin/HEAD` names the branch `release/2`");
}

#[test]
fn each_side_has_its_own_settings_and_both_have_the_flags() {
    let by_url = |version| format!("ref-urls = {{'https://example.com/' = 'vendor/{version}'}}\n");
    let vendored = [("vendor/1/a.yaml", "type: string"), ("vendor/2/a.yaml", "type: integer")];
    let folder = repository([(PLACED, BY_URL), ("contracts.toml", &by_url(1)), vendored[0], vendored[1]]);
    folder.write("contracts.toml", by_url(2));
    folder.contracts("check").exits(1).says("was string, and is now integer");
    folder.contracts("check --ref-url https://example.com/=vendor/2").exits(0);
    folder.write("vendor/2/a.yaml", "type: boolean");
    folder.contracts("check --ref-url https://example.com/=vendor/2").exits(1).says("was integer, and is now boolean");

    for setting in ["wire = 'envelope'", "null-as-absent = true", "keep-unknown-fields = true"] {
        let folder = repository([(PLACED, TEXT), ("contracts.toml", setting)]);
        folder.contracts("check").exits(0);
        folder.write("contracts.toml", "wire = 'headers'");
        folder.contracts("check").exits(1).says("setting-changed");
        fs::remove_file(folder.path("contracts.toml")).unwrap();
        folder.contracts("check --null-as-absent --keep-unknown-fields").exits(setting.contains("wire").into());
    }
}

#[test]
fn editing_the_selection_hides_nothing() {
    let paid = "contracts/events/orders.paid.v1.yaml";
    let folder = repository([(PLACED, TEXT), (paid, TEXT), ("contracts.toml", "select = ['orders.placed.v1']")]);
    folder.write("contracts.toml", "select = ['orders.placed.v1', 'orders.paid.v1']");
    folder.contracts("check").exits(0);
    folder.write(paid, NUMBER);
    folder.contracts("check").exits(1).says("[type-changed]: orders.paid.v1");
    git(&folder, &format!("mv {PLACED} contracts/events/orders.placed.v2.yaml"));
    folder.write("contracts.toml", "select = ['orders.placed.v2']");
    folder.contracts("check").exits(1).says("[contract-removed]: orders.placed.v1");
    folder.contracts("check --select orders.placed.v2").exits(0);
}

#[test]
fn references_may_be_outside_the_repository_or_named_for_the_first_time() {
    let sibling = Folder::with([("a.yaml", "type: string")]);
    let name = sibling.path("").file_name().unwrap().to_str().unwrap().to_owned();
    let folder = repository([(PLACED, BY_URL)]);
    folder.write("contracts.toml", format!("ref-urls = {{'https://example.com/' = '../{name}'}}"));
    folder.contracts("check").exits(0).says("nothing breaks");
    commit(&folder);
    folder.contracts("check --against HEAD").exits(0).says("nothing breaks");

    // An absolute path into the work tree must not give the revision today's file.
    folder.write("contracts.toml", format!("ref-urls = {{'https://example.com/' = {:?}}}", folder.path("vendor")));
    folder.write("vendor/a.yaml", "type: string");
    commit(&folder);
    folder.write("vendor/a.yaml", "type: integer");
    folder.contracts("check --against HEAD").exits(1).says("type-changed");
}

#[test]
fn two_projects_are_each_read_with_their_own_settings() {
    let settings = |more| format!("{more}\nref-urls = {{'https://example.com/' = 'vendor'}}");
    let folder = Folder::with([
        ("old/contracts.toml", &*settings("sources = ['schemas']\nnull-as-absent = true")),
        ("old/schemas/orders.placed.v1.yaml", BY_URL),
        ("old/vendor/a.yaml", "type: string"),
        ("old/vendor/unused.yaml", TEXT),
        ("new/contracts.toml", &settings("")),
        ("new/contracts/events/orders.placed.v1.yaml", BY_URL),
        ("new/vendor/a.yaml", "type: integer"),
    ]);
    let check = Ran::of(folder.command().current_dir(folder.path("new")).args(["check", "--against", "../old"]));
    let diffs = ["diff old new", "diff old/schemas new/contracts", "diff old new/contracts", "diff old/schemas new"];
    for ran in diffs.map(|arguments| folder.contracts(arguments)).into_iter().chain([check]) {
        let ran = ran.exits(1).says("[type-changed]: orders.placed.v1").says("setting-changed");
        assert!(!ran.stdout.contains("[contract-"), "{}", ran.stdout);
    }
}

#[test]
fn what_git_does_not_hold_is_not_new() {
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{:064}\nsize 31\n", 0);
    let paid = "contracts/events/orders.paid.v1.yaml";
    for path in [PLACED, "schemas/orders.placed.v1.yaml"] {
        let folder = repository([(path, &pointer), (paid, TEXT)]);
        fs::remove_file(folder.path(path)).unwrap();
        folder.write(PLACED, TEXT);
        folder.contracts("check").exits(2).says("Git LFS pointer").says(&format!("--> {path}:1:1"));
    }
    let folder = repository([(paid, TEXT), (".gitignore", "*placed*")]);
    folder.write(PLACED, &pointer);
    folder.contracts("check").exits(2).says("Git LFS pointer");
    folder.write(PLACED, TEXT);
    folder.contracts("check").exits(2).says(&format!("git ignores `{PLACED}`"));

    let inner = repository([("a.v1.yaml", TEXT)]);
    let folder = repository([(PLACED, TEXT)]);
    git(&folder, &format!("submodule add {} contracts/theirs", inner.path("").display()));
    commit(&folder);
    git(&folder, "rm contracts/theirs");
    folder.contracts("check --against HEAD").exits(2).says("the submodule `contracts/theirs`");
}

#[test]
fn a_contract_that_moved_is_compared_with_its_past_however_it_moved() {
    let named = |schema: &str| format!("{{x-event: {{name: shop.sold}}, {schema}}}");
    let document =
        format!("{{asyncapi: 3.0.0, components: {{messages: {{m: {{name: shop.sold, payload: {{{TEXT}}}}}}}}}}}");
    let pasts = [
        ("schemas/shop.sold.v1.yaml", TEXT),
        ("api/schemas/shop/sold/v1/schema.yml", TEXT),
        ("shop/sold.v1.yaml", TEXT),
        ("docs/anything.yaml", &named(TEXT)),
        ("docs/asyncapi.yaml", &document),
    ];
    for (path, text) in pasts {
        // The new place may have other contracts already.
        for other in ["readme.txt", PLACED] {
            let folder = repository([(path, text), (other, TEXT)]);
            fs::remove_file(folder.path(path)).unwrap();
            folder.write("contracts/shop/sold.v1.yaml", NUMBER);
            folder.contracts("check").exits(1).says("[type-changed]: shop.sold.v1");
        }
    }
}

#[test]
fn a_move_that_drops_or_renames_a_contract_removes_it() {
    let folder = repository([("schemas/shop.sold.v1.yaml", TEXT), ("schemas/shop.paid.v1.yaml", TEXT)]);
    git(&folder, "mv schemas contracts");
    folder.contracts("check").exits(0).says("nothing breaks");
    fs::remove_file(folder.path("contracts/shop.paid.v1.yaml")).unwrap();
    folder.contracts("check").exits(1).says("[contract-removed]: shop.paid.v1");
    git(&folder, "mv contracts/shop.sold.v1.yaml contracts/store.sold.v1.yaml");
    folder.contracts("check").exits(1).says("[contract-removed]: shop.sold.v1");
}

#[test]
fn a_move_that_changes_every_name_is_still_a_move() {
    let (before, after) = ("properties: {a: {}, b: {}, c: {}}", "properties: {a: {}, b: {}, c: {type: string}}");
    let folder = repository([("schemas/shop.sold.v1.yaml", before)]);
    git(&folder, "rm -r schemas");
    folder.write("contracts/store.purchased.v1.yaml", after);
    folder.contracts("check").exits(1).says("[contract-removed]: shop.sold.v1");
}

#[test]
fn a_project_that_moved_keeps_its_settings() {
    let folder = repository([("shop/contracts.toml", "wire = 'envelope'"), ("shop/contracts/shop.sold.v1.yaml", TEXT)]);
    git(&folder, "mv shop store");
    let check = || Ran::of(folder.command().current_dir(folder.path("store")).arg("check"));
    check().exits(0).says("nothing breaks");
    folder.write("store/contracts.toml", "wire = 'headers'");
    check().exits(1).says("setting-changed");
}

#[test]
fn first_contracts_are_new_whatever_else_the_repository_had() {
    let folder = repository([
        ("config/app.schema.yaml", NUMBER),
        ("config/broken.json", "{"),
        ("fixtures/orders.placed.v1.yaml", NUMBER),
        ("contracts.toml", "sources = ['contracts']"),
    ]);
    git(&folder, "rm -r config");
    folder.write(PLACED, TEXT);
    folder.contracts("check").exits(0).says("all are new").says("contract-added");
}

#[test]
fn what_is_excluded_or_stated_from_outside_is_each_sides_own() {
    let draft = "contracts/drafts/orders.paid.v1.yaml";
    let settings = |topic| format!("exclude = ['contracts/drafts']\n[contracts.'orders.*']\ntopic = '{topic}'");
    let folder = repository([(PLACED, TEXT), (draft, TEXT), ("contracts.toml", &settings("a"))]);
    [PLACED, draft].into_iter().for_each(|path| folder.write(path.replace("contracts", "copy"), TEXT));
    for arguments in ["check", "check --against copy"] {
        folder.contracts(arguments).exits(0).says("nothing breaks");
    }
    folder.write("contracts.toml", settings("b"));
    folder.contracts("check").exits(1).says("topic-changed");
    folder.write("contracts.toml", settings("a").replace("drafts", "events"));
    folder.write("contracts/orders.sent.v1.yaml", TEXT);
    folder.contracts("check").exits(1).says("[contract-removed]: orders.placed.v1");
}
