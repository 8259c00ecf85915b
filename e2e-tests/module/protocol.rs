//! What the module exchanges with Kubewarden over waPC.

use std::sync::Arc;

use rstest::rstest;
use serde_json::Value;

use crate::cases::cluster_reads::reads;
use crate::host::{HostCalls, serving};
use crate::runner::{MODULE, no_host_calls};
use crate::support::*;

#[test]
fn speaks_protocol_v1() {
    assert_eq!(MODULE.call("protocol_version", b"", no_host_calls()).unwrap(), r#""v1""#);
}

/// Kubewarden reports a failed read as text only, so the module must recognise each text.
#[rstest]
#[case::not_granted(
    Err("Policy has not been granted access to Kubernetes resources"),
    "contextAwareResources"
)]
#[case::rbac(Err("ApiError: things is forbidden: User cannot get resource"), "RBAC")]
#[case::no_group(Err("error finding resource a/v1 / B: 404 page not found"), "CustomResourceDefinition")]
#[case::not_text(Ok(&b"\xff"[..]), "UTF-8")]
fn a_failed_host_call_is_explained(#[case] answer: Result<&'static [u8], &'static str>, #[case] why: &str) {
    for (request, settings, kind) in reads() {
        let empty_cluster = serving(Arc::new(Cluster::default()));
        let host_calls: HostCalls = Arc::new(move |namespace, operation, payload| {
            if serde_json::from_slice::<Value>(payload).unwrap()["kind"] == kind {
                answer.map(Vec::from).map_err(String::from)
            } else {
                empty_cluster(namespace, operation, payload)
            }
        });
        let text = MODULE.call("validate", &payload(&request, &settings), host_calls).unwrap();
        Response::new(text, Vec::new()).is_denied(500, why).is_denied(500, kind);
    }
}
