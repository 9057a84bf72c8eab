//! Registering contracts: the gate first, then the registry's own check, and only then any change.

use std::collections::{BTreeMap, BTreeSet};

use event_contracts::registry::internal::{Client, Compatibility, Reference, Registered, Submission};
use event_contracts::registry::{Error, ErrorKind};
use event_contracts::wire::SchemaType;
use event_contracts_codegen::diagnostic::Diagnostic;
use event_contracts_codegen::project::Project;

use super::files::plain_name;
use super::gate;
use super::plan::{Plan, Planned};
use super::rendered::Rendered;
use super::session::{LENIENT, Session, failed};
use crate::findings::{self, Level, code, counted};
use crate::output::{self, Failure, Verdict, failure, one_line};

/// One contract in one subject.
struct Step<'a> {
    own: &'a Planned<'a>,
    subject: &'a str,
}

impl Step<'_> {
    fn line(&self, state: &str) -> String {
        let (routing, subject) = (&self.own.contract.routing, one_line(self.subject));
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
        own.history.iter().any(|entry| entry.subject == subject && entry.is(&own.rendered))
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
            let step = Step { own, subject };
            match existing(client, &plan, &step, has_changes).map_err(failed)? {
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
    // If two majors share a subject, the later one must be registered last.
    pending.sort_by_key(|step| (&step.own.contract.routing.name.value, step.own.contract.routing.major()));

    let Review { mut obstacles, unchecked } = review(session, &plan, &pending, asked.as_deref())?;
    if !obstacles.is_empty() {
        return refuse(obstacles, "nothing was sent\n");
    }
    if is_dry {
        return dry_run(client, &pending, &unchecked, asked.as_deref(), unchanged);
    }
    if let Some(asked) = &asked {
        // A registry judges a schema only by the subject's own setting, so each is set before any schema is sent.
        for Step { subject, .. } in session.bar("setting", pending.len()).wrap_iter(pending.iter()) {
            match set_compatibility(client, subject, asked) {
                Ok(change) => output::print(&change.unwrap_or_default())?,
                Err(error) => return output::print("nothing was registered\n").and(Err(error)),
            }
        }
        obstacles = review(session, &plan, &pending, None)?.obstacles;
        if !obstacles.is_empty() {
            return refuse(obstacles, &format!("nothing was registered; the compatibility stays `{asked}`\n"));
        }
    }
    send(session, &pending, unchanged)
}

/// The version that makes a step needless, if the subject has one. `has_changes` is whether the gate found any.
fn existing(
    client: &Client,
    plan: &Plan<'_>,
    &Step { own, subject }: &Step<'_>,
    has_changes: bool,
) -> Result<Option<Registered>, Error> {
    let find = |schema: Option<Submission>| schema.map_or(Ok(None), |schema| client.find(subject, &schema));
    let mut newest_first = own.history.iter().rev().filter(|entry| entry.subject == subject);
    let newest = newest_first.clone().next();
    let same = newest_first.find(|entry| entry.is(&own.rendered));
    if own.rendered.schema_type == SchemaType::Json {
        // Another tool's schema is left alone as long as it means the same as the contract.
        let equivalent = newest.filter(|entry| entry.contract.is_none() && !has_changes);
        return Ok(same.or(equivalent).map(|entry| entry.registered.clone()));
    }
    let known = match same {
        Some(entry) => Some(entry.registered.clone()),
        None => find(submission(client, &own.rendered)?)?,
    };
    let is_foreign =
        plan.ids_by_subject[subject].len() == 1 && own.history.iter().all(|entry| entry.contract.is_none());
    if own.rendered.as_written.is_some() && (known.is_some() || is_foreign) {
        // The copy as written must be there too. If it is missing, an earlier push was interrupted.
        return Ok(find(as_written(&own.rendered))?.map(|written| known.unwrap_or(written)));
    }
    Ok(known)
}

fn refuse(obstacles: Vec<Diagnostic>, summary: &str) -> Result<Verdict, Failure> {
    obstacles.into_iter().for_each(|obstacle| output::report(&obstacle.into()));
    output::print(summary).map(|()| Verdict::Findings)
}

fn dry_run(
    client: &Client,
    pending: &[Step<'_>],
    unchecked: &BTreeMap<usize, &str>,
    asked: Option<&str>,
    unchanged: usize,
) -> Result<Verdict, Failure> {
    let setting = asked.map(|asked| format!(", with the compatibility `{asked}`")).unwrap_or_default();
    let mut listed = BTreeSet::new();
    for (at, step) in pending.iter().enumerate() {
        for (name, import) in imports(&step.own.rendered) {
            if listed.insert((name, &import.text)) && version_of(client, name, import).map_err(failed)?.is_none() {
                output::print(&import_line(name, "would be registered"))?;
            }
        }
        output::print(&step.line(&match unchecked.get(&at) {
            Some(cause) => {
                format!("would be sent{setting}, and may be refused: {cause}")
            }
            None => format!("would be registered{setting}"),
        }))?;
    }
    let doubt = if unchecked.is_empty() { String::new() } else { format!(" ({} not checked)", unchecked.len()) };
    output::print(&format!("{} to register{doubt}, {unchanged} unchanged; nothing was sent\n", pending.len()))
        .map(|()| Verdict::Fine)
}

/// All that a schema imports, each after its own imports.
fn imports(rendered: &Rendered) -> Vec<(&str, &Rendered)> {
    let each = rendered.references.iter();
    each.flat_map(|(name, import)| imports(import).into_iter().chain([(name.as_str(), import)])).collect()
}

fn import_line(subject: &str, state: &str) -> String {
    format!("{}: the import {state}\n", one_line(subject))
}

fn version_of(client: &Client, subject: &str, rendered: &Rendered) -> Result<Option<u32>, Error> {
    let Some(schema) = submission(client, rendered)? else { return Ok(None) };
    Ok(client.find(subject, &schema)?.map(|found| found.version))
}

/// A schema with the versions of its references, or `None` if one is not there.
fn submission(client: &Client, rendered: &Rendered) -> Result<Option<Submission>, Error> {
    let mut references = Vec::new();
    for (name, target) in &rendered.references {
        let Some(version) = version_of(client, name, target)? else { return Ok(None) };
        references.push(Reference { name: name.clone(), subject: name.clone(), version });
    }
    Ok(Some(Submission { schema_type: rendered.schema_type, text: rendered.text.clone(), references }))
}

fn as_written(rendered: &Rendered) -> Option<Submission> {
    let text = rendered.as_written.clone()?;
    Some(Submission { schema_type: rendered.schema_type, text, references: Vec::new() })
}

/// What the registry says of the pending steps, before anything is changed.
struct Review {
    obstacles: Vec<Diagnostic>,
    /// The position of each step that it cannot judge yet, with the reason.
    unchecked: BTreeMap<usize, &'static str>,
}

fn review(session: &Session, plan: &Plan<'_>, pending: &[Step<'_>], asked: Option<&str>) -> Result<Review, Failure> {
    let (client, mut seen) = (&session.client, BTreeSet::new());
    let (mut obstacles, mut unchecked) = (clashing_messages(plan), BTreeMap::new());
    obstacles.extend(pending.iter().filter_map(unnamed_union));
    for (at, Step { own, subject }) in session.bar("checking", pending.len()).wrap_iter(pending.iter().enumerate()) {
        let contract_ids = &plan.ids_by_subject[*subject];
        let is_new = own.history.iter().all(|entry| entry.subject != *subject);
        if asked == Some("none") || (contract_ids.len() == 1 && is_new && asked != Some(LENIENT)) {
            continue;
        }
        let now = client.compatibility(subject).map_err(failed)?;
        let level = asked.filter(|asked| *asked != LENIENT).or(now.level.as_deref()).unwrap_or_default().to_lowercase();
        if contract_ids.len() > 1 && level != "none" {
            obstacles
                .extend(seen.insert(subject).then(|| shared_subject(subject, contract_ids, own.rendered.schema_type)));
        } else if asked.is_some_and(|asked| !is_set(&now, asked)) {
            unchecked.insert(at, "the registry cannot check it until that is set");
        } else if contract_ids.len() == 1 && !is_new && level != "none" {
            let Some(schema) = submission(client, &own.rendered).map_err(failed)? else {
                unchecked.insert(at, "the registry cannot check it until its imports are registered");
                continue;
            };
            let objections = client.objections(subject, &schema).map_err(failed)?;
            obstacles.extend(objections.map(|cause| refused(client, own, subject, &cause)));
            let has_older = own.history.iter().filter(|entry| entry.subject == *subject).count() > 1;
            unchecked.extend(
                (has_older && level.ends_with("transitive"))
                    .then_some((at, "it is checked only against the latest version")),
            );
        }
    }
    Ok(Review { obstacles, unchecked })
}

/// Some registries drop the comment that names a Protobuf contract, and readers then go by the message's full name.
fn clashing_messages(plan: &Plan<'_>) -> Vec<Diagnostic> {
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

/// An Avro union has no place for `x-event`, so only its subject can say which contract it is.
fn unnamed_union(Step { own, subject }: &Step<'_>) -> Option<Diagnostic> {
    own.contract.encoding.avro.as_ref().filter(|avro| !avro.bundle.is_object())?;
    let (name, major) = plain_name(subject.strip_suffix("-value").unwrap_or(subject));
    let (id, pulled) = (&own.contract.routing.id, format!("{name}.v{}", major.unwrap_or(1)));
    let error =
        format!("{} is not a record, so it cannot name itself, and would be pulled as {}", code(id), code(&pulled));
    let help = format!("wrap its type in a record, or give it a subject called {}", code(id));
    (*id != pulled).then(|| Diagnostic::error(error).help(help))
}

fn shared_subject(subject: &str, contract_ids: &BTreeSet<String>, schema_type: SchemaType) -> Diagnostic {
    let names = match schema_type {
        SchemaType::Avro => "record names",
        SchemaType::Protobuf => "message names",
        _ => "titles",
    };
    let ids = Vec::from_iter(contract_ids.iter().map(code)).join(", ");
    Diagnostic::error(format!(
        "{ids} share the subject {}, where each would have to be a version of the other",
        code(subject)
    ))
    .help(format!(
        "give each its own subject, with `--strategy topic-record` or `--strategy record` and {names} that differ"
    ))
    .help("or let them share it, with `--compatibility none`; this command's own gate still holds for each")
}

fn refused(client: &Client, own: &Planned<'_>, subject: &str, cause: &str) -> Diagnostic {
    let (routing, now) = (&own.contract.routing, client.compatibility(subject).unwrap_or_default());
    let level =
        now.level.as_ref().map(|level| format!(", whose level is {}", client.quoted(level))).unwrap_or_default();
    let what = format!("{} {} in {}{level}", routing.name.value, routing.version.value, code(subject));
    let mut error = Diagnostic::error(format!("the registry refuses {what}: {cause}"))
        .help("this command's own gate has passed the edit, but the registry has rules of its own");
    let is_forward = now.level.as_ref().is_some_and(|level| level.starts_with("FORWARD"));
    if own.rendered.schema_type == SchemaType::Json && !is_forward && now.policy.as_deref() != Some("LENIENT") {
        error = error.help(
            "to add an optional field on Confluent 8.0.3, 8.1.1 or later, run again with `--compatibility lenient`, \
             which sets {\"compatibilityPolicy\": \"LENIENT\"} on the subject and keeps its level",
        );
    }
    error.help("on any registry, run again with `--compatibility none`, which sets {\"compatibility\": \"NONE\"} on the subject")
}

fn is_set(now: &Compatibility, asked: &str) -> bool {
    let own = if asked == LENIENT { &now.policy } else { &now.level };
    own.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(asked))
}

/// Gives what it has changed, if anything.
fn set_compatibility(client: &Client, subject: &str, asked: &str) -> Result<Option<String>, Failure> {
    let before = client.compatibility(subject).map_err(failed)?;
    let wanted = match asked {
        LENIENT => Compatibility { policy: Some(asked.to_uppercase()), ..before.clone() },
        _ => Compatibility { level: Some(asked.to_uppercase()), ..before.clone() },
    };
    let is_wanted = |own: &Compatibility| is_set(own, asked);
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
    Ok(Some(format!("{}: the compatibility is now `{asked}`, and was {was}\n", one_line(subject))))
}

/// Gives the id, or `None` if the registry does not find an import. `lines` gets one for each import that is new.
fn register(client: &Client, Step { own, subject }: &Step<'_>, lines: &mut String) -> Result<Option<u64>, Error> {
    for (name, import) in imports(&own.rendered) {
        let Some(schema) = submission(client, import)? else { return Ok(None) };
        if client.find(name, &schema)?.is_none() {
            *lines += &import_line(name, &format!("is registered, with id {}", client.register(name, &schema)?));
        }
    }
    let Some(schema) = submission(client, &own.rendered)? else { return Ok(None) };
    let id = client.register(subject, &schema)?;
    as_written(&own.rendered).map(|schema| client.register(subject, &schema)).transpose()?;
    Ok(Some(id))
}

fn send(session: &Session, pending: &[Step<'_>], unchanged: usize) -> Result<Verdict, Failure> {
    let (client, bar) = (&session.client, session.bar("registering", pending.len()));
    for (done, step) in bar.wrap_iter(pending.iter().enumerate()) {
        let stop = |is_passing: bool| {
            let rest: String = pending[done..].iter().map(|step| step.line("is not registered")).collect();
            let advice = if is_passing { "; run the command again for the rest" } else { "" };
            bar.finish_and_clear();
            output::print(&format!("{rest}{done} of {} registered{advice}\n", pending.len()))
        };
        let mut lines = String::new();
        let outcome = register(client, step, &mut lines);
        bar.suspend(|| output::print(&lines))?;
        match outcome {
            Ok(Some(id)) => bar.suspend(|| output::print(&step.line(&format!("is registered, with id {id}"))))?,
            Ok(None) => {
                return stop(false)
                    .and(Err(failure("the registry does not find a reference that it has just registered")));
            }
            Err(error) if error.kind() == ErrorKind::Incompatible => {
                stop(false)?;
                output::report(&refused(client, step.own, step.subject, &error.to_string()).into());
                return Ok(Verdict::Findings);
            }
            Err(error) => return stop(error.kind() == ErrorKind::Unreachable).and(Err(failed(error))),
        }
    }
    output::print(&format!("{} registered, {unchanged} unchanged\n", pending.len())).map(|()| Verdict::Fine)
}
