# Asks for an FPGA function and a GPU by their aliases, and gets the node's real resources.
apiVersion: v1
kind: Pod
metadata:
  name: transcoder
spec:
  containers:
    - name: app
      image: registry.example.com/transcoder:1.4
      resources:
        limits:
          fpga.intel.com/compression: 1
          example.com/gpu-small: 1
