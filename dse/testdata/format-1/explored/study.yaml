# The study of these results, as netdse ran it. Each run replaces this file; edit a copy.
name: format-1
endpoints: 8
topology: {choose: [{family: torus, dims: [4, 2]}, {family: fattree, radix: 4}]}
switch: {vcs: {choose: [1, 4]}}
power: {policy: pdt, threshold: 1us}
qos: {scheduler: dtable, classes: [urgent, bulk]}
scenarios: [
  {name: steady, workload: [{class: urgent, load: 4Gbps}, {class: bulk, load: 20Gbps}]},
  {name: job, workload: {name: reduce, class: bulk, collective: all-reduce, size: 64KiB}}]
simulation: {precision: "10%"}
objectives: [latency_ns, cost]
baseline: {topology: {family: mesh, dims: [8]}, switch: {vcs: 2}}
