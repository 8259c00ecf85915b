# A name under this domain that is no alias is denied as a typo.
aliasDomains: [example.com]
deviceAliases:
  # A MIG slice.
  - name: example.com/gpu-small
    resource: nvidia.com/mig-1g.10gb
    nodeSelector: {example.com/pool: mig}
    tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]

  # A whole node of four GPUs with RDMA, for gold teams only. No one can ask for its GPUs in another way.
  - name: example.com/gpu-node
    resource: nvidia.com/gpu
    factor: 4
    extraResources: {rdma/ib: 1}
    exclusive: true
    namespaceSelector: tier=gold
    runtimeClassName: nvidia
    nodeSelector: {example.com/pool: h100}
    volumes: [{name: shm, emptyDir: {medium: Memory}}]
    volumeMounts: [{name: shm, mountPath: /dev/shm}]

  # A quarter of a GPU through HAMi.
  - name: example.com/gpu-shared
    resource: nvidia.com/gpu
    extraResources: {nvidia.com/gpumem: 10000, nvidia.com/gpucores: 25}
    schedulerName: hami-scheduler
    nodeSelector: {example.com/pool: shared}

  # Intel SGX: enclave memory in bytes, with the node's AESM service for quotes.
  - name: example.com/sgx-memory
    resource: sgx.intel.com/epc
    extraResources: {sgx.intel.com/enclave: 1}
    env: [{name: SGX_AESM_ADDR, value: "1"}]
    volumes: [{name: aesmd-socket, hostPath: {path: /var/run/aesmd, type: DirectoryOrCreate}}]
    volumeMounts: [{name: aesmd-socket, mountPath: /var/run/aesmd}]
  # Only one namespace may make quotes itself.
  - name: example.com/sgx-provision
    resource: sgx.intel.com/provision
    exclusive: true
    namespaces: [attestation]

  # A move to DRA, one namespace at a time. The teams' manifests stay the same.
  - name: example.com/accelerator
    resource: vendor.example/accelerator
  - name: example.com/accelerator
    resource: deviceclass.resource.kubernetes.io/cards.example.com
    namespaces: [by-class]
  - name: example.com/accelerator
    claimTemplate: one-card
    namespaces: [by-claim]
