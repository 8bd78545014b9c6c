"""Resampling, stored predictions and measures.

A *resampling* is a module that provides `KEYS`, the fields that name a trial and lead every result row; `RECORD`, the
schema of a trial's stored record; `plan(cell, numbers, seed, task)`, which yields those; and `Trial(record, task)`.

A *scorer* is a module that provides `FIELDS` and `score(trial, fit)`, and for the sweep over C `RISK_FIELDS`. It reads
the stored fit, and is apart from the resampling so that editing a measure reruns no selector.
"""
