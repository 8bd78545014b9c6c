"""The scikit-learn face of `methods`. As in scikit-learn, no estimator standardises: a pipeline does.

A selector does give the features unit variance if their standard deviations differ more than tenfold, unless
`rescale=False`. All have `support_` and `n_features_`, and `size_by_` says what cut a ranking. A solver that falls
short of `tol` issues a `ConvergenceWarning`. The SVMs hold a samples x samples matrix or, with over 400 samples and
over four for each feature, a features x features one.

`GridSearchCV` passes `X_unlabeled` whole to every fold, unless it has exactly as many rows as `X`: then scikit-learn
splits it with `X`.
"""
