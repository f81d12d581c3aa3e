"""Dates in answers and in the store, and voiceprints that renew themselves."""

import datetime
import sqlite3

import numpy as np
import pytest
from support import voice

from bench import corpora
from bench.corpora import write_table
from bench.renewal import walk


class Voices:
    """Made-up embeddings, each at a chosen angle from Ann's first voice."""

    def __init__(self, earmark):
        self.earmark, self.random = earmark, np.random.default_rng(1)

    def file(self, degrees, noise=0.3):
        embedding = self.random.standard_normal(192) * noise / np.sqrt(192)
        embedding[:2] += np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        path = self.earmark.folder / f"{self.random.integers(1 << 40)}.npy"
        np.save(path, embedding.astype(np.float32))
        return path

    def enroll(self, degrees, date, *options, name="Ann"):
        return self.earmark("enroll", name, self.file(degrees), "--model", "campplus", "--date", date, *options)

    def verify(self, degrees, date, *options):
        return self.earmark.run("verify", "Ann", self.file(degrees), "--date", date, "--json", *options).json


@pytest.fixture
def voices(earmark):
    return Voices(earmark)


def test_a_gap_turns_a_weak_no_into_cannot_tell_and_never_into_a_match(earmark, voices):
    first, weak = voices.file(0, 0), voices.file(74, 0)
    compare = ("compare", first, weak, "--model", "campplus")
    undated, dated = earmark(*compare, status=1), earmark(*compare, "--dates", "1985,2020-06", status=3)
    assert (undated["gap_years"], round(dated["gap_years"])) == (None, 35)
    assert dated["llr"] > dated["llr_without_gap"] == undated["llr"]
    assert dated["score"] == undated["score"]
    assert dated["gap_extrapolated"]
    assert "beyond the calibration's data" in dated["reason"]
    assert earmark(*compare, "--dates", "2020-06,1985", status=3)["llr"] == dated["llr"]
    assert not earmark(*compare, "--dates", "23/04/2020,03/04/2020", status=1)["gap_extrapolated"]
    assert "day first or month first" in earmark.error(*compare, "--dates", "03/04/2020,1985")
    assert "takes two" in earmark.error(*compare, "--dates", "1985")

    earmark("enroll", "Ann", first, "--model", "campplus", "--date", "1985")
    verified = earmark("verify", "Ann", weak, "--date", "2020-06", status=3)
    (identified,) = earmark("identify", weak, "--date", "2020-06")["results"]
    assert verified["llr"] == identified["llr"] == dated["llr"]
    assert all("enroll Ann again" in answer["reason"] for answer in (verified, identified))
    earmark("enroll", "Ann", weak, "--date", "2020")


def test_the_recordings_nearest_in_time_are_used(earmark, voices):
    voices.enroll(0, "1980")
    voices.enroll(85, "2020", "--force")
    assert [voices.verify(0, date)["decision"] for date in ("1983", "2019")] == ["match", "no_match"]
    assert [voices.verify(85, date)["decision"] for date in ("1983", "2019")] == ["no_match", "match"]
    calls = [{"path": str(voices.file(0)), "date": date} for date in ("1983", "2019", "")]
    results = earmark("identify", "--manifest", write_table(earmark.folder / "m.tsv", calls, ("path", "date")))[
        "results"
    ]
    assert [(one["speaker"], one["gap_years"]) for one in results] == [("Ann", 3), (None, 1), ("Ann", None)]
    assert all(len(one["candidates"]) == 1 for one in results)


