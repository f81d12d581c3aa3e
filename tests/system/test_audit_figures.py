"""Detection, the published zoo and groups, beside plain NumPy and SciPy."""

import random
from collections import defaultdict

import numpy as np
import pytest
from audit_support import Trial, all_against_all, scores_of, write
from scipy import stats

TRIALS = all_against_all(spread=0.5)


def eer_of(trials):
    targets, nontargets = scores_of(trials, True), scores_of(trials, False)
    thresholds = np.append(np.unique(np.concatenate([targets, nontargets])), np.inf)[:, None]
    miss, accept = (targets < thresholds).mean(axis=1), (nontargets >= thresholds).mean(axis=1)
    return np.interp(0, miss - accept, miss)


def grouped(trials, key):
    groups = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return groups


def test_costs_and_thresholds(earmark, tmp_path):
    options = ("--cost", "0.3:2:1", "--false-accept", "5%", "--threshold", "1.25")
    result = earmark("audit", write(tmp_path / "s", TRIALS), *options)
    targets, nontargets = scores_of(TRIALS, True), scores_of(TRIALS, False)

    def cost(threshold):
        return (0.6 * np.mean(targets < threshold) + 0.7 * np.mean(nontargets >= threshold)) / 0.6

    detection = result["detection"]
    assert detection["min_dcf"]["p0.3:2:1"] == pytest.approx(min(map(cost, targets)))
    assert detection["actual_dcf"]["p0.3:2:1"] == pytest.approx(cost(np.log(0.7 / 0.6)))
    lowest = min(t.score for t in TRIALS if np.mean(nontargets >= t.score) <= 0.05)
    assert detection["at_false_accept"]["threshold"] == lowest
    assert detection["at_false_accept"]["miss_rate"] == pytest.approx(np.mean(targets < lowest))
    assert result["operating_point"]["false_alarm_rate"] == pytest.approx(np.mean(nontargets >= 1.25))
    assert sum(row["as_goat"]["errors"] for row in result["speakers"]) == np.sum(targets < 1.25)


def test_ties_are_one_step_whatever_the_order(earmark, tmp_path):
    tied = [Trial(t.enroll, t.test, round(t.score)) for t in TRIALS]
    for order in (lambda t: t.target, lambda t: not t.target):
        result = earmark("audit", write(tmp_path / "s", sorted(tied, key=order)))
        assert result["detection"]["eer_interpolated"] == pytest.approx(eer_of(tied))


def test_distances_and_swapped_labels_are_named_and_not_reported(earmark, tmp_path):
    distances = write(tmp_path / "d", [Trial(t.enroll, t.test, -t.score) for t in TRIALS])
    assert "run backward" in earmark.error("audit", distances)
    assert "swapped" in earmark.error("audit", write(tmp_path / "s", TRIALS), "--labels", "nontarget,target")
    lower, plain = earmark("audit", distances, "--direction", "lower"), earmark("audit", "s")
    assert lower["zoo"] == plain["zoo"]
    assert lower["detection"]["eer_threshold"] == -plain["detection"]["eer_threshold"]


def test_millions_of_trials_take_little_memory(earmark, tmp_path):
    rows = write(tmp_path / "s", TRIALS).read_bytes()
    copies = 3_000_000 // len(TRIALS)
    command, peaks = ("audit", "-", "--only", "detection", "--no-intervals", "--threads", 2), []
    for given in (rows, rows * copies):
        result = earmark(*command, stdin=given, under=["time", "-f%M", "-o", "peak"])
        peaks.append(int((tmp_path / "peak").read_text()) * 1024)
    assert result["detection"]["eer_interpolated"] == pytest.approx(eer_of(TRIALS))
    assert result["detection"]["targets"] == copies * len(scores_of(TRIALS, True))
    assert peaks[1] - peaks[0] < 0.7 * len(rows) * copies


def test_threads_and_the_order_of_rows_change_nothing(earmark, tmp_path):
    trials = all_against_all(speakers=40, sessions=5, spread=0.5)
    one = earmark("audit", write(tmp_path / "s", trials).name, "--threads", 1)
    assert earmark("audit", "s", "--threads", 3) == one
    assert earmark("audit", "s", "--seed", 2)["detection"]["ci95"] != one["detection"]["ci95"]
    shuffled = earmark("audit", write(tmp_path / "s", random.Random(1).sample(trials, len(trials))))
    assert shuffled["findings"] == one["findings"]


def test_the_rest_of_the_published_zoo(earmark, tmp_path):
    result = earmark("audit", write(tmp_path / "s", TRIALS))
    zoo, threshold = result["zoo"], result["detection"]["eer_threshold"]
    by_speaker = [scores_of(trials, True) for trials in grouped(TRIALS, lambda t: t.speakers[0]).values()]
    assert [zoo["goats"]["variance_f"], zoo["goats"]["variance_p"]] == pytest.approx(stats.levene(*by_speaker))

    highest = {test: scores_of(trials, False).max() for test, trials in grouped(TRIALS, lambda t: t.test).items()}
    z = (
        stats.zscore(np.reshape([highest[test] for test in sorted(highest)], (12, 4)), axis=None, ddof=1).mean(axis=1)
        * 2
    )
    assert zoo["wolves"]["mean_highest"]["speakers_above"] == [f"p{i:02d}" for i in np.flatnonzero(z > 1.96)]

    models = grouped(TRIALS, lambda t: t.enroll)
    pairs = [(scores_of(trials, False).max(), scores_of(trials, True).mean()) for trials in models.values()]
    assert zoo["spearman"]["highest_impostor_target_means"] == pytest.approx(stats.spearmanr(pairs)[0])

    def badness(model):
        targets, nontargets = scores_of(models[model], True), scores_of(models[model], False)
        return np.mean(targets < threshold) + np.mean(nontargets >= threshold), nontargets.mean() - targets.mean()

    for key, pick in (("eer_best", min), ("eer_worst", max)):
        chosen = {pick(own, key=badness) for own in grouped(models, lambda model: model[:3]).values()}
        assert zoo["enrollment"][key] == pytest.approx(eer_of([t for t in TRIALS if t.enroll in chosen]))
        assert zoo["enrollment_swapped"][key] == pytest.approx(eer_of([t for t in TRIALS if t.test in chosen]))


