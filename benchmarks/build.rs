//! Generates the same contracts with this product and with typify.

#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "src/estate.rs"]
mod estate;

use std::path::{Path, PathBuf};
use std::{env, fs};

use event_contracts_codegen::Builder;
use serde_json::{Value, json};

const ORDER: &str = "contracts/shop.order-placed.v1.json";
const RETAIL: &str = "contracts/retail.order-created.v1.json";

/// `None` where typify gives up or panics.
fn typify(schema: &Value) -> Option<String> {
    let mut types = typify::TypeSpace::new(&typify::TypeSpaceSettings::default());
    let generate = std::panic::AssertUnwindSafe(|| {
        types.add_root_schema(serde_json::from_value(schema.clone()).ok()?).ok()?;
        Some(types.to_stream().ok()?.to_string())
    });
    std::panic::catch_unwind(generate).ok()?
}

fn read(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write(path: PathBuf, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // Cargo watches these folders, so an unchanged file must keep its time.
    if fs::read(&path).ok().as_deref() != Some(text.as_ref()) {
        fs::write(path, text).unwrap();
    }
}

fn main() {
    let out = PathBuf::from(env::var("OUT_DIR").unwrap());
    let mut peers = format!("pub mod order {{ {} }}", typify(&read(ORDER.as_ref()).unwrap()).unwrap());
    peers += &format!("pub mod retail {{ {} }}", typify(&read(RETAIL.as_ref()).unwrap()).unwrap());
    let mut variants = String::from(r#"#[serde(rename = "Shop.OrderPlaced")] Order(Envelope<order::OrderPlaced>),"#);
    let mut pairs = String::new();
    println!("cargo::rerun-if-env-changed=BENCHMARK_TINY");
    let (seeded, all, on_topic) = if env::var_os("BENCHMARK_TINY").is_some() { (2, 4, 4) } else { (49, 499, 200) };
    // By their sizes, so that a run does not find the files of a larger one.
    let [fifty, more] = ["fifty", "more"].map(|name| out.join(format!("{name}-{all}")));
    for at in 0..all {
        // Only the number of types matters past the first fifty.
        let schema = if at < seeded { estate::schema(at) } else { json!({"properties": {"id": {"type": "string"}}}) };
        write((if at < seeded { &fifty } else { &more }).join(estate::file_name(at)), schema.to_string());
        if at < seeded {
            let (domain, name) = (estate::name(at).0, estate::type_name(at));
            peers += &format!("pub mod e{at} {{ {} }}", typify(&schema).unwrap());
            variants += &format!(r#"#[serde(rename = "{domain}.{name}")] {name}(Envelope<e{at}::{name}>),"#);
            pairs += &format!(
                "pair::<fifty::{domain}::{name}V1, typified::e{at}::{name}>(\"seeded contracts\", estate::message(&estate::schema({at})).to_string()),"
            );
        }
    }
    Builder::new().source("contracts/pay.card-charged.v1.avsc").output("avro").generate().unwrap();
    Builder::new().source(ORDER).source(&fifty).output("fifty").generate().unwrap();
    Builder::new().source(ORDER).source(&fifty).source(&more).output("five_hundred").generate().unwrap();
    let others = ["parcel-sent.v1", "stock-counted.v1", "item-tagged.v1", "item-tagged.v2"];
    let add = |builder: Builder, name| builder.source(format!("contracts/shop.{name}.json"));
    others.into_iter().fold(Builder::new().source(RETAIL), add).output("others").generate().unwrap();
    for (name, count) in [("topic_of_two", 2), ("topic_of_many", on_topic)] {
        let folder = out.join(format!("topic-{count}"));
        (0..count).for_each(|at| write(folder.join(estate::file_name(at)), estate::untagged_schema(at).to_string()));
        Builder::new().source(folder).output(name).generate().unwrap();
    }

    // Each file has a line for a schema: {"schema": "relative/path.json", "accept": [{"json": "..."}]}.
    println!("cargo::rerun-if-env-changed=BENCHMARK_CASES");
    let mut own = String::new();
    for (set, file) in
        env::split_paths(&env::var_os("BENCHMARK_CASES").unwrap_or_default()).filter(|file| file.is_file()).enumerate()
    {
        let folder = file.parent().unwrap();
        for (at, line) in fs::read_to_string(&file).unwrap().lines().enumerate().take(8) {
            let case: Value = serde_json::from_str(line).unwrap();
            let Some(mut schema) = read(&folder.join(case["schema"].as_str().unwrap())) else { continue };
            let (module, label) = (format!("case{set}x{at}"), folder.file_name().unwrap().to_string_lossy());
            schema["title"] = "Case".into();
            let (Some(code), Some(message)) = (typify(&schema), case["accept"][0]["json"].as_str()) else { continue };
            schema["x-event"] = json!({"name": "case"});
            write(out.join(&module).join("case.json"), schema.to_string());
            Builder::new().source(out.join(&module)).output(&module).generate().unwrap();
            let generated = fs::read_to_string(out.join(format!("{module}.rs"))).unwrap();
            // typify leaves out what this product would check with the jsonschema crate.
            if generated.contains("needs_full_validation") {
                continue;
            }
            let root =
                generated.split("impl event_contracts::Contract for ").nth(1).unwrap().split(' ').next().unwrap();
            own += &format!("pub mod {module} {{ event_contracts::include_contracts!({module:?}); }}");
            peers += &format!("pub mod {module} {{ {code} }}");
            pairs += &format!(
                "pair::<cases::{module}::{root}, typified::{module}::Case>({label:?}, {message:?}.to_owned()),"
            );
        }
    }
    peers += &format!(r#"#[derive(serde::Deserialize)] #[serde(tag = "type")] pub enum Tagged {{ {variants} }}"#);
    write(out.join("typified.rs"), peers);
    write(out.join("cases.rs"), own);
    write(out.join("pairs.rs"), format!("[{pairs}]"));
}
