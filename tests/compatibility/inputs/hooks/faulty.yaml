apiVersion: sealer.io/v1
kind: Plugin
metadata: {name: old-phase}
spec: {type: SHELL, action: PostInstall, data: "true"}
---
apiVersion: sealer.io/v1
kind: Plugin
metadata: {name: no-scope}
spec: {type: SHELL, action: pre-init-host, data: "true"}
