topology: {family: fattree, radix: 16, levels: 2}
switch: {architecture: {choose: [hierarchical, twin]}}
workload: {load: 0.15}
simulation: {warmup: 3us, duration: 6us}
