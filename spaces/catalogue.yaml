# Every price is an estimate: public figures for one part differ by a factor of 3 to 6.
name: default
date: 2026-12
switches:
  - {name: 100G switch, rate: 100Gbps, ports: 512, usd: 1500, usd_per_port: 130, watts: 40, watts_per_port: 4,
     source: estimate}
  - {name: 200G switch, rate: 200Gbps, ports: 256, usd: 1500, usd_per_port: 230, watts: 40, watts_per_port: 6.6,
     source: estimate}
  - {name: 400G switch, rate: 400Gbps, ports: 128, usd: 1500, usd_per_port: 406, watts: 40, watts_per_port: 11.05,
     source: "draw at 64 ports: NVIDIA QM9700 manual, typical with passive cables; its split and the price: estimate"}
  - {name: 800G switch, rate: 800Gbps, ports: 64, usd: 1500, usd_per_port: 797, watts: 40, watts_per_port: 13.64,
     source: "draw at 64 ports: IP Infusion, Tomahawk 5 switch without optics; its split and the price: estimate"}
  - {name: 400G chassis, rate: 400Gbps, ports: 2048, usd: 15000, usd_per_port: 1218, watts: 400, watts_per_port: 33.15,
     source: "estimate: three chip ports for each port"}
  - {name: 800G chassis, rate: 800Gbps, ports: 2048, usd: 15000, usd_per_port: 2391, watts: 400, watts_per_port: 40.92,
     source: "estimate: three chip ports for each port"}
nics:
  - {name: 100G NIC, rate: 100Gbps, usd: 650, watts: 13, source: estimate}
  - {name: 200G NIC, rate: 200Gbps, usd: 1100, watts: 18, source: estimate}
  - {name: 400G NIC, rate: 400Gbps, usd: 1750, watts: 24.9, source: "draw: NVIDIA ConnectX-7, typical; price: estimate"}
  - {name: 800G NIC, rate: 800Gbps, usd: 3000, watts: 45, source: estimate}
cables:
  - {name: 100G passive copper, rate: 100Gbps, reach: 5, usd: 30, usd_per_metre: 10, watts: 0.1, source: estimate}
  - {name: 100G active optical, rate: 100Gbps, reach: 30, usd: 180, usd_per_metre: 3, watts: 5, source: estimate}
  - {name: 100G optics and fibre, rate: 100Gbps, reach: 500, usd: 450, usd_per_metre: 2, watts: 7, source: estimate}
  - {name: 200G passive copper, rate: 200Gbps, reach: 3, usd: 60, usd_per_metre: 20, watts: 0.1, source: estimate}
  - {name: 200G active optical, rate: 200Gbps, reach: 30, usd: 360, usd_per_metre: 4, watts: 9, source: estimate}
  - {name: 200G optics and fibre, rate: 200Gbps, reach: 500, usd: 850, usd_per_metre: 2, watts: 11, source: estimate}
  - {name: 400G passive copper, rate: 400Gbps, reach: 3, usd: 100, usd_per_metre: 35, watts: 0.1,
     source: "reach and draw: NVIDIA cable manuals; price: estimate"}
  - {name: 400G active copper, rate: 400Gbps, reach: 5, usd: 400, usd_per_metre: 35, watts: 3,
     source: "reach and draw of 1.5 W an end: NVIDIA cable manuals; price: estimate"}
  - {name: 400G active optical, rate: 400Gbps, reach: 30, usd: 620, usd_per_metre: 6, watts: 16, source: estimate}
  - {name: 400G optics and fibre, rate: 400Gbps, reach: 500, usd: 1450, usd_per_metre: 2, watts: 17,
     source: "draw of 8.5 W an end: NVIDIA transceiver manuals; reach: DR4; price: estimate"}
  - {name: 800G passive copper, rate: 800Gbps, reach: 2, usd: 140, usd_per_metre: 50, watts: 0.1,
     source: "draw: NVIDIA cable manuals; reach and price: estimate"}
  - {name: 800G active copper, rate: 800Gbps, reach: 5, usd: 650, usd_per_metre: 50, watts: 3,
     source: "reach and draw of 1.5 W an end: NVIDIA cable manuals; price: estimate"}
  - {name: 800G active optical, rate: 800Gbps, reach: 30, usd: 1700, usd_per_metre: 10, watts: 28, source: estimate}
  - {name: 800G optics and fibre, rate: 800Gbps, reach: 500, usd: 2450, usd_per_metre: 2, watts: 30,
     source: "draw of 15 W an end: NVIDIA transceiver manuals; reach and price: estimate"}
extras: {vcs: 8, buffer: 256KiB, per_vc: 0.005, per_buffer: 0.05, per_speedup: 0.15}
port_share: 0.65
usd_per_kwh: 0.15
years: 5
