# models: packet flit flow
topology: {family: torus, dims: [3, 3]}
qos:
  scheduler: dtable
  classes: [{name: a, share: 30%, mtu: 1KiB}, {name: b, share: rest, mtu: 2KiB}]
workload:
  jobs:
    - {class: a, collective: all-to-all, size: 128KiB}
    - {class: b, load: 0.3}
