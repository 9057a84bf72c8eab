//! Checks an interaction against its contract, with no provider running.

mod fit;
mod identify;

use std::collections::{BTreeSet, HashSet};

use event_contracts_base::pointer;
use event_contracts_codegen::files::Files;
use event_contracts_codegen::model::{Contract, JsonType, Kind, Model, Type};

use self::fit::{Fault, Fit, Fitter, field_faults};
use self::identify::{Clues, Index, normalized, topic, travels_on};
use super::expected::Expected;
use super::file::{Body, Interaction};
use crate::findings::{Finding, Location, code};
use crate::reader::Reader;
use crate::rules::PactRule::{self, *};
use crate::wire::Convention;

const ENVELOPE_TEXTS: [&str; 6] = ["messageId", "correlationId", "type", "version", "source", "timestamp"];

pub struct Verifier<'m> {
    model: &'m Model,
    convention: Option<Convention>,
    reader: Reader<'m>,
    index: Index<'m>,
}

pub struct Verified<'m> {
    /// The contract that it is about, with the places that it expects. There are several if they fit equally well.
    pub contracts: Vec<(&'m Contract, BTreeSet<String>)>,
    /// Whether the contract was guessed from the fields.
    pub is_guessed: bool,
    pub findings: Vec<Finding>,
}

impl<'m> Verifier<'m> {
    pub fn new(model: &'m Model, convention: Option<Convention>) -> Self {
        Self { model, convention, reader: Reader::new(model), index: Index::new(model, convention) }
    }

    /// `stated` is an id that overrules the clues.
    pub fn verify(&self, interaction: &Interaction, stated: Option<&str>, files: &Files) -> Verified<'m> {
        let clues = self.index.clues(interaction, stated);
        let fits = self.best_fits(interaction, &clues);
        let finding = |rule: PactRule, span, message| {
            let id = fits.first().map_or("", |(contract, _)| &contract.routing.id);
            let consumers = vec![interaction.consumer.clone()];
            let finding = Finding::new(rule.id(), rule.weight(), id, message, Location::of(files, span));
            Finding { help: rule.advice(), consumers, ..finding }
        };
        let (mut findings, subject) = (Vec::new(), code(&interaction.description));
        if fits.is_empty() {
            let cause = match (&interaction.body, &clues.name) {
                (Body::NotJson, _) => "is not JSON".to_owned(),
                (_, Some(name)) => format!("expects {}, which is not among the contracts", code(name)),
                (_, None) => "names no contract, and none has its fields".to_owned(),
            };
            findings.push(finding(ContractUnknown, interaction.span, format!("{subject} {cause}")));
        } else if fits.len() > 1 {
            let others: Vec<_> = fits[1..].iter().take(5).map(|(contract, _)| code(&contract.routing.id)).collect();
            let message = format!("{subject} fits {} equally well", others.join(" and "));
            findings.push(finding(ContractAmbiguous, interaction.span, message));
        }
        let mut said = HashSet::new();
        for Fault { rule, path, span, predicate } in fits.iter().take(1).flat_map(|(_, fit)| &fit.faults) {
            let is_known = *rule == NotAlwaysSent && interaction.comments.varying.contains(path);
            if !is_known && said.insert((path, predicate)) {
                let subject = if path.is_empty() { "the event".to_owned() } else { code(path) };
                findings
                    .push(Finding { path: path.clone(), ..finding(*rule, *span, format!("{subject} {predicate}")) });
            }
        }
        findings.sort_by_key(|finding| (finding.location.line, finding.location.column));
        let contracts = fits.into_iter().map(|(contract, fit)| (contract, fit.reads.into_iter().collect())).collect();
        Verified { contracts, is_guessed: clues.name.is_none(), findings }
    }

    fn best_fits(&self, interaction: &Interaction, clues: &Clues<'_, 'm>) -> Vec<(&'m Contract, Fit)> {
        let description = normalized(&interaction.description);
        let rank = |(contract, fit): &(&Contract, Fit)| {
            let event = contract.routing.segments().next_back().map(normalized).unwrap_or_default();
            (fit.score(), description.contains(&event), description.contains(&format!("v{}", contract.routing.major())))
        };
        let candidates = clues.candidates.iter().filter(|_| !matches!(interaction.body, Body::NotJson));
        let fits = candidates.map(|&contract| (contract, self.fit(interaction, clues, contract)));
        let mut fits: Vec<_> = fits.filter(|(_, fit)| clues.name.is_some() || fit.is_plausible()).collect();
        let best = fits.iter().map(rank).max();
        fits.retain(|fit| Some(rank(fit)) == best);
        fits
    }

    fn fit(&self, interaction: &Interaction, clues: &Clues, contract: &Contract) -> Fit {
        let (root, mut fitter) = (Type::of(Kind::Named(contract.payload.root)), Fitter::new(self.model, &self.reader));
        let mut fit = Fit::default();
        let whole = clues.wrapper.or(clues.payload).unwrap_or(&interaction.metadata);
        if self.model[contract.payload.root].notes.deprecated {
            fit.add(Deprecated, "", whole, "is deprecated");
        }
        match clues.wrapper {
            // A CloudEvent may have any extension.
            Some(wrapper)
                if self.convention == Some(Convention::Cloudevents) || wrapper.member("specversion").is_some() => {}
            Some(envelope) => envelope_faults(envelope, &mut fit),
            None if self.convention == Some(Convention::Envelope) && clues.payload.is_some() => {
                fit.add(NotAlwaysSent, "", whole, "is sent in an envelope, and this is a bare payload");
            }
            None => {}
        }
        clues.payload.iter().for_each(|payload| fit.merge(&fitter.value(payload, &root, "")));

        let declared = contract.headers.and_then(|headers| self.model[headers.root].body.as_struct());
        for (name, expected) in &interaction.metadata.members {
            let mut fields = declared.iter().flat_map(|headers| &headers.fields);
            let Some(field) = fields.find(|field| field.name.eq_ignore_ascii_case(name)) else { continue };
            let place = format!("headers{}", pointer::step(&field.name));
            field_faults(field, expected, &place, &mut fit);
            // A broker carries a number or a boolean as its text.
            if expected.json_type != JsonType::String || self.model.json_type(&field.ty) == Some(JsonType::String) {
                fit.merge(&fitter.value(expected, &field.ty, &place));
            }
            fit.reads.push(place);
        }
        let topics = Vec::from_iter(contract.routing.topics().map(code));
        if let Some((expected, topic)) = topic(interaction).filter(|(own, _)| own.is_exact() && !topics.is_empty())
            && !travels_on(contract, topic)
        {
            fit.add(ValueMismatch, "", expected, format!("travels on {}, not on {}", topics.join(" or "), code(topic)));
        }
        fit
    }
}

fn envelope_faults(envelope: &Expected, fit: &mut Fit) {
    for (key, expected) in envelope.members.iter().filter(|(key, _)| *key != "data" && *key != "metadata") {
        let place = format!("envelope{}", pointer::step(key));
        if !ENVELOPE_TEXTS.contains(&key.as_str()) {
            fit.add(FieldUndeclared, &place, expected, "is not part of the envelope");
        } else if !expected.takes(JsonType::String) {
            fit.add(TypeMismatch, &place, expected, "is a string");
        }
    }
}