def test_calibrating_on_dated_recordings_learns_the_gap(earmark):
    random = np.random.default_rng(1)
    # In few dimensions, some strangers score as high as a true speaker does years later.
    starts, drifts = random.standard_normal((2, 30, 1, 192)) * 2 * (np.arange(192) < 48)
    years = np.arange(0, 32, 4)
    angles = np.radians(2.2 * years)[:, None]
    embeddings = np.cos(angles) * starts + np.sin(angles) * drifts + 0.7 * random.standard_normal((30, len(years), 192))
    np.save(earmark.folder / "e.npy", embeddings.reshape(-1, 192).astype(np.float32))
    rows = [
        {"path": f"{n}-{year}.wav", "speaker": f"s{n}", "date": str(1980 + year)} for n in range(30) for year in years
    ]
    manifest = write_table(earmark.folder / "m.tsv", rows, ("path", "speaker", "date"))
    fitted = earmark(
        "calibrate", "--model", "campplus", "--manifest", manifest, "--embeddings", "e.npy", "--out", "dated"
    )
    assert fitted["gap_years"] == 28

    one, other = random.standard_normal((2, 192)).astype(np.float32)
    np.save(earmark.folder / "a.npy", one)
    np.save(earmark.folder / "b.npy", 0.2 * one + other)
    near, far, beyond = (
        earmark.run("compare", "a.npy", "b.npy", "--model", "dated", "--dates", f"1960,{year}", "--json").json
        for year in (1964, 1988, 2010)
    )
    assert far["llr"] > near["llr"] + 1
    assert (far["gap_extrapolated"], beyond["gap_extrapolated"]) == (False, True)
    assert "reach 28 years" in beyond["reason"]


def test_renewal_follows_a_voice_and_can_be_undone(earmark, voices):
    voices.enroll(0, "1980", "--born", "1950")
    late = voices.file(62)
    before = earmark("verify", "Ann", late, "--date", "2010", status=3)
    assert not voices.verify(30, "1995")["renewed"]
    assert [voices.verify(40, "2005", "--renew")["renewed"] for _ in range(4)] == [True, True, True, False]
    assert not voices.verify(90, "2007", "--renew")["renewed"]
    earmark("verify", "Ann", late, "--date", "2010")
    person = earmark("speakers", "show", "Ann")
    assert [one["renewal"] for one in person["recordings"]] == [False, True, True, True]
    years = [(year["year"], year["age"], year["renewals"], year["matches"]) for year in person["timeline"]]
    assert years == [(1980, 30, 0, 0), (1995, 45, 0, 1), (2005, 55, 3, 4), (2010, 60, 0, 1)]

    earmark("speakers", "export", "copy.db")
    earmark("speakers", "import", "copy.db", "--store", "other.db")
    copied = earmark("speakers", "show", "Ann", "--store", "other.db")
    assert (copied["born"], [one["renewal"] for one in copied["recordings"]]) == (1950, [False, True, True, True])
    earmark("speakers", "forget", "Ann", "--recording", copied["recordings"][0]["id"], "--store", "other.db")
    assert earmark("speakers", "--store", "other.db")["speakers"] == []

    assert earmark("speakers", "undo", "Ann", "--since", "2006")["recordings"] == 0
    assert earmark("speakers", "undo")["recordings"] == 3
    assert earmark("verify", "Ann", late, "--date", "2010", status=3) == before


def test_real_speech_renews_and_enrolling_it_vouches_for_it(earmark):
    earmark("enroll", "Ann", voice("Allison", 0), "--date", "2015")
    assert not earmark("verify", "Ann", voice("Allison", 0), "--renew")["renewed"]
    assert earmark("identify", voice("Allison", 1), "--renew")["results"][0]["renewed"]
    renewal = earmark("speakers", "show", "Ann")["recordings"][1]
    assert renewal["audio_kept"]
    assert renewal["date"] >= str(datetime.date.today() - datetime.timedelta(1))
    earmark("speakers", "reembed", "--model", "builtin")
    assert len(earmark("enroll", "Ann", voice("Allison", 1))["added"]) == 1
    assert [one["renewal"] for one in earmark("speakers", "show", "Ann")["recordings"]] == [False, False]


