# Run from a login node:  snakemake --profile profiles/slurm
executor: slurm
# Jobs in the queue at once, and on the login node at once (downloads, scoring, tables and figures).
jobs: 100
local-cores: 2
# Each retry asks for twice the memory and time.
retries: 2
# Seconds that a file may take to show on a shared file system.
latency-wait: 60
# If your site needs them:
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
