# Three methods that are not built in. docs/extend.md explains the entries.
#     sievelab run --cores 2 --configfile examples/plugins.yaml
#     sievelab select FILE --configfile examples/plugins.yaml --method kbest --out features.csv
methods: [none, pc, wr, rfe, lpsvm, arom, kbest, l1_logistic, quantile_gap]

method_definitions:
  # A scikit-learn selector. A parameter can name code too.
  kbest:
    use: sklearn.feature_selection:SelectKBest
    params:
      k: 10
      score_func: {use: sklearn.feature_selection:f_classif}

  # A model with an L1 penalty keeps the features whose weight is not zero.
  # Before scikit-learn 1.8, write `penalty: l1` for `l1_ratio: 1`.
  l1_logistic:
    use: sklearn.linear_model:LogisticRegression
    params: {l1_ratio: 1, solver: liblinear, C: 1}

  # A function in your own file. It returns scores, so size_rule decides how many features stay.
  quantile_gap:
    use: examples/ranker.py:quantile_gap
    params: {quantiles: [0.25, 0.5, 0.75]}
