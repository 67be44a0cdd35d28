version: 1
name: powar
description: How much more do links sleep if routing gathers a light load on few of them?
endpoints: 128
variants:
  tree: {topology: {family: fattree, radix: 16, levels: 2}}
  torus:
    topology: {family: torus, dims: [4, 4], p: 8}
    link: {tiers: {dim0: {parallel: 4}, dim1: {parallel: 4}}}
routing:
  choose:
    - {algorithm: adaptive}
    - {algorithm: powar, threshold_on: {choose: [0.5, 0.8]}, threshold_off: 0.25, period: {choose: [1us, 10us]}}
power: {policy: pdt, profile: 400g-deep-sleep, threshold: 10us}
workload: {application: stencil, compute: 200us, jitter: 50%, size: 16KiB, repeat: 30, placement: random}
objectives: [latency, energy, network_energy_j]
