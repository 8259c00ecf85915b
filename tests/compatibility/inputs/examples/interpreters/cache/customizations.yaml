# A workload with one kind of Pod, whose count is called `shards`.
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata:
  name: cache
spec:
  target:
    apiVersion: data.example.com/v1
    kind: Cache
  customizations:
    replicaResource:
      luaScript: |
        local kube = require("kube")

        function GetReplicas(cache)
          -- The operator gives each shard 256Mi more than it may fill.
          local memory = kube.resourceAdd(cache.spec.capacity, "256Mi")
          return cache.spec.shards or 1, {resourceRequest = {cpu = cache.spec.cpu, memory = memory}}
        end
    replicaRevision:
      luaScript: |
        function ReviseReplica(cache, shards)
          cache.spec.shards = shards
          return cache
        end
    retention:
      luaScript: |
        -- An autoscaler owns the count, so applying a manifest must not reset it.
        function Retain(desired, observed)
          if desired.spec.autoscale then
            desired.spec.shards = observed.spec.shards
          end
          return desired
        end
    healthInterpretation:
      luaScript: |
        function InterpretHealth(cache)
          local ready = cache.status and cache.status.readyShards or 0
          return ready >= (cache.spec.shards or 1)
        end
    statusReflection:
      luaScript: |
        function ReflectStatus(cache)
          return {readyShards = cache.status and cache.status.readyShards}
        end
    statusAggregation:
      luaScript: |
        function AggregateStatus(cache, items)
          local ready = 0
          for _, item in ipairs(items or {}) do
            ready = ready + (item.status and item.status.readyShards or 0)
          end
          cache.status = {readyShards = ready, updated = os.date("!%Y-%m-%dT%H:%M:%SZ")}
          return cache
        end
