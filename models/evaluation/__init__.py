"""Measure a model. Everything here takes arrays and functions, never an estimator."""
