//! Events that share their topics and versions and have no constant, so that only their bodies tell them apart.
//!
//! Whatever a record says of one of them it says of all. So two stand in for their group while contracts are ranked,
//! and the cost does not grow with the size of the group.

use std::collections::BTreeMap;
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
    /// One major of each event, by name.
    members: Vec<usize>,
    keys: OnceLock<DeclaredKeys>,
}

impl Lookalikes {
    pub fn new(infos: &[&'static ContractInfo]) -> Self {
        let (mut by_event, mut by_profile) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (at, info) in infos.iter().enumerate() {
            by_event.entry(info.name.to_owned()).or_default().push(at);
        }
        let is_untagged = |info: &ContractInfo| {
            info.topics().next().is_some()
                && info.type_field.is_none()
                && info.tag_fields.is_empty()
                && !info.is_binary()
        };
        for majors in by_event.values().filter(|majors| majors.iter().all(|at| is_untagged(infos[*at]))) {
            let mut profile = String::new();
            for ContractInfo { version, topic, other_topics, version_field, .. } in majors.iter().map(|at| infos[*at]) {
                profile += &format!("{} {topic:?} {other_topics:?} {version_field:?};", version.major);
            }
            for &at in majors {
                by_profile.entry(format!("{profile}{}", infos[at].version.major)).or_default().push(at);
            }
        }
        let (mut groups, mut places) = (Vec::new(), vec![None; infos.len()]);
        for members in by_profile.values().filter(|members| members.len() > 1) {
            members.iter().enumerate().for_each(|(place, at)| places[*at] = Some((groups.len(), place)));
            groups.push(Group { members: members.clone(), keys: OnceLock::new() });
        }
        Self { groups, places }
    }

    /// Whether no others stand in for a contract.
    pub fn is_ranked(&self, at: usize) -> bool {
        self.places[at].is_none_or(|(_, place)| place < 2)
    }

    /// The contracts that a ranked one stands for, but for those that cannot fit `body` best or know all its fields.
    pub fn shortlist(&self, at: usize, body: Node<'_>, read: ReadPayload<'_>) -> Vec<usize> {
        let Group { members, keys } = match self.places[at] {
            None => return vec![at],
            Some((group, 0)) => &self.groups[group],
            Some(_) => return Vec::new(),
        };
        if !body.is_object() {
            return members.clone();
        }
        let learn = || {
            let mut keys = DeclaredKeys::default();
            members.iter().for_each(|at| keys.add(&mut sink(|input| read(*at, input))));
            keys
        };
        let bounds = keys.get_or_init(learn).bounds(body);
        let highest = bounds.iter().copied().max();
        let likeliest = members[bounds.iter().position(|bound| Some(*bound) == highest).unwrap_or_default()];
        let survey = Survey::of(body, &mut sink(|input| read(likeliest, input)));
        let to_beat = if survey.is_its_kind { survey.declared_fields } else { 0 };
        members.iter().zip(bounds).filter(|(_, bound)| *bound >= to_beat).map(|(at, _)| *at).collect()
    }
}
