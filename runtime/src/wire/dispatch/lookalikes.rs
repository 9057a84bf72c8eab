//! Events that share their topics and versions and have no constant, so that only their bodies tell them apart.
//!
//! A record's type, version and topic match all the events of such a group equally. So only the first two are ranked,
//! which shows the tie, and the cost does not grow with the size of the group.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::read::{DeclaredKeys, Input, Survey, sink};
use crate::rules::Node;
use crate::{ContractInfo, Error};

/// Reads a payload as the contract at a position. Where it is called again, the last call counts.
pub type ReadPayload<'r> = &'r mut dyn FnMut(usize, Input<'_>) -> Result<(), Error>;

pub(super) struct Lookalikes {
    groups: Vec<Group>,
    /// For each contract, its group and its place in that.
    places: Vec<Option<(usize, usize)>>,
}

struct Group {
    /// One major of each event.
    members: Vec<usize>,
    keys: OnceLock<DeclaredKeys>,
}

impl Lookalikes {
    pub fn new(infos: &[&'static ContractInfo]) -> Self {
        // What a record can state of each event. It is `None` if one of its majors has a constant or no topic.
        let (mut by_name, mut profiles) = (HashMap::new(), Vec::new());
        for info @ ContractInfo { version, topic, other_topics, version_field, .. } in infos.iter().copied() {
            let at = *by_name.entry(info.name).or_insert(profiles.len());
            if at == profiles.len() {
                profiles.push(Some(String::new()));
            }
            let has_constant = info.type_field.is_some() || !info.tag_fields.is_empty();
            match &mut profiles[at] {
                Some(profile) if info.has_topics() && !has_constant && !info.is_binary() => {
                    *profile += &format!("{} {topic:?} {other_topics:?} {version_field:?};", version.major);
                }
                profile => *profile = None,
            }
        }
        let mut keys = Vec::new();
        for info in infos {
            keys.push(profiles[by_name[info.name]].as_ref().map(|profile| format!("{profile}{}", info.version.major)));
        }
        let (mut groups, mut places, mut by_key) = (Vec::<Group>::new(), Vec::new(), HashMap::new());
        for (at, key) in keys.iter().enumerate() {
            places.push(key.as_deref().map(|key| {
                let group = *by_key.entry(key).or_insert(groups.len());
                if group == groups.len() {
                    groups.push(Group { members: Vec::new(), keys: OnceLock::new() });
                }
                groups[group].members.push(at);
                (group, groups[group].members.len() - 1)
            }));
        }
        Self { groups, places }
    }

    /// False for the third and later members of a group.
    pub fn is_ranked(&self, at: usize) -> bool {
        self.places[at].is_none_or(|(_, place)| place < 2)
    }

    /// For the first member of a group, the members that may fit `body` best. For the second, none.
    pub fn shortlist(&self, at: usize, body: Node<'_>, read: ReadPayload<'_>) -> Vec<usize> {
        let Group { members, keys } = match self.places[at] {
            None => return vec![at],
            Some((group, 0)) => &self.groups[group],
            Some(_) => return Vec::new(),
        };
        if members.len() == 1 || !body.is_object() {
            return members.clone();
        }
        let learn = || {
            let mut keys = DeclaredKeys::default();
            members.iter().for_each(|at| keys.add(&mut sink(|input| read(*at, input))));
            keys
        };
        let bounds = keys.get_or_init(learn).bounds(body);
        let likeliest =
            members[(0..bounds.len()).fold(0, |best, at| if bounds[at] > bounds[best] { at } else { best })];
        let survey = Survey::of(body, &mut sink(|input| read(likeliest, input)));
        let to_beat = if survey.is_its_kind { survey.declared_fields } else { 0 };
        let mut shortlist = Vec::new();
        for (place, bound) in bounds.iter().enumerate() {
            if *bound >= to_beat {
                shortlist.push(members[place]);
            }
        }
        shortlist
    }
}
