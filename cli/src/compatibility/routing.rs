//! How an event is identified, keyed and encoded.

use event_contracts_base::pointer;
use event_contracts_codegen::model::routing::{AGGREGATE_ID, CORRELATION_ID, text_of};
use event_contracts_codegen::model::{Contract, Encoding, Routing, Source, Sourced, registry};

use super::comparer::Comparer;
use crate::findings::Finding;
use crate::findings::Side::{self, New, Old};
use crate::rules::ChangeRule::{self, *};

use crate::shape;

type Fact = Option<Sourced<String>>;

fn is_stated(fact: &Sourced<String>) -> bool {
    matches!(fact.source, Source::Stated(_))
}

impl Comparer<'_, '_> {
    fn changed(&self, rule: ChangeRule, contract: &Contract, key: &str, facts: [&Fact; 2]) -> Option<Finding> {
        let (values, span) = (facts.map(text_of), facts[New].as_ref().map(|fact| fact.span));
        (values[Old] != values[New]).then(|| self.restated(rule, contract, key, values, span))
    }

    /// What a schema file can state by itself.
    pub fn identity_changes(&self, [old, new]: [&Contract; 2]) -> Vec<Finding> {
        let Routing {
            // Contracts are paired by it.
            id: _,
            // It decides whether a minor change may be merged, and is no change itself.
            version: _,
            // `channel_changes` has these.
            topic: _,
            other_topics: _,
            // These follow from the other events of its topic, so `likeness` tries them on messages.
            tag_fields: _,
            // `encoding_changes` has it.
            correlation_header: _,
            // These only empty the fields below.
            absent_fields: _,
            name,
            wire_type,
            other_types,
            partition_key,
            type_field,
            version_field,
            metadata_fields,
        } = &old.routing;
        let now = &new.routing;
        let changed = |rule, key: &str, facts: [&Fact; 2]| self.changed(rule, new, key, facts);
        let retyped = changed(WireTypeChanged, "type", [wire_type, &now.wire_type]);
        let rekeyed = changed(PartitionKeyChanged, "partitionKey", [partition_key, &now.partition_key]);

        let mut own_fields = Vec::new();
        if self.goes_by_payload && retyped.is_none() {
            let places =
                [type_field, &now.type_field].map(|own| Some(own.as_ref()?.with(own.as_ref()?.value.pointer.clone())));
            own_fields.push(changed(OwnFieldMoved, "type field", places.each_ref()));
        }
        // A field that is gone is reported as such, and a reader does without one that old messages lack.
        if self.goes_by_payload
            && version_field
                .as_ref()
                .is_some_and(|own| now.version_field.is_some() || self.has_field(New, new, &own.value))
        {
            own_fields.push(changed(OwnFieldMoved, "version field", [version_field, &now.version_field]));
        }
        if self.goes_by_payload && partition_key.is_none() && rekeyed.is_none() {
            let places = [&old.routing, now].map(|routing| routing.metadata_field(AGGREGATE_ID).cloned());
            own_fields.push(changed(PartitionKeyChanged, "key field", places.each_ref()));
        }
        for (header, before) in metadata_fields.iter().filter(|(header, _)| *header != AGGREGATE_ID) {
            let (after, is_stated) = (now.metadata_field(header).cloned(), is_stated(before));
            let rule = if is_stated && *header == CORRELATION_ID { BindingChanged } else { OwnFieldMoved };
            if is_stated || (self.goes_by_payload && (after.is_some() || self.has_field(New, new, &before.value))) {
                own_fields.push(changed(rule, &format!("{header} field"), [&Some(before.clone()), &after]));
            }
        }
        // A new field can make an envelope of the payload, and so give a role to one that old messages have too.
        let is_new_role =
            |(header, _): &&(&str, _)| *header != AGGREGATE_ID && old.routing.metadata_field(header).is_none();
        for (header, after) in now.metadata_fields.iter().filter(is_new_role).filter(|_| self.goes_by_payload) {
            if !is_stated(after) && self.has_field(Old, old, &after.value) {
                own_fields.push(changed(OwnFieldMoved, &format!("{header} field"), [&None, &Some(after.clone())]));
            }
        }
        let renamed = changed(WireTypeChanged, "name", [&Some(name.clone()), &Some(now.name.clone())]);
        // A further type is a new event to an old consumer. One that is gone leaves its messages unread.
        let lacks = |routing: &Routing, own: &Sourced<String>| routing.wire_types().all(|known| known != own.value);
        let gone = other_types.iter().filter(|own| lacks(now, own));
        let gone = gone.map(|own| changed(WireTypeChanged, "type", [&Some(own.clone()), &None]));
        let added = now.other_types.iter().filter(|own| lacks(&old.routing, own));
        let added = added.map(|own| changed(ValueAdded, "type", [&None, &Some(own.clone())]));
        [rekeyed, retyped, renamed].into_iter().chain(gone).chain(added).chain(own_fields).flatten().collect()
    }

    fn has_field(&self, side: Side, contract: &Contract, place: &str) -> bool {
        let (model, root) = (self.samplers[side].model, self.samplers[side].root(contract.payload.root));
        let types = pointer::keys(place).fold(vec![root], |holders, key| {
            let cases = holders.into_iter().flat_map(|ty| shape::cases(model, ty));
            cases.filter_map(|case| Some(&case.field(&key)?.ty)).collect()
        });
        !types.is_empty()
    }

    /// What an AsyncAPI message states.
    pub fn encoding_changes(&self, [old, new]: [&Contract; 2]) -> Vec<Finding> {
        // `payload_changes` has the format and the schema in it.
        let Encoding { codec, content_type, registries, avro: _, protobuf: _ } = &new.encoding;
        if old.encoding.codec != *codec {
            return Vec::new();
        }
        let types = [old, new].map(|Contract { encoding, .. }| {
            let stated = text_of(&encoding.content_type).unwrap_or_default().to_lowercase().replace([' ', '"'], "");
            let charset = stated.split(';').find(|own| own.starts_with("charset=") && !own.ends_with("utf-8"));
            encoding.media_type() + &charset.map(|own| format!("; {own}")).unwrap_or_default()
        });
        let retyped = (types[Old] != types[New]).then(|| {
            let span = content_type.as_ref().map(|stated| stated.span);
            self.restated(BindingChanged, new, "contentType", types.each_ref().map(|own| Some(&**own)), span)
        });
        // A registry's URL differs between environments. Its vendor can move the schema id, as a binding does.
        let framings = [old, new].map(registry::framing);
        let is_reframed =
            old.encoding.registries != *registries && framings[Old].zip(framings[New]).is_some_and(|(a, b)| a != b);
        let reframed = is_reframed.then(|| self.restated(BindingChanged, new, "framing", framings, None));
        let headers = [old, new].map(|contract| &contract.routing.correlation_header);
        let rule = if headers[Old].is_some() { BindingChanged } else { AnnotationChanged };
        // A move out of the payload is reported as that.
        let was_in_payload =
            headers[Old].is_none() && old.routing.metadata_field(CORRELATION_ID).is_some_and(is_stated);
        retyped
            .into_iter()
            .chain(reframed)
            .chain(self.changed(rule, new, "correlation header", headers).filter(|_| !was_in_payload))
            .collect()
    }
}
