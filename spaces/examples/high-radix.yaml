version: 1
name: high-radix
description: Which high-radix network serves 256 endpoints best, and what does a detour cost? Sweep it to vary the load.
endpoints: 256
topology:
  family: {choose: [fattree, flattened-butterfly, dragonfly, galaxyfly, slimfly]}
  radix: 20                  # each family fits its other sizes to this and to endpoints
routing: {algorithm: {choose: [minimal, valiant, ugal]}}
workload:
  pattern: uniform           # try adversarial, which only detours can carry
  load: 80Gbps
simulation: {precision: 5%}
objectives: [latency, throughput_bound, cost]
