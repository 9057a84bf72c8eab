//! `contracts package`: what it writes, which version it gives, and what it leaves alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::support::{Folder, Ran, repository};

const SETTINGS: &str =
    "[package]\nname = 'shop-contracts'\nout = 'out'\ndescription = 'Shop events'\nlicense = 'MIT'\n";
const PLACED: &str = "contracts/events/orders.placed.v1.json";
const SCHEMA: &str = r##"{"type": "object", "description": "Placed.", "required": ["id"],
    "properties": {"id": {"type": "string"}, "to": {"$ref": "../shared/address.json"}}}"##;
const OBJECT: &str = r#"{"type": "object", "properties": {"city": {"type": "string"}}}"#;

fn shop() -> Folder {
    Folder::with([("contracts.toml", SETTINGS), (PLACED, SCHEMA), ("contracts/shared/address.json", OBJECT)])
}

fn released(version: &str) -> Folder {
    let folder = shop();
    folder.contracts(&format!("package --min-version {version}")).exits(0);
    folder
}

pub fn edit(folder: &Folder, path: &str, old: &str, new: &str) {
    let text = folder.read(path);
    assert!(text.contains(old), "no `{old}` in {text}");
    folder.write(path, text.replacen(old, new, 1));
}

/// Every file under a folder, by its path from there.
pub fn tree(top: &Path) -> BTreeMap<PathBuf, String> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                drop(files.insert(path.strip_prefix(top).unwrap().to_owned(), fs::read_to_string(&path).unwrap()))
            }
        }
    }
    files
}

fn schemas(folder: &Folder) -> Vec<String> {
    tree(&folder.path("out/schemas")).into_keys().map(|path| path.display().to_string()).collect()
}

fn waiver(rule: &str) -> String {
    format!("[[waivers]]\nrule = '{rule}'\ncontract = '*'\nreason = 'Agreed with every consumer'\n")
}

