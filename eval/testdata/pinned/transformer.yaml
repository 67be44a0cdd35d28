# models: flow
endpoints: 16
topology: {family: fattree, radix: 16}
host: {accelerator: h100, xpus: 4}
workload: {application: transformer, layers: 4, hidden: 512, batch: 8, tensor_parallel: 2, pipeline_parallel: {choose: [1, 2]}}
