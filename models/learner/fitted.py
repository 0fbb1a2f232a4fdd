"""The built-in learner once it is trained: from typed columns to a method's outputs."""

from dataclasses import dataclass

import numpy as np
from torch import Tensor

from ..table.dataset import Dataset
from ..table.frames.frame import Frame
from ..table.header import Header
from ..table.progress import Progress
from ..table.rows import Rows
from ..table.schema import Schema
from ..table.settings import ReadSettings
from ..table.types.base import Columns
from .features import Features
from .holdout import CHUNK_CELLS
from .network import Blend
from .task import Task
from .torch_state import plain_torch
from .training import train

NEW_WORD_SHARE = 0.1  # of a column. A few new words are normal, and not worth a warning
MIN_WIDTH = 100  # the hidden layers are about this wide, however few the features


@dataclass
class FittedLearner:
    """Everything that turns a table's cells into outputs."""

    schema: Schema
    features: Features
    model: Blend
    is_mirrored: bool  # whether it was trained on the reversed scale

    @property
    def header(self) -> Header:
        """The training columns' names."""
        return self.schema.header

    def answer(
        self, frame: Frame, positions: dict[str, int], settings: ReadSettings, task: Task
    ) -> tuple[np.ndarray, list[str]]:
        """Read a frame. Return its outputs, and remarks on whatever is unlike training."""
        settings = settings.for_columns(self.header.names)
        table = self.schema.read(frame.raw_columns(positions), settings)
        remarks = self.schema.surprises(table, NEW_WORD_SHARE, "in row {}".format)
        return self.outputs(table.columns, task), remarks

    def outputs(self, columns: Columns, task: Task) -> np.ndarray:
        """Return (rows, outputs)."""
        with plain_torch(with_gradients=False):
            packed = self.features.packing.pack(columns)
            size = CHUNK_CELLS // max(len(self.features), MIN_WIDTH)
            outputs = np.empty((len(packed), len(self.model.start)))
            for start in range(0, len(packed), size):
                inputs = self.features.expand(packed[start : start + size]).double()
                outputs[start : start + size] = self.averaged(self.model(inputs), task)
            return outputs

    def word_effects(self, name: str) -> dict[str, float]:
        """Return how much some of a column's words raise the rank, if it is text."""
        encoder = self.features.packing.encoders.get(name, {})
        effects = self.schema.types[name].word_effects(encoder)
        sign = -1 if self.is_mirrored else 1
        return {word: sign * effect for word, effect in effects.items()}

    def averaged(self, logits: Tensor, task: Task) -> np.ndarray:
        """Turn the members' logits into their average outputs."""
        outputs = task.link(logits).mean(dim=0).numpy()
        return 1 - outputs[:, ::-1] if self.is_mirrored else outputs


def fit_learner(
    dataset: Dataset, task: Task, learner: str, seed: int, progress: Progress
) -> FittedLearner:
    """Train on a dataset.

    If the method allows, flip the ranks to one standard direction, in which the first off-centre
    row is low. A reversed scale then gives the very same network, and an exactly mirrored result.
    """
    ranks = dataset.labels.ranks
    top = len(dataset.labels.classes) - 1
    first_off_centre = ranks[np.argmax(2 * ranks != top)]
    is_mirrored = task.can_mirror and bool(2 * first_off_centre > top)
    if is_mirrored:
        ranks = top - ranks
    rows = Rows(ranks, dataset.weights / dataset.weights.mean(), dataset.clusters)
    features, model = train(dataset.columns, rows, task, learner, seed, progress)
    return FittedLearner(dataset.schema, features, model, is_mirrored)
