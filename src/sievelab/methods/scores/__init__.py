"""Scores of one feature at a time (Wu and Li 2003). Each takes dense or sparse data; a constant column scores 0."""
