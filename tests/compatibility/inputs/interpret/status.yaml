{clusterName: east, status: {readyShards: 2}}
---
{clusterName: west, status: {readyShards: 3}}
