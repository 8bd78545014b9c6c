# How often `sievelab evaluate` answers wrongly, and how often its intervals hold (docs/evidence.md). The seed is
# `seed`, and the tables are split and judged by `evaluation.test_fraction` and `evaluation.margin`.
verdict:
  # Of each cell. With 40, a rate of 5% is known to about 8 points in a cell, and to under 2 points over all cells.
  tables: 40
  tables_per_job: 20
  # Of each table, unless its cell says otherwise. null is the default of `evaluate`. The cost is in proportion.
  splits: null
  # The names of the cells to run. null is all of them.
  only: null

  # m           how many features carry signal; 0 is noise. Of three or more classes, each has m of its own.
  # delta       half the shift between classes, in standard deviations; for another outcome, each one's coefficient
  # scenario    independent (the default), or chains of correlated features
  # outcome     classes (the default), continuous or survival
  # shares      of the classes; two equal ones by default
  # samples, features   100 and 500 by default
  # replicates  samples of each patient, correlated by 0.7
  # shown_by    what shows the replicates: a column (the default), the samples' ids, or the values alone
  # assay       logs (the default), counts or intensities
  # flaw        depth, composition, on_off, wild_cell, sentinel, wild_outcome, unequal_variance, batch, nested_batch,
  #             stage, subtypes or copy; src/sievelab/studies/verdict/flaws.py says what each does
  # set         a real set of the atlas to draw the samples from. Its other samples give the truth.
  # panels      sizes among which `evaluate` chooses; by default its own
  cells:
    noise: {m: 0}
    # At this delta the exact risks of `adaptive` and `ridge`, trained on 80 samples, are 10 points apart.
    sparse: {m: 5, delta: 0.372}
    dense: {m: 100, delta: 0.15, features: 200}
    correlated: {scenario: chains, m: 10, delta: 0.25, features: 200}
    imbalanced: {m: 100, delta: 0.15, features: 200, shares: [0.8, 0.2]}
    three_classes: {m: 3, delta: 0.6, features: 100, shares: [0.34, 0.33, 0.33]}
    continuous_noise: {outcome: continuous, m: 0, features: 200}
    continuous_sparse: {outcome: continuous, m: 5, delta: 0.45, features: 200}
    survival_noise: {outcome: survival, m: 0, samples: 80, features: 60}
    survival_sparse: {outcome: survival, m: 2, delta: 0.7, samples: 80, features: 60}

    # Values as the instrument left them
    depth: {assay: counts, flaw: depth, features: 300}
    composition: {assay: counts, flaw: composition, features: 300}
    loading: {assay: intensities, flaw: depth, features: 300}
    unlogged: {assay: intensities, m: 10, delta: 0.4, features: 300}
    on_off: {flaw: on_off, features: 100}
    wild_cell: {flaw: wild_cell, m: 1, delta: 0.8, features: 100}
    sentinel: {flaw: sentinel, m: 5, delta: 0.5, features: 100}
    wild_outcome: {outcome: continuous, flaw: wild_outcome, m: 3, delta: 1, features: 100}
    unequal_variance: {flaw: unequal_variance, shares: [0.8, 0.2], features: 200}

    # Designs
    grouped_noise: {replicates: 2, features: 200}
    grouped_sparse: {m: 5, delta: 0.5, replicates: 2, features: 200}
    replicates_by_ids: {replicates: 4, shown_by: ids, features: 200}
    replicates_by_values: {replicates: 4, shown_by: values, features: 200}
    batch: {flaw: batch, features: 100}
    continuous_batch: {outcome: continuous, flaw: batch, features: 100}
    survival_batch: {outcome: survival, flaw: batch, samples: 80, features: 60}
    nested_batch: {flaw: nested_batch, features: 100}
    stage: {flaw: stage, features: 100}
    subtypes: {flaw: subtypes, features: 100}
    copy: {flaw: copy, features: 100}

    # Real sets
    wirbel_crc: {set: wirbel_crc}
    qin_t2d: {set: qin_t2d}
    luo_autism: {set: luo_autism}
