"""The scikit-learn face of `methods`. As in scikit-learn, no estimator standardises: a pipeline does."""
