topology: {family: mesh, dims: [1], p: 4}
link: {rate: 8Gbps, latency: 0ns}
workload: {application: relay, size: 8000B, packet: 1000B, compute: 16us, passes: 3, pieces: {choose: [1, 2, 8]}}
objectives: [runtime_ns]
