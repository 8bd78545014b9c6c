"""Figures, verdicts and reports. Everything here reads result tables and fits nothing."""
