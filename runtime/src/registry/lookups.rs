//! One request for all the callers that want an id, whether they block or await.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use super::error::{Error, ErrorKind};
use crate::wire::SchemaId;

/// How long an outcome is cached, so that a retry loop or a topic full of unknown ids does not flood the registry.
const FAILURE_TTL: Duration = Duration::from_secs(1);
const ABSENCE_TTL: Duration = Duration::from_secs(30);

/// Whether the registry has the id.
pub type Outcome = Result<bool, Error>;

#[derive(Default)]
pub struct Lookups(Mutex<HashMap<SchemaId, Arc<Lookup>>>);

#[derive(Default)]
pub struct Lookup {
    outcome: OnceLock<(Outcome, Instant)>,
    wakers: Mutex<Vec<Waker>>,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Lookups {
    /// Joins the lookup of an id, or else starts `fetch` on a thread, where it holds up no async runtime.
    pub fn join(&self, id: SchemaId, fetch: impl FnOnce() -> Outcome + Send + 'static) -> Arc<Lookup> {
        let mut all = locked(&self.0);
        if let Some(lookup) = all.get(&id).filter(|lookup| lookup.is_fresh()) {
            return lookup.clone();
        }
        if all.len() == all.capacity() {
            all.retain(|_, lookup| lookup.is_fresh());
        }
        let lookup = Arc::new(Lookup::default());
        all.insert(id, lookup.clone());
        let own = lookup.clone();
        if let Err(cause) = std::thread::Builder::new().name("schema-lookup".into()).spawn(move || own.finish(fetch()))
        {
            lookup.finish(Err(Error::new(ErrorKind::Unreachable, format!("cannot start a thread: {cause}"))));
        }
        lookup
    }
}

impl Lookup {
    fn is_fresh(&self) -> bool {
        let lifetime = |outcome: &Outcome| if outcome.is_ok() { ABSENCE_TTL } else { FAILURE_TTL };
        self.outcome.get().is_none_or(|(outcome, when)| when.elapsed() < lifetime(outcome))
    }

    fn finish(&self, outcome: Outcome) {
        self.outcome.get_or_init(|| (outcome, Instant::now()));
        let wakers = std::mem::take(&mut *locked(&self.wakers));
        wakers.into_iter().for_each(Waker::wake);
    }

    pub fn wait(&self) -> Outcome {
        self.outcome.wait().0.clone()
    }

    pub async fn finished(&self) -> Outcome {
        std::future::poll_fn(|context| {
            // The lock is held while the outcome is read, so `finish` cannot miss this waker.
            let mut wakers = locked(&self.wakers);
            if let Some((outcome, _)) = self.outcome.get() {
                return Poll::Ready(outcome.clone());
            }
            if !wakers.iter().any(|known| known.will_wake(context.waker())) {
                wakers.push(context.waker().clone());
            }
            Poll::Pending
        })
        .await
    }
}
