//! Pairing the contracts of two models.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use event_contracts_codegen::input::naming::Naming;
use event_contracts_codegen::model::{Contract, Model, Source, Sourced, Version};
use event_contracts_codegen::project::Project;

use super::comparer::Comparer;
use super::rust_names::Move;
use crate::findings::Side::{self, New, Old};
use crate::findings::{Bump, Finding};
use crate::output::Failure;
use crate::rules::ChangeRule;
use crate::sample::Sampler;
use crate::wire::Convention;

pub struct Comparison {
    /// Every contract of either side, by id.
    pub contracts: Vec<Compared>,
    /// The Rust names that have taken another meaning in contracts without a major change. They need no bump.
    pub moved_names: Vec<Finding>,
}

pub struct Compared {
    /// Empty for the changes to the settings and to messages that are not read.
    pub id: String,
    /// The old version and the new. One is `None` where the contract was added or removed.
    pub versions: [Option<Version>; 2],
    pub changes: Vec<Finding>,
}

/// Whether a reader may have only the payload to tell what a message is. With no `wire`, it may.
pub(super) fn goes_by_payload(project: &Project) -> Result<bool, Failure> {
    Ok(!Convention::of(project)?.is_some_and(Convention::names_messages))
}

/// Compares the newest version of each contract with the one that has its id.
pub fn compare(old: &Project, new: &Project) -> Result<Comparison, Failure> {
    let Model {
        contracts: _,
        // These are compared where a contract reaches them.
        definitions: _,
        schemas: _,
        referenced: _,
        offered: _,
        channels: _,
        // `option_changes` has them.
        options: _,
        unread,
    } = &new.model;
    let samplers = [old, new].map(|project| Sampler::new(&project.model));
    let comparer = Comparer::new(samplers.each_ref(), [old.files(), new.files()], goes_by_payload(new)?);
    let mut by_id: BTreeMap<_, [Option<&Contract>; 2]> = BTreeMap::new();
    for side in Side::BOTH {
        for contract in &samplers[side].model.contracts {
            by_id.entry(&contract.routing.id).or_default()[side as usize] = Some(contract);
        }
    }
    let compared = by_id.into_iter().map(|(id, pair)| {
        let whole = |rule, message: &str, side, contract: &Contract| {
            comparer.finding(rule, id, message.to_owned(), side, contract.declaration.span)
        };
        let changes = match pair {
            [Some(old), Some(new)] => comparer.changes([old, new]),
            [Some(gone), None] if old.model[gone.payload.root].notes.deprecated => {
                vec![whole(ChangeRule::ContractRetired, "the deprecated contract was removed", Old, gone)]
            }
            [Some(gone), None] => {
                let removed =
                    whole(ChangeRule::ContractRemoved, "the contract was removed, and was not deprecated", Old, gone);
                let help = why_it_is_gone(&gone.routing.name.value, new).unwrap_or(removed.help);
                vec![Finding { breaks: Side::BOTH.to_vec(), help, ..removed }]
            }
            [None, new] => {
                Vec::from_iter(new.map(|new| whole(ChangeRule::ContractAdded, "the contract is new", New, new)))
            }
        };
        Compared { id: id.clone(), versions: pair.map(|contract| Some(contract?.routing.version.value)), changes }
    });
    let mut changes = comparer.option_changes([old, new]);
    changes.extend(comparer.unread_changes([&old.model.unread, unread]));
    let rest = (!changes.is_empty()).then(|| Compared { id: String::new(), versions: [None; 2], changes });
    let contracts: Vec<_> = compared.chain(rest).collect();

    let broken: HashSet<_> = contracts.iter().filter(|own| own.bump() == Bump::Major).map(|own| &own.id).collect();
    let moves = comparer.counterparts.borrow().moves([&old.model, &new.model], [&old.names()?, &new.names()?]);
    let moves = moves.into_iter().filter(|own| !broken.contains(&own.contract));
    let finding = |Move { contract, message, span }| Finding {
        bump: None,
        ..comparer.finding(ChangeRule::RustNameMoved, &contract, message, New, span)
    };
    Ok(Comparison { moved_names: moves.map(finding).collect(), contracts })
}

/// What to do about a contract that is gone although its schema is still there.
fn why_it_is_gone(name: &str, new: &Project) -> Option<&'static str> {
    let is_its_file = |(path, _): &(PathBuf, _)| Naming::among(&new.catalog.bases, path).name() == name;
    let is_its_copy = |own: &Contract| {
        let Sourced { value, source, .. } = &own.routing.name;
        matches!(source, Source::Guessed(_)) && value.strip_suffix(name).is_some_and(|document| document.ends_with('.'))
    };
    if new.catalog.passed_over.iter().any(is_its_file) {
        return Some(
            "Its file is there, but is no longer taken for an event: `contracts list --passed-over` says why. \
             If another file now refers to it, give it `x-event: {}`, or a table under `[contracts]` in contracts.toml.",
        );
    }
    new.model.contracts.iter().any(is_its_copy).then_some(
        "Several documents now have different messages of this name, so each has its document's name put in front. \
         If they are copies, make the edit in all of them. If not, give the new one a name of its own.",
    )
}

impl Compared {
    pub fn bump(&self) -> Bump {
        self.changes.iter().filter_map(|change| change.bump).max().unwrap_or(Bump::None)
    }
}

impl Comparison {
    pub fn bump(&self) -> Bump {
        self.contracts.iter().map(Compared::bump).max().unwrap_or(Bump::None)
    }

    pub fn changes(&self) -> Vec<&Finding> {
        self.contracts.iter().flat_map(|contract| &contract.changes).collect()
    }
}
