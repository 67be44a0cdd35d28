# The power model of Lei et al., Galaxyfly (ICS 2016): 2.8 W a switch port, 10 W a NIC, and nothing for cables.
name: galaxyfly-2016
switches:
  - {name: switch, rate: 400Gbps, ports: 64, usd: 0, watts: 0, watts_per_port: 2.8}
nics:
  - {name: nic, rate: 400Gbps, usd: 0, watts: 10}
cables:
  - {name: cable, rate: 400Gbps, reach: 1000, usd: 0, watts: 0}
