//! The crate's contract tests: each example is read, and must be written as it was.

use base64::prelude::{BASE64_STANDARD, Engine};
use event_contracts::generated::{self as runtime, Loss, sink};
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::model::{Contract, Kind, Model, Presence};
use event_contracts_codegen::project::Project;
use event_contracts_codegen::rust::emit::BANNER;
use event_contracts_codegen::rust::names::Names;
use serde_json::{Value, json};

use super::files::Files;
use crate::avro::Datum;
use crate::reader::{Reader, info};
use crate::sample::Sampler;

/// A valid message.
pub struct Example {
    /// Indented, with the keys in the owner's order.
    pub text: String,
    value: Value,
    /// Whether the contract declares all of its fields, so that none may be dropped.
    is_declared: bool,
}

/// The valid examples of each contract, or else a sample. Each invalid one gives a warning.
pub fn collect(project: &Project, warnings: &mut Vec<Diagnostic>) -> Vec<Vec<Example>> {
    let sampler = Sampler::new(&project.model);
    let of_contract = |contract: &Contract| {
        if contract.encoding.protobuf.is_some() {
            return Vec::new();
        }
        let (id, examples) = (&contract.routing.id, &contract.examples);
        let new =
            |text: String, value| Example { is_declared: is_declared(&sampler.reader, contract, &text), text, value };
        let mut valid = Vec::new();
        for example in examples {
            match sampler.reader.check(contract, example.to_json().as_bytes()) {
                Ok(()) => valid.push(new(indented(example), example.to_value())),
                Err(error) => warnings.push(
                    Diagnostic::warning(format!("an example of `{id}` is left out of the crate's tests and README"))
                        .label(example.span, error.to_string()),
                ),
            }
        }
        if valid.is_empty() {
            valid.extend(sampler.payload(contract, 0).map(|sample| new(sample.pretty(), sample.value)));
        }
        valid
    };
    project.model.contracts.iter().map(of_contract).collect()
}

fn is_declared(reader: &Reader, contract: &Contract, json: &str) -> bool {
    let mut loss = Loss::Fields;
    let read = runtime::read_into(
        json.as_bytes(),
        &mut sink(|input| input.measure_loss(|input| reader.read(contract.payload.root, input)).map(|own| loss = own)),
    );
    read.is_ok() && loss < Loss::Fields
}

fn indented(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default()
}

pub fn tests(model: &Model, names: &Names, library: &str, examples: &[Vec<Example>]) -> Files {
    let mut files = Files::new();
    let mut source = format!("{BANNER}{}", include_str!("wire_test.rs.in"));
    if model.contracts.iter().any(|contract| contract.encoding.avro.is_some()) {
        source += include_str!("avro_test.rs.in");
    }
    for (contract, examples) in model.contracts.iter().zip(examples).filter(|(own, _)| own.encoding.protobuf.is_none())
    {
        let bodies = Vec::from_iter(model.reachable([contract.payload.root]).into_iter().map(|id| &model[id].body));
        // The owner's own type writes what it likes, and a field under a condition is kept only where that holds.
        let mut types = bodies.iter().flat_map(|body| body.types());
        let has_custom = types.any(|ty| matches!(ty.innermost().kind, Kind::Custom(_)));
        let mut fields = bodies.iter().filter_map(|body| body.as_struct()).flat_map(|object| &object.fields);
        let has_conditional = fields.any(|field| field.presence == Presence::Conditional);
        let bytes = |example: &Example| {
            Datum::new(contract.encoding.avro.as_ref()?, info(contract), &example.value).ok()?.to_bytes().ok()
        };
        let pin = |example: &Example| match () {
            () if contract.encoding.avro.is_some() => {
                json!({"read": example.value, "avro": bytes(example).map(|own| BASE64_STANDARD.encode(own))})
            }
            () if has_custom => json!({"read": example.value}),
            () if example.is_declared && !has_conditional => json!({"read": example.value, "keeps": "everything"}),
            () => json!({"read": example.value, "keeps": "what is declared"}),
        };
        let (name, path, id) =
            (names.types[&contract.payload.root].module.join("_"), names.public_path(contract), &contract.routing.id);
        files.insert(format!("tests/wire/{name}.json"), indented(&Vec::from_iter(examples.iter().map(pin))) + "\n");
        let condition =
            names.features.get(&contract.payload.root).map(|feature| format!("#[cfg(feature = {feature:?})]\n"));
        let check = if contract.encoding.avro.is_some() { "pin_avro" } else { "pin" };
        source += &format!(
            "\n{}#[test]\nfn {name}() {{\n    {check}::<{library}::{path}>({id:?}, include_str!(\"wire/{name}.json\"));\n}}\n",
            condition.unwrap_or_default()
        );
    }
    files.insert("tests/wire.rs".to_owned(), source);
    files
}
