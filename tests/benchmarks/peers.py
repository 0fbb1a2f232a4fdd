"""The seven peers. Each takes training rows, their ranks and new rows, and predicts ranks."""

import numpy as np
import torch
from catboost import CatBoostRegressor
from coral_pytorch.dataset import corn_label_from_logits
from coral_pytorch.losses import corn_loss
from lightgbm import LGBMRegressor
from mord import LogisticAT
from ogboost import GradientBoostingOrdinal
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import StandardScaler
from skordinal.classifiers import REDSVM
from torch import nn


def median_class(model, new):
    return model.classes_[(model.predict_proba(new).cumsum(axis=1) >= 0.5).argmax(axis=1)]


def prepared(peer):
    """Standardise on the training rows, and close the gaps that absent classes leave."""

    def predict(X, y, new):
        scaler, (classes, ranks) = StandardScaler().fit(X), np.unique(y, return_inverse=True)
        return classes[peer(scaler.transform(X), ranks, scaler.transform(new)).astype(int)]

    return predict


def catboost(X, y, new):
    model = CatBoostRegressor(thread_count=1, verbose=0, allow_writing_files=False)
    return model.fit(X, y).predict(new, thread_count=1).round().clip(y.min(), y.max())


def lightgbm(X, y, new):
    return LGBMRegressor(n_jobs=1, verbose=-1).fit(X, y).predict(new).round().clip(y.min(), y.max())


def extra_trees(X, y, new):
    return median_class(ExtraTreesClassifier(300, random_state=0).fit(X, y), new)


@prepared
def redsvm_tuned(X, y, new):
    grid = {"C": [0.3, 3, 30], "gamma": [gamma / X.shape[1] for gamma in (0.1, 0.5, 2.5)]}
    sample = np.random.RandomState(0).permutation(len(y))[:1500]
    search = GridSearchCV(
        REDSVM(), grid, scoring="neg_mean_absolute_error", cv=KFold(3), refit=False
    )
    return REDSVM(**search.fit(X[sample], y[sample]).best_params_).fit(X, y).predict(new)


@prepared
def corn(X, y, new):
    torch.manual_seed(0)
    k, inputs, ranks = int(y.max()) + 1, torch.tensor(X).float(), torch.tensor(y)
    layers = [nn.Linear(X.shape[1], 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU()]
    model = nn.Sequential(*layers, nn.Linear(64, k - 1))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.005)
    for _ in range(50):
        for batch in torch.randperm(len(y)).split(128):
            optimizer.zero_grad()
            corn_loss(model(inputs[batch]), ranks[batch], k).backward()
            optimizer.step()
    return corn_label_from_logits(model(torch.tensor(new).float())).numpy()


@prepared
def ogboost(X, y, new):
    return GradientBoostingOrdinal(random_state=0).fit(X, y).predict(new)


@prepared
def mord(X, y, new):
    return LogisticAT().fit(X, y).predict(new)


PEERS = {
    "CatBoost": catboost,
    "REDSVM, tuned": redsvm_tuned,
    "Extra trees": extra_trees,
    "LightGBM": lightgbm,
    "CORN": corn,
    "OGBoost": ogboost,
    "mord": mord,
}
