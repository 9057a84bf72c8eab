//! What changed between two versions of some contracts, and which bump that needs.
//!
//! A change is minor only if old readers read all that new producers write, and new readers all that
//! old producers wrote. Producers write declared fields and listed values; readers are the generated ones.

mod api;
mod channels;
mod check;
mod constraints;
mod containment;
mod contract;
pub(crate) mod earlier;
mod likeness;
mod objects;
pub(crate) mod revision;
mod rule;
mod scalars;
mod unions;
mod walk;
mod witness;

use std::collections::BTreeMap;

pub use api::{Api, ApiChange, ApiComparison};
pub use check::check;
use event_contracts_codegen::catalog::Version;
use event_contracts_codegen::model::Contract;
use event_contracts_codegen::project::Project;
pub use rule::ChangeRule;

use self::contract::Comparer;
use self::objects::no_headers;
use crate::findings::Side::{self, New, Old};
use crate::findings::{self, Bump, Finding};
use crate::sample::Sampler;

pub struct Comparison {
    /// Every contract of either side, by id.
    pub contracts: Vec<Compared>,
}

pub struct Compared {
    pub id: String,
    /// The old version and the new. One is `None` where the contract was added or removed.
    pub versions: [Option<Version>; 2],
    pub changes: Vec<Finding>,
}

/// Compares the newest version of each contract with the one that has its id.
pub fn compare(old: &mut Project, new: &mut Project) -> Comparison {
    let samplers = [old, new].map(|project| Sampler::new(&project.model, &mut project.library));
    let no_headers = no_headers();
    let comparer = Comparer::new(samplers.each_ref(), &no_headers);
    let mut by_id: BTreeMap<_, [Option<&Contract>; 2]> = BTreeMap::new();
    for side in Side::BOTH {
        for contract in &samplers[side].model.contracts {
            by_id.entry(&contract.entry.id).or_default()[side as usize] = Some(contract);
        }
    }
    let compared = by_id.into_iter().map(|(id, pair)| {
        let whole = |rule, message: &str, side, contract: &Contract| {
            comparer.finding(rule, contract, message.to_owned(), side, contract.entry.declaration.span)
        };
        let changes = match pair {
            [Some(old), Some(new)] => comparer.changes([old, new]),
            [Some(old), None] if samplers[Old].model[old.root].notes.deprecated => {
                vec![whole(ChangeRule::ContractRetired, "the deprecated contract was removed", Old, old)]
            }
            [Some(old), None] => {
                let removed =
                    whole(ChangeRule::ContractRemoved, "the contract was removed, and was not deprecated", Old, old);
                vec![Finding { breaks: Side::BOTH.to_vec(), ..removed }]
            }
            [None, new] => {
                Vec::from_iter(new.map(|new| whole(ChangeRule::ContractAdded, "the contract is new", New, new)))
            }
        };
        Compared { id: id.clone(), versions: pair.map(|contract| Some(contract?.entry.version)), changes }
    });
    Comparison { contracts: compared.collect() }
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

    /// Markdown with a third-level heading for each contract that changed. Empty if none did.
    pub fn changelog(&self) -> String {
        findings::markdown(&self.changes())
    }
}
