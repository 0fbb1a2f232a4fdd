"""Measure a model: folds, measures, cross-validation, and which columns matter."""
