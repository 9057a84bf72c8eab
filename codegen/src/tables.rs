//! What the runtime reads, checks and routes by, worked out from the model.
//!
//! The emitter prints these tables and the command builds them in memory, so the two cannot disagree.

use std::collections::HashSet;

use event_contracts_base::{Fact, Lenient, Number};
use serde_json::Value;

use crate::collections::Collect;
use crate::model::registry;
use crate::model::routing::text_of;
use crate::model::{
    Body, Codec, Contract, Custom, DefId, Extra, Field, Format, JsonType, Kind, Leniency, Model, Presence, Rule, Type,
    Union, Variant,
};

/// The rules at one place of a message.
#[derive(Default)]
pub struct Rules {
    pub own: Vec<Rule>,
    /// For the items of a list or the values of a map, if there are any such rules.
    pub each: Option<Box<Rules>>,
    /// The amount and the currency of a `Money`, unless they are the usual ones.
    pub money: Option<Box<[Row; 2]>>,
    /// The currencies that a producer may use.
    pub currencies: Option<Vec<String>>,
    pub marks: Vec<Mark>,
    /// What is read here although the schema forbids it. The runtime looks for it only in the first rule.
    pub leniency: Option<Lenient>,
}

/// How the runtime treats a value, beside checking it. Each has the name of the runtime's rule.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark {
    Sealed,
    Exact,
    Sensitive,
    HoldsSensitive,
    AsMeant,
}

/// One field of an object.
pub struct Row {
    pub name: String,
    pub presence: Presence,
    pub rules: Rules,
    /// The JSON text to read where the field is missing.
    pub default: Option<String>,
    pub null_as_absent: bool,
}

/// One variant of a union.
pub struct VariantRow {
    /// `None` takes any.
    pub json_type: Option<JsonType>,
    pub tags: Vec<Value>,
    pub rules: Rules,
}

pub struct Tables<'a> {
    pub model: &'a Model,
    /// The structs that are read as the runtime's `Money`. `None` where no Rust is compiled: there the schemas stand
    /// in for `Money` and for the user's own types.
    pub money: Option<&'a HashSet<DefId>>,
}

impl Rules {
    pub fn is_empty(&self) -> bool {
        self.own.is_empty()
            && self.each.is_none()
            && self.money.is_none()
            && self.currencies.is_none()
            && self.marks.is_empty()
            && self.leniency.is_none()
    }

    fn marked(mut self, mark: Mark, applies: bool) -> Self {
        self.marks.extend((applies && !self.marks.contains(&mark)).then_some(mark));
        self
    }
}

