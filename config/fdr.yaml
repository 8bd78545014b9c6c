# The study of `fdr`, part of the target `beyond`. docs/evidence.md has its findings. The method was not tuned on these
# cells' random numbers. A recall holds or fails when its 95% interval lies on one side of its bound.
precision:
  fdr: 0.1 # Given to fdr, bh, rit and the test that is told the true groups.
  recall_margin: 0.05 # How much recall fdr may lose to bh and to that test.
  replicates_per_job: null # null: all of a study's replicates in one job for each method.

  # Each study is a list of cells, with as many replicates as bring the standard error of their rates to about 0.01.
  # Set a study to null to leave it out. A cell has a scenario, m and n, and may have
  #   delta (0.25), l (100), positive_fraction (0.5);
  #   least_recall: a target for the recall of fdr;
  #   stress: true for a cell that is built to show a limit of the method. These are judged alike, but counted apart.
  studies:
    few: # With few discoveries or none, the false share is mostly 0 or 1, and so needs many replicates.
      replicates: 900
      cells:
        - {scenario: independent, m: 0, n: 600}
        - {scenario: decoys, m: 0, n: 200}
        - {scenario: clusters, m: 0, n: 200}
        - {scenario: chains, m: 0, n: 200}
        - {scenario: heavy_tails, m: 0, n: 200}
        - {scenario: planted, m: 0, n: 200}
        - {scenario: decoys, m: 0, n: 200, positive_fraction: 0.2}
        - {scenario: heavy_tails, m: 0, n: 200, positive_fraction: 0.2}
        - {scenario: planted, m: 0, n: 200, positive_fraction: 0.2}
        - {scenario: independent, m: 8, n: 200}
        - {scenario: decoys, m: 8, n: 200}
    typical:
      replicates: 300
      cells:
        - {scenario: blocks, m: 32, n: 1257, least_recall: 0.5}
        - {scenario: decoys, m: 32, n: 1257, least_recall: 0.5}
        - {scenario: independent, m: 32, n: 600, delta: 0.35}
        - {scenario: clusters, m: 32, n: 600}
        - {scenario: chains, m: 10, n: 600}
        - {scenario: unequal, m: 32, n: 600}
        - {scenario: heavy_tails, m: 32, n: 600}
        - {scenario: planted, m: 20, n: 600}
        - {scenario: decoys, m: 32, n: 600, delta: 0.3, positive_fraction: 0.2}
        - {scenario: heavy_tails, m: 32, n: 600, delta: 0.3, positive_fraction: 0.2}
        - {scenario: planted, m: 20, n: 600, delta: 0.3, positive_fraction: 0.2}
        - {scenario: decoys, m: 32, n: 600, delta: 0.35, l: 50, stress: true}
        - {scenario: modules, m: 60, n: 600, delta: 0.35, stress: true}
        - {scenario: near_copies, m: 60, n: 600, delta: 0.35, stress: true}
    wide:
      replicates: 120
      cells:
        - {scenario: blocks, m: 124, n: 5000, least_recall: 0.5}
        - {scenario: decoys, m: 124, n: 5000, least_recall: 0.5}

  # The precision-recall figure shows these methods beside the top-level `methods`, with a panel for each cell.
  plane:
    methods: [fdr, bh, rit, stability, fisher, fscore, snr, ttest, odds, bns, mi, ber]
    replicates: 50
    cells:
      - {scenario: blocks, m: 32, n: 1257}
      - {scenario: decoys, m: 32, n: 1257}
      - {scenario: clusters, m: 32, n: 1257}
      - {scenario: independent, m: 32, n: 1257, delta: 0.35}

  prostate:
    shuffles: 1000 # Of the labels, within each laboratory.
    # A copy of prostate arrays that names the probes: a set of the catalogue, or a file. If it is null or cannot be
    # had, probes go by their column numbers.
    probe_names: prostate_kentridge_arff

scenario_definitions:
  modules: {use: "sievelab.simulation.modules:Modules"}
  near_copies: {use: "sievelab.simulation.modules:Modules", params: {correlation: 0.9}}
