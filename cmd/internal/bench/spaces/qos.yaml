name: qos
topology: {family: xgft, m: [4, 4]}
qos:
  scheduler: {choose: [sbt, dtable]}
  entries: {choose: [32, 128]}
  header: 32B
  classes:
    - {name: control, share: {choose: [5%, 10%, 20%]}, distance: {choose: [2, 4, 8]}, mtu: 256B}
    - {name: storage, share: {from: 30%, to: 70%, step: 10%}, distance: {choose: [4, 8]}, mtu: {from: 512B, to: 4KiB, times: 2}}
    - {name: bulk, share: rest, mtu: {from: 512B, to: 4KiB, times: 2}}
workload:
  jobs:
    - {class: control, packet: 256B, load: 8Gbps}
    - {class: storage, packet: 4KiB, load: 80Gbps}
    - {class: bulk, packet: 4KiB, load: saturate}
simulation: {warmup: 20us, duration: 60us}
objectives: [class.control.latency_ns, class.storage.latency_ns, class.bulk.accepted_gbps]
