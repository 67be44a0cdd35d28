topology: {family: fattree, radix: 8, levels: 2}
workload: {pattern: hotspot, hotspots: [0, 5], fraction: 5%, load: 0.2, packet: {sizes: [256B, 4KiB], weights: [3, 1]}}
simulation: {precision: 5%}
