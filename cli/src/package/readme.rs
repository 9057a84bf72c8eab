//! `README.md`, which is also the crate's documentation.

use std::collections::BTreeMap;

use event_contracts_codegen::model::routing::text_of;
use event_contracts_codegen::model::{Codec, Contract, Model};
use event_contracts_codegen::rust::emit::docs::{code, escaped};
use event_contracts_codegen::rust::names::Names;

use super::examples::Example;
use super::features::Features;
use super::metadata::Metadata;
use crate::findings::visible_json;

pub struct Readme<'a> {
    pub metadata: &'a Metadata,
    pub model: &'a Model,
    pub names: &'a Names,
    pub features: &'a Features,
}

impl Readme<'_> {
    /// `examples` are those of each contract.
    pub fn to_markdown(&self, examples: &[Vec<Example>]) -> String {
        let Metadata { name, description, .. } = self.metadata;
        let mut blocks = vec![format!("# {}", escaped(name))];
        blocks.extend(description.as_deref().map(escaped));
        blocks.push(
            "Rust types for the events below, generated from the schemas in this crate's `schemas/` folder.".into(),
        );
        blocks.push(format!("```sh\ncargo add {name}\n```"));
        let current =
            self.model.contracts.iter().rev().min_by_key(|contract| self.model[contract.payload.root].notes.deprecated);
        blocks.extend(current.map(|contract| self.usage(contract)));
        if let [first, _, ..] = self.features.named.values().collect::<Vec<_>>()[..] {
            let all: Vec<_> = self.features.named.values().map(|feature| code(feature)).collect();
            blocks.push(format!("The features are {}. All are on by default. To compile only one:", all.join(", ")));
            let one = current.and_then(|contract| self.features.by_root.get(&contract.payload.root)).unwrap_or(first);
            blocks.push(format!("```sh\ncargo add {name} --no-default-features --features {one}\n```"));
        }

        let mut events: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for version in self.model.contracts.iter().zip(examples) {
            events.entry(version.0.routing.name.value.clone()).or_default().push(version);
        }
        for (event, mut versions) in events {
            blocks.push(format!("## {}", code(&event)));
            versions.sort_by_key(|(contract, _)| std::cmp::Reverse(contract.routing.version.value.major));
            blocks
                .extend(versions.into_iter().flat_map(|(contract, examples)| self.version(contract, examples.first())));
        }
        blocks.join("\n\n") + "\n"
    }

    fn usage(&self, contract: &Contract) -> String {
        let (library, path) = (self.metadata.identifier(), self.names.public_path(contract));
        let name = &self.names.types[&contract.payload.root].name;
        if contract.encoding.codec != Codec::Json {
            let (format, lower) = (contract.encoding.codec.name(), contract.encoding.codec.name().to_lowercase());
            return format!(
                "```rust\nuse {library}::{{event_contracts::{{Error, {format}}}, {path}}};\n\n\
                 fn read(body: &[u8]) -> Result<{name}, Error> {{\n    {name}::from_{lower}(body)\n}}\n```"
            );
        }
        format!(
            "```rust\nuse {library}::{{Contract, event_contracts::Error, {path}}};\n\n\
             fn read(body: &[u8]) -> Result<{name}, Error> {{\n    {name}::from_json(body)\n}}\n```"
        )
    }

    fn version(&self, contract: &Contract, example: Option<&Example>) -> Vec<String> {
        let (routing, notes) = (&contract.routing, &self.model[contract.payload.root].notes);
        let facts = [
            ("Id", Some(routing.id.clone())),
            ("Rust type", Some(self.names.public_path(contract))),
            ("Feature", self.features.by_root.get(&contract.payload.root).cloned()),
            ("Topic", text_of(&routing.topic).map(str::to_owned)),
            ("Type on the wire", text_of(&routing.wire_type).map(str::to_owned)),
            ("Partition key", text_of(&routing.partition_key).map(str::to_owned)),
        ];
        let facts: Vec<_> =
            facts.into_iter().filter_map(|(label, text)| Some(format!("- {label}: {}", code(&text?)))).collect();
        let mut blocks = vec![format!(
            "### Version {}{}",
            routing.version.value,
            if notes.deprecated { " (deprecated)" } else { "" }
        )];
        blocks.extend(notes.description.as_deref().map(escaped));
        blocks.push(facts.join("\n"));
        // No line of JSON can close the fence.
        blocks.extend(example.map(|example| format!("```json\n{}\n```", visible_json(&example.text))));
        blocks
    }
}
