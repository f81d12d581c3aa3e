"""Streams, the microphone, conversations and the log."""

import csv
import json
import subprocess

import numpy as np
import pytest
from scipy import signal
from support import RATE, enroll_three, sound, voice, write

from bench.conversations import Cast, timeline_shares
from bench.corpora import EARMARK


def pcm(samples):
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def answers(earmark, *arguments, **options):
    outcome = earmark.run("listen", "--json", *arguments, **options)
    assert outcome.status == 0, outcome
    return [json.loads(line) for line in outcome.out.splitlines()]


def changes(stream):
    said = [answer["speaker"] or answer["decision"] for answer in stream]
    return [word for n, word in enumerate(said) if said[n - 1 : n] != [word]]


def test_a_running_answer_follows_who_speaks(campplus):
    enroll_three(campplus)
    samples = np.concatenate(
        [
            sound("June", 4)[: 6 * RATE],
            sound("Carlo", 4)[: 7 * RATE],
            np.zeros(6 * RATE),
            sound("Russian", 4)[: 6 * RATE],
        ]
    )
    stream = answers(campplus, "--rate", RATE, stdin=pcm(samples))
    assert stream[0]["reason"].startswith("Not yet sure")
    assert [word for word in changes(stream) if word != "cannot_tell"] == ["June", "Carlo", "no_match"]
    assert next(answer for answer in stream if answer["seconds"] > 18.5)["speaker"] is None
    assert 0 < min(steps := np.diff([answer["seconds"] for answer in stream])) <= max(steps) < 1
    assert [entry["speaker"] for entry in campplus("log")["entries"]] == ["Carlo", "June"]
    assert answers(campplus, write(campplus.folder / "a.wav", np.frombuffer(pcm(samples), "<i2"))) == stream
    faster = answers(campplus, "--rate", 48000, "--seconds", 5, stdin=pcm(signal.resample_poly(samples, 3, 1)))
    assert changes(faster) == ["cannot_tell", "June"]
    assert "leave out --rate" in campplus.error("listen", "--rate", RATE, "a.wav")
    assert "need their --rate" in campplus.error("listen", stdin=pcm(samples))

    # One look among many has to clear more than a single answer does.
    campplus("identify", voice("June", 2))
    once, live = campplus("log", "--limit", 2)["entries"]
    assert live["threshold"] > once["threshold"] + 0.5


@pytest.mark.parametrize("bare", [True, False])
def test_answers_come_while_the_stream_is_open(earmark, bare):
    enroll_three(earmark)
    wav = write(earmark.folder / "a.wav", sound("Carlo", 4)).read_bytes()
    command = [EARMARK, "listen", "--json", *("--rate", str(RATE)) * bare]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=earmark.environment) as process:
        process.stdin.write(wav[44 * bare : 6 * RATE])
        process.stdin.flush()
        assert [json.loads(process.stdout.readline())["seconds"] for _ in range(4)] == [0, 0.9, 1.79, 2.69]
        process.communicate()


def test_the_microphone_enrolls_and_listens(earmark):
    """ALSA's file plugin stands in for the hardware."""
    home = earmark.folder / "home"
    home.mkdir()
    source = f'type file slave.pcm null file "/dev/null" infile "{home}/heard.raw"'
    device = "pcm.!default { type plug slave { format S16_LE rate 16000 channels 1 pcm { " + source + " } } }"
    (home / ".asoundrc").write_text(device)
    (home / "heard.raw").write_bytes(pcm(sound("June", 5)))
    (added,) = earmark("enroll", "June", "--mic")["added"]
    assert added["file"] == "microphone"
    assert 5.5 < added["seconds"] < 8
    assert earmark("speakers", "show", "June")["recordings"][0]["date"]
    (home / "heard.raw").write_bytes(pcm(sound("June", 4)))
    command = [EARMARK, "listen", "--seconds", "6"]
    heard = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=earmark.environment, check=True)
    assert b"This is June" in heard.stdout
    (home / ".asoundrc").write_text('pcm.!default { type hw card "absent" }')
    assert "either --mic or files" in earmark.error("enroll", "June", voice("June"), "--mic")


