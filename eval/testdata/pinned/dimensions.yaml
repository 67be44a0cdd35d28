# models: packet flit flow
topology: {family: dimensions, dims: [4, 2, 2], kinds: [ring, clique, switch]}
link: {tiers: {dim0: {rate: 200GB/s}, dim1: {rate: 100GB/s}}}
workload: {collective: all-reduce, size: 1MiB}
