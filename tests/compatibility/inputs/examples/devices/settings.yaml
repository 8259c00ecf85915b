fpga:
  mappings:
    - apiVersion: fpga.intel.com/v2
      kind: AcceleratorFunction
      metadata:
        name: compression
      spec:
        interfaceId: 69528db6eb31577a8c3668f9faa081f6
        afuId: 0123456789abcdef0123456789abcdef
        mode: region
deviceAliases:
  - name: example.com/gpu-small
    resource: nvidia.com/mig-1g.5gb
    nodeSelector:
      example.com/gpu: a100
