topology: {family: {choose: [torus, fattree]}}
endpoints: 36
faults: {fraction: 5%, seed: 2}
workload: {load: 0.1}
simulation: {warmup: 5us, duration: 15us}
