apiVersion: data.example.com/v1
kind: Cache
metadata:
  name: sessions
  namespace: shop
spec:
  shards: 3
  capacity: 2Gi
  cpu: 500m
status:
  readyShards: 2
