# models: packet flow
endpoints: 32
topology: {family: fattree, radix: 8, planes: 2}
workload: {collective: all-to-all, size: 256KiB}
