//! The released items of `tidewaiter`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};

use tidewaiter::host::{Host as _, Place, ReadError};
use tidewaiter::json::Node;
use tidewaiter::{Code, Finding, Host, MAX_PAYLOAD, Verdict, json};

use super::AutoTraits;

implements!(Code: Clone + Copy + Debug + Eq + Ord + PartialEq + PartialOrd + AutoTraits);

fn code_variants(this: Code) {
    match this {
        Code::Unreadable => {}
        Code::ClusterRead => {}
        Code::Retry => {}
        Code::Forbidden => {}
        _ => {}
    }
}

fn code_status(this: Code) -> u16 {
    Code::status(this)
}

implements!(Finding: Clone + Debug + Display + Eq + Ord + PartialEq + PartialOrd + AutoTraits);

fn finding_public_fields(this: Finding) {
    let _: String = this.rule;
    let _: String = this.field;
    let _: String = this.message;
    let _: Option<Code> = this.denial;
}

/// A host with only the methods that the release requires.
struct MinimalHost;

impl Host for MinimalHost {
    fn now(&self) -> i64 {
        unimplemented!()
    }

    fn get(&self, _: Place<'_>, _: &str, _: bool) -> Result<Option<String>, ReadError> {
        unimplemented!()
    }

    fn list(&self, _: Place<'_>) -> Result<String, ReadError> {
        unimplemented!()
    }
}

/// A host that also has the optional method.
struct FullHost;

impl Host for FullHost {
    fn now(&self) -> i64 {
        unimplemented!()
    }

    fn get(&self, _: Place<'_>, _: &str, _: bool) -> Result<Option<String>, ReadError> {
        unimplemented!()
    }

    fn list(&self, _: Place<'_>) -> Result<String, ReadError> {
        unimplemented!()
    }

    fn log(&self, _: &str) {
        unimplemented!()
    }
}

fn host_now(this: &dyn Host) -> i64 {
    Host::now(this)
}

fn host_get(this: &dyn Host, place: Place<'_>, name: &str, fresh: bool) -> Result<Option<String>, ReadError> {
    Host::get(this, place, name, fresh)
}

fn host_list(this: &dyn Host, place: Place<'_>) -> Result<String, ReadError> {
    Host::list(this, place)
}

fn host_log(this: &dyn Host, message: &str) {
    Host::log(this, message)
}

const _: usize = MAX_PAYLOAD;

implements!(Verdict: Clone + Debug + Default + Eq + PartialEq + AutoTraits);

fn verdict_public_fields(this: Verdict) {
    let _: Vec<Finding> = this.findings;
    let _: Option<String> = this.mutated_object;
    let _: BTreeMap<&'static str, String> = this.audit_annotations;
    let _: Option<String> = this.answer;
}

fn verdict_accepted(this: &Verdict) -> bool {
    Verdict::accepted(this)
}

fn verdict_code(this: &Verdict) -> Option<u16> {
    Verdict::code(this)
}

fn verdict_message(this: &Verdict) -> Option<String> {
    Verdict::message(this)
}

fn verdict_warnings(this: &Verdict) -> Vec<String> {
    Verdict::warnings(this)
}

fn verdict_to_json(this: &Verdict) -> Vec<u8> {
    Verdict::to_json(this)
}

fn evaluate(payload: &[u8], host: &dyn Host) -> Verdict {
    tidewaiter::evaluate(payload, host)
}

fn judge(request: Node<'_>, settings: Node<'_>, host: &dyn Host) -> Verdict {
    tidewaiter::judge(request, settings, host)
}

fn settings_schema() -> serde_json::Value {
    tidewaiter::settings_schema()
}

fn validate_settings(settings: &[u8]) -> Result<(), Vec<json::Error>> {
    tidewaiter::validate_settings(settings)
}
