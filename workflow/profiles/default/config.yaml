# This applies under --profile too, so cores, executor and resources stay out of it.
scheduler: greedy
# One method's failure leaves the others' results.
keep-going: true
rerun-incomplete: true
# An input that is newer but has the same content reruns nothing. Snakemake compares only files up to this size.
max-checksum-file-size: 4GB
