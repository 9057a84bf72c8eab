//! Many messages on one topic that only their bodies tell apart.

use event_contracts::generated::{Contracts, Index, Input};
use event_contracts::wire::{Received, Record, Wire};
use event_contracts_cli::reader::{Reader, info};
use event_contracts_codegen::settings::Settings;
use fastrand::Rng;
use serde_json::json;

use crate::properties::oracle::Oracle;
use crate::properties::{rounds, schemas};
use crate::support::{Folder, project};

/// Without an index, each body is read as every contract.
#[test]
fn the_index_selects_what_trying_every_contract_does() {
    let mut known = 0;
    for round in 0..rounds(12) {
        let oracles = Vec::from_iter((0..10).map(|at| Oracle::new(schemas::schema(9000 + 10 * round + at))));
        let folder = Folder::with(oracles.iter().zip('a'..).map(|(oracle, name)| {
            let mut schema = oracle.schema.clone();
            schema["x-event"] = json!({"topic": "yard"});
            (format!("contracts/yard.{name}.v1.json"), schema.to_string())
        }));
        let project = project(&folder.path("contracts"), Settings::default()).unwrap();
        let (reader, contracts) = (Reader::new(&project.model), &project.model.contracts);
        let infos = Vec::from_iter(contracts.iter().map(info));
        let (index, mut rng) = (Index::new(infos.clone()), Rng::with_seed(round));
        for oracle in oracles.iter().cycle().take(150) {
            let message = oracle.message(&mut rng);
            let record = Record::new(message.to_string()).with_destination("yard");
            let [indexed, exhaustive] = [index.contracts(), Contracts::few(&infos)].map(|among| {
                let read = &mut |at: usize, input: Input<'_>| reader.read(contracts[at].payload.root, input);
                let received = Wire::inline().dispatch(among, &record, Some(read));
                received
                    .map(|received| Received::known(received).map(|message| message.payload.id))
                    .map_err(|error| (error.contract(), error.rule(), error.pointer().to_owned()))
            });
            assert_eq!(indexed, exhaustive, "{message} in round {round}");
            known += usize::from(matches!(indexed, Ok(Some(_))));
        }
    }
    assert!(known > 200, "only {known} were known");
}

#[test]
fn each_event_of_a_topic_is_read_in_the_major_that_it_states() {
    let file = |name: char, major: u32| {
        let schema = format!(
            "x-event: {{topic: yard}}\nproperties: {{schemaVersion: {{const: '{major}.0'}}, data: {{properties: {{{name}: {{}}}}}}}}"
        );
        (format!("contracts/yard.{name}.v{major}.yaml"), schema)
    };
    let folder = Folder::with(('a'..='e').flat_map(|name| [file(name, 1), file(name, 2)]));
    let project = project(&folder.path("contracts"), Settings::default()).unwrap();
    let (reader, contracts) = (Reader::new(&project.model), &project.model.contracts);
    let index = Index::new(contracts.iter().map(info).collect());
    for (body, id) in [
        (r#"{"data":{"e":1},"schemaVersion":"2.3"}"#, Some("yard.e.v2")),
        (r#"{"schemaVersion":"1.0","data":{"d":1,"later":2}}"#, Some("yard.d.v1")),
        (r#"{"data":{"c":1}}"#, Some("yard.c.v1")),
        (r#"{"data":{"e":1},"schemaVersion":"3.0"}"#, None),
    ] {
        let read = &mut |at: usize, input: Input<'_>| reader.read(contracts[at].payload.root, input);
        let record = Record::new(body).with_destination("yard");
        let received = Wire::inline().dispatch(index.contracts(), &record, Some(read)).unwrap();
        assert_eq!(received.known().map(|message| message.payload.id), id, "{body}");
    }
}
