# models: packet flow
topology: {family: fattree, radix: 8, levels: 2}
workload:
  jobs:
    - {name: training, application: all-reduce, size: 256KiB, ranks: 8, placement: random, repeat: 2}
    - {name: solver, application: stencil, start: 10us, repeat: 2, compute: 10us}
    - {name: noise, pattern: uniform, load: 20Gbps}
simulation: {replicates: 2}
