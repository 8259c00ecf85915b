apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: databases.platform.example.com, annotations: {api-approved.kubernetes.io: "https://git.example.com/reviews/1"}}
spec: {group: platform.example.com, names: {kind: Database, plural: databases}, scope: Namespaced, versions: [{name: v1}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.platform.example.com, annotations: {api-approved.kubernetes.io: "https://example.org/1"}}
spec: {group: platform.example.com, names: {kind: Queue, plural: queues}, scope: Namespaced, versions: [{name: v1}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: topics.platform.example.com, annotations: {api-approved.kubernetes.io: "unapproved, for now"}}
spec: {group: platform.example.com, names: {kind: Topic, plural: topics}, scope: Namespaced, versions: [{name: v1}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: toys.sandbox.platform.example.com, annotations: {api-approved.kubernetes.io: "unapproved"}}
spec: {group: sandbox.platform.example.com, names: {kind: Toy, plural: toys}, scope: Namespaced, versions: [{name: v1}]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.test.k8s.io}
spec: {group: test.k8s.io, names: {kind: Widget, plural: widgets}, scope: Namespaced, versions: [{name: v1}]}
---
apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: broken}
spec:
  target: {apiVersion: example.com/v1, kind: Broken}
  customizations: {healthInterpretation: {luaScript: "function InterpretHealth("}}
