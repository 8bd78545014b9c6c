"""The tables, figure and report section of the NIPS 2003 challenge recipes.

The test labels were never released, so the files at hand decide the `protocol`. Under `validation` the training split
trains, and the validation and test rows are the unlabelled ones; `validation_without_test_rows` lacks the latter. The
job that fits never opens the validation labels. `cv_within_validation` cross-validates that split alone.

Settings come from five inductive folds, and the transductive variant takes the same. The control `svm_at_prevalence`
moves the plain SVM's threshold to the training share of positives, and `unsupervised_steps` gives the unlabelled rows
to the steps that need no labels, but to no SVM. An error's interval joins the classes' Wilson intervals, and a change
has a paired, adjusted Wald interval. Both cover only the sampling of the scored rows.
"""
