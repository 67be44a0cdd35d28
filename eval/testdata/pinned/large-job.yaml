topology: {family: fattree, radix: 8, levels: 2}
workload: {collective: all-reduce, size: 8GiB, algorithm: ring}
