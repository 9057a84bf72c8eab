//! Requests to one host, with bounded retries.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustls::crypto::CryptoProvider;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Method, Request, Response, Uri};
use ureq::tls::{PemItem, RootCerts, TlsConfig};

use super::config::Config;
use super::error::{Error, ErrorKind};

const MEDIA_TYPE: &str = "application/vnd.schemaregistry.v1+json";
const LARGEST_ANSWER: u64 = 64 << 20;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const MOST_REDIRECTS: usize = 5;
const LONGEST_QUOTE: usize = 1000;

pub struct Http {
    agent: ureq::Agent,
    /// Without a slash at its end.
    pub url: String,
    /// The scheme, the host and the port.
    origin: String,
    headers: HeaderMap,
    secrets: Vec<String>,
    retries: u32,
    /// Is told why a request is about to be repeated.
    pub on_retry: Box<dyn Fn(&Error) + Send + Sync>,
}

impl Http {
    pub fn new(config: &Config) -> Result<Self, Error> {
        let url = config.url.trim().trim_end_matches('/').to_owned();
        // No error quotes the URL before it is known to hold no secret.
        if url.contains(['@', '?', '#']) {
            return Err(misconfigured(
                "the registry's URL must have no credentials and no query: \
                 set CONTRACTS_REGISTRY_USER and CONTRACTS_REGISTRY_PASSWORD, or CONTRACTS_REGISTRY_TOKEN",
            ));
        }
        let origin =
            origin_of(&url).ok_or_else(|| misconfigured("the registry's URL must be http(s)://HOST[:PORT][/PATH]"))?;
        let mut headers = HeaderMap::new();
        for (name, value) in &config.headers {
            let unfit = || misconfigured(&format!("the value for `{name}` has a character that a header cannot hold"));
            let mut value = HeaderValue::try_from(value).map_err(|_| unfit())?;
            value.set_sensitive(true);
            headers.insert(HeaderName::try_from(name).map_err(|_| unfit())?, value);
        }
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(cryptography())
            .root_certs(config.ca_file.as_deref().map_or(Ok(RootCerts::WebPki), authorities)?);
        let agent = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .timeout_global(Some(config.timeout))
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections_per_host(8)
            .accept(format!("{MEDIA_TYPE}, application/json"))
            .user_agent(concat!("event-contracts/", env!("CARGO_PKG_VERSION")));
        let (secrets, on_retry) = (config.secrets.clone(), Box::new(|_: &Error| {}));
        Ok(Self { agent: agent.build().into(), url, origin, headers, secrets, retries: config.retries, on_retry })
    }

    /// Every call of the API can be repeated, since registering a schema twice gives the same id.
    pub fn call<T: DeserializeOwned>(&self, method: &Method, path: &str, body: Option<&Value>) -> Result<T, Error> {
        let (mut url, body) = (format!("{}{path}", self.url), body.map(Value::to_string));
        let (mut retries, mut redirects) = (0, 0);
        loop {
            let fail = |kind, cause: &str| Error::new(kind, format!("{method} {}{path}: {cause}", self.url));
            let (error, asked_pause) = match self.send(method, &url, body.as_deref()) {
                Err(cause) => (fail(kind_of_failure(&cause), &self.quoted(&cause.to_string())), None),
                Ok(answer) if answer.status().is_success() => {
                    let odd = |_| fail(ErrorKind::Refused, "the answer is not that of a schema registry");
                    return serde_json::from_slice(answer.body()).map_err(odd);
                }
                Ok(answer) if answer.status().is_redirection() => {
                    let next = self.redirect(header(&answer, "location").unwrap_or_default(), redirects);
                    (url, redirects) = (next.map_err(|cause| fail(ErrorKind::Config, &cause))?, redirects + 1);
                    continue;
                }
                Ok(answer) => {
                    let (kind, cause) = self.refusal(&answer);
                    (fail(kind, &cause), header(&answer, "retry-after").and_then(|seconds| seconds.parse().ok()))
                }
            };
            if error.kind() != ErrorKind::Unreachable || retries == self.retries {
                return Err(error);
            }
            (self.on_retry)(&error);
            let pause = asked_pause.map_or(FIRST_PAUSE * (1 << retries.min(8)), Duration::from_secs);
            std::thread::sleep(pause.min(LONGEST_PAUSE));
            retries += 1;
        }
    }

    fn send(&self, method: &Method, url: &str, body: Option<&str>) -> Result<Response<Vec<u8>>, ureq::Error> {
        let request = Request::builder().method(method).uri(url);
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let answer = match body {
            Some(body) => self.agent.run(request.header("content-type", MEDIA_TYPE).body(body)?),
            None => self.agent.run(request.body(())?),
        };
        let (head, mut body) = answer?.into_parts();
        Ok(Response::from_parts(head, body.with_config().limit(LARGEST_ANSWER).read_to_vec()?))
    }

