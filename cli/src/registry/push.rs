//! Registering contracts: the gate first, then the registry's own check, and only then any change.

use std::collections::{BTreeMap, BTreeSet};

use event_contracts::registry::internal::{Client, Compatibility, Reference, Submission};
use event_contracts::registry::{Error, ErrorKind};
use event_contracts::wire::SchemaType;
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::project::Project;

use super::formats::Rendered;
use super::gate;
use super::plan::{Plan, Planned};
use super::session::{LENIENT, Session, failed};
use crate::findings::{self, Level, code, counted};
use crate::output::{self, Failure, Verdict, failure};

/// One contract in one subject.
struct Step<'a> {
    own: &'a Planned<'a>,
    subject: &'a str,
}

impl Step<'_> {
    fn line(&self, state: &str) -> String {
        let (routing, subject) = (&self.own.contract.routing, self.subject.replace(char::is_control, " "));
        format!("{subject}: {} {} {state}\n", routing.name.value, routing.version.value)
    }
}

pub fn push(
    session: &Session,
    project: &Project,
    compatibility: Option<&str>,
    is_dry: bool,
) -> Result<Verdict, Failure> {
    let asked = compatibility.or(session.compatibility.as_deref()).map(str::to_lowercase);
    let (plan, client) = (Plan::new(session, project)?, &session.client);
    let is_in = |own: &Planned<'_>, subject: &str| {
        own.history.iter().any(|held| held.subject == subject && held.is(&own.rendered))
    };
    let (edited, same): (Vec<_>, Vec<_>) =
        plan.contracts.iter().partition(|own| own.subjects.iter().any(|subject| !is_in(own, subject)));
    let found = gate::findings(session, project, &edited)?;
    let errors: Vec<_> = found.iter().flatten().filter(|finding| finding.level == Level::Error).collect();
    if !errors.is_empty() {
        let summary = format!("{} against {}, so nothing was sent", counted(errors.len(), "error"), client.url());
        return output::print(&format!("{}{summary}\n", findings::text(&errors))).map(|()| Verdict::Findings);
    }

    let (mut pending, mut unchanged) = (Vec::new(), 0);
    let changes = found.iter().map(|found| !found.is_empty()).chain(std::iter::repeat(false));
    for (own, has_changes) in edited.into_iter().chain(same).zip(changes) {
        for subject in &own.subjects {
            let mut held = own.history.iter().rev().filter(|held| held.subject == *subject).peekable();
            // Another tool's schema is left as it is while it says what the contract says.
            let is_json = own.rendered.schema_type == "JSON";
            let as_good = held.peek().copied().filter(|held| is_json && held.contract.is_none() && !has_changes);
            let mut known = held.find(|held| held.is(&own.rendered)).or(as_good).map(|held| held.registered.clone());
            if known.is_none() && !is_json {
                let find = |schema: Option<Submission>| schema.map_or(Ok(None), |own| client.find(subject, &own));
                known = submission(client, &own.rendered, false).and_then(find).map_err(failed)?;
            }
            let step = Step { own, subject };
            match known {
                Some(known) => {
                    unchanged += 1;
                    output::print(
                        &step.line(&format!("is there already, as version {} with id {}", known.version, known.id)),
                    )?;
                }
                None => pending.push(step),
            }
        }
    }
    // Of two majors in one subject, the later must be its latest.
    pending.sort_by_key(|step| (&step.own.contract.routing.name.value, step.own.contract.routing.major()));

    let obstacles = obstacles(session, &plan, &pending, asked.as_deref())?;
    if !obstacles.is_empty() {
        obstacles.into_iter().for_each(|obstacle| output::report(&obstacle.into()));
        return output::print("nothing was sent\n").map(|()| Verdict::Findings);
    }
    if is_dry {
        let setting = asked.map(|asked| format!(", with the compatibility `{asked}`")).unwrap_or_default();
        pending.iter().try_for_each(|step| output::print(&step.line(&format!("would be registered{setting}"))))?;
        return output::print(&format!("{} to register, {unchanged} unchanged; nothing was sent\n", pending.len()))
            .map(|()| Verdict::Fine);
    }
    send(session, &pending, asked.as_deref(), unchanged)
}

