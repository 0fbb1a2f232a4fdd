"""A column of free text: what is taken for one, what is learned, and what is saved."""

import numpy as np
import pandas as pd
import pytest
import torch
from conftest import LOGISTIC, problem, read
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from models import ExtendedBinary, cross_validate, explain, load, save
from models.table.raw import RawColumn
from models.table.rows import Rows
from models.table.types import recognise, ridge, terms

FILLER = [first + second for first in "bdfgklmnprst" for second in ("a", "en", "ilo", "ust", "or")]
VERDICTS = ["awful", "not good", "fair", "good", "superb"]


def filler(random, rows, words=8):
    return [" ".join(random.choice(FILLER, words)) for _ in range(rows)]


@pytest.fixture
def reviews(random):
    grade = random.integers(5, size=400)
    pieces = zip(filler(random, 400, 3), grade, filler(random, 400, 3), strict=True)
    texts = [f"{start}, {VERDICTS[rank]} {end}." for start, rank, end in pieces]
    return pd.DataFrame({"review": texts}), grade


def type_of(cells):
    texts = list(dict.fromkeys(cells))
    codes = np.array([texts.index(cell) for cell in cells], np.int32)
    return recognise(RawColumn("x", np.full(len(cells), np.nan), codes, texts)).name


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("The {0} was {1}, and I would go again", "text"),
        ("Das Essen war {0} und der Wein {1}", "text"),
        ("यह {0} फ़िल्म बहुत अच्छी {1} थी", "text"),
        ("THE {0} CAME LATE AND NOBODY AT THE {1} WOULD TELL US WHY IT DID", "text"),
        ("Mc{0}, Mrs. Anna Maria van {1}", "category"),
        ("{2} {0} Street, Apt {2}, North {1}, IL 62704", "category"),
        ("{2} north {0} street, upper {1}, kent", "category"),
        ("https://example.org/a/long/path/to/{0}/{1}/{2}", "category"),
        ("{0} {1}", "category"),
        ("这家{0}餐厅的菜很好吃{1}服务也很周到", "category"),
    ],
)
def test_what_is_taken_for_text(random, form, name):
    assert type_of([form.format(*random.choice(FILLER, 2), n) for n in range(100)]) == name


def test_long_answers_that_repeat_are_categories_or_options(random):
    answers = filler(random, 30, words=14)
    assert type_of(answers * 10) == "category"
    assert type_of([";".join(random.choice(answers, 3)) for _ in range(200)]) == "options"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't GO!", ["don", "t", "go", "!"]),
        ("फ़िल्म अच्छी।", ["फ़िल्म", "अच्छी"]),
        ("«Très» bien😀", ["très", "bien", "😀"]),
    ],
)
def test_words(text, words):
    assert terms.split_words(text) == words


def test_tf_idf_and_ridge_agree_with_scikit_learn(random, monkeypatch):
    monkeypatch.setattr(terms, "PAIR_WEIGHT", 1)
    monkeypatch.setattr(terms, "CHUNK_WORDS", 1000)  # several chunks
    monkeypatch.setattr(ridge, "TOLERANCE", 1e-5)
    texts, target, weights = filler(random, 500), random.normal(size=500), random.random(500)
    matrix = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True).fit_transform(texts)
    reference = Ridge(ridge.PENALTY, fit_intercept=False, tol=1e-9).fit(matrix, target, weights)

    coded = terms.split_texts(texts).texts
    common, idf = terms.common_terms(coded)
    blocks = [(terms.tf_idf(chunk, common, idf), len(chunk)) for _, chunk in terms.in_chunks(coded)]
    design = ridge.Design(blocks, len(common))
    _, predicted = ridge.fit_ridges(design, target[:, None], weights[:, None])
    assert len(common) == matrix.shape[1]
    assert np.allclose(predicted[:, 0], reference.predict(matrix), atol=1e-3)


def test_the_commands_learn_from_words_and_pairs(train, score, reviews):
    X, grade = reviews
    assert "Text: review\n" in train(X[:300].assign(grade=grade[:300])).out
    assert (score(X[300:]).scored.predicted == grade[300:]).mean() > 0.9


