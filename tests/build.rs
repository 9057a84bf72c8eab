//! Generates every case once, so that the tests compile in one crate.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "random/schemas.rs"]
mod random;

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "cases/evolution/edits.rs"]
mod edits;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use event_contracts_codegen::Builder;
use event_contracts_codegen::project::Project;
use event_contracts_codegen::rust::emit::emit;
use event_contracts_codegen::rust::names::Names;
use event_contracts_codegen::settings::Settings;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    Builder::new().source("../contracts").output("samples").derive("Ord").derive("Hash").generate()?;
    Builder::new().source("cases/asyncapi").output("asyncapi").generate()?;
    Builder::new().source("cases/wire").output("wire").generate()?;
    Builder::new().source("cases/avro").output("avro").derive("Hash").derive("Ord").generate()?;
    Builder::new().source("cases/protobuf/contracts").output("protobuf").generate()?;
    Builder::new().source("cases/types").output("types").generate()?;
    write_probes(Path::new("cases/types"), "types", &out)?;
    Builder::new()
        .source("cases/settings")
        .output("settings")
        .keep_unknown_fields(true)
        .null_as_absent(true)
        .schemars(true)
        .derive("Eq")
        .derive("Hash")
        .attribute("#[must_use]")
        .format_type("ipv4", "std::net::Ipv4Addr")
        .format_type("decimal", "rust_decimal::Decimal")
        .definition_type("Sku", "Box<str>")
        .generate()?;
    write_probes(Path::new("cases/settings"), "settings", &out)?;

    Builder::new()
        .source("cases/described")
        .output("described")
        .derive("utoipa::ToSchema")
        .derive("ts_rs::TS")
        .generate()?;

    let built = Builder::new().source("cases/built").output("built");
    built.derive_for("shop.*", "Ord").derive_for("shop.weighed.v1", "Default").generate()?;

    println!("cargo::rerun-if-changed=cases/adopted");
    let adopted = Project::load(Settings::default(), Path::new("cases/adopted")).map_err(|failure| failure.error)?;
    let names = adopted.names().map_err(|failure| failure.error)?;
    fs::write(out.join("adopted.rs"), emit(&adopted.model, &names).to_source())?;

    write_edits(&out)?;

    // A larger count makes a longer hunt for faults.
    println!("cargo::rerun-if-env-changed=RANDOM_SCHEMAS");
    let count: u64 = env::var("RANDOM_SCHEMAS").map_or(Ok(60), |count| count.parse())?;
    let folder = out.join(format!("random-{count}"));
    fs::create_dir_all(&folder)?;
    for seed in 0..count {
        fs::write(folder.join(format!("seed{seed}.json")), random::schema(seed).to_string())?;
    }
    // Not through the builder, which would have Cargo watch the files that this script writes.
    let (project, names) = write_probes(&folder, "random", &out)?;
    Ok(fs::write(out.join("random.rs"), emit(&project.model, &names).to_source())?)
}

/// Writes a list of each contract's id and probe.
fn write_probes(source: &Path, name: &str, out: &Path) -> Result<(Project, Names), Box<dyn Error>> {
    let mut settings = Settings::default();
    settings.sources.push(source.to_owned());
    let project = Project::load(settings, &env::current_dir()?).map_err(|failure| failure.error)?;
    let names = project.names().map_err(|failure| failure.error)?;
    let rows = project
        .model
        .contracts
        .iter()
        .map(|contract| format!("({:?}, crate::probe::<{}>),\n", contract.routing.id, names.public_path(contract)));
    let list =
        format!("#[allow(deprecated)] pub const PROBES: &[(&str, crate::Probe)] = &[{}];", rows.collect::<String>());
    fs::write(out.join(format!("{name}-probes.rs")), list)?;
    Ok((project, names))
}

/// Generates both sides of each edit.
fn write_edits(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=cases/evolution/edits.yaml");
    for (side, name) in ["before", "after"].into_iter().enumerate() {
        let folder = out.join(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder)?;
        for edit in edits::edits() {
            fs::write(folder.join(format!("{}.json", edit.name)), edit.schemas[side].to_string())?;
        }
        let (project, names) = write_probes(&folder, name, out)?;
        fs::write(out.join(format!("{name}.rs")), emit(&project.model, &names).to_source())?;
    }
    Ok(())
}
