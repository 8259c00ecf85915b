# Written by `make generate` from the parts and the table of kinds. Do not edit.
kinds:
  - {"apiVersion":"v1","kind":"Pod","resource":"pods","versions":["v1"],"native":true,"workload":true,"scale":false}
  - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","versions":["v1"],"native":true,"workload":true,"scale":true,"template":"spec.template","controller":"deployment-controller"}
  - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","versions":["v1"],"native":true,"workload":true,"scale":true,"template":"spec.template","controller":"replicaset-controller"}
  - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","versions":["v1"],"native":true,"workload":true,"scale":true,"template":"spec.template","controller":"statefulset-controller"}
  - {"apiVersion":"apps/v1","kind":"DaemonSet","resource":"daemonsets","versions":["v1"],"native":true,"workload":true,"scale":false,"template":"spec.template","controller":"daemon-set-controller"}
  - {"apiVersion":"batch/v1","kind":"Job","resource":"jobs","versions":["v1"],"native":true,"workload":true,"scale":false,"template":"spec.template","controller":"job-controller"}
  - {"apiVersion":"batch/v1","kind":"CronJob","resource":"cronjobs","versions":["v1"],"native":true,"workload":true,"scale":false,"template":"spec.jobTemplate.spec.template","controller":"cronjob-controller"}
  - {"apiVersion":"v1","kind":"ReplicationController","resource":"replicationcontrollers","versions":["v1"],"native":true,"workload":false,"scale":false,"template":"spec.template"}
  - {"apiVersion":"v1","kind":"PodTemplate","resource":"podtemplates","versions":["v1"],"native":true,"workload":false,"scale":false,"template":"template"}
