"""The peers. Each takes a raw frame, its ranks and new rows, and returns class probabilities."""

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from mord import LogisticAT
from pytabkit import RealMLP_TD_Classifier
from sklearn.ensemble import ExtraTreesClassifier


def text_columns(X):
    return [name for name in X if not pd.api.types.is_numeric_dtype(X[name])]


def with_categories(X, new):
    """Give both frames the training rows' categories; a blank or a new one is "blank"."""
    X, new = X.copy(), new.copy()
    for name in text_columns(X):
        known = sorted({*X[name].dropna().astype(str), "blank"})
        for frame in (X, new):
            texts = frame[name].astype(str)
            frame[name] = pd.Categorical(texts.where(texts.isin(known), "blank"), known)
    return X, new


def without_blanks(X, new):
    medians = X.median(numeric_only=True).fillna(0)
    return [frame.fillna(medians) for frame in with_categories(X, new)]


def as_numbers(X, new):
    """One-hot encode, leaving out columns of over 300 categories, and standardise."""
    many = [name for name in text_columns(X) if X[name].nunique() > 300]
    X, new = (pd.get_dummies(f.drop(columns=many)).astype(float) for f in without_blanks(X, new))
    return [((frame - X.mean()) / X.std().replace(0, 1)).to_numpy() for frame in (X, new)]


def catboost(X, y, new):
    X, new = with_categories(X, new)
    held = np.random.RandomState(0).permutation(len(y)) < len(y) // 5
    held[np.unique(y, return_index=True)[1]] = False  # training must see every class
    model = CatBoostClassifier(
        thread_count=1, verbose=0, allow_writing_files=False, cat_features=text_columns(X)
    )
    model.fit(X[~held], y[~held], eval_set=(X[held], y[held]), early_stopping_rounds=50)
    return model.predict_proba(new, thread_count=1)


def realmlp(X, y, new):
    X, new = without_blanks(X, new)
    model = RealMLP_TD_Classifier(
        n_epochs=256 if len(y) < 2000 else 64 if len(y) < 10_000 else 16,
        val_metric_name="cross_entropy",
        use_ls=False,
        n_threads=1,
        random_state=0,
        device="cpu",
    )
    return model.fit(X, y).predict_proba(new)


def lightgbm(X, y, new):
    X, new = with_categories(X, new)
    return LGBMClassifier(n_jobs=1, verbose=-1).fit(X, y).predict_proba(new)


def extra_trees(X, y, new):
    X, new = as_numbers(X, new)
    model = ExtraTreesClassifier(300, min_samples_leaf=2, random_state=0)
    return model.fit(X, y).predict_proba(new)


def mord(X, y, new):
    X, new = as_numbers(X, new)
    return LogisticAT().fit(X, y).predict_proba(new)


PEERS = {
    "CatBoost": catboost,
    "RealMLP": realmlp,
    "LightGBM": lightgbm,
    "Extra trees": extra_trees,
    "mord": mord,
}
