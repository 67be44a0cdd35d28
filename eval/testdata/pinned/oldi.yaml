topology: {family: fattree, radix: 8, levels: 2}
workload: {application: oldi}
simulation: {replicates: 1}
