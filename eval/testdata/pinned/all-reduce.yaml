# models: packet flow ideal
topology: {family: torus, dims: [4, 4]}
workload: {collective: all-reduce, size: 512KiB, algorithm: {choose: all}}
