version: 1
name: collectives
description: Which algorithm suits an all-reduce on a fat tree, and which on a torus?
endpoints: 64
topology:
  choose:
    - {family: fattree, radix: 16, levels: 2}
    - {family: torus, dims: [4, 4, 4]}
workload:
  collective: all-reduce
  size: 2MiB
  algorithm: {choose: all}
  dimensions: {choose: [[64], [4, 4, 4]]}
  splits: {choose: [1, 4]}
  active_chunks: 2
  endpoint_delay: 500ns
objectives: [runtime_ns, cost]
