# The CEL peer. It runs inside the API server, renames one alias in `containers`, and checks nothing.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: aliases}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: cel}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  matchConditions:
    - name: asks-for-the-alias
      expression: "object.spec.containers.exists(c, has(c.resources.limits) && 'fpga.intel.com/function0' in c.resources.limits)"
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          object.spec.containers.transformList(i, c, has(c.resources.limits) && 'fpga.intel.com/function0' in c.resources.limits, JSONPatch{
            op: 'move',
            from: '/spec/containers/' + string(i) + '/resources/limits/fpga.intel.com~1function0',
            path: '/spec/containers/' + string(i) + '/resources/limits/fpga.intel.com~1region-69696969696969696969696969696969'})
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          object.spec.containers.transformList(i, c, has(c.resources.requests) && 'fpga.intel.com/function0' in c.resources.requests, JSONPatch{
            op: 'move',
            from: '/spec/containers/' + string(i) + '/resources/requests/fpga.intel.com~1function0',
            path: '/spec/containers/' + string(i) + '/resources/requests/fpga.intel.com~1region-69696969696969696969696969696969'})
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: aliases}
spec: {policyName: aliases}
