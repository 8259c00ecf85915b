settings: settings.yaml
cases:
  - name: a crashed Pod is kept
    input: pods.yaml
    operation: delete
    user: developer
    expect: {status: denied, rule: podRules/keep-crashed}
  - name: the SRE group may delete it
    input: pods.yaml
    operation: delete
    user: on-call
    groups: [sre]
    expect: {status: accepted}
