//! Which contracts an interaction may be about. A pact has no field for that, so each clue is tried in turn.

use std::collections::{BTreeSet, HashMap};

use event_contracts_base::address::fills;
use event_contracts_codegen::model::routing::text_of;
use event_contracts_codegen::model::{Contract, Model, Version, bare_text};

use crate::pact::expected::Expected;
use crate::pact::file::{Body, Interaction};
use crate::wire::Convention;

const TYPE_KEYS: [&str; 4] = ["messagetype", "cetype", "cloudeventstype", "type"];
const VERSION_KEYS: [&str; 4] = ["messageversion", "cedataversion", "cloudeventsdataversion", "xschemaversion"];
const TOPIC_KEYS: [&str; 2] = ["topic", "kafkatopic"];

pub struct Index<'m> {
    model: &'m Model,
    convention: Option<Convention>,
    /// By each spelling of their types, normalized.
    by_type: HashMap<String, Vec<&'m Contract>>,
    /// Where payloads name their own event.
    type_pointers: BTreeSet<&'m str>,
}

pub struct Clues<'i, 'm> {
    /// The envelope or CloudEvent around the payload.
    pub wrapper: Option<&'i Expected>,
    pub payload: Option<&'i Expected>,
    /// The type as the pact spells it, if it does.
    pub name: Option<String>,
    /// The contracts of that type, or all of them if the pact names no type.
    pub candidates: Vec<&'m Contract>,
}

/// Letter case and separators make no difference to a type, or to the name of a header.
pub fn normalized(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn metadata<'i>(interaction: &'i Interaction, keys: &[&str]) -> Option<&'i Expected> {
    let members = || interaction.metadata.members.iter();
    keys.iter().find_map(|wanted| Some(members().find(|(key, _)| normalized(key) == *wanted)?.1))
}

pub fn topic(interaction: &Interaction) -> Option<(&Expected, &str)> {
    metadata(interaction, &TOPIC_KEYS).and_then(|topic| Some((topic, topic.example.as_str()?)))
}

pub fn travels_on(contract: &Contract, topic: &str) -> bool {
    contract.routing.topics().any(|own| own == topic || fills(own, topic))
}

impl<'m> Index<'m> {
    pub fn new(model: &'m Model, convention: Option<Convention>) -> Self {
        let (mut by_type, mut type_pointers) = (HashMap::<_, Vec<_>>::new(), BTreeSet::new());
        for contract in &model.contracts {
            let (routing, constant) = (&contract.routing, contract.routing.type_field.as_ref());
            type_pointers.extend(constant.map(|field| &*field.value.pointer));
            let names =
                [Some(&*routing.name.value), text_of(&routing.wire_type), constant.map(|own| &*own.value.value)];
            let with_major = |name: String| [format!("{name}v{}", routing.major()), name];
            for spelling in BTreeSet::from_iter(names.into_iter().flatten().map(normalized).flat_map(with_major)) {
                by_type.entry(spelling).or_default().push(contract);
            }
        }
        Self { model, convention, by_type, type_pointers }
    }

    /// `stated` is the id that the user gives for every interaction.
    pub fn clues<'i>(&self, interaction: &'i Interaction, stated: Option<&str>) -> Clues<'i, 'm> {
        let body = if let Body::Json(body) = &interaction.body { Some(body) } else { None };
        let text = |found: Option<&'i Expected>| found?.example.as_str();
        let is_known = |name: &&str| self.by_type.contains_key(&normalized(name));
        let own_type = self.type_pointers.iter().find_map(|pointer| {
            let name = text(body?.at(pointer))?;
            let is_there = |own: &&Contract| own.routing.type_field.iter().any(|field| field.value.pointer == *pointer);
            self.by_type.get(&normalized(name))?.iter().any(is_there).then_some(name)
        });
        let wrapper = body.filter(|body| {
            let has = |key| body.member(key).is_some();
            match self.convention {
                Some(Convention::Envelope | Convention::Cloudevents) => {
                    has("data") || has("specversion") || (has("messageId") && has("type"))
                }
                Some(_) => false,
                None if own_type.is_some() => false,
                None => {
                    let is_marked = has("specversion") || (has("messageId") && has("version"));
                    let names_event = text(body.member("type")).filter(is_known).is_some();
                    [is_marked, names_event, has("data")].into_iter().filter(|is_so| *is_so).count() >= 2
                }
            }
        });
        let attribute = |key| wrapper?.member(key);
        let described = interaction.description.split_whitespace().find(|word| {
            // An id with an unknown major is taken too, so that it is reported instead of matched to another major.
            let event = word.rsplit_once(".v").map_or(*word, |(event, _)| event);
            word.contains('.') && (is_known(word) || is_known(&event))
        });
        // A header called `type` is often the broker's own, so it counts only if it names a contract.
        let header =
            text(metadata(interaction, &TYPE_KEYS[..3])).or(text(metadata(interaction, &TYPE_KEYS)).filter(is_known));
        let id = stated.or(interaction.comments.contract.as_deref());
        let name = id.or(text(attribute("type"))).or(own_type).or(header).or(described);
        let version = attribute("version").or(attribute("dataversion")).or(metadata(interaction, &VERSION_KEYS));
        let major =
            version.filter(|_| id.is_none()).and_then(|own| Some(Version::parse(&bare_text(&own.example))?.major));

        let mut candidates = match name {
            Some(name) => self.by_type.get(&normalized(name)).cloned().unwrap_or_default(),
            None => self.model.contracts.iter().collect(),
        };
        candidates.retain(|contract| major.is_none_or(|major| major == contract.routing.major()));
        if let Some((_, topic)) =
            topic(interaction).filter(|(_, topic)| candidates.iter().any(|own| travels_on(own, topic)))
        {
            candidates.retain(|contract| travels_on(contract, topic));
        }
        let name = name.map(|name| major.map_or_else(|| name.to_owned(), |major| format!("{name} {major}.x")));
        Clues { wrapper, payload: wrapper.map_or(body, |wrapper| wrapper.member("data")), name, candidates }
    }
}
