"""Simulated scores on given trial lists, where it is known who is a goat, lamb or wolf."""

import json
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.corpora import EARMARK, SHARED

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
ROLES = ("goat", "lamb", "wolf")
SCORES = SHARED / "data/scores"
REAL_LISTS = {"vox1o-ivector": "trials", "voxsrc21-val": "trials.txt"}
TARGET_MEAN = 3.2  # an EER of 5.5%


def numbered(values: Any) -> Indexes:  # noqa: ANN401
    return np.asarray(np.unique(values, return_inverse=True)[1].reshape(np.shape(values)), dtype=np.intp)


@dataclass
class TrialList:
    """Each array of indexes has a row per trial, and the enrolled side first."""

    key: Path
    names: list[str]
    speakers: Indexes
    sessions: Indexes
    recordings: Indexes

    @classmethod
    def read(cls, key: Path) -> TrialList:
        """Of ids such as speaker/session/clip or speaker-session-clip."""
        rows = [line.split() for line in key.read_text().splitlines()]
        ids = [row[1:] if row[0] in ("0", "1") else row[:2] for row in rows]
        mark = "/" if "/" in ids[0][0] else "-"
        speakers = np.array([[one.split(mark)[0] for one in pair] for pair in ids])
        sessions = np.array([[one.rsplit(mark, 1)[0] for one in pair] for pair in ids])
        return cls(key, np.unique(speakers).tolist(), numbered(speakers), numbered(sessions), numbered(np.array(ids)))

    @property
    def is_target(self) -> NDArray[np.bool_]:
        return np.asarray(self.speakers[:, 0] == self.speakers[:, 1])

    def in_role(self, role: str) -> tuple[NDArray[np.bool_], list[int]]:
        """Which trials count for a role, and which of their sides."""
        return self.is_target == (role == "goat"), {"goat": [0, 1], "lamb": [0], "wolf": [1]}[role]

    def sessions_in_role(self, role: str) -> Indexes:
        trials, sides = self.in_role(role)
        _, first = np.unique(self.sessions[trials][:, sides], return_index=True)
        return np.bincount(self.speakers[trials][:, sides].ravel()[first], minlength=len(self.names))

    def null_scores(self, shares: Mapping[str, float], random: np.random.Generator, tail_df: float = np.inf) -> Floats:
        """Each class has variance 1, shared out as in null_goats.json, and no speaker has an effect."""

        def effects(levels: Indexes, share: float) -> Floats:
            count = int(levels.max()) + 1
            heavy = np.isfinite(tail_df)
            drawn = random.standard_t(tail_df, count) * (1 - 2 / tail_df) ** 0.5 if heavy else random.normal(size=count)
            return np.asarray(drawn[levels] * share**0.5)

        pairs = numbered(self.sessions.min(axis=1) * len(self.sessions) * 2 + self.sessions.max(axis=1))
        return np.asarray(
            effects(self.recordings, shares["utterance"] / 2).sum(axis=1)
            + effects(self.sessions, shares["video"] / 2).sum(axis=1)
            + effects(pairs, shares["video_pair"])
            + effects(np.arange(len(pairs)), shares["trial"])
            + TARGET_MEAN * self.is_target
        )

    def plant(self, scores: Floats, role: str, random: np.random.Generator) -> Indexes:
        """Shifts a tenth of the speakers by two standard deviations, and returns them."""
        chosen = random.choice(len(self.names), len(self.names) // 10, replace=False)
        trials, sides = self.in_role(role)
        scores[trials & np.isin(self.speakers[:, sides[0]], chosen)] += -2 if role == "goat" else 2
        return np.asarray(chosen)

    def audit(self, scores: Floats, folder: Path, *options: object) -> Any:  # noqa: ANN401
        np.save(folder / "scores.npy", scores)
        command = [EARMARK, "audit", folder / "scores.npy", "--key", self.key, "--json", *options]
        return json.loads(subprocess.check_output(list(map(str, command))))

    def named(self, scores: Floats, folder: Path, *options: object) -> dict[str, NDArray[np.bool_]]:
        rows = self.audit(scores, folder, "--only", "speakers", "--no-intervals", *options)["speakers"]
        by_name = {row["speaker"]: row for row in rows}
        return {role: np.array([by_name[name][role] for name in self.names]) for role in ROLES}


def real_list(name: str) -> tuple[TrialList, dict[str, float]]:
    """With the shares of variance that its real scores have."""
    shares = json.loads((SCORES / name / "null_goats.json").read_text())["variance_shares"]
    return TrialList.read(SCORES / name / REAL_LISTS[name]), shares


def false_alarms(trials: TrialList, runs: list[Floats], folder: Path, *options: object) -> dict[str, float]:
    """The share of runs that name anyone."""
    named = [trials.named(scores, folder, *options) for scores in runs]
    return {role: float(np.mean([run[role].any() for run in named])) for role in ROLES}


def power(
    trials: TrialList, role: str, runs: list[Floats], folder: Path, random: np.random.Generator
) -> tuple[float, float]:
    """The share found of the planted with five or more sessions, and the share of the named who were not planted."""
    enough = trials.sessions_in_role(role) >= 5
    found: list[bool] = []
    wrong: list[bool] = []
    for null in runs:
        scores = null.copy()
        planted = trials.plant(scores, role, random)
        named = trials.named(scores, folder)[role]
        found += named[planted[enough[planted]]].tolist()
        wrong += (~np.isin(np.flatnonzero(named), planted)).tolist()
    return float(np.mean(found)), float(np.mean(wrong))
