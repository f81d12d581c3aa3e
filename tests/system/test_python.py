"""Recognition through `import earmark`."""

import inspect
import multiprocessing
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import soundfile
from python_support import spectrum_of
from support import RATE, ffmpeg, sound, voice, write
from text_support import prose

pytestmark = pytest.mark.filterwarnings("ignore::earmark.EarmarkWarning")


def test_answers_are_those_of_the_command_line(em, earmark):
    (earmark.folder / "home").mkdir()
    for name in ("Allison", "June"):
        added = em.enroll(name, [voice(name, 0), voice(name, 1)], date=2020, store="~/../python.db").added
        assert added == earmark("enroll", name, voice(name, 0), voice(name, 1), "--date", 2020)["added"]
    calls = [voice("June", 2), voice("Carlo", 2)]
    answers = em.identify(calls, date=2024, store="python.db")
    assert answers == earmark("identify", *calls, "--date", 2024)["results"]
    assert [(one.speaker, bool(one)) for one in answers] == [("June", True), (None, False)]
    assert em.verify("June", calls[1], store="python.db") == earmark("verify", "June", calls[1], status=1)
    assert em.compare(*calls, false_accept=0.01) == earmark("compare", *calls, "--false-accept", 0.01, status=3)


@pytest.mark.parametrize(
    ("subtype", "dtype"), [("PCM_16", "int16"), ("PCM_32", "int32"), ("FLOAT", "float32"), ("DOUBLE", "float64")]
)
def test_an_array_gives_just_what_its_file_gives(em, subtype, dtype):
    ffmpeg("-i", voice("June"), "-ar", 44100, "high.wav")
    soundfile.write("clip.wav", *soundfile.read("high.wav"), subtype)
    samples, rate = soundfile.read("clip.wav", dtype=dtype)
    assert np.array_equal(em.embed((samples, rate)), em.embed("clip.wav"))
    assert np.array_equal(em.features((samples, rate), kind="plp"), em.features("clip.wav", kind="plp"))
    rows = [{"path": path, "start": 3.5, "end": 6} for path in ("clip.wav", em.Audio(samples, rate))]
    from_file, from_array = em.embed(manifest=rows)
    assert from_file @ from_array > 0.999


def test_channels_lie_along_the_shorter_side_and_are_never_mixed(em):
    for name in ("June", "Carlo"):
        em.enroll(name, (sound(name, 1), RATE))
    call = np.stack([sound("June", 2)[: 5 * RATE], sound("Carlo", 2)[: 5 * RATE]])
    for samples in (call, call.T, np.ascontiguousarray(call.T), call.astype(">f4"), call.astype("float16")):
        assert [(one.channel, one.speaker) for one in em.identify((samples, RATE))] == [(1, "June"), (2, "Carlo")]
    with pytest.raises(em.InputError, match="choose one with `channel`"):
        em.verify("June", (call, RATE))


def test_samples_are_not_copied(em):
    samples = np.tile(sound("June"), 10)
    em.embed((samples[: RATE * 3], RATE))
    tracemalloc.start()
    em.embed((samples, RATE))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < samples.nbytes / 20


def test_texts_in_memory_give_what_their_files_give(em, tmp_path):
    texts = [prose(1, take) for take in range(2)]
    for name, text in zip(("a.txt", "b.txt"), texts, strict=True):
        (tmp_path / name).write_text(text)
    assert em.compare(*map(em.Text, texts)).score == em.compare("a.txt", "b.txt").score
    with_words = em.compare(voice("June"), voice("June", 1), transcript=[em.Text(texts[0]), "b.txt"])
    assert [one.words for one in with_words.recordings] == [400, 400]
    assert em.tokens(em.Text("It’s so."), kind="words") == ["<s>", "it's", "so", "</s>"]  # noqa: RUF001
    with pytest.raises(em.InputError, match="no words"):
        em.compare(em.Text(""), "a.txt")


def test_bad_input_is_an_exception_that_names_the_cause(em):
    june = sound("June")
    for source, kind, cause in [
        (sys.__stdin__, TypeError, "a source is a path"),
        (june, TypeError, r"\(samples, rate\)"),
        ((june, 100), em.InputError, "rate is 100 Hz"),
        ((june, 16000.5), em.InputError, "whole number"),
        ((june.astype("int64"), RATE), em.InputError, "int64"),
        ((june[: 50 * 2000].reshape(50, -1), RATE), em.InputError, "50 channels"),
        ((np.where(june > 0.3, np.nan, june), RATE), em.InputError, "not numbers"),
        ("absent.wav", em.FileError, "absent.wav: cannot open"),
        (os.fsdecode(b"\xff.wav"), OSError, "cannot open"),
    ]:
        with pytest.raises(kind, match=cause):
            em.compare(source, voice("June"))
    with pytest.raises(TypeError, match="unexpected keyword argument 'store'"):
        em.compare(voice("June"), voice("June"), store="x.db")
    with pytest.raises(TypeError, match="whole cannot be 'no'"):
        em.embed(voice("June"), whole="no")
    with pytest.raises(TypeError, match="manifest="):
        em.embed(pd.DataFrame({"path": [voice("June")]}))
    assert em.identify(iter([])) == []
    with pytest.raises(em.ModelError, match="neither a model"):
        em.embed(voice("June"), model="nonesuch")
    assert em.compare((june[:0], RATE), (june, RATE)).decision == "cannot_tell"


