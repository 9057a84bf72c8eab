//! Asking the jsonschema crate whether one side's rules allow all that the other side writes.

use std::collections::{BTreeSet, HashMap, HashSet};

use event_contracts_codegen::model::{JsonType, Kind, Model, Presence, Rule, Spelling, Type};
use jsonschema::Draft;
use jsonschema::canonical::{self, CanonicalSchema, Containment};
use serde_json::{Map, Value, json};

use super::objects::written_rest;
use crate::sample::mentioned_keys;
use crate::shape::{self, Case};

/// How far into a value its types are spelt out for a condition that looks there.
const CONTEXT_DEPTH: usize = 4;

/// A proof's cost doubles with each condition in it. So it assumes this many of the writer's, and gives up on a
/// single schema with more than that many.
const MAX_ASSUMPTIONS: usize = 4;
const MAX_CONDITIONS: usize = 8;
/// It also grows quickly with the number of schemas that a reader chooses among.
const MAX_ALTERNATIVES: usize = 16;
/// A first try leaves out an enum with more values than this, since each value often has its own condition.
const MAX_VALUES: usize = 16;

/// What may be assumed of the values that a producer writes, beside the rules.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// They have their types, listed values and required fields.
    Types,
    /// They also lack the keys that their contract never mentions.
    DeclaredKeys,
}

/// One of the schemas that a value of some case must satisfy.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Clause {
    schema: Value,
    /// The keys that it looks at.
    keys: BTreeSet<String>,
    /// Whether it is a condition, and so may branch.
    is_condition: bool,
}

/// What a reader holds a value of this case to, leaving out the values inside it.
fn outline(case: &Case) -> Vec<Clause> {
    let integers = match case.ty.kind {
        Kind::U64 => Some(json!({"type": "integer", "minimum": 0, "maximum": u64::MAX})),
        _ => case.is_integer().then(|| json!({"type": "integer", "minimum": i64::MIN, "maximum": i64::MAX})),
    };
    let closed = case.listed().filter(|listed| listed.closed && case.definition.is_some());
    let closed = closed.map(|listed| Rule::OneOf(listed.values.into_iter().map(|(value, _)| value).collect()));
    let rules = case.outline().rules.into_iter().chain(case.formats().map(Rule::Format)).chain(closed);
    let clause = |rule: Rule| Clause {
        schema: rule.schema(),
        keys: mentioned_keys(&[&rule]),
        is_condition: matches!(rule, Rule::Satisfies(_) | Rule::RequiredAny(_) | Rule::DependentRequired(..)),
    };
    let integers = integers.map(|schema| Clause { schema, keys: BTreeSet::new(), is_condition: false });
    rules.map(clause).chain(integers).collect()
}

/// The cases of each list whose clauses are not those of a case of the other, in any order.
pub fn without_twins<'c, 'm>(lists: [&'c [Case<'m>]; 2]) -> [Vec<&'c Case<'m>>; 2] {
    let mut numbers = HashMap::new();
    let mut number = |clause| {
        let next = numbers.len();
        *numbers.entry(clause).or_insert(next)
    };
    let mut numbered = |case| BTreeSet::from_iter(outline(case).into_iter().map(&mut number));
    let clauses = lists.map(|cases| Vec::from_iter(cases.iter().map(&mut numbered)));
    [0, 1].map(|side| {
        let others: HashSet<_> = clauses[1 - side].iter().collect();
        lists[side].iter().zip(&clauses[side]).filter(|(_, own)| !others.contains(own)).map(|(case, _)| case).collect()
    })
}

fn canonical(schema: &Value) -> Option<CanonicalSchema> {
    let options = canonical::options().with_draft(Draft::Draft202012).should_validate_formats(true);
    options.canonicalize(Some(schema).filter(|schema| conditions(schema) <= MAX_CONDITIONS)?).ok()
}

fn conditions(schema: &Value) -> usize {
    match schema {
        Value::Object(members) => {
            usize::from(members.contains_key("if")) + members.values().map(conditions).sum::<usize>()
        }
        Value::Array(items) => items.iter().map(conditions).sum(),
        _ => 0,
    }
}

