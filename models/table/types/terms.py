"""Turn texts into TF-IDF weights of their terms, which are words and pairs of adjacent words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

# A word is whatever lies between spaces and punctuation, as \w would cut Hindi at each vowel sign.
PUNCTUATION = r"\x00-/:-@\[-`{-\xbf\u060c\u061f\u0964\u2010-\u205e\u3001-\u303f"
EMOJI = r"\u2600-\u27bf\U0001f300-\U0001faff"
WORD = re.compile(rf"[^\s{PUNCTUATION}{EMOJI}]+|[!?{EMOJI}]")
MIN_TEXTS = 3  # different ones must hold a term, so that a model never saves one person's name
PAIR_WEIGHT = 0.6  # pairs are rarer than words, and so noisier. Chosen on SST-5's training file
CHUNK_WORDS = 1_000_000  # are worked on at a time, which bounds the memory
UNKNOWN = -1  # the code of a word that is not in the vocabulary
# A term is one number: the code of its first word times BASE, plus that of its second or NO_SECOND.
BASE = 2**31
NO_SECOND = BASE - 1


class Split(NamedTuple):
    """Some texts as words."""

    words: list[str]  # the different ones
    texts: list[np.ndarray]  # each text's words, as positions among those


class Entries(NamedTuple):
    """The cells of a sparse matrix that are not 0, row by row."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray


def split_words(text: str) -> list[str]:
    """Return a text's words, without their case.

    >>> split_words("Not bad, NOT bad!")
    ['not', 'bad', 'not', 'bad', '!']
    """
    return WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def split_texts(texts: list[str]) -> Split:
    """Split every text, and number the words as they come."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    coded = [np.fromiter(map(numbers.__getitem__, split_words(text)), np.int32) for text in texts]
    return Split(list(numbers), coded)


def in_chunks(texts: list[np.ndarray]) -> Iterator[tuple[int, list[np.ndarray]]]:
    """Yield the texts a chunk at a time, each with the position of its first."""
    start = size = 0
    for end, text in enumerate(texts, start=1):
        size += len(text)
        if size >= CHUNK_WORDS or end == len(texts):
            yield start, texts[start:end]
            start, size = end, 0


def count_terms(texts: list[np.ndarray]) -> Entries:
    """Count each term in each text. The columns are the terms' own numbers."""
    words = np.concatenate(texts, dtype=np.int64)
    rows = np.arange(len(texts)).repeat([len(text) for text in texts])
    is_known = words != UNKNOWN
    is_pair = is_known[:-1] & is_known[1:] & (rows[:-1] == rows[1:])
    singles = words[is_known] * BASE + NO_SECOND
    pairs = words[:-1][is_pair] * BASE + words[1:][is_pair]

    terms, positions = np.unique(np.concat([singles, pairs]), return_inverse=True)
    rows = np.concat([rows[is_known], rows[1:][is_pair]])
    cells, counts = np.unique(rows * len(terms) + positions, return_counts=True)
    rows, positions = np.divmod(cells, len(terms))
    return Entries(rows, terms[positions], counts)


def common_words(split: Split) -> list[str]:
    """Return the words that enough different texts hold."""
    counts = np.zeros(len(split.words), int)
    different = {text.tobytes(): text for text in split.texts}
    for text in different.values():
        counts[text] += 1  # once, however often the text repeats a word
    return sorted(split.words[position] for position in np.flatnonzero(counts >= MIN_TEXTS))


def common_terms(texts: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the terms that enough of these different texts hold, and the weight of each."""
    found = np.concat([count_terms(chunk).columns for _, chunk in in_chunks(texts)])
    terms, counts = np.unique(found, return_counts=True)
    is_common = counts >= MIN_TEXTS
    terms = terms[is_common]
    idf = 1 + np.log((1 + len(texts)) / (1 + counts[is_common]))
    is_word = terms % BASE == NO_SECOND
    return terms, np.where(is_word, idf, PAIR_WEIGHT * idf).astype(np.float32)


def tf_idf(texts: list[np.ndarray], terms: np.ndarray, idf: np.ndarray) -> Entries:
    """Return a row of length 1 for each text, with a column for each of `terms`."""
    rows, found, counts = count_terms(texts)
    columns = np.searchsorted(terms, found).clip(max=len(terms) - 1)
    is_known = terms[columns] == found
    rows, columns = rows[is_known], columns[is_known]
    values = (1 + np.log(counts[is_known])) * idf[columns]
    lengths = np.sqrt(np.bincount(rows, values**2))
    return Entries(rows, columns, values / lengths[rows])


def spell_term(term: int, vocabulary: list[str]) -> str:
    """Write a term's word, or its two."""
    return " ".join(vocabulary[code] for code in divmod(term, BASE) if code != NO_SECOND)
