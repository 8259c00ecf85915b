# Reviewed in the right place: admitted.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.platform.example.com
  annotations:
    api-approved.kubernetes.io: https://git.example.com/api-reviews/pull/42
spec:
  group: platform.example.com
  names: {kind: Database, plural: databases}
  scope: Namespaced
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
# A look-alike of the right place: refused.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.platform.example.com
  annotations:
    api-approved.kubernetes.io: https://git.example.com/api-reviews-fork/pull/7
spec:
  group: platform.example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
