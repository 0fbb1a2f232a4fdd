"""The metrics, against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from models.report import confusion_matrix, median_rank, metrics


@pytest.mark.filterwarnings("ignore")  # scikit-learn warns where kappa is undefined
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1))
def test_metrics_match_even_when_classes_are_absent(pairs):
    actual, predicted = np.array(pairs).T
    labels = list(range(6))
    confusion = confusion_matrix(actual, predicted, 6)
    assert np.array_equal(confusion, reference.confusion_matrix(actual, predicted, labels=labels))
    expected = [
        reference.accuracy_score(actual, predicted),
        np.mean(abs(actual - predicted) <= 1),
        reference.mean_absolute_error(actual, predicted),
        reference.cohen_kappa_score(actual, predicted, labels=labels, weights="quadratic"),
    ]
    assert list(metrics(confusion).values()) == pytest.approx(expected, nan_ok=True, abs=1e-9)


@given(st.lists(st.integers(0, 5), min_size=1).map(np.array))
def test_no_constant_guess_beats_the_median(ranks):
    assert abs(ranks - median_rank(ranks)).sum() == min(abs(ranks - c).sum() for c in range(6))
