//! Finding a string that passes some patterns and fails others, or proving that there is none.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use event_contracts_codegen::model::{Format, Pattern, Rule};
use fastrand::Rng;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::shape::Case;

/// How many states a search visits before it gives up.
const MAX_STATES: usize = 20_000;

thread_local! {
    static UUID: Option<Rc<Pattern>> =
        Pattern::compile("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$").ok().map(Rc::new);
}

/// The strings within some lengths that match all of some patterns.
#[derive(Clone)]
pub struct Texts {
    pub min: usize,
    pub max: usize,
    pub patterns: Vec<Rc<Pattern>>,
}

pub enum Found {
    Text(String),
    Nothing,
    Unknown,
}

impl Texts {
    /// What the lengths, patterns and UUID format among `rules` allow.
    pub fn under<'r>(rules: impl IntoIterator<Item = &'r Rule>) -> Self {
        let mut texts = Self { min: 0, max: usize::MAX, patterns: Vec::new() };
        for rule in rules {
            match rule {
                Rule::MinLength(min) => texts.min = texts.min.max(*min),
                Rule::MaxLength(max) => texts.max = texts.max.min(*max),
                Rule::Matches(pattern) => texts.patterns.push(pattern.clone()),
                Rule::Format(Format::Uuid) => texts.patterns.extend(UUID.with(Clone::clone)),
                _ => {}
            }
        }
        texts
    }

    pub fn of(case: &Case) -> Self {
        let formats: Vec<_> = case.formats().map(Rule::Format).collect();
        Self::under(case.rules.iter().copied().chain(&formats))
    }

    pub fn matching(pattern: &Rc<Pattern>) -> Self {
        Self::under([&Rule::Matches(pattern.clone())])
    }

    /// One of these, of a length that reads well if there is one.
    pub fn sample(&self, rng: &mut Rng) -> Option<String> {
        [4, 1, 0].into_iter().find_map(|min| Self { min: self.min.max(min), ..self.clone() }.outside(&[], rng).text())
    }

    /// The shortest of these that is in none of `others`.
    pub fn outside(&self, others: &[Self], rng: &mut Rng) -> Found {
        let sets: Vec<_> = std::iter::once(self).chain(others).collect();
        let patterns: Vec<_> = sets.iter().flat_map(|set| &set.patterns).collect();
        let machines = patterns.iter().map(|pattern| Machine::of(&pattern.syntax)).collect::<Option<Vec<_>>>();
        let alphabet = alphabet(patterns.iter().map(|pattern| &pattern.syntax));
        match machines.and_then(|mut machines| search(&sets, &mut machines, &alphabet)) {
            Some(Some(groups)) => {
                Found::Text(groups.iter().map(|&group| *super::pick(&alphabet[group], rng)).collect())
            }
            Some(None) => Found::Nothing,
            None => Found::Unknown,
        }
    }
}

