version: 1
name: twin-switch
description: How near does a fat tree of two-chip switches come to one of one-chip switches, when wired well or badly?
topology: {family: xgft, m: [4, 4, 4]}         # a 4-ary 3-tree
workload: {pattern: uniform, load: 60Gbps, packet: 4KiB}
variants:
  one-chip: {}
  twin:
    switch: {architecture: twin, split: {choose: [optimal, worst]}}
    link: {tiers: {internal: {parallel: {choose: [1, 2, 4]}}}}
baseline: one-chip
simulation: {precision: 3%}
objectives: [latency, throughput, cost]
