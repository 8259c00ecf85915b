interpreters:
  customizations:
    - apiVersion: config.karmada.io/v1alpha1
      kind: ResourceInterpreterCustomization
      metadata:
        name: training-run
      spec:
        target: {apiVersion: example.com/v1, kind: TrainingRun}
        customizations:
          replicaResource:
            luaScript: |
              function GetReplicas(run)
                local request = {["nvidia.com/gpu"] = run.spec.gpusPerWorker}
                return run.spec.workers, {resourceRequest = request}
              end
workloadRules:
  - name: gpu-budget
    maxResources:
      nvidia.com/gpu: "8"
  - name: replica-cap
    kinds: [{apiVersion: apps/v1, kind: Deployment}]
    maxReplicas: 20
    overMaxReplicas: clamp
