//! Conditions, which are checked from tables.

use event_contracts_cli::reader::Reader;
use event_contracts_codegen::rust::emit::emit;
use event_contracts_codegen::settings::Settings;
use fastrand::Rng;
use serde_json::json;

use crate::properties::oracle::Oracle;
use crate::properties::{rounds, schemas};
use crate::support::{Folder, project};

/// Under `not`, a schema has no tolerance, so the verdicts must be just those of the jsonschema crate.
#[test]
fn tables_agree_with_the_jsonschema_crate() {
    let (folder, mut verdicts) = (Folder::with([("a.json", "")]), [0, 0]);
    for seed in 5000..5000 + rounds(150) {
        let (oracle, mut rng) = (Oracle::new(schemas::schema(seed)), Rng::with_seed(seed));
        let mut inner = oracle.schema.clone();
        let [dialect, definitions] = ["$schema", "$defs"].map(|key| inner.as_object_mut().unwrap().remove(key));
        let schema = json!({"$schema": dialect, "$defs": definitions, "not": {"not": inner}});
        folder.write("a.json", schema.to_string());
        let project = project(&folder.path("a.json"), Settings::default()).unwrap();
        let source = emit(&project.model, &project.names().ok().unwrap()).to_source();
        assert!(!source.contains("needs_full_validation"), "{schema}");
        let (reader, validator) = (Reader::new(&project.model), jsonschema::validator_for(&schema).unwrap());
        for _ in 0..40 {
            let message = oracle.message(&mut rng);
            let read = reader.check(&project.model.contracts[0], message.to_string().as_bytes());
            assert_eq!(read.is_ok(), validator.is_valid(&message), "{read:?}\n{message}\n{schema}");
            verdicts[usize::from(read.is_ok())] += 1;
        }
    }
    assert!(verdicts.iter().all(|count| *count > 1000), "{verdicts:?}");
}

#[test]
fn only_rare_keywords_need_full_validation() {
    for (schema, is_needed) in [
        (
            "{type: object, if: {required: [a]}, then: {required: [b]}, dependentSchemas: {c: {not: {required: [d]}}}}",
            false,
        ),
        ("{type: array, contains: {pattern: '^a'}, maxContains: 2}", false),
        ("{type: array, contains: {pattern: '^(?!a)'}}", true),
        ("{type: array, prefixItems: [{type: string}], unevaluatedItems: false}", true),
    ] {
        let generated = Folder::with([("contracts/a.yaml", schema)]).contracts("generate").exits(0);
        assert_eq!(generated.stdout.contains("needs_full_validation"), is_needed, "{schema}");
    }
}

#[test]
fn a_condition_sees_the_value_that_was_meant() {
    let schema = "
        properties:
          n: {type: integer}
          note: {type: string}
          list: {type: array, items: {type: integer}, contains: {const: 1}}
          rest: {type: array}
        if: {required: [n], properties: {n: {minimum: 10}}}
        then: {required: [zone], properties: {zone: {type: integer}, note: {type: string}, rest: {type: array}}}";
    let settings = "null-as-absent = true\naccept = ['quoted-numbers', 'null-collections']";
    let folder = Folder::with([("contracts/a.yaml", schema), ("contracts.toml", settings)]);
    for (message, fault) in [
        (r#"{"n": "7"}"#, None),
        (r#"{"n": "12", "zone": "3", "note": null, "rest": null}"#, None),
        (r#"{"list": ["2", "1"]}"#, None),
        (r#"{"n": "12"}"#, Some("/zone")),
        (r#"{"n": "12", "zone": "far"}"#, Some("/zone")),
        (r#"{"list": ["2"]}"#, Some("/list")),
    ] {
        folder.write("m.json", message);
        folder.contracts("validate --as a m.json").exits(fault.is_some().into()).says(fault.unwrap_or_default());
    }
}

#[test]
fn choices_that_refer_to_each_other_are_tried_once() {
    let schema = "
        not: {$ref: '#/$defs/chain'}
        $defs:
          chain:
            anyOf:
              - {properties: {a: {$ref: '#/$defs/chain'}}, required: [x]}
              - {properties: {a: {$ref: '#/$defs/chain'}}, required: [y]}";
    let message = format!("{}{{}}{}", r#"{"a":"#.repeat(120), "}".repeat(120));
    let folder = Folder::with([("contracts/a.yaml", schema), ("m.json", &message)]);
    folder.contracts("validate --as a m.json").exits(0);
}
