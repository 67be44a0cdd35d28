version: 1
name: energy-topologies
description: Which of a torus, a fat tree and a dragonfly runs four jobs at once soonest, and on the least energy?
endpoints: 256
variants:
  torus: {topology: {family: torus, dims: [4, 4, 4], p: 4}}
  tree: {topology: {family: fattree, radix: 32}}
  dragonfly: {topology: {family: dragonfly, radix: 16}}
routing: {algorithm: {choose: [minimal, adaptive]}}
power:
  choose:
    - {policy: always-on}
    - {policy: pdt, profile: {choose: [400g-fast-wake, 400g-deep-sleep]}, threshold: 10us}
workload:
  jobs:                                # each takes a quarter of the endpoints
    - {name: stencil, application: stencil, compute: 200us, jitter: 5%, size: 128KiB, placement: random}
    - {name: transpose, application: all-to-all, compute: 200us, jitter: 5%, size: 16KiB, placement: random}
    - {name: training, application: all-reduce, compute: 200us, jitter: 5%, size: 512KiB, placement: random}
    - {name: service, application: oldi, compute: 100us, jitter: 50%, size: 4KiB, placement: random}
objectives: [latency, energy]
