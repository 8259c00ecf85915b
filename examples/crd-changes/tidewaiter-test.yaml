settings: settings.yaml
cases:
  - name: a lower maximum is refused
    input: new.yaml
    old: old.yaml
    expect: {status: denied, message: capacity}
  - name: the way back breaks nothing
    input: old.yaml
    old: new.yaml
    expect: {status: accepted}
  - name: the CRD cannot be deleted
    input: old.yaml
    operation: delete
    expect: {status: denied}
