//! What a user's debug build costs, beside typify in a build script.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::{Cost, best_of, cargo, contracts, measure, repository, scratch};
use crate::{estate, table};

const OWN_BUILD: &str = r#"fn main() { event_contracts_codegen::Builder::new().generate().unwrap() }"#;
const OWN_MANIFEST: &str = "[dependencies]\nevent-contracts = { path = '$ROOT/runtime' }\n";
const OWN_BUILD_MANIFEST: &str = "[build-dependencies]\nevent-contracts-codegen = { path = '$ROOT/codegen' }\n";

/// Cargo compiles path dependencies incrementally, which it does not do for published ones such as typify.
const AS_PUBLISHED: &str = "\n[profile.dev.package.'*']\nincremental = false\n";

/// As typify's own documentation has it, with its macro left out.
const TYPIFY_BUILD: &str = r#"fn main() {
    println!("cargo::rerun-if-changed=contracts");
    let mut files: Vec<_> = std::fs::read_dir("contracts").unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut types = typify::TypeSpace::new(&Default::default());
    for file in files {
        types.add_root_schema(serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()).unwrap();
    }
    let source = prettyplease::unparse(&syn::parse2(types.to_stream().unwrap()).unwrap());
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/types.rs", source).unwrap();
}"#;
const TYPIFY_MANIFEST: &str = "[dependencies]
chrono = { version = '0.4', default-features = false, features = ['std', 'serde'] }
serde = { version = '1', features = ['derive'] }
serde_json = '1'
uuid = { version = '1', features = ['serde'] }
[build-dependencies]
prettyplease = '0.3'
serde_json = '1'
syn = '3'
typify = { version = '=0.10.1', default-features = false }
";

/// A program that reads and writes each of its contracts, so that all their code is compiled.
struct Program {
    folder: PathBuf,
}