parts:
  -
    name: "devices"
    sections: ["fpga","deviceAliases"]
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
      fpga.fromCluster: ["mappings"]
    reads:
      mappings:
        - {"apiVersion":"fpga.intel.com/v2","kind":"AcceleratorFunction","resource":"acceleratorfunctions","verbs":["get","list","watch"]}
        - {"apiVersion":"fpga.intel.com/v2","kind":"FpgaRegion","resource":"fpgaregions","verbs":["get","list","watch"]}
    accounts: {}
  -
    name: "crdApproval"
    sections: ["crdApproval"]
    routes:
      definitions:
        - {"apiGroups":["apiextensions.k8s.io"],"apiVersions":["v1"],"resources":["customresourcedefinitions"],"operations":["CREATE","UPDATE"]}
      status:
        - {"apiGroups":["apiextensions.k8s.io"],"apiVersions":["v1"],"resources":["customresourcedefinitions/status"],"operations":["UPDATE"]}
    keys: {}
    reads: {}
    accounts: {}
  -
    name: "podRules"
    sections: ["podRules"]
    routes:
      attach:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/attach"],"operations":["CONNECT"]}
      debug:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/ephemeralcontainers"],"operations":["UPDATE"]}
      delete:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods"],"operations":["DELETE"]}
      evict:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/eviction"],"operations":["CREATE"]}
      exec:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/exec"],"operations":["CONNECT"]}
      portforward:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/portforward"],"operations":["CONNECT"]}
    keys:
      attach: ["pod"]
      evict: ["pod"]
      exec: ["pod"]
      match.serviceName: ["services"]
      portforward: ["pod"]
    reads:
      pod:
        - {"apiVersion":"v1","kind":"Pod","resource":"pods","verbs":["get"]}
      services:
        - {"apiVersion":"v1","kind":"Service","resource":"services","verbs":["get"]}
    accounts:
      neverStopped: ["system:serviceaccount:kube-system:generic-garbage-collector","system:serviceaccount:kube-system:pod-garbage-collector","system:serviceaccount:kube-system:namespace-controller","system:serviceaccount:kube-system:node-controller","system:serviceaccount:kube-system:device-taint-eviction-controller","system:serviceaccount:kube-system:persistent-volume-binder","system:kube-controller-manager","system:kube-scheduler"]
      workloadControllers: ["system:serviceaccount:kube-system:replicaset-controller","system:serviceaccount:kube-system:replication-controller","system:serviceaccount:kube-system:statefulset-controller","system:serviceaccount:kube-system:daemon-set-controller","system:serviceaccount:kube-system:job-controller","system:serviceaccount:kube-system:cronjob-controller"]
  -
    name: "interpreters"
    sections: ["interpreters"]
    routes:
      customizations:
        - {"apiGroups":["config.karmada.io"],"apiVersions":["v1alpha1"],"resources":["resourceinterpretercustomizations"],"operations":["CREATE","UPDATE"]}
    keys:
      interpreters.fromCluster: ["customizations"]
    reads:
      customizations:
        - {"apiVersion":"config.karmada.io/v1alpha1","kind":"ResourceInterpreterCustomization","resource":"resourceinterpretercustomizations","verbs":["list","watch"]}
    accounts: {}
  -
    name: "workloadRules"
    sections: ["workloadRules"]
    routes:
      customKinds: []
      resize:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods/resize"],"operations":["UPDATE"]}
      scale:
        - {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["deployments/scale","replicasets/scale","statefulsets/scale"],"operations":["UPDATE"]}
      workloads:
        - {"apiGroups":[""],"apiVersions":["v1"],"resources":["pods"],"operations":["CREATE","UPDATE"]}
        - {"apiGroups":["apps"],"apiVersions":["v1"],"resources":["daemonsets","deployments","replicasets","statefulsets"],"operations":["CREATE","UPDATE"]}
        - {"apiGroups":["batch"],"apiVersions":["v1"],"resources":["cronjobs","jobs"],"operations":["CREATE","UPDATE"]}
    keys:
      maxResources: ["scaled"]
      requireDependencies: ["dependencies"]
      requireHealthyToGrow: ["scaled"]
      retainFor: ["scaled"]
    reads:
      dependencies:
        - {"apiVersion":"v1","kind":"ConfigMap","resource":"configmaps","verbs":["get"]}
        - {"apiVersion":"v1","kind":"PersistentVolumeClaim","resource":"persistentvolumeclaims","verbs":["get"]}
        - {"apiVersion":"v1","kind":"Secret","resource":"secrets","verbs":["get"]}
        - {"apiVersion":"v1","kind":"ServiceAccount","resource":"serviceaccounts","verbs":["get"]}
      scaled:
        - {"apiVersion":"apps/v1","kind":"Deployment","resource":"deployments","verbs":["get"],"of":"apps/v1 Deployment"}
        - {"apiVersion":"apps/v1","kind":"ReplicaSet","resource":"replicasets","verbs":["get"],"of":"apps/v1 ReplicaSet"}
        - {"apiVersion":"apps/v1","kind":"StatefulSet","resource":"statefulsets","verbs":["get"],"of":"apps/v1 StatefulSet"}
    accounts:
      controllers: ["system:serviceaccount:kube-system:deployment-controller","system:serviceaccount:kube-system:replicaset-controller","system:serviceaccount:kube-system:statefulset-controller","system:serviceaccount:kube-system:daemon-set-controller","system:serviceaccount:kube-system:job-controller","system:serviceaccount:kube-system:cronjob-controller","system:kube-controller-manager"]
  -
    name: "hooks"
    sections: ["hooks"]
    routes:
      plugins:
        - {"apiGroups":["sealer.aliyun.com"],"apiVersions":["*"],"resources":["plugins"],"operations":["CREATE","UPDATE"]}
        - {"apiGroups":["sealer.cloud"],"apiVersions":["*"],"resources":["plugins"],"operations":["CREATE","UPDATE"]}
        - {"apiGroups":["sealer.io"],"apiVersions":["*"],"resources":["plugins"],"operations":["CREATE","UPDATE"]}
    keys: {}
    reads: {}
    accounts: {}
