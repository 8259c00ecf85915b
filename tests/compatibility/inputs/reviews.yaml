apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  operation: UPDATE
  kind: {group: autoscaling, version: v1, kind: Scale}
  resource: {group: apps, version: v1, resource: deployments}
  subResource: scale
  name: scaled
  namespace: ml
  userInfo: {username: alice}
  oldObject: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: scaled, namespace: ml}, spec: {replicas: 2}}
  object: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: scaled, namespace: ml}, spec: {replicas: 4}}
---
apiVersion: admission.k8s.io/v1
kind: AdmissionReview
request:
  operation: UPDATE
  kind: {group: autoscaling, version: v1, kind: Scale}
  resource: {group: apps, version: v1, resource: deployments}
  subResource: scale
  name: scaled
  namespace: ml
  userInfo: {username: alice}
  oldObject: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: scaled, namespace: ml}, spec: {replicas: 2}}
  object: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: scaled, namespace: ml}, spec: {replicas: 5}}
---
operation: CREATE
kind: {group: policy, version: v1, kind: Eviction}
resource: {group: "", version: v1, resource: pods}
subResource: eviction
name: crashed
namespace: shop
userInfo: {username: alice}
object: {apiVersion: policy/v1, kind: Eviction, metadata: {name: crashed, namespace: shop}}
