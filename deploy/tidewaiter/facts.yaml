# Written by `make generate` from the parts and the table of kinds. Do not edit.
autoscalers:
  autoscaling/v2 HorizontalPodAutoscaler:
    resource: "autoscaling/horizontalpodautoscalers"
    source: "native"
    workload: false
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["autoscaling"],"apiVersions":["v2","v1"],"resources":["horizontalpodautoscalers"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"autoscaling/v2 HorizontalPodAutoscaler","audit":{"apiGroups":["autoscaling"],"apiVersions":["v2"],"resources":["horizontalpodautoscalers"],"operations":["CREATE","UPDATE"]}}
      - {"name":"autoscaling/v1 HorizontalPodAutoscaler","audit":{"apiGroups":["autoscaling"],"apiVersions":["v1"],"resources":["horizontalpodautoscalers"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads: {}
  keda.sh/v1alpha1 ScaledObject:
    resource: "keda.sh/scaledobjects"
    source: "operator"
    workload: false
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["keda.sh"],"apiVersions":["v1alpha1"],"resources":["scaledobjects"],"operations":["*"]}
    versions:
      - {"name":"keda.sh/v1alpha1 ScaledObject","audit":{"apiGroups":["keda.sh"],"apiVersions":["v1alpha1"],"resources":["scaledobjects"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads: {}
order: ["devices","crdApproval","podRules","interpreters","workloadRules","hooks"]
parts:
  devices:
    sections: ["fpga","deviceAliases","aliasDomains","aliasMode"]
    denying:
      deviceAliases: false
      fpga: false
    routes:
      mappings:
        - {"apiGroups":["fpga.intel.com"],"apiVersions":["v2"],"resources":["acceleratorfunctions","fpgaregions"],"operations":["CREATE","UPDATE"]}
      pods:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods"],"operations":["CREATE"]}
      templates:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["podtemplates","replicationcontrollers"],"operations":["CREATE","UPDATE"]}
        - {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["daemonsets","deployments","replicasets","statefulsets"],"operations":["CREATE","UPDATE"]}
        - {"apiGroups":["batch"],"apiVersions":["v1"],"resources":["cronjobs","jobs"],"operations":["CREATE","UPDATE"]}
    keys:
      claimTemplate: ["templates"]
      exclusive: ["claims","classes"]
      fpga.fromCluster: ["mappings"]
      namespaceSelector: ["namespace"]
    reads:
      claims:
        - {"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaim","resource":"resourceclaims","verbs":["get"]}
        - {"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaimTemplate","resource":"resourceclaimtemplates","verbs":["get"]}
      classes:
        - {"apiVersion":"resource.k8s.io/v1","kind":"DeviceClass","resource":"deviceclasses","verbs":["list","watch"],"asks":true}
      mappings:
        - {"apiVersion":"fpga.intel.com/v2","kind":"AcceleratorFunction","resource":"acceleratorfunctions","verbs":["get","list","watch"]}
        - {"apiVersion":"fpga.intel.com/v2","kind":"FpgaRegion","resource":"fpgaregions","verbs":["get","list","watch"]}
      namespace:
        - {"apiVersion":"v1","kind":"Namespace","resource":"namespaces","verbs":["get"]}
      templates:
        - {"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaimTemplate","resource":"resourceclaimtemplates","verbs":["get"]}
    scripts: {}
    accounts: {}
    names:
      classes: ["deviceclass.resource.kubernetes.io/"]
      nvidiaGpus:
        - "nvidia.com/gpu"
        - "nvidia.com/gpu.*"
        - "nvidia.com/mig-*"
        - "nvidia.com/pgpu"
        - "nvidia.com/vgpu"
        - "volcano.sh/vgpu-number"
        - "deviceclass.resource.kubernetes.io/gpu.nvidia.com"
        - "deviceclass.resource.kubernetes.io/mig.nvidia.com"
      visibleDevices: ["NVIDIA_VISIBLE_DEVICES"]
  crdApproval:
    sections: ["crdApproval","crdChanges"]
    denying:
      crdApproval: false
      crdChanges: false
    routes:
      definitions:
        - {"apiGroups":["apiextensions.k8s.io"],"apiVersions":["v1"],"resources":["customresourcedefinitions"],"operations":["CREATE","UPDATE"]}
      deletions:
        - {"apiGroups":["apiextensions.k8s.io"],"apiVersions":["v1"],"resources":["customresourcedefinitions"],"operations":["DELETE"]}
      status:
        - {"apiGroups":["apiextensions.k8s.io"],"apiVersions":["v1"],"resources":["customresourcedefinitions/status"],"operations":["UPDATE"]}
      upgrades:
        - {"apiGroups":["apiextensions.k8s.io"],"apiVersions":["v1"],"resources":["customresourcedefinitions"],"operations":["UPDATE"]}
    keys:
      namespaceSelector: ["namespace"]
    reads:
      namespace:
        - {"apiVersion":"v1","kind":"Namespace","resource":"namespaces","verbs":["get"]}
    scripts: {}
    accounts: {}
    names: {}
  podRules:
    sections: ["podRules"]
    denying:
      podRules: true
    routes:
      attach:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/attach"],"operations":["CONNECT"]}
      debug:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/ephemeralcontainers"],"operations":["UPDATE"]}
      delete:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods"],"operations":["DELETE"]}
      evict:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/eviction"],"operations":["*"]}
      exec:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/exec"],"operations":["CONNECT"]}
      portforward:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/portforward"],"operations":["CONNECT"]}
    keys:
      attach: ["pod"]
      evict: ["pod"]
      exec: ["pod"]
      match.serviceName: ["services"]
      namespaceSelector: ["namespace"]
      portforward: ["pod"]
    reads:
      namespace:
        - {"apiVersion":"v1","kind":"Namespace","resource":"namespaces","verbs":["get"]}
      pod:
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      services:
        - {"apiVersion":"v1","kind":"Service","resource":"services","verbs":["get"]}
    scripts: {}
    accounts:
      neverStopped:
        - "system:serviceaccount:kube-system:generic-garbage-collector"
        - "system:serviceaccount:kube-system:pod-garbage-collector"
        - "system:serviceaccount:kube-system:namespace-controller"
        - "system:serviceaccount:kube-system:node-controller"
        - "system:serviceaccount:kube-system:device-taint-eviction-controller"
        - "system:serviceaccount:kube-system:persistent-volume-binder"
        - "system:kube-controller-manager"
        - "system:kube-scheduler"
      workloadControllers:
        - "system:serviceaccount:kube-system:replicaset-controller"
        - "system:serviceaccount:kube-system:replication-controller"
        - "system:serviceaccount:kube-system:statefulset-controller"
        - "system:serviceaccount:kube-system:daemon-set-controller"
        - "system:serviceaccount:kube-system:job-controller"
        - "system:serviceaccount:kube-system:cronjob-controller"
    names: {}
  interpreters:
    sections: ["interpreters"]
    denying:
      interpreters: false
    routes:
      customizations:
        - {"apiGroups":["config.karmada.io"],"apiVersions":["v1alpha1"],"resources":["resourceinterpretercustomizations"],"operations":["CREATE","UPDATE"]}
    keys:
      interpreters.fromCluster: ["customizations"]
      namespaceSelector: ["namespace"]
    reads:
      customizations:
        - {"apiVersion":"config.karmada.io/v1alpha1","kind":"ResourceInterpreterCustomization","resource":"resourceinterpretercustomizations","verbs":["list","watch"]}
      namespace:
        - {"apiVersion":"v1","kind":"Namespace","resource":"namespaces","verbs":["get"]}
    scripts: {}
    accounts: {}
    names: {}
  workloadRules:
    sections: ["workloadRules","workloadKinds","combinedResources","runningPods"]
    denying:
      workloadRules: true
    routes:
      runningPods:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods"],"operations":["CREATE"]}
    keys:
      exceptions.maxResources: ["scaled","references","candidates","owners","claims","classes","limitRanges","runtimeClasses"]
      match.labelSelector: ["scaled"]
      match.requests: ["scaled","references","candidates","owners","claims","classes","limitRanges","runtimeClasses"]
      maxPerDevice: ["references","candidates","owners","claims","classes","limitRanges","runtimeClasses"]
      maxPodResources: ["references","candidates","owners","claims","classes","limitRanges","runtimeClasses"]
      maxReplicas: ["scaledGroups","references","candidates","owners"]
      maxResourceHours: ["scaled","references","candidates","owners","claims","classes","limitRanges","runtimeClasses"]
      maxResources: ["scaled","references","candidates","owners","revisions","claims","classes","limitRanges","runtimeClasses"]
      maxRunTime: ["owners"]
      namespaceSelector: ["namespace"]
      priorityClasses: ["references","candidates","owners"]
      requireDependencies: ["dependencies","owners"]
      requireHealthyToGrow: ["scaled","references","candidates","owners"]
      requireLabels: ["owners"]
      reservedTaints: ["references","candidates","owners","claims","classes","limitRanges","runtimeClasses"]
      retainFor: ["scaled"]
      runningPods: ["runningPods","runningOwners","references","candidates","owners","claims","classes","limitRanges","runtimeClasses"]
    reads:
      candidates: []
      claims:
        - {"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaim","resource":"resourceclaims","verbs":["get"]}
        - {"apiVersion":"resource.k8s.io/v1","kind":"ResourceClaimTemplate","resource":"resourceclaimtemplates","verbs":["get"]}
      classes:
        - {"apiVersion":"resource.k8s.io/v1","kind":"DeviceClass","resource":"deviceclasses","verbs":["list","watch"],"asks":true}
      dependencies:
        - {"apiVersion":"v1","kind":"ConfigMap","resource":"configmaps","verbs":["get"]}
        - {"apiVersion":"v1","kind":"PersistentVolumeClaim","resource":"persistentvolumeclaims","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Secret","resource":"secrets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"ServiceAccount","resource":"serviceaccounts","verbs":["get"]}
      limitRanges:
        - {"apiVersion":"v1","kind":"LimitRange","resource":"limitranges","verbs":["list","watch"],"asks":true}
      namespace:
        - {"apiVersion":"v1","kind":"Namespace","resource":"namespaces","verbs":["get"]}
      owners: []
      references: []
      revisions: []
      runningOwners: []
      runningPods:
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["list","watch"],"asks":true}
      runtimeClasses:
        - {"apiVersion":"node.k8s.io/v1","kind":"RuntimeClass","resource":"runtimeclasses","verbs":["get"]}
      scaled: []
      scaledGroups: []
    scripts:
      defaultRunTime: ["replicaResource","componentResource","replicaRevision"]
      maxPerDevice: ["replicaResource","componentResource","replicaRevision"]
      maxPodResources: ["replicaResource","componentResource","replicaRevision"]
      maxReplicas: ["replicaResource","componentResource","replicaRevision"]
      maxResourceHours: ["replicaResource","componentResource","replicaRevision"]
      maxResources: ["replicaResource","componentResource","replicaRevision"]
      maxRunTime: ["replicaResource","componentResource","replicaRevision"]
      priorityClasses: ["replicaResource","componentResource","replicaRevision"]
      requireDependencies: ["replicaResource","componentResource","replicaRevision","dependencyInterpretation"]
      requireHealthyToGrow: ["replicaResource","componentResource","replicaRevision","healthInterpretation"]
      requireLabels: ["replicaResource","componentResource","replicaRevision"]
      reservedTaints: ["replicaResource","componentResource","replicaRevision"]
      retainFor: ["retention","replicaResource","componentResource","replicaRevision"]
    accounts:
      controllers:
        - "system:serviceaccount:kube-system:deployment-controller"
        - "system:serviceaccount:kube-system:replicaset-controller"
        - "system:serviceaccount:kube-system:statefulset-controller"
        - "system:serviceaccount:kube-system:daemon-set-controller"
        - "system:serviceaccount:kube-system:job-controller"
        - "system:serviceaccount:kube-system:cronjob-controller"
        - "system:serviceaccount:kube-system:replication-controller"
        - "system:kube-controller-manager"
    names:
      annotations: ["deprecated.deployment.rollback.to"]
      classes: ["deviceclass.resource.kubernetes.io/"]
      countedAnnotations: ["autoscaling.knative.dev/","gpu-","serving.kserve.io/"]
      forEachGpu: ["nvidia.com/gpucores","nvidia.com/gpumem","nvidia.com/gpumem-percentage"]
      mappings: ["fpga.intel.com/"]
      ownersKeys: ["maxRunTime","defaultRunTime","maxResourceHours","requireLabels"]
      scaleKeys: ["maxReplicas","maxResources","maxResourceHours","requireHealthyToGrow","retainFor"]
      shareAnnotations: ["gpu-fraction","gpu-memory"]
      sharedGpus: ["nvidia.com/gpu"]
      timeKeys: ["maxRunTime","defaultRunTime","maxResourceHours"]
  hooks:
    sections: ["hooks"]
    denying:
      hooks: false
    routes:
      plugins:
        - {"apiGroups":["sealer.aliyun.com"],"apiVersions":["*"],"resources":["plugins"],"operations":["CREATE","UPDATE"]}
        - {"apiGroups":["sealer.cloud"],"apiVersions":["*"],"resources":["plugins"],"operations":["CREATE","UPDATE"]}
        - {"apiGroups":["sealer.io"],"apiVersions":["*"],"resources":["plugins"],"operations":["CREATE","UPDATE"]}
    keys:
      namespaceSelector: ["namespace"]
    reads:
      namespace:
        - {"apiVersion":"v1","kind":"Namespace","resource":"namespaces","verbs":["get"]}
    scripts: {}
    accounts: {}
    names: {}
emptyScripts:
  componentResource: {"luaScript":"function GetComponents() end"}
  dependencyInterpretation: {"luaScript":"function GetDependencies() end"}
  healthInterpretation: {"luaScript":"function InterpretHealth() end"}
  replicaResource: {"luaScript":"function GetReplicas() end"}
  replicaRevision: {"luaScript":"function ReviseReplica() end"}
  retention: {"luaScript":"function Retain() end"}
  statusAggregation: {"luaScript":"function AggregateStatus() end"}
  statusReflection: {"luaScript":"function ReflectStatus() end"}
cel:
  nativeKinds:
    - "kind in ['apps/Deployment', 'apps/ReplicaSet', 'apps/StatefulSet', 'apps/DaemonSet', 'batch/Job', '/ReplicationController'] ? [optional.of(side)[?'spec'][?'template']] :"
    - "kind in ['batch/CronJob'] ? [optional.of(side)[?'spec'][?'jobTemplate'][?'spec'][?'template']] :"
    - "kind in ['/PodTemplate'] ? [optional.of(side)[?'template']] :"
  places:
    ray.io/RayCluster:
      - ["","spec.headGroupSpec.template","template"]
      - ["","spec.autoscalerOptions.resources","resources"]
      - ["","spec.historyServerOptions.collectorOptions.resources","resources"]
      - ["spec.workerGroupSpecs","template","template"]
    ray.io/RayJob:
      - ["","spec.rayClusterSpec.headGroupSpec.template","template"]
      - ["","spec.rayClusterSpec.autoscalerOptions.resources","resources"]
      - ["","spec.rayClusterSpec.historyServerOptions.collectorOptions.resources","resources"]
      - ["spec.rayClusterSpec.workerGroupSpecs","template","template"]
      - ["","spec.submitterPodTemplate","template"]
    ray.io/RayCronJob:
      - ["","spec.jobTemplate.rayClusterSpec.headGroupSpec.template","template"]
      - ["","spec.jobTemplate.rayClusterSpec.autoscalerOptions.resources","resources"]
      - ["","spec.jobTemplate.rayClusterSpec.historyServerOptions.collectorOptions.resources","resources"]
      - ["spec.jobTemplate.rayClusterSpec.workerGroupSpecs","template","template"]
      - ["","spec.jobTemplate.submitterPodTemplate","template"]
    ray.io/RayService:
      - ["","spec.rayClusterConfig.headGroupSpec.template","template"]
      - ["","spec.rayClusterConfig.autoscalerOptions.resources","resources"]
      - ["","spec.rayClusterConfig.historyServerOptions.collectorOptions.resources","resources"]
      - ["spec.rayClusterConfig.workerGroupSpecs","template","template"]
    kubeflow.org/PyTorchJob: [["spec.pytorchReplicaSpecs","template","template"]]
    kubeflow.org/TFJob: [["spec.tfReplicaSpecs","template","template"]]
    kubeflow.org/XGBoostJob: [["spec.xgbReplicaSpecs","template","template"]]
    kubeflow.org/PaddleJob: [["spec.paddleReplicaSpecs","template","template"]]
    kubeflow.org/JAXJob: [["spec.jaxReplicaSpecs","template","template"]]
    kubeflow.org/MPIJob: [["spec.mpiReplicaSpecs","template","template"]]
    kubeflow.org/Notebook: [["","spec.template","template"]]
    trainer.kubeflow.org/TrainJob: [["","spec.trainer.resourcesPerNode","resources"],["","spec.trainer","container"]]
    jobset.x-k8s.io/JobSet: [["spec.replicatedJobs","template.spec.template","template"]]
    leaderworkerset.x-k8s.io/LeaderWorkerSet: [["","spec.leaderWorkerTemplate.leaderTemplate","template"],["","spec.leaderWorkerTemplate.workerTemplate","template"]]
    batch.volcano.sh/Job: [["spec.tasks","template","template"]]
    sparkoperator.k8s.io/SparkApplication:
      - ["","spec.driver.template","template"]
      - ["spec.driver.initContainers","","container"]
      - ["spec.driver.sidecars","","container"]
      - ["","spec.executor.template","template"]
      - ["spec.executor.initContainers","","container"]
      - ["spec.executor.sidecars","","container"]
    sparkoperator.k8s.io/ScheduledSparkApplication:
      - ["","spec.template.driver.template","template"]
      - ["spec.template.driver.initContainers","","container"]
      - ["spec.template.driver.sidecars","","container"]
      - ["","spec.template.executor.template","template"]
      - ["spec.template.executor.initContainers","","container"]
      - ["spec.template.executor.sidecars","","container"]
    sparkoperator.k8s.io/SparkConnect: [["","spec.server.template","template"],["","spec.executor.template","template"]]
    flink.apache.org/FlinkDeployment:
      - ["","spec.podTemplate","template"]
      - ["","spec.jobManager.podTemplate","template"]
      - ["","spec.jobManager.resources","resources"]
      - ["","spec.podTemplate","template"]
      - ["","spec.taskManager.podTemplate","template"]
      - ["","spec.taskManager.resources","resources"]
    argoproj.io/Rollout: [["","spec.template","template"]]
    serving.knative.dev/Service: [["","spec.template","template"]]
    serving.kserve.io/InferenceService:
      - ["","spec.predictor","podSpec"]
      - ["","spec.predictor.model","container"]
      - ["","spec.predictor.sklearn","container"]
      - ["","spec.predictor.xgboost","container"]
      - ["","spec.predictor.tensorflow","container"]
      - ["","spec.predictor.pytorch","container"]
      - ["","spec.predictor.triton","container"]
      - ["","spec.predictor.onnx","container"]
      - ["","spec.predictor.huggingface","container"]
      - ["","spec.predictor.pmml","container"]
      - ["","spec.predictor.lightgbm","container"]
      - ["","spec.predictor.paddle","container"]
      - ["","spec.predictor.workerSpec","podSpec"]
      - ["","spec.transformer","podSpec"]
      - ["","spec.transformer.workerSpec","podSpec"]
      - ["","spec.explainer","podSpec"]
      - ["","spec.explainer.art","container"]
      - ["","spec.explainer.workerSpec","podSpec"]
      - ["spec.canary","predictor","podSpec"]
      - ["spec.canary","predictor.model","container"]
      - ["spec.canary","predictor.sklearn","container"]
      - ["spec.canary","predictor.xgboost","container"]
      - ["spec.canary","predictor.tensorflow","container"]
      - ["spec.canary","predictor.pytorch","container"]
      - ["spec.canary","predictor.triton","container"]
      - ["spec.canary","predictor.onnx","container"]
      - ["spec.canary","predictor.huggingface","container"]
      - ["spec.canary","predictor.pmml","container"]
      - ["spec.canary","predictor.lightgbm","container"]
      - ["spec.canary","predictor.paddle","container"]
      - ["spec.canary","predictor.workerSpec","podSpec"]
    apps.kruise.io/CloneSet: [["","spec.template","template"]]
    apps.kruise.io/StatefulSet: [["","spec.template","template"]]
    apps.kruise.io/DaemonSet: [["","spec.template","template"]]
    keda.sh/ScaledJob: [["","spec.jobTargetRef.template","template"]]
    serving.kserve.io/LLMInferenceService:
      - ["","spec.template","podSpec"]
      - ["","spec.worker","podSpec"]
      - ["","spec.prefill.template","podSpec"]
      - ["","spec.prefill.worker","podSpec"]
      - ["","spec.router.scheduler.template","podSpec"]
      - ["","spec.router.scheduler.tokenizer.template","podSpec"]
    nvidia.com/DynamoGraphDeployment:
      - ["spec.components","podTemplate","template"]
      - ["spec.components","extraPodSpec","podSpec"]
      - ["spec.components","extraPodSpec.mainContainer","container"]
      - ["spec.services","podTemplate","template"]
      - ["spec.services","extraPodSpec","podSpec"]
      - ["spec.services","extraPodSpec.mainContainer","container"]
    nvidia.com/DynamoComponentDeployment:
      - ["","spec.podTemplate","template"]
      - ["","spec.extraPodSpec","podSpec"]
      - ["","spec.extraPodSpec.mainContainer","container"]
    apps.nvidia.com/NIMService: [["","spec","container"],["spec.sidecarContainers","","container"],["spec.initContainers","","container"]]
    apps.nvidia.com/NIMPipeline: [["spec.services","spec","container"]]
    grove.io/PodCliqueSet: [["spec.template.cliques","spec.podSpec","podSpec"]]
    orchestration.aibrix.ai/StormService: [["spec.template.spec.roles","template","template"]]
    orchestration.aibrix.ai/RayClusterFleet:
      - ["","spec.template.spec.headGroupSpec.template","template"]
      - ["","spec.template.spec.autoscalerOptions.resources","resources"]
      - ["","spec.template.spec.historyServerOptions.collectorOptions.resources","resources"]
      - ["spec.template.spec.workerGroupSpecs","template","template"]
    kubevirt.io/VirtualMachineInstance: [["","spec.domain.resources","resources"]]
    kubevirt.io/VirtualMachine: [["","spec.template.spec.domain.resources","resources"]]
    kubevirt.io/VirtualMachineInstanceReplicaSet: [["","spec.template.spec.domain.resources","resources"]]
    pool.kubevirt.io/VirtualMachinePool: [["","spec.virtualMachineTemplate.spec.template.spec.domain.resources","resources"]]
    argoproj.io/Workflow:
      - ["spec.templates","container","container"]
      - ["spec.templates","script","container"]
      - ["","spec.templateDefaults.container.resources","resources"]
      - ["","spec.templateDefaults.script.resources","resources"]
    argoproj.io/CronWorkflow:
      - ["spec.workflowSpec.templates","container","container"]
      - ["spec.workflowSpec.templates","script","container"]
      - ["","spec.workflowSpec.templateDefaults.container.resources","resources"]
      - ["","spec.workflowSpec.templateDefaults.script.resources","resources"]
    tekton.dev/TaskRun:
      - ["","spec.computeResources","resources"]
      - ["","spec.taskSpec.stepTemplate.computeResources","resources"]
      - ["spec.taskSpec.steps","computeResources","resources"]
      - ["spec.stepSpecs","computeResources","resources"]
      - ["spec.taskSpec.sidecars","computeResources","resources"]
      - ["spec.sidecarSpecs","computeResources","resources"]
  wrappers: ["workload.codeflare.dev/AppWrapper","kubeflow.org/Experiment"]
  kindsWithOtherDevices:
    - "sparkoperator.k8s.io/SparkApplication"
    - "sparkoperator.k8s.io/ScheduledSparkApplication"
    - "sparkoperator.k8s.io/SparkConnect"
    - "flink.apache.org/FlinkDeployment"
    - "nvidia.com/DynamoGraphDeployment"
    - "nvidia.com/DynamoComponentDeployment"
    - "apps.nvidia.com/NIMPipeline"
    - "kubevirt.io/VirtualMachineInstance"
    - "kubevirt.io/VirtualMachine"
    - "kubevirt.io/VirtualMachineInstanceReplicaSet"
    - "pool.kubevirt.io/VirtualMachinePool"
    - "argoproj.io/Workflow"
    - "argoproj.io/CronWorkflow"
kinds:
  v1 Pod:
    resource: "/pods"
    source: "native"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"v1 Pod","audit":{"apiGroups":[""],"apiVersions":["v1"],"resources":["pods"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/resize"],"operations":["UPDATE"]}
    reads:
      runningOwners:
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
  apps/v1 Deployment:
    resource: "apps/deployments"
    source: "native"
    workload: true
    ends: false
    unseen: false
    trustedOwner: "apps/v1 Deployment"
    rule: {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["deployments"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"apps/v1 Deployment","audit":{"apiGroups":["apps"],"apiVersions":["v1"],"resources":["deployments"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["deployments/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
      revisions:
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["list","watch"]}
      runningOwners:
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
  apps/v1 ReplicaSet:
    resource: "apps/replicasets"
    source: "native"
    workload: true
    ends: false
    unseen: false
    trustedOwner: "apps/v1 ReplicaSet"
    rule: {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["replicasets"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"apps/v1 ReplicaSet","audit":{"apiGroups":["apps"],"apiVersions":["v1"],"resources":["replicasets"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["replicasets/scale"],"operations":["UPDATE"]}
    reads:
      runningOwners:
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
  apps/v1 StatefulSet:
    resource: "apps/statefulsets"
    source: "native"
    workload: true
    ends: false
    unseen: false
    trustedOwner: "apps/v1 StatefulSet"
    rule: {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["statefulsets"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"apps/v1 StatefulSet","audit":{"apiGroups":["apps"],"apiVersions":["v1"],"resources":["statefulsets"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["statefulsets/scale"],"operations":["UPDATE"]}
    reads:
      revisions:
        - {"apiVersion":"apps/v1","kind":"ControllerRevision","resource":"controllerrevisions","verbs":["list","watch"]}
      runningOwners:
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
  apps/v1 DaemonSet:
    resource: "apps/daemonsets"
    source: "native"
    workload: true
    ends: false
    unseen: false
    trustedOwner: "apps/v1 DaemonSet"
    rule: {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["daemonsets"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"apps/v1 DaemonSet","audit":{"apiGroups":["apps"],"apiVersions":["v1"],"resources":["daemonsets"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads: {}
  batch/v1 Job:
    resource: "batch/jobs"
    source: "native"
    workload: true
    ends: true
    unseen: false
    trustedOwner: "batch/v1 Job"
    rule: {"apiGroups":["batch"],"apiVersions":["v1"],"resources":["jobs"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"batch/v1 Job","audit":{"apiGroups":["batch"],"apiVersions":["v1"],"resources":["jobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      runningOwners:
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  batch/v1 CronJob:
    resource: "batch/cronjobs"
    source: "native"
    workload: true
    ends: true
    unseen: false
    trustedOwner: "batch/v1 CronJob"
    rule: {"apiGroups":["batch"],"apiVersions":["v1"],"resources":["cronjobs"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"batch/v1 CronJob","audit":{"apiGroups":["batch"],"apiVersions":["v1"],"resources":["cronjobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"batch/v1","kind":"CronJob","resource":"cronjobs","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"batch/v1","kind":"CronJob","resource":"cronjobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  v1 ReplicationController:
    resource: "/replicationcontrollers"
    source: "native"
    workload: true
    ends: false
    unseen: false
    trustedOwner: "v1 ReplicationController"
    rule: {"apiGroups":[""],"apiVersions":["v1"],"resources":["replicationcontrollers"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"v1 ReplicationController","audit":{"apiGroups":[""],"apiVersions":["v1"],"resources":["replicationcontrollers"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":[""],"apiVersions":["v1"],"resources":["replicationcontrollers/scale"],"operations":["UPDATE"]}
    reads:
      runningOwners:
        - {"apiVersion":"v1","kind":"ReplicationController","resource":"replicationcontrollers","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"v1","kind":"ReplicationController","resource":"replicationcontrollers","verbs":["get"]}
  v1 PodTemplate:
    resource: "/podtemplates"
    source: "native"
    workload: false
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":[""],"apiVersions":["v1"],"resources":["podtemplates"],"operations":["CREATE","UPDATE"]}
    versions:
      - {"name":"v1 PodTemplate","audit":{"apiGroups":[""],"apiVersions":["v1"],"resources":["podtemplates"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads: {}
  ray.io/v1 RayCluster:
    resource: "ray.io/rayclusters"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["ray.io"],"apiVersions":["v1","v1alpha1"],"resources":["rayclusters"],"operations":["*"]}
    versions:
      - {"name":"ray.io/v1 RayCluster","audit":{"apiGroups":["ray.io"],"apiVersions":["v1"],"resources":["rayclusters"],"operations":["CREATE","UPDATE"]}}
      - {"name":"ray.io/v1alpha1 RayCluster","audit":{"apiGroups":["ray.io"],"apiVersions":["v1alpha1"],"resources":["rayclusters"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  ray.io/v1 RayJob:
    resource: "ray.io/rayjobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["ray.io"],"apiVersions":["v1","v1alpha1"],"resources":["rayjobs"],"operations":["*"]}
    versions:
      - {"name":"ray.io/v1 RayJob","audit":{"apiGroups":["ray.io"],"apiVersions":["v1"],"resources":["rayjobs"],"operations":["CREATE","UPDATE"]}}
      - {"name":"ray.io/v1alpha1 RayJob","audit":{"apiGroups":["ray.io"],"apiVersions":["v1alpha1"],"resources":["rayjobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"ray.io/v1","kind":"RayJob","resource":"rayjobs","verbs":["get"]}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayJob","resource":"rayjobs","verbs":["get"]}
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"ray.io/v1","kind":"RayJob","resource":"rayjobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayJob","resource":"rayjobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  ray.io/v1 RayCronJob:
    resource: "ray.io/raycronjobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["ray.io"],"apiVersions":["v1"],"resources":["raycronjobs"],"operations":["*"]}
    versions:
      - {"name":"ray.io/v1 RayCronJob","audit":{"apiGroups":["ray.io"],"apiVersions":["v1"],"resources":["raycronjobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"ray.io/v1","kind":"RayCronJob","resource":"raycronjobs","verbs":["get"]}
        - {"apiVersion":"ray.io/v1","kind":"RayJob","resource":"rayjobs","verbs":["get"]}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayJob","resource":"rayjobs","verbs":["get"]}
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"ray.io/v1","kind":"RayCronJob","resource":"raycronjobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1","kind":"RayJob","resource":"rayjobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayJob","resource":"rayjobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  ray.io/v1 RayService:
    resource: "ray.io/rayservices"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["ray.io"],"apiVersions":["v1","v1alpha1"],"resources":["rayservices"],"operations":["*"]}
    versions:
      - {"name":"ray.io/v1 RayService","audit":{"apiGroups":["ray.io"],"apiVersions":["v1"],"resources":["rayservices"],"operations":["CREATE","UPDATE"]}}
      - {"name":"ray.io/v1alpha1 RayService","audit":{"apiGroups":["ray.io"],"apiVersions":["v1alpha1"],"resources":["rayservices"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"ray.io/v1","kind":"RayService","resource":"rayservices","verbs":["get"]}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayService","resource":"rayservices","verbs":["get"]}
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"ray.io/v1","kind":"RayService","resource":"rayservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayService","resource":"rayservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  kubeflow.org/v1 PyTorchJob:
    resource: "kubeflow.org/pytorchjobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["pytorchjobs"],"operations":["*"]}
    versions:
      - {"name":"kubeflow.org/v1 PyTorchJob","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["pytorchjobs"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["pytorchjobs/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"kubeflow.org/v1","kind":"PyTorchJob","resource":"pytorchjobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubeflow.org/v1","kind":"PyTorchJob","resource":"pytorchjobs","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"kubeflow.org/v1","kind":"PyTorchJob","resource":"pytorchjobs","verbs":["get"]}
      scaledGroups:
        - {"apiVersion":"kubeflow.org/v1","kind":"PyTorchJob","resource":"pytorchjobs","verbs":["get"]}
  kubeflow.org/v1 TFJob:
    resource: "kubeflow.org/tfjobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["tfjobs"],"operations":["*"]}
    versions:
      - {"name":"kubeflow.org/v1 TFJob","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["tfjobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"kubeflow.org/v1","kind":"TFJob","resource":"tfjobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubeflow.org/v1","kind":"TFJob","resource":"tfjobs","verbs":["get","list","watch"],"asks":true}
  kubeflow.org/v1 XGBoostJob:
    resource: "kubeflow.org/xgboostjobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["xgboostjobs"],"operations":["*"]}
    versions:
      - {"name":"kubeflow.org/v1 XGBoostJob","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["xgboostjobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","resource":"xgboostjobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubeflow.org/v1","kind":"XGBoostJob","resource":"xgboostjobs","verbs":["get","list","watch"],"asks":true}
  kubeflow.org/v1 PaddleJob:
    resource: "kubeflow.org/paddlejobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["paddlejobs"],"operations":["*"]}
    versions:
      - {"name":"kubeflow.org/v1 PaddleJob","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["paddlejobs"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["paddlejobs/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"kubeflow.org/v1","kind":"PaddleJob","resource":"paddlejobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubeflow.org/v1","kind":"PaddleJob","resource":"paddlejobs","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"kubeflow.org/v1","kind":"PaddleJob","resource":"paddlejobs","verbs":["get"]}
      scaledGroups:
        - {"apiVersion":"kubeflow.org/v1","kind":"PaddleJob","resource":"paddlejobs","verbs":["get"]}
  kubeflow.org/v1 JAXJob:
    resource: "kubeflow.org/jaxjobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["jaxjobs"],"operations":["*"]}
    versions:
      - {"name":"kubeflow.org/v1 JAXJob","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["jaxjobs"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["jaxjobs/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"kubeflow.org/v1","kind":"JAXJob","resource":"jaxjobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubeflow.org/v1","kind":"JAXJob","resource":"jaxjobs","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"kubeflow.org/v1","kind":"JAXJob","resource":"jaxjobs","verbs":["get"]}
      scaledGroups:
        - {"apiVersion":"kubeflow.org/v1","kind":"JAXJob","resource":"jaxjobs","verbs":["get"]}
  kubeflow.org/v2beta1 MPIJob:
    resource: "kubeflow.org/mpijobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["kubeflow.org"],"apiVersions":["v2beta1","v1"],"resources":["mpijobs"],"operations":["*"]}
    versions:
      - {"name":"kubeflow.org/v2beta1 MPIJob","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v2beta1"],"resources":["mpijobs"],"operations":["CREATE","UPDATE"]}}
      - {"name":"kubeflow.org/v1 MPIJob","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["mpijobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"kubeflow.org/v2beta1","kind":"MPIJob","resource":"mpijobs","verbs":["get"]}
        - {"apiVersion":"kubeflow.org/v1","kind":"MPIJob","resource":"mpijobs","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubeflow.org/v2beta1","kind":"MPIJob","resource":"mpijobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubeflow.org/v1","kind":"MPIJob","resource":"mpijobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  kubeflow.org/v1 Notebook:
    resource: "kubeflow.org/notebooks"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["kubeflow.org"],"apiVersions":["v1","v1beta1","v1alpha1"],"resources":["notebooks"],"operations":["*"]}
    versions:
      - {"name":"kubeflow.org/v1 Notebook","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1"],"resources":["notebooks"],"operations":["CREATE","UPDATE"]}}
      - {"name":"kubeflow.org/v1beta1 Notebook","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1beta1"],"resources":["notebooks"],"operations":["CREATE","UPDATE"]}}
      - {"name":"kubeflow.org/v1alpha1 Notebook","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1alpha1"],"resources":["notebooks"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"kubeflow.org/v1","kind":"Notebook","resource":"notebooks","verbs":["get"]}
        - {"apiVersion":"kubeflow.org/v1beta1","kind":"Notebook","resource":"notebooks","verbs":["get"]}
        - {"apiVersion":"kubeflow.org/v1alpha1","kind":"Notebook","resource":"notebooks","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubeflow.org/v1","kind":"Notebook","resource":"notebooks","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubeflow.org/v1beta1","kind":"Notebook","resource":"notebooks","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubeflow.org/v1alpha1","kind":"Notebook","resource":"notebooks","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
  trainer.kubeflow.org/v1alpha1 TrainJob:
    resource: "trainer.kubeflow.org/trainjobs"
    source: "operator"
    workload: true
    ends: true
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["trainer.kubeflow.org"],"apiVersions":["v1alpha1"],"resources":["trainjobs"],"operations":["*"]}
    versions:
      - {"name":"trainer.kubeflow.org/v1alpha1 TrainJob","audit":{"apiGroups":["trainer.kubeflow.org"],"apiVersions":["v1alpha1"],"resources":["trainjobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"trainer.kubeflow.org/v1alpha1","kind":"TrainJob","resource":"trainjobs","verbs":["get"]}
        - {"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","resource":"jobsets","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      references:
        - {"apiVersion":"trainer.kubeflow.org/v1alpha1","kind":"ClusterTrainingRuntime","resource":"clustertrainingruntimes","verbs":["get"]}
        - {"apiVersion":"trainer.kubeflow.org/v1alpha1","kind":"TrainingRuntime","resource":"trainingruntimes","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"trainer.kubeflow.org/v1alpha1","kind":"TrainJob","resource":"trainjobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","resource":"jobsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  jobset.x-k8s.io/v1alpha2 JobSet:
    resource: "jobset.x-k8s.io/jobsets"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["jobset.x-k8s.io"],"apiVersions":["v1alpha2"],"resources":["jobsets"],"operations":["*"]}
    versions:
      - {"name":"jobset.x-k8s.io/v1alpha2 JobSet","audit":{"apiGroups":["jobset.x-k8s.io"],"apiVersions":["v1alpha2"],"resources":["jobsets"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","resource":"jobsets","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","resource":"jobsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  leaderworkerset.x-k8s.io/v1 LeaderWorkerSet:
    resource: "leaderworkerset.x-k8s.io/leaderworkersets"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["leaderworkerset.x-k8s.io"],"apiVersions":["v1"],"resources":["leaderworkersets"],"operations":["*"]}
    versions:
      - {"name":"leaderworkerset.x-k8s.io/v1 LeaderWorkerSet","audit":{"apiGroups":["leaderworkerset.x-k8s.io"],"apiVersions":["v1"],"resources":["leaderworkersets"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["leaderworkerset.x-k8s.io"],"apiVersions":["v1"],"resources":["leaderworkersets/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get"]}
      scaledGroups:
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get"]}
  batch.volcano.sh/v1alpha1 Job:
    resource: "batch.volcano.sh/jobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["batch.volcano.sh"],"apiVersions":["v1alpha1"],"resources":["jobs"],"operations":["*"]}
    versions:
      - {"name":"batch.volcano.sh/v1alpha1 Job","audit":{"apiGroups":["batch.volcano.sh"],"apiVersions":["v1alpha1"],"resources":["jobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"batch.volcano.sh/v1alpha1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"batch.volcano.sh/v1alpha1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  sparkoperator.k8s.io/v1beta2 SparkApplication:
    resource: "sparkoperator.k8s.io/sparkapplications"
    source: "operator"
    workload: true
    ends: true
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["sparkoperator.k8s.io"],"apiVersions":["v1beta2"],"resources":["sparkapplications"],"operations":["*"]}
    versions:
      - {"name":"sparkoperator.k8s.io/v1beta2 SparkApplication","audit":{"apiGroups":["sparkoperator.k8s.io"],"apiVersions":["v1beta2"],"resources":["sparkapplications"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"sparkoperator.k8s.io/v1beta2","kind":"SparkApplication","resource":"sparkapplications","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"sparkoperator.k8s.io/v1beta2","kind":"SparkApplication","resource":"sparkapplications","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
  sparkoperator.k8s.io/v1beta2 ScheduledSparkApplication:
    resource: "sparkoperator.k8s.io/scheduledsparkapplications"
    source: "operator"
    workload: true
    ends: true
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["sparkoperator.k8s.io"],"apiVersions":["v1beta2"],"resources":["scheduledsparkapplications"],"operations":["*"]}
    versions:
      - {"name":"sparkoperator.k8s.io/v1beta2 ScheduledSparkApplication","audit":{"apiGroups":["sparkoperator.k8s.io"],"apiVersions":["v1beta2"],"resources":["scheduledsparkapplications"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"sparkoperator.k8s.io/v1beta2","kind":"ScheduledSparkApplication","resource":"scheduledsparkapplications","verbs":["get"]}
        - {"apiVersion":"sparkoperator.k8s.io/v1beta2","kind":"SparkApplication","resource":"sparkapplications","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"sparkoperator.k8s.io/v1beta2","kind":"ScheduledSparkApplication","resource":"scheduledsparkapplications","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"sparkoperator.k8s.io/v1beta2","kind":"SparkApplication","resource":"sparkapplications","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
  sparkoperator.k8s.io/v1alpha1 SparkConnect:
    resource: "sparkoperator.k8s.io/sparkconnects"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["sparkoperator.k8s.io"],"apiVersions":["v1alpha1"],"resources":["sparkconnects"],"operations":["*"]}
    versions:
      - {"name":"sparkoperator.k8s.io/v1alpha1 SparkConnect","audit":{"apiGroups":["sparkoperator.k8s.io"],"apiVersions":["v1alpha1"],"resources":["sparkconnects"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"sparkoperator.k8s.io/v1alpha1","kind":"SparkConnect","resource":"sparkconnects","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"sparkoperator.k8s.io/v1alpha1","kind":"SparkConnect","resource":"sparkconnects","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
  flink.apache.org/v1beta1 FlinkDeployment:
    resource: "flink.apache.org/flinkdeployments"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["flink.apache.org"],"apiVersions":["v1beta1"],"resources":["flinkdeployments"],"operations":["*"]}
    versions:
      - {"name":"flink.apache.org/v1beta1 FlinkDeployment","audit":{"apiGroups":["flink.apache.org"],"apiVersions":["v1beta1"],"resources":["flinkdeployments"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["flink.apache.org"],"apiVersions":["v1beta1"],"resources":["flinkdeployments/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"flink.apache.org/v1beta1","kind":"FlinkDeployment","resource":"flinkdeployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"flink.apache.org/v1beta1","kind":"FlinkDeployment","resource":"flinkdeployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"flink.apache.org/v1beta1","kind":"FlinkDeployment","resource":"flinkdeployments","verbs":["get"]}
      scaledGroups:
        - {"apiVersion":"flink.apache.org/v1beta1","kind":"FlinkDeployment","resource":"flinkdeployments","verbs":["get"]}
  argoproj.io/v1alpha1 Rollout:
    resource: "argoproj.io/rollouts"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["argoproj.io"],"apiVersions":["v1alpha1"],"resources":["rollouts"],"operations":["*"]}
    versions:
      - {"name":"argoproj.io/v1alpha1 Rollout","audit":{"apiGroups":["argoproj.io"],"apiVersions":["v1alpha1"],"resources":["rollouts"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["argoproj.io"],"apiVersions":["v1alpha1"],"resources":["rollouts/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"Rollout","resource":"rollouts","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
      references:
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"PodTemplate","resource":"podtemplates","verbs":["get"]}
      revisions:
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["list","watch"]}
      runningOwners:
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"Rollout","resource":"rollouts","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"Rollout","resource":"rollouts","verbs":["get"]}
  serving.knative.dev/v1 Service:
    resource: "serving.knative.dev/services"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["serving.knative.dev"],"apiVersions":["v1"],"resources":["services"],"operations":["*"]}
    versions:
      - {"name":"serving.knative.dev/v1 Service","audit":{"apiGroups":["serving.knative.dev"],"apiVersions":["v1"],"resources":["services"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"serving.knative.dev/v1","kind":"Service","resource":"services","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Configuration","resource":"configurations","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
      references:
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"serving.knative.dev/v1","kind":"Service","resource":"services","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Configuration","resource":"configurations","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
  serving.kserve.io/v1beta1 InferenceService:
    resource: "serving.kserve.io/inferenceservices"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["serving.kserve.io"],"apiVersions":["v1beta1"],"resources":["inferenceservices"],"operations":["*"]}
    versions:
      - {"name":"serving.kserve.io/v1beta1 InferenceService","audit":{"apiGroups":["serving.kserve.io"],"apiVersions":["v1beta1"],"resources":["inferenceservices"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      candidates:
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ServingRuntime","resource":"servingruntimes","verbs":["list","watch"],"asks":true}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ClusterServingRuntime","resource":"clusterservingruntimes","verbs":["list","watch"],"asks":true}
      owners:
        - {"apiVersion":"serving.kserve.io/v1beta1","kind":"InferenceService","resource":"inferenceservices","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Service","resource":"services","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Configuration","resource":"configurations","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
      references:
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ServingRuntime","resource":"servingruntimes","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ClusterServingRuntime","resource":"clusterservingruntimes","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"serving.kserve.io/v1beta1","kind":"InferenceService","resource":"inferenceservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Service","resource":"services","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Configuration","resource":"configurations","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
  apps.kruise.io/v1beta1 CloneSet:
    resource: "apps.kruise.io/clonesets"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["apps.kruise.io"],"apiVersions":["v1beta1","v1alpha1"],"resources":["clonesets"],"operations":["*"]}
    versions:
      - {"name":"apps.kruise.io/v1beta1 CloneSet","audit":{"apiGroups":["apps.kruise.io"],"apiVersions":["v1beta1"],"resources":["clonesets"],"operations":["CREATE","UPDATE"]}}
      - {"name":"apps.kruise.io/v1alpha1 CloneSet","audit":{"apiGroups":["apps.kruise.io"],"apiVersions":["v1alpha1"],"resources":["clonesets"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["apps.kruise.io"],"apiVersions":["v1beta1","v1alpha1"],"resources":["clonesets/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"apps.kruise.io/v1beta1","kind":"CloneSet","resource":"clonesets","verbs":["get"]}
        - {"apiVersion":"apps.kruise.io/v1alpha1","kind":"CloneSet","resource":"clonesets","verbs":["get"]}
      revisions:
        - {"apiVersion":"apps/v1","kind":"ControllerRevision","resource":"controllerrevisions","verbs":["list","watch"]}
      runningOwners:
        - {"apiVersion":"apps.kruise.io/v1beta1","kind":"CloneSet","resource":"clonesets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps.kruise.io/v1alpha1","kind":"CloneSet","resource":"clonesets","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"apps.kruise.io/v1beta1","kind":"CloneSet","resource":"clonesets","verbs":["get"]}
        - {"apiVersion":"apps.kruise.io/v1alpha1","kind":"CloneSet","resource":"clonesets","verbs":["get"]}
  apps.kruise.io/v1beta1 StatefulSet:
    resource: "apps.kruise.io/statefulsets"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["apps.kruise.io"],"apiVersions":["v1beta1","v1alpha1"],"resources":["statefulsets"],"operations":["*"]}
    versions:
      - {"name":"apps.kruise.io/v1beta1 StatefulSet","audit":{"apiGroups":["apps.kruise.io"],"apiVersions":["v1beta1"],"resources":["statefulsets"],"operations":["CREATE","UPDATE"]}}
      - {"name":"apps.kruise.io/v1alpha1 StatefulSet","audit":{"apiGroups":["apps.kruise.io"],"apiVersions":["v1alpha1"],"resources":["statefulsets"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["apps.kruise.io"],"apiVersions":["v1beta1","v1alpha1"],"resources":["statefulsets/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"apps.kruise.io/v1beta1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
        - {"apiVersion":"apps.kruise.io/v1alpha1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
      revisions:
        - {"apiVersion":"apps/v1","kind":"ControllerRevision","resource":"controllerrevisions","verbs":["list","watch"]}
      runningOwners:
        - {"apiVersion":"apps.kruise.io/v1beta1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps.kruise.io/v1alpha1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"apps.kruise.io/v1beta1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
        - {"apiVersion":"apps.kruise.io/v1alpha1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
  apps.kruise.io/v1beta1 DaemonSet:
    resource: "apps.kruise.io/daemonsets"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["apps.kruise.io"],"apiVersions":["v1beta1","v1alpha1"],"resources":["daemonsets"],"operations":["*"]}
    versions:
      - {"name":"apps.kruise.io/v1beta1 DaemonSet","audit":{"apiGroups":["apps.kruise.io"],"apiVersions":["v1beta1"],"resources":["daemonsets"],"operations":["CREATE","UPDATE"]}}
      - {"name":"apps.kruise.io/v1alpha1 DaemonSet","audit":{"apiGroups":["apps.kruise.io"],"apiVersions":["v1alpha1"],"resources":["daemonsets"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"apps.kruise.io/v1beta1","kind":"DaemonSet","resource":"daemonsets","verbs":["get"]}
        - {"apiVersion":"apps.kruise.io/v1alpha1","kind":"DaemonSet","resource":"daemonsets","verbs":["get"]}
  workload.codeflare.dev/v1beta2 AppWrapper:
    resource: "workload.codeflare.dev/appwrappers"
    source: "operator"
    workload: true
    ends: true
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["workload.codeflare.dev"],"apiVersions":["v1beta2"],"resources":["appwrappers"],"operations":["*"]}
    versions:
      - {"name":"workload.codeflare.dev/v1beta2 AppWrapper","audit":{"apiGroups":["workload.codeflare.dev"],"apiVersions":["v1beta2"],"resources":["appwrappers"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      candidates:
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ServingRuntime","resource":"servingruntimes","verbs":["list","watch"],"asks":true}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ClusterServingRuntime","resource":"clusterservingruntimes","verbs":["list","watch"],"asks":true}
      owners:
        - {"apiVersion":"workload.codeflare.dev/v1beta2","kind":"AppWrapper","resource":"appwrappers","verbs":["get"]}
      references:
        - {"apiVersion":"trainer.kubeflow.org/v1alpha1","kind":"ClusterTrainingRuntime","resource":"clustertrainingruntimes","verbs":["get"]}
        - {"apiVersion":"trainer.kubeflow.org/v1alpha1","kind":"TrainingRuntime","resource":"trainingruntimes","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"PodTemplate","resource":"podtemplates","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ServingRuntime","resource":"servingruntimes","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ClusterServingRuntime","resource":"clusterservingruntimes","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha2","kind":"LLMInferenceServiceConfig","resource":"llminferenceserviceconfigs","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"LLMInferenceServiceConfig","resource":"llminferenceserviceconfigs","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineInstancetype","resource":"virtualmachineinstancetypes","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineClusterInstancetype","resource":"virtualmachineclusterinstancetypes","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineInstancetype","resource":"virtualmachineinstancetypes","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineClusterInstancetype","resource":"virtualmachineclusterinstancetypes","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"workload.codeflare.dev/v1beta2","kind":"AppWrapper","resource":"appwrappers","verbs":["get","list","watch"],"asks":true}
  keda.sh/v1alpha1 ScaledJob:
    resource: "keda.sh/scaledjobs"
    source: "operator"
    workload: true
    ends: true
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["keda.sh"],"apiVersions":["v1alpha1"],"resources":["scaledjobs"],"operations":["*"]}
    versions:
      - {"name":"keda.sh/v1alpha1 ScaledJob","audit":{"apiGroups":["keda.sh"],"apiVersions":["v1alpha1"],"resources":["scaledjobs"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"keda.sh/v1alpha1","kind":"ScaledJob","resource":"scaledjobs","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"keda.sh/v1alpha1","kind":"ScaledJob","resource":"scaledjobs","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
  serving.kserve.io/v1alpha2 LLMInferenceService:
    resource: "serving.kserve.io/llminferenceservices"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["serving.kserve.io"],"apiVersions":["v1alpha2","v1alpha1"],"resources":["llminferenceservices"],"operations":["*"]}
    versions:
      - {"name":"serving.kserve.io/v1alpha2 LLMInferenceService","audit":{"apiGroups":["serving.kserve.io"],"apiVersions":["v1alpha2"],"resources":["llminferenceservices"],"operations":["CREATE","UPDATE"]}}
      - {"name":"serving.kserve.io/v1alpha1 LLMInferenceService","audit":{"apiGroups":["serving.kserve.io"],"apiVersions":["v1alpha1"],"resources":["llminferenceservices"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"serving.kserve.io/v1alpha2","kind":"LLMInferenceService","resource":"llminferenceservices","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"LLMInferenceService","resource":"llminferenceservices","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      references:
        - {"apiVersion":"serving.kserve.io/v1alpha2","kind":"LLMInferenceServiceConfig","resource":"llminferenceserviceconfigs","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"LLMInferenceServiceConfig","resource":"llminferenceserviceconfigs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"serving.kserve.io/v1alpha2","kind":"LLMInferenceService","resource":"llminferenceservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"LLMInferenceService","resource":"llminferenceservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
  nvidia.com/v1beta1 DynamoGraphDeployment:
    resource: "nvidia.com/dynamographdeployments"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["nvidia.com"],"apiVersions":["v1beta1","v1alpha1"],"resources":["dynamographdeployments"],"operations":["*"]}
    versions:
      - {"name":"nvidia.com/v1beta1 DynamoGraphDeployment","audit":{"apiGroups":["nvidia.com"],"apiVersions":["v1beta1"],"resources":["dynamographdeployments"],"operations":["CREATE","UPDATE"]}}
      - {"name":"nvidia.com/v1alpha1 DynamoGraphDeployment","audit":{"apiGroups":["nvidia.com"],"apiVersions":["v1alpha1"],"resources":["dynamographdeployments"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"nvidia.com/v1beta1","kind":"DynamoGraphDeployment","resource":"dynamographdeployments","verbs":["get"]}
        - {"apiVersion":"nvidia.com/v1alpha1","kind":"DynamoGraphDeployment","resource":"dynamographdeployments","verbs":["get"]}
        - {"apiVersion":"nvidia.com/v1beta1","kind":"DynamoComponentDeployment","resource":"dynamocomponentdeployments","verbs":["get"]}
        - {"apiVersion":"nvidia.com/v1alpha1","kind":"DynamoComponentDeployment","resource":"dynamocomponentdeployments","verbs":["get"]}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueSet","resource":"podcliquesets","verbs":["get"]}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueScalingGroup","resource":"podcliquescalinggroups","verbs":["get"]}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodClique","resource":"podcliques","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"nvidia.com/v1beta1","kind":"DynamoGraphDeployment","resource":"dynamographdeployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"nvidia.com/v1alpha1","kind":"DynamoGraphDeployment","resource":"dynamographdeployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"nvidia.com/v1beta1","kind":"DynamoComponentDeployment","resource":"dynamocomponentdeployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"nvidia.com/v1alpha1","kind":"DynamoComponentDeployment","resource":"dynamocomponentdeployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueSet","resource":"podcliquesets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueScalingGroup","resource":"podcliquescalinggroups","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodClique","resource":"podcliques","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
  nvidia.com/v1beta1 DynamoComponentDeployment:
    resource: "nvidia.com/dynamocomponentdeployments"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["nvidia.com"],"apiVersions":["v1beta1","v1alpha1"],"resources":["dynamocomponentdeployments"],"operations":["*"]}
    versions:
      - {"name":"nvidia.com/v1beta1 DynamoComponentDeployment","audit":{"apiGroups":["nvidia.com"],"apiVersions":["v1beta1"],"resources":["dynamocomponentdeployments"],"operations":["CREATE","UPDATE"]}}
      - {"name":"nvidia.com/v1alpha1 DynamoComponentDeployment","audit":{"apiGroups":["nvidia.com"],"apiVersions":["v1alpha1"],"resources":["dynamocomponentdeployments"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"nvidia.com/v1beta1","kind":"DynamoComponentDeployment","resource":"dynamocomponentdeployments","verbs":["get"]}
        - {"apiVersion":"nvidia.com/v1alpha1","kind":"DynamoComponentDeployment","resource":"dynamocomponentdeployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"nvidia.com/v1beta1","kind":"DynamoComponentDeployment","resource":"dynamocomponentdeployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"nvidia.com/v1alpha1","kind":"DynamoComponentDeployment","resource":"dynamocomponentdeployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
  apps.nvidia.com/v1alpha1 NIMService:
    resource: "apps.nvidia.com/nimservices"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["apps.nvidia.com"],"apiVersions":["v1alpha1"],"resources":["nimservices"],"operations":["*"]}
    versions:
      - {"name":"apps.nvidia.com/v1alpha1 NIMService","audit":{"apiGroups":["apps.nvidia.com"],"apiVersions":["v1alpha1"],"resources":["nimservices"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"apps.nvidia.com/v1alpha1","kind":"NIMService","resource":"nimservices","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1beta1","kind":"InferenceService","resource":"inferenceservices","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Service","resource":"services","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Configuration","resource":"configurations","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"apps.nvidia.com/v1alpha1","kind":"NIMService","resource":"nimservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.kserve.io/v1beta1","kind":"InferenceService","resource":"inferenceservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Service","resource":"services","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Configuration","resource":"configurations","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get","list","watch"],"asks":true}
  apps.nvidia.com/v1alpha1 NIMPipeline:
    resource: "apps.nvidia.com/nimpipelines"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["apps.nvidia.com"],"apiVersions":["v1alpha1"],"resources":["nimpipelines"],"operations":["*"]}
    versions:
      - {"name":"apps.nvidia.com/v1alpha1 NIMPipeline","audit":{"apiGroups":["apps.nvidia.com"],"apiVersions":["v1alpha1"],"resources":["nimpipelines"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"apps.nvidia.com/v1alpha1","kind":"NIMPipeline","resource":"nimpipelines","verbs":["get"]}
        - {"apiVersion":"apps.nvidia.com/v1alpha1","kind":"NIMService","resource":"nimservices","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1beta1","kind":"InferenceService","resource":"inferenceservices","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Service","resource":"services","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Configuration","resource":"configurations","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"apps.nvidia.com/v1alpha1","kind":"NIMPipeline","resource":"nimpipelines","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps.nvidia.com/v1alpha1","kind":"NIMService","resource":"nimservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"leaderworkerset.x-k8s.io/v1","kind":"LeaderWorkerSet","resource":"leaderworkersets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.kserve.io/v1beta1","kind":"InferenceService","resource":"inferenceservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Service","resource":"services","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Configuration","resource":"configurations","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get","list","watch"],"asks":true}
  grove.io/v1alpha1 PodCliqueSet:
    resource: "grove.io/podcliquesets"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["grove.io"],"apiVersions":["v1alpha1"],"resources":["podcliquesets"],"operations":["*"]}
    versions:
      - {"name":"grove.io/v1alpha1 PodCliqueSet","audit":{"apiGroups":["grove.io"],"apiVersions":["v1alpha1"],"resources":["podcliquesets"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["grove.io"],"apiVersions":["v1alpha1"],"resources":["podcliquesets/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueSet","resource":"podcliquesets","verbs":["get"]}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueScalingGroup","resource":"podcliquescalinggroups","verbs":["get"]}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodClique","resource":"podcliques","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueSet","resource":"podcliquesets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueScalingGroup","resource":"podcliquescalinggroups","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodClique","resource":"podcliques","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueSet","resource":"podcliquesets","verbs":["get"]}
      scaledGroups:
        - {"apiVersion":"grove.io/v1alpha1","kind":"PodCliqueSet","resource":"podcliquesets","verbs":["get"]}
  orchestration.aibrix.ai/v1alpha1 StormService:
    resource: "orchestration.aibrix.ai/stormservices"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["orchestration.aibrix.ai"],"apiVersions":["v1alpha1"],"resources":["stormservices"],"operations":["*"]}
    versions:
      - {"name":"orchestration.aibrix.ai/v1alpha1 StormService","audit":{"apiGroups":["orchestration.aibrix.ai"],"apiVersions":["v1alpha1"],"resources":["stormservices"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["orchestration.aibrix.ai"],"apiVersions":["v1alpha1"],"resources":["stormservices/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"StormService","resource":"stormservices","verbs":["get"]}
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"RoleSet","resource":"rolesets","verbs":["get"]}
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"PodSet","resource":"podsets","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"StormService","resource":"stormservices","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"RoleSet","resource":"rolesets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"PodSet","resource":"podsets","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"StormService","resource":"stormservices","verbs":["get"]}
      scaledGroups:
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"StormService","resource":"stormservices","verbs":["get"]}
  orchestration.aibrix.ai/v1alpha1 RayClusterFleet:
    resource: "orchestration.aibrix.ai/rayclusterfleets"
    source: "operator"
    workload: true
    ends: false
    unseen: false
    trustedOwner: null
    rule: {"apiGroups":["orchestration.aibrix.ai"],"apiVersions":["v1alpha1"],"resources":["rayclusterfleets"],"operations":["*"]}
    versions:
      - {"name":"orchestration.aibrix.ai/v1alpha1 RayClusterFleet","audit":{"apiGroups":["orchestration.aibrix.ai"],"apiVersions":["v1alpha1"],"resources":["rayclusterfleets"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["orchestration.aibrix.ai"],"apiVersions":["v1alpha1"],"resources":["rayclusterfleets/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"RayClusterFleet","resource":"rayclusterfleets","verbs":["get"]}
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"RayClusterReplicaSet","resource":"rayclusterreplicasets","verbs":["get"]}
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get"]}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"RayClusterFleet","resource":"rayclusterfleets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"RayClusterReplicaSet","resource":"rayclusterreplicasets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"ray.io/v1alpha1","kind":"RayCluster","resource":"rayclusters","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"RayClusterFleet","resource":"rayclusterfleets","verbs":["get"]}
      scaledGroups:
        - {"apiVersion":"orchestration.aibrix.ai/v1alpha1","kind":"RayClusterFleet","resource":"rayclusterfleets","verbs":["get"]}
  kubeflow.org/v1beta1 Experiment:
    resource: "kubeflow.org/experiments"
    source: "operator"
    workload: true
    ends: true
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["kubeflow.org"],"apiVersions":["v1beta1"],"resources":["experiments"],"operations":["*"]}
    versions:
      - {"name":"kubeflow.org/v1beta1 Experiment","audit":{"apiGroups":["kubeflow.org"],"apiVersions":["v1beta1"],"resources":["experiments"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      candidates:
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ServingRuntime","resource":"servingruntimes","verbs":["list","watch"],"asks":true}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ClusterServingRuntime","resource":"clusterservingruntimes","verbs":["list","watch"],"asks":true}
      owners:
        - {"apiVersion":"kubeflow.org/v1beta1","kind":"Experiment","resource":"experiments","verbs":["get"]}
        - {"apiVersion":"kubeflow.org/v1beta1","kind":"Trial","resource":"trials","verbs":["get"]}
        - {"apiVersion":"kubeflow.org/v1beta1","kind":"Suggestion","resource":"suggestions","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
      references:
        - {"apiVersion":"trainer.kubeflow.org/v1alpha1","kind":"ClusterTrainingRuntime","resource":"clustertrainingruntimes","verbs":["get"]}
        - {"apiVersion":"trainer.kubeflow.org/v1alpha1","kind":"TrainingRuntime","resource":"trainingruntimes","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"]}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"PodTemplate","resource":"podtemplates","verbs":["get"]}
        - {"apiVersion":"serving.knative.dev/v1","kind":"Revision","resource":"revisions","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ServingRuntime","resource":"servingruntimes","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"ClusterServingRuntime","resource":"clusterservingruntimes","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha2","kind":"LLMInferenceServiceConfig","resource":"llminferenceserviceconfigs","verbs":["get"]}
        - {"apiVersion":"serving.kserve.io/v1alpha1","kind":"LLMInferenceServiceConfig","resource":"llminferenceserviceconfigs","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineInstancetype","resource":"virtualmachineinstancetypes","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineClusterInstancetype","resource":"virtualmachineclusterinstancetypes","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineInstancetype","resource":"virtualmachineinstancetypes","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineClusterInstancetype","resource":"virtualmachineclusterinstancetypes","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubeflow.org/v1beta1","kind":"Experiment","resource":"experiments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubeflow.org/v1beta1","kind":"Trial","resource":"trials","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubeflow.org/v1beta1","kind":"Suggestion","resource":"suggestions","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get","list","watch"],"asks":true}
  kubevirt.io/v1 VirtualMachineInstance:
    resource: "kubevirt.io/virtualmachineinstances"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["kubevirt.io"],"apiVersions":["v1"],"resources":["virtualmachineinstances"],"operations":["*"]}
    versions:
      - {"name":"kubevirt.io/v1 VirtualMachineInstance","audit":{"apiGroups":["kubevirt.io"],"apiVersions":["v1"],"resources":["virtualmachineinstances"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance","resource":"virtualmachineinstances","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance","resource":"virtualmachineinstances","verbs":["get","list","watch"],"asks":true}
  kubevirt.io/v1 VirtualMachine:
    resource: "kubevirt.io/virtualmachines"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["kubevirt.io"],"apiVersions":["v1"],"resources":["virtualmachines"],"operations":["*"]}
    versions:
      - {"name":"kubevirt.io/v1 VirtualMachine","audit":{"apiGroups":["kubevirt.io"],"apiVersions":["v1"],"resources":["virtualmachines"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachine","resource":"virtualmachines","verbs":["get"]}
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance","resource":"virtualmachineinstances","verbs":["get"]}
      references:
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineInstancetype","resource":"virtualmachineinstancetypes","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineClusterInstancetype","resource":"virtualmachineclusterinstancetypes","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachine","resource":"virtualmachines","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance","resource":"virtualmachineinstances","verbs":["get","list","watch"],"asks":true}
  kubevirt.io/v1 VirtualMachineInstanceReplicaSet:
    resource: "kubevirt.io/virtualmachineinstancereplicasets"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["kubevirt.io"],"apiVersions":["v1"],"resources":["virtualmachineinstancereplicasets"],"operations":["*"]}
    versions:
      - {"name":"kubevirt.io/v1 VirtualMachineInstanceReplicaSet","audit":{"apiGroups":["kubevirt.io"],"apiVersions":["v1"],"resources":["virtualmachineinstancereplicasets"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["kubevirt.io"],"apiVersions":["v1"],"resources":["virtualmachineinstancereplicasets/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstanceReplicaSet","resource":"virtualmachineinstancereplicasets","verbs":["get"]}
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance","resource":"virtualmachineinstances","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstanceReplicaSet","resource":"virtualmachineinstancereplicasets","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance","resource":"virtualmachineinstances","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstanceReplicaSet","resource":"virtualmachineinstancereplicasets","verbs":["get"]}
  pool.kubevirt.io/v1beta1 VirtualMachinePool:
    resource: "pool.kubevirt.io/virtualmachinepools"
    source: "operator"
    workload: true
    ends: false
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["pool.kubevirt.io"],"apiVersions":["v1beta1","v1alpha1"],"resources":["virtualmachinepools"],"operations":["*"]}
    versions:
      - {"name":"pool.kubevirt.io/v1beta1 VirtualMachinePool","audit":{"apiGroups":["pool.kubevirt.io"],"apiVersions":["v1beta1"],"resources":["virtualmachinepools"],"operations":["CREATE","UPDATE"]}}
      - {"name":"pool.kubevirt.io/v1alpha1 VirtualMachinePool","audit":{"apiGroups":["pool.kubevirt.io"],"apiVersions":["v1alpha1"],"resources":["virtualmachinepools"],"operations":["CREATE","UPDATE"]}}
    subresources:
      - {"apiGroups":["pool.kubevirt.io"],"apiVersions":["v1beta1","v1alpha1"],"resources":["virtualmachinepools/scale"],"operations":["UPDATE"]}
    reads:
      owners:
        - {"apiVersion":"pool.kubevirt.io/v1beta1","kind":"VirtualMachinePool","resource":"virtualmachinepools","verbs":["get"]}
        - {"apiVersion":"pool.kubevirt.io/v1alpha1","kind":"VirtualMachinePool","resource":"virtualmachinepools","verbs":["get"]}
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachine","resource":"virtualmachines","verbs":["get"]}
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance","resource":"virtualmachineinstances","verbs":["get"]}
      references:
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineInstancetype","resource":"virtualmachineinstancetypes","verbs":["get"]}
        - {"apiVersion":"instancetype.kubevirt.io/v1beta1","kind":"VirtualMachineClusterInstancetype","resource":"virtualmachineclusterinstancetypes","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"pool.kubevirt.io/v1beta1","kind":"VirtualMachinePool","resource":"virtualmachinepools","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"pool.kubevirt.io/v1alpha1","kind":"VirtualMachinePool","resource":"virtualmachinepools","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachine","resource":"virtualmachines","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance","resource":"virtualmachineinstances","verbs":["get","list","watch"],"asks":true}
      scaled:
        - {"apiVersion":"pool.kubevirt.io/v1beta1","kind":"VirtualMachinePool","resource":"virtualmachinepools","verbs":["get"]}
        - {"apiVersion":"pool.kubevirt.io/v1alpha1","kind":"VirtualMachinePool","resource":"virtualmachinepools","verbs":["get"]}
  argoproj.io/v1alpha1 Workflow:
    resource: "argoproj.io/workflows"
    source: "operator"
    workload: true
    ends: true
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["argoproj.io"],"apiVersions":["v1alpha1"],"resources":["workflows"],"operations":["*"]}
    versions:
      - {"name":"argoproj.io/v1alpha1 Workflow","audit":{"apiGroups":["argoproj.io"],"apiVersions":["v1alpha1"],"resources":["workflows"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"Workflow","resource":"workflows","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"Workflow","resource":"workflows","verbs":["get","list","watch"],"asks":true}
  argoproj.io/v1alpha1 CronWorkflow:
    resource: "argoproj.io/cronworkflows"
    source: "operator"
    workload: true
    ends: true
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["argoproj.io"],"apiVersions":["v1alpha1"],"resources":["cronworkflows"],"operations":["*"]}
    versions:
      - {"name":"argoproj.io/v1alpha1 CronWorkflow","audit":{"apiGroups":["argoproj.io"],"apiVersions":["v1alpha1"],"resources":["cronworkflows"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"CronWorkflow","resource":"cronworkflows","verbs":["get"]}
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"Workflow","resource":"workflows","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"CronWorkflow","resource":"cronworkflows","verbs":["get","list","watch"],"asks":true}
        - {"apiVersion":"argoproj.io/v1alpha1","kind":"Workflow","resource":"workflows","verbs":["get","list","watch"],"asks":true}
  tekton.dev/v1 TaskRun:
    resource: "tekton.dev/taskruns"
    source: "operator"
    workload: true
    ends: true
    unseen: true
    trustedOwner: null
    rule: {"apiGroups":["tekton.dev"],"apiVersions":["v1"],"resources":["taskruns"],"operations":["*"]}
    versions:
      - {"name":"tekton.dev/v1 TaskRun","audit":{"apiGroups":["tekton.dev"],"apiVersions":["v1"],"resources":["taskruns"],"operations":["CREATE","UPDATE"]}}
    subresources: []
    reads:
      owners:
        - {"apiVersion":"tekton.dev/v1","kind":"TaskRun","resource":"taskruns","verbs":["get"]}
      runningOwners:
        - {"apiVersion":"tekton.dev/v1","kind":"TaskRun","resource":"taskruns","verbs":["get","list","watch"],"asks":true}
