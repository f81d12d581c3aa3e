import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support import PEOPLE, RATE, enroll_three, ffmpeg, sound, voice, write


def counts(earmark, *options):
    return {row["speaker"]: row["recordings"] for row in earmark("speakers", *options)["speakers"]}


def ratios(earmark, *options):
    (result,) = earmark("identify", voice("June", 2), *options)["results"]
    return {candidate["speaker"]: candidate["llr"] for candidate in result["candidates"]}


def query(store, statement):
    with closing(sqlite3.connect(store)) as database, database:
        return database.execute(statement).fetchall()


def test_only_the_owner_can_read_voices(earmark, tmp_path):
    earmark("enroll", "June", voice("June"), EARMARK_STORE=None)
    earmark("speakers", "export", "export.db", EARMARK_STORE=None)
    for file in (tmp_path / "home/.local/share/earmark/store.db", tmp_path / "export.db"):
        assert file.stat().st_mode & 0o777 == 0o600


def test_a_second_enrollment_adds(earmark):
    earmark("enroll", "June", voice("June", 0), "--date", "2020-04")
    earmark("enroll", "June", voice("June", 1), "--no-audio")
    shown = earmark("speakers", "show", "June")["recordings"]
    assert [(row["date"], row["audio_kept"]) for row in shown] == [("2020-04", True), (None, False)]


