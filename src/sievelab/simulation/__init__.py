"""Distributions whose true feature sets are known."""
