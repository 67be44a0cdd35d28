endpoints: 16
topology: {family: rail, radix: 8}
host: {xpus: 4}
workload: {load: 40Gbps}
simulation: {warmup: 5us, duration: 30us}