    /// Another scheme, host or port is not the registry that the user named, so it is sent nothing at all.
    fn redirect(&self, location: &str, followed: usize) -> Result<String, String> {
        let is_path = location.starts_with('/') && !location.starts_with("//");
        let url = if is_path { format!("{}{location}", self.origin) } else { location.to_owned() };
        match origin_of(&url) {
            Some(origin) if origin != self.origin => Err(format!(
                "it redirects to {}, and only the registry that you name is sent anything",
                self.quoted(&origin)
            )),
            Some(_) if followed < MOST_REDIRECTS && !url.contains('@') => Ok(url),
            _ => Err("it redirects too often, or to no URL that can be used".to_owned()),
        }
    }

    fn refusal(&self, answer: &Response<Vec<u8>>) -> (ErrorKind, String) {
        let (status, body) = (answer.status(), serde_json::from_slice::<Value>(answer.body()).unwrap_or_default());
        let code = body["error_code"].as_u64();
        let kind = match status.as_u16() {
            401 | 403 => ErrorKind::Denied,
            // A plain 404 is a wrong URL, and must not pass for a subject that is new.
            404 if code.is_some_and(|code| code > 404) => ErrorKind::NotFound,
            409 => ErrorKind::Incompatible,
            408 | 429 | 500 | 502.. => ErrorKind::Unreachable,
            _ => ErrorKind::Refused,
        };
        let message = body["message"].as_str().map(|message| format!(": {}", self.quoted(message)));
        let advice = match (kind, status.as_u16(), self.secrets.is_empty()) {
            (ErrorKind::Denied, _, true) => {
                " (set CONTRACTS_REGISTRY_USER and CONTRACTS_REGISTRY_PASSWORD, or CONTRACTS_REGISTRY_TOKEN)"
            }
            (ErrorKind::Refused, 404, _) => " (is this the URL of the Confluent API?)",
            _ => "",
        };
        (kind, format!("{status}{}{advice}", message.unwrap_or_default()))
    }

    /// A server's text, made fit for a terminal or a log.
    pub fn quoted(&self, text: &str) -> String {
        let secrets = self.secrets.iter().filter(|secret| !secret.is_empty());
        let text = secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "***"));
        text.chars().take(LONGEST_QUOTE).map(|c| if c.is_control() { ' ' } else { c }).collect()
    }
}

/// The program's choice, or else ring, which builds in a fraction of the time of rustls's default.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, and a program can install a provider that has")]
fn cryptography() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().cloned().unwrap_or_else(|| Arc::new(rustls::crypto::ring::default_provider()))
}

fn header<'a>(answer: &'a Response<Vec<u8>>, name: &str) -> Option<&'a str> {
    answer.headers().get(name)?.to_str().ok()
}

fn origin_of(url: &str) -> Option<String> {
    let uri: Uri = url.parse().ok()?;
    let (scheme, host) = (uri.scheme_str()?, uri.host().filter(|host| !host.is_empty())?.to_ascii_lowercase());
    let usual_port = [("http", 80), ("https", 443)].into_iter().find(|(own, _)| *own == scheme)?.1;
    Some(format!("{scheme}://{host}:{}", uri.port_u16().unwrap_or(usual_port)))
}

/// A certificate that cannot be verified will be no better in a second.
fn kind_of_failure(cause: &ureq::Error) -> ErrorKind {
    match cause {
        ureq::Error::Io(cause) if cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()) => ErrorKind::Config,
        ureq::Error::Rustls(_) | ureq::Error::Tls(_) | ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
            ErrorKind::Config
        }
        ureq::Error::BodyExceedsLimit(_) => ErrorKind::Refused,
        _ => ErrorKind::Unreachable,
    }
}

fn authorities(path: &Path) -> Result<RootCerts, Error> {
    let unfit =
        |cause: &dyn ToString| misconfigured(&format!("cannot use `{}`: {}", path.display(), cause.to_string()));
    let (pem, mut certificates) = (std::fs::read(path).map_err(|cause| unfit(&cause))?, Vec::new());
    for item in ureq::tls::parse_pem(crate::contract::without_bom(&pem)) {
        if let PemItem::Certificate(certificate) = item.map_err(|cause| unfit(&cause))? {
            certificates.push(certificate);
        }
    }
    if certificates.is_empty() { Err(unfit(&"it holds no PEM certificate")) } else { Ok(certificates.into()) }
}

fn misconfigured(message: &str) -> Error {
    Error::new(ErrorKind::Config, message)
}