/// A schema with the versions of its references, or `None` if one is not there and `may_register` is false.
fn submission(client: &Client, rendered: &Rendered, may_register: bool) -> Result<Option<Submission>, Error> {
    let mut references = Vec::new();
    for (name, target) in &rendered.references {
        let Some(schema) = submission(client, target, may_register)? else { return Ok(None) };
        if may_register {
            client.register(name, &schema)?;
        }
        let Some(found) = client.find(name, &schema)? else { return Ok(None) };
        references.push(Reference { name: name.clone(), subject: name.clone(), version: found.version });
    }
    Ok(Some(Submission { schema_type: rendered.schema_type, text: rendered.text.clone(), references }))
}

/// What the registry would refuse, found before anything is changed.
fn obstacles(
    session: &Session,
    plan: &Plan<'_>,
    pending: &[Step<'_>],
    asked: Option<&str>,
) -> Result<Vec<Diagnostic>, Failure> {
    let (client, mut found, mut seen) = (&session.client, namesakes(plan), BTreeSet::new());
    for Step { own, subject } in session.bar("checking", pending.len()).wrap_iter(pending.iter()) {
        let tenants = &plan.tenants[*subject];
        if tenants.len() > 1 && seen.insert(subject) {
            let level = asked.map_or_else(|| level(client, subject), |asked| Ok(asked.to_owned()))?;
            found.extend((!level.eq_ignore_ascii_case("none")).then(|| shared(subject, tenants)));
        } else if tenants.len() == 1 && asked.is_none() && own.history.iter().any(|held| held.subject == *subject) {
            let objections =
                |schema: Option<Submission>| schema.map_or(Ok(None), |own| client.objections(subject, &own));
            let objections = submission(client, &own.rendered, false).and_then(objections).map_err(failed)?;
            found.extend(objections.map(|cause| refused(client, own, subject, &cause)));
        }
    }
    Ok(found)
}

/// Some registries drop the comment that names a Protobuf contract, and readers then go by the message's full name.
fn namesakes(plan: &Plan<'_>) -> Vec<Diagnostic> {
    let mut first = BTreeMap::new();
    let messages = plan.contracts.iter().filter(|own| own.rendered.schema_type == SchemaType::Protobuf);
    let clash = |own: &Planned<'_>| {
        let other = first.insert(own.rendered.record_name.clone(), own.contract.routing.id.clone())?;
        let (ids, name) = ([&other, &own.contract.routing.id].map(code).join(" and "), code(&own.rendered.record_name));
        let error = Diagnostic::error(format!("{ids} are both the message {name}, so a reader could confuse them"));
        Some(error.help("give each major version its own package, such as `orders.v2`"))
    };
    messages.filter_map(clash).collect()
}

fn level(client: &Client, subject: &str) -> Result<String, Failure> {
    client.compatibility(subject).map(|own| own.level.unwrap_or_default()).map_err(failed)
}

fn shared(subject: &str, tenants: &BTreeSet<String>) -> Diagnostic {
    let ids = Vec::from_iter(tenants.iter().map(code)).join(", ");
    Diagnostic::error(format!(
        "{ids} share the subject {}, where each would have to be a version of the other",
        code(subject)
    ))
    .help("give each its own subject, with `--strategy topic-record` or `--strategy record` and titles that differ")
    .help("or let them share it, with `--compatibility none`; this command's own gate still holds for each")
}

