"""`earmark aging`, the same section of an audit, and ratios that allow for the gap in score files."""

import itertools
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import numpy as np
import pytest
from support import PEOPLE, read_table, sound, write

from bench.aging import SCORE_FILES, files_of, reference_errors, shuffled_runs
from bench.corpora import read_rows, write_table
from bench.drift import NO_DRIFT, Drift, Schedule, shift_voice, write_corpus

FIGURES = {"forward", "reverse", "distributions", "misses"} | {
    f"{figure}-{heading}" for figure in ("windows", "slope-by-age") for heading in ("forward", "reverse")
}


@dataclass(frozen=True)
class Clip:
    speaker: str
    session: str
    id: str
    year: int
    birth: int

    @property
    def age(self):
        return self.year - self.birth


def lives(speakers=12, sessions=2, clips=1):
    return [
        Clip(f"p{s:02}", f"y{year}n{n}", f"p{s:02}/y{year}n{n}/{c}.wav", 1980 + year, 1955 - 30 * s // speakers)
        for s, year, n, c in itertools.product(range(speakers), range(0, 30, 4), range(sessions), range(clips))
    ]


def steady(rate):
    return lambda one, other: rate * abs(one.year - other.year)


def scored(clips, loss, noise=0.3, seed=1):
    """Every pair of one speaker, who scores 4 less `loss`, and 3,000 draws of strangers, who score 0."""
    random = np.random.default_rng(seed)
    own = itertools.groupby(clips, lambda clip: clip.speaker)
    trials = [(a, b, 4 - loss(a, b)) for _, group in own for a, b in itertools.combinations(group, 2)]
    drawn = ((clips[i], clips[j]) for i, j in random.integers(len(clips), size=(3000, 2)))
    trials += [(a, b, 0) for a, b in drawn if a.speaker != b.speaker]
    return [(a, b, round(mean + random.normal(0, noise), 4)) for a, b, mean in trials]


def save(path, trials, **sides):
    """Each of `sides` gives a column for both sides, from a clip. By default that is their age."""
    sides = {"speaker": lambda clip: clip.speaker, "session": lambda clip: clip.session} | (
        sides or {"age": lambda clip: clip.age}
    )
    rows = [
        {"enroll": a.id, "test": b.id, "score": str(score)}
        | {f"enroll_{name}": str(of(a)) for name, of in sides.items()}
        | {f"test_{name}": str(of(b)) for name, of in sides.items()}
        for a, b, score in trials
    ]
    return write_table(path, rows, tuple(rows[0]))


def save_bare(path, trials):
    path.write_text("".join(f"{a.id} {b.id} {score}\n" for a, b, score in trials))
    return path


def save_meta(path, clips, **columns):
    rows = [{"path": c.id, "speaker": c.speaker} | {name: str(of(c)) for name, of in columns.items()} for c in clips]
    return write_table(path, rows, tuple(rows[0]))


def slope(result):
    return result["aging"]["within_speaker"]["slope"]


def said(sentences, text):
    return any(text in sentence for sentence in sentences)


@pytest.fixture
def decaying():
    return scored(lives(), steady(0.05))


@pytest.mark.parametrize("name", SCORE_FILES)
def test_every_reference_value_is_reproduced(earmark, shared, name):
    for command in (("aging",), ("audit", "--only", "aging", "--no-intervals")):
        errors = reference_errors(name, earmark(*command, *files_of(name))["aging"])
        assert len(errors) == 31
        assert max(errors) < 1e-6


def test_shuffled_ages_seldom_claim_a_slope(shared, tmp_path):
    runs = shuffled_runs("vox1o-ivector/plda_scores", 30, tmp_path)
    assert sum(run["within_speaker"]["claimed"] for run in runs) <= 3


def test_a_planted_slope_is_found_every_way(earmark, tmp_path, decaying):
    result = earmark("aging", save(tmp_path / "s.tsv", decaying))
    aging = result["aging"]
    assert result["findings"][0].startswith("Scores fall with time")
    means = [aging[key]["mean_slope"] for key in ("per_speaker", "forward", "reverse")]
    assert [slope(result), *means] == pytest.approx([-0.05] * 4, abs=0.005)
    assert [row["slope"] for row in aging["speakers"]] == pytest.approx([-0.05] * 12, abs=0.015)
    assert aging["turning_point"] is None


def test_aging_outgrows_sessions_where_the_drop_is_their_deviation(earmark, tmp_path):
    path = save(tmp_path / "s.tsv", scored(lives(30, sessions=3), steady(0.05), noise=0.3))
    sessions = earmark("aging", path)["aging"]["session_variability"]
    assert sessions["deviation"] == pytest.approx(0.3, abs=0.03)
    assert sessions["exceeded_at_gap"] == pytest.approx(0.3 / 0.05, abs=1)


@pytest.mark.parametrize(("rate", "finding"), [(0, "No aging is shown"), (-0.05, "Scores rise with time")])
def test_what_does_not_decay_is_not_called_aging(earmark, tmp_path, rate, finding):
    result = earmark("aging", save(tmp_path / "s.tsv", scored(lives(), steady(rate))))
    assert result["findings"][0].startswith(finding)
    assert result["aging"]["session_variability"]["exceeded_at_gap"] is None


def test_one_speaker_proves_nothing(earmark, tmp_path):
    result = earmark("aging", save(tmp_path / "s.tsv", scored(lives(1), steady(0.05))), "--html", "r.html")
    assert slope(result) == pytest.approx(-0.05, abs=0.015)
    assert "too few speakers" in result["findings"][0]


def test_trials_of_one_session_make_no_slope(earmark, tmp_path):
    trials = scored(lives(sessions=1, clips=3), lambda a, b: -2 * (a.session == b.session))
    aging = earmark("aging", save(tmp_path / "s.tsv", trials))["aging"]
    assert aging["same_video_trials"] == 12 * 8 * 3
    assert not aging["within_speaker"]["claimed"]
    assert aging["within_speaker_keeping_same_video"]["ci95"][1] < -0.02


def test_a_turning_point_is_found_and_a_mere_bend_is_not(earmark, tmp_path):
    clips = lives(30)
    turning = scored(clips, lambda a, b: steady(0.01)(a, b) + 0.05 * abs(max(a.age, 55) - max(b.age, 55)))
    turn = earmark("aging", save(tmp_path / "s.tsv", turning))["aging"]["turning_point"]
    assert turn["age"] == pytest.approx(55, abs=2)
    assert (turn["slope_before"], turn["slope_after"]) == pytest.approx((-0.01, -0.06), abs=0.006)
    bending = scored(clips, lambda a, b: 0.003 * (a.year - b.year) ** 2)
    assert earmark("aging", save(tmp_path / "s.tsv", bending))["aging"]["turning_point"] is None


def test_systems_are_compared_whatever_their_scales(earmark, tmp_path, decaying):
    slower = [(a, b, 100 * score + 7) for a, b, score in scored(lives(), steady(0.02), seed=2)]
    result = earmark("aging", save(tmp_path / "fast.tsv", decaying), save(tmp_path / "slow.tsv", slower))
    assert result["findings"][0].startswith("slow.tsv ages least")
    assert [row["margin_lost"] for row in result["systems"]] == pytest.approx([0.05 / 4, 0.02 / 4], abs=0.001)
    twin = save(tmp_path / "twin.tsv", scored(lives(), steady(0.02), seed=3))
    assert earmark("aging", "slow.tsv", twin)["findings"][0].startswith("No system is shown to age least")
    assert "ages less than some" in earmark("aging", "fast.tsv", "slow.tsv", twin)["findings"][0]


def test_distances_are_negated_and_both_commands_say_so(earmark, tmp_path, decaying):
    path = save(tmp_path / "s.tsv", [(a, b, -score) for a, b, score in decaying])
    assert "--direction lower" in earmark.error("aging", path)
    for command in ("aging", "audit"):
        result = earmark(command, path, "--direction", "lower")
        assert slope(result) == pytest.approx(-0.05, abs=0.005)
        assert said(result["cautions"], "negated")


@pytest.mark.parametrize("command", ["aging", "audit"])
def test_the_report_has_the_papers_figures(earmark, tmp_path, command):
    clips = [replace(clip, speaker=f"<script>{clip.speaker}") for clip in lives()]
    earmark(command, save(tmp_path / "s.tsv", scored(clips, steady(0.05))), "--html", "r.html", "--figures", "svg")
    drawn = list((tmp_path / "svg").glob("aging-*.svg"))
    assert {path.stem.removeprefix("aging-") for path in drawn} == FIGURES
    assert all(ElementTree.parse(path).getroot().tag.endswith("svg") for path in drawn)
    page = (tmp_path / "r.html").read_text()
    assert "Scores fall with time" in page
    assert "&#60;script&#62;p00" in page
    assert "<script>p00" not in page


@pytest.mark.parametrize(
    "spelling", ["{}", "{}.0", "{}-04", "April {}", "{}-04-03", "23/04/{}", "4/23/{}", "3 Apr {}", "{}-04-03T10:30:00Z"]
)
def test_dates_and_births_give_what_ages_do(earmark, tmp_path, decaying, spelling):
    by_age = earmark("aging", save(tmp_path / "ages.tsv", decaying))
    path = save(tmp_path / "s.tsv", decaying, date=lambda c: spelling.format(c.year), birth_year=lambda c: c.birth)
    by_date = earmark("aging", path)
    assert slope(by_date) == pytest.approx(slope(by_age))
    assert by_date["aging"]["speakers"][0]["youngest"] == pytest.approx(25, abs=0.3)


def test_each_table_settles_its_own_days_and_months(earmark, tmp_path, decaying):
    scores = save_bare(tmp_path / "s.txt", decaying)
    early, late = ([clip for clip in lives() if (clip.year < 1995) == wanted] for wanted in (True, False))
    unused = replace(early[0], id="unused.wav")
    save_meta(tmp_path / "a.tsv", [*early, unused], date=lambda c: f"{23 if c is unused else 2}/11/{c.year}")
    save_meta(tmp_path / "b.tsv", [*late, unused], date=lambda c: f"11/{23 if c is unused else 2}/{c.year}")
    result = earmark("aging", scores, "--meta", "a.tsv", "--meta", "b.tsv")
    assert result["aging"]["longest_gap"] == 28
    save_meta(tmp_path / "b.tsv", late, date=lambda c: f"11/2/{c.year}")
    assert "day first or month first" in earmark.error("aging", scores, "--meta", "a.tsv", "--meta", "b.tsv")


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("date", "03/04/2000", "day first or month first"),
        ("date", "36619", "spreadsheet"),
        ("date", "2180", "dated both 1980 and 2180"),
        ("age", "forty", "'forty' is not an age"),
        ("age", "-1", "'-1' is not an age"),
    ],
)
def test_a_bad_cell_stops_aging_but_not_an_audit(earmark, tmp_path, decaying, column, cell, cause):
    clips = lives()
    spelled = {column: lambda c: cell if c is clips[0] else c.year if column == "date" else c.age}
    files = (save_bare(tmp_path / "s.txt", decaying), "--meta", save_meta(tmp_path / "m.tsv", clips, **spelled))
    assert cause in earmark.error("aging", *files)
    audit = earmark("audit", *files, "--no-intervals")
    assert "aging" not in audit
    assert said(audit["cautions"], cause)