def test_a_few_words_count_only_beside_a_fuller_recording(earmark, tmp_path):
    words = write(tmp_path / "words.wav", sound("June", 2)[: RATE * 9 // 10])
    assert "too little speech" in earmark.error("enroll", "June", words)
    assert not earmark.store.exists()
    assert len(earmark("enroll", "June", words, voice("June"))["added"]) == 2


def test_the_same_recording_twice_is_noticed(earmark, tmp_path):
    earmark("enroll", "June", voice("June"))
    ffmpeg("-i", voice("June"), "-b:a", "96k", tmp_path / "copy.mp3")
    assert len(earmark("enroll", "June", voice("June"), "copy.mp3")["already_enrolled"]) == 2
    assert "already enrolled as 'June'" in earmark.error("enroll", "Allison", voice("June"))
    assert counts(earmark) == {"June": 1}


def test_another_voice_under_one_name_needs_force(any_model):
    any_model("enroll", "Allison", voice("Allison"))
    assert "--force" in any_model.error("enroll", "Allison", voice("Carlo"))
    assert counts(any_model) == {"Allison": 1}
    any_model("enroll", "Allison", voice("Carlo"), "--force")
    assert counts(any_model) == {"Allison": 2}


@pytest.mark.parametrize("name", ["'; DROP TABLE recordings; --", "Zoë 李", "100%_", "=1+1"])
def test_names_stay_text(earmark, name):
    earmark("enroll", name, voice("June"))
    assert earmark("identify", voice("June", 1))["results"][0]["speaker"] == name


def test_a_name_is_the_same_however_it_was_typed(earmark):
    earmark("enroll", "Zo\u00eb Lee", voice("June", 0))
    earmark("enroll", " Zoe\u0308\u00a0Lee", voice("June", 1))
    assert counts(earmark) == {"Zo\u00eb Lee": 2}


def test_rename_and_merge(earmark):
    enroll_three(earmark)
    earmark("enroll", "J.", voice("June", 3))
    assert "merge" in earmark.error("speakers", "rename", "J.", "June")
    assert "different voices" in earmark.error("speakers", "merge", "Carlo", "June")
    earmark("speakers", "merge", "J.", "June")
    earmark("speakers", "rename", "Carlo", "C.")
    assert counts(earmark) == {"Allison": 2, "C.": 2, "June": 3}


def test_forgetting_a_recording_undoes_its_enrollment(earmark):
    enroll_three(earmark)
    before = ratios(earmark)
    (added,) = earmark("enroll", "June", voice("June", 3))["added"]
    assert ratios(earmark) != before
    assert "not theirs" in earmark.error("speakers", "forget", "Carlo", "--recording", added["id"])
    earmark("speakers", "forget", "June", "--recording", added["id"])
    assert ratios(earmark) == before


@pytest.mark.sanitized
def test_forget_leaves_no_trace(earmark, tmp_path):
    enroll_three(earmark)
    shutil.copy(voice("Russian"), tmp_path / "telltale-file.g722")
    earmark("enroll", "Earlier Name", "telltale-file.g722", "--date", "1987-06-05")
    earmark("speakers", "rename", "Earlier Name", "Later Name")

    def blobs():
        tables = [name for (name,) in query(earmark.store, "SELECT name FROM sqlite_master WHERE type = 'table'")]
        cells = [cell for table in tables for row in query(earmark.store, f"SELECT * FROM {table}") for cell in row]
        return {cell for cell in cells if isinstance(cell, bytes)}

    before = blobs()
    earmark("speakers", "forget", "Later Name")
    gone = before - blobs()
    assert len(gone) >= 2
    traces = [b"Earlier Name", b"Later Name", b"later name", b"telltale", b"1987-06-05"]
    traces += [blob[len(blob) // part :][:48] for blob in gone for part in (2, 3, 5)]
    assert list(earmark.store.parent.iterdir()) == [earmark.store]
    left = earmark.store.read_bytes()
    assert [trace for trace in traces if len(set(trace)) > 4 and trace in left] == []
    assert counts(earmark) == {"Allison": 2, "Carlo": 2, "June": 2}


@pytest.mark.sanitized
def test_export_and_import_round_trip(earmark):
    enroll_three(earmark)
    earmark("enroll", "June", voice("June", 3), "--date", "2001", "--no-audio")
    earmark("speakers", "export", "export.db")
    assert "exists" in earmark.error("speakers", "export", "export.db")
    for expected in (7, 0):
        assert earmark("speakers", "import", "export.db", "--store", "new.db")["recordings"] == expected
    assert ratios(earmark, "--store", "new.db") == ratios(earmark)
    old, new = (earmark("speakers", "show", "June", *store)["recordings"] for store in ([], ["--store", "new.db"]))
    assert [row | {"id": 0} for row in new] == [row | {"id": 0} for row in old]


def test_a_store_keeps_its_model_until_reembedded(earmark):
    enroll_three(earmark)
    earmark.add_campplus()
    assert earmark("verify", "June", voice("June", 2))["model"] == "builtin"
    for command in ("verify", "enroll"):
        assert "speakers reembed" in earmark.error(command, "June", voice("June", 2), "--model", "campplus")
    earmark("speakers", "reembed")
    moved = earmark("verify", "June", voice("June", 2))
    earmark("enroll", "June", voice("June", 0), voice("June", 1), "--store", "fresh.db")
    assert moved["model"] == "campplus"
    assert moved["score"] == pytest.approx(
        earmark("verify", "June", voice("June", 2), "--store", "fresh.db")["score"], abs=0.01
    )


def test_a_model_trained_again_under_its_name_is_refused_until_reembedded(earmark, small_corpus):
    def train(mixtures):
        corpus = ("--manifest", small_corpus / "train.tsv", "--where", "speaker=June20", "--where", "speaker=Carlo20")
        earmark("train", "gmm", "--mixtures", mixtures, "--no-calibration", *corpus, "--out", "model")

    train(2)
    earmark("enroll", "June", voice("June"), "--model", "model")
    train(4)
    before = earmark.store.read_bytes()
    for command in ("verify", "enroll"):
        assert "speakers reembed" in earmark.error(command, "June", voice("June", 1))
    assert earmark.store.read_bytes() == before
    earmark("speakers", "reembed", "--model", "model")
    assert earmark("verify", "June", voice("June", 1), status=3)["score"] is not None


@pytest.mark.sanitized
def test_reembedding_is_all_or_nothing(earmark):
    enroll_three(earmark)
    earmark("enroll", "Russian", voice("Russian"), "--no-audio")
    before = earmark.store.read_bytes()
    assert "kept no audio" in earmark.add_campplus().error("speakers", "reembed", "--model", "campplus")
    assert earmark.store.read_bytes() == before


@pytest.mark.sanitized
def test_a_newer_store_and_other_files_are_left_alone(earmark, tmp_path):
    earmark("enroll", "June", voice("June"))
    query(earmark.store, "PRAGMA user_version = 99")
    query(tmp_path / "other.db", "CREATE TABLE notes (text)")
    (tmp_path / "letter.txt").write_text("Not a database, and long enough to be read as one. " * 5)
    for file in (earmark.store, tmp_path / "other.db", tmp_path / "letter.txt"):
        before = file.read_bytes()
        message = earmark.error("enroll", "June", voice("June", 1), "--store", file)
        assert file.name in message
        assert ("update Earmark" in message) == (file == earmark.store)
        assert file.read_bytes() == before


def test_processes_share_a_store(earmark):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda person: earmark("enroll", person, voice(person)), PEOPLE))
    assert counts(earmark) == dict.fromkeys(PEOPLE, 1)
