name: million
endpoints: 1024
topology:
  choose:
    - {family: fattree, radix: {choose: [16, 24, 32, 48, 64]}, taper: {from: 1, to: 4}}
    - {family: dragonfly, p: {from: 2, to: 8, step: 2}, a: {from: 4, to: 16, step: 4}, h: {from: 2, to: 8, step: 2}}
    - {family: hyperx, n: {from: 2, to: 4}, p: {choose: [2, 4, 8, 16]}}
    - {family: torus, n: {from: 2, to: 5}, p: {choose: [1, 2, 4]}}
    - {family: slimfly, q: {choose: [7, 9, 11, 13]}}
    - {family: megafly, radix: {choose: [16, 24, 32]}}
    - {family: ndt, n: {from: 3, to: 4}}
routing: {algorithm: {choose: [minimal, adaptive, valiant, ugal]}}
switch:
  vcs: {choose: [2, 3, 4, 6, 8]}
  buffer: {from: 8KiB, to: 128KiB, times: 2}
  speedup: {choose: [1, 2]}
link: {rate: {choose: [100Gbps, 200Gbps, 400Gbps]}}
power:
  choose:
    - {policy: always-on}
    - {policy: pdt, profile: {choose: [400g-fast-wake, 400g-deep-sleep]}, threshold: {choose: [0ns, 500ns, 1us, 2us, 5us, 10us, 20us]}}
workload: {pattern: uniform, load: 20Gbps, packet: 4KiB}
objectives: [latency, energy, cost]
constraints: ["throughput_bound >= 0.25"]
