//! `Cargo.toml`.

use std::collections::BTreeSet;

use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::{Kind, Model};
use event_contracts_codegen::rust::names::Names;
use event_contracts_codegen::settings::Settings;
use semver::Version;
use toml::Value;

use super::features::{self, Features};
use super::files::{CHANGELOG, OWNERS_PART, RECORD, REFERENCES, SCHEMAS, TOML_BANNER};
use super::metadata::{Metadata, RUNTIME, requirement};
use crate::findings::code;
use crate::output::Failure;

const FULL_VALIDATION: &str = "full-validation";
const VERSION_KEY: &str = "\nversion = ";

pub struct Manifest<'a> {
    metadata: &'a Metadata,
    settings: &'a Settings,
    features: &'a Features,
    /// The units whose contracts need jsonschema at run time.
    validating: BTreeSet<&'a str>,
    has_avro: bool,
    has_protobuf: bool,
}

impl<'a> Manifest<'a> {
    pub fn new(
        metadata: &'a Metadata,
        settings: &'a Settings,
        features: &'a Features,
        validating: &'a [String],
        model: &Model,
    ) -> Self {
        Self {
            metadata,
            settings,
            features,
            has_avro: model.contracts.iter().any(|contract| contract.encoding.avro.is_some()),
            has_protobuf: model.contracts.iter().any(|contract| contract.encoding.protobuf.is_some()),
            validating: validating.iter().map(|module| features.unit(module)).collect(),
        }
    }

    /// The version is left for [`complete`], since it depends on whether anything else changed.
    pub fn to_toml(&self) -> String {
        let Metadata { name, description, license, repository, publish, dependencies, .. } = self.metadata;
        let text = |text: &Option<String>| text.clone().map(Value::from);
        let included = ["src", "tests", SCHEMAS, REFERENCES, "LICENSE*", CHANGELOG, RECORD];
        let package = [
            ("name", Some(name.clone().into())),
            ("version", Some("".into())),
            ("edition", Some("2024".into())),
            ("rust-version", Some(env!("CARGO_PKG_RUST_VERSION").into())),
            ("description", text(description)),
            ("license", text(license)),
            ("repository", text(repository)),
            ("readme", Some("README.md".into())),
            ("publish", (!publish.is_empty()).then(|| publish.clone().into())),
            ("include", Some(Vec::from(included.map(|path| format!("/{path}"))).into())),
            ("build", Some(false.into())),
        ];
        let validating = &self.validating;
        let default = ("default", self.features.named.values().cloned().collect::<Vec<_>>().into());
        let features = self.features.named.iter().map(|(unit, feature)| {
            let others = self.features.turned_on_by(unit).filter(|other| *other != unit);
            let mut enabled: Vec<_> = others.filter_map(|other| self.features.named.get(other).cloned()).collect();
            let validates = self.features.turned_on_by(unit).any(|other| validating.contains(&**other));
            enabled.extend(validates.then(|| format!("{RUNTIME}/{FULL_VALIDATION}")));
            // This feature takes the name that an optional dependency would have had.
            let is_optional = dependencies.get(feature).and_then(|source| source.get("optional")?.as_bool());
            enabled.extend((is_optional == Some(true)).then(|| format!("dep:{feature}")));
            (feature.as_str(), enabled.into())
        });
        let runtime = (RUNTIME, self.runtime(validating.iter().any(|unit| self.features.is_always_compiled(unit))));
        let others = dependencies.iter().map(|(name, source)| (name.as_str(), source.clone()));
        [
            TOML_BANNER.to_owned(),
            table("package", package.into_iter().filter_map(|(key, value)| Some((key, value?)))),
            // The README's example needs a feature that may be off.
            table("lib", [("doctest", false.into())]),
            table("features", [default].into_iter().chain(features)),
            table("dependencies", [runtime].into_iter().chain(others)),
            OWNERS_PART.to_owned(),
        ]
        .join("\n")
    }

