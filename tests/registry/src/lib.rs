//! A schema registry on loopback for the tests, with the known differences between servers.

mod compatibility;
mod serialized;
mod store;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::{Value, json};
pub use store::Server;
use store::Store;
use tiny_http::{Header, Request, Response};

/// It stops when it is dropped.
pub struct TestRegistry {
    pub url: String,
    http: Arc<tiny_http::Server>,
    state: Arc<Mutex<State>>,
}

pub struct State {
    store: Store,
    /// Each as `METHOD /path?query`.
    pub requests: Vec<String>,
    /// The `Authorization` header that every request must have.
    pub authorization: Option<String>,
    pub faults: Vec<Fault>,
    pub delay: Duration,
}

/// An answer in place of the real one.
pub struct Fault {
    /// A part of `METHOD /path?query`.
    pub request: String,
    pub times: usize,
    pub status: u16,
    /// Such as `Retry-After: 1`.
    pub header: Option<String>,
}

impl TestRegistry {
    pub fn start(server: Server) -> Self {
        let http = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let (requests, authorization, faults, delay) = Default::default();
        let state = Arc::new(Mutex::new(State { store: Store::new(server), requests, authorization, faults, delay }));
        let registry = Self { url: format!("http://{}{}", http.server_addr(), server.base()), http, state };
        let (http, state) = (registry.http.clone(), registry.state.clone());
        std::thread::spawn(move || http.incoming_requests().for_each(|request| serve(request, &state)));
        registry
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Calls the API directly, past the log, the faults and the credentials. It must succeed.
    #[track_caller]
    pub fn call(&self, method: &str, path: &str, body: Value) -> Value {
        self.state().store.answer(method, path, &body).unwrap()
    }

    /// Registers a schema of the type `JSON`, `AVRO` or `PROTOBUF`, and gives its id.
    #[track_caller]
    pub fn register(&self, subject: &str, schema_type: &str, schema: &str, references: Value) -> u32 {
        let subject = percent_encoding::utf8_percent_encode(subject, percent_encoding::NON_ALPHANUMERIC);
        let body = json!({"schemaType": schema_type, "schema": schema, "references": references});
        self.call("POST", &format!("/subjects/{subject}/versions"), body)["id"].as_u64().unwrap() as u32
    }

    /// Answers the next requests that hold `request` with an error.
    pub fn fail(&self, request: &str, times: usize, status: u16, header: Option<&str>) {
        self.state().faults.push(Fault { request: request.into(), times, status, header: header.map(Into::into) });
    }

    /// Cuts every list to this length, unless the server ignores limits.
    pub fn page_at(&self, length: usize) {
        self.state().store.page = length;
    }

    /// Takes the requests so far that could have changed something.
    pub fn writes(&self) -> Vec<String> {
        let is_write =
            |own: &String| own.starts_with("PUT") || (own.starts_with("POST /sub") && own.ends_with("/versions"));
        std::mem::take(&mut self.state().requests).into_iter().filter(is_write).collect()
    }
}

impl Drop for TestRegistry {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

fn serve(mut request: Request, state: &Mutex<State>) {
    let body = serde_json::from_reader(request.as_reader()).unwrap_or(Value::Null);
    let given = request.headers().iter().find(|own| own.field.equiv("authorization")).map(|own| own.value.to_string());
    let mut state = state.lock().unwrap();
    let (method, path) = (request.method().as_str(), request.url().strip_prefix(state.store.server.base()));
    let line = format!("{method} {}", path.unwrap_or(request.url()));
    state.requests.push(line.clone());
    let mut header = None;
    let answer = if let Some(fault) = state.faults.iter_mut().find(|own| own.times > 0 && line.contains(&own.request)) {
        (fault.times, header) = (fault.times - 1, fault.header.clone());
        Err((fault.status.into(), "a planned fault".to_owned()))
    } else if state.authorization.is_some() && state.authorization != given {
        // A careless server repeats what it was sent.
        Err((401, format!("Unauthorized: {}", given.unwrap_or_default())))
    } else {
        state.store.answer(method, path.unwrap_or_default(), &body)
    };
    let delay = state.delay;
    drop(state);
    std::thread::sleep(delay);
    let (status, body) = match answer {
        Ok(body) => (200, body),
        Err((code, message)) => {
            (if code > 999 { code / 100 } else { code }, json!({"error_code": code, "message": message}))
        }
    };
    let headers = ["Content-Type: application/vnd.schemaregistry.v1+json"].into_iter().chain(header.as_deref());
    let response = Response::from_string(body.to_string()).with_status_code(status);
    // A client that has timed out is gone.
    _ = request.respond(headers.map(|text| text.parse::<Header>().unwrap()).fold(response, Response::with_header));
}
