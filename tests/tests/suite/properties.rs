//! Seeded property tests, with the jsonschema crate as the oracle.

#[path = "../../random/oracle.rs"]
pub mod oracle;
#[path = "../../random/schemas.rs"]
pub mod schemas;

use event_contracts_cli::reader::Reader;
use event_contracts_codegen::model::Pattern;
use event_contracts_codegen::rust::emit::emit;
use event_contracts_codegen::settings::Settings;
use fastrand::Rng;
use serde_json::{Value, json};

use self::oracle::Oracle;
use self::schemas::pick;
use crate::support::{Folder, project};

/// `PROPERTY_ROUNDS=20` makes a longer hunt for faults.
pub fn rounds(usual: u64) -> u64 {
    usual * std::env::var("PROPERTY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// Holds a verdict between the schema as written and the schema with the stated tolerances.
fn judge(oracle: &Oracle, message: &Value, refusal: Option<&event_contracts::Error>) {
    let schema = &oracle.schema;
    match refusal {
        Some(error) => assert!(!oracle.must_accept(message), "refused a valid message: {error}\n{message}\n{schema}"),
        None => assert!(oracle.may_accept(message), "accepted an invalid message\n{message}\n{schema}"),
    }
}

#[test]
fn generated_readers_agree_with_the_oracle_and_write_back_what_they_read() {
    let (mut accepted, mut refused) = (0, 0);
    for (id, probe) in event_contracts_tests::random::PROBES {
        let seed = id.trim_start_matches("seed").trim_end_matches(".v1").parse().unwrap();
        let (oracle, mut rng) = (Oracle::new(schemas::schema(seed)), Rng::with_seed(seed));
        for _ in 0..150 {
            let message = oracle.message(&mut rng);
            let read = probe(&message.to_string());
            judge(&oracle, &message, read.as_ref().err());
            let Ok(written) = read else {
                refused += 1;
                continue;
            };
            accepted += 1;
            let fault = oracle.first_loss(&message, &serde_json::from_str(&written).unwrap());
            assert_eq!(fault, None, "\n{message}\nbecame\n{written}\n{}", oracle.schema);
        }
    }
    assert!(accepted > 1000 && refused > 1000, "{accepted} accepted, {refused} refused");
}

#[test]
fn the_model_agrees_with_the_oracle_on_many_more_schemas() {
    let folder = Folder::with([("a.json", "")]);
    for seed in 1000..1000 + rounds(200) {
        let (oracle, mut rng) = (Oracle::new(schemas::schema(seed)), Rng::with_seed(seed));
        folder.write("a.json", oracle.schema.to_string());
        let project = project(&folder.path("a.json"), Settings::default())
            .unwrap_or_else(|error| panic!("{error}\n{}", oracle.schema));
        let reader = Reader::new(&project.model);
        for _ in 0..40 {
            let message = oracle.message(&mut rng);
            judge(
                &oracle,
                &message,
                reader.check(&project.model.contracts[0], message.to_string().as_bytes()).err().as_ref(),
            );
        }
    }
}

/// Puts something odd at one place of a schema.
fn damage(schema: &mut Value, rng: &mut Rng) {
    const ODD: [&str; 14] =
        ["", "Self", "r#", "1", "é", "\u{202e}", "*/", "#", "#/", "#/$defs/Part", "a.json", "(", "uuid", "amountMinor"];
    let keywords = event_contracts_codegen::model::schema::keywords::KEYWORDS;
    let odd = |rng: &mut Rng| match rng.u8(..7) {
        0 => schemas::scalar(rng),
        1 => json!([pick(rng, &ODD), pick(rng, &ODD)]),
        2 => json!({ pick(rng, &ODD): {"enum": [pick(rng, &ODD)]}, pick(rng, &ODD): {"$ref": "#"} }),
        3 => json!({"$ref": pick(rng, &ODD)}),
        4 => json!([{"$ref": "#"}, {"properties": {"a": {"const": 1e300}}}]),
        _ => pick(rng, &ODD).into(),
    };
    match schema {
        Value::Object(members) if rng.u8(..3) == 0 || members.is_empty() => {
            drop(members.insert(pick(rng, keywords).into(), odd(rng)))
        }
        Value::Object(members) => {
            let at = rng.usize(..members.len());
            damage(members.values_mut().nth(at).unwrap(), rng);
        }
        Value::Array(items) if !items.is_empty() => {
            let at = rng.usize(..items.len());
            damage(&mut items[at], rng);
        }
        _ => *schema = odd(rng),
    }
}

#[test]
fn the_generator_gives_rust_or_an_error_for_any_schema() {
    let (folder, mut generated) = (Folder::with([("a.json", "")]), 0);
    for seed in 0..rounds(400) {
        let (mut schema, mut rng) = (schemas::schema(seed), Rng::with_seed(seed));
        (0..rng.u8(1..4)).for_each(|_| damage(&mut schema, &mut rng));
        folder.write("a.json", schema.to_string());
        let Ok(project) = project(&folder.path("a.json"), Settings::default()) else { continue };
        let Ok(source) = project.names().map(|names| emit(&project.model, &names).to_source()) else { continue };
        assert!(
            syn::parse_file(&source).is_ok() && source.contains("impl event_contracts::Contract"),
            "{schema}\n{source}"
        );
        generated += 1;
    }
    assert!(generated > 50, "only {generated} were generated");
}

#[test]
fn pattern_tables_agree_with_the_oracle() {
    const ATOMS: [&str; 12] = ["a", "b", ".", r"\d", r"\s", r"\W", "[ab]", "[^a]", "(a|b1)", "(?:^a|$)", "(?:a+)", "é"];
    let piece = |rng: &mut Rng| match rng.u8(..4) {
        0 => pick(rng, &["^", "$", "|"]).to_owned(),
        _ => [pick(rng, &ATOMS), pick(rng, &["", "", "*", "+", "?", "{2}", "{1,2}"])].concat(),
    };
    let (mut rng, mut tables) = (Rng::with_seed(1), 0);
    for _ in 0..rounds(300) {
        let source: String = (0..rng.u8(1..7)).map(|_| piece(&mut rng)).collect();
        let (Ok(pattern), Ok(oracle)) =
            (Pattern::compile(&source), jsonschema::validator_for(&json!({ "pattern": source })))
        else {
            continue;
        };
        tables += usize::from(pattern.automaton.is_some());
        let folder = Folder::with([("a.json", json!({ "pattern": source }).to_string())]);
        let project = project(&folder.path("a.json"), Settings::default()).unwrap();
        let reader = Reader::new(&project.model);
        for _ in 0..40 {
            let text: Value = (0..rng.u8(..5))
                .map(|_| pick(&mut rng, &['a', 'a', 'b', '1', ' ', '\n', 'é']))
                .collect::<String>()
                .into();
            let verdict = reader.check(&project.model.contracts[0], text.to_string().as_bytes());
            assert_eq!(verdict.is_ok(), oracle.is_valid(&text), "{source} on {text}");
        }
    }
    assert!(tables > 100, "only {tables} patterns had a table");
}
