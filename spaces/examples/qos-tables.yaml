version: 1
name: qos-tables
description: Do round robin, the Simple Bandwidth Table and the Deficit Table give five classes their shares?
endpoints: 32
topology: {family: xgft, m: [8, 4]}
switch: {preset: {choose: [omni-path, bxi3]}}
qos:
  scheduler: {choose: [round-robin, sbt, dtable]}
  classes:
    - {name: voice, share: 10%, distance: 2, mtu: 128B}
    - {name: video, share: 30%, distance: 4, mtu: 256B}
    - {name: control, share: 50%, distance: 8, mtu: 512B}
    - {name: effort, share: 5%, distance: 16, mtu: 1KiB}
    - {name: background, share: 5%, distance: 16, mtu: 1KiB}
scenarios:
  - name: incast                       # every class fills the link to one endpoint
    workload:
      jobs:
        - {class: voice, packet: 128B, <<: &incast {pattern: hotspot, hotspots: [0], fraction: 100%, load: saturate}}
        - {class: video, packet: 256B, <<: *incast}
        - {class: control, packet: 512B, <<: *incast}
        - {class: effort, packet: 1KiB, <<: *incast}
        - {class: background, packet: 1KiB, <<: *incast}
  - name: uniform                      # two classes keep within their shares, and the others send all they can
    workload:
      jobs:
        - {class: voice, packet: 128B, load: 2Gbps}
        - {class: video, packet: 256B, load: 6Gbps}
        - {class: control, packet: 512B, load: saturate}
        - {class: effort, packet: 1KiB, load: saturate}
        - {class: background, packet: 1KiB, load: saturate}
simulation: {precision: 5%}
objectives: [scenario.incast.class.control.delivered_share, class.voice.latency_p99_ns, cost]
