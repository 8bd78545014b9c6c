# Selectors and learners on dozens of real data sets (docs/evidence.md). The seed is `seed`.
# A method or learner of your own joins once it is named in method_definitions or learner_definitions. It is fitted in
# jobs of its own, and results/atlas.html then leads with it.
atlas:
  # Names from data/catalogue.yaml. null is all of them.
  datasets: null
  # Your own sets, by their names in datasets.sources.
  sources: []
  # Those of the sets above that also get random labels and 20 shifted features, so that their truth is known.
  planted: [golub_leukemia, bader_alzheimer, sinha_crc, qin_cirrhosis]
  # Distributions whose relevant features are known: m of n features, and l training samples.
  simulated:
    sparse: {scenario: independent, m: 10, n: 1000, delta: 0.4, l: 100}
    correlated: {scenario: blocks, m: 32, n: 1000, delta: 0.35, l: 100}

  # They are the first splits of `sievelab evaluate`. A simulated set has as many replicates.
  splits: 12
  test_fraction: 0.2

  # `variance` and `random` are controls. A method is skipped on a set whose outcome it does not take.
  methods:
    [pc, wr, rfe, lpsvm, arom, moderated, bh, fdr, mrmr, relieff, forest_importance, stability_lasso, variance, random]
  # Every ranking is cut to each of these sizes.
  sizes: [10, 30, 100]
  # On classes, these rankings are also cut by inner cross-validation, at six times the cost. You may add your own.
  cv_methods: [pc, wr, rfe]
  # Fitted on every selected set, and on all features.
  learners: [svm, ridge]
  # Fitted on all features only.
  baselines: [enet, adaptive, forest]

  # Further learners for a selector, as in {mine: [forest, my_learner]}.
  pairs: {}
  # Parameters of a method of your own that inner cross-validation chooses in each split, as in {mine: {k: [5, 10]}}.
  grids: {}

  # false: the built-in methods' results are those that come with the package, where a sample of them can be reproduced.
  # true: they are all fitted here, which also stores their predictions and features.
  refit: false
  # Seconds that one method may take on one split. After a time-out it is not tried again on that set.
  timeout: 600
