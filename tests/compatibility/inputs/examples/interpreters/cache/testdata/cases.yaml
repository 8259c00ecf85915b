name: each shard needs its capacity and the operator's margin
operation: InterpretReplica
desiredObj:
  apiVersion: data.example.com/v1
  kind: Cache
  spec: {shards: 3, capacity: 2Gi, cpu: 500m}
output:
  replica: 3
  requires:
    resourceRequest: {cpu: "0.5", memory: 2304Mi}
---
name: only the count changes
operation: ReviseReplica
inputReplicas: 2
desiredObj:
  apiVersion: data.example.com/v1
  kind: Cache
  spec: {shards: 9, tls: {}, peers: []}
output:
  revised:
    apiVersion: data.example.com/v1
    kind: Cache
    spec: {shards: 2, tls: {}, peers: []}
---
name: an autoscaled cache keeps its count
operation: Retain
desiredObj:
  apiVersion: data.example.com/v1
  kind: Cache
  spec: {autoscale: true, shards: 1, capacity: 4Gi}
observedObj:
  apiVersion: data.example.com/v1
  kind: Cache
  spec: {autoscale: true, shards: 6, capacity: 2Gi}
output:
  retained:
    apiVersion: data.example.com/v1
    kind: Cache
    spec: {autoscale: true, shards: 6, capacity: 4Gi}
---
name: a missing shard is unhealthy
operation: InterpretHealth
observedObj:
  apiVersion: data.example.com/v1
  kind: Cache
  spec: {shards: 3}
  status: {readyShards: 2}
output:
  healthy: false
---
name: only the ready shards are reported
operation: InterpretStatus
observedObj:
  apiVersion: data.example.com/v1
  kind: Cache
  status: {readyShards: 2, hits: 90210}
output:
  status: {readyShards: 2}
---
name: ready shards add up across clusters
operation: AggregateStatus
desiredObj:
  apiVersion: data.example.com/v1
  kind: Cache
statusItems:
  - {clusterName: east, status: {readyShards: 2}}
  - {clusterName: west, status: {readyShards: 3}}
  - {clusterName: north}
output:
  aggregatedStatus:
    apiVersion: data.example.com/v1
    kind: Cache
    status: {readyShards: 5, updated: "{{EXCLUDE}}"}
