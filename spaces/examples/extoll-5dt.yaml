version: 1
name: extoll-5dt
description: Do 486 cards of six ports, as EXTOLL's, make a better 5D Twin torus or a better 3D torus?
endpoints: 486
variants:
  5dt: {topology: {family: ndt, n: 5, k: 3}}
  torus: {topology: {family: torus, dims: [6, 9, 9]}}
routing: {algorithm: {choose: [minimal, adaptive]}}
switch: {vcs: 4}
link: {rate: 100Gbps}
workload: {pattern: uniform, load: 25Gbps, packet: 512B}
objectives: [latency, throughput]
