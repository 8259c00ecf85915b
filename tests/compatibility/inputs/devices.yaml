apiVersion: v1
kind: Pod
metadata: {name: gpu, namespace: ml, labels: {app: train}}
spec: {containers: [{name: app, resources: {limits: {example.com/gpu: 2}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: gpu-elsewhere, namespace: shop}
spec: {containers: [{name: app, resources: {limits: {example.com/gpu: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: regions, namespace: ml}
spec: {containers: [{name: app, resources: {limits: {fpga.intel.com/zip: 2}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: too-many-regions, namespace: ml}
spec: {containers: [{name: app, resources: {limits: {fpga.intel.com/zip: 3}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: af, namespace: ml}
spec: {containers: [{name: app, resources: {limits: {fpga.intel.com/fixed: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: from-cluster, namespace: ml}
spec: {containers: [{name: app, resources: {limits: {fpga.intel.com/board: 1}}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: unknown, namespace: ml}
spec: {containers: [{name: app, resources: {limits: {fpga.intel.com/nothing: 1}}}]}
---
apiVersion: fpga.intel.com/v2
kind: FpgaRegion
metadata: {name: bad-id, namespace: shop}
spec: {interfaceId: xyz}
