//! Telling events apart by their bodies, where nothing else does.

use super::choice::tie;
use super::decode::Read;
use crate::read::{self, Input, slot};
use crate::{ContractInfo, Error};

/// The rival to which the fewest fields and values of `body` are new.
///
/// One that refuses the body counts too, or else a broken message would pass as a laxer contract's.
pub(super) fn best_fit(rivals: &[usize], infos: &[&ContractInfo], body: &[u8], read: Read<'_>) -> Result<usize, Error> {
    let mut trials = Vec::new();
    for &at in rivals {
        let mut surprises = 0;
        let attempt = |input: Input<'_>| {
            let reading = input.place.reading;
            let result = read(at, input);
            surprises = reading.surprises();
            result
        };
        let refusal = read::read_json(infos[at].body_or_empty(body), &[], &mut slot(attempt)).err();
        // A constant of another value says that it is another message.
        let is_another = refusal.as_ref().is_some_and(|error| error.rule() == "const");
        trials.push(((is_another, surprises, refusal.is_some()), at, refusal));
    }
    trials.sort_by_key(|(rank, ..)| *rank);
    match &trials[..] {
        [(best, first, None), (next, second, _), ..] if best == next => Err(tie(&[*first, *second], infos)),
        [(_, at, None), ..] => Ok(*at),
        [(_, at, Some(refusal)), ..] => Err(refusal.clone().in_contract(infos[*at].id)),
        [] => Err(read::incomplete()),
    }
}
