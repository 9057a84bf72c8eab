//! Structs and maps.

use std::collections::HashSet;

use super::alternatives::required_sets;
use super::conjunction::{Conjunction, Part, UNIONS, UnionState, has_any};
use super::rules::is_true;
use super::{Lowering, notes};
use crate::collections::{Collect, List};
use crate::input::references::{Schema, local_reference};
use crate::input::source::Node;
use crate::json::{Json, Member, Spanned};
use crate::model::schema::keywords;
use crate::model::{Body, Extra, Field, JsonType, Kind, Notes, Presence, Struct, Type};

/// Whether a part says more of an object than that it is one.
fn shapes_object(part: &Part) -> bool {
    part.unions.contains(&UnionState::Checked)
        || part.schema.node.members().iter().any(|member| keywords::shapes(&member.key))
}

/// `false` binds only producers: a reader must take tomorrow's fields.
fn additional(part: &Part) -> Option<Schema> {
    part.schema.child("additionalProperties").filter(|schema| schema.node.as_bool() != Some(false))
}

/// The schema under a lone pattern that matches every key, as TypeBox writes a record.
fn catch_all(schema: &Node) -> Option<&Node> {
    let [only] = schema.members_of("patternProperties") else { return None };
    let inner = only.key.trim_start_matches(['^', '(']).trim_end_matches(['$', ')']);
    (matches!(inner, ".*" | r"[\s\S]*") || matches!(&*only.key, "" | "^")).then_some(&only.value)
}

fn is_amount(name: &str) -> bool {
    matches!(name, "amountMinor" | "amount_minor") || name.ends_with("AmountMinor") || name.ends_with("_amount_minor")
}

