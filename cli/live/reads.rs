//! The policy's own reads, answered by the live cluster.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};

use tidewaiter::Host;
use tidewaiter::host::{Place, ReadError, View};
use tidewaiter::offline::Problem;

use super::client::{Client, Resource};

/// The cache is emptied at this size. A list comes namespace by namespace, so recent answers are the useful ones.
const MAX_CACHED_BYTES: usize = 4 << 20;

type Answer = Result<Option<String>, ReadError>;

pub struct LiveCluster {
    pub client: Client,
    now: i64,
    /// The answers, and their size.
    cache: Mutex<(HashMap<String, Answer>, usize)>,
    /// Each kind that the policy could not read, with the first cause.
    failures: Mutex<BTreeMap<String, ReadError>>,
}

impl LiveCluster {
    pub fn new(client: Client, now: i64) -> Self {
        Self { client, now, cache: Mutex::default(), failures: Mutex::default() }
    }

    /// Gets an object for the scan's own use, so that a failure is not among [`Self::problems`].
    pub fn find(&self, place: Place<'_>, name: &str) -> Answer {
        self.cached(place, name, |resource| self.client.get(resource, place.namespace, name))
    }

    /// One for each kind that could not be read.
    pub fn problems(&self) -> Vec<Problem> {
        let problem =
            |(kind, cause)| Problem::general(format!("a check needs to read the kind {kind}: {cause}"));
        self.failures.lock().unwrap_or_else(PoisonError::into_inner).iter().map(problem).collect()
    }

    /// A kind that is not served would be missing for the policy server too.
    fn record(&self, place: Place<'_>, error: &ReadError) {
        if !matches!(error, ReadError::NotServed) {
            let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
            failures.entry(place.kind.into()).or_insert_with(|| error.clone());
        }
    }

    fn cached(&self, place: Place<'_>, name: &str, read: impl FnOnce(&Resource) -> Answer) -> Answer {
        let key = [place.api_version, place.kind, place.namespace.unwrap_or_default(), name].join(" ");
        let lock = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = lock().0.get(&key) {
            return answer.clone();
        }
        let answer = self
            .client
            .resource(place.api_version, place.kind)?
            .ok_or(ReadError::NotServed)
            .and_then(|resource| read(&resource));
        let mut cache = lock();
        if cache.1 > MAX_CACHED_BYTES {
            *cache = Default::default();
        }
        cache.1 += 2 * key.len() + answer.iter().flatten().map(String::len).sum::<usize>();
        cache.0.insert(key, answer.clone());
        answer
    }
}

impl Host for LiveCluster {
    fn now(&self) -> i64 {
        self.now
    }

    fn serves(&self, place: Place<'_>) -> bool {
        let resource = self.client.resource(place.api_version, place.kind);
        resource.inspect_err(|error| self.record(place, error)).is_ok_and(|found| found.is_some())
    }

    fn get(&self, place: Place<'_>, name: &str, _: View<'_>) -> Answer {
        self.find(place, name).inspect_err(|error| self.record(place, error))
    }

    fn list(&self, place: Place<'_>, _: View<'_>) -> Result<String, ReadError> {
        let list = self.cached(place, "", |resource| {
            let mut items = Vec::new();
            self.client.list(resource, place.namespace, None, |page| items.extend(page.items))?;
            Ok(serde_json::to_string(&HashMap::from([("items", items)])).ok())
        });
        Ok(list.inspect_err(|error| self.record(place, error))?.unwrap_or_default())
    }
}