fn add_field(folder: &Folder, name: &str) {
    edit(folder, PLACED, r#""properties": {"#, &format!(r#""properties": {{"{name}": {{"type": "string"}}, "#));
}

/// Runs a command that must leave the package as it is.
#[track_caller]
fn changing_nothing(folder: &Folder, arguments: &str) -> Ran {
    let before = tree(&folder.path("out"));
    let ran = folder.contracts(arguments);
    assert_eq!(tree(&folder.path("out")), before);
    ran
}

#[test]
fn a_second_run_changes_nothing_and_check_tells_what_is_stale() {
    let folder = shop();
    folder.contracts("package --check").exits(1).says("missing");
    assert!(!folder.path("out").exists());
    assert_eq!(folder.contracts("package").exits(0).says("shop-contracts 0.1.0").stderr, "");
    changing_nothing(&folder, "package").exits(0).says("up to date");
    for (path, text) in tree(&folder.path("")) {
        folder.write(path, text.replace('\n', "\r\n"));
    }
    changing_nothing(&folder, "package --check").exits(0);
    add_field(&folder, "note");
    changing_nothing(&folder, "package --check").exits(1).says("it would be shop-contracts 0.1.1");
    folder.contracts("package").exits(0);
    changing_nothing(&folder, "package --check").exits(0);
}

#[test]
fn the_version_follows_from_the_change() {
    type Change = fn(&Folder);
    let changes: [(Change, [&str; 2], &str); 7] = [
        (
            |folder| edit(folder, PLACED, "Placed.", "An order was placed."),
            ["1.2.4", "0.2.4"],
            "documented differently",
        ),
        (|folder| edit(folder, "contracts.toml", "MIT", "ISC"), ["1.2.4", "0.2.4"], "metadata"),
        (|folder| add_field(folder, "note"), ["1.3.0", "0.2.4"], "`/note`"),
        (
            |folder| folder.write("contracts/events/orders.placed.v2.json", OBJECT),
            ["1.3.0", "0.2.4"],
            "orders.placed.v2",
        ),
        (|folder| edit(folder, "contracts.toml", "[", "derives = ['Eq']\n["), ["1.3.0", "0.2.4"], "Rust API grew"),
        (
            |folder| {
                fs::rename(folder.path(PLACED), folder.path("contracts/events/orders.placed.v2.json")).unwrap();
                folder.write("contracts.toml", SETTINGS.to_owned() + &waiver("contract-removed"));
            },
            ["2.0.0", "0.3.0"],
            "the contract was removed",
        ),
        (
            |folder| {
                fs::rename(folder.path("contracts/shared/address.json"), folder.path("contracts/shared/place.json"))
                    .unwrap();
                edit(folder, PLACED, "address", "place");
            },
            ["2.0.0", "0.3.0"],
            "`shared::Address` is gone",
        ),
    ];
    for (change, versions, note) in changes {
        for (before, after) in ["1.2.3", "0.2.3"].into_iter().zip(versions) {
            let folder = released(before);
            change(&folder);
            folder.contracts("package").exits(0);
            assert!(folder.read("out/Cargo.toml").contains(&format!("version = \"{after}\"\n")), "{note}: not {after}");
            let changelog = folder.read("out/CHANGELOG.md");
            let (entry, _) = changelog.split_once(&format!("\n\n## {before}\n")).unwrap();
            assert!(
                entry.starts_with(&format!("# Changelog\n\n## {after}\n\n")) && entry.contains(note),
                "{changelog}"
            );
            changing_nothing(&folder, "package").exits(0);
        }
    }
}

#[test]
fn a_breaking_edit_is_refused_unless_it_is_waived() {
    let folder = released("1.0.0");
    edit(&folder, PLACED, r#""required": ["id"]"#, r#""required": ["id", "to"]"#);
    let ran = changing_nothing(&folder, "package").exits(1).says("orders.placed.v1").says("nothing was written");
    let rule = ran.stdout.split(['[', ']']).nth(1).unwrap();
    folder.write("contracts.toml", SETTINGS.to_owned() + &waiver(rule));
    folder.contracts("package").exits(0).says("2.0.0");
}

#[test]
fn against_a_release_many_edits_make_one_version() {
    let folder = released("1.0.0");
    tree(&folder.path("out")).into_iter().for_each(|(path, text)| folder.write(Path::new("last").join(path), text));
    for field in ["note", "gift"] {
        add_field(&folder, field);
        folder.contracts("package --against last").exits(0).says("1.1.0");
        changing_nothing(&folder, "package --against last --check").exits(0);
    }
    let changelog = folder.read("out/CHANGELOG.md");
    assert_eq!(["## 1.1.0", "`/note`", "`/gift`"].map(|text| changelog.matches(text).count()), [1; 3], "{changelog}");
    folder.write(PLACED, SCHEMA);
    folder.contracts("package --against last").exits(0);
    assert_eq!(tree(&folder.path("out")), tree(&folder.path("last")));
    folder.contracts("package --against contracts").exits(2).says("there is no `contracts-package.json`");
}

#[test]
fn the_owner_may_set_the_version_add_tables_and_write_in_the_changelog() {
    let folder = released("0.1.0");
    edit(&folder, "out/Cargo.toml", "version = \"0.1.0\"", "version = \"3.0.0\"");
    folder.write("out/Cargo.toml", folder.read("out/Cargo.toml") + "[workspace]\n");
    edit(&folder, "out/CHANGELOG.md", "The first release", "Our very first release");
    changing_nothing(&folder, "package --check").exits(0);
    add_field(&folder, "note");
    folder.contracts("package").exits(0).says("3.1.0");
    assert!(folder.read("out/Cargo.toml").ends_with("\n[workspace]\n"));
    assert!(folder.read("out/CHANGELOG.md").contains("Our very first release"));
}

#[test]
fn only_its_own_files_are_replaced_or_deleted() {
    let folder = shop();
    folder.write("out/README.md", "Mine");
    changing_nothing(&folder, "package").exits(2).says("`out/README.md` is in the way");
    fs::rename(folder.path("out/README.md"), folder.path("out/NOTES.md")).unwrap();
    folder.write("contracts/events/stock.counted.v1.json", OBJECT.replacen('{', r#"{"deprecated": true, "#, 1));
    folder.contracts("package").exits(0);

    folder.write("out/src/mine.rs", "");
    fs::remove_file(folder.path("contracts/events/stock.counted.v1.json")).unwrap();
    let test = "out/tests/wire/stock_counted_v1.json";
    let written = folder.read(test);
    folder.write(test, "[]");
    changing_nothing(&folder, "package").exits(2).says("stock_counted_v1.json` was edited");
    folder.write(test, written);
    folder.contracts("package").exits(0);
    assert_eq!(
        ["NOTES.md", "src/mine.rs", "src/stock"].map(|path| folder.path("out").join(path).exists()),
        [true, true, false]
    );

    fs::remove_file(folder.path("out/src/orders/mod.rs")).unwrap();
    folder.contracts("package").exits(0).says("0.2.0");
    assert!(folder.path("out/src/orders/mod.rs").exists());
}

#[test]
fn a_run_that_fails_midway_leaves_the_previous_package_whole() {
    let folder = released("1.0.0");
    folder.write("contracts/events/stock/counted.v1.json", OBJECT);
    // A file where a folder is needed is met only after other files have been replaced.
    folder.write("out/schemas/contracts/events/stock", "");
    changing_nothing(&folder, "package").exits(2).says("nothing was changed");
}

#[test]
fn a_damaged_or_later_record_is_refused() {
    for (old, new, cause) in [
        ("\"format\": 1", "\"format\": 2", "upgrade `contracts`"),
        ("\"README.md\"", "\"../contracts.toml\"", "outside the package"),
        ("\"shop-contracts\"", "\"other\"", "holds the crate `other`"),
        ("{", "", "restore it"),
    ] {
        let folder = released("1.0.0");
        edit(&folder, "out/contracts-package.json", old, new);
        changing_nothing(&folder, "package").exits(2).says(cause);
    }
}

#[test]
fn the_crate_has_only_the_files_that_its_contracts_need() {
    let folder = shop();
    folder.write("contracts/secrets.json", r#"{"token": "t"}"#);
    folder.write("contracts/events/hr.hired.v1.json", OBJECT);
    edit(&folder, PLACED, "\"required\"", r#""examples": [{"id": "1", "$ref": "../secrets.json"}], "required""#);
    folder.contracts("package --select orders.*").exits(0);
    assert_eq!(
        schemas(&folder),
        ["contracts/events/orders.placed.v1.json", "contracts/shared/address.json", "contracts.toml"]
    );
}

#[test]
fn references_of_every_kind_load_again_without_the_originals() {
    let elsewhere = Folder::with([("geo/point.json", OBJECT), ("geo/unused.json", OBJECT)]);
    let references =
        ["https://geo.example/geo/point.json", "urn:shop:card", "../../common/user.json", "linked/tag.json"];
    let fields = references.iter().zip('a'..).map(|(target, name)| format!(r#""{name}": {{"$ref": "{target}"}}"#));
    let schema = format!(r#"{{"type": "object", "properties": {{{}}}}}"#, fields.collect::<Vec<_>>().join(", "));
    let settings =
        format!("ref-roots = ['vendor']\n[ref-urls]\n'https://geo.example/' = {:?}\n{SETTINGS}", elsewhere.path(""));
    let folder = Folder::with([
        ("contracts.toml", &*settings),
        (PLACED, &schema),
        ("vendor/x.json", &OBJECT.replacen('{', r#"{"$id": "urn:shop:card", "#, 1)),
        ("common/user.json", OBJECT),
        ("labels/tag.json", OBJECT),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path("labels"), folder.path("contracts/events/linked")).unwrap();
    #[cfg(not(unix))]
    folder.write("contracts/events/linked/tag.json", OBJECT);
    folder.contracts("package --min-version 1.0.0").exits(0);
    assert_eq!(tree(&folder.path("out/references")).into_keys().collect::<Vec<_>>(), [Path::new("1/geo/point.json")]);
    let disk = elsewhere.path("").file_name().unwrap().to_str().unwrap().to_owned();
    assert!(tree(&folder.path("out")).values().all(|text| !text.contains(&disk)));

    elsewhere.write("geo/point.json", OBJECT.replace("city", "town"));
    changing_nothing(&folder, "package").exits(1).says("`/a/city`");
    elsewhere.write("geo/point.json", OBJECT.replacen('{', r#"{"description": "A point.", "#, 1));
    folder.contracts("package").exits(0).says("1.0.1");
}

#[test]
fn mistakes_and_gaps_in_the_metadata_are_named() {
    let folder = shop();
    folder.write("contracts.toml", "");
    folder.contracts("package --out out").exits(2).says("needs `--name`");
    folder.contracts("package --out out --name 1st").exits(2).says("cannot be the crate's name");
    folder.contracts("package --out contracts/out --name a").exits(2).says("inside `contracts`");
    folder.contracts("package --out out --name a --runtime-path contracts").exits(2).says("does not hold the crate");
    folder.contracts("package --out out --name a --derive ts_rs::TS").exits(2).says("cannot reach `ts_rs`");
    folder
        .contracts("package --out out --name a")
        .exits(0)
        .says("requires a `description`")
        .says("requires a `license`");
    folder.write("contracts.toml", "[package]\nlicence = 'MIT'");
    folder.contracts("package").exits(2).says("contracts.toml:2:1").says("did you mean `license`?");
    folder.write("contracts.toml", "derives = ['ts_rs::TS']\n[package.dependencies]\nts-rs = '11'");
    assert_eq!(folder.contracts("package --out out --name a --publish ours").exits(0).stderr, "");
    assert!(folder.read("out/Cargo.toml").contains("\nts-rs = \"11\"\n"));
    edit(&folder, "contracts.toml", "11", "12");
    folder.contracts("package --out out --name a --publish ours").exits(0).says("a major change");
}

#[test]
fn it_refuses_what_check_refuses_and_takes_the_same_waivers() {
    let stated = |more| format!("{{x-event: {{version: '1.1'}}, properties: {{a: {{}}{more}}}}}");
    let topic = |more| {
        let rang = format!("rang: {{payload: {{required: [tune], properties: {{tune: {{}}{more}}}}}}}");
        let messages = format!("{{lit: {{payload: {{properties: {{lamp: {{}}}}}}}}, {rang}}}");
        format!("{{asyncapi: 3.0.0, channels: {{all: {{address: all, messages: {messages}}}}}}}")
    };
    let (event, minor) = ("contracts/a.b.v1.yaml", "contracts/a.c.v1.1.yaml");
    for (rule, before, after) in [
        ("version-not-raised", (event, stated("")), (event, stated(", b: {}"))),
        ("contract-removed", (event, stated("")), (event, String::new())),
        ("messages-alike", (event, topic("")), (event, topic(", lamp: {}"))),
        ("field-removed", ("contracts/a.c.v1.0.yaml", OBJECT.into()), (minor, "type: object".into())),
        ("setting-changed", ("contracts.toml", "null-as-absent = true\n".into()), ("contracts.toml", String::new())),
    ] {
        let [then, now] = [shop(), shop()];
        for folder in [&then, &now] {
            folder.write("contracts.toml", "");
            folder.write(before.0, &before.1);
        }
        let package = "package --name a --out out --publish ours";
        now.contracts(package).exits(0);
        now.write(after.0, &after.1);
        let check = || Ran::of(now.command().args(["check", "--against"]).arg(then.path("")));
        check().exits(1).says(rule);
        changing_nothing(&now, package).exits(1).says(rule);
        now.write("contracts.toml", waiver(rule));
        check().exits(0);
        now.contracts(package).exits(0);
    }
}

fn stored(name: &str) -> Folder {
    let stored = tree(&repository().join("tests/stored").join(name));
    // Cargo would take a manifest under its own name for a crate of this repository.
    Folder::with(stored.iter().map(|(path, text)| (path.to_str().unwrap().replace(".stored", ""), text)))
}

#[test]
fn a_package_of_the_first_release_opens_with_invalid_avro_that_it_did_not_read() {
    let folder = stored("package-0.1.0-with-avro");
    changing_nothing(&folder, "package").exits(1).says("not-compared");
    let waiver = "[[waivers]]\nrule = 'not-compared'\ncontract = '*'\nreason = 'It was invalid.'";
    folder.write("contracts.toml", folder.read("contracts.toml") + waiver);
    folder.contracts("package").exits(0).says("0.2.0");
}

#[test]
fn a_package_of_the_first_release_is_continued() {
    let folder = stored("package-0.1.0");
    let history = folder.read("out/CHANGELOG.md").replace("# Changelog\n", "");
    let schema = folder.read(PLACED);
    edit(&folder, "vendor/address.json", "string", "integer");
    changing_nothing(&folder, "package").exits(1).says("[type-changed]: orders.placed.v1: `/to/city`");
    edit(&folder, "vendor/address.json", "integer", "string");
    folder.write(PLACED, schema.replacen(r#""id": {"#, r#""gift": {"type": "boolean"}, "id": {"#, 1));
    // The runtime's types are part of the crate's API.
    folder.contracts("package").exits(0).says("2.0.0, a major change from 1.1.0");
    let changelog = folder.read("out/CHANGELOG.md");
    assert!(changelog.ends_with(&history) && changelog.contains("`/gift`"), "{changelog}");
    assert_eq!(changelog.matches("Breaking").count(), 1, "{changelog}");
    changing_nothing(&folder, "package --check").exits(0);
}

#[test]
fn the_copy_keeps_the_folders_that_names_and_references_need_and_no_more() {
    let refers = |target: &str| format!("properties: {{to: {{$ref: '{target}'}}}}");
    let raml =
        "{asyncapi: 3.0.0, channels: {a: {messages: {m: {payload: {schemaFormat: raml, schema: {$ref: m.raml}}}}}}}";
    let (by_path, by_url) = (refers("../../b/common/place.json"), refers("https://example.com/1.0.0.json"));
    type Case<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a [&'a str]);
    let cases: [Case; 6] = [
        ("deep/er", &[("deep/er/a.v1.json", OBJECT)], &["a.v1.json"]),
        ("deep/page/v2", &[("deep/page/v2/schema.json", OBJECT)], &["page/v2/schema.json"]),
        ("contracts/events/a.v1.json", &[("contracts/events/a.v1.json", OBJECT)], &["contracts/events/a.v1.json"]),
        (
            "a/events b/events --select x",
            &[("a/events/x.v1.yaml", &by_path), ("b/events/y.v1.json", OBJECT), ("b/common/place.json", OBJECT)],
            &["a/events/x.v1.yaml", "b/common/place.json"],
        ),
        (
            "own --ref-url https://example.com/=place",
            &[("own/x.v1.yaml", &by_url), ("place/1.0.0.json", OBJECT)],
            &["own/x.v1.yaml", "place/1.0.0.json"],
        ),
        (
            "api",
            &[("api/x.v1.json", OBJECT), ("api/asyncapi.yaml", raml), ("api/m.raml", "type: integer")],
            &["asyncapi.yaml", "m.raml", "x.v1.json"],
        ),
    ];
    for (arguments, files, expected) in cases {
        let (folder, package) =
            (Folder::with(files.iter().copied()), format!("package --name a --out out {arguments}"));
        folder.contracts(&package).exits(0);
        assert_eq!(Vec::from_iter(schemas(&folder).into_iter().filter(|path| path != "contracts.toml")), expected);
        folder.contracts(&format!("{package} --license MIT")).exits(0).says("a patch change");
    }
}

#[test]
fn runs_at_the_same_time_take_turns() {
    let folder = released("1.0.0");
    add_field(&folder, "note");
    let start = |_| folder.command().arg("package").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let outputs = [(); 6].map(start).map(|run| run.wait_with_output().unwrap());
    assert!(outputs.iter().all(|output| output.status.success()));
    assert_eq!(outputs.iter().filter(|output| output.stdout.starts_with(b"wrote")).count(), 1);
    changing_nothing(&folder, "package --check").exits(0).says("1.1.0");
}

#[test]
fn an_unfinished_run_is_stale_until_the_next_one() {
    let folder = released("1.0.0");
    folder.write("out/.contracts-package/journal.json", r#"[{"path": "../contracts.toml"}]"#);
    changing_nothing(&folder, "package --check").exits(1).says("did not finish");
    changing_nothing(&folder, "package").exits(2).says("outside the package");
    folder.write("out/.contracts-package/journal.json", "[]");
    folder.contracts("package").exits(0).says("up to date");
    assert!(!folder.path("out/.contracts-package").exists());
}

#[test]
fn a_pre_release_stays_one_until_the_owner_ends_it() {
    let folder = released("1.0.0-rc.1");
    add_field(&folder, "note");
    folder.contracts("package").exits(0).says("shop-contracts 1.0.0-rc.2,");
    folder.contracts("package --min-version 1.0.0").exits(0).says("shop-contracts 1.0.0,");
}

#[test]
fn a_crate_for_crates_io_has_at_most_300_features_and_keeps_those_that_it_had() {
    let folder = Folder::with((0..301).map(|at| (format!("contracts/d{at:03}.made.v1.json"), OBJECT)));
    let features = || {
        let manifest = folder.read("out/Cargo.toml");
        Vec::from_iter(
            manifest
                .lines()
                .skip_while(|line| *line != "[features]")
                .skip(1)
                .map(str::to_owned)
                .take_while(|line| !line.is_empty()),
        )
    };
    folder.contracts("package --name a --out out").exits(0).says("2 of the modules are always compiled");
    let first = features();
    assert_eq!(first.len(), 300);
    assert!(!folder.read("out/src/lib.rs").contains("\"d300\""));
    folder.write("contracts/a.made.v1.json", OBJECT);
    folder.contracts("package --name a --out out").exits(0).says("a minor change");
    assert_eq!(features(), first);
    folder.contracts("package --name a --out out --publish ours").exits(0);
    assert_eq!(features().len(), 303);
}

#[test]
fn a_manifest_that_cargo_would_refuse_is_not_written() {
    let folder = released("1.0.0");
    folder.write("out/Cargo.toml", folder.read("out/Cargo.toml") + "[dependencies.mine]\nversion = '1'\n");
    for (dependency, cause) in [
        ("'example.com' = '1'", "its name may have only"),
        ("example.com = '1'", "it needs a `version`"),
        ("a = 'latest'", "its version is not valid"),
        ("mine = '1'", "Cargo would refuse the manifest"),
    ] {
        folder.write("contracts.toml", format!("{SETTINGS}[package.dependencies]\n{dependency}"));
        changing_nothing(&folder, "package").exits(2).says(cause);
    }
    folder.write("contracts.toml", format!("{SETTINGS}[package.dependencies]\na = '*'"));
    folder.contracts("package").exits(0).says("requires a version of `a`");
}

#[test]
fn a_file_that_is_no_contract_does_not_become_one_in_the_copy() {
    let folder = Folder::with([
        ("contracts.toml", &*format!("select = ['orders.*']\nexclude = ['svc/drafts']\nsources = ['svc']\n{SETTINGS}")),
        (
            "svc/orders.placed.v1.yaml",
            "properties: {a: {$ref: 'user.v1.yaml#/$defs/id'}, b: {$ref: 'drafts/hr.left.v1.json'}}",
        ),
        ("svc/hr.hired.v1.yaml", "properties: {who: {$ref: user.v1.yaml}}"),
        ("svc/user.v1.yaml", "{properties: {name: {}}, $defs: {id: {properties: {n: {}}}}}"),
        ("svc/drafts/hr.left.v1.json", OBJECT),
    ]);
    folder.contracts("package").exits(0);
    assert_eq!(schemas(&folder), ["contracts.toml", "drafts/hr.left.v1.json", "orders.placed.v1.yaml", "user.v1.yaml"]);
}
