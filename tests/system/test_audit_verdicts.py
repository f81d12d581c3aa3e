"""Simulations in which it is known who is a goat, lamb or wolf."""

import numpy as np
import pytest
from audit_support import all_against_all, named, write

from bench.audit_simulation import REAL_LISTS, ROLES, false_alarms, power, real_list
from bench.audit_verdicts import META, likeness_of_pairs


@pytest.fixture(scope="module", params=REAL_LISTS)
def real(request, shared):
    trials, shares = real_list(request.param)
    random = np.random.default_rng(4)
    return trials, [trials.null_scores(shares, random) for _ in range(30)]


def test_few_runs_name_anyone_when_speakers_are_alike(real, tmp_path):
    trials, runs = real
    assert max(false_alarms(trials, runs, tmp_path).values()) <= 0.1
    assert trials.audit(runs[0], tmp_path, "--only", "published")["zoo"]["goats"]["f_p"] < 1e-6


@pytest.mark.parametrize("role", ROLES)
def test_shifted_speakers_are_found(real, role, tmp_path):
    trials, runs = real
    found, wrong = power(trials, role, runs[:4], tmp_path, np.random.default_rng(5))
    assert found >= 0.8
    assert wrong <= 0.15


@pytest.mark.parametrize("options", [["--meta", META], []])
def test_meeting_only_ones_own_kind_makes_no_lamb(real, tmp_path, options):
    trials, runs = real
    likeness = likeness_of_pairs(trials)
    verdicts = [trials.named(scores + likeness, tmp_path, *options) for scores in runs[:4]]
    assert sum(run["lamb"].sum() + run["wolf"].sum() for run in verdicts) <= 2


def test_chance_gives_the_shares_that_alike_speakers_have(real, tmp_path):
    trials, runs = real
    results = [trials.audit(scores, tmp_path, "--only", "zoo", "--no-intervals") for scores in runs[:6]]
    for role, errors in {
        "goats": "misses",
        "lambs": "false_alarms_by_enroll",
        "wolves": "false_alarms_by_test",
    }.items():
        seen = np.mean([result["zoo"][errors]["share_of_worst_quarter"] for result in results])
        chance = np.mean([result["verdicts"][role]["by_chance"]["share_of_worst_quarter"] for result in results])
        assert chance == pytest.approx(seen, abs=0.06)


def test_a_bad_speaker_is_told_from_a_bad_or_mislabeled_recording(earmark, tmp_path):
    trials = all_against_all(speakers=20, sessions=6, clips=2, gap=5)
    for t in trials:
        ids, speakers = (t.enroll, t.test), t.speakers
        t.score -= 2.5 * (speakers == ("p01", "p01"))
        t.score -= 5 * (t.target and any(one.startswith("p02/v3/") for one in ids))
        if "p03/v0/1.wav" in ids:
            t.score += 5 * ("p04" in speakers) - 5 * t.target
        t.score += 2 * (not t.target) * ((speakers[0] == "p05") + (speakers[1] == "p06"))
    result = earmark("audit", write(tmp_path / "s", trials))
    assert [named(result, role) for role in ROLES] == [["p01"], ["p05"], ["p06"]]
    assert sorted((one["recordings"], one["sounds_like"]) for one in result["suspect_recordings"]) == [
        (["p02/v3/0.wav", "p02/v3/1.wav"], None),
        (["p03/v0/1.wav"], "p04"),
    ]


def test_half_of_a_symmetric_matrix_counts_both_ways(earmark, tmp_path):
    trials = [t for t in all_against_all(speakers=15, sessions=5) if t.enroll < t.test]
    for t in trials:
        t.score += 2 * (not t.target and "p14" in t.speakers)
    result = earmark("audit", write(tmp_path / "s", trials))
    assert named(result, "lamb") == named(result, "wolf") == ["p14"]
    assert result["zoo"]["speaker_pairs"] == 15 * 14 / 2


def test_two_sessions_are_too_few_to_say(earmark, tmp_path):
    trials = [
        t
        for t in all_against_all(sessions=5, clips=3)
        if not any(one[:3] == "p00" and one[5] > "1" for one in (t.enroll, t.test))
    ]
    for t in trials:
        t.score -= 4 * (t.speakers == ("p00", "p00"))
    row = earmark("audit", write(tmp_path / "s", trials))["speakers"][0]
    assert (row["goat"], row["as_goat"]["verdict"], row["as_goat"]["errors"] > 10) == (False, "too_few_trials", True)


def test_shrunken_rates_are_nearer_the_truth_and_their_intervals_cover_it(earmark, tmp_path):
    random = np.random.default_rng(1)
    truth = random.beta(2, 18, 300)
    rows = [f"s{i:03d} s{(i + 1) % 300:03d} x{i} -2\n" for i in range(300)]
    for i, rate in enumerate(truth):
        rows += [
            f"s{i:03d} s{i:03d} u{i}.{j} {-2 if random.random() < rate else 2}\n" for j in range(random.integers(3, 60))
        ]
    (tmp_path / "s").write_text("".join(rows))
    found = [row["as_goat"] for row in earmark("audit", "s", "--threshold", 0)["speakers"]]
    raw, shrunken = np.array([(one["errors"] / one["trials"], one["rate"]) for one in found]).T
    low, high = np.transpose([one["rate_ci95"] for one in found])
    assert np.mean((shrunken - truth) ** 2) < 0.7 * np.mean((raw - truth) ** 2)
    assert 0.9 <= np.mean((low <= truth) & (truth <= high)) <= 0.995
