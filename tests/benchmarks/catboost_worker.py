"""Run and time CatBoost's jobs for catboost_client.py. This file runs under Python 3.14."""

import pickle
import sys

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor

from .encoding import text_columns, with_categories
from .measure import timed

QUIET = {"thread_count": 1, "verbose": 0, "allow_writing_files": False}


def stopped_early(X, y, new, **columns):
    held = np.random.RandomState(0).permutation(len(y)) < len(y) // 5
    held[np.unique(y, return_index=True)[1]] = False  # training must see every class
    model = CatBoostClassifier(**QUIET, **columns)
    model.fit(X[~held], y[~held], eval_set=(X[held], y[held]), early_stopping_rounds=50)
    return model.predict_proba(new, thread_count=1)


def classifier(X, y, new):
    X, new = with_categories(X, new)
    return stopped_early(X, y, new, cat_features=text_columns(X))


def regressor(X, y, new):
    return CatBoostRegressor(**QUIET).fit(X, y).predict(new, thread_count=1)


def text(X, y, new):
    order = np.random.RandomState(0).permutation(len(y))  # a file may be sorted by its rating
    return stopped_early(X.iloc[order], y[order], new, text_features=list(X.columns))


JOBS = {"classifier": classifier, "regressor": regressor, "text": text}

if __name__ == "__main__":
    while sys.stdin.buffer.peek():
        job, X, y, new = pickle.load(sys.stdin.buffer)
        result, seconds = timed(JOBS[job], pd.DataFrame(X), np.array(y), pd.DataFrame(new))
        pickle.dump((result, seconds), sys.stdout.buffer)
        sys.stdout.buffer.flush()
