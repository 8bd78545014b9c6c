"""Learners: each fits a model on standardised features. The one called NAME is the class `Learner` of NAME.py."""
