topology: {family: file, path: pentagon.edges}
workload: {matrix: flows.csv, load: 0.2}
simulation: {warmup: 5us, duration: 30us}