def test_what_is_undated_or_contradicted_is_said(earmark, tmp_path, decaying):
    def run(**columns):
        return earmark("aging", save(tmp_path / "s.tsv", decaying, **columns))

    first = lives()[0]
    assert run(age=lambda c: "NA" if c == first else c.age)["aging"]["undated_trials"] == 15
    assert said(run(date=lambda c: c.year, age=lambda c: 40)["cautions"], "ages of 12 speakers are passed over")
    contradicted = run(date=lambda c: c.year, age=lambda c: c.age + 10 * (c == first))
    assert said(contradicted["cautions"], "dates and ages of 1 speaker disagree")
    assert run(date=lambda c: c.year, age=lambda c: c.age)["cautions"] == []


def test_what_is_lacking_is_named(earmark, tmp_path, decaying):
    def error(**columns):
        return earmark.error("aging", save(tmp_path / "s.tsv", decaying, **columns))

    assert "give either --manifest" in earmark.error("aging")
    assert "needs dates or ages" in error(sex=lambda c: "f")
    assert "no recording has a date or age" in error(date=lambda c: "NA")
    assert "trials differ in the time" in error(date=lambda c: 1990)
    (tmp_path / "m.csv").write_text("path,speaker\na.wav,Ann\nb.wav,Ann\n")
    assert "needs a column date or age" in earmark.error("aging", "--manifest", "m.csv")


