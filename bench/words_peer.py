"""The features and back ends of `transcript` and `prose` in scikit-learn, for bench.words_speed to time.

It leaves out what scikit-learn has no part for: prose's trigram models, and every calibration.
"""

import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import numpy.typing as npt
from scipy import linalg, sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from bench.text_corpora import Floats, eer_of, read_table

CHUNK = 230
TOKEN = re.compile(r"\w+(?:'\w+)*|\S")


def words(text: str) -> Iterator[str]:
    for line in text.splitlines():
        tokens = ["<s>", *line.split(), "</s>"]
        yield from tokens
        yield from map(" ".join, pairwise(tokens))


def lines(text: str) -> Iterator[str]:
    last = ""
    for tokens in filter(None, map(str.split, text.splitlines())):
        size = int(2 * math.log2(len(tokens)))
        yield from (f"{size}", f"{tokens[0]}^{size}", f"{tokens[-1]}${size}", f"{last}|{tokens[0]}")
        yield from (f"<{back}" for back in range(1, 5) for a, b in zip(tokens, tokens[back:], strict=False) if a == b)
        last = tokens[-1]


def averager(labels: list[str]) -> tuple[sparse.csr_matrix, npt.NDArray[np.intp]]:
    """Times rows, it gives each label's mean. And each row's label as a number."""
    numbers = np.unique(labels, return_inverse=True)[1]
    return normalize(sparse.csr_matrix((np.ones(len(labels), "f"), (numbers, range(len(labels))))), "l1"), numbers


def products(left: sparse.csr_matrix, right: sparse.csr_matrix) -> Floats:
    """Common columns go through BLAS, which is several times quicker than SciPy's sparse product alone."""
    common = np.bincount(right.indices, minlength=right.shape[1]) > 0.04 * right.shape[0]
    dense: Floats = left[:, common].toarray() @ right[:, common].toarray().T
    dense += (left[:, ~common] @ right[:, ~common].T).toarray()
    return dense


def transcripts(folder: Path) -> str:
    background, sides = read_table(folder / "background.tsv"), read_table(folder / "sides.tsv")
    texts = [Path(row["path"]).read_text() for row in background + sides]
    count = len(background)
    means, speakers = averager([row["speaker"] for row in background])
    blocks = []
    parts: tuple[tuple[float, Callable[[str], Iterator[str]] | str], ...] = (
        (0.55, words),
        (0.12, lines),
        (0.33, "char"),
    )
    for weight, analyzer in parts:
        counter = CountVectorizer(
            analyzer=analyzer, ngram_range=(3, 4) if analyzer == "char" else (1, 1), min_df=5, dtype="f"
        )
        known = normalize(counter.fit_transform(texts[:count]).log1p())
        squares = np.asarray(known.power(2).mean(0)).ravel()
        within = (
            np.maximum(0, squares - np.bincount(speakers) @ (means @ known).power(2) / count)
            * count
            / (count - means.shape[0])
        )
        share = np.maximum(0, 1 - within / (squares - np.asarray(known.mean(0)).ravel() ** 2))
        weights = sparse.diags((np.sqrt(share + 0.02) * (within + np.median(within)) ** -0.2).astype("f"))
        block = normalize(sparse.vstack([known, counter.transform(texts[count:]).log1p()]) @ weights)
        blocks.append(block * math.sqrt(weight / (1 - np.square(block[:count].mean(0)).sum())))
    vectors = sparse.hstack(blocks).tocsr()
    kernel = products(vectors, vectors)
    mean = kernel[:, :count].mean(1)
    kernel = kernel - mean - mean[:, None] + mean[:count].mean()
    kernel /= np.sqrt(np.outer(kernel.diagonal(), kernel.diagonal()))
    deviations = kernel[:count] - (means @ kernel[:count])[speakers]
    inner = deviations[:, :count].T - (means @ deviations[:, :count].T)[speakers] + 0.55 * np.eye(count, dtype="f")
    whitened = linalg.solve_triangular(linalg.cholesky(inner, lower=True), deviations, lower=True)
    kernel -= whitened.T @ whitened
    kernel /= np.sqrt(np.outer(kernel.diagonal(), kernel.diagonal()))

    places = {row["path"]: count + n for n, row in enumerate(sides)}
    enrolled = read_table(folder / "enroll.tsv")
    of_models, numbers = averager([row["model"] for row in enrolled])
    members = [places[row["path"]] for row in enrolled]
    scores = of_models @ kernel[members]
    scores /= np.sqrt((of_models @ scores[:, members].T).diagonal())[:, None]
    of_model, of_test = (np.sort(matrix[:, :count])[:, -300:] for matrix in (scores, kernel))
    scores = (scores - of_model.mean(1)[:, None]) / of_model.std(1)[:, None] + (scores - of_test.mean(1)) / of_test.std(
        1
    )
    models = {row["model"]: number for row, number in zip(enrolled, numbers, strict=True)}
    trials = read_table(folder / "trials.tsv")
    found = np.array([scores[models[row["enroll"]], places[row["test"]]] for row in trials])
    targets, eight = (
        np.array([row[key].startswith(start) for row in trials]) for key, start in (("label", "t"), ("enroll", "8"))
    )
    return f"{eer_of(found[eight], targets[eight]):.2f} / {eer_of(found[~eight], targets[~eight]):.2f}"


