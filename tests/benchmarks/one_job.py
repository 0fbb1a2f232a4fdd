"""Read a file with pandas, fit, and predict another: one process, so that memory is its own.

Run it:  python -m benchmarks.one_job ExtendedBinary train.csv test.csv
Prints the mean error, and the milliseconds to predict one row.
"""

import sys
import timeit

import numpy as np
import pandas as pd


def make(name, frame):
    if name == "LightGBM":
        from lightgbm import LGBMRegressor

        return LGBMRegressor(n_jobs=1, verbose=-1)
    if name == "CatBoost":
        from catboost import CatBoostRegressor

        words = list(frame.select_dtypes("category"))
        return CatBoostRegressor(
            thread_count=1, verbose=0, allow_writing_files=False, cat_features=words
        )
    from models import ExtendedBinary

    return ExtendedBinary()


if __name__ == "__main__":
    name, *paths = sys.argv[1:]
    train, test = (pd.read_csv(p, dtype={"shop": "category", "plan": "category"}) for p in paths)
    y, truth = train.pop("label"), test.pop("label")
    model, row = make(name, train).fit(train, y), test[:1]
    error = np.abs(model.predict(test).round().clip(0, y.max()) - truth).mean()
    print(error, 1000 * np.median(timeit.repeat(lambda: model.predict(row), number=1, repeat=21)))