def test_intervals_cover_the_truth_though_speakers_differ(earmark, tmp_path):
    # Each class's variance: the speakers', two sessions', two recordings' and the trial's.
    deviations = np.sqrt([0.8**2 + 1, 0.8**2 / 2 + 1])
    truth = stats.norm.sf(3 / deviations.sum())
    intervals = []
    for seed in range(40):
        path = write(tmp_path / "s", all_against_all(speakers=25, seed=seed, spread=0.8))
        intervals.append(earmark("audit", path, "--only", "detection")["detection"]["ci95"]["eer_interpolated"])
    low, high = np.transpose(intervals)
    assert np.mean((low < truth) & (truth < high)) >= 0.85
    assert np.mean(high - low) < 0.15


def test_two_systems_are_compared_pair_by_pair(earmark, tmp_path):
    trials = all_against_all(speakers=30, spread=0.8)
    better = [Trial(t.enroll, t.test, t.score + 0.3 * t.target) for t in trials]
    first, second = write(tmp_path / "a", trials), write(tmp_path / "b", better[::-1], "{t.enroll} {t.test} {t.score}")
    result = earmark("audit", first, second)
    difference = result["comparison"]["difference"]
    assert difference["eer_interpolated"] == pytest.approx(eer_of(better) - eer_of(trials))
    assert difference["ci95"]["eer_interpolated"][1] < 0
    # Each system's own interval is too wide to show it.
    assert result["detection"]["ci95"]["eer_interpolated"][0] < eer_of(better)
    same = earmark("audit", first, "--versus-column", 3)["comparison"]["difference"]
    assert same["ci95"]["eer_interpolated"] == [0, 0]
    write(second, [Trial(t.enroll, t.test, -t.score) for t in trials])
    assert "--versus-direction" in earmark.error("audit", first, second)


def test_equal_eers_do_not_hide_a_biased_threshold(earmark, tmp_path):
    trials = all_against_all(speakers=40)
    sex = {f"p{i:02d}": "fm"[i % 2] for i in range(40)}
    for t in trials:
        t.score += 1.2 * all(sex[speaker] == "f" for speaker in t.speakers)
    rows = (
        f"{name};{value.upper() if name == 'p03' else value};{i // 2 % 2}\n"
        for i, (name, value) in enumerate(sex.items())
    )
    (tmp_path / "m.csv").write_text("Name;Gender;Room\n" + "".join(rows))
    result = earmark("audit", write(tmp_path / "s", trials), "--meta", "m.csv")
    women, men = result["by_sex"].values()
    within = [t for t in trials if {sex[speaker] for speaker in t.speakers} == {"f"}]
    assert women["eer_interpolated"] == pytest.approx(eer_of(within))
    assert women["fa_rate_at_pooled_threshold"] == pytest.approx(
        np.mean(scores_of(within, False) >= result["detection"]["eer_threshold"])
    )
    assert abs(women["eer_interpolated"] - men["eer_interpolated"]) < 0.03
    assert women["fa_rate_ci95"][0] > men["fa_rate_ci95"][1]
    assert women["fa_rate_differs"]
    assert men["miss_rate_differs"]
    assert not any(room["fa_rate_differs"] or room["miss_rate_differs"] for room in result["by_room"].values())
    assert result["groups"]["sex"]["effect_on_mean_scores"]["goats"]["kruskal_p"] < 0.001
    assert result["zoo"]["by_sex"]["f"]["speaker_pairs"] == 20 * 19


def test_metadata_per_session_recording_and_trial(earmark, tmp_path):
    ids = sorted({t.enroll for t in TRIALS})
    (tmp_path / "sessions.csv").write_text("session,channel\nv0,phone\nv1,phone\nv2,room\nv3,room\n")
    (tmp_path / "utt2dur").write_text("".join(f"{one} {i + 0.5}\n" for i, one in enumerate(ids)))
    path = write(
        tmp_path / "s", TRIALS, "{t.enroll},{t.test},{t.score},{t.label},{t.test[5]}", "enroll,test,score,label,noise"
    )
    result = earmark("audit", path, "--meta", "sessions.csv", "--meta", "utt2dur", "--by", "duration=8,24")
    assert {name: group["targets"] for name, group in result["by_channel"].items()} == {"phone": 24, "room": 24}
    assert result["groups"]["channel"]["sides_differ"]["targets"] == 96
    assert {name: group["targets"] for name, group in result["by_duration"].items()} == {
        "under 8": 24,
        "8 to under 24": 48,
        "24 and over": 72,
    }
    assert [group["targets"] for group in result["by_noise"].values()] == [36] * 4
    assert len(earmark("audit", path, "--meta", "utt2dur")["by_duration"]) == 4
