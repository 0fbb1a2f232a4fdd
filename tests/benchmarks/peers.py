"""The peers. From a raw frame, its ranks and new rows, each gives probabilities and seconds."""

from functools import partial

import torch.jit
from lightgbm import LGBMClassifier
from mord import LogisticAT
from sklearn.ensemble import ExtraTreesClassifier

from .catboost_client import catboost
from .encoding import as_numbers, with_categories, without_blanks
from .measure import timed

# pytabkit 1.8 needs torch.jit.script, which is gone, for activations that RealMLP does not use.
torch.jit.script = lambda function: function
from pytabkit import RealMLP_TD_Classifier  # noqa: E402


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
    "CatBoost": partial(catboost, "classifier"),
    "RealMLP": partial(timed, realmlp),
    "LightGBM": partial(timed, lightgbm),
    "Extra trees": partial(timed, extra_trees),
    "mord": partial(timed, mord),
}
