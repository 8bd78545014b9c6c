# This applies under --profile too, so cores, executor and resources stay out of it.
scheduler: greedy
# One method's failure leaves the others' results.
keep-going: true
rerun-incomplete: true
