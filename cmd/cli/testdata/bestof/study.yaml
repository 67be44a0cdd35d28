topology: {family: fattree, radix: 16, levels: 2}
routing: {algorithm: best-of, draws: {choose: [1, 2]}}
workload: {load: 0.6}
objectives: [latency]
