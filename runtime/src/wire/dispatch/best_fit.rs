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
        shortlist.iter().for_each(|&at| candidates.push(Candidate { at, mismatch }));
    }
    if let [only] = candidates[..] {
        return Ok(only.selection());
    }
    let (mut best, mut nearest, mut exact_fits) = (None, Vec::new(), Vec::new());
    for &candidate in &candidates {
        let survey = Survey::of(tree.root(), &mut sink(|input| read(candidate.at, input)));
        let is_possible = candidate.mismatch.is_none();
        let rank = Some((survey.is_its_kind, survey.declared_fields, is_possible, Reverse(survey.unknowns)));
        if rank > best {
            (best, nearest) = (rank, Vec::new());
        }
        if rank == best {
            nearest.push(candidate);
        }
        if survey.unknowns == 0 {
            exact_fits.push(candidate);
        }
    }
    let mut first = *nearest.first().ok_or_else(read::incomplete)?;
    for candidate in &nearest {
        if infos[candidate.at].name < infos[first.at].name {
            first = *candidate;
        }
    }
    // A single best candidate is selected without a trial read, since the caller reads the body anyway.
    let is_only_first = |group: &[Candidate]| group.iter().all(|candidate| candidate.at == first.at);
    if is_only_first(&nearest) && is_only_first(&exact_fits) {
        return Ok(first.selection());
    }
    // A contract with free-form fields ranks low. It still wins if it knows every field and the best refuse the body.
    for group in [&nearest, &exact_fits] {
        let mut accepting = None;
        for &Candidate { at, mismatch } in group {
            let (body, reader) = (infos[at].body_or_empty(body), &mut sink(|input| read(at, input)));
            if mismatch.is_none()
                && read::read_json(body, &[], reader).is_ok()
                && let Some(other) = accepting.replace(at)
            {
                return Err(tie([other, at], infos));
            }
        }
        if let Some(only) = accepting {
            return Ok(Selection::Known(only));
        }
    }
    Ok(first.selection())
}
