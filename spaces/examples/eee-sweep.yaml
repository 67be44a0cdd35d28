version: 1
name: eee-sweep
description: Which low-power mode and threshold give a stencil code its least energy, and at what slowdown?
topology: {family: fattree, radix: 8, levels: 3}
workload: {application: stencil, compute: 200us, jitter: 5%, size: 64KiB, repeat: 10}
power:
  choose:
    - {policy: always-on}
    - policy: pdt
      profile: {choose: [400g-fast-wake, 400g-deep-sleep, 400g-dual]}
      threshold: {choose: [0us, 1us, 10us, 100us]}
      sleep: {choose: [cable, direction]}
baseline: {power: {policy: always-on}}
objectives: [latency, energy]          # for a job that ends: its run time, and the whole system's joules
