//! `contracts package`: what it writes, which version it gives, and what it leaves alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, Ran};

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
            |folder| fs::rename(folder.path(PLACED), folder.path("contracts/events/orders.placed.v2.json")).unwrap(),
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
    let waiver = format!("[[waivers]]\nrule = '{rule}'\ncontract = 'orders.*'\nreason = 'No producer omits it'\n");
    folder.write("contracts.toml", SETTINGS.to_owned() + &waiver);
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
    folder.write("contracts/events/stock.counted.v1.json", OBJECT);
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
        ["NOTES.md", "src/mine.rs", "src/stock.rs"].map(|path| folder.path("out").join(path).exists()),
        [true, true, false]
    );

    fs::remove_file(folder.path("out/src/orders.rs")).unwrap();
    folder.contracts("package").exits(0).says("0.2.0");
    assert!(folder.path("out/src/orders.rs").exists());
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