@pytest.mark.parametrize("direction", [1, -1])
def test_explain_shows_the_words_each_way(reviews, direction):
    X, grade = reviews
    explanation = explain(ExtendedBinary(learner="logistic"), X, direction * grade)
    words = explanation.words["review"]
    assert [words["lower"][0], words["raise"][0]][::direction] == ["awful", "superb"]
    assert f"most raise the rank: {words['raise'][0]}, " in str(explanation)


def test_a_row_is_the_same_alone_and_after_saving(reviews, tmp_path):
    model = ExtendedBinary().fit(*reviews)
    cells = ["superb", None, "", "???", "zzz unknown", "not good " * 100_000, 7, "awful"]
    rows = [{"review": cell} for cell in cells]
    together = model.predict_proba(rows)
    save(model, tmp_path / "m.pt")
    alone = np.vstack([load(tmp_path / "m.pt").predict_proba(row) for row in rows])
    assert np.allclose(alone, together, rtol=0, atol=1e-12)
    assert together[0].argmax() > together[-1].argmax()
    assert model.predict(reviews[0][:0]).shape == (0,)


def test_a_file_holds_only_terms_of_three_different_texts(reviews, tmp_path):
    X, grade = reviews
    X.loc[:2, "review"] = ["Zebedee was rude", "zebedee was RUDE.", "Zebedee was rude"]
    X.loc[3:5, "review"] = ["ask for Zebedee Quill", "Quill awful", "thanks Quill"]
    save(ExtendedBinary(learner="logistic").fit(X, grade), tmp_path / "m.pt")
    assert b"zebedee" not in (tmp_path / "m.pt").read_bytes().lower()
    saved = torch.load(tmp_path / "m.pt")
    vocabulary = saved["columns"]["review"]["fields"]["vocabulary"]
    kept = saved["features"]["encoders"]["review"]["terms"].tolist()
    spelled = [terms.spell_term(term, vocabulary) for term in kept]
    assert [term for term in spelled if "quill" in term] == ["quill"]


def first_input(texts, ranks, weights=None, clusters=None):
    """Return the training rows' own predictions of their ranks."""
    column = read(texts)
    weights = np.ones(len(texts)) if weights is None else weights
    clusters = np.arange(len(texts)) if clusters is None else clusters
    return column.type.fit_encoder(column, Rows(ranks, weights, clusters))[1][0]


def test_a_persons_own_texts_do_not_give_their_label(random):
    person = np.arange(100).repeat(6)
    texts = [f"{text} signed{n}x" for text, n in zip(filler(random, 600), person, strict=True)]
    ranks = random.integers(5, size=100)[person]
    assert np.corrcoef(first_input(texts, ranks), ranks)[0, 1] > 0.5
    assert np.corrcoef(first_input(texts, ranks, clusters=person), ranks)[0, 1] < 0.15


def test_weights_decide_what_a_word_means(reviews):
    X, grade = reviews
    is_trusted = np.arange(400) % 4 == 0
    ranks = np.where(is_trusted, grade, 4 - grade)
    predicted = first_input(X.review, ranks, weights=np.where(is_trusted, 3.97, 0.01))
    assert np.corrcoef(predicted, grade)[0, 1] > 0.5


def test_copied_texts_stay_in_one_fold(validate, random):
    once = pd.DataFrame({"review": filler(random, 200), "grade": random.integers(4, size=200)})
    said = validate(pd.concat([once, once[:120], once[:70]]), *LOGISTIC).out
    assert "190 row(s) repeat" in said
    assert "does not clearly beat guessing" in said


def test_text_that_says_nothing_changes_the_score_by_under_one_percent(random):
    X, y = problem(1500, noise=1)
    plain = pd.DataFrame(X)
    before, after = (
        cross_validate(ExtendedBinary(), frame, y).estimate.measures["ranked probability score"]
        for frame in (plain, plain.assign(note=filler(random, 1500)))
    )
    assert after == pytest.approx(before, rel=0.01)


def test_a_fold_may_have_no_text_at_all(random):
    notes = filler(random, 25) + [None] * 275
    X, y = problem()
    frame, groups = pd.DataFrame(X).assign(note=notes), np.arange(300) // 25
    assert cross_validate(ExtendedBinary(), frame, y, groups=groups).estimate.beats_guessing
