topology: {family: dragonfly, p: 2, a: 2, h: 1}
scenarios:
  - {name: gather, workload: {collective: all-gather, size: 240KiB, splits: 2}}
  - {name: scatter, weight: 2, workload: {collective: reduce-scatter, size: 240KiB, repeat: 2}}
  - {name: broadcast, workload: {collective: broadcast, size: 64KiB}}
