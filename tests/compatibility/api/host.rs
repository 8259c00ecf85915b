//! The released items of `tidewaiter::host`.

use std::fmt::{Debug, Display};

use serde::Serialize;
use tidewaiter::host::{ClusterError, NoCluster, Place, ReadError};
use tidewaiter::{Host, json};

use super::AutoTraits;

implements!(ClusterError: Clone + Debug + Display + Eq + PartialEq + std::error::Error + AutoTraits);

implements!(NoCluster: Clone + Copy + Debug + Default + Host + AutoTraits);

fn no_cluster_literal(now: i64) -> NoCluster {
    NoCluster { now }
}

implements!(Place<'static>: Clone + Copy + Debug + Eq + PartialEq + Serialize + AutoTraits);

fn place_literal<'a>(api_version: &'a str, kind: &'a str, namespace: Option<&'a str>) -> Place<'a> {
    Place { api_version, kind, namespace }
}

fn place_get(
    this: Place<'_>,
    host: &dyn Host,
    name: &str,
    fresh: bool,
) -> Result<Option<json::Document<'static>>, ClusterError> {
    Place::get(this, host, name, fresh)
}

fn place_list(this: Place<'_>, host: &dyn Host) -> Result<json::Document<'static>, ClusterError> {
    Place::list(this, host)
}

fn place_error(this: Place<'_>, cause: impl Into<ReadError>) -> ClusterError {
    Place::error(this, cause)
}

implements!(ReadError: Clone + Debug + Display + Eq + From<json::Error> + PartialEq + std::error::Error + AutoTraits);

fn read_error_variants(this: ReadError) {
    match this {
        ReadError::NotServed => {}
        ReadError::NotGranted => {}
        ReadError::Forbidden => {}
        ReadError::Malformed(value) => {
            let _: json::Error = value;
        }
        ReadError::Other(value) => {
            let _: String = value;
        }
        _ => {}
    }
}
