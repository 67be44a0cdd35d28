# The study of these results, as netdse ran it. Each run replaces this file; edit a copy.
name: curves
topology: {family: torus, dims: [4]}
simulation: {precision: "10%"}
