use crate::output::{self, Failure, Verdict};
use crate::rules::{self, ChangeRule, LintRule, PactRule};
use crate::waivers;

/// Explains a rule that diff, check or lint reported
#[derive(clap::Args)]
#[command(after_help = "Examples:
  contracts explain
  contracts explain field-removed")]
pub struct Arguments {
    /// A rule's id [default: list them all]
    rule: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Verdict, Failure> {
    let changes = ChangeRule::ALL
        .iter()
        .map(|rule| (rule.id(), format!("bump: {}", rule.weight().name()), rule.reasoning(), rule.advice()));
    let lints = LintRule::ALL
        .iter()
        .map(|rule| (rule.id(), format!("lint: {:?}", rule.weight()).to_lowercase(), rule.reasoning(), rule.advice()));
    let pacts = PactRule::ALL
        .iter()
        .map(|rule| (rule.id(), format!("pact: {:?}", rule.weight()).to_lowercase(), rule.reasoning(), rule.advice()));
    let unused = (waivers::UNUSED, "warning".to_owned(), waivers::UNUSED_REASONING, waivers::UNUSED_ADVICE);
    let mut rules = changes.chain(lints).chain(pacts).chain([unused]);
    output::print(&match arguments.rule {
        None => rules.map(|(id, weight, ..)| format!("{id:28}{weight}\n")).collect(),
        Some(wanted) => {
            let (id, weight, reasoning, advice) =
                rules.find(|(id, ..)| *id == wanted).ok_or_else(|| rules::unknown(&wanted, rules::ids()))?;
            format!("{id} ({weight})\n\n{reasoning}\n\n{advice}\n")
        }
    })?;
    Ok(Verdict::Fine)
}