def chunks_of(tokens: list[str], size: int) -> list[list[str]]:
    count = max(1, round(len(tokens) / size))
    return [tokens[n * len(tokens) // count : (n + 1) * len(tokens) // count] for n in range(count)]


def attribute_group(group: str, folder: Path) -> Iterator[tuple[str, bool]]:
    books = [TOKEN.findall(Path(row["path"]).read_text()) for row in read_table(folder / f"background-{group}.tsv")]
    common = {word for word, n in Counter(w for book in books for w in set(book)).items() if n >= 0.3 * len(books)}

    def masked(tokens: list[str]) -> list[str]:
        return [token if token in common else "<Name>" if token[0].isupper() else "<word>" for token in tokens]

    def pieces(rows: list[dict[str, str]], size: int) -> tuple[sparse.csr_matrix, list[int]]:
        cut = [chunks_of(masked(TOKEN.findall(Path(row["path"]).read_text())), size) for row in rows]
        owners = [n for n, own in enumerate(cut) for _ in own]
        return weigher.transform(counter.transform(chunk for own in cut for chunk in own)), owners

    counter = CountVectorizer(tokenizer=list, token_pattern=None, lowercase=False, ngram_range=(1, 2), min_df=15)
    weigher = TfidfTransformer(sublinear_tf=True)
    background = weigher.fit_transform(
        counter.fit_transform(c for book in books for c in chunks_of(masked(book), CHUNK))
    )
    background = background[:: background.shape[0] // 3000]
    for fold in "1234":
        training, tests = (read_table(folder / f"{kind}-{group}{fold}.tsv") for kind in ("training", "tests"))
        chunks, owners = pieces(training, CHUNK)
        labels = [training[n]["speaker"] for n in owners] + [""] * background.shape[0]
        svm = LinearSVC(tol=0.1, dual=True).fit(sparse.vstack([chunks, background]), labels)
        vectors, owners = pieces(tests, 5 * CHUNK)
        scores = averager([f"{n:06}" for n in owners])[0] @ svm.decision_function(vectors)
        for test, best in zip(tests, svm.classes_[1:][scores[:, 1:].argmax(1)], strict=True):
            yield test["size"], best == test["speaker"]


def novels(folder: Path) -> str:
    answers = [answer for group in "ab" for answer in attribute_group(group, folder)]
    return " / ".join(f"{100 * np.mean([right for size, right in answers if size == s]):.1f}" for s in ("1000", "5000"))


if __name__ == "__main__":
    print({"transcripts": transcripts, "novels": novels}[sys.argv[1]](Path(sys.argv[2])))
