//! The model as the runtime's tables: what the emitter writes as source, built in memory.

use std::collections::HashMap;

use event_contracts::Value;
use event_contracts::generated::{self as runtime, Literal, Rules};
use event_contracts_codegen::model::{
    Body, DefId, Field, Format, JsonType, Kind, Model, Number, Pattern, Presence, Rule, Type,
};

pub enum Table {
    Object(runtime::Object),
    Tuple(runtime::Tuple),
    Union(&'static runtime::Union),
    Newtype(Rules),
}

/// Makes tables, compiling each pattern and schema once.
#[derive(Default)]
pub struct Tables {
    patterns: HashMap<&'static str, &'static runtime::Pattern>,
    schemas: HashMap<String, &'static runtime::Schema>,
}

fn text(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn list<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Vec::from_iter(items).leak()
}

fn keys(keys: &[String]) -> &'static [&'static str] {
    list(keys.iter().map(|key| text(key)))
}

fn number(number: Number) -> runtime::Number {
    match number {
        Number::Int(n) => runtime::Number::Int(n),
        Number::Float(n) => runtime::Number::Float(n),
    }
}

fn kind(json_type: JsonType) -> runtime::Kind {
    use runtime::Kind::{Array, Boolean, Null, Number, Object, String};
    [Null, Boolean, Number, String, Array, Object][json_type as usize]
}

fn literal(value: &Value) -> Literal {
    match (value, Number::parse(&value.to_string())) {
        (Value::Bool(value), _) => Literal::Bool(*value),
        (Value::String(value), _) => Literal::Str(text(value)),
        (_, Some(digits)) => Literal::Num(number(digits)),
        _ => Literal::Json(text(&value.to_string())),
    }
}

impl Tables {
    pub fn of(&mut self, model: &Model) -> HashMap<DefId, Table> {
        model.ids().filter_map(|id| Some((id, self.table(model, &model[id].body)?))).collect()
    }

    fn table(&mut self, model: &Model, body: &Body) -> Option<Table> {
        Some(match body {
            Body::Enum(_) => return None,
            Body::Newtype(inner) => Table::Newtype(self.rules_of(inner)),
            Body::Struct(object) => Table::Object(runtime::Object::new(
                list(object.fields.iter().map(|field| self.field(model, field))),
                object.extra.as_ref().map(|extra| runtime::Extra {
                    patterns: list(extra.patterns.iter().map(|pattern| self.pattern(pattern))),
                    rules: self.rules_of(&extra.ty),
                }),
                self.rules(&object.rules),
            )),
            Body::Tuple(tuple) => Table::Tuple(runtime::Tuple {
                positions: list(tuple.positions.iter().map(|ty| runtime::Field::optional("", self.rules_of(ty)))),
                rest: tuple.rest.as_ref().map(|ty| self.rules_of(ty)),
                rules: self.rules(&tuple.rules),
            }),
            Body::Union(union) => Table::Union(Box::leak(Box::new(runtime::Union {
                variants: list(union.variants.iter().map(|variant| runtime::Variant {
                    kind: model.json_type(&variant.ty).map(kind),
                    tags: list(model.selecting_values(union, variant).iter().map(literal)),
                    rules: self.rules_of(&variant.ty),
                })),
                tag: union.tag.as_deref().map(text),
                narrowed_by: union.narrowed_by.as_deref().map(text),
                open: union.is_open(),
            }))),
        })
    }

    fn field(&mut self, model: &Model, field: &Field) -> runtime::Field {
        let new = match field.presence {
            Presence::Required => runtime::Field::required,
            Presence::Optional => runtime::Field::optional,
            Presence::Conditional => runtime::Field::conditional,
        };
        let row = new(text(&field.name), self.rules_of(&field.ty));
        let row = field.filled_default().map_or(row, |default| row.default(text(&default.to_string())));
        let row = if field.has_secret_keys() { row.secret_keys() } else { row };
        if model.null_as_absent && field.refuses_null() { row.null_as_absent() } else { row }
    }

    pub fn rules_of(&mut self, ty: &Type) -> Rules {
        let each = match &ty.kind {
            Kind::Custom(custom) => return self.rules_of(&custom.wire),
            Kind::List(inner) | Kind::Map(inner) => Some(runtime::Rule::Each(self.rules_of(inner))),
            _ => None,
        };
        list(ty.rules.iter().map(|rule| self.rule(rule)).chain(each))
    }

    fn rules(&mut self, rules: &[Rule]) -> Rules {
        list(rules.iter().map(|rule| self.rule(rule)))
    }

    fn pattern(&mut self, pattern: &Pattern) -> &'static runtime::Pattern {
        if let Some(known) = self.patterns.get(pattern.source.as_str()) {
            return known;
        }
        let (source, translated) = (text(&pattern.source), text(&pattern.translated));
        self.patterns.entry(source).or_insert(Box::leak(Box::new(match &pattern.automaton {
            Some(table) => runtime::Pattern::with_automaton(
                source,
                translated,
                list(table.row_of.clone()),
                table.width,
                list(table.rows.clone()),
            ),
            None => runtime::Pattern::new(source, translated),
        })))
    }

    fn rule(&mut self, rule: &Rule) -> runtime::Rule {
        use runtime::Rule as To;
        match rule {
            Rule::MinLength(n) => To::MinLength(*n),
            Rule::MaxLength(n) => To::MaxLength(*n),
            Rule::Matches(pattern) => To::Matches(self.pattern(pattern)),
            Rule::Format(Format::Uuid) => To::Format(runtime::Format::Uuid),
            Rule::Format(Format::DateTime) => To::Format(runtime::Format::DateTime),
            Rule::Format(Format::Date) => To::Format(runtime::Format::Date),
            Rule::Minimum(n) => To::Minimum(number(*n)),
            Rule::ExclusiveMinimum(n) => To::ExclusiveMinimum(number(*n)),
            Rule::Maximum(n) => To::Maximum(number(*n)),
            Rule::ExclusiveMaximum(n) => To::ExclusiveMaximum(number(*n)),
            Rule::MultipleOf(n) => To::MultipleOf(number(*n)),
            Rule::MinItems(n) => To::MinItems(*n),
            Rule::MaxItems(n) => To::MaxItems(*n),
            Rule::UniqueItems => To::UniqueItems,
            Rule::MinProperties(n) => To::MinProperties(*n),
            Rule::MaxProperties(n) => To::MaxProperties(*n),
            Rule::RequiredAny(sets) => To::RequiredAny(list(sets.iter().map(|set| keys(set)))),
            Rule::DependentRequired(key, others) => To::DependentRequired(text(key), keys(others)),
            Rule::Keys(rules) => To::Keys(self.rules(rules)),
            Rule::OneOf(values) => To::OneOf(list(values.iter().map(literal))),
            Rule::Major(major) => To::Major(*major),
            Rule::Types(types) => To::Types(list(types.iter().copied().map(kind))),
            Rule::AnyOf(choices) => To::AnyOf(list(choices.iter().map(|rules| self.rules(rules)))),
            Rule::Satisfies(residual) => {
                let compile = || &*Box::leak(Box::new(runtime::Schema::new(text(&residual.json))));
                To::Satisfies(self.schemas.entry(residual.json.clone()).or_insert_with(compile))
            }
        }
    }
}