def test_a_batch_finishes_and_then_says_what_failed(em):
    sources = [voice("June"), "absent.wav", voice("Carlo")]
    with pytest.raises(em.BatchError, match=r"absent\.wav") as raised:
        em.embed(sources)
    error = pickle.loads(pickle.dumps(raised.value))
    assert [one.file for one in error.failures] == ["absent.wav"]
    assert list(error.result.any(axis=1)) == [True, False, True]
    with pytest.warns(em.EarmarkWarning, match="absent") as warned:
        assert np.array_equal(em.embed(sources, skip_failures=True), error.result)
    assert warned[-1].filename == __file__


def test_the_store_is_managed_as_on_the_command_line(em, earmark):
    em.enroll(manifest=pd.DataFrame({"path": [voice("June", n) for n in range(3)], "speaker": ["J", "J", "[J]"]}))
    em.enroll("Carlo", voice("Carlo"), born=1970, age=40)
    earmark("speakers", "rename", "[J]", "[K]")
    assert earmark("speakers", "undo", "[K]")["recordings"] == 0
    em.speakers.merge("[K]", "J")
    em.speakers.rename("J", "June")
    em.speakers.edit("June", date="2001-02")
    assert em.speakers.show("June") == earmark("speakers", "show", "June")
    assert {one.speaker for one in em.speakers.due(2040)} == {"Carlo", "June"}
    assert len(em.speakers.score()["llr"]) == 6
    assert em.verify("June", voice("June", 3), renew=True, date=2005)
    assert [one.speaker for one in em.log.read().entries] == ["June"]
    em.log.clear()
    assert em.log.read(days=True).total == 0
    em.speakers.undo()
    em.speakers.export("copy.db")
    for nothing in ({"names": []}, {"names": "June", "recordings": []}):
        with pytest.raises(em.InputError, match="is empty"):
            em.speakers.forget(**nothing)
    em.speakers.forget("June")
    assert [one.speaker for one in em.speakers.list()] == ["Carlo"]
    assert em.speakers.import_("copy.db").recordings == 3
    assert em.speakers.reembed(model="vq").speakers == 2
    assert em.models.get("builtin") in em.models.list()


def test_a_relative_store_follows_the_working_folder(em, tmp_path, monkeypatch):
    for name in ("June", "Carlo"):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        em.enroll(name, voice(name), store="own.db")
        assert em.verify(name, voice(name, 1), store="own.db")
        assert [one.speaker for one in em.identify(voice("June", 1), store="own.db")[0].candidates] == [name]


def test_many_stores_leave_few_files_open(em, tmp_path):
    em.enroll("June", voice("June"), store="first.db")
    before = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    for n in range(150):
        (tmp_path / f"{n}.db").write_bytes((tmp_path / "first.db").read_bytes())
        assert em.speakers.show("June", store=f"{n}.db").speaker == "June"
    assert len(os.listdir("/proc/self/fd")) - before < 70  # noqa: PTH208


def identify_in_child(path):
    import earmark

    return earmark.identify(path)[0]


def test_threads_and_forked_children_get_the_same_answers(em):
    em.enroll("June", voice("June"))
    expected = em.identify(voice("June", 1))[0]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(identify_in_child, [voice("June", 1)] * 2) == [expected] * 2
    with multiprocessing.pool.ThreadPool(3) as pool:
        assert pool.map(identify_in_child, [voice("June", 1)] * 6) == [expected] * 6
    assert em.log.read().total == 9


def test_the_gil_is_released(em, tmp_path):
    os.mkfifo("pipe.wav")
    clip = write(tmp_path / "clip.wav", sound("June"))
    # The call can end only if this thread gets to run during it.
    writer = threading.Timer(0.2, lambda: (tmp_path / "pipe.wav").write_bytes(clip.read_bytes()))
    writer.start()
    assert np.array_equal(em.embed("pipe.wav"), em.embed(clip))


