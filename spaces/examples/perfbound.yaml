version: 1
name: perfbound
description: What is the least energy within 1% slowdown, with a fixed threshold or one that each link learns?
topology: {family: fattree, radix: 8, levels: 3}
scenarios:
  - {name: stencil, workload: {application: stencil, compute: 1ms, jitter: 5%, size: 32KiB, repeat: 50}}
  - {name: service, workload: {application: oldi, compute: 100us, jitter: 50%, size: 4KiB, repeat: 250}}
power:
  choose:
    - {policy: pdt, profile: 400g-deep-sleep, threshold: {choose: [0us, 10us, 100us, 1ms]}}
    - {policy: perfbound, profile: 400g-deep-sleep, bound: {choose: [1%, 5%]}, ageing: {choose: all}, window: 100}
    - {policy: perfbound-correct, profile: 400g-deep-sleep, bound: {choose: [1%, 5%]}}
objectives: [energy, slowdown]
constraints: ["slowdown <= 0.01"]
