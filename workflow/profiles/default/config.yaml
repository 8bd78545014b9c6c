# This applies under --profile too, so cores, executor and resources stay out of it.
scheduler: greedy
# One method's failure leaves the others' results.
keep-going: true
rerun-incomplete: true
# The results folder has a lock of its own, which a killed run does not leave behind.
nolock: true
# Each finished job leaves a timer that wakes the scheduler once in this span, and the last one delays the exit.
max-jobs-per-timespan: 500/5s
# An input that is newer but has the same content reruns nothing. Snakemake compares only files up to this size.
max-checksum-file-size: 4GB
