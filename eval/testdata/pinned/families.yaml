endpoints: 48
topology: {family: {choose: all}, radix: 16}
workload: {load: 40Gbps}
simulation: {warmup: 3us, duration: 10us}
