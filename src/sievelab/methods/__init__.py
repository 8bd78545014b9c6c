"""Selectors and classifiers as plain functions on arrays."""
