"""Faults that other tools have had with audio as people really have it."""

import json
import re
import struct
import subprocess

import numpy as np
import pytest
import soundfile
from support import PEOPLE, RATE, embeddings, enroll_three, ffmpeg, sound, voice, write

from bench.corpora import EARMARK

TELEPHONE = ("-af", "highpass=300,highpass=300,lowpass=3400,lowpass=3400", "-ar", 8000, "-c:a", "pcm_mulaw")


def test_the_sample_rate_hardly_matters(any_model, tmp_path):
    files = [tmp_path / f"{rate}.wav" for rate in (16000, 44100, 48000)]
    for file in files:
        ffmpeg("-i", voice("June"), "-ar", file.stem, file)
    first, *others = embeddings(any_model, *files)
    assert min(other @ first for other in others) > 0.99


@pytest.mark.parametrize("saved_as", ["call.wav", "upsampled.flac", "upsampled.mp3"])
def test_telephone_speech_is_known_by_its_signal(any_model, tmp_path, saved_as):
    for person in PEOPLE:
        ffmpeg("-i", voice(person), *TELEPHONE, tmp_path / f"{person}-call.wav")
        if saved_as != "call.wav":
            ffmpeg("-i", tmp_path / f"{person}-call.wav", "-ar", 44100, tmp_path / f"{person}-{saved_as}")
    for a, b in (("Allison", "June"), ("June", "Russian"), ("Allison", "Russian"), ("Carlo", "June")):
        answer = any_model.run("compare", f"{a}-{saved_as}", f"{b}-{saved_as}", "--json").json
        assert answer["decision"] != "match"
        assert all(3000 < side["speech"]["bandwidth_hz"] < 4400 for side in answer["recordings"])


def stereo(path, left, right):
    length = min(len(left), len(right))
    return write(path, np.stack([left[:length], right[:length]], axis=1))


def test_two_people_on_two_channels_are_never_mixed(earmark, tmp_path):
    enroll_three(earmark)
    call = stereo(tmp_path / "call.wav", sound("June", 2), sound("Carlo", 2))
    results = earmark("identify", call)["results"]
    assert [(result["channel"], result["speaker"]) for result in results] == [(1, "June"), (2, "Carlo")]
    assert "--channel" in earmark.error("enroll", "Carlo", call)
    assert "--channel" in earmark.error("compare", voice("Carlo"), call)
    earmark("compare", voice("Carlo"), call, "--channel", 2)
    assert len(earmark("enroll", "Carlo", call, "--channel", 2)["added"]) == 1


@pytest.mark.parametrize("gain", [1, 0.3, -1, 0])
def test_one_sound_on_two_channels_is_one_voice(earmark, tmp_path, gain):
    both = stereo(tmp_path / "both.wav", sound("June", 2), gain * sound("June", 2))
    mono, mixed = embeddings(earmark, voice("June", 2), both)
    assert mono @ mixed > 0.9


def not_speech(kind):
    time = np.arange(8 * RATE) / RATE
    if kind == "music":
        music = ffmpeg(
            "-i", "/usr/share/asterisk/moh/macroform-cold_day.wav", "-t", 30, "-ar", RATE, "-f", "f32le", "-"
        )
        return np.frombuffer(music, np.float32)
    return {
        "silence": 0 * time,
        "constant": 0 * time + 0.3,
        "tone": 0.3 * np.sin(2 * np.pi * 440 * time),
        "buzz": 0.3 * np.sign(np.sin(2 * np.pi * 120 * time)),
        "noise": 0.1 * np.random.default_rng(1).standard_normal(len(time)),
    }[kind]


@pytest.mark.parametrize("kind", ["silence", "constant", "tone", "buzz", "noise", "music"])
def test_what_is_not_speech_is_refused(earmark, tmp_path, kind):
    file = write(tmp_path / "sound.wav", not_speech(kind))
    assert "speech was found" in earmark("compare", file, file, status=3)["reason"]
    earmark("enroll", "June", voice("June"))
    before = earmark.store.read_bytes()
    assert "speech was found" in earmark.error("enroll", "June", file)
    assert earmark.store.read_bytes() == before


@pytest.mark.parametrize("kind", ["silence", "constant"])
def test_still_signals_do_not_match_even_whole(any_model, tmp_path, kind):
    file = write(tmp_path / "still.wav", not_speech(kind))
    any_model("compare", file, file, "--whole", status=3)


