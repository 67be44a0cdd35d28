topology: {family: ndt, n: 3, k: 3, ports: {choose: [canonical, optimal, per-node]}}
workload: {load: 0.15}
simulation: {warmup: 5us, duration: 10us}
