# Every rule and figure of the paper, on a grid too small to conclude from.
results_dir: results/quick

simulation:
  m: [8, 16, 32]
  n: [20, 80, 316]
  replicates: 10

microarray:
  sizes: [20, 2000]
  splits: 20
