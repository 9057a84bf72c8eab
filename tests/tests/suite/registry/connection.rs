//! The URL, credentials, redirects and retries. `.ci/check_registry.py` has TLS.

use super::*;

const SECRET: &str = "s3cret-w0rd";
/// `ada:` and that.
const BASIC: &str = "YWRhOnMzY3JldC13MHJk";

fn push(registry: &TestRegistry, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
    let folder = folder_with(&order("1.0", json!({})));
    let mut command = folder.command();
    command.env("CONTRACTS_REGISTRY_URL", &registry.url).args(["registry", "push"]).args(arguments);
    let ran =
        Ran::of(command.envs(variables.iter().map(|(name, value)| (format!("CONTRACTS_REGISTRY_{name}"), value))));
    assert!(![SECRET, BASIC].iter().any(|secret| format!("{ran:?}").contains(secret)), "{ran:?}");
    ran
}

#[test]
fn credentials_come_from_the_environment_and_are_never_shown() {
    let registry = TestRegistry::start(Server::Confluent);
    let (basic, bearer) = ([("USER", "ada"), ("PASSWORD", SECRET)], [("TOKEN", SECRET)]);
    registry.state().authorization = Some(format!("Basic {BASIC}"));
    push(&registry, &[], &[]).exits(2).says("401").says("CONTRACTS_REGISTRY_TOKEN");
    push(&registry, &bearer, &[]).exits(2).says("Bearer ***");
    push(&registry, &basic, &[]).exits(0);
    registry.state().authorization = Some(format!("Bearer {SECRET}"));
    push(&registry, &basic, &[]).exits(2).says("Basic ***");
    push(&registry, &[("TOKEN", &format!("{SECRET}\n"))], &[]).exits(0);
    push(&registry, &[("TOKEN", &format!("{SECRET}\nx"))], &[]).exits(2).says("a header cannot hold");
    push(&registry, &basic[1..], &[]).exits(2).says("set either");
    let in_url = registry.url.replace("//", &format!("//ada:{SECRET}@"));
    push(&registry, &[], &["--url", &in_url]).exits(2).says("no credentials");

    let folder = folder_with(&order("1.0", json!({})));
    folder.write("contracts.toml", format!("[registry]\npassword = '{SECRET}'"));
    assert!(!run(&folder, &registry, "registry push").exits(2).says("no credentials").stderr.contains(SECRET));
}

#[test]
fn a_redirect_is_followed_only_within_the_registry() {
    let [registry, elsewhere] = [Server::Confluent; 2].map(TestRegistry::start);
    registry.state().authorization = Some(format!("Bearer {SECRET}"));
    registry.fail("GET /subjects?", 1, 307, Some("Location: /subjects"));
    push(&registry, &[("TOKEN", SECRET)], &["--dry-run"]).exits(0);
    assert!(registry.state().requests.contains(&"GET /subjects".to_owned()));
    registry.fail("GET", 1, 307, Some(&format!("Location: {}/subjects", elsewhere.url)));
    push(&registry, &[("TOKEN", SECRET)], &[]).exits(2).says(&format!("redirects to {}", elsewhere.url));
    assert_eq!(elsewhere.state().requests, [""; 0]);
    registry.fail("GET", 99, 302, Some("Location: /subjects"));
    push(&registry, &[("TOKEN", SECRET)], &[]).exits(2).says("redirects too often");
}

#[test]
fn retries_are_bounded_and_wait_as_long_as_they_are_asked() {
    let registry = TestRegistry::start(Server::Confluent);
    registry.fail("POST", 1, 429, Some("Retry-After: 1"));
    registry.fail("POST", 1, 500, None);
    let start = std::time::Instant::now();
    push(&registry, &[], &[]).exits(0).says("429").says("trying again");
    assert!(start.elapsed().as_secs() >= 1);
    for (status, attempts) in [(503, 4), (403, 1)] {
        registry.writes();
        registry.fail("GET", attempts, status, Some("Retry-After: 0"));
        push(&registry, &[], &[]).exits(2).says(&status.to_string());
        assert_eq!(registry.state().requests.len(), attempts);
    }
}

#[test]
fn a_wrong_or_missing_url_is_no_empty_registry() {
    let (folder, registry) = (folder_with(&order("1.0", json!({}))), TestRegistry::start(Server::Confluent));
    folder.contracts("registry push").exits(2).says("nothing names a schema registry");
    folder.contracts("registry push --url example").exits(2).says("http(s)://HOST");
    folder.contracts(&format!("check --against {}/wrong", registry.url)).exits(2).says("404");
    // The flag wins over the environment, and that over the file.
    folder.write("contracts.toml", format!("[registry]\nurl = '{}/wrong'", registry.url));
    run(&folder, &registry, "registry push").exits(0);
    run(&folder, &registry, &format!("registry push --url {}/wrong", registry.url)).exits(2);
}