    fn runtime(&self, validates: bool) -> Value {
        let mut keys = self.metadata.runtime.clone();
        keys.entry("version").or_insert(env!("CARGO_PKG_VERSION").into());
        keys.entry("default-features").or_insert(false.into());
        let needed = [
            (FULL_VALIDATION, validates),
            ("avro", self.has_avro),
            ("protobuf", self.has_protobuf),
            ("schemars", self.settings.schemars == Some(true)),
        ];
        for (feature, _) in needed.into_iter().filter(|(_, is_needed)| *is_needed) {
            if let Value::Array(features) = keys.entry("features").or_insert(Value::Array(Vec::new())) {
                features.push(feature.into());
            }
        }
        keys.into()
    }

    /// What a consumer can rely on beside the types. Taking one away is a major change.
    pub fn offers(&self) -> BTreeSet<String> {
        let settings = self.settings;
        let features = self.features.named.values().map(|feature| features::as_offer(feature));
        let attributes = settings.attributes.iter().map(|text| format!("the attribute {}", code(text)));
        let schemars = (settings.schemars == Some(true)).then(|| "the `schemars` implementations".to_owned());
        let runtime = (RUNTIME, self.runtime(false));
        let others = self.metadata.dependencies.iter().map(|(name, source)| (name.as_str(), source.clone()));
        let dependencies = [runtime].into_iter().chain(others).map(|(name, source)| {
            format!("the types of {}", code(format!("{name} {}", compatible_releases(requirement(&source)))))
        });
        features.chain(attributes).chain(schemars).chain(dependencies).collect()
    }

    /// Fails if the settings or the contracts name a crate that is not among the dependencies.
    pub fn check_dependencies(&self, model: &Model, names: &Names) -> Result<(), Failure> {
        let types = names.order.iter().flat_map(|&id| model[id].body.types());
        let custom = types
            .filter_map(|ty| if let Kind::Custom(custom) = &ty.innermost().kind { Some(&custom.path) } else { None });
        let is_known = |name: &str| {
            ["std", "core", "event_contracts"].contains(&name)
                || self.metadata.dependencies.keys().any(|key| key.replace('-', "_") == name)
        };
        for path in self.settings.all_derives().chain(custom) {
            let words = path.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
            let mut crates = words.filter_map(|word| Some(word.trim_start_matches(':').split_once("::")?.0));
            if let Some(name) = crates.find(|name| !is_known(name)) {
                let error = Diagnostic::error(format!("the crate would use `{path}`, but it cannot reach `{name}`"));
                return Err(error
                    .help("name the crate that defines it under `[package.dependencies]` in contracts.toml")
                    .into());
            }
        }
        Ok(())
    }
}

/// The whole manifest, with what the owner `added` at its end.
pub fn complete(toml: &str, version: &Version, added: &str) -> Result<String, Failure> {
    let whole = toml.replacen(&format!("{VERSION_KEY}\"\""), &format!("{VERSION_KEY}\"{version}\""), 1) + added;
    let Err(cause) = whole.parse::<toml::Table>() else { return Ok(whole) };
    let place = cause.span().and_then(|span| whole.get(span)).map(|text| format!(" at {}", code(text)));
    let error = format!("Cargo would refuse the manifest: {}{}", cause.message(), place.unwrap_or_default());
    Err(Diagnostic::error(error).help("remove what clashes from the end of the crate's Cargo.toml").into())
}

/// A requirement up to its first number that is not 0, which is what Cargo holds to be compatible.
fn compatible_releases(requirement: &str) -> String {
    let parts: Vec<_> = requirement.trim_start_matches(['^', '~', '=', ' ']).split('.').collect();
    parts.split_inclusive(|part| *part != "0").next().unwrap_or_default().join(".")
}

/// Keeps the keys in order, and inner tables on one line.
fn table<'k>(name: &str, entries: impl IntoIterator<Item = (&'k str, Value)>) -> String {
    entries.into_iter().fold(format!("[{name}]\n"), |text, (key, value)| text + &format!("{key} = {value}\n"))
}