impl Lowering<'_> {
    pub(super) fn object(&mut self, all: &Conjunction) -> Type {
        let declares = |node: &Node| {
            let has = |key| node.get(key).is_some_and(|keys| keys.children().next().is_some());
            has("properties") || has("required") || (has("patternProperties") && catch_all(node).is_none())
        };
        let of_every_key =
            |part: &Part| catch_all(&part.schema.node).map(|own| part.schema.to(own)).or(additional(part));
        let values = all.parts.iter().filter_map(of_every_key).collect_vec();
        let is_closed = values.is_empty() && all.has_any(&["additionalProperties"]);
        if !is_closed && !all.nodes().any(declares) && (!values.is_empty() || self.branch_fields(all).is_empty()) {
            let mut values =
                if values.is_empty() { Type::of(Kind::Any) } else { self.lower_item(&values, Some(&all.place)) };
            values.sensitive |= self.has_sensitive_keys(all);
            return Type { rules: self.rules(all, Some(JsonType::Object)), ..Type::of(Kind::Map(Box::new(values))) };
        }
        let plain = |part: &Part| Part {
            admits_null: false,
            unions: part.unions.map(|state| if state == UnionState::Checked { state } else { UnionState::Settled }),
            ..part.clone()
        };
        let key = all.parts.iter().filter(|part| shapes_object(part)).map(plain).collect_vec();
        let anchor = all.anchor(shapes_object);
        let key = (key, anchor.node.clone());
        let id = self.structs.get(&key).copied().unwrap_or_else(|| {
            let own = Conjunction { parts: key.0.clone(), ..Conjunction::at(anchor.node.clone()) };
            let id = self.define(Body::Struct(Struct::default()), anchor);
            self.model[id].notes.sensitive |= self.has_sensitive_keys(all);
            self.structs.insert(key, id);
            self.unfilled.push_back((id, own));
            id
        });
        Type::of(Kind::Named(id))
    }

    /// Whether `propertyNames` marks the keys as sensitive.
    pub(super) fn has_sensitive_keys(&mut self, all: &Conjunction) -> bool {
        let names = all.parts.iter().filter_map(|part| part.schema.child("propertyNames")).collect_vec();
        names.chunks(1).any(|schema| self.lower(schema).sensitive)
    }

    pub(super) fn fields_of(&mut self, all: &Conjunction) -> Struct {
        let listed = all.nodes().flat_map(|node| node.items_of("required")).filter_map(Node::as_text);
        let required = listed.clone().collect_set();
        let declared = all.nodes().flat_map(|node| node.members_of("properties")).map(|member| member.key.as_str());
        let mut names = HashSet::new();
        let ordered = declared.chain(listed).filter(|name| names.insert(*name)).collect_vec();
        let has_rich_keys = all.has_any(&["patternProperties", "additionalProperties"]);

        let mut object = Struct { rules: self.rules(all, Some(JsonType::Object)), ..Struct::default() };
        object.fields.reserve_exact(ordered.len());
        for name in ordered {
            let declared: Vec<_> = match has_rich_keys {
                true => all.parts.iter().flat_map(|part| self.schemas_for(part, name)).collect_vec(),
                false => all
                    .parts
                    .iter()
                    .filter_map(|part| Some(part.schema.to(part.schema.node.get("properties")?.get(name)?)))
                    .collect_vec(),
            };
            let (mut ty, notes) = match declared.is_empty() {
                true => (Type::of(Kind::Any), Notes::at(all.place.span)),
                false => self.lower_with_notes(&declared, Some(&all.place)),
            };
            if is_amount(name) && matches!(ty.kind, Kind::F64 | Kind::U64) {
                ty.kind = Kind::I64;
            }
            let presence = if required.contains(name) { Presence::Required } else { Presence::Optional };
            let stated = declared
                .iter()
                .flat_map(|Schema { node, .. }| node.items_of("examples").iter().chain(node.get("example")));
            let examples =
                stated.filter(|example| !example.is_object() && !example.is_array()).map(Node::to_value).collect_vec();
            object.fields.push(Field { name: name.to_owned(), ty, presence, fixed_value: None, examples, notes });
        }
        self.add_extra(all, &mut object);
        // A map keeps every key, also one that its patterns miss.
        object.keeps_unknown |= object.extra.as_ref().is_some_and(|extra| !extra.patterns.is_empty());
        for (name, choices) in self.branch_fields(all) {
            let is_extra = object.extra.as_ref().is_some_and(|extra| extra.declares(&name));
            let is_sensitive = choices.iter().any(|choice| notes::of(&choice.node).sensitive);
            let field = object.fields.iter_mut().find(|field| field.name == name).map(|field| &mut field.ty);
            if let Some(ty) = field.or(object.extra.as_mut().filter(|_| is_extra).map(|extra| &mut extra.ty)) {
                ty.sensitive |= is_sensitive;
            } else {
                let (ty, notes) = self.lower_any_of(&choices);
                object.keeps_unknown = true;
                object.fields.extend((!ty.is_never()).then(|| Field {
                    name,
                    ty,
                    presence: Presence::Conditional,
                    fixed_value: None,
                    examples: Vec::new(),
                    notes,
                }));
            }
        }
        self.seal(all, &mut object);
        object
    }

    fn seal(&mut self, all: &Conjunction, object: &mut Struct) {
        let forbids = |node: &Node, keyword| node.get(keyword).and_then(Node::as_bool) == Some(false);
        object.is_sealed = object.extra.as_ref().is_none_or(|extra| !extra.patterns.is_empty())
            && all.nodes().any(|node| forbids(node, "unevaluatedProperties"));
        for part in all.parts.iter().filter(|part| forbids(&part.schema.node, "additionalProperties")) {
            object.is_sealed = true;
            let undeclared = object.fields.iter().filter(|field| self.schemas_for(part, &field.name).is_empty());
            object.forbidden.extend(undeclared.map(|field| field.name.clone()).collect_vec());
        }
    }

    /// What one part says of the field `name`.
    fn schemas_for(&mut self, part: &Part, name: &str) -> Vec<Schema> {
        let node = &part.schema.node;
        let matching = node
            .members_of("patternProperties")
            .iter()
            .filter(|member| self.pattern(&member.key, member.key_span).is_some_and(|pattern| pattern.is_match(name)));
        let own = node.get("properties").and_then(|fields| fields.get(name));
        // The field's own schema comes last, so that it gives the name and the docs.
        let schemas = matching.map(|member| &member.value).chain(own).map(|node| part.schema.to(node)).collect_vec();
        if schemas.is_empty() { additional(part).into_iter().collect_vec() } else { schemas }
    }

    /// Gives the struct a map for the keys that it declares by pattern or as a rest.
    fn add_extra(&mut self, all: &Conjunction, object: &mut Struct) {
        let rest = all.parts.iter().filter_map(additional).collect_vec();
        let by_pattern = all
            .parts
            .iter()
            .flat_map(|part| part.schema.node.members_of("patternProperties").iter().map(move |member| (part, member)))
            .collect_vec();
        if by_pattern.is_empty() {
            // Naming a few keys under `required` leaves an object free-form.
            let is_free_form = !all.has_any(&["properties", "additionalProperties"]) && all.has_any(&["required"]);
            let ty = if rest.is_empty() {
                is_free_form.then(|| Type::of(Kind::Any))
            } else {
                Some(self.lower_item(&rest, Some(&all.place)))
            };
            object.extra = ty.map(|ty| Extra { patterns: Vec::new(), pattern_types: Vec::new(), ty });
            return;
        }
        let patterns: Option<Vec<_>> =
            by_pattern.iter().map(|(_, member)| self.pattern(&member.key, member.key_span)).collect_all();
        let schemas = by_pattern
            .iter()
            .map(|(part, member)| part.schema.to(&member.value))
            .chain(rest.iter().cloned())
            .collect_vec();
        let types = schemas.iter().map(|schema| self.lower(std::slice::from_ref(schema))).collect_vec();
        let is_uniform = types.iter().all(|ty| *ty == types[0]);
        if !(is_uniform && patterns.is_some()) {
            // One map cannot say which key has which type.
            for part in all
                .parts
                .iter()
                .filter(|part| has_any(&part.schema.node, &["patternProperties", "additionalProperties"]))
            {
                let rule = self.keys_residual(part);
                object.rules.extend(rule);
            }
        }
        let ty = if patterns.is_some() { self.lower_any_of(&schemas).0 } else { Type::of(Kind::Any) };
        let (patterns, pattern_types) =
            patterns.filter(|_| rest.is_empty()).map(|own| (own, types)).unwrap_or_default();
        object.extra = Some(Extra { patterns, pattern_types, ty });
    }

    fn keys_residual(&mut self, part: &Part) -> Option<crate::model::Rule> {
        let node = &part.schema.node;
        let cause = node.member("patternProperties").or(node
            .member("additionalProperties")
            .filter(|rest| !is_true(&rest.value) && additional(part).is_some()))?;
        let rendered =
            self.normalizer.only(self.resolver, &part.schema, &["patternProperties", "additionalProperties"]);
        // The fields check themselves; here they only need to be told from the rest.
        let fields = node
            .members_of("properties")
            .iter()
            .map(|field| Member::new(&field.key, Spanned::new(field.key_span, Json::Bool(true))));
        let fields = Member::new("properties", Spanned::new(node.span, Json::Object(fields.collect_vec())));
        Some(self.residual(cause, Spanned::new(node.span, Json::Object([rendered.members(), &[fields]].concat()))))
    }

    /// The fields that are declared only under a condition, each with its declarations.
    fn branch_fields(&mut self, all: &Conjunction) -> Vec<(String, Vec<Schema>)> {
        let mut pending = Vec::new();
        for part in all.parts.iter().rev() {
            let checked = UNIONS
                .iter()
                .zip(part.unions)
                .filter(|(_, state)| *state == UnionState::Checked)
                .map(|(keyword, _)| part.schema.node.items_of(keyword));
            let branches = checked.filter(|branches| required_sets(branches).is_none()).flatten();
            pending.push_all(branches.chain(consequences(&part.schema.node)).rev().map(|node| part.schema.to(node)));
        }
        let (mut fields, mut seen) = (Vec::<(String, Vec<Schema>)>::new(), HashSet::new());
        while let Some(schema) = pending.pop() {
            let node = &schema.node;
            if !seen.insert(node.clone()) || !self.spend(1, node) {
                continue;
            }
            if local_reference(node, "$ref").is_some() {
                pending.extend(self.resolver.follow(&schema, "$ref"));
            }
            for field in node.members_of("properties") {
                match fields.iter_mut().find(|(name, _)| *name == field.key) {
                    Some((_, choices)) => choices.push(schema.to(&field.value)),
                    None => fields.push((field.key.clone(), vec![schema.to(&field.value)])),
                }
            }
            let composed = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| node.items_of(keyword));
            pending.push_all(composed.chain(consequences(node)).rev().map(|inner| schema.to(inner)));
        }
        fields
    }
}

/// The subschemas that apply to the same object under some condition.
fn consequences(schema: &Node) -> impl DoubleEndedIterator<Item = &Node> {
    let branches = ["then", "else"].into_iter().filter(|_| schema.has("if")).filter_map(|keyword| schema.get(keyword));
    let dependent = ["dependentSchemas", "dependencies"].into_iter().flat_map(|keyword| schema.members_of(keyword));
    branches.chain(dependent.map(|member| &member.value))
}