def test_odd_samples_leave_everything_finite(any_model, tmp_path):
    speech = sound("June")
    spoiled = speech.copy()
    spoiled[::9000] = np.nan
    spoiled[4000::9000] = np.inf
    files = [
        write(tmp_path / "gaps.wav", np.concatenate([np.zeros(3 * RATE), speech, np.zeros(3 * RATE)])),
        write(tmp_path / "loud.wav", speech * 32768, "FLOAT"),
        write(tmp_path / "spoiled.wav", spoiled, "FLOAT"),
    ]
    for file in files:
        for options in ([], ["--whole"]):
            outcome = any_model.run("compare", file, voice("Carlo"), "--json", *options)
            assert outcome.status != 0
            assert outcome.status == 2 or outcome.json["llr"] is None or np.isfinite(outcome.json["llr"])
    assert np.isfinite(embeddings(any_model, files[0], "--whole")).all()


@pytest.mark.parametrize("seconds", [0, 0.05, 0.7])
def test_too_little_speech_says_how_much_is_needed(any_model, tmp_path, seconds):
    file = write(tmp_path / "word.wav", sound("June")[: int(seconds * RATE)])
    answer = any_model("compare", file, voice("June"), status=3)
    (stated,) = re.findall(r"([\d.]+) s of the 1\.0 s needed", answer["reason"])
    found = answer["recordings"][0]["speech"]["seconds"]
    assert seconds - 0.3 <= found <= seconds + 0.001
    assert float(stated) == pytest.approx(found, abs=0.1)


def test_a_result_is_independent_of_batch_order_and_threads(any_model):
    files = [voice(person, prompt) for person in PEOPLE for prompt in (0, 3)]
    together = embeddings(any_model, *files, "--threads", 1)
    assert np.abs(embeddings(any_model, *files[::-1], "--threads", 3)[::-1] - together).max() < 1e-5
    assert np.abs(embeddings(any_model, files[3])[0] - together[3]).max() < 1e-5


def test_a_pair_scored_twice_is_identical(any_model):
    first, second = (any_model("compare", voice("June", 0), voice("June", 1)) for _ in range(2))
    assert first == second


def test_a_long_recording_takes_flat_memory_and_linear_time(campplus, tmp_path):
    def usage(minutes):
        with soundfile.SoundFile(tmp_path / "long.wav", "w", RATE, 1) as file:
            while file.frames < minutes * 60 * RATE:
                file.write(sound("June", 5))
        campplus("compare", "long.wav", voice("June"), under=["time", "-f%M %U %S", "-o", "usage"])
        kilobytes, user, system = map(float, (tmp_path / "usage").read_text().split())
        return kilobytes / 1024, user + system

    (short_megabytes, short_seconds), (long_megabytes, long_seconds) = usage(3), usage(30)
    assert long_megabytes < min(200, short_megabytes + 15)
    # Linear is 10 times, and quadratic 100.
    assert long_seconds < 30 * short_seconds


def test_one_bad_file_does_not_stop_a_batch(earmark, tmp_path):
    enroll_three(earmark)
    (tmp_path / "bad.wav").write_text("not audio")
    files = [voice("June", 2), "bad.wav", voice("Carlo", 2)]
    found = earmark("identify", *files, status=2)
    assert [result["speaker"] for result in found["results"]] == ["June", None, "Carlo"]
    assert [failure["file"] for failure in found["failures"]] == ["bad.wav"]
    assert "bad.wav" in earmark.error("embed", *files, "--out", "out.npy")
    assert np.linalg.norm(np.load(tmp_path / "out.npy"), axis=1) == pytest.approx([1, 0, 1], abs=1e-5)


def test_bad_files_in_a_manifest_are_counted_and_the_rest_is_enrolled(earmark, tmp_path):
    (tmp_path / "bad.wav").write_text("not audio")
    rows = ["path,speaker", f"{voice('June')},June", "bad.wav,June", "gone.wav,Ann", f"{voice('Carlo')},Carlo"]
    (tmp_path / "people.csv").write_text("\n".join(rows))
    message = earmark.error("enroll", "--manifest", "people.csv")
    assert all(part in message for part in ("bad.wav", "gone.wav", "2 files failed"))
    assert {row["speaker"]: row["recordings"] for row in earmark("speakers")["speakers"]} == {"Carlo": 1, "June": 1}


