version: 1
name: qos-search
description: Which scheduler and table keep control traffic quick and storage at its rate, and leave bulk the most?
topology: {family: xgft, m: [4, 4]}
qos:
  scheduler: {choose: [round-robin, priority, sbt, dtable]}
  entries: {choose: [16, 32, 128]}
  header: 32B                          # so that a small MTU has its price
  classes:
    - {name: control, share: {choose: [5%, 10%, 20%]}, distance: {choose: [2, 4, 8]}, mtu: 256B}
    - {name: storage, share: {choose: [30%, 50%, 70%]}, distance: {choose: [4, 8]}, mtu: {choose: [1KiB, 4KiB]}}
    - {name: bulk, share: rest, mtu: {choose: [512B, 1KiB, 4KiB]}}
workload:
  jobs:
    - {class: control, packet: 256B, load: 8Gbps}
    - {class: storage, packet: 4KiB, load: saturate}
    - {class: bulk, packet: 4KiB, load: saturate}
simulation: {precision: 5%}
objectives: [class.control.latency_p99_ns, class.bulk.accepted_gbps, table_bytes]
constraints: ["class.control.latency_p99_ns < 1500", "class.storage.accepted_gbps >= 180", "class.bulk.accepted_gbps >= 60"]
search: {method: genetic, evaluations: 48, population: 12}
