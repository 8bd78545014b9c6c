# The study of Nilsson et al. (2006) at full size. Change it with an overlay, not here:
#     snakemake --cores 2 --configfile my.yaml
# Overlays merge mappings and replace lists. Unknown keys and impossible values are refused before any job starts.

# Every random draw derives from this and from the values that name the trial.
seed: 2006

# Give each variant of the study a folder of its own, and both are kept.
results_dir: results

# Built-in names, or names from method_definitions. Differences in risk are taken against `none`.
methods: [none, pc, wr, rfe, lpsvm, arom]

# Parameters for a built-in method, or a new name for it, or your own code. For example:
#     rfe: {params: {step: 0.5}}
#     arom_soft: {use: arom, params: {C: 1}}
#     mine: {use: "my_methods.py:rank", params: {power: 2}}
method_definitions: {}

# The same for learners. Any scikit-learn classifier or regressor will do. For example:
#     forest: {params: {trees: 500}}
#     neighbours: {use: "sklearn.neighbors:KNeighborsClassifier", params: {n_neighbors: 3}}
learner_definitions: {}

# The same for distributions. For example:
#     blocks: {params: {rho: 0.5, noise: 2}}
scenario_definitions: {}

# The linear SVM that is fitted on every selected set. Selectors have their own C, among their parameters.
classifier:
  C: 1

# How a ranking is cut to a set:
#   radius_margin  the least hard-margin bound; every feature if no size separates the samples
#   cv             five-fold cross-validation inside the training sample; about five times the cost
#   auto           the bound, or cross-validation if no size separates the samples
size_rule: radius_margin

# `fast`, or `cvxpy` to solve every problem with the reference that the tests use (some hundred times slower).
# Outside a clone, that needs `pip install cvxpy`.
solver: fast

simulation:
  scenario: blocks
  # Half the distance between the class means of an informative feature. 0.25 gives the paper's picture.
  delta: 0.25
  # Training samples, and the share of them that is positive.
  l: 100
  positive_fraction: 0.5
  # Relevant and total features. Every pair with m <= n is a cell. For `blocks`, m is a multiple of 4.
  m: [8, 16, 32, 64, 124, 252, 500]
  n: [20, 40, 80, 159, 316, 631, 1257, 2507, 5000]
  replicates: 100
  # Batching changes no result. null puts them all in one job; 1 and 1 give a job for each (m, n, method, replicate).
  # A job takes a second to start and a replicate some milliseconds, so keep batches large. More replicates, in whole
  # multiples of replicates_per_job, leave the finished batches alone.
  m_per_job: null
  replicates_per_job: 100

microarray:
  # Of the prostate set's 12,600 genes, those of largest variance are kept.
  genes: 5000
  # Bring each array to zero mean and unit variance. The two laboratories differ twelvefold in scale, and have 51% and
  # 74% tumours, so without this the scale carries some information on the class.
  standardize_arrays: false
  # Training samples, of 136; the others are the test set.
  l: 100
  # Each split draws a new random set of this many genes.
  sizes: [10, 20, 50, 100, 200, 500, 1000, 2000, 5000]
  splits: 300
  splits_per_job: 300

# The values of C at which the SVM without selection is fitted (figure 3).
c_sweep:
  values: [1.0e-4, 1.0e-3, 1.0e-2, 0.1, 1, 10, 100, 1000, 10000]

# The number of relevant features at which rankings are compared (figure 4). null is the smallest of simulation.m.
roc:
  m: null

datasets:
  # Folders to look in, for <set>/<file> or <file>, before any download. SIEVELAB_OFFLINE=1 forbids downloads.
  search_paths: [data/raw, ../shared/data, ../shared/formats, ../shared/atlas/files]
  # A copy with the wrong checksum is skipped and named. Only in <download_dir>/<set>/ is it replaced.
  download_dir: data/raw
  # false: a set that cannot be had is marked as missing, and all else finishes. true: it is an error.
  required: false
  # Another file of addresses and checksums, say for a mirror. null is data/catalogue.yaml. Its entries need `credit` and
  # `files`; how the atlas's sets are read always comes from the built-in one.
  catalogue: null
  # Seconds allowed for each 16 KiB of a download, and how many more times it is tried. A refusal such as 404 is not
  # retried. Nor is an optional file on later runs: put it in place, or delete the set's status file in results/data.
  timeout: 20
  retries: 2
  # Your own data, for the target `evaluate`. The keys are the flags of `sievelab evaluate`, with _ for -. For example:
  #     golub: {path: train.csv, labels: actual.csv, test: independent.csv, class_weight: balanced}
  sources: {}

# How the sets in datasets.sources are evaluated. These keys, too, are flags of `sievelab evaluate`. For example:
#     {splits: 50, learners: [enet], methods: [paper]}
# Without `methods` here, the selectors are those of `methods` above if your config sets it, and otherwise none.
evaluation: {}
