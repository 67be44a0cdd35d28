topology: {family: torus, dims: [4, 4]}
routing: {algorithm: {choose: [minimal, adaptive, ugal]}}
switch: {buffer: 1KiB, flit: 64B}
workload: {load: 0.03, packet: 4KiB}
simulation: {warmup: 4us, duration: 10us}