def test_long_gaps_are_calibrated_on_real_scores(earmark, shared):
    bands = earmark("calibrate", *files_of("voxsrc21-val/scores.txt"), "--out", "s.fusion")["gap"]["by_gap"]
    longest = bands.pop("[20.0, inf)")
    assert longest["cllr_without_gap"] == pytest.approx(0.80, abs=0.01)
    assert longest["cllr"] <= 0.57
    assert len(bands) == 4
    assert max(band["cllr"] - band["cllr_without_gap"] for band in bands.values()) <= 0.01


def ratios(earmark, path):
    result = earmark("calibrate", path, "--apply", "s.fusion", "--out", "r.tsv")
    return result, read_table(earmark.folder / "r.tsv")


def test_a_gap_weakens_the_evidence_and_stops_where_the_data_do(earmark, tmp_path):
    noisy = save(tmp_path / "s.tsv", scored(lives(), steady(0.1), noise=1), date=lambda c: c.year)
    assert earmark("calibrate", noisy, "--out", "s.fusion")["gap"]["longest_years"] == 28
    first = lives()[0]
    later = [(first, replace(first, id=f"{gap}.wav", year=1980 + gap), 1) for gap in (1, 14, 28, 60)]
    result, rows = ratios(earmark, save(tmp_path / "new.tsv", later, date=lambda c: c.year))
    # A score of 1 is near that of strangers, but so is one's own after 28 years.
    llrs = [float(row["llr"]) for row in rows]
    assert llrs[0] < llrs[1] < llrs[2] == llrs[3]
    assert len({row["llr_without_gap"] for row in rows}) == 1
    assert result["gap"]["trials_beyond"] == 1