def test_ctrl_c_stops_even_one_endless_recording_and_leaves_no_output(em, tmp_path):
    # A job in the background starts with this signal ignored.
    script = "import earmark, signal as s; s.signal(s.SIGINT, s.default_int_handler); earmark.embed('-', out='x.npy')"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
    ) as child:
        header = ffmpeg("-i", voice("June"), "-f", "wav", "-")
        child.stdin.write(header)
        child.send_signal(signal.SIGINT)
        with pytest.raises(BrokenPipeError):
            child.stdin.writelines([header[-100_000:]] * 10_000)
        assert b"KeyboardInterrupt" in child.stderr.read()
    assert [path for path in tmp_path.iterdir() if path.is_file()] == []


def test_progress_comes_on_the_callers_thread_and_may_stop_the_work(em):
    seen = []
    em.embed([voice("June")] * 4, progress=lambda *step: seen.append((threading.get_ident(), *step)))
    assert seen[-1] == (threading.get_ident(), "Listening", 4, 4)
    with pytest.raises(ZeroDivisionError):
        em.enroll("June", [voice("June", 5)] * 500, progress=lambda *_: 1 / 0)


def test_a_stream_and_a_conversation_are_followed(em):
    for name in ("June", "Carlo"):
        em.enroll(name, voice(name, 1))
    listener = em.Listener(RATE)
    pieces = np.array_split((sound("June", 2) * 32767).astype("int16"), 70)
    answers = [answer for piece in pieces for answer in listener.feed(piece)]
    assert {one.speaker for one in answers} <= {"June", None}
    assert listener.finish().speaker == "June"
    talk = np.concatenate([sound("June", 2), sound("Carlo", 2)])
    june, carlo = em.identify((talk, RATE), timeline=True)
    assert (june.speaker, carlo.speaker) == ("June", "Carlo")
    assert june.turns[-1].end == pytest.approx(len(sound("June", 2)) / RATE, abs=1)


def test_a_function_becomes_a_calibrated_recognizer(em, earmark, small_corpus):
    own = em.Recognizer(spectrum_of, name="spectrum")
    expected = spectrum_of(sound("June"))
    assert em.embed(voice("June"), model=own, whole=True) == pytest.approx(
        expected / np.linalg.norm(expected), abs=1e-5
    )
    assert em.compare(voice("June"), voice("June", 1), model=own).decision == "cannot_tell"
    assert em.calibrate(small_corpus / "train.tsv", model=own, out="own.earmark").calibrated
    own = em.Recognizer(spectrum_of, name="spectrum", calibration="own.earmark")
    report = em.audit(em.score(small_corpus / "test.tsv", model=own), only="detection")
    assert (report.column, report.detection.cllr < 0.95) == ("llr", True)
    em.enroll("June", voice("June"), model=own)
    assert em.verify("June", voice("June", 1)).llr > em.verify("June", voice("Carlo", 1)).llr
    assert "earmark.Recognizer(function, name='spectrum')" in earmark.error("verify", "June", voice("June", 1))
    assert em.train("lda", small_corpus / "train.tsv", model=own, out="lda.earmark").calibrated

    rounded = em.Recognizer(
        lambda speech: spectrum_of(speech).astype("float16"), name="spectrum", calibration="own.earmark"
    )
    del own
    assert em.verify("June", voice("June", 1), model=rounded).llr is not None
    del rounded
    changed = em.Recognizer(lambda speech: spectrum_of(speech, 3), name="spectrum", calibration="own.earmark")
    with pytest.raises(em.ModelError, match="gave other embeddings"):
        em.verify("June", voice("June", 1), model=changed)


def test_a_faulty_function_is_named(em):
    random = np.random.default_rng(1)
    for function, kind, cause in [
        (lambda _: random.normal(size=9), em.ModelError, "two embeddings for one sound"),
        (lambda _: [np.nan, 1], em.ModelError, "not finite"),
        (lambda _: np.ones((3, 3)), ValueError, "one vector"),
        (lambda speech: speech[::5000], em.ModelError, "at first 10"),
        (lambda speech: [1, 1 / (len(speech) == 3 * RATE)], ZeroDivisionError, "division"),
    ]:
        with pytest.raises(kind, match=cause):
            em.embed([voice("June")] * 4, model=em.Recognizer(function, name="faulty"))


def test_every_command_has_a_documented_function(em, earmark):
    others = {"listen": "Listener", "log": "log.read", "review": "review.queue", "review play": "review.save"}
    others |= {"speakers import": "speakers.import_", "serve": None, "completion": None}
    for command in re.findall(r"'earmark ([a-z ]+)'\)", earmark.run("completion").out):
        if name := others.get(command, command.replace(" ", ".")):
            found = em
            for part in name.split("."):
                found = getattr(found, part)
            assert inspect.getdoc(found), command
    done = subprocess.run(
        [sys.executable, "-m", "earmark", "compare", voice("June"), voice("Carlo")], capture_output=True
    )
    assert (done.returncode, done.stdout.decode()) == (1, earmark.run("compare", voice("June"), voice("Carlo")).out)
