"""Made-up people, each with habits of their own over one small language, and the real texts of the shared folder."""

import numpy as np

from bench.corpora import write_table
from bench.text_corpora import TEXT

VOCABULARY = (
    "the of and to a in that was it he she for as with would not but is be by upon quickly going called yeah uh um "
    "well so know like just right really think then if could after around"
)
WORDS = VOCABULARY.split()


def habits_of(person):
    random = np.random.default_rng(person)
    base = 1 / np.arange(2, len(WORDS) + 2)
    return base * random.lognormal(0, 0.6, len(WORDS)), random.uniform(0.03, 0.2), random.uniform(0.15, 0.4)


def utterances(person, take, words=400):
    random = np.random.default_rng([person, take])
    weights = habits_of(person)[0]
    spoken = random.choice(WORDS, words, p=weights / weights.sum())
    return [list(line) for line in np.array_split(spoken, words // (8 + person % 7))]


def prose(person, take, words=400):
    random, commas = np.random.default_rng(take), habits_of(person)[1]
    lines = utterances(person, take, words)
    return "".join(" ".join(w + "," * (random.random() < commas) for w in line).capitalize() + ".\n" for line in lines)


def ctm(person, take, words=400):
    random, now, rows = np.random.default_rng(take), 0.0, []
    _, pauses, pace = habits_of(person)
    for line in utterances(person, take, words):
        for word in line:
            seconds = pace * random.lognormal(0, 0.3)
            rows.append(f"talk A {now:.2f} {seconds:.2f} {word}\n")
            now += seconds + 0.4 * (random.random() < pauses)
        now += 2
    return "".join(rows)


def write_corpus(folder, people, make=prose, suffix="txt", takes=4):
    rows = []
    for person in people:
        (folder / f"p{person}").mkdir(parents=True)
        for take in range(takes):
            rows.append({"path": f"p{person}/{take}.{suffix}", "speaker": f"p{person}"})
            (folder / rows[-1]["path"]).write_text(make(person, take))
    return write_table(folder / "manifest.tsv", rows, ("path", "speaker"))


def novel(author, number):
    return sorted((TEXT / "novels/texts" / author).iterdir())[number]


def passage(path, author, number, characters=10_000, start=50_000):
    path.write_text(novel(author, number).read_text()[start : start + characters])
    return path
