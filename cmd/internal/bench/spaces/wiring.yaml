name: wiring
topology: {family: ndt, n: 3, k: 3, ports: {choose: all}}
routing: {algorithm: dort}
switch: {vcs: {choose: [4, 8]}}
link:
  rate: {choose: [100Gbps, 200Gbps, 400Gbps]}
  tiers:
    internal: {parallel: {from: 1, to: 2}}
power:
  choose:
    - {policy: always-on}
    - policy: pdt
      profile: {choose: [400g-fast-wake, 400g-deep-sleep]}
      threshold: {choose: [0ns, 250ns, 1us, 2us, 4us, 8us]}
      sleep: {choose: [cable, direction]}
workload: {pattern: uniform, load: 10Gbps, packet: 4KiB}
objectives: [latency, energy, cost]
