methods: [kbest]
method_definitions:
  kbest: {use: "sklearn.feature_selection:SelectKBest", params: {k: 10}}
beyond:
  map: {delta: [0.5], m: [4], n: 40, samples: [{l: 30, replicates: 2, cv: false}]}
  signal: {delta: [0.5], l: 30, m: [4], n: [40], replicates: 2}
precision:
  studies:
    few: null
    wide: null
    typical: {replicates: 2, cells: [{scenario: decoys, m: 8, n: 40, delta: 0.6}, {scenario: modules, m: 20, n: 200}]}
  plane: {methods: [bh], replicates: 2, cells: [{scenario: clusters, m: 8, n: 40}]}
  prostate: {probe_names: null}
