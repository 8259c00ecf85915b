# A workload with several kinds of Pod: each role of a TrainingJob has a count and a Pod template.
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata:
  name: trainingjob
spec:
  target:
    apiVersion: ml.example.com/v1
    kind: TrainingJob
  customizations:
    componentResource:
      luaScript: |
        local kube = require("kube")

        function GetComponents(job)
          local components = {}
          for _, role in ipairs(job.spec.roles or {}) do
            table.insert(components, {
              name = role.name,
              replicas = role.replicas or 1,
              replicaRequirements = kube.accuratePodRequirements(role.template or {}),
            })
          end
          return components
        end
    dependencyInterpretation:
      luaScript: |
        local kube = require("kube")

        function GetDependencies(job)
          local needed = {}
          for _, role in ipairs(job.spec.roles or {}) do
            for _, found in ipairs(kube.getPodDependencies(role.template or {}, job.metadata.namespace) or {}) do
              table.insert(needed, found)
            end
          end
          return needed
        end
    healthInterpretation:
      luaScript: |
        function InterpretHealth(job)
          local phase = job.status and job.status.phase
          return phase == "Running" or phase == "Succeeded"
        end
