# The recipes of Wu and Li (2003) for the NIPS 2003 feature selection challenge. See docs/evidence.md.
#
# The slides give each recipe's steps, and Arcene's, Dorothea's and Madelon's costs and kernel widths. Ours are the grids,
# the scaling to unit variance, Gisette's kernel offset, and Dexter's pruning and step. The grids are not wholly blind to
# the validation split: whitening and the power of the score are in them because they matter there.
# To change a recipe, give its whole list of steps in an overlay.
#
# A step is a name and the parameters of its estimator. A list of values is a grid: the combination with the lowest
# balanced error in cross-validation on the training split is taken, and of equals the one listed first.
#
#   standardize    StandardScaler              select     ScoreSelector
#   pca            PCA                         normalize  RowColumnNormalizer
#   unit_variance  one factor for all columns  scale      ScoreScaler
#   svm            TransductiveSVC (last)      tsvm_rfe   TransductiveRFESelector
challenge:
  # The recipes to run. Each is named after its data set in the catalogue.
  datasets: [arcene, gisette, dexter, dorothea, madelon]
  folds: 5

  # The plain SVM that every recipe is set against.
  baseline:
    - unit_variance: {}
    - svm: {kernel: linear, C: [0.1, 1, 10, 100], class_weight: balanced}

  recipes:
    arcene:
      features: 10000
      # How often cross-validation is repeated with new folds. Small training splits need more.
      repeats: 3
      steps:
        - standardize: {}
        - pca: {n_components: [7, 10, 13, 16, 20], whiten: [false, true], svd_solver: full}
        - svm: {kernel: rbf, C: 32, gamma: 0.015625}

    gisette:
      features: 5000
      # The slides' balanced error on the hidden test split.
      slides_ber: 0.0158
      steps:
        - select: {score_name: fisher, n_features_to_select: [250, 500, 1000, 2000]}
        - unit_variance: {}
        - svm: {kernel: poly, degree: 2, gamma: 1, coef0: 1, C: [1, 10]}

    dexter:
      features: 20000
      slides_ber: 0.044
      repeats: 2
      steps:
        - normalize: {}
        - tsvm_rfe:
            score_name: fscore
            prune_to: 4000
            score_power: [0.25, 0.5, 1]
            weight_power: [0.25, 0.5, 1]
            step: 0.5
            n_features_to_select: [2000, 1000, 500]
            rescale: true
        - svm: {kernel: linear, C: [1, 10]}

    dorothea:
      features: 100000
      slides_ber: 0.1152
      # The variant that the slides used, where it is not the transductive one.
      slides_variant: inductive
      steps:
        - select: {score_name: odds, n_features_to_select: [100, 400, 1600, 6400, 25600]}
        - normalize: {}
        - scale: {score_name: fscore, power: [0.5, 1]}
        - unit_variance: {}
        - svm: {kernel: linear, C: [0.001, 0.01, 0.1, 1], class_weight: {1: 19.5}}
      # Each of these takes its turn in the `select` step, with its own cross-validation.
      compare_scores: [fisher, fscore, snr, ttest, odds, bns, mi, ber]

    madelon:
      features: 500
      steps:
        - select: {score_name: snr, n_features_to_select: 13}
        - standardize: {}
        - svm: {kernel: rbf, C: 1, gamma: 1}
      # The columns that are not probes, counted from 0. Only the scorer is given them.
      relevant: [28, 48, 64, 105, 128, 153, 241, 281, 318, 336, 338, 378, 433, 442, 451, 453, 455, 472, 475, 493]
