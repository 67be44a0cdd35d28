version: 1
name: ndt-ports
description: Which of the ten wirings of a 3D Twin torus is best, and what does a second internal cable buy?
topology: {family: ndt, n: 3, k: 4, ports: {choose: all}}
routing: {algorithm: dort}
link:
  rate: 400Gbps
  tiers:
    internal: {parallel: {choose: [1, 2]}}     # each cable takes a port on both cards
workload: {pattern: uniform, load: 120Gbps, packet: 4KiB}
objectives: [latency, throughput_bound, cost]
