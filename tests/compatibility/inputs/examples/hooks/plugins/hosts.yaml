apiVersion: sealer.io/v1
kind: Plugin
metadata:
  name: 10-kernel
spec:
  type: SHELL
  action: pre-init-host|upgrade-host
  scope: master|node
  data: |
    uname -sr
---
apiVersion: sealer.io/v1
kind: Plugin
metadata:
  name: 20-disk
spec:
  type: SHELL
  action: pre-init-host
  scope: node
  data: |
    echo "$HostIP keeps its data on $DataDisk"
---
apiVersion: sealer.io/v1
kind: Plugin
metadata:
  name: farewell
spec:
  type: SHELL
  action: post-clean-host
  scope: master|node
  data: |
    echo "$HostIP has left"
