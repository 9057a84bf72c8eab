//! Words for what tells similar types apart: a key that only some have, the type under a key, or a rule.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::collections::Collect;
use crate::model::{Body, Format, Kind, Model, Presence, Rule, Spelling, Struct, Type, Word, bare_text};

/// How many fields and lists deep a difference is looked for.
const MAX_DEPTH: usize = 3;
/// How much of a type is searched for a rule of its own, and how many words of that rule go into a name.
const MAX_STATEMENTS: usize = 256;
const MAX_WORDS: usize = 4;

type Words = Vec<Option<String>>;

/// A word for each type that has something which the others lack.
pub fn among(model: &Model, types: &[&Type]) -> Words {
    below(model, types, MAX_DEPTH).unwrap_or_else(|| vec![None; types.len()])
}

/// A rule of each type that fewest of the others have, after the key that it stands under.
pub fn in_rules(model: &Model, types: &[&Type]) -> Words {
    let stated = types.iter().map(|ty| statements(model, ty)).collect_vec();
    let mut counts = HashMap::<_, usize>::new();
    stated.iter().flat_map(HashSet::<_>::from_iter).for_each(|words| *counts.entry(words).or_default() += 1);
    let rarest = |own: &Vec<String>| {
        own.iter().min_by_key(|words| counts[words]).filter(|words| counts[words] < types.len()).cloned()
    };
    stated.iter().map(rarest).collect_vec()
}

/// Words for each thing that a type, or one inside it, says of a value. The outermost come first.
fn statements(model: &Model, ty: &Type) -> Vec<String> {
    let (mut pending, mut seen, mut found) = (VecDeque::from([("", ty)]), HashSet::new(), Vec::new());
    while let Some((key, ty)) = pending.pop_front().filter(|_| found.len() < MAX_STATEMENTS) {
        let body = ty.named().filter(|&id| seen.insert(id)).map(|id| &model[id].body);
        let rules = ty.rules.iter().chain(body.iter().flat_map(|body| body.rules())).map(Rule::summary);
        let annotations = ty.annotations.iter().map(|own| bare_text(&own.value));
        let is_sealed = model.as_struct(ty).is_some_and(|object| object.is_sealed);
        let flags = [(ty.nullable, "nullable"), (is_sealed, "sealed"), (true, of_kind(model, &ty.kind))];
        let flags = flags.into_iter().filter(|(applies, _)| *applies).map(|(_, word)| word.to_owned());
        for text in rules.chain(annotations).chain(model.stated_values(ty).iter().map(bare_text)).chain(flags) {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(MAX_WORDS);
            found.push(words.fold(key.to_owned(), |all, word| all + " " + word));
        }
        let mut inner = body.map_or_else(|| Vec::from_iter(ty.layers().nth(1)), Body::types).into_iter();
        let fields = body.and_then(Body::as_struct).map_or(&[][..], |object| &object.fields);
        pending.extend(fields.iter().map(|field| &*field.name).zip(&mut inner));
        pending.extend(inner.map(|ty| (key, ty)));
    }
    found
}

/// `None` if no difference is found.
fn below(model: &Model, types: &[&Type], depth: usize) -> Option<Words> {
    let differing = |words: Words| words.iter().any(|own| *own != words[0]).then_some(words);
    let inside = || {
        let depth = depth.checked_sub(1)?;
        if let Some(objects) = types.iter().map(|ty| model.as_struct(ty)).collect_all() {
            return differing(own_keys(&objects)).or_else(|| under_a_key(model, &objects, depth));
        }
        let items = types.iter().map(|ty| ty.layers().nth(1)).collect_all()?;
        let words = below(model, &items, depth)?.into_iter().zip(types);
        Some(words.map(|(word, ty)| Some(format!("{} {}", word?, of_kind(model, &ty.kind)))).collect_vec())
    };
    let by_rule = |ty: &&Type| ty.format.clone().or_else(|| model.stated_values(ty).first().map(bare_text));
    differing(types.iter().map(|ty| Some(described(model, ty))).collect_vec())
        .or_else(inside)
        .or_else(|| differing(types.iter().map(by_rule).collect_vec()))
}

/// The key of each object that fewest of the others have, a required one first.
fn own_keys(objects: &[&Struct]) -> Words {
    let (mut declaring, mut requiring) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    for field in objects.iter().flat_map(|object| &object.fields) {
        *declaring.entry(&field.name).or_default() += 1;
        *requiring.entry(&field.name).or_default() += usize::from(field.presence == Presence::Required);
    }
    let own_key = |object: &&Struct| {
        let ranked = object.fields.iter().map(|field| {
            let required_by = (field.presence == Presence::Required).then(|| requiring[&field.name]);
            ((declaring[&field.name], required_by.unwrap_or(objects.len())), &field.name)
        });
        let telling = ranked.filter(|((declared_by, required_by), _)| *declared_by.min(required_by) < objects.len());
        telling.min_by_key(|(rank, _)| *rank).map(|(_, key)| key.clone())
    };
    objects.iter().map(own_key).collect_vec()
}

fn under_a_key(model: &Model, objects: &[&Struct], depth: usize) -> Option<Words> {
    let keys = objects.first()?.fields.iter().map(|field| &field.name);
    let with_types = keys.filter_map(|key| {
        let types = objects.iter().map(|object| Some(&object.field(key)?.ty)).collect_all()?;
        types.iter().any(|ty| *ty != types[0]).then_some((key, types))
    });
    let with_types = with_types.collect_vec();
    let search = |(key, types): &(&String, Vec<&Type>), depth| {
        // A constant word needs no key before it.
        let is_word = |ty: &Type| model.only_value(ty).is_some_and(|only| only.is_string());
        let words = below(model, types, depth)?.into_iter().zip(types);
        Some(words.map(|(word, ty)| if is_word(ty) { word } else { Some(format!("{key} {}", word?)) }).collect_vec())
    };
    // Only the first is searched in depth, which keeps the cost linear.
    with_types.iter().find_map(|field| search(field, 0)).or_else(|| search(with_types.first()?, depth))
}

/// A type by its one value, its definition's key or its kind.
fn described(model: &Model, ty: &Type) -> String {
    let origin = ty.named().map(|id| &model[id].origin).filter(|origin| origin.is_definition);
    match (model.only_value(ty), origin.and_then(|origin| origin.words.last())) {
        (Some(only), _) => bare_text(&only),
        (_, Some(Word::Text(key))) => key.clone(),
        _ => of_kind(model, &ty.kind).to_owned(),
    }
}

pub fn of_kind(model: &Model, kind: &Kind) -> &'static str {
    match kind {
        Kind::Any | Kind::Null => "value",
        Kind::Boolean => "boolean",
        Kind::I64 | Kind::U64 => "integer",
        Kind::F64 => "number",
        Kind::String => "string",
        Kind::Formatted(Format::Uuid) => "uuid",
        Kind::Formatted(Format::DateTime) => "timestamp",
        Kind::Formatted(Format::Date) => "date",
        Kind::List(_) => "list",
        Kind::Map(_) => "map",
        Kind::Custom(custom) => of_kind(model, &custom.wire.kind),
        Kind::Named(id) => match &model[*id].body {
            Body::Struct(_) => "object",
            Body::Enum(listed) if listed.is_text() => "known",
            Body::Enum(_) => "known integer",
            Body::Tuple(_) => "tuple",
            Body::Union(_) | Body::Newtype(_) => "nested",
        },
    }
}
