apiVersion: data.example.com/v1
kind: Cache
metadata: {name: sessions}
spec: {autoscale: true, shards: 1}
