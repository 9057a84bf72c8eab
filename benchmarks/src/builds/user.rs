//! A user's crate, with its types from this product or from typify.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::estate;
use crate::process::{Cost, cargo, contracts, measure, repository, scratch};

const OWN_BUILD: &str = r#"fn main() { event_contracts_codegen::Builder::new().generate().unwrap() }"#;
const RUNTIME: &str = "dependencies.event-contracts = { path = '$ROOT/runtime', default-features = false }\n";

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

/// What nearly every service has already. typify's types need the same.
const SERVICE_MANIFEST: &str = "dependencies.serde = { version = '1', features = ['derive'] }
dependencies.serde_json = '1'
dependencies.uuid = { version = '1', features = ['serde'] }
build-dependencies.syn = { version = '3', features = ['full'] }
";
const TYPIFY_MANIFEST: &str =
    "dependencies.chrono = { version = '0.4', default-features = false, features = ['std', 'serde'] }
build-dependencies.prettyplease = '0.3'
build-dependencies.serde_json = '1'
build-dependencies.typify = { version = '=0.10.1', default-features = false }
";

/// Where a crate's types come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Types {
    BuildScript,
    Macro,
    Packaged,
    Typify,
    /// It has none, and only the dependencies of a usual service.
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// It only exports the types, as a crate of contracts does.
    Library,
    /// It reads and writes each contract, so that all their code is compiled.
    Program,
    /// A program that has the usual dependencies whether its types need them or not.
    Service,
}

pub struct Crate {
    pub folder: PathBuf,
}

impl Crate {
    pub fn new(types: Types, kind: Kind, count: usize) -> Self {
        let folder = scratch(&format!("{types:?}{kind:?}"));
        estate::write(&folder.join("contracts"), count);
        let (dependencies, build, items) = match types {
            Types::BuildScript => (
                format!("{RUNTIME}build-dependencies.event-contracts-codegen.path = '$ROOT/codegen'\n"),
                OWN_BUILD,
                "event_contracts::include_contracts!();",
            ),
            Types::Macro => (RUNTIME.replace("false", "true"), "", "event_contracts::contracts!();"),
            Types::Packaged => (format!("{RUNTIME}dependencies.packaged.path = 'packaged'\n"), "", "use packaged::*;"),
            Types::Typify => {
                (TYPIFY_MANIFEST.to_owned(), TYPIFY_BUILD, r#"include!(concat!(env!("OUT_DIR"), "/types.rs"));"#)
            }
            Types::Absent => (String::new(), "fn main() {}", ""),
        };
        let usual = if kind == Kind::Service || types == Types::Typify { SERVICE_MANIFEST } else { "" };
        let dependencies = dependencies.replace("$ROOT", repository().to_str().unwrap());
        let manifest =
            format!("{usual}{dependencies}[package]\nname = 'user'\nedition = '2024'\n[workspace]{AS_PUBLISHED}");
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        fs::copy(repository().join("benchmarks/Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        let (file, main) =
            if kind == Kind::Library { ("lib.rs", String::new()) } else { ("main.rs", main(types, count)) };
        fs::create_dir(folder.join("src")).unwrap();
        fs::write(folder.join("src").join(file), format!("#![allow(warnings)]\n{items}\n{main}")).unwrap();
        if !build.is_empty() {
            fs::write(folder.join("build.rs"), build).unwrap();
        }
        if types == Types::Packaged {
            let mut package =
                contracts(&folder, "package --name packaged --out packaged --publish none --runtime-path");
            measure(package.arg(repository().join("runtime")));
        }
        measure(&mut cargo(&folder, "fetch"));
        Self { folder }
    }

    /// `command` is `build` or `check`.
    pub fn compile(&self, command: &str) -> Cost {
        let mut cargo = cargo(&self.folder, &format!("{command} --offline --ignore-rust-version"));
        measure(cargo.env("CARGO_TARGET_DIR", self.target()))
    }

    /// A tiny run compiles each dependency once for all crates.
    fn target(&self) -> PathBuf {
        if crate::is_tiny() { self.folder.with_file_name("target") } else { self.folder.join("target") }
    }

    pub fn clean_build(&self) -> Cost {
        let _ = fs::remove_dir_all(self.folder.join("target"));
        self.compile("build")
    }

    /// Adds a field to one contract and compiles again.
    pub fn recompile(&self, command: &str, round: usize) -> Cost {
        let mut schema = estate::schema(3);
        schema["properties"][format!("{command}{round}")] = serde_json::json!({"type": "string"});
        fs::write(self.folder.join("contracts").join(estate::file_name(3)), schema.to_string()).unwrap();
        self.compile(command)
    }

    /// Runs the compiled build script by itself.
    pub fn generate(&self) -> Cost {
        let builds = fs::read_dir(self.target().join("debug/build")).unwrap().map(|entry| entry.unwrap().path());
        let is_own = |path: &Path| path.file_name().unwrap().to_str().unwrap().starts_with("user-");
        let script =
            builds.filter(|path| is_own(path)).map(|path| path.join("build-script-build")).find(|path| path.exists());
        let mut command = Command::new(script.unwrap());
        measure(
            command.current_dir(&self.folder).env("OUT_DIR", scratch("out")).env("CARGO_MANIFEST_DIR", &self.folder),
        )
    }
}

fn main(types: Types, count: usize) -> String {
    let (bound, relay) = match types {
        Types::Absent => return "fn main() {}".to_owned(),
        Types::Typify => (
            "serde::Serialize + serde::de::DeserializeOwned",
            "serde_json::from_slice::<T>(json).map(|value| serde_json::to_vec(&value))",
        ),
        _ => ("event_contracts::Contract", "T::from_json(json).map(|value| value.to_json())"),
    };
    let call = |at| match types {
        Types::Typify => format!("relay::<{}>(&json);\n", estate::type_name(at)),
        _ => format!("relay::<{}::{}V1>(&json);\n", estate::name(at).0, estate::type_name(at)),
    };
    let calls: String = (0..count).map(call).collect();
    format!(
        "fn relay<T: {bound}>(json: &[u8]) {{ println!(\"{{:?}}\", {relay}); }}
        fn main() {{ let json = std::fs::read(\"message.json\").unwrap(); {calls} }}"
    )
}
