"""Judge feature selection on wide two-class data."""
