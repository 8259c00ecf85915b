replicaCount: 2
---
apiVersion: v1
kind: List
metadata: {}
items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}]
