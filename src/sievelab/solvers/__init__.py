"""Optimisation problems as plain functions on arrays."""