fn refused(client: &Client, own: &Planned<'_>, subject: &str, cause: &str) -> Diagnostic {
    let (routing, now) = (&own.contract.routing, client.compatibility(subject).unwrap_or_default());
    let level =
        now.level.as_ref().map(|level| format!(", whose level is {}", client.quoted(level))).unwrap_or_default();
    let what = format!("{} {} in {}{level}", routing.name.value, routing.version.value, code(subject));
    let mut error = Diagnostic::error(format!("the registry refuses {what}: {cause}")).help(
        "this command's own gate has passed the edit; by default a registry also refuses an added optional field",
    );
    if own.rendered.schema_type == "JSON" && now.policy.as_deref() != Some("LENIENT") {
        error = error.help(
            "on Confluent 8.0.3, 8.1.1 or later, run again with `--compatibility lenient`, \
             which sets {\"compatibilityPolicy\": \"LENIENT\"} on the subject and keeps its level",
        );
    }
    error.help("on any registry, run again with `--compatibility none`, which sets {\"compatibility\": \"NONE\"} on the subject")
}

/// Gives what it has changed, if anything.
fn set_compatibility(client: &Client, subject: &str, asked: &str) -> Result<Option<String>, Failure> {
    let before = client.compatibility(subject).map_err(failed)?;
    let wanted = match asked {
        LENIENT => Compatibility { policy: Some(asked.to_uppercase()), ..before.clone() },
        _ => Compatibility { level: Some(asked.to_uppercase()), ..before.clone() },
    };
    let is_wanted =
        |own: &Compatibility| if asked == LENIENT { own.policy == wanted.policy } else { own.level == wanted.level };
    if is_wanted(&before) {
        return Ok(None);
    }
    // Karapace answers 200 to a policy, and drops it.
    if !is_wanted(
        &client.set_compatibility(subject, &wanted).and_then(|()| client.compatibility(subject)).map_err(failed)?,
    ) {
        let error =
            Diagnostic::error(format!("the registry did not keep the compatibility `{asked}` on {}", code(subject)));
        return Err(error
            .help("only Confluent 8.0.3, 8.1.1 and later have `lenient`; elsewhere use `--compatibility none`")
            .into());
    }
    let was = client.quoted(before.level.as_deref().unwrap_or_default());
    Ok(Some(format!("{}: the compatibility is now `{asked}`, and was {was}\n", subject.replace(char::is_control, " "))))
}

fn send(session: &Session, pending: &[Step<'_>], asked: Option<&str>, unchanged: usize) -> Result<Verdict, Failure> {
    let (client, bar) = (&session.client, session.bar("registering", pending.len()));
    for (done, step) in bar.wrap_iter(pending.iter().enumerate()) {
        let Step { own, subject } = step;
        let stop = || {
            let rest: String = pending[done..].iter().map(|step| step.line("is not registered")).collect();
            bar.finish_and_clear();
            output::print(&format!(
                "{rest}{done} of {} registered; run the command again for the rest\n",
                pending.len()
            ))
        };
        match asked.map_or(Ok(None), |asked| set_compatibility(client, subject, asked)) {
            Ok(change) => bar.suspend(|| output::print(&change.unwrap_or_default()))?,
            Err(error) => return stop().and(Err(error)),
        }
        let register = |schema: Option<Submission>| schema.map(|schema| client.register(subject, &schema)).transpose();
        match submission(client, &own.rendered, true).and_then(register) {
            Ok(Some(id)) => bar.suspend(|| output::print(&step.line(&format!("is registered, with id {id}"))))?,
            Ok(None) => {
                return stop().and(Err(failure("the registry does not find a reference that it has just registered")));
            }
            Err(error) if error.kind() == ErrorKind::Incompatible => {
                stop()?;
                output::report(&refused(client, own, subject, &error.to_string()).into());
                return Ok(Verdict::Findings);
            }
            Err(error) => return stop().and(Err(failed(error))),
        }
    }
    output::print(&format!("{} registered, {unchanged} unchanged\n", pending.len())).map(|()| Verdict::Fine)
}
