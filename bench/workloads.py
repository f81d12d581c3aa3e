"""Each feature as a job of any size, for the command line, Python, HTTP and its peer."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl
import soundfile

import earmark
from bench.audit_speed import write_all_against_all
from bench.corpora import read_rows, write_table
from bench.serving import Reply, Server
from bench.speed import onnx_model
from bench.text_corpora import novels_of

RATE = 16000


@dataclass
class Job:
    command: Sequence[object]
    function: Callable[..., object]
    requests: Callable[[Server], list[Reply]] | None = None
    peer: Sequence[object] = ()
    store: Path | None = None  # that it starts from


class Inputs:
    """Real speech and prose; made-up embeddings and scores, since those have to be many."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.out = folder / "out"
        self.rows = read_rows("librispeech")[1::4]
        for n, row in enumerate(self.rows):
            sound = soundfile.read(row["path"], frames=5 * RATE)
            row["path"] = str(folder / f"{n}.wav")
            soundfile.write(row["path"], *sound)
        self.rows = [self.rows[n] for n in np.random.default_rng(1).permutation(len(self.rows))]
        self.scores, self.embeddings, self.crowd = cache(self._scores), cache(self._embeddings), cache(self._crowd)

    def clips(self, count: int) -> list[Path]:
        return [Path(row["path"]) for row in self.rows[:count]]

    def manifest(self, count: int) -> Path:
        return write_table(self.folder / f"first-{count}.tsv", self.rows[:count])

    def long_clip(self, seconds: int, speakers: int = 1) -> Path:
        chosen = sorted({row["speaker"] for row in self.rows})[:speakers]
        speech = np.concatenate([soundfile.read(row["path"])[0] for row in self.rows if row["speaker"] in chosen])
        path = self.folder / f"long-{seconds}-{speakers}.wav"
        soundfile.write(path, np.resize(speech, seconds * RATE), RATE)
        return path

    def passages(self, count: int) -> list[Path]:
        text = Path(novels_of()[0]["path"]).read_text()
        paths = [self.folder / f"{n}.txt" for n in range(count)]
        for n, path in enumerate(paths):
            path.write_text(text[1000 * n : 1000 * n + 5000])
        return paths

    @cached_property
    def voices(self) -> Path:
        store = self.folder / "voices.db"
        earmark.enroll(manifest=self.rows[-80:], store=store, force=True)
        strangers = [row["path"] for row in read_rows("librispeech", "background")[::16]]
        earmark.watch.set(strangers, budget=10, calls=100, store=store, skip_failures=True)
        return store

    @cached_property
    def authors(self) -> Path:
        earmark.enroll(manifest=novels_of("a")[::4], store=self.folder / "authors.db")
        return self.folder / "authors.db"

    def _scores(self, trials: int) -> Path:
        path, recordings = self.folder / f"scores-{trials}.tsv", round(trials**0.5)
        write_all_against_all(path, recordings, recordings // 6)
        years = {f"{side}_date": 1990 + pl.col(side).str.slice(2).cast(int) * 7 % 30 for side in ("enroll", "test")}
        pl.read_csv(path, separator="\t").with_columns(**years).write_csv(path, separator="\t")
        return path

    def _embeddings(self, count: int) -> tuple[Path, Path]:
        random, path = np.random.default_rng(count), self.folder / f"embeddings-{count}.npy"
        voices = np.repeat(random.normal(size=(count // 2 + 1, 192)), 2, axis=0)[:count]
        np.save(path, (voices + random.normal(0, 0.6, voices.shape)).astype("float32"))
        rows = [{"path": f"u{n}.wav", "speaker": f"s{n // 2}", "session": str(n)} for n in range(count)]
        return write_table(path.with_suffix(".tsv"), rows), path

    def _crowd(self, people: int) -> Path:
        manifest, embeddings = self.embeddings(2 * people)
        earmark.enroll(manifest=manifest, embeddings=embeddings, store=self.folder / f"crowd-{people}.db")
        return self.folder / f"crowd-{people}.db"

    def start_from(self, store: Path | None) -> None:
        (self.folder / "store.db").unlink(missing_ok=True)
        if store:
            shutil.copy(store, self.folder / "store.db")


def post(path: str, files: Sequence[tuple[str, Path]] = (), **query: object) -> Callable[[Server], list[Reply]]:
    return lambda server: [server.send("POST", path, files or b"", None, **query)]


def uploads(files: Sequence[Path]) -> list[tuple[str, Path]]:
    return [("file", file) for file in files]


def sherpa(files: Sequence[Path]) -> tuple[object, ...]:
    return "sherpa", onnx_model(), *files


def compare(inputs: Inputs, seconds: int) -> Job:
    a, b = inputs.long_clip(seconds), inputs.long_clip(seconds, 2)
    return Job(
        ["compare", a, b], partial(earmark.compare, a, b), post("/compare", [("a", a), ("b", b)]), sherpa([a, b])
    )


def verify(inputs: Inputs, seconds: int) -> Job:
    name, clip = inputs.rows[-1]["speaker"], inputs.long_clip(seconds)
    request = post("/verify", uploads([clip]), name=name)
    return Job(["verify", name, clip], partial(earmark.verify, name, clip), request, sherpa([clip]), inputs.voices)


def enroll(inputs: Inputs, count: int) -> Job:
    def requests(server: Server) -> list[Reply]:
        rows = inputs.rows[:count]
        return [server.send("POST", "/enroll", uploads([Path(row["path"])]), name=row["speaker"]) for row in rows]

    manifest = inputs.manifest(count)
    function = partial(earmark.enroll, manifest=manifest)
    return Job(["enroll", "--manifest", manifest], function, requests, sherpa(inputs.clips(count)))


def identify(inputs: Inputs, count: int) -> Job:
    clips = inputs.clips(count)
    request = post("/identify", uploads(clips))
    return Job(["identify", *clips], partial(earmark.identify, clips), request, sherpa(clips), inputs.voices)


def screen(inputs: Inputs, count: int) -> Job:
    clips = inputs.clips(count)
    request = post("/watch/screen", uploads(clips))
    return Job(["watch", "screen", *clips], partial(earmark.watch.screen, clips), request, sherpa(clips), inputs.voices)


def embed(inputs: Inputs, count: int) -> Job:
    clips = inputs.clips(count)
    return Job(["embed", *clips, "--out", inputs.out], partial(earmark.embed, clips), peer=sherpa(clips))


def timeline(inputs: Inputs, seconds: int) -> Job:
    clip = inputs.long_clip(seconds, 3)
    function, request = (
        partial(earmark.identify, clip, timeline=True),
        post("/identify", uploads([clip]), timeline="true"),
    )
    return Job(["identify", "--timeline", clip], function, request, store=inputs.voices)


def listen(inputs: Inputs, seconds: int) -> Job:
    clip = inputs.long_clip(seconds)
    pieces = np.split(soundfile.read(clip, dtype="int16")[0], 2 * seconds)

    def function(threads: int) -> None:
        listener = earmark.Listener(RATE, threads=threads)
        for piece in pieces:
            listener.feed(piece)

    def requests(server: Server) -> list[Reply]:
        session = server.send("POST", "/live/open", rate=RATE, identify="true").json["id"]
        fed = [server.send("POST", "/live/feed", piece.tobytes(), session=session) for piece in pieces]
        return [*fed, server.send("POST", "/live/close", session=session)]

    return Job(["listen", clip], function, requests, store=inputs.voices)


def authors(inputs: Inputs, count: int) -> Job:
    texts = inputs.passages(count)
    return Job(
        ["identify", *texts], partial(earmark.identify, texts), post("/identify", uploads(texts)), store=inputs.authors
    )


def features(kind: str, inputs: Inputs, count: int) -> Job:
    clips = inputs.clips(count)
    peer = ("kaldi_mfcc", *clips) if kind == "mfcc" else ("praat", kind, *clips)
    command = ["features", *clips, "--kind", kind, "--out", inputs.out.with_suffix(".ark")]
    return Job(command, partial(earmark.features, clips, kind=kind), peer=peer)


def train(inputs: Inputs, count: int) -> Job:
    manifest = inputs.manifest(count)
    command = ["train", "gmm", "--manifest", manifest, "--mixtures", 64, "--no-calibration", "--out", inputs.out]
    return Job(command, partial(earmark.train, "gmm", manifest, mixtures=64, calibration=False, out=inputs.out))


def score(inputs: Inputs, trials: int) -> Job:
    manifest, embeddings = inputs.embeddings(round((2 * trials) ** 0.5))
    command = ["score", "--raw", "--manifest", manifest, "--embeddings", embeddings, "--out", inputs.out]
    function = partial(earmark.score, manifest, raw=True, embeddings=embeddings, out=inputs.out)
    return Job(command, function, peer=("cosines", manifest, embeddings, inputs.out))


def calibrate(inputs: Inputs, count: int) -> Job:
    manifest, embeddings = inputs.embeddings(count)
    command = ["calibrate", "--manifest", manifest, "--embeddings", embeddings, "--out", inputs.out]
    return Job(command, partial(earmark.calibrate, manifest, embeddings=embeddings, out=inputs.out))


def calibrate_scores(inputs: Inputs, trials: int) -> Job:
    scores = inputs.scores(trials).with_suffix(".undated")
    pl.read_csv(inputs.scores(trials), separator="\t").drop("^.*_date$").write_csv(scores, separator="\t")
    function = partial(earmark.calibrate_scores, scores, out=inputs.out)
    return Job(["calibrate", scores, "--out", inputs.out], function, peer=("logistic", scores))


def detection(inputs: Inputs, trials: int) -> Job:
    scores = inputs.scores(trials)
    function = partial(earmark.audit, scores, only="detection", intervals=False, report=False)
    return Job(["audit", scores, "--only", "detection", "--no-intervals"], function, peer=("equal_error_rate", scores))


def audit(inputs: Inputs, trials: int) -> Job:
    scores = inputs.scores(trials)
    request = post("/audit", [("scores", scores)], format="html")
    return Job(["audit", scores, "--html", inputs.out], partial(earmark.audit, scores), request)


def aging(inputs: Inputs, trials: int) -> Job:
    return Job(["aging", inputs.scores(trials), "--html", inputs.out], partial(earmark.aging, inputs.scores(trials)))


def predict(inputs: Inputs, people: int) -> Job:
    return Job(["difficulty", "predict"], earmark.difficulty.predict, store=inputs.crowd(people))


def forget(inputs: Inputs, people: int) -> Job:
    function, request = partial(earmark.speakers.forget, "s1"), post("/speakers/forget", name="s1")
    return Job(["speakers", "forget", "s1"], function, request, store=inputs.crowd(people))


# A name, how to make its job, the unit of its size, and a small size and a usual one.
FEATURES: list[tuple[str, Callable[[Inputs, int], Job], str, int, int]] = [
    ("compare", compare, "s each", 3, 10),
    ("verify", verify, "s", 3, 10),
    ("enroll", enroll, "clips", 1, 10),
    ("identify", identify, "clips", 1, 10),
    ("watch screen", screen, "clips", 1, 10),
    ("embed", embed, "clips", 1, 10),
    ("identify --timeline", timeline, "s", 10, 30),
    ("listen", listen, "s", 3, 10),
    ("identify, prose", authors, "texts", 1, 10),
    ("features, mfcc", partial(features, "mfcc"), "clips", 1, 30),
    ("features, pitch", partial(features, "pitch"), "clips", 1, 10),
    ("features, formants", partial(features, "formants"), "clips", 1, 10),
    ("train gmm", train, "clips", 10, 30),
    ("score --raw", score, "trials", 10_000, 500_000),
    ("calibrate, a model", calibrate, "embeddings", 100, 400),
    ("calibrate, scores", calibrate_scores, "trials", 10_000, 150_000),
    ("audit, detection", detection, "trials", 10_000, 150_000),
    ("audit --html", audit, "trials", 10_000, 150_000),
    ("aging --html", aging, "trials", 10_000, 150_000),
    ("difficulty predict", predict, "people", 40, 500),
    ("speakers forget", forget, "people", 40, 500),
]
