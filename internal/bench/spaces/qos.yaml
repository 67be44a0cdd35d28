name: qos
topology: {family: xgft, m: [4, 4]}
qos:
  scheduler: {choose: [sbt, dtable]}
  entries: {choose: [32, 64, 128]}
  header: 32B
  classes:
    - {name: control, share: {choose: [5%, 10%, 20%]}, distance: {choose: [2, 4, 8]}, mtu: 256B}
    - {name: storage, share: {from: 20%, to: 70%, step: 10%}, distance: {choose: [4, 8]}, mtu: {choose: [1KiB, 2KiB, 4KiB]}}
    - {name: bulk, share: rest, mtu: {choose: [1KiB, 2KiB, 4KiB]}}
workload:
  jobs:
    - {class: control, packet: 256B, load: 8Gbps}
    - {class: storage, packet: 4KiB, load: saturate}
    - {class: bulk, packet: 4KiB, load: saturate}
simulation: {precision: 10%}
objectives: [class.control.latency_ns, class.storage.accepted_gbps, class.bulk.accepted_gbps]
