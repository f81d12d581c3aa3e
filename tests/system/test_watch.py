"""Long lists, the watch-list and its queue, on made-up embeddings."""

import numpy as np
from support import read_table, voice, write
from training_support import pieces

from bench.corpora import write_table

RANDOM = np.random.default_rng


def voices(random, count):
    """Strangers spread as real ones do, and all lean toward the first axis."""
    vectors = random.standard_normal((count, 192)) * (np.arange(192) < 60)
    vectors[:, 0] = random.uniform(0, 6, count)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def given(earmark, vectors, speaker="{}"):
    np.save(earmark.folder / "v.npy", vectors.astype(np.float32))
    rows = [{"path": f"{n}.wav", "speaker": speaker.format(n)} for n in range(len(vectors))]
    manifest = write_table(earmark.folder / "v.tsv", rows, ("path", "speaker"))
    return ("--model", "campplus", "--manifest", manifest, "--embeddings", "v.npy")


def test_a_long_list_answers_as_if_everyone_were_compared(campplus_server):
    earmark, random = campplus_server.earmark, RANDOM(1)
    listed = voices(random, 1200)
    earmark("enroll", "June", voice("June"))
    earmark("enroll", *given(earmark, listed))
    calls = given(earmark, np.r_[listed[:20] + np.geomspace(0.1, 5, 20)[:, None] * voices(random, 20)])
    short = earmark("identify", *calls)["results"]
    # So many candidates leave nobody out.
    for quick, full in zip(short, earmark("identify", *calls, "--top", 601)["results"], strict=True):
        assert quick == full | {"candidates": full["candidates"][:5]}
    assert [one["speaker"] for one in short[:8]] == [str(n) for n in range(8)]
    assert {one["decision"] for one in short} == {"match", "no_match", "cannot_tell"}
    assert all(one["extrapolated"] for one in short)

    def named(person):
        return campplus_server.send("POST", "/identify", [("file", voice(person, 2))]).json["results"][0]["speaker"]

    assert (named("June"), named("Carlo")) == ("June", None)
    earmark("enroll", "Carlo", voice("Carlo"))
    assert named("Carlo") == "Carlo"
    assert "confused with Carlo" in earmark("enroll", "Twin", voice("Carlo", 1))["warnings"][0]["warning"]
    earmark("speakers", "merge", "Carlo", "Twin")
    earmark("speakers", "forget", "June")
    assert (named("June"), named("Carlo")) == (None, "Twin")


def test_the_budget_is_met_and_a_hub_is_raised(earmark):
    random = RANDOM(2)
    listed = voices(random, 200)
    earmark("enroll", *given(earmark, listed))
    earmark("enroll", *given(earmark, np.eye(1, 192), "hub"))
    assert "no budget is set" in earmark.error("watch", "screen", *given(earmark, listed[:1]))
    assert "it takes 40" in earmark.error("watch", "set", "--budget", 1, "--calls", 50, *given(earmark, listed[:9]))
    assert "at most half" in earmark.error("watch", "set", "--budget", 90, "--calls", 100, *given(earmark, listed))

    # Someone on the list calls again and again while the sample is taken.
    sample = np.r_[voices(random, 3000), listed[7] + 0.3 * voices(random, 8)]
    plan = earmark("watch", "set", "--budget", 200, "--calls", 4000, *given(earmark, sample))["plan"]
    assert plan["raised"][0]["speaker"] == "hub"
    assert "7" not in [one["speaker"] for one in plan["raised"]]
    assert plan["forecast_high"] < 3 * plan["forecast_low"]
    assert not plan["extrapolated"]
    day = given(earmark, np.r_[listed[7:8] + 0.5 * voices(random, 1), voices(random, 4000)])
    alerts = earmark("watch", "screen", *day)["alerts"]
    assert plan["forecast_low"] < len(alerts) < plan["forecast_high"]
    assert sum(alert["speaker"] == "hub" for alert in alerts) < len(alerts) / 5
    assert earmark("watch", "screen", *day)["alerts"] == []

    queue = earmark("review")["alerts"]
    assert (queue[0]["difficult"], queue[0]["chance"], queue[-1]["file"]) == (True, None, "0.wav")
    margins = [alert["rarity"] - alert["threshold"] for alert in queue if not alert["difficult"]]
    assert margins == sorted(margins)
    for alert in queue[:12]:
        earmark("review", "verdict", alert["id"], "different")
    after = earmark("review")
    assert (after["waiting"], after["different"]) == (len(queue) - 12, 12)
    chances = {alert["id"]: alert["chance"] for alert in after["alerts"]}
    assert chances[queue[12]["id"]] < 0.3 < 0.9 < chances[queue[-1]["id"]]
    earmark("review", "verdict", queue[-1]["id"], "same")
    earmark("review", "verdict", queue[0]["id"], "none")
    earmark("review", "export", "--out", "verdicts.tsv")
    assert [row["label"] for row in read_table(earmark.folder / "verdicts.tsv")] == ["target"] + ["nontarget"] * 11
    assert "same, different" in earmark.error("review", "verdict", queue[0]["id"], "maybe")

    earmark("enroll", *given(earmark, voices(random, 600), "new {}"))
    grown = earmark("watch")["plan"]
    assert grown["threshold"] > plan["threshold"]
    small = earmark("watch", "set", "--budget", 1, "--calls", 4000, *given(earmark, sample[:200]))
    assert small["plan"]["extrapolated"]
    assert "extrapolated" in small["summary"]


def test_an_alerts_clips_can_be_heard_and_removed(earmark):
    earmark("enroll", "June", voice("June"))
    calls = [
        write(earmark.folder / f"{speed}-{n}.wav", piece)
        for speed in (18, 19, 20, 22)
        for n, piece in enumerate(pieces("Russian", speed))
    ]
    earmark("watch", "set", "--budget", 1, "--calls", 100, "--one-voice", *calls, *calls[:4])
    (alert,) = earmark("watch", "screen", voice("June", 2))["alerts"]
    earmark("review", "play", alert["id"], "--out", "both.wav")
    assert earmark("verify", "June", "both.wav")["decision"] == "match"
    assert earmark("review", "clear")["recordings"] == 0
    earmark("review", "verdict", alert["id"], "same")
    size = earmark.store.stat().st_size
    assert earmark("review", "clear")["recordings"] == 1
    assert earmark.store.stat().st_size < size - 100_000
    assert "no audio of that call" in earmark.error("review", "play", alert["id"])
    earmark("speakers", "reembed", "--model", "spectrum")
    assert "watch set` again" in earmark.error("watch", "screen", voice("June", 2))
    earmark("speakers", "forget", "June")
    assert earmark("review", "--done")["alerts"] == []
