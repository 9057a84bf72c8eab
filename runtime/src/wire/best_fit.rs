//! Telling events apart by their bodies, where nothing else does.

use std::cmp::Reverse;

use super::choice::{Rival, Selection, tie};
use super::decode::Read;
use crate::read::{self, Survey, slot};
use crate::{ContractInfo, Error, Value};

/// The rival that declares most of `body`, and then the one to which least of it is new.
///
/// Those that refuse the body or are ruled out count too, or else their messages would pass as a laxer contract's.
pub(super) fn best_fit(
    rivals: &[Rival],
    infos: &[&ContractInfo],
    body: &[u8],
    read: Read<'_>,
) -> Result<Selection, Error> {
    let value: Value = read::from_json(if body.is_empty() { b"{}" } else { body })?;
    let (mut best, mut nearest, mut unsurprised) = (None, Vec::<&Rival>::new(), Vec::new());
    for rival in rivals {
        let survey = Survey::of(&value, &mut slot(|input| read(rival.at, input)));
        let is_possible = rival.ruled_out.is_none();
        let rank = Some((survey.is_its_kind, survey.declared_fields, is_possible, Reverse(survey.surprises)));
        if rank > best {
            (best, nearest) = (rank, Vec::new());
        }
        nearest.extend((rank == best).then_some(rival));
        unsurprised.extend((survey.surprises == 0).then_some(rival));
    }
    let first = nearest.first().ok_or_else(read::incomplete)?;
    let as_nearest = first.ruled_out.map_or(Selection::Known(first.at), Selection::Unknown);
    // Unopposed, it is chosen whether or not it accepts the body, and the caller reads that anyway.
    if nearest.iter().chain(&unsurprised).all(|rival| rival.at == first.at) {
        return Ok(as_nearest);
    }
    let mut accepts = |rival: &&&Rival| {
        let (body, reader) = (infos[rival.at].body_or_empty(body), &mut slot(|input| read(rival.at, input)));
        rival.ruled_out.is_none() && read::read_json(body, &[], reader).is_ok()
    };
    // A contract with free-form fields declares little, but a body that is wholly its own is no broken one.
    for group in [&nearest, &unsurprised] {
        let mut accepting = group.iter().filter(&mut accepts);
        match (accepting.next(), accepting.next()) {
            (Some(one), Some(other)) => return Err(tie([one.at, other.at], infos)),
            (Some(only), None) => return Ok(Selection::Known(only.at)),
            _ => {}
        }
    }
    Ok(as_nearest)
}
