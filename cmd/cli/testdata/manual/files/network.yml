topology: [Ring]
npus_count: [8]
bandwidth: [50]
latency: [500]
