# models: packet flow ideal
endpoints: 16
topology: {family: fattree, radix: 8}
host: {xpus: 4, nics: {choose: [1, 4]}, contention: {choose: [fair, ring-share]}}
workload: {collective: all-reduce, size: 1MiB}
