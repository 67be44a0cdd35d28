topology: {family: torus, dims: [4]}
objectives: [throughput]
simulation: {precision: 10%}
