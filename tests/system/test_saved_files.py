"""Tables and texts as spreadsheets, editors and other programs save them."""

import csv
import io
import json
import unicodedata

import pytest
from audit_support import all_against_all
from support import RATE, read_table, sound, write

pytestmark = pytest.mark.sanitized

TRIALS = all_against_all(speakers=4, sessions=2)
SEPARATORS = pytest.mark.parametrize("separator", [",", ";", "\t"], ids=["comma", "semicolon", "tab"])
NOTE = "a cough,\nthen silence"


def saved(rows, separator=","):
    """Quoted where a spreadsheet would, with its line ends."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def put(earmark, name, text):
    (earmark.folder / name).parent.mkdir(exist_ok=True)
    (earmark.folder / name).write_bytes(text.encode())
    return name


def audited(earmark, *arguments):
    result = earmark("audit", *arguments, "--only", "detection,groups", "--no-intervals")
    return result["detection"], result["groups"].get("sex")


def score_rows(note=lambda _: "fine"):
    rows = [[t.enroll, t.test, note(i), t.score, t.label] for i, t in enumerate(TRIALS)]
    return [["enroll", "test", "note", "score", "label"], *rows]


@SEPARATORS
def test_a_line_break_in_a_cell_of_a_manifest(earmark, separator):
    rows = [["speaker", "text"], ["Ann", "one two\nthree"], ["Bob", 'he said "no"\n\n# and left']]
    shown = earmark.run(
        "features", "--kind", "words", "--manifest", put(earmark, "m", saved(rows, separator)), "--out", "o"
    )
    assert shown.status == 0, shown
    found = [(row["speaker"], row["text"].split()) for row in read_table(earmark.folder / "o")]
    assert [(name, [word for word in words if "<" not in word]) for name, words in found] == [
        ("Ann", ["one", "two", "three"]),
        ("Bob", ["he", "said", "no", "and", "left"]),
    ]


@SEPARATORS
@pytest.mark.parametrize("every", [1, 20])
def test_a_line_break_in_a_cell_of_a_score_file(earmark, separator, every):
    broken = saved(score_rows(lambda i: "fine" if i % every else NOTE), separator)
    assert audited(earmark, put(earmark, "a", broken)) == audited(earmark, put(earmark, "b", saved(score_rows())))


def test_notes_of_several_lines_do_not_hide_the_separator(earmark):
    rows = [[*row[:2], *row[3:], row[2]] for row in score_rows(lambda _: "heard\ntake 1\ntake 2\ntake 3")]
    assert audited(earmark, put(earmark, "a", saved(rows))) == audited(earmark, put(earmark, "b", saved(score_rows())))


@SEPARATORS
@pytest.mark.parametrize("place", ["header", "one row", "every row"])
def test_a_line_break_in_a_cell_of_metadata(earmark, separator, place):
    scores = put(earmark, "scores", saved(score_rows()))
    rows = [["speaker", "remark", "sex"], *([f"p0{n}", "fine", "mf"[n % 2]] for n in range(4))]
    plain = audited(earmark, scores, "--meta", put(earmark, "plain", saved(rows)))
    for row in {"header": rows[:1], "one row": rows[1:2], "every row": rows[1:]}[place]:
        row[1] = NOTE
    assert audited(earmark, scores, "--meta", put(earmark, "broken", saved(rows, separator))) == plain


@SEPARATORS
def test_a_line_break_in_the_header_of_a_manifest(earmark, separator):
    rows = [["text", "heard by\n(initials)", "speaker"], ["one two", "JL", "Ann"], ["three four", "JL", "Bob"]]
    earmark("features", "--kind", "words", "--manifest", put(earmark, "m", saved(rows, separator)), "--out", "o")
    assert [row["speaker"] for row in read_table(earmark.folder / "o")] == ["Ann", "Bob"]


def test_a_stray_quote_in_a_tab_separated_table_joins_no_rows(earmark):
    manifest = put(earmark, "m", 'speaker\ttext\nAnn\t"one two\nBob\tthree\nCy\tfour five"\n')
    earmark("features", "--kind", "words", "--manifest", manifest, "--out", "o")
    assert [row["speaker"] for row in read_table(earmark.folder / "o")] == ["Ann", "Bob", "Cy"]


def from_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n") + "\r\n"


def from_an_old_mac(text):
    return unicodedata.normalize("NFD", text).replace("\n", "\r").rstrip()


def typed(text):
    return "\n" + text.replace("\n", "  \n")


def whisper(time=float):
    words = [("It's", 0.5, 0.9), ("Zo\u00eb", 1.5, 2.0), ("too", 2.0, 2.1)]
    timed = [{"word": f" {word}", "start": time(start), "end": time(end)} for word, start, end in words]
    return json.dumps({"segments": [{"words": timed}]}, indent=1, ensure_ascii=False)


FILES = {
    "data/wav.scp": "r1 one.wav\nr2 two.wav\n",
    "data/segments": "a r1 0 0.7\nb r1 0.7 1.4\nc r2 0.1 1.4\n",
    "data/utt2spk": "a Zo\u00eb\nb Zo\u00eb\nc Bob\n",
    "data/text": 'a it\'s a caf\u00e9\nb "well, so\nc one" two\n',
    "spk2utt": "Zo\u00eb a b\nBob c\n",
    "trials": "Zo\u00eb c nontarget\nBob a nontarget\n",
    "measures.csv": "speaker,f0_median\nZo\u00eb,210.5\nAnn Lee,190.25\nBob,101\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\nIt's Zo\u00eb\n\n2\n00:00:03,000 --> 00:00:04,000\n2 more\n",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nIt's Zo\u00eb\n\n00:03.000 --> 00:04.000\nand more\n",
    "a.ctm": "a 1 0.5 0.4 it's\na 1 2.5 0.5 Zo\u00eb\n",
    "a.json": whisper(),
    "my.keys": "# names\nzoe zo\u00eb\nits it's\n",
}


@pytest.mark.parametrize(
    "command",
    [
        "score --manifest data --enroll spk2utt --trials trials --model spectrum --whole --out -",
        "features --manifest data --kind words --out -",
        "difficulty pairs --measures measures.csv",
        "features a.srt a.vtt a.ctm a.json --kind words --out -",
        "features a.srt a.json --key-list my.keys --out -",
    ],
)
def test_marks_line_ends_and_stray_spaces_change_nothing(earmark, command):
    for name, person in (("one", "June"), ("two", "Carlo")):
        write(earmark.folder / f"{name}.wav", sound(person)[: 3 * RATE // 2])
    outcomes = []
    for form in (str, from_windows, from_an_old_mac, typed):
        for name, text in FILES.items():
            put(earmark, name, form(text))
        outcomes.append(earmark.run(*command.split()))
    assert outcomes[0].status == 0
    assert outcomes == [outcomes[0]] * 4


def test_word_times_written_as_text_are_read(earmark):
    numbers, texts = (
        earmark.run("features", put(earmark, "a.json", whisper(time)), "--key-list", "speech", "--out", "-")
        for time in (float, str)
    )
    assert "<long-pause>" in numbers.out
    assert texts == numbers


def test_a_recipe_saved_on_windows_is_read(earmark):
    recipe = put(earmark, "recipe.json", from_windows('{"systems": [\n{"method": "gmm", "mixtures": 0}\n]}'))
    assert "mixtures is 0" in earmark.error("train", recipe, "--manifest", "m", "--out", "model")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_table_in_another_encoding_is_refused(earmark, encoding):
    (earmark.folder / "m").write_text("speaker\ttext\r\nZo\u00eb\tone two\r\n", encoding)
    assert "not UTF-8" in earmark.error("enroll", "--manifest", "m")