impl Tables<'_> {
    pub fn rules(&self, ty: &Type) -> Rules {
        let rules = self.as_meant(Rules { leniency: self.leniency(ty), ..self.checks(ty) });
        // A list keeps its indexes in an error, but a map of sensitive values does not keep its keys.
        let is_sensitive = if let Kind::List(_) = ty.kind { ty.sensitive } else { self.model.is_sensitive(ty) };
        let may_have_keys =
            || ty.named().is_some() || self.model.json_type(ty).is_none_or(|own| own >= JsonType::Array);
        let hides_inside = self.hides_inside(&rules.own, ty);
        rules.marked(Mark::Sensitive, is_sensitive && may_have_keys()).marked(Mark::HoldsSensitive, hides_inside)
    }

    /// The rules for a struct or a tuple as a whole.
    pub fn whole(&self, id: DefId) -> Rules {
        let (definition, ty) = (&self.model[id], Type::of(Kind::Named(id)));
        let rules = self.as_meant(Rules { own: definition.body.rules().to_vec(), ..Rules::default() });
        let hides_inside = self.hides_inside(&rules.own, &ty);
        rules.marked(Mark::Sensitive, definition.notes.sensitive).marked(Mark::HoldsSensitive, hides_inside)
    }

    /// The rules for the value that a newtype or a variant of `holder` has.
    pub fn inner(&self, holder: DefId, ty: &Type) -> Rules {
        self.rules(ty).marked(Mark::Sensitive, self.model[holder].notes.sensitive)
    }

    pub fn extra(&self, extra: &Extra) -> Rules {
        self.rules(&extra.ty).marked(Mark::Sensitive, self.model.is_sensitive(&extra.ty))
    }

    /// A condition must see `42` where a setting reads `"42"` as that.
    fn as_meant(&self, rules: Rules) -> Rules {
        let is_lenient = self.model.options.null_as_absent || !self.model.options.accept.is_empty();
        let has_condition = rules.own.iter().any(|rule| matches!(rule, Rule::Satisfies(_)));
        rules.marked(Mark::AsMeant, is_lenient && has_condition)
    }

    /// Whether an error of one of these rules could point at a key inside something sensitive.
    fn hides_inside(&self, rules: &[Rule], ty: &Type) -> bool {
        rules.iter().any(|rule| matches!(rule, Rule::Satisfies(_) | Rule::Keys(_))) && self.model.holds_sensitive(ty)
    }

    fn leniency(&self, ty: &Type) -> Option<Lenient> {
        let accepted = Some(&self.model.options.accept).filter(|accepted| !accepted.is_empty())?;
        let wire = if let Kind::Custom(custom) = &ty.kind { &custom.wire } else { ty };
        let held = match wire.named().map(|id| &self.model[id].body) {
            Some(Body::Union(union)) => union.variants.iter().map(|variant| &variant.ty).collect_vec(),
            _ => vec![wire],
        };
        // Where the schema allows a string, digits in quotes are that string.
        let json_types = held.iter().map(|ty| self.model.json_type(ty)).collect_vec();
        let takes_text = json_types.iter().any(|own| own.is_none_or(|own| own == JsonType::String));
        let (setting, rule) = match wire.kind {
            Kind::List(_) if !ty.nullable => (Leniency::NullCollections, Lenient::NullList),
            Kind::Map(_) if !ty.nullable => (Leniency::NullCollections, Lenient::NullMap),
            Kind::Formatted(Format::DateTime) => (Leniency::NaiveTimestampsAsUtc, Lenient::NaiveTimestamp),
            _ if json_types.contains(&Some(JsonType::Number)) && !takes_text => {
                (Leniency::QuotedNumbers, Lenient::QuotedNumber)
            }
            _ => return None,
        };
        accepted.contains(&setting).then_some(rule)
    }

    fn checks(&self, ty: &Type) -> Rules {
        let mut rules = Rules { own: ty.rules.clone(), ..Rules::default() };
        match &ty.kind {
            Kind::List(inner) | Kind::Map(inner) => {
                rules.each = Some(self.rules(inner)).filter(|each| !each.is_empty()).map(Box::new)
            }
            Kind::Custom(custom) if self.money.is_none() && !custom.is_number() => return self.checks(&custom.wire),
            Kind::Custom(custom) => {
                rules.own.extend(custom_rules(custom, ty.nullable));
                return rules.marked(Mark::Exact, is_decimal(&custom.wire));
            }
            Kind::Named(id) if self.money.is_some_and(|money| money.contains(id)) => {
                rules.money = self.money_rows(ty);
                return rules.marked(Mark::Sealed, self.model.as_struct(ty).is_some_and(|object| object.is_sealed));
            }
            _ => {}
        }
        rules.marked(Mark::Exact, is_decimal(ty) && matches!(ty.kind, Kind::F64 | Kind::Any))
    }

    pub fn row(&self, field: &Field) -> Row {
        let holds_anything = field.presence == Presence::Conditional;
        Row {
            name: field.name.clone(),
            presence: field.presence,
            rules: self.rules(&field.ty).marked(Mark::Sensitive, holds_anything && self.model.is_sensitive(&field.ty)),
            default: field.filled_default().map(Value::to_string),
            null_as_absent: self.model.options.null_as_absent
                && field.refuses_null()
                && (field.presence != Presence::Required
                    || !matches!(self.leniency(&field.ty), Some(Lenient::NullList | Lenient::NullMap))),
        }
    }

    pub fn variant(&self, id: DefId, union: &Union, variant: &Variant) -> VariantRow {
        let (json_type, tags) = (self.model.json_type(&variant.ty), self.model.selecting_values(union, variant));
        // With no tag, a value that is meant for this variant may be refused with the error of another.
        let hides_inside = union.tag.is_none()
            && json_type.is_none_or(|own| own >= JsonType::Array)
            && self.model.holds_sensitive(&variant.ty);
        let mut rules = self.inner(id, &variant.ty).marked(Mark::HoldsSensitive, hides_inside);
        // A tag is looked at before its field is read, so the union must know that it may be in quotes.
        if self.model.options.accept.contains(&Leniency::QuotedNumbers)
            && self.model.as_struct(&variant.ty).is_some()
            && tags.iter().chain(union.joint_tags.iter().flat_map(|(_, own)| own)).any(Value::is_number)
        {
            rules.leniency = Some(Lenient::QuotedNumber);
        }
        VariantRow { json_type, tags, rules }
    }

    fn money_rows(&self, ty: &Type) -> Option<Box<[Row; 2]>> {
        let fields = self.model.money_fields(self.model.as_struct(ty)?)?;
        let [amount, mut currency] = fields.map(|field| self.row(field));
        let codes = self.model.stated_values(&fields[1].ty);
        match self.model.as_enum(&fields[1].ty) {
            Some(listed) if listed.closed => currency.rules.own.push(Rule::OneOf(codes)),
            Some(_) => {
                currency.rules.currencies =
                    Some(codes.iter().filter_map(Value::as_str).map(str::to_owned).collect_vec())
            }
            None => {}
        }
        let is_plain = |row: &Row| row.rules.is_empty() && row.default.is_none() && !row.null_as_absent;
        (amount.name != "amountMinor" || !is_plain(&amount) || !is_plain(&currency)).then(|| [amount, currency].into())
    }
}

