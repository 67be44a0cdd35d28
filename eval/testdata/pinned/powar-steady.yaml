topology: {family: torus, dims: [3, 3]}
link: {tiers: {dim0: {parallel: 2}}}
routing: {algorithm: powar}
power: {policy: pdt, profile: 400g-deep-sleep, threshold: 2us}
workload: {load: 10Gbps}
simulation: {warmup: 100us, duration: 200us}
