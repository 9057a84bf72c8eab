//! The two models under comparison, and findings about them.

use std::cell::RefCell;
use std::collections::HashMap;

use event_contracts_codegen::files::{Files, Span};
use event_contracts_codegen::model::{Channel, ChannelMessage, Contract, Model};

use super::rust_names::Counterparts;
use super::walk::{Models, replaced};
use crate::findings::Side::{self, New};
use crate::findings::{Bump, Finding, Level, Location, code};
use crate::rules::ChangeRule;
use crate::sample::Sampler;

pub struct Comparer<'a, 'p> {
    pub samplers: [&'a Sampler<'p>; 2],
    pub files: [&'a Files; 2],
    pub models: Models<'a>,
    /// The channels that carry each contract, and its message on each.
    pub channels: [HashMap<&'a str, Vec<(&'a Channel, &'a ChannelMessage)>>; 2],
    /// Whether a reader may have only the payload to tell what a message is.
    pub goes_by_payload: bool,
    pub seeks_counterexamples: bool,
    pub counterparts: RefCell<Counterparts>,
}

impl<'a, 'p> Comparer<'a, 'p> {
    pub fn new(samplers: [&'a Sampler<'p>; 2], files: [&'a Files; 2], goes_by_payload: bool) -> Self {
        let (models, readers) = (samplers.map(|sampler| sampler.model), samplers.map(|sampler| &sampler.reader));
        Self {
            samplers,
            files,
            models: Models::new(models, readers),
            channels: models.map(by_contract),
            goes_by_payload,
            seeks_counterexamples: true,
            counterparts: RefCell::default(),
        }
    }

    /// A finding about the contract with this id, at a place in one side's files.
    pub fn finding(&self, rule: ChangeRule, id: &str, message: String, side: Side, span: Span) -> Finding {
        let level = if rule.weight() == Bump::Major { Level::Error } else { Level::Note };
        let finding = Finding::new(rule.id(), level, id, message, Location::of(self.files[side], span));
        Finding { bump: Some(rule.weight()), help: rule.advice(), ..finding }
    }

    /// A finding about the value at `path`, which `predicate` follows, as in "was removed".
    pub fn finding_at(&self, rule: ChangeRule, id: &str, path: &str, predicate: &str, span: Span) -> Finding {
        let subject = if path.is_empty() { "the event".to_owned() } else { code(path) };
        Finding { path: path.to_owned(), ..self.finding(rule, id, format!("{subject} {predicate}"), New, span) }
    }

    /// A finding that the event has another value under `key`, or has one on one side only.
    pub fn restated(
        &self,
        rule: ChangeRule,
        contract: &Contract,
        key: &str,
        values: [Option<&str>; 2],
        span: Option<Span>,
    ) -> Finding {
        let values = values.map(|text| text.iter().map(|text| code(format!("{key}: {text}"))).collect());
        let (message, span) = (format!("the event {}", replaced(values)), span.unwrap_or(contract.declaration.span));
        let breaks = if rule.weight() == Bump::Major { Side::BOTH.to_vec() } else { Vec::new() };
        Finding { breaks, ..self.finding(rule, &contract.routing.id, message, New, span) }
    }
}

fn by_contract(model: &Model) -> HashMap<&str, Vec<(&Channel, &ChannelMessage)>> {
    let mut channels: HashMap<_, Vec<_>> = HashMap::new();
    for channel in &model.channels {
        channel.messages.iter().for_each(|message| channels.entry(&*message.id).or_default().push((channel, message)));
    }
    channels
}
