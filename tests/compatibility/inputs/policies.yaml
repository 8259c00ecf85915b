apiVersion: policies.kubewarden.io/v1
kind: AdmissionPolicy
metadata: {name: devices, namespace: ml}
spec:
  module: registry://registry.example.com/tidewaiter:v0.1.0
  mutating: false
  message: Ask the platform team
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  objectSelector: {matchLabels: {app: train}}
  settings: {deviceAliases: [{name: example.com/gpu, resource: nvidia.com/gpu}]}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata: {name: fpga}
spec:
  module: registry://registry.example.com/tidewaiter:v0.1.0
  mutating: false
  mode: monitor
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  settings: {}