def test_a_timeline_names_each_voice_and_enrolling_it_is_refused(campplus):
    enroll_three(campplus)
    order = ["June", "Russian", "Carlo", "June", "Russian", "Allison"]
    talk = np.concatenate([sound(person, 5)[5 * n * RATE :][: 5 * RATE] for n, person in enumerate(order)])
    path = write(campplus.folder / "talk.wav", np.concatenate([np.zeros(3 * RATE), talk]))
    result = campplus("identify", "--timeline", path)
    assert [one["speaker"] for one in result["results"]] == ["June", None, "Carlo", "Allison"]
    assert [turn["voice"] for turn in result["timeline"]] == [1, 2, 3, 1, 2, 4]
    assert [turn["start"] for turn in result["timeline"]] == pytest.approx(3 + 5 * np.arange(6), abs=1)
    alone = campplus("identify", "--timeline", voice("June", 4))["results"]
    assert [one["llr"] for one in alone] == [campplus("identify", voice("June", 4))["results"][0]["llr"]]
    assert campplus("identify", "--timeline", write(campplus.folder / "s.wav", np.zeros(RATE)))["timeline"] == []

    before = campplus.store.read_bytes()
    assert "more than one voice" in campplus.error("enroll", "Both", path)
    assert campplus.store.read_bytes() == before
    campplus("enroll", "Both", path, "--force")


def test_real_conversations_go_to_the_right_people(shared, campplus, monkeypatch):
    """A small part of `./dev live`."""
    monkeypatch.setenv("EARMARK_MODELS", campplus.environment["EARMARK_MODELS"])
    assert timeline_shares(campplus.folder, Cast.of(campplus.folder, "librispeech", "eval"), 6)["right"] > 0.9


def test_the_log_says_who_and_when_and_keeps_names_as_text(earmark):
    name = '=HYPERLINK("x"), Zoë'
    earmark("enroll", name, voice("June"))
    earmark("enroll", "Carlo", voice("Carlo"))
    earmark("identify", voice("June", 1), voice("Russian", 1), voice("Carlo", 1), "--false-accept", 0.01)
    earmark("verify", name, voice("June", 2), "--date", "1999")
    earmark("verify", "Carlo", voice("Carlo", 2), "--no-history")
    latest, *earlier = earmark("log", TZ="XXX-5:30")["entries"]
    assert (latest["way"], latest["recorded"], latest["model"], latest["time"][-6:]) == (
        "verify",
        "1999",
        "builtin",
        "+05:30",
    )
    assert latest["rarity"] > latest["threshold"] == pytest.approx(3.09, abs=0.01)
    assert [(entry["speaker"], entry["false_accept"]) for entry in earlier] == [("Carlo", 0.01), (name, 0.01)]
    day = latest["time"][:10]
    for bound, total in ((("--from", day), 3), (("--to", day[:7]), 3), (("--to", "2001"), 0), (("--name", "Carlo"), 1)):
        assert earmark("log", *bound, TZ="XXX-5:30")["total"] == total
    earmark("speakers", "rename", "Carlo", "007")
    earmark("log", "--days", "--csv", "days.csv")
    with (earmark.folder / "days.csv").open(encoding="utf-8-sig") as file:
        assert [(row["speaker"], row["times"]) for row in csv.DictReader(file)] == [("'007", "1"), ("'" + name, "2")]
    assert earmark.error("log", "--name", "007", "clear")
    earmark("log", "clear", "--before", "2001")
    earmark("speakers", "forget", name)
    assert earmark("log")["total"] == 1
    earmark("log", "clear")
    assert voice("Carlo", 1).name.encode() not in earmark.store.read_bytes()
