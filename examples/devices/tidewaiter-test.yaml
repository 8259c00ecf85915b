settings: settings.yaml
cases:
  - name: a GPU alias becomes the real resource and its node selector
    input:
      apiVersion: v1
      kind: Pod
      metadata: {name: notebook}
      spec:
        containers: [{name: app, resources: {limits: {example.com/gpu-small: 1}}}]
    expect:
      object:
        apiVersion: v1
        kind: Pod
        metadata: {name: notebook}
        spec:
          nodeSelector: {example.com/gpu: a100}
          containers:
            - name: app
              resources:
                limits: {nvidia.com/mig-1g.5gb: "1"}
                requests: {nvidia.com/mig-1g.5gb: "1"}
  - name: an FPGA function is translated
    input: pod.yaml
    expect: {status: changed}
  - name: a misspelt alias is refused in the Deployment
    input: typo.yaml
    expect: {status: denied, message: fpga.intel.com/compression}