impl Found {
    pub fn text(self) -> Option<String> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// Breadth first over all the automata at once. Gives the group of each character.
fn search(sets: &[&Texts], machines: &mut [Machine], alphabet: &[Vec<char>]) -> Option<Option<Vec<usize>>> {
    let wanted = sets[0];
    // Past this length, only the automata tell two strings apart.
    let bounds = sets.iter().map(|set| if set.max < wanted.max { set.min.max(set.max + 1) } else { set.min });
    let longest = bounds.max().unwrap_or(0);
    let start = machines.iter_mut().map(Machine::start).collect::<Option<Vec<_>>>()?;
    let (mut visits, mut seen, mut next) = (vec![(start, 0, None)], HashSet::new(), 0);
    while let Some((states, length, _)) = visits.get(next).cloned() {
        let matches = machines.iter_mut().zip(&states).map(|(machine, &state)| machine.ends(state));
        let mut matches = matches.collect::<Option<Vec<_>>>()?.into_iter();
        let mut holds = sets.iter().map(|set| {
            let failures = matches.by_ref().take(set.patterns.len()).filter(|is_match| !is_match).count();
            failures == 0 && (set.min..=set.max).contains(&length)
        });
        if holds.next() == Some(true) && !holds.any(|holds| holds) {
            let trail = std::iter::successors(visits[next].2, |&(from, _): &(usize, usize)| visits[from].2);
            return Some(Some(trail.map(|(_, group)| group).collect::<Vec<_>>().into_iter().rev().collect()));
        }
        for (group, letters) in alphabet.iter().enumerate().filter(|_| length < wanted.max) {
            let after = machines.iter_mut().zip(&states).map(|(machine, &state)| machine.step(state, letters[0]));
            let after = after.collect::<Option<Vec<_>>>()?;
            let is_lost = after[..wanted.patterns.len()].iter().flatten().any(LazyStateID::is_dead);
            if !is_lost && seen.insert((after.clone(), longest.min(length + 1))) {
                visits.push((after, length + 1, Some((next, group))));
            }
        }
        next += 1;
        if next > MAX_STATES {
            return None;
        }
    }
    Some(None)
}

/// `None` once the pattern has matched, whatever follows.
type State = Option<LazyStateID>;

/// Its methods give `None` where the automaton grows too large.
struct Machine(DFA, Cache);

impl Machine {
    fn of(syntax: &Hir) -> Option<Self> {
        let nfa = thompson::Compiler::new().build_from_hir(syntax).ok()?;
        // Clearing the cache would void the states that the search holds.
        let config = DFA::config().cache_capacity(16 << 20).minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let cache = dfa.create_cache();
        Some(Self(dfa, cache))
    }

    fn start(&mut self) -> Option<State> {
        self.0.start_state(&mut self.1, &start::Config::new()).ok().map(Some)
    }

    fn step(&mut self, state: State, letter: char) -> Option<State> {
        letter.encode_utf8(&mut [0; 4]).bytes().try_fold(state, |state, byte| match state {
            Some(state) => {
                self.0.next_state(&mut self.1, state, byte).ok().map(|next| (!next.is_match()).then_some(next))
            }
            None => Some(None),
        })
    }

    fn ends(&mut self, state: State) -> Option<bool> {
        state.map_or(Some(true), |state| self.0.next_eoi_state(&mut self.1, state).ok().map(|end| end.is_match()))
    }
}

/// Groups of characters that no pattern tells apart, each reduced to its most readable, and those first.
fn alphabet<'h>(patterns: impl Iterator<Item = &'h Hir>) -> Vec<Vec<char>> {
    let word = vec![('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')];
    let (mut classes, mut pending) = (HashSet::from([word, vec![('\n', '\n')]]), Vec::from_iter(patterns));
    while let Some(syntax) = pending.pop() {
        match syntax.kind() {
            HirKind::Literal(text) => classes.extend(String::from_utf8_lossy(&text.0).chars().map(|c| vec![(c, c)])),
            HirKind::Class(Class::Unicode(class)) => {
                classes.insert(class.iter().map(|range| (range.start(), range.end())).collect());
            }
            kind => pending.extend(kind.subs()),
        }
    }
    let edges = classes.iter().flatten().flat_map(|&(start, end)| (end..=char::MAX).take(2).chain([start]));
    let mut groups: BTreeMap<Vec<bool>, Vec<char>> = BTreeMap::new();
    for letter in (' '..='~').chain(['\0']).chain(edges) {
        let is_in = |class: &Vec<(char, char)>| {
            class.get(class.partition_point(|&(_, end)| end < letter)).is_some_and(|&(start, _)| start <= letter)
        };
        groups.entry(classes.iter().map(is_in).collect()).or_default().push(letter);
    }
    let awkwardness = |c: &char| {
        [c.is_ascii_lowercase(), c.is_ascii_alphanumeric(), c.is_ascii_graphic(), *c == ' ', !c.is_control()]
            .map(|is| !is)
    };
    let mut groups: Vec<_> = groups.into_values().collect();
    for group in &mut groups {
        let least = group.iter().map(awkwardness).min();
        group.retain(|letter| Some(awkwardness(letter)) == least);
        group.sort_unstable();
        group.dedup();
    }
    groups.sort_by_key(|group| (awkwardness(&group[0]), usize::MAX - group.len(), group[0]));
    groups
}
