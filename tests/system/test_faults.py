"""A kill or a full disk at any write leaves the old state or the new. EARMARK_EVERY_FAULT=1 tries every write."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from conftest import Earmark
from fault_support import Sweep
from support import PEOPLE, RATE, WEIGHTS, sound, write
from test_models import hub  # noqa: F401

NAME = "Telltale Name"


@pytest.fixture(params=["kill", "full"])
def sweep(request, earmark):
    return lambda *arguments: Sweep(earmark, request.param, *arguments)


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    return {
        person: [
            write(folder / f"{person}{n}.wav", sound(person, 1)[3 * n * RATE :][: 5 * RATE // 2]) for n in range(3)
        ]
        for person in PEOPLE
    }


def state_of(earmark, probe):
    """Who is enrolled, and their scores. The program comes first, so that it is the one to roll a journal back."""
    heard = earmark.run("identify", probe, "--no-history", "--json")
    if earmark.store.exists():
        with closing(sqlite3.connect(earmark.store)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert database.execute("PRAGMA foreign_key_check").fetchall() == []
    if heard.status == 2:
        assert "nobody is enrolled" in heard.json["error"]
        return None
    (result,) = heard.json["results"]
    return result["model"], result["candidates"]


def holds_name(earmark):
    return any(NAME.lower().encode() in file.read_bytes().lower() for file in earmark.store.parent.iterdir())


def drafts_in(folder):
    return list(folder.rglob("*.part"))


@pytest.mark.parametrize("store", ["new", "existing"])
def test_enroll(earmark, sweep, clips, store):
    first, second, probe = clips["June"]
    if store == "existing":
        earmark("enroll", "Carlo", clips["Carlo"][0], "--model", "vq")
    old = state_of(earmark, probe)
    runs = sweep("enroll", "June", first, second, "--model", "vq")
    new = state_of(earmark, probe)
    assert new != old
    for succeeded in runs:
        assert state_of(earmark, probe) in ([new] if succeeded else [old, new])
        runs.again()
        assert state_of(earmark, probe) == new
        assert earmark.store.stat().st_mode & 0o777 == 0o600


def test_forget(earmark, sweep, clips):
    earmark("enroll", NAME, clips["June"][0], "--model", "vq")
    earmark("enroll", "Carlo", clips["Carlo"][0])
    probe = clips["June"][1]
    old = state_of(earmark, probe)
    runs = sweep("speakers", "forget", NAME)
    new = state_of(earmark, probe)
    assert new != old
    for succeeded in runs:
        assert not (succeeded and holds_name(earmark))
        if not succeeded and state_of(earmark, probe) == old:
            runs.again()
        assert state_of(earmark, probe) == new
        assert not holds_name(earmark)


def test_reembed(earmark, sweep, clips):
    for person in ("June", "Carlo"):
        earmark("enroll", person, clips[person][0], "--model", "vq")
    probe = clips["June"][1]
    old = state_of(earmark, probe)
    runs = sweep("speakers", "reembed", "--model", "spectrum")
    new = state_of(earmark, probe)
    assert (old[0], new[0]) == ("vq", "spectrum")
    for succeeded in runs:
        assert state_of(earmark, probe) in ([new] if succeeded else [old, new])
        runs.again()
        assert state_of(earmark, probe) == new


def test_train(earmark, sweep, clips, tmp_path):
    rows = [f"{clip}\t{person}\n" for person in ("June", "Carlo") for clip in clips[person][:2]]
    (tmp_path / "train.tsv").write_text("".join(["path\tspeaker\n", *rows]))
    command = ("train", "gmm", "--norm", "none", "--no-calibration", "--manifest", "train.tsv", "--out", "model")
    model = tmp_path / "model"
    earmark(*command, "--mixtures", 1)
    old = model.read_bytes()
    runs = sweep(*command, "--mixtures", 2, "--iterations", 2)
    new = model.read_bytes()
    assert new != old
    for succeeded in runs:
        assert model.read_bytes() in ([new] if succeeded else [old, new])
        assert runs.fault == "kill" or succeeded or not drafts_in(tmp_path)
        runs.again()
        assert model.read_bytes() == new
        assert not (tmp_path / "model.work").exists()


@pytest.mark.parametrize("old", [None, b"damaged weights"], ids=["none", "damaged"])
def test_models_get(earmark, sweep, hub, tmp_path, old):  # noqa: F811
    weights = tmp_path / "models" / WEIGHTS.name
    if old:
        weights.parent.mkdir()
        weights.write_bytes(old)
    runs = sweep("models", "get", "campplus")
    for succeeded in runs:
        left = weights.read_bytes() if weights.exists() else None
        assert left in ([hub.weights] if succeeded else [old, hub.weights])
        assert runs.fault == "kill" or not drafts_in(tmp_path)
        runs.again()
        assert weights.read_bytes() == hub.weights


def test_two_processes_in_one_store_lose_nothing(earmark, clips):
    def work(people):
        stays, goes = people
        for clip in clips[stays]:
            earmark("enroll", stays, clip, "--model", "vq", "--force")
            earmark("enroll", f"{NAME} {goes}", clips[goes][0], "--model", "vq", "--force")
            assert earmark.run("verify", stays, clip).status != 2
            earmark("speakers", "forget", f"{NAME} {goes}")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, [("June", "Allison"), ("Carlo", "Russian")]))
    assert {row["speaker"]: row["recordings"] for row in earmark("speakers")["speakers"]} == {"June": 3, "Carlo": 3}
    assert state_of(earmark, clips["June"][0])[1][0]["speaker"] == "June"
    assert not holds_name(earmark)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, clips):
    """One of each kind of input, and a store."""
    earmark = Earmark(tmp_path_factory.mktemp("inputs"))
    folder = earmark.folder
    paths = [shutil.copy(clip, folder) for own in clips.values() for clip in own]
    rows = [(Path(path).name, Path(path).stem[:-1], 2000 + 5 * int(Path(path).stem[-1])) for path in paths]
    (folder / "kaldi").mkdir()
    texts = {
        "m.tsv": "path\tspeaker\tdate\n" + "".join("{}\t{}\t{}\n".format(*row) for row in rows),
        "kaldi/wav.scp": "".join(f"{name} {name}\n" for name, _, _ in rows),
        "kaldi/utt2spk": "".join(f"{name} {person}\n" for name, person, _ in rows),
        "trials": "June0.wav June1.wav target\nJune0.wav Carlo1.wav nontarget\n",
        "models.tsv": "model\tpath\nJune\tJune0.wav\n",
        "words.txt": "one two three",
        "my.keys": "one one\n",
        "recipe.json": '{"systems": [{"method": "vq"}]}',
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    earmark("embed", "--manifest", "m.tsv", "--out", "vectors.npy")
    earmark("score", "--manifest", "m.tsv", "--embeddings", "vectors.npy", "--out", "scores")
    earmark("features", "--manifest", "m.tsv", "--kind", "measures", "--out", "measures.tsv")
    earmark("train", "vq", "--manifest", "m.tsv", "--no-calibration", "--out", "model")
    earmark("enroll", "June", "June0.wav", "June1.wav", "--force", "--model", "model")
    earmark("enroll", "Carlo", "Carlo0.wav")
    shutil.copy(folder / "scores", folder / "key")
    shutil.copy(folder / "scores", folder / "other")
    (folder / "link").symlink_to("m.tsv")
    return earmark


@pytest.mark.parametrize(
    ("command", "outputs"),
    [
        ("embed --manifest m.tsv --embeddings vectors.npy --out", "link vectors.npy"),
        ("features words.txt --key-list my.keys --out", "words.txt my.keys"),
        ("features --manifest m.tsv --kind measures --out", "m.tsv June0.wav"),
        ("score --manifest m.tsv --model model --trials trials --out", "trials model"),
        ("score --manifest m.tsv --enroll models.tsv --out", "models.tsv"),
        ("score --manifest kaldi --model vq --out", "kaldi/wav.scp kaldi/utt2spk"),
        ("score --enrolled --out", "model"),
        ("train recipe.json --manifest m.tsv --out", "recipe.json m.tsv June0.wav"),
        ("calibrate --model model --manifest m.tsv --out", "model"),
        ("calibrate scores --key key --meta m.tsv --out", "key m.tsv"),
        ("audit scores other --key key --meta m.tsv --html", "other key m.tsv"),
        ("audit scores --meta kaldi --csv", "kaldi/utt2spk"),
        ("aging scores other --key key --meta m.tsv --html", "scores other key m.tsv"),
        ("aging --manifest m.tsv --model model --html", "m.tsv model June0.wav"),
        ("difficulty pairs scores other --measures measures.tsv --out", "scores other measures.tsv"),
        ("difficulty pairs --manifest m.tsv --embeddings vectors.npy --trials", "m.tsv vectors.npy June0.wav"),
        ("difficulty train scores --manifest m.tsv --key key --out", "scores m.tsv key"),
        ("speakers export", "June0.wav"),
        ("log --csv", "June0.wav"),
        ("review export --out", "June0.wav"),
    ],
)
def test_no_output_replaces_an_input_or_the_store(inputs, earmark, tmp_path, command, outputs):
    shutil.copytree(inputs.folder, tmp_path, symlinks=True, dirs_exist_ok=True)
    with closing(sqlite3.connect(earmark.store)) as database, database:
        database.execute("UPDATE model SET name = ?", [str(tmp_path / "model")])
    for output in (*outputs.split(), "home/store.db"):
        before = (tmp_path / output).read_bytes()
        outcome = earmark.run(*command.split(), output)
        assert (tmp_path / output).read_bytes() == before, output
        assert outcome.status == 2
        assert any(cause in outcome.err for cause in ("overwritten", "exists", "the store itself"))
