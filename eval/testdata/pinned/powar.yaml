# models: packet flit flow
topology: {family: fattree, radix: 8, levels: 2}
routing: {algorithm: powar}
power: {policy: pdt, profile: 400g-deep-sleep, threshold: 2us}
workload: {application: stencil, compute: 50us, size: 16KiB}
simulation: {replicates: 1}
