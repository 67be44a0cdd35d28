topology: {family: dragonfly, p: 2, a: 4, h: 2}
routing: {algorithm: ugal}
link: {tiers: {global: {parallel: 2, rate: 200Gbps}}}
workload: {pattern: uniform, load: 0.2, burst: {active: 4us, idle: 4us}}
simulation: {warmup: 8us, duration: 16us}