def test_ages_never_tell_a_ratio_who_is_speaking(earmark, tmp_path):
    path = save(tmp_path / "s.tsv", [(a, b, round(score)) for a, b, score in scored(lives(), steady(0.1), noise=1)])
    earmark("calibrate", path, "--out", "s.fusion")
    rows = ratios(earmark, path)[1]
    assert len({row["llr"] for row in rows}) == len({row["score"] for row in read_table(path)})
    assert all((row["llr_at_gap"] == "") == (row["enroll_speaker"] != row["test_speaker"]) for row in rows)


@pytest.mark.parametrize(("speakers", "noise"), [(4, 1), (12, 0.1)])
def test_no_gap_is_learned_from_few_speakers_or_no_errors(earmark, tmp_path, speakers, noise):
    path = save(tmp_path / "s.tsv", scored(lives(speakers), steady(0.05), noise))
    outcome = earmark.run("calibrate", path, "--out", "s.fusion", "--json")
    assert outcome.json["gap"] is None
    assert "not allowed for" in outcome.err


def test_recognizers_are_heard_side_by_side_past_a_bad_file(earmark, tmp_path):
    rows = [{"path": "missing.wav", "speaker": "June", "date": "1990"}]
    for person, visit in itertools.product(PEOPLE, range(5)):
        clip = shift_voice(sound(person, 5)[48_000 * visit : 48_000 * (visit + 1)], 0, visit - 2)
        path = write(tmp_path / f"{person}{visit}.wav", clip)
        rows.append({"path": path.name, "speaker": person, "date": str(1980 + 10 * visit)})
    manifest = write_table(tmp_path / "m.tsv", rows, tuple(rows[0]))
    result = earmark("aging", "--manifest", manifest, "--model", "builtin", "--model", "vq", "--no-explain", status=2)
    assert [failure["file"] for failure in result["failures"]] == ["missing.wav"]
    assert [(row["system"], slope(row) < 0) for row in result["systems"]] == [("builtin", True), ("vq", True)]


@pytest.fixture
def simulate(campplus, shared, tmp_path):
    def run(drift, years, speakers, *options):
        schedule = Schedule(years, sessions=(1,), first_ages=(35, 55), seconds=3)
        manifest = write_corpus(tmp_path, read_rows("librispeech", "background"), drift, schedule, speakers)
        return campplus("aging", "--manifest", manifest, *options)["aging"]

    return run


def test_a_simulated_turning_point_is_heard(simulate):
    aging = simulate(Drift(0.015, 0.015, turning_age=60, speedup=10), range(0, 36, 5), 20, "--no-explain")
    assert aging["within_speaker"]["ci95"][1] < 0
    assert aging["turning_point"]["age"] == pytest.approx(60, abs=4)


def test_nothing_is_heard_without_a_drift(simulate):
    aging = simulate(NO_DRIFT, range(0, 36, 5), 20)
    assert not aging["within_speaker"]["claimed"]
    assert aging["turning_point_search"]["p"] > 0.01
    assert aging["explained"] is None


def test_pitch_explains_a_drift_in_pitch_and_not_one_in_formants(simulate):
    pitch, formants = (simulate(drift, range(0, 31, 6), 8)["explained"] for drift in (Drift(0.2, 0), Drift(0, 0.1)))
    # The simulation changes the tempo and bandwidth with the pitch, so much of its decay stays.
    assert pitch["pitch_ci95"][0] > max(0, formants["pitch"])
    assert abs(formants["pitch"]) < 0.15
    assert abs(pitch["energy"]) < 0.05
