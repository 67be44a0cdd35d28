# models: packet flit analytic
topology: {family: fattree, radix: 4, levels: 2}
power:
  choose:
    - {policy: pdt, profile: {choose: all}, threshold: 2us}
    - {policy: pdt, profile: 400g-deep-sleep, threshold: 1us, sleep: direction}
    - {policy: perfbound, profile: 400g-deep-sleep, bound: 5%}
workload: {load: 2Gbps, burst: {active: 10us, idle: 90us}}
simulation: {warmup: 500us, duration: 1ms}
