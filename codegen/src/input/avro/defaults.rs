//! A default in the JSON form of its type.

use base64::Engine as _;
use event_contracts_base::avro::{Kind, Logical, Schema, TypeId, Unit, decimal};
use jiff_core::civil::UnixEpochDay;
use serde_json::Value;

const DAY: i64 = 86_400;

/// `default` has been checked. `None` where that form has no such value, as for a NaN.
pub fn json_form(schema: &Schema, id: TypeId, default: &Value) -> Option<Value> {
    let (ty, bytes) = (&schema[id], || Schema::default_bytes(default));
    let local = |unit: Unit| {
        let (seconds, nanos) = unit.split(default.as_i64()?);
        Some(format!("{}T{}", date(seconds.div_euclid(DAY))?, time(seconds.rem_euclid(DAY), nanos)?))
    };
    Some(match (ty.logical, &ty.kind) {
        (Some(Logical::Uuid), Kind::Fixed(_)) => {
            let hex: String = bytes()?.iter().map(|byte| format!("{byte:02x}")).collect();
            [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-").into()
        }
        (Some(Logical::Date), _) => date(default.as_i64()?)?.into(),
        (Some(Logical::Time(unit)), _) => {
            let (seconds, nanos) = unit.split(default.as_i64()?);
            time(seconds, nanos)?.into()
        }
        (Some(Logical::Timestamp(unit)), _) => (local(unit)? + "Z").into(),
        (Some(Logical::LocalTimestamp(unit)), _) => local(unit)?.into(),
        (Some(Logical::Decimal { scale, .. }), _) => {
            decimal::from_bytes(&bytes()?, scale).map(|(unscaled, scale)| decimal::text(unscaled, scale))?.into()
        }
        (_, Kind::Bytes | Kind::Fixed(_)) => base64::prelude::BASE64_STANDARD.encode(bytes()?).into(),
        (_, Kind::Float | Kind::Double) => default.is_number().then(|| default.clone())?,
        (_, Kind::Array(item)) => {
            default.as_array()?.iter().map(|value| json_form(schema, *item, value)).collect::<Option<_>>()?
        }
        (_, Kind::Map(item)) => {
            let entry = |(key, value): (&String, _)| Some((key.clone(), json_form(schema, *item, value)?));
            Value::Object(default.as_object()?.iter().map(entry).collect::<Option<_>>()?)
        }
        (_, Kind::Record(fields)) => {
            let members = fields.iter().map(|field| {
                let value = default.get(&field.name).or(field.default.as_ref())?;
                Some((field.name.clone(), json_form(schema, field.ty, value)?))
            });
            Value::Object(members.collect::<Option<_>>()?)
        }
        (_, Kind::Union { branches, .. }) => {
            let branch = *branches.iter().find(|branch| schema.encode_default(**branch, default).is_some())?;
            let value = json_form(schema, branch, default)?;
            let is_wrapped = schema.is_keyed(branches) && !value.is_null();
            if is_wrapped { Value::from_iter([(schema[branch].label(), value)]) } else { value }
        }
        _ => default.clone(),
    })
}

fn date(day: i64) -> Option<String> {
    let date = UnixEpochDay::new(day.try_into().ok()?).ok()?.to_date();
    (date.year() >= 0).then(|| format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day()))
}

fn time(seconds: i64, nanos: u32) -> Option<String> {
    let fraction = format!(".{nanos:09}");
    let fraction = fraction.trim_end_matches("000").trim_end_matches('.');
    (0..DAY)
        .contains(&seconds)
        .then(|| format!("{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60))
}
