version: 1
name: every-family
description: How does the whole field compare, when each family sizes itself to the same endpoints and switches?
endpoints: 512               # try 8192, with a radix of 64
topology: {family: {choose: all}, radix: 32}
routing: {algorithm: {choose: [minimal, adaptive]}}
workload: {pattern: uniform, load: 40Gbps}
objectives: [latency, cost, throughput_bound]
