apiVersion: v1
kind: Namespace
metadata: {name: research, labels: {tier: gold}}
---
apiVersion: v1
kind: Namespace
metadata: {name: attestation}
---
apiVersion: v1
kind: Namespace
metadata: {name: by-class}
---
apiVersion: v1
kind: Namespace
metadata: {name: by-claim}
---
# A MIG slice.
apiVersion: v1
kind: Pod
metadata: {name: slice, namespace: research}
spec:
  containers:
    - name: main
      image: registry.example.com/app
      resources:
        limits: {example.com/gpu-small: 1}
---
# Four GPUs and RDMA.
apiVersion: v1
kind: Pod
metadata: {name: node, namespace: research}
spec:
  containers:
    - name: main
      image: registry.example.com/app
      resources:
        limits: {example.com/gpu-node: 1}
---
# A share of a GPU.
apiVersion: v1
kind: Pod
metadata: {name: shared, namespace: research}
spec:
  containers:
    - name: main
      image: registry.example.com/app
      resources:
        limits: {example.com/gpu-shared: 1}
---
# An enclave that makes its own quotes.
apiVersion: v1
kind: Pod
metadata: {name: enclave, namespace: attestation}
spec:
  containers:
    - name: main
      image: registry.example.com/app
      resources:
        limits: {example.com/sgx-memory: 1Mi, example.com/sgx-provision: 1}
---
# One manifest, served by a device plugin,
apiVersion: v1
kind: Pod
metadata: {name: plugin, namespace: research}
spec:
  containers:
    - name: main
      image: registry.example.com/app
      resources:
        limits: {example.com/accelerator: 2}
---
# by a device class,
apiVersion: v1
kind: Pod
metadata: {name: class, namespace: by-class}
spec:
  containers:
    - name: main
      image: registry.example.com/app
      resources:
        limits: {example.com/accelerator: 2}
---
# and by a claim template.
apiVersion: v1
kind: Pod
metadata: {name: claim, namespace: by-claim}
spec:
  containers:
    - name: main
      image: registry.example.com/app
      resources:
        limits: {example.com/accelerator: 2}
