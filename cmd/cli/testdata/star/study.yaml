endpoints: 12
topology: {family: star, leaves: {choose: [2, 4]}}
workload: {load: 10Gbps}
