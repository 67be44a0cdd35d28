version: 1
name: xpu-bandwidth
description: How much bandwidth between the xPUs of a host is worth paying for?
endpoints: 64
topology: {family: fattree, radix: 32}
link: {rate: 50GB/s}
host:
  xpus: 8
  nics: {choose: [4, 8]}
  bandwidth: {from: 50GB/s, to: 1600GB/s, times: 2}
workload: {collective: all-reduce, size: 1GiB, algorithm: ring, rings: {choose: [1, 4, 8]}}
objectives: [latency, cost]
