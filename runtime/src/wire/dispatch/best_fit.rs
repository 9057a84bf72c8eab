//! Telling events apart by their bodies, where nothing else does.

use std::cmp::Reverse;

use super::lookalikes::{Lookalikes, ReadPayload};
use super::ranking::{Candidate, Selection, tie};
use crate::read::{self, Survey, sink};
use crate::rules::Tree;
use crate::{ContractInfo, Error};

/// Selects the candidate that declares most fields of `body`, and among those the one with fewest unknown fields.
///
/// Candidates that refuse the body are ranked too. Otherwise their invalid messages would pass as a laxer contract's.
pub(super) fn best_fit(
    ranked: &[Candidate],
    lookalikes: Option<&Lookalikes>,
    infos: &[&ContractInfo],
    body: &[u8],
    read: ReadPayload<'_>,
) -> Result<Selection, Error> {
    let mut tree = Tree::new();
    read::read_json(if body.is_empty() { b"{}" } else { body }, &[], &mut tree)?;
    let mut candidates = Vec::new();
    for &Candidate { at, mismatch } in ranked {
        let shortlist = lookalikes.map_or_else(|| vec![at], |lookalikes| lookalikes.shortlist(at, tree.root(), read));
        candidates.extend(shortlist.into_iter().map(|at| Candidate { at, mismatch }));
    }
    if let [only] = candidates[..] {
        return Ok(only.selection());
    }
    let (mut best, mut nearest, mut exact_fits) = (None, Vec::<&Candidate>::new(), Vec::new());
    for candidate in &candidates {
        let survey = Survey::of(tree.root(), &mut sink(|input| read(candidate.at, input)));
        let is_possible = candidate.mismatch.is_none();
        let rank = Some((survey.is_its_kind, survey.declared_fields, is_possible, Reverse(survey.unknowns)));
        if rank > best {
            (best, nearest) = (rank, Vec::new());
        }
        nearest.extend((rank == best).then_some(candidate));
        exact_fits.extend((survey.unknowns == 0).then_some(candidate));
    }
    let first = nearest.iter().min_by_key(|candidate| infos[candidate.at].name).ok_or_else(read::incomplete)?;
    let as_nearest = first.selection();
    // A single best candidate is selected without a trial read, since the caller reads the body anyway.
    if nearest.iter().chain(&exact_fits).all(|candidate| candidate.at == first.at) {
        return Ok(as_nearest);
    }
    let mut accepts = |candidate: &&&Candidate| {
        let (body, reader) = (infos[candidate.at].body_or_empty(body), &mut sink(|input| read(candidate.at, input)));
        candidate.mismatch.is_none() && read::read_json(body, &[], reader).is_ok()
    };
    // A contract with free-form fields ranks low. It still wins if it knows every field and the best refuse the body.
    for group in [&nearest, &exact_fits] {
        let mut accepting = group.iter().filter(&mut accepts);
        match (accepting.next(), accepting.next()) {
            (Some(one), Some(other)) => return Err(tie([one.at, other.at], infos)),
            (Some(only), None) => return Ok(Selection::Known(only.at)),
            _ => {}
        }
    }
    Ok(as_nearest)
}
