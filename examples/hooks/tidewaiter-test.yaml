settings: {hooks: {}}
cases:
  - name: the hooks are valid
    input: [Clusterfile, plugins]
    expect: {status: accepted}
  - name: a misspelt phase is refused
    input:
      apiVersion: sealer.io/v1
      kind: Plugin
      metadata: {name: typo}
      spec: {type: SHELL, action: post-instal, data: "true"}
    expect: {status: denied, message: post-install}
