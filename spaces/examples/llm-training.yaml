version: 1
name: llm-training
description: How should 128 xPUs share a transformer's training step, and how fast a network does it need?
endpoints: 128
host: {xpus: 8, bandwidth: 450GB/s}
topology: {family: fattree, radix: 32, levels: 2}
link: {rate: {choose: [100Gbps, 400Gbps]}}
workload:
  application: transformer
  layers: 32
  hidden: 4096
  batch: 256
  tensor_parallel: {choose: [1, 8, 16]}
  pipeline_parallel: {choose: [1, 4]}
  buckets: 4
  dimensions: [8, 16]
objectives: [runtime_ns, cost]
