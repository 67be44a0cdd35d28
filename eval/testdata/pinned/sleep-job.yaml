# models: packet flit flow
topology: {family: fattree, radix: 4, levels: 2}
power:
  choose:
    - {policy: pdt, profile: 400g-deep-sleep, threshold: 10us}
    - {policy: perfbound, profile: 400g-deep-sleep, bound: 1%}
    - {policy: perfbound-correct, profile: 400g-deep-sleep, bound: 1%}
workload: {application: stencil, compute: 200us, jitter: 5%, size: 8KiB}
simulation: {replicates: 2}
