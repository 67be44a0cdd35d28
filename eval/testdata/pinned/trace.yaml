topology: {family: torus, dims: [3]}
workload: {trace: ring.goal}