impl Program {
    fn new(name: &str, count: usize, manifest: &str, build: Option<&str>, main: String) -> Self {
        let folder = scratch(name);
        estate::write(&folder.join("contracts"), count);
        let manifest = manifest.replace("$ROOT", repository().to_str().unwrap());
        fs::create_dir(folder.join("src")).unwrap();
        fs::write(
            folder.join("Cargo.toml"),
            format!("[package]\nname = 'user'\nedition = '2024'\n[workspace]\n{manifest}{AS_PUBLISHED}"),
        )
        .unwrap();
        fs::copy(repository().join("benchmarks/Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        fs::write(folder.join("src/main.rs"), format!("#![allow(warnings)]\n{main}")).unwrap();
        build.into_iter().for_each(|build| fs::write(folder.join("build.rs"), build).unwrap());
        Self { folder }
    }

    fn own(name: &str, count: usize) -> Self {
        let main = own_main("event_contracts::include_contracts!();", count);
        Self::new(name, count, &[OWN_MANIFEST, OWN_BUILD_MANIFEST].concat(), Some(OWN_BUILD), main)
    }

    fn typify(name: &str, count: usize) -> Self {
        let calls: String = (0..count).map(|at| format!("relay::<{}>(&json);\n", estate::type_name(at))).collect();
        let main = format!(
            "include!(concat!(env!(\"OUT_DIR\"), \"/types.rs\"));
            fn relay<T: serde::Serialize + serde::de::DeserializeOwned>(json: &[u8]) {{
                println!(\"{{:?}}\", serde_json::from_slice::<T>(json).map(|value| serde_json::to_vec(&value)));
            }}
            fn main() {{ let json = std::fs::read(\"message.json\").unwrap(); {calls} }}"
        );
        Self::new(name, count, TYPIFY_MANIFEST, Some(TYPIFY_BUILD), main)
    }

    fn build(&self) -> Cost {
        measure(&mut cargo(&self.folder, "build --offline --ignore-rust-version"))
    }

    fn clean_build(&self) -> Cost {
        measure(&mut cargo(&self.folder, "fetch"));
        let _ = fs::remove_dir_all(self.folder.join("target"));
        self.build()
    }

    /// Adds a field to one contract and builds again.
    fn rebuild(&self, round: usize) -> Cost {
        let mut schema = estate::schema(3);
        schema["properties"][format!("added{round}")] = serde_json::json!({"type": "string"});
        fs::write(self.folder.join("contracts").join(estate::file_name(3)), schema.to_string()).unwrap();
        self.build()
    }

    /// Runs the compiled build script by itself.
    fn generate(&self) -> Cost {
        let builds = fs::read_dir(self.folder.join("target/debug/build")).unwrap().map(|entry| entry.unwrap().path());
        let is_own = |path: &Path| path.file_name().unwrap().to_str().unwrap().starts_with("user-");
        let script =
            builds.filter(|path| is_own(path)).map(|path| path.join("build-script-build")).find(|path| path.exists());
        let mut command = Command::new(script.unwrap());
        measure(
            command.current_dir(&self.folder).env("OUT_DIR", scratch("out")).env("CARGO_MANIFEST_DIR", &self.folder),
        )
    }
}

fn own_main(prelude: &str, count: usize) -> String {
    let calls: String = (0..count)
        .map(|at| format!("relay::<{}::{}V1>(&json);\n", estate::name(at).0, estate::type_name(at)))
        .collect();
    format!(
        "{prelude}
        fn relay<T: event_contracts::Contract>(json: &[u8]) {{ println!(\"{{:?}}\", T::from_json(json).map(|value| value.to_json())); }}
        fn main() {{ let json = std::fs::read(\"message.json\").unwrap(); {calls} }}"
    )
}

fn row(measure: &str, own: Cost, peer: Cost) {
    let both = |cost: Cost| format!("{:.2} s ({:.2})", cost.wall, cost.cpu);
    println!(
        "| {measure} | {} | {} | {:.2}x ({:.2}x) |",
        both(own),
        both(peer),
        own.wall / peer.wall,
        own.cpu / peer.cpu
    );
}

pub fn run() {
    table(&["Debug build, wall (CPU)", "event-contracts", "typify", "Ratio"]);
    let (own, peer) = (Program::own("own", 200), Program::typify("typify", 200));
    row("Clean, 200 contracts", own.clean_build(), peer.clean_build());
    row("After editing one of 200", best_of(2, |round| own.rebuild(round)), best_of(2, |round| peer.rebuild(round)));
    row("Generation alone, 200", best_of(3, |_| own.generate()), best_of(3, |_| peer.generate()));

    let manifest = "[dependencies]\npackaged = { path = 'packaged' }\nevent-contracts = { path = '$ROOT/runtime', default-features = false }";
    let consumer = Program::new("consumer", 5, manifest, None, own_main("use packaged::*;", 5));
    measure(
        contracts(&consumer.folder, "package --name packaged --out packaged --publish none --runtime-path")
            .arg(repository().join("runtime")),
    );
    let by_macro = Program::new("macro", 5, OWN_MANIFEST, None, own_main("event_contracts::contracts!();", 5));
    let small = [&Program::typify("typify", 5), &Program::own("own", 5), &consumer, &by_macro];
    // They take turns, since a shared machine's speed drifts by more than they differ.
    let rounds = [(); 3].map(|()| small.map(Program::clean_build));
    let best = |at: usize| best_of(rounds.len(), |round| rounds[round][at]);
    for (at, entrance) in [(1, "build.rs"), (2, "packaged crate"), (3, "macro")] {
        row(&format!("Clean, 5 contracts, {entrance}"), best(at), best(0));
    }

    table(&["`cargo check` of one `contracts!` id, wall (CPU)", "Among 2,000 files", "Alone", "Ratio"]);
    let check = |count: usize| {
        fs::remove_dir_all(by_macro.folder.join("contracts")).unwrap();
        estate::write(&by_macro.folder.join("contracts"), count);
        best_of(5, |round| {
            let id = estate::file_name(0).replace(".json", "");
            fs::write(
                by_macro.folder.join("src/main.rs"),
                format!("event_contracts::contracts!({id:?}); fn main() {{ {round}; }}"),
            )
            .unwrap();
            measure(cargo(&by_macro.folder, "check --offline").stderr(std::process::Stdio::null()))
        })
    };
    row("After an edit to the calling file", check(2000), check(1));
}
