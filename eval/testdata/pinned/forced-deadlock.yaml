topology: {family: torus, dims: [8]}
switch: {vcs: 1, buffer: 4KiB}
workload: {pattern: tornado, load: 0.9}
simulation: {force: true}
