"""Measures the recognizers of words on the fixed protocols, and prints the tables of docs/words-accuracy.md.

Arguments choose among the sections.
"""

import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from bench.corpora import Row, earmark, read_rows, write_table
from bench.text_corpora import Conversations, Task, attribute, eers_by_sides, novels_of, read_table, tasks_of

ONE_THREAD = ("--threads", 1)
OTHER_GROUP = {"a": "b", "b": "a"}
LABELED = ("path", "speaker")

# Each with its reference EERs on these trials, and Gillick's on his.
PUBLISHED = {
    "doddington": ("7.75 / 23.41", "8.68 / 22.5"),
    "word-ngram": ("8.67 / 24.17", "8.89"),
    "word-ngram --order 3 --vocabulary 700": ("11.00 / 26.25", "11.88"),
    "char-ngram --order 2": ("12.79 / 28.58", "13.73"),
    "char-ngram": ("12.76 / 30.98", "17.92"),
    "gillick-words": ("8.35 / 24.34", "8.46 / 20"),
    "gillick-chars": ("11.78 / 29.28", "13.24 / 30"),
    "gillick": ("7.90 / 24.42", "7.89"),
}


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: object) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def trained(recipe: str, manifest: Path, model: Path) -> Path:
    earmark("train", *recipe.split(), "--manifest", manifest, "--out", model)
    return model


def published(folder: Path) -> None:
    talks = Conversations.written_to(folder)
    header("`train`", "EER, 8 sides / 1", "Reference", "Gillick")
    for recipe, others in PUBLISHED.items():
        scores = talks.score(trained(recipe, talks.background, folder / "m.earmark"))
        row(f"`{recipe}`", "{:.2f} / {:.2f}".format(*eers_by_sides(scores, "score")), *others)


def transcripts(folder: Path) -> None:
    header("Protocol", "`train`", "EER of `score`", "Of `llr`", "Strangers matched at 0.1%")
    for protocol, column, recipe in (
        ("protocol", "path", "transcript"),
        ("protocol_timed", "path", "transcript"),
        ("protocol_timed", "ctm", "transcript"),
        ("protocol_timed", "ctm", "speech-keys"),
    ):
        talks = Conversations.written_to(folder, protocol, column)
        scores = talks.score(trained(recipe, talks.background, folder / "m.earmark"))
        matched = np.mean([r["decision"] == "match" for r in read_table(scores) if r["label"] == "nontarget"])
        eers = ("{:.2f} / {:.2f}".format(*eers_by_sides(scores, name)) for name in ("score", "llr"))
        row(protocol + (", with times" if column == "ctm" else ""), f"`{recipe}`", *eers, f"{matched:.2%}")


def models_of_the_other_group(recipe: str, folder: Path) -> dict[str, Path]:
    return {
        group: trained(recipe, write_table(folder / "b.tsv", novels_of(other), LABELED), folder / f"{group}.earmark")
        for group, other in OTHER_GROUP.items()
    }


def attribute_all(tasks: list[Task], models: dict[str, Path], folder: Path, *options: object) -> list[Row]:
    def one(number: int) -> list[Row]:
        with tempfile.TemporaryDirectory(dir=folder) as own:
            return attribute(tasks[number], models[tasks[number].name[0]], Path(own), *ONE_THREAD, *options)

    with ThreadPoolExecutor(2) as pool:
        return [test for tests in pool.map(one, range(len(tasks))) for test in tests]


def shares(tests: list[Row], holds: Callable[[Row], bool] = lambda test: test["first"] == test["speaker"]) -> list[str]:
    sizes = sorted({int(test["size"]) for test in tests})
    return [f"{100 * np.mean([holds(test) for test in tests if int(test['size']) == size]):.1f}" for size in sizes]


