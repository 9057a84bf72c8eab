//! Bytes and writers' schemas that no honest producer sends, and seeded properties.

use std::fmt::Debug;

use event_contracts::Avro;
use event_contracts_base::avro::put_long;
use event_contracts_fixtures::valid;
use event_contracts_tests::avro::lab::{AwkwardV1, MeasuredV1, TreeV1, TreeV1Init};
use event_contracts_tests::avro::shop::{OrderChangedV1, OrderPlacedV2};
use event_contracts_tests::avro::stock::{CountedV1, NamedV1};
use fastrand::Rng;
use serde_json::{Value, json};

use super::{fault, record, schema_of};

fn longs(values: &[i64]) -> Vec<u8> {
    let mut bytes = Vec::new();
    values.iter().for_each(|value| put_long(&mut bytes, *value));
    bytes
}

#[test]
fn counts_lengths_and_depth_are_limited() {
    let tree = |values: &[i64]| TreeV1::from_avro(&longs(values));
    assert_eq!(tree(&[0, -2, 0, 3, 0, 0]).unwrap().marks.len(), 5);
    assert_eq!(fault(tree(&[0, i64::MAX])), "/marks size");
    assert_eq!(fault(tree(&[0, i64::MIN, 0])), "/marks size");
    assert_eq!(fault(tree(&[0, 9000, 9000, 0, 0])), "/marks size");
    assert_eq!(fault(tree(&[0, 0, 1, i64::MAX])), "/labels syntax");
    assert_eq!(fault(tree(&[0, 0, 1, -1])), "/labels syntax");
    assert_eq!(fault(tree(&[0, 0, 2, 0, 0, 0, 0, 0])), "/labels/* repeatedKey");
    assert_eq!(fault(tree(&[2])), "/left syntax");
    assert_eq!(fault(tree(&[0, 0, 0, 0])), " syntax");
    assert_eq!(fault(tree(&[1; 100_000])), " depth");
    assert_eq!(fault(TreeV1::from_avro(&[0xff; 11])), "/left syntax");

    // Nothing is written that would be refused.
    let tree = |left, marks| TreeV1Init { left, marks: vec![(); marks], labels: Default::default() }.build();
    assert_eq!(fault(tree(None, 20_000).to_avro()), " size");
    let deep = |levels| (1..levels).fold(tree(None, 0), |inner, _| tree(Some(Box::new(inner)), 0));
    assert_eq!(TreeV1::from_avro(&deep(126).to_avro().unwrap()).unwrap(), deep(126));
    assert_eq!(fault(deep(127).to_avro()), " depth");
}

#[test]
fn no_writers_schema_makes_a_read_costly() {
    let reader =
        |ty: Value| MeasuredV1::reader_for(&record("Measured", json!([{"name": "x", "type": ty}])).to_string());
    // Each record has two of the one before it, and none takes a byte.
    let doubling = (0..100).map(|at| {
        let inner = if at == 0 { "null".to_owned() } else { format!("R{}", at - 1) };
        let ty = record(&format!("R{at}"), json!([{"name": "a", "type": inner}, {"name": "b", "type": inner}]));
        json!({"name": format!("f{at}"), "type": ty})
    });
    let items = reader(json!({"type": "array", "items": record("All", doubling.collect())})).unwrap();
    assert!(items.read(&longs(&[5000, 0])).is_ok());
    assert_eq!(fault(items.read(&longs(&[1 << 40, 0]))), "/x size");
    assert_eq!(fault(reader(json!("Measured")).unwrap().read(&[])), " depth");
    assert_eq!(
        fault(reader(json!({"type": "fixed", "name": "F", "size": 1_u64 << 60})).unwrap().read(&[0])),
        "/x syntax"
    );
    assert_eq!(fault(reader(json!({"type": "enum", "name": "E", "symbols": ["A".repeat(600)]}))), " schema");
    assert_eq!(fault(reader(json!({"type": "int", "doc": " ".repeat(1 << 20)}))), " size");
    let namesakes: Value = (0..9000).map(|at| record(&format!("n{at}.Measured"), json!([]))).collect();
    assert_eq!(fault(MeasuredV1::reader_for(&namesakes.to_string())), " size");
    assert_eq!(fault(MeasuredV1::reader_for(&"[".repeat(100_000))), " schema");
}

/// Puts another part of a schema, or something odd, in the place of one.
fn mutate(schema: &mut Value, whole: &Value, rng: &mut Rng) {
    fn part<'v>(mut value: &'v Value, rng: &mut Rng) -> &'v Value {
        loop {
            let inner: Vec<_> = value
                .as_array()
                .into_iter()
                .flatten()
                .chain(value.as_object().into_iter().flat_map(|own| own.values()))
                .collect();
            match rng.choice(inner).filter(|_| rng.u8(..5) > 0) {
                Some(inner) => value = inner,
                None => return value,
            }
        }
    }
    let inner: Vec<_> = match schema {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().filter(|own| !own.is_string() || rng.bool()).collect(),
        _ => Vec::new(),
    };
    match rng.choice(inner).filter(|_| rng.u8(..9) > 0) {
        Some(inner) => mutate(inner, whole, rng),
        None if rng.bool() => *schema = part(whole, rng).clone(),
        None => {
            *schema =
                rng.choice([json!("long"), json!("bytes"), json!(["null", schema]), json!(0), json!(999)]).unwrap()
        }
    }
}

/// Gives how many damaged data were still read.
fn holds<T: Avro + PartialEq + Debug>(seed: u64) -> usize {
    let (value, mut rng, mut accepted) = (valid::<T>(seed).unwrap(), Rng::with_seed(seed), 0);
    let datum = value.to_avro().unwrap();
    assert_eq!(T::from_avro(&datum).unwrap(), value);
    assert!((0..datum.len()).all(|end| T::from_avro(&datum[..end]).is_err()), "a cut-off {} was read", T::ID);
    for _ in 0..40 {
        let (mut damaged, mut writer) = (datum.clone(), schema_of::<T>());
        match rng.bool() {
            true => damaged[rng.usize(..datum.len())] = rng.u8(..),
            false => mutate(&mut writer, &schema_of::<T>(), &mut rng),
        }
        let Ok(read) = T::reader_for(&writer.to_string()).and_then(|reader| reader.read(&damaged)) else { continue };
        accepted += 1;
        // Whatever was read can be written, but for an unknown symbol.
        match read.to_avro() {
            Ok(written) => assert_eq!(T::from_avro(&written).unwrap().to_avro().unwrap(), written),
            Err(error) => assert_eq!(error.rule(), event_contracts::BrokenRule::Enum, "{error}"),
        }
    }
    accepted
}

#[test]
fn valid_values_round_trip_and_damage_never_panics() {
    let rounds: u64 = std::env::var("PROPERTY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let all = [
        holds::<AwkwardV1>,
        holds::<MeasuredV1>,
        holds::<TreeV1>,
        holds::<OrderPlacedV2>,
        holds::<OrderChangedV1>,
        holds::<CountedV1>,
        holds::<NamedV1>,
    ];
    for holds in all {
        assert!((0..12 * rounds).map(holds).sum::<usize>() > 10);
    }
}
