podRules:
  - name: keep-crashed
    operations: [delete, evict]
    match:
      failing: true
    overrideAnnotation: example.com/release
    exempt:
      groups: [sre]
    message: Crashed Pods are kept until someone has looked at them
