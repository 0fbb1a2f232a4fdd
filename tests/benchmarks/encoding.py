"""Prepare raw frames for the peers that cannot take them as they are."""

import pandas as pd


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
