apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: broken}
spec:
  target: {apiVersion: example.com/v1, kind: Broken}
  customizations: {healthInterpretation: {luaScript: "function InterpretHealth("}}
