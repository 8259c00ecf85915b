//! What the policy adds to the API server's own check.

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::*;

const REVIEW: &str = "https://github.com/kubernetes/kubernetes/pull/1";

fn judge(old: Option<&str>, new: &str, settings: Value) -> Response {
    let new = crd("a.k8s.io", &json!(new));
    let request = old.map_or_else(|| create(&new), |old| update(&crd("a.k8s.io", &json!(old)), &new));
    validate(&request, &json!({"crdApproval": settings}))
}

#[rstest]
#[case("https://github.com/kubernetes", true)]
#[case("https://GitHub.com/kubernetes/kubernetes/pull/1#issuecomment-2", true)]
#[case("https://github.com/kubernetes/a?b=../c", true)]
#[case("http://github.com/kubernetes/a", false)]
#[case("https://github.com:8443/kubernetes/a", false)]
#[case("https://github.com@example.com/kubernetes/a", false)]
#[case("https://user@github.com/kubernetes/a", false)]
#[case("https://github.com.example.com/kubernetes/a", false)]
#[case("https://github.com/kubernetes-fork/a", false)]
#[case("https://github.com/kubernetes/../other", false)]
#[case("https://github.com/kubernetes/%2e%2E/other", false)]
#[case("https://github.com/kubernetes/.%2e#/x", false)]
#[case("https://github.com/kubernetes/..%2fother", false)]
#[case("https://github.com/kubernetes/a\\..\\..\\other", false)]
#[case("https://github.com/kubernetes/a https://example.com", false)]
#[case("https://github.com?/kubernetes/a", false)]
fn url_prefixes(#[case] url: &str, #[case] allowed: bool, #[values("", "/")] end: &str) {
    let response =
        judge(None, url, json!({"approvalUrlPrefixes": [format!("https://github.com/kubernetes{end}")]}));
    assert_eq!(response.accepted(), allowed, "{}", response.text);
}

#[test]
fn an_old_url_may_stay_but_a_new_one_is_judged() {
    let settings = json!({"approvalUrlPrefixes": ["https://github.com/kubernetes"]});
    judge(Some("https://example.com/1"), "https://example.com/1", settings.clone()).warns("does not count");
    judge(Some("https://example.com/1"), "https://example.com/2", settings.clone())
        .is_denied(403, "does not count");
    judge(Some(REVIEW), "https://example.com/2", settings).is_denied(403, "does not count");
}

#[test]
fn unapproved() {
    judge(None, "unapproved", json!({})).warns("unapproved");
    assert_eq!(judge(None, "unapproved", json!({"unapproved": "allow"})).passes().warnings(), "");
    judge(None, "unapproved", json!({"unapproved": "deny"})).is_denied(403, "unapproved");
    judge(None, "unapproved", json!({"unapproved": "deny", "mode": "warn"})).warns("unapproved");
    judge(Some(REVIEW), "unapproved", json!({"unapproved": "deny"})).is_denied(403, "unapproved");
    judge(Some("unapproved"), "unapproved, still", json!({"unapproved": "deny"})).passes();
    assert_eq!(
        judge(None, "unapproved", json!({"unapproved": "deny", "unapprovedGroups": ["a.k8s.io"]}))
            .passes()
            .warnings(),
        ""
    );
    judge(None, "unapproved", json!({"unapproved": "deny", "unapprovedGroups": ["k8s.io"]}))
        .is_denied(403, "unapproved");
}

#[rstest]
#[case("example.com", "Missing")]
#[case("a.b.example.com", "Missing")]
#[case("notexample.com", "NotProtected")]
#[case("example.com.org", "NotProtected")]
fn own_groups(#[case] group: &str, #[case] state: &str) {
    let (settings, crd) = (
        json!({"queries": true, "crdApproval": {"protectedGroups": ["example.com"]}}),
        crd(group, &Value::Null),
    );
    assert_eq!(validate(&json!({"query": "crdApproval", "crd": crd}), &settings).answer()["state"], state);
    assert_eq!(validate(&create(&crd), &settings).accepted(), state == "NotProtected");
    let status_write = merged(&update(&crd, &crd), &json!({"subResource": "status"}));
    assert_eq!(validate(&status_write, &settings).json, json!({"accepted": true}));
}
