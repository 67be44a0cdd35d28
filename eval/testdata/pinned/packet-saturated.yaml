topology: {family: mesh, dims: [4, 4]}
switch: {speedup: {choose: [1, 2]}}
workload: {pattern: transpose, load: 0.9}
