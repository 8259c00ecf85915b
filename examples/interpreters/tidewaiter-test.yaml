settings:
  interpreters: {fromCluster: true}
  workloadRules:
    - {name: memory, kinds: [{apiVersion: data.example.com/v1, kind: Cache}], maxResources: {memory: 6Gi}}
cases:
  - name: the script adds 256Mi to each of three shards of 2Gi, which is over the cap
    input: cache/sessions.yaml
    cluster: cache/customizations.yaml
    expect: {status: denied, rule: workloadRules/memory, message: 6912Mi}
