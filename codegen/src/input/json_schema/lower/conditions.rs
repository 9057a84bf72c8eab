//! A self-contained schema as a table that the runtime checks without the jsonschema crate.

use std::collections::HashMap;
use std::rc::Rc;

use event_contracts_base::Keyword::*;

use super::rules::{count, plain_rule};
use crate::collections::{Collect, List};
use crate::json::{Member, Spanned};
use crate::model::schema::keywords::{self, Holds};
use crate::model::{JsonType, Pattern, Rule, Subschema};

/// The root of `document`, and then its definitions.
///
/// `None` if it has an `unevaluated` keyword, a pattern that is not among `patterns`, or a reference to a meta-schema.
pub(super) fn table(document: &Spanned, patterns: &HashMap<String, Option<Rc<Pattern>>>) -> Option<Vec<Subschema>> {
    let definitions = document.members_of("$defs");
    let positions = definitions.iter().zip(1..).map(|(definition, at)| (definition.key.as_str(), at)).collect();
    let translator = Translator { positions, patterns };
    translator.each(&mut [document].into_iter().chain(definitions.iter().map(|definition| &definition.value)))
}

struct Translator<'a> {
    positions: HashMap<&'a str, usize>,
    patterns: &'a HashMap<String, Option<Rc<Pattern>>>,
}

impl Translator<'_> {
    fn each(&self, schemas: &mut dyn Iterator<Item = &Spanned>) -> Option<Vec<Subschema>> {
        schemas.map(|schema| self.subschema(schema)).collect_all()
    }

    fn subschema(&self, schema: &Spanned) -> Option<Subschema> {
        let mut all = Vec::from_iter((schema.as_bool() == Some(false)).then(|| Type(Vec::new())));
        for member in schema.members() {
            self.add(schema, member, &mut all)?;
        }
        all.retain(|own| !matches!(own, Property(_, inner) | Item(_, inner) | ItemsFrom(_, inner) if inner.is_empty()));
        Some(all)
    }

    fn add(&self, schema: &Spanned, member: &Member, all: &mut Subschema) -> Option<()> {
        let value = &member.value;
        let sibling = |key| schema.get(key).map_or(Some(Vec::new()), |own| self.subschema(own));
        match member.key.as_str() {
            "type" => {
                let has = |name| keywords::type_names(value).any(|own| own == name);
                let is_allowed = |own: &JsonType| has(own.name()) || (*own == JsonType::Number && has("integer"));
                all.push(Type(JsonType::ALL.into_iter().filter(is_allowed).collect_vec()));
                all.extend((has("integer") && !has("number")).then_some(Integer));
            }
            "const" => all.push(Enum(vec![value.to_value()])),
            "enum" if value.items().is_empty() => all.push(Type(Vec::new())),
            "enum" => all.push(Enum(value.items().iter().map(Spanned::to_value).collect_vec())),
            "pattern" => all.extend(self.matches(value.as_str()?)?),
            "required" => all.push_all(value.texts().map(|key| Required(key.to_owned()))),
            "properties" | "patternProperties" | "dependentSchemas" | "dependentRequired" => {
                for Member { key, value, .. } in value.members() {
                    all.push(match member.key.as_str() {
                        "properties" => Property(key.clone(), self.subschema(value)?),
                        "patternProperties" => Members(self.matches(key)?, self.subschema(value)?),
                        "dependentSchemas" => {
                            let has_key = vec![Type(vec![JsonType::Object]), Required(key.clone())];
                            If(has_key, self.subschema(value)?, Vec::new())
                        }
                        _ => {
                            Meets(Rule::DependentRequired(key.clone(), value.texts().map(str::to_owned).collect_vec()))
                        }
                    });
                }
            }
            "additionalProperties" => {
                let names = schema.members_of("properties").iter().map(|own| own.key.as_str().into());
                let mut declared = vec![vec![Enum(names.collect_vec())]];
                for pattern in schema.members_of("patternProperties") {
                    declared.push(self.matches(&pattern.key)?);
                }
                let declared = vec![AtLeastOne(declared)];
                all.push(match value.as_bool() {
                    Some(false) => OnlyKeys(declared),
                    _ => Members(vec![Not(declared)], self.subschema(value)?),
                });
            }
            "propertyNames" => all.push(PropertyNames(self.subschema(value)?)),
            "prefixItems" => {
                all.push_all(self.each(&mut value.children())?.into_iter().zip(0..).map(|(item, at)| Item(at, item)))
            }
            "items" => all.push(ItemsFrom(schema.items_of("prefixItems").len(), self.subschema(value)?)),
            "contains" => {
                let [least, most] = ["minContains", "maxContains"].map(|key| count(schema.get(key)?));
                all.push(Contains(self.subschema(value)?, least.unwrap_or(1), most));
            }
            "not" => all.push(Not(self.subschema(value)?)),
            "if" => all.push(If(self.subschema(value)?, sibling("then")?, sibling("else")?)),
            "allOf" => self.each(&mut value.children())?.into_iter().for_each(|part| all.extend(part)),
            "anyOf" => all.push(AtLeastOne(self.each(&mut value.children())?)),
            "oneOf" => all.push(ExactlyOne(self.each(&mut value.children())?)),
            "$ref" => all.push(Ref(*self.positions.get(value.as_str()?.strip_prefix("#/$defs/")?)?)),
            "then" | "else" | "$schema" | "$defs" => {}
            "format" => all.extend(plain_rule(schema, member).map(Meets)),
            key => match keywords::holds(key)? {
                Holds::Flag | Holds::Count | Holds::Number | Holds::PositiveNumber | Holds::NumberOrFlag => {
                    all.extend(plain_rule(schema, member).map(Meets))
                }
                _ => return None,
            },
        }
        Some(())
    }

    fn matches(&self, source: &str) -> Option<Subschema> {
        Some(vec![Meets(Rule::Matches(self.patterns.get(source)?.clone()?))])
    }
}