def cut_to(task: Task, characters: int, folder: Path) -> Task:
    """With so much of each author, taken alike from their novels."""
    cuts = []
    for number, text in enumerate(task.training):
        path = folder / f"{task.name}-{number}.txt"
        path.write_text(Path(text["path"]).read_text()[: characters // 3])
        cuts.append(text | {"path": str(path)})
    return Task(task.name, cuts, [test for test in task.tests if test["size"] == "5000"])


def authors(folder: Path) -> None:
    tasks = tasks_of("novels", folder / "segments")
    amounts = (3_000, 10_000, 30_000, 100_000, 300_000)
    by_amount = {}
    header("Right, % by test size", "500", "1,000", "2,000", "5,000", "10,000", "50,000")
    for recipe in ("letters", "key-list", "punctuation", "keys+letters", "prose"):
        # Without a calibration, a fusion has no weights.
        options = "" if recipe in ("keys+letters", "prose") else " --no-calibration"
        models = models_of_the_other_group(recipe + options, folder)
        row(f"`{recipe}`", *shares(attribute_all(tasks, models, folder)))
        if recipe in ("letters", "key-list", "prose"):
            cuts = ([cut_to(task, amount, folder) for task in tasks] for amount in amounts)
            by_amount[recipe] = [shares(attribute_all(cut, models, folder))[0] for cut in cuts]
    header("Right at 5,000, % by each author's text", *(f"{amount:,}" for amount in amounts))
    for recipe, cells in by_amount.items():
        row(f"`{recipe}`", *cells)


def without(task: Task, author: str) -> Task:
    others = [text for text in task.training if text["speaker"] != author]
    return Task(task.name, others, [test for test in task.tests if test["speaker"] == author])


def strangers(folder: Path) -> None:
    tasks = tasks_of("novels", folder / "segments")
    models = models_of_the_other_group("prose", folder)
    left_out = [without(task, author) for task in tasks for author in sorted({t["speaker"] for t in task.training})]
    header("% by test size", "500", "1,000", "2,000", "5,000", "10,000", "50,000")
    for rate in (0.01, 0.001):
        known = attribute_all(tasks, models, folder, "--false-accept", rate)
        row(
            f"Author named, at {rate:.1%}",
            *shares(known, lambda t: (t["decision"], t["first"]) == ("match", t["speaker"])),
        )
        unknown = attribute_all(left_out, models, folder, "--false-accept", rate)
        row(f"Stranger named, at {rate:.1%}", *shares(unknown, lambda test: test["decision"] == "match"))
    row('Stranger is "none of these"', *shares(unknown, lambda test: test["decision"] == "no_match"))


def federalist(folder: Path) -> None:
    tests = [test for task in tasks_of("federalist", folder / "papers") for test in attribute(task, None, folder)]
    for size in ("disputed", "known"):
        own = [test for test in tests if (test["size"] == "disputed") == (size == "disputed")]
        right, named = sum(t["first"] == t["speaker"] for t in own), sum(t["decision"] == "match" for t in own)
        print(f"\nFederalist, {size}: {right} of {len(own)} ranked right, {named} matched.")


def voice_and_words(folder: Path) -> None:
    """The words' model and the fusion each learn from half of the background's speakers."""
    background = [clip for clip in read_rows("librispeech", "background") if clip["text"]]
    half = set(sorted({clip["speaker"] for clip in background})[::2])
    columns = ("path", "speaker", "session", "text")
    one, other = (
        write_table(folder / f"{n}.tsv", [clip for clip in background if (clip["speaker"] in half) == n], columns)
        for n in (True, False)
    )
    held_out = write_table(folder / "eval.tsv", read_rows("librispeech"), columns)
    words = trained("transcript", one, folder / "words.earmark")
    header("Model", "EER", "Cllr", "Strangers matched at 0.1%")
    for voice in ("campplus", "builtin"):
        both = folder / f"{voice}+words.earmark"
        earmark("calibrate", "--model", voice, "--model", words, "--manifest", other, "--out", both)
        for model in (*([words] if voice == "campplus" else []), voice, both):
            earmark("score", "--model", model, "--manifest", held_out, "--out", folder / "s.tsv")
            found = earmark("audit", folder / "s.tsv", "--only", "detection", "--no-intervals")["detection"]
            matched = (folder / "s.tsv").read_text().count("\tmatch\tnontarget") / found["nontargets"]
            row(Path(model).stem, f"{found['eer_interpolated']:.3%}", f"{found['cllr']:.4f}", f"{matched:.3%}")


def main() -> None:
    sections = (published, transcripts, authors, strangers, federalist, voice_and_words)
    for section in sections:
        if section.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                section(Path(folder))


if __name__ == "__main__":
    main()
