topology: {family: torus, dims: [4, 4]}
workload: {collective: all-to-all, size: 4GiB, algorithm: direct}