/// Whether every value that one of `writers` writes passes the outline of one of `readers`.
pub fn covers<'m>(readers: &[Case<'m>], writers: &[Case<'m>], model: &Model, context: Context) -> Option<Containment> {
    let (outlines, mut verdict): (Vec<_>, _) = (readers.iter().map(outline).collect(), Some(Containment::Yes));
    let own = writers.iter().flat_map(|writer| mentioned_keys(&writer.rules)).collect();
    for writer in &without_twins([writers, readers])[0] {
        let given = outline(writer);
        let proof = Proof::new(model, writer, &given, (context == Context::DeclaredKeys).then_some(&own));
        let is_given: HashSet<_> = given.iter().collect();
        let asked = outlines.iter().map(|own| Vec::from_iter(own.iter().filter(|clause| !is_given.contains(clause))));
        let own = match &Vec::from_iter(asked)[..] {
            asked if asked.iter().any(Vec::is_empty) => continue,
            [only] => proof.of_all(only),
            asked if asked.len() > MAX_ALTERNATIVES => return None,
            asked => proof.of_any(asked, &proof.assumptions(&asked.concat()), usize::MAX),
        };
        match own {
            Some(Containment::Yes) => {}
            Some(Containment::No) => return own,
            _ => verdict = None,
        }
    }
    verdict
}

/// A proof stays sound if it leaves out some of the writer's clauses, so each uses only the relevant ones.
struct Proof<'a> {
    model: &'a Model,
    writer: &'a Case<'a>,
    given: &'a [Clause],
    /// Those of them that are not conditions.
    plain: Vec<&'a Clause>,
    by_if: HashMap<&'a Value, Vec<&'a Clause>>,
    /// The keys that the writer may write although they are not fields. `None` for any.
    own: Option<&'a BTreeSet<String>>,
}

impl<'a> Proof<'a> {
    fn new(model: &'a Model, writer: &'a Case<'a>, given: &'a [Clause], own: Option<&'a BTreeSet<String>>) -> Self {
        let mut by_if = HashMap::<_, Vec<_>>::new();
        for (test, clause) in given.iter().filter_map(|clause| Some((clause.schema.get("if")?, clause))) {
            by_if.entry(test).or_default().push(clause);
        }
        Self { model, writer, given, plain: given.iter().filter(|clause| !clause.is_condition).collect(), by_if, own }
    }

    fn of_all(&self, asked: &[&Clause]) -> Option<Containment> {
        let mut verdict = Some(Containment::Yes);
        for clause in asked.iter().filter(|clause| !self.follows_from_its_twin(clause)) {
            let assumed = self.assumptions(&[clause]);
            match self.of_any(&[vec![clause]], &assumed, usize::MAX) {
                Some(Containment::Yes) => {}
                Some(Containment::No) => return Some(Containment::No),
                // A proof that leaves out a condition cannot show that any clause fails.
                _ if assumed.len() < self.given.len() => return None,
                _ => verdict = None,
            }
        }
        verdict
    }

    /// The usual edit is under one `then`, and the writer's condition with the same `if` settles it.
    fn follows_from_its_twin(&self, asked: &Clause) -> bool {
        let follows = |[asked, twin]: &[Clause; 2]| {
            let assumed = [&self.plain[..], &[twin]].concat();
            let proves = |max_values| self.of_any(&[vec![asked]], &assumed, max_values) == Some(Containment::Yes);
            proves(MAX_VALUES) || proves(usize::MAX)
        };
        let twins = asked.schema.get("if").and_then(|test| self.by_if.get(test)).into_iter().flatten();
        twins.take(MAX_ASSUMPTIONS).any(|twin| differing_links([asked, twin]).iter().all(follows))
    }

    /// The writer's plain clauses, and the few conditions that are most like those `asked`.
    fn assumptions(&self, asked: &[&Clause]) -> Vec<&'a Clause> {
        let mut conditions: Vec<_> = self.given.iter().filter(|clause| clause.is_condition).collect();
        if conditions.len() > MAX_ASSUMPTIONS {
            conditions.sort_by_cached_key(|own| {
                let is_twin = asked.iter().any(|other| has_same_if([own, other]));
                let shared: usize = asked.iter().map(|other| other.keys.intersection(&own.keys).count()).sum();
                (!is_twin, std::cmp::Reverse(shared), own.keys.len())
            });
            conditions.truncate(MAX_ASSUMPTIONS);
        }
        [&self.plain[..], &conditions].concat()
    }

    /// Whether the writer's values satisfy all the clauses of one of `asked`.
    fn of_any(&self, asked: &[Vec<&Clause>], assumed: &[&Clause], max_values: usize) -> Option<Containment> {
        let all = asked.iter().flatten().chain(assumed).flat_map(|clause| clause.keys.iter().cloned()).collect();
        let inside =
            Writing { model: self.model, own: self.own.unwrap_or(&all), all: &all, max_values }.inside(self.writer, 0);
        let all_of = |clauses: &Vec<&Clause>| {
            clauses.iter().try_fold(canonical(&json!(true))?, |all, own| all.intersect(&canonical(&own.schema)?).ok())
        };
        let taken = asked.iter().map(all_of).reduce(|a, b| a?.union(&b?).ok())??;
        let written = [&inside].into_iter().chain(assumed.iter().map(|clause| &clause.schema));
        let written = written.filter_map(canonical).reduce(|all, part| all.intersect(&part).unwrap_or(all))?;
        let verdict = taken.covers(&written).ok()?;
        (verdict == Containment::Yes || assumed.len() == self.given.len()).then_some(verdict)
    }
}

