# When selection helps (docs/evidence.md). The selectors are those of `methods`, and the seed is `seed`.
beyond:
  # Any scenario that takes `delta`.
  scenario: blocks

  # The gain in risk in every cell of delta x m x samples, among n features.
  map:
    delta: [0.15, 0.25, 0.35, 0.5, 0.7]
    m: [4, 16, 64, 256]
    n: 1000
    # A fit costs about three times as much at each doubling of l, and four times as much again with `cv`.
    samples:
      - {l: 50, replicates: 50, cv: true}
      - {l: 100, replicates: 40, cv: true}
      - {l: 200, replicates: 24, cv: false}
      - {l: 400, replicates: 16, cv: false}
    # Ranking methods that are cut by inner cross-validation as well as by the bound, where `cv` is true.
    cv_methods: [pc, wr, rfe]
    # Learners that are given every feature, and tune themselves. At least one.
    learners: [adaptive]

  # The paper's claims, judged once for each delta. Every pair with m <= n is a cell. The tests need m/n near 0.1
  # twice, and an n below 50, one from 50 to 200 and one of 5,000. Rankings are compared at the smallest m.
  signal:
    delta: [0.15, 0.25, 0.35, 0.5]
    l: 100
    m: [8, 32, 124, 500]
    n: [20, 80, 316, 1257, 5000]
    replicates: 30
