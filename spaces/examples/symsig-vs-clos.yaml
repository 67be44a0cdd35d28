version: 1
name: symsig-vs-clos
description: Does SymSig carry 216 endpoints on fewer switches than a folded Clos, and how do its collectives fare?
endpoints: 216
topology:
  family: {choose: [fattree, symsig]}  # three levels half full, and q=7 with p=4
  radix: 12
routing: {algorithm: {choose: [minimal, ugal]}}
scenarios:                             # in each, a rank gets 4 KiB from every other
  - {name: exchange-all, workload: {collective: all-gather, algorithm: halving-doubling, size: 4KiB}}
  - {name: shift-all, workload: {collective: all-to-all, algorithm: direct, window: 1, size: 864KiB}}
  - {name: broadcast-all, workload: {collective: all-gather, algorithm: ring, size: 4KiB}}
  - {name: all-to-all, workload: {collective: all-to-all, algorithm: direct, size: 864KiB}}
simulation: {model: packet}
objectives: [latency, switches, worst_link_load]
