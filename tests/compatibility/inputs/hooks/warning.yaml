apiVersion: sealer.io/v1
kind: Plugin
metadata: {name: unused-scope}
spec: {type: SHELL, action: post-install, scope: node, data: "true"}