def test_the_embedding_changes_smoothly_with_length(any_model, tmp_path):
    def sweep(person):
        lengths = range(RATE, 6 * RATE, RATE // 20)
        return embeddings(any_model, "--whole", *(write(tmp_path / f"{n}.wav", sound(person, 1)[:n]) for n in lengths))

    june, allison = sweep("June"), sweep("Allison")
    assert (june[1:] * june[:-1]).sum(axis=1).min() > 0.93
    assert (june * allison).sum(axis=1).max() < 0.85


@pytest.mark.parametrize("length", [0, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_piped_wav_is_read_to_its_end(earmark, tmp_path, length):
    file = write(tmp_path / "june.wav", sound("June"))
    wav = bytearray(file.read_bytes())
    struct.pack_into("<I", wav, 4, length)
    struct.pack_into("<I", wav, wav.index(b"data") + 4, length)
    assert earmark("compare", "-", file, stdin=bytes(wav))["score"] == earmark("compare", file, file)["score"]


def test_a_piped_wav_goes_on_past_two_gigabytes(earmark):
    rate, channels = 192_000, 8
    frame = 8 * channels
    head = b"RIFF\xff\xff\xff\x7fWAVEfmt " + struct.pack("<IHHIIHH", 16, 3, channels, rate, rate * frame, frame, 64)
    speech = np.repeat(sound("June")[: 3 * RATE].astype("<f8"), channels * rate // RATE)
    command = [EARMARK, "compare", "-", voice("June", 1), "--channel", "1", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=earmark.environment) as run:
        run.stdin.write(head + b"data\xff\xff\xff\x7f")
        run.stdin.writelines([bytes(1 << 20)] * 2049)
        answer = json.loads(run.communicate(speech.tobytes())[0])
    assert answer["recordings"][0]["speech"]["seconds"] > 2


def test_extra_chunks_in_a_wav_are_not_sound(earmark, tmp_path):
    def chunk(name, body):
        return name + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)

    wav = write(tmp_path / "plain.wav", sound("June")).read_bytes()
    data, noise = wav.index(b"data"), np.random.default_rng(1).bytes(20_001)
    tags = chunk(b"LIST", b"INFO" + chunk(b"INAM", b"data\0"))
    body = b"WAVE" + chunk(b"JUNK", noise) + wav[12:data] + tags + wav[data:] + chunk(b"xtra", noise)
    (tmp_path / "chunks.wav").write_bytes(chunk(b"RIFF", body))
    plain, chunked = embeddings(earmark, "plain.wav", "chunks.wav", "--whole")
    assert (chunked == plain).all()


@pytest.mark.parametrize(
    ("name", "options", "least"),
    [
        ("24.wav", ["-c:a", "pcm_s24le"], 0.9999),
        ("float.wav", ["-c:a", "pcm_f32le"], 0.9999),
        ("mulaw.wav", ["-c:a", "pcm_mulaw"], 0.95),
        ("no extension", ["-f", "flac"], 0.9999),
        ("a:b.m4a", [], 0.97),
        ("sound.webm", [], 0.97),
        ("video.mp4", ["-f", "lavfi", "-i", "color=size=32x32", "-shortest"], 0.97),
    ],
)
def test_the_container_does_not_matter(campplus, tmp_path, name, options, least):
    ffmpeg("-i", voice("June"), *options, tmp_path / name)
    plain, contained = embeddings(campplus, voice("June"), name)
    assert plain @ contained > least


def test_a_playlist_is_not_followed(earmark, tmp_path):
    write(tmp_path / "june.wav", sound("June"))
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile june.wav\n")
    assert "list.wav" in earmark.error("compare", "list.wav", voice("June"))


def test_every_format_of_one_utterance_is_matched(any_model, shared):
    folder = shared / "formats/speech"
    files = sorted(folder.iterdir())
    assert len(files) > 20
    unmatched = [file.name for file in files if any_model.run("compare", folder / "reference.flac", file).status != 0]
    assert unmatched == []


def test_no_other_sample_file_crashes_or_matches(campplus, shared):
    files = [file for file in (shared / "formats").glob("*/*") if file.parent.name != "speech"]
    assert len(files) > 35
    for file in files:
        for options in ([], ["--whole"]):
            outcome = campplus.run("compare", shared / "formats/speech/reference.flac", file, *options)
            assert outcome.status != 0
            assert outcome.status != 2 or file.name in outcome.err
