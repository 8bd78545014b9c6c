# One job for each (m, n, method, replicate) of the simulation, and for each (n, method, split) of the prostate set.
# The rows are those of the default batches. At full size that is 28,800 + 16,200 selection jobs, each of which takes
# longer to start than to fit (about 10 CPU hours in all, and 1.4 GB to plan).
# So use it for slow methods on a cluster, or on a small grid:
#     snakemake --cores 2 --configfile config/quick.yaml config/per_replicate.yaml
simulation:
  m_per_job: 1
  replicates_per_job: 1

microarray:
  splits_per_job: 1
