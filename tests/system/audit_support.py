"""Made-up trials, and the files that people would keep them in."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Trial:
    enroll: str
    test: str
    score: float

    @property
    def speakers(self):
        return self.enroll.split("/")[0], self.test.split("/")[0]

    @property
    def target(self):
        return self.speakers[0] == self.speakers[1]

    @property
    def label(self):
        return "target" if self.target else "nontarget"


def all_against_all(speakers=12, sessions=4, clips=1, seed=1, spread=0.0, gap=3.0):
    """Ids are speaker/session/clip. `spread` is the deviation of the speakers' effects."""
    random = np.random.default_rng(seed)
    places = [(s, v, c) for s in range(speakers) for v in range(sessions) for c in range(clips)]
    own, other = random.normal(0, spread, (2, speakers))
    effects = random.normal(0, 0.3, (speakers, sessions, 1)) + random.normal(0, 0.3, (speakers, sessions, clips))
    names = {place: "p{:02d}/v{}/{}.wav".format(*place) for place in places}

    def score(a, b):
        mean = gap + own[a[0]] if a[0] == b[0] else (other[a[0]] + other[b[0]]) / 2
        return round(float(mean + effects[a] + effects[b] + random.normal(0, 0.8)), 4)

    return [Trial(names[a], names[b], score(a, b)) for a in places for b in places if a[:2] != b[:2]]


def write(path, trials, row="{t.enroll} {t.test} {t.score} {t.label}", header=None):
    """In `row`, `t` is the trial, `bit` its label as 0 or 1, and `a` and `b` its speakers."""
    rows = [row.format(t=t, bit=int(t.target), a=t.speakers[0], b=t.speakers[1]) for t in trials]
    path.write_bytes("".join(f"{line}\n" for line in [header] * (header is not None) + rows).encode())
    return path


def scores_of(trials, target):
    return np.array([t.score for t in trials if t.target == target])


def named(result, role):
    return [row["speaker"] for row in result["speakers"] if row[role]]
