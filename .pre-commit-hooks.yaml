- id: tidewaiter
  name: tidewaiter check
  description: Judges the Kubernetes manifests of a commit as the cluster's policy would.
  language: rust
  entry: tidewaiter check --any-files
  files: \.(ya?ml|json)$
  # One run sees all files, since a manifest may need the mappings in another.
  require_serial: true
- id: tidewaiter-test
  name: tidewaiter test
  description: Runs every tidewaiter-test.yaml of the repository.
  language: rust
  entry: tidewaiter test
  files: \.(ya?ml|json)$
  pass_filenames: false