fn is_decimal(ty: &Type) -> bool {
    ty.format.as_deref() == Some("decimal")
}

/// The user's type does the parsing, so what our own type would have checked becomes rules.
fn custom_rules(Custom { wire, .. }: &Custom, is_nullable: bool) -> Vec<Rule> {
    let only = |own| Rule::Types([own].into_iter().chain(is_nullable.then_some(JsonType::Null)).collect_vec());
    let implied = match wire.kind {
        Kind::I64 | Kind::U64 => vec![only(JsonType::Number), Rule::MultipleOf(Number::Int(1))],
        Kind::F64 => vec![only(JsonType::Number)],
        Kind::String => vec![only(JsonType::String)],
        Kind::Formatted(format) => vec![only(JsonType::String), Rule::Format(format)],
        _ => Vec::new(),
    };
    [&implied[..], &wire.rules].concat()
}

/// Holds the lists that a contract's [`Fact`]s borrow.
pub struct Facts<'a> {
    contract: &'a Contract,
    envelope_type: String,
    other_types: Vec<&'a str>,
    other_topics: Vec<&'a str>,
    tag_fields: Vec<(&'a str, &'a str)>,
    metadata_fields: Vec<(&'a str, &'a str)>,
}

impl<'a> Facts<'a> {
    pub fn of(contract: &'a Contract) -> Self {
        let routing = &contract.routing;
        Self {
            contract,
            envelope_type: routing.envelope_type(),
            other_types: routing.other_types.iter().map(|own| &*own.value).collect_vec(),
            other_topics: routing.other_topics.iter().map(|topic| &*topic.value).collect_vec(),
            tag_fields: routing.tag_fields.iter().map(|tag| (&*tag.value.pointer, &*tag.value.value)).collect_vec(),
            metadata_fields: routing
                .metadata_fields
                .iter()
                .map(|(header, place)| (*header, &*place.value))
                .collect_vec(),
        }
    }

    /// What goes into the contract's `INFO` beside its id, name and version.
    pub fn list(&self) -> Vec<Fact<'_>> {
        let Contract { routing, encoding, payload, .. } = self.contract;
        let is_json = encoding.codec == Codec::Json;
        let facts = [
            text_of(&routing.wire_type).map(Fact::WireType),
            (!self.other_types.is_empty()).then_some(Fact::OtherTypes(&self.other_types)),
            Some(Fact::EnvelopeType(&self.envelope_type)),
            text_of(&routing.topic).map(Fact::Topic),
            (!self.other_topics.is_empty()).then_some(Fact::OtherTopics(&self.other_topics)),
            text_of(&routing.partition_key).map(Fact::PartitionKey),
            routing.type_field.as_ref().map(|field| Fact::TypeField(&field.value.pointer, &field.value.value)),
            (!self.tag_fields.is_empty()).then_some(Fact::TagFields(&self.tag_fields)),
            text_of(&routing.version_field).map(Fact::VersionField),
            (!self.metadata_fields.is_empty()).then_some(Fact::MetadataFields(&self.metadata_fields)),
            text_of(&routing.correlation_header).map(Fact::CorrelationHeader),
            // JSON must not be labelled as anything else, nor anything else as JSON.
            text_of(&encoding.content_type).filter(|_| encoding.is_json() == is_json).map(Fact::ContentType),
            #[cfg(feature = "avro")]
            encoding.avro.as_ref().map(|avro| Fact::Avro(avro.schema.name().unwrap_or_default(), &avro.text)),
            #[cfg(feature = "protobuf")]
            encoding.protobuf.as_ref().map(|own| Fact::Protobuf(own.message.full_name(), own.index())),
            (is_json && payload.schema.is_none()).then_some(Fact::NoPayload),
            registry::framing(self.contract).map(Fact::Framing),
            registry::subject_strategy(self.contract).map(Fact::SubjectStrategy),
        ];
        // The runtime finds these fields in JSON text.
        let is_in_json = |fact: &Fact<'_>| {
            matches!(fact, Fact::TypeField(..) | Fact::TagFields(_) | Fact::VersionField(_) | Fact::MetadataFields(_))
        };
        facts.into_iter().flatten().filter(|fact| is_json || !is_in_json(fact)).collect_vec()
    }
}
