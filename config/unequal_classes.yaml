# The paper's cells at high n, with classes of 52 and 48 (docs/evidence.md). At C = 1e-4 the SVM then calls nearly every
# sample the larger class, so the risk ranges over C by 11 points in the median cell. From 1e-3 up it moves by 0.2 at most.
#     snakemake --cores 2 --configfile config/unequal_classes.yaml -- results/unequal_classes/tables/c_sweep_simulation.parquet
results_dir: results/unequal_classes

simulation:
  positive_fraction: 0.52
  n: [1257, 2507, 5000]
  replicates: 20
