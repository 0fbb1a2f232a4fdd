"""Ratings from the words of reviews, beside scikit-learn's usual pipeline and CatBoost.

The folder holds NAME-train.csv and NAME-test.csv, each with a text and then a rating.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from .accuracy import judge, ours
from .catboost_client import catboost
from .measure import print_table, run_python, timed
from .scale import SCORE, TRAIN
from .tables import review_files

LONG_ROWS, LONG_WORDS, VOCABULARY = 200_000, 100, 100_000


def guessing(X, y, new):
    return np.bincount(y) / len(y), 0.0


def pipeline(X, y, new):
    terms = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True)
    model = make_pipeline(terms, LogisticRegression(C=4, max_iter=1000))  # C: by cross-validation
    return timed(lambda: model.fit(X.text, y).predict_proba(new.text))


CONTESTANTS = {
    "Guessing": guessing,
    "ExtendedBinary": ours,
    "scikit-learn: TF-IDF, logistic regression": pipeline,
    "CatBoost's `text_features`": lambda X, y, new: catboost("text", X, y, new),
}


def long_table():
    """Make texts whose words are as uneven as real ones, and of which a tenth move the label."""
    random = np.random.default_rng(0)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    lengths = random.integers(2, 9, VOCABULARY)
    words = np.array(["".join(random.choice(letters, length)) for length in lengths], object)
    chances = 1 / np.arange(1, VOCABULARY + 1)
    texts = random.choice(VOCABULARY, (LONG_ROWS, LONG_WORDS), p=chances / chances.sum())
    effects = random.normal(size=VOCABULARY) * (random.random(VOCABULARY) < 0.1)
    scores = effects[texts].sum(axis=1)
    labels = pd.qcut(scores + random.normal(0, scores.std() / 2, LONG_ROWS), 5, labels=False)
    return pd.DataFrame({"text": [" ".join(words[text]) for text in texts], "label": labels})


def run(folder):
    for name, train, test in review_files(folder):
        X = pd.concat([train[0], test[0]], ignore_index=True).to_frame("text")
        y = np.concat([train[1], test[1]])
        split = np.split(np.arange(len(y)), [len(train[1])])
        ours(X[:100], y[:100], X[:1])  # so that no import is timed
        rows = []
        for who, contestant in CONTESTANTS.items():
            score, error, seconds = judge(contestant, X, y, *split)
            rows.append([who, error, score, f"{seconds:.2f}"])
        print_table(name, ["", "Error", "Score", "Seconds"], rows)

    with tempfile.TemporaryDirectory() as scratch:
        long_table().to_csv(Path(scratch, "train.csv"), index=False)
        costs = [run_python(scratch, *job.split()) for job in (TRAIN, SCORE)]
    row = [f"{seconds:.0f} s, {megabytes:,.0f} MB" for seconds, megabytes in costs]
    print_table(f"{LONG_ROWS:,} texts of {LONG_WORDS} words", ["train", "score"], [row])
