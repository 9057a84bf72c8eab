//! The rules about names, money, ids and the partition key, which read the model.

use std::collections::{HashSet, VecDeque};

use event_contracts_base::pointer;
use event_contracts_codegen::model::{BRANCH, Contract, Field, Format, JsonType, Kind, Model, Presence, Type};
use heck::ToSnakeCase;

use super::Violation;
use super::spelling::Spelling;
use crate::findings::code;
use crate::rules::LintRule;
use crate::shape::{self, Case};

const MONEY: [&str; 10] =
    ["amount", "price", "cost", "fee", "balance", "subtotal", "salary", "revenue", "cents", "minor"];
/// These mean money only beside a currency, or as the whole name of a floating-point field.
const MAYBE_MONEY: [&str; 5] = ["total", "tax", "discount", "refund", "charge"];
/// Their form is fixed by W3C Trace Context.
const FOREIGN_IDS: [&str; 2] = ["trace", "span"];
const COMMANDS: &str = "accept activate add apply approve assign authorize block book calculate cancel capture change \
    charge check close complete confirm create deactivate debit delete deliver disable dispatch do enable execute \
    fetch generate get issue make mark notify open pay perform place process publish refund register reject remove \
    rename request reserve reset save schedule send set settle ship start stop submit suspend sync transfer trigger \
    turn update upload validate verify withdraw";
/// At the end of a name, these are more often nouns.
const NOUNS: &str = "block book change charge check debit issue mark refund request schedule transfer";
const IRREGULAR_PAST: &str = "begun bought broken built chosen done drawn found frozen given gone held hidden kept \
    left lost made overdrawn paid read repaid run seen sent shown sold spent taken undone withdrawn won written";

fn words(name: &str) -> Vec<String> {
    name.to_snake_case().split('_').map(str::to_owned).collect()
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|each| each == word)
}

pub(super) fn violations(model: &Model, contract: &Contract, spelling: Spelling) -> Vec<Violation> {
    let root = Type::of(Kind::Named(contract.payload.root));
    let mut found =
        Vec::from_iter(command_name(contract).into_iter().chain(loose_partition_key(model, contract, &root)));
    let (mut pending, mut seen) = (VecDeque::from([(&root, String::new(), false)]), HashSet::new());
    while let Some((ty, path, has_currency)) = pending.pop_front() {
        for case in shape::cases(model, ty).iter().filter(|case| case.is_container() && case.ty.kind != Kind::Any) {
            if !seen.insert(case.identity()) {
                continue;
            }
            // A currency in an outer object applies to everything inside it.
            let has_currency =
                has_currency || case.fields().iter().any(|field| field.name.to_lowercase().contains("currency"));
            for field in case.fields() {
                let path = format!("{path}{}", pointer::step(&field.name));
                // In Avro's JSON form, a union's value may stand under the name of its branch.
                let is_branch =
                    contract.encoding.avro.is_some() && case.definition.is_some_and(|own| own.origin.role == BRANCH);
                let own = field_violations(model, field, has_currency, spelling).into_iter().filter(|_| !is_branch);
                found.extend(own.map(|(rule, predicate)| Violation {
                    path: path.clone(),
                    ..Violation::new(rule, field.notes.span, format!("{} {predicate}", code(&path)))
                }));
                pending.push_back((&field.ty, path, has_currency));
            }
            let items = (0..=case.positions())
                .filter_map(|index| case.item(index))
                .filter(|_| case.json_type == JsonType::Array);
            let rest = case.rest().filter(|_| case.json_type == JsonType::Object).map(|rest| rest.ty);
            pending.extend(items.chain(rest).map(|inner| (inner, format!("{path}/*"), has_currency)));
        }
    }
    found
}

fn field_violations(model: &Model, field: &Field, has_currency: bool, spelling: Spelling) -> Vec<(LintRule, String)> {
    let (words, mut found) = (words(&field.name), Vec::new());
    let cases = shape::cases(model, &field.ty);
    let free: Vec<_> = cases.iter().filter(|case| case.ty.kind != Kind::Any && case.listed().is_none()).collect();
    let has = |json_type| free.iter().any(|case| case.json_type == json_type);
    let last = words.last().map_or("", String::as_str);

    // A leading `$` or `@` marks a name that another standard fixes.
    if !spelling.fits(&field.name) && !field.name.starts_with(['$', '@']) {
        let predicate = format!("is not in {}, as {} is", spelling.name(), code(spelling.of(&field.name)));
        found.push((LintRule::FieldNotCamelCase, predicate));
    }

    let is_float = free.iter().any(|case| case.ty.kind == Kind::F64);
    let says_money = MONEY.contains(&last) && (last != "minor" || words.iter().any(|word| word == "amount"));
    let may_be_money = MAYBE_MONEY.contains(&last) && (has_currency || (is_float && words.len() == 1));
    let has_other_unit = field.ty.annotations.iter().any(|annotation| annotation.keyword == "x-unit");
    if (says_money || may_be_money) && is_float && (has_currency || !has_other_unit) {
        found.push((LintRule::MoneyAsFloat, "is money in a floating-point number".to_owned()));
    }
    if says_money && !has_currency && !has_other_unit && (has(JsonType::Number) || has(JsonType::String)) {
        found.push((LintRule::MoneyWithoutCurrency, "is money, and no field gives its currency".to_owned()));
    }

    let is_uuid = |case: &&Case| case.formats().any(|format| format == Format::Uuid);
    let is_foreign = words.iter().any(|word| FOREIGN_IDS.contains(&&**word));
    if last == "id" && !is_foreign && (has(JsonType::String) || has(JsonType::Number)) && !free.iter().any(is_uuid) {
        found.push((LintRule::IdNotUuid, "is an id, and not a UUID".to_owned()));
    }
    found
}

fn command_name(contract: &Contract) -> Option<Violation> {
    let name = contract.routing.segments().next_back()?;
    let mut words = words(name);
    words.pop_if(|word| word == "event" || word == "message");
    let is_past = |word: &String| (word.ends_with("ed") && !word.ends_with("eed")) || is_among(IRREGULAR_PAST, word);
    let commands = |word: &String| is_among(COMMANDS, word) || word == "command";
    let (last, before) = words.split_last()?;
    let is_imperative = before.first().is_some_and(commands) || (commands(last) && !is_among(NOUNS, last));
    let is_command = is_imperative && !words.iter().any(is_past);
    let message = format!("{} reads as a command, not as a fact in the past tense", code(name));
    is_command.then(|| Violation::new(LintRule::EventNamedAsCommand, contract.declaration.span, message))
}

fn loose_partition_key(model: &Model, contract: &Contract, root: &Type) -> Option<Violation> {
    let key = contract.routing.partition_key.as_ref()?;
    let pointer = &key.value;
    let cases = pointer::keys(pointer).try_fold(shape::cases(model, root), |holders, step| {
        let fields =
            holders.iter().map(|holder| holder.field(&step).filter(|field| field.presence == Presence::Required));
        Some(fields.collect::<Option<Vec<_>>>()?.iter().flat_map(|field| shape::cases(model, &field.ty)).collect())
    });
    let fault = match cases {
        None => "is not a required field",
        Some(cases) if cases.iter().any(|case| case.json_type == JsonType::Null) => "may be null",
        Some(_) => return None,
    };
    let message = format!("the partition key {} {fault}", code(pointer));
    Some(Violation { path: pointer.to_owned(), ..Violation::new(LintRule::PartitionKeyNotRequired, key.span, message) })
}
