settings: settings.yaml
cases:
  - name: a look-alike of the review site is refused
    input: crds.yaml
    expect: {status: denied, rule: crdApproval, message: does not count as an approval}
  - name: a group that is not protected needs no approval
    input:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: toys.team.example.com}
      spec: {group: team.example.com, names: {kind: Toy, plural: toys}, scope: Namespaced}
    expect: {status: accepted}
