settings: settings.yaml
cases:
  - name: every recipe is translated
    input: pods.yaml
    expect: {status: changed}
  - name: a whole node is for gold teams only
    input:
      apiVersion: v1
      kind: Pod
      metadata: {name: node, namespace: basic}
      spec:
        containers: [{name: main, resources: {limits: {example.com/gpu-node: 1}}}]
    cluster: {apiVersion: v1, kind: Namespace, metadata: {name: basic}}
    expect: {status: denied, message: not available in namespace basic}