fn has_same_if([a, b]: [&Clause; 2]) -> bool {
    a.schema.get("if").is_some() && a.schema.get("if") == b.schema.get("if")
}

/// Two chains of `if`, `then` and `else`, cut into the pairs of links that differ.
fn differing_links(clauses: [&Clause; 2]) -> Vec<[Clause; 2]> {
    let is_link = |schema: &Value| {
        let is_known = |key: &String| matches!(&**key, "if" | "then" | "else" | "$schema" | "$defs");
        schema.as_object().is_some_and(|members| members.contains_key("else") && members.keys().all(is_known))
    };
    let agree = |links: [&Value; 2], key| links[0].get(key) == links[1].get(key);
    let cut = |links: [&Value; 2], is_last: bool| {
        [0, 1].map(|side| {
            let Value::Object(members) = links[side] else {
                return Clause { schema: links[side].clone(), keys: BTreeSet::new(), is_condition: true };
            };
            let own = members.iter().filter(|(key, _)| is_last || *key != "else");
            let definitions = clauses[side].schema.as_object().and_then(|root| root.get_key_value("$defs"));
            let schema: Value = own.chain(definitions).map(|(key, value)| (key.clone(), value.clone())).collect();
            let text = schema.to_string();
            let keys = clauses[side].keys.iter().filter(|key| text.contains(&Value::from(key.as_str()).to_string()));
            Clause { keys: keys.cloned().collect(), schema, is_condition: true }
        })
    };
    let (mut links, mut pairs) = (clauses.map(|clause| &clause.schema), Vec::new());
    // An `if` that refers to a definition is the same only if that is.
    let has_same_definitions = agree(links, "$defs");
    while has_same_definitions && links.into_iter().all(is_link) && agree(links, "if") {
        pairs.extend((!agree(links, "then")).then(|| cut(links, false)));
        links = links.map(|link| &link["else"]);
    }
    pairs.extend((links[0] != links[1] || !has_same_definitions).then(|| cut(links, true)));
    pairs
}

/// Spells out what a producer writes under the keys that some rule looks at.
struct Writing<'a> {
    model: &'a Model,
    all: &'a BTreeSet<String>,
    /// Those that it may write even where they are not fields.
    own: &'a BTreeSet<String>,
    /// Of a longer list of values, only the type is spelt out.
    max_values: usize,
}

impl Writing<'_> {
    fn inside(&self, case: &Case, depth: usize) -> Value {
        match case.json_type {
            _ if depth >= CONTEXT_DEPTH => json!(true),
            JsonType::Object => {
                let value = |key: &String| match case.field(key) {
                    Some(field) if field.presence != Presence::Conditional => self.value(&field.ty, depth),
                    field => json!(field.is_some() || self.own.contains(key) || written_rest(case).is_some()),
                };
                let required = case.fields().iter().filter(|field| field.presence == Presence::Required);
                json!({
                    "properties": self.all.iter().map(|key| (key.clone(), value(key))).collect::<Map<_, _>>(),
                    "required": required.map(|field| &*field.name).collect::<Value>(),
                })
            }
            JsonType::Array if case.positions() == 0 => {
                json!({"items": case.item(0).map_or(json!(false), |item| self.value(item, depth))})
            }
            _ => json!(true),
        }
    }

    fn value(&self, ty: &Type, depth: usize) -> Value {
        let case = |case: &Case| {
            let listed = case.listed();
            if listed.as_ref().is_some_and(|listed| listed.values.len() > self.max_values) {
                return json!({"type": case.json_type.name()});
            }
            let listed = listed
                .map(|listed| json!({"enum": listed.values.into_iter().map(|(value, _)| value).collect::<Value>()}));
            let own =
                outline(case).into_iter().map(|clause| clause.schema).filter(|part| part.get("$schema").is_none());
            json!({"allOf": own.chain(listed).chain([self.inside(case, depth + 1)]).collect::<Value>()})
        };
        match shape::is_any(ty) {
            true => json!(true),
            false => {
                json!({"anyOf": shape::cases(self.model, ty).iter().map(case).chain([json!(false)]).collect::<Value>()})
            }
        }
    }
}