@pytest.mark.parametrize("years", [0.1, 30])
def test_a_thousand_attempts_do_not_walk_a_profile_away(tmp_path, monkeypatch, years):
    monkeypatch.setenv("EARMARK_OFFLINE", "1")
    monkeypatch.setattr("bench.renewal.AT_ONCE", 20)
    random = np.random.default_rng(1)
    people = (
        0.5 * random.standard_normal(192)
        + random.standard_normal((2, 1, 192))
        + 0.5 * random.standard_normal((2, 30, 192))
    )
    victim, impostor = people / np.linalg.norm(people, axis=2, keepdims=True)
    renewals, before, after = walk(tmp_path, victim, impostor, years, 1000)
    assert renewals >= 3
    assert before == after == 0
    # The renewals are far enough gone that without the anchor they would have let the impostor in.
    with sqlite3.connect(tmp_path / "attacked.db") as store:
        store.execute("UPDATE samples SET renewal = 0")
    np.save(tmp_path / "impostor.npy", impostor[0].astype(np.float32))
    answer = corpora.earmark(
        "identify", tmp_path / "impostor.npy", "--date", "2020", "--store", tmp_path / "attacked.db"
    )
    assert (answer["results"][0]["decision"] == "match") == (years == 30)


def test_who_is_due_and_why(earmark, voices):
    voices.enroll(0, "2018")
    for name, date, born in (("Old", "2016", "1940"), ("Stale", "2005", "1980"), ("Fresh", "2019", "1990")):
        voices.enroll(90, date, "--born", born, name=name)
    voices.enroll(90, "2018", "--age", "9", name="Young")

    def due():
        listed = earmark("speakers", "due", "--date", "2020")["speakers"]
        return [(one["speaker"], *(reason["cause"] for reason in one["reasons"])) for one in listed]

    assert due() == [("Stale", "elapsed"), ("Old", "age"), ("Young", "age")]
    for month in range(1, 9):
        assert voices.verify(10 + 5 * month, f"2019-{month:02}")["decision"] == "match"
    assert due()[0] == ("Ann", "scores")
    assert "Ann has matched ever more narrowly" in earmark.run("speakers", "due", "--date", "2020").out
    voices.enroll(50, "2019-09")
    assert len(due()) == 3


def test_the_history_is_optional_and_goes_with_the_person(earmark, voices):
    voices.enroll(0, "2018")
    untouched = earmark.store.read_bytes()
    voices.verify(10, "2019-03-17", "--no-history")
    voices.verify(90, "2019-03-17")
    assert earmark.store.read_bytes() == untouched
    voices.verify(10, "2019-03-17")
    earmark("speakers", "rename", "Ann", "Annie")
    assert earmark("speakers", "show", "Annie")["timeline"][1]["matches"] == 1
    earmark("speakers", "forget", "Annie")
    assert b"2019-03-17" not in earmark.store.read_bytes()


def test_dates_and_births_are_checked_and_can_be_mended(earmark, voices):
    enroll = ("enroll", "Ann", voices.file(0), "--model", "campplus")
    assert "was born in 1990" in earmark.error(*enroll, "--date", "1985", "--born", "1990")
    assert "needs --date or --born" in earmark.error(*enroll, "--age", "30")
    assert not earmark.store.exists()
    earmark(*enroll, "--born", "1960", "--age", "30")
    earmark("enroll", "Ann", voices.file(0))
    assert "was born in 1995" in earmark.error("speakers", "edit", "Ann", "--born", "1995")
    earmark("speakers", "edit", "Ann", "--date", "March 1984", "--born", "1961")
    person = earmark("speakers", "show", "Ann")
    assert (person["born"], [one["date"] for one in person["recordings"]]) == (1961, ["1984-03", "1990"])
    assert "--recording" in earmark.error("speakers", "edit", "Ann", "--date", "1999")


def test_slips_in_dates_and_ages_hide_nothing(earmark, voices):
    assert "was not 10" in earmark.error("enroll", "Ann", voices.file(0), "--date", 2020, "--age", 10, "--born", 1950)
    voices.enroll(0, "2190", "--born", 1950)
    assert "was not 10" in earmark.error("enroll", "Ann", voices.file(0), "--date", 2020, "--age", 10)
    assert earmark("speakers", "due", "--date", "2150")["speakers"]
    assert voices.verify(0, "2191", "--renew")["renewed"]
    forgotten = earmark("speakers", "forget", "Ann", "--recording", 1)
    assert (forgotten["recordings"], "no longer enrolled" in forgotten["summary"]) == (2, True)
