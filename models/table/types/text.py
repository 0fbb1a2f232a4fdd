"""Free text, such as a review.

Two ridge regressions on its terms predict the rank, and how far the rank is from the average.
Their predictions are the learner's inputs. For training rows, they are out-of-fold predictions.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from ..raw import RawColumn, by_row, factorise
from ..rows import Rows
from ..settings import ReadSettings
from .base import Column, ColumnType, Encoder, Examples, Readings
from .terms import (
    UNKNOWN,
    common_terms,
    common_words,
    in_chunks,
    spell_term,
    split_texts,
    tf_idf,
)
lazy from .ridge import Design, fit_ridges  # which imports torch

FOLDS = 8  # so that each fold's regression is fitted on nearly all the rows
TARGETS = 2  # the rank, and its distance from the average
MIN_DIFFERENT = 20  # a column with fewer distinct texts is categorical, however long they are
MIN_DIFFERENT_SHARE = 0.5  # distinct texts per filled row; below this, they repeat like categories
MANY_DIFFERENT = 200  # this many distinct long texts are too many for categories, even if repeated
MIN_WORDS = 4  # the mean length of prose, in words; names and labels are shorter
LONG_WORDS = 12  # from this mean length, the cells are too long to be names or addresses
MAX_STOCK_WORDS = 3  # different people can write the same few words, but a longer match is a copy
MAX_EFFECTS = 100  # how many of the most positive terms, and of the most negative, `explain` gets


@dataclass
class TextType(ColumnType):
    """A column of prose. Each row has its word codes, and an ID that equal texts share."""

    name = "text"
    title = "Text"
    may_be_id = False

    vocabulary: list[str] = field(default_factory=list)

    @classmethod
    def recognise(cls, raw: RawColumn) -> Self | None:
        if not is_prose(raw):
            return None
        vocabulary = common_words(raw.as_text.parsed(split_texts))
        return cls(vocabulary=vocabulary) if vocabulary else None

    @cached_property
    def code_of(self) -> dict[str, int]:
        """Each word's position in the vocabulary."""
        return {word: code for code, word in enumerate(self.vocabulary)}

    def read(self, raw: RawColumn, settings: ReadSettings) -> Readings:
        raw = raw.as_text
        split = raw.parsed(split_texts)
        codes = np.array([self.code_of.get(word, UNKNOWN) for word in split.words], np.int32)
        texts = [codes[text] for text in split.texts] + [codes[:0]]  # the last is for blank cells
        _, identities = factorise([text.tobytes() for text in split.texts])
        parts = {
            "words": np.fromiter(texts, object)[raw.codes],
            "identity": by_row(identities, raw.codes, -1),
        }
        return Readings.only(Column(self, parts))

    def is_blank(self, column: Column) -> np.ndarray:
        return column.parts["identity"] < 0

    def arrays(self, column: Column) -> list[np.ndarray]:
        # `has_copies` looks for repeated rows that shuffling each array breaks up. Shuffling
        # one array alone breaks none, so the ID of a long text is given twice.
        identity = column.parts["identity"]
        is_long = np.array([len(text) > MAX_STOCK_WORDS for text in column.parts["words"]])
        return [identity, np.where(is_long, identity, -1)]

    def fit_encoder(self, column: Column, rows: Rows) -> tuple[Encoder, list[np.ndarray]]:
        texts = column.parts["words"]
        is_filled = ~self.is_blank(column)
        _, first_rows = np.unique(column.parts["identity"], return_index=True)
        terms, idf = common_terms(list(texts[first_rows]))
        if not len(terms):
            encoder = {"terms": terms, "idf": idf, "weights": np.empty((0, TARGETS), np.float32)}
            return encoder, self.encode(column, encoder)

        blocks = ((tf_idf(chunk, terms, idf), len(chunk)) for _, chunk in in_chunks(list(texts)))
        weights = rows.weights * is_filled
        folds = rows.folds(FOLDS, seed=1)
        fold_weights = weights[:, None] * (folds[:, None] != np.arange(FOLDS))  # (rows, FOLDS)
        coefficients, predictions = fit_ridges(
            Design(blocks, len(terms)),
            np.tile(centred_targets(rows.ranks, weights), FOLDS),
            fold_weights.repeat(TARGETS, axis=1),
        )
        out_of_fold = predictions.reshape(-1, FOLDS, TARGETS)[np.arange(len(rows)), folds]
        average = coefficients.reshape(-1, FOLDS, TARGETS).mean(axis=1)
        encoder = {"terms": terms, "idf": idf, "weights": average}
        return encoder, list(np.where(is_filled, out_of_fold.T, np.nan))

    def encode(self, column: Column, encoder: Encoder) -> list[np.ndarray]:
        inputs = np.zeros((TARGETS, len(column)))
        texts = list(column.parts["words"]) if len(encoder["terms"]) else []
        for start, chunk in in_chunks(texts):
            rows, terms, values = tf_idf(chunk, encoder["terms"], encoder["idf"])
            for own, weights in zip(inputs, encoder["weights"].T, strict=True):
                sums = np.bincount(rows, values * weights[terms], len(chunk))
                own[start : start + len(chunk)] = sums
        return list(np.where(self.is_blank(column), np.nan, inputs))

    def examples(self, column: Column) -> Examples | None:
        return None  # no one text stands for many; `word_effects` shows what the column does

    def word_effects(self, encoder: Encoder) -> dict[str, float]:
        weights = encoder["weights"][:, 0]
        order = np.argsort(weights)
        ends = np.union1d(order[:MAX_EFFECTS], order[-MAX_EFFECTS:])
        names = [spell_term(term, self.vocabulary) for term in encoder["terms"][ends].tolist()]
        return dict(zip(names, weights[ends].tolist(), strict=True))


def centred_targets(ranks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return each row's rank and its distance from the mean rank, both centred: (rows, TARGETS).

    The distance tells a word for a middle rating, such as "mediocre", from one that says nothing.
    """
    offsets = ranks - np.average(ranks, weights=weights)
    distances = np.abs(offsets)
    return np.column_stack([offsets, distances - np.average(distances, weights=weights)])


def is_prose(raw: RawColumn) -> bool:
    """Tell free text from categories, names, addresses and IDs, in any language with spaces."""
    if len(raw.texts) < MIN_DIFFERENT:
        return False
    cells = [text.split() for text in raw.sample]
    words = [word for cell in cells for word in cell if any(map(str.isalpha, word))]
    length = len(words) / len(cells)
    is_varied = len(raw.texts) >= MIN_DIFFERENT_SHARE * raw.is_filled.sum()
    if length >= LONG_WORDS:
        return bool(is_varied or len(raw.texts) >= MANY_DIFFERENT)
    are_names = 2 * sum(word != word.lower() for word in words) > len(words)
    are_addresses = 2 * sum(text.strip()[:1].isdigit() for text in raw.sample) > len(cells)
    return bool(is_varied and length >= MIN_WORDS and not are_names and not are_addresses)
