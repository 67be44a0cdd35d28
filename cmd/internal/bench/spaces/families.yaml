name: families
endpoints: 64
topology:
  choose:
    - {family: fattree, radix: {choose: [8, 16, 32]}, taper: {from: 1, to: 3}}
    - {family: dragonfly, radix: {choose: [8, 12, 16]}}
    - {family: hyperx, n: {from: 1, to: 3}, p: {choose: [2, 4, 8]}}
    - {family: torus, n: {from: 2, to: 3}, p: {choose: [1, 2, 4]}}
    - {family: slimfly, p: {choose: [2, 4]}}
    - {family: megafly}
routing: {algorithm: {choose: [minimal, adaptive, ugal]}}
switch: {vcs: {choose: [4, 8]}, buffer: {choose: [16KiB, 64KiB]}}
link: {rate: {choose: [100Gbps, 200Gbps, 400Gbps]}}
power:
  choose:
    - {policy: always-on}
    - {policy: pdt, profile: 400g-fast-wake, threshold: {choose: [100ns, 500ns, 2us]}}
workload: {pattern: uniform, load: 25Gbps, packet: 4KiB}
objectives: [latency, energy, cost]
