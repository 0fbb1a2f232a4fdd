"""What a LightGBM user would run in place of `train`: read with pandas, fit, and save.

Run it:  python -m benchmarks.one_job train.csv model.pickle
"""

import pickle
import sys
from pathlib import Path

import pandas as pd
from lightgbm import LGBMClassifier


def read(path):
    frame = pd.read_csv(path)
    words = frame.select_dtypes(exclude="number")
    return frame.astype(dict.fromkeys(words, "category")).drop(columns="label"), frame.label


if __name__ == "__main__":
    model = LGBMClassifier(verbose=-1).fit(*read(sys.argv[1]))
    Path(sys.argv[2]).write_bytes(pickle.dumps(model))
