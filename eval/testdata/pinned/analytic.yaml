# models: analytic
endpoints: 64
topology: {family: {choose: [torus, fattree, dragonfly]}}
routing: {algorithm: {choose: [minimal, ugal]}}
workload: {load: 0.2}
