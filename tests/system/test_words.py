"""Text through the commands that take recordings."""

import random
import textwrap
from pathlib import Path

import pytest
from support import read_table, voice
from text_support import WORDS, novel, passage, prose, utterances, write_corpus

from bench.corpora import write_table
from bench.text_corpora import Conversations, attribute, eers_by_sides, tasks_of

LICENSES = Path("/usr/share/common-licenses")


def candidates(answer):
    return {candidate["speaker"]: candidate["llr"] for candidate in answer["candidates"]}


@pytest.mark.sanitized
def test_texts_are_enrolled_and_identified_with_no_model_named(earmark, tmp_path):
    folder = write_corpus(tmp_path / "people", range(3)).parent
    (folder / "README.txt").write_text("Nobody's.")
    enrolled = earmark.run("enroll", "--manifest", folder)
    assert (enrolled.status, enrolled.err) == (0, "")
    assert "Enrolled p1: 4 texts, 1,600 words, with prose." in enrolled.out
    assert len(earmark("enroll", "p1", folder / "p1/0.txt")["already_enrolled"]) == 1
    assert "already enrolled as 'p1'" in earmark.error("enroll", "p2", folder / "p1/0.txt")
    answer = earmark("identify", "-", stdin=prose(1, 9).encode())["results"][0]
    assert (answer["model"], answer["words"], next(iter(candidates(answer)))) == ("prose", 400, "p1")
    assert (
        earmark.run("verify", "p2", "-", "--json", stdin=prose(1, 9).encode()).json["llr"] == candidates(answer)["p2"]
    )


def test_one_store_holds_voices_and_texts(earmark, tmp_path):
    earmark("enroll", "Ann", LICENSES / "Artistic")
    assert "words alone" in earmark.error("identify", voice("June"))
    earmark("enroll", "June", voice("June", 0), voice("June", 1))
    earmark("enroll", "Ann", voice("Allison"))
    assert "voice alone" in earmark.error("verify", "June", LICENSES / "Artistic")
    earmark("speakers", "export", "all.db")
    earmark("speakers", "import", "all.db", "--store", "copy.db")
    earmark("speakers", "reembed", "--model", "builtin", "--store", "copy.db")
    by_voice, by_words = earmark("identify", voice("June", 2), LICENSES / "Artistic", "--store", "copy.db")["results"]
    assert (by_voice["speaker"], by_voice["model"]) == ("June", "builtin")
    assert (list(candidates(by_words)), by_words["model"]) == (["Ann"], "prose")
    earmark("speakers", "forget", "Ann")
    assert b"Copyright Holder" not in earmark.store.read_bytes()
    assert b"Copyright Holder" in (tmp_path / "all.db").read_bytes()


def test_a_text_and_a_voice_are_not_compared(earmark):
    assert "gone: there is no such file" in earmark.error("compare", LICENSES / "Artistic", "gone")
    assert "is text, and the other is not" in earmark.error("compare", LICENSES / "Artistic", voice("June"))
    assert "a voice is needed" in earmark.error(
        "compare", LICENSES / "Artistic", LICENSES / "GPL", "--model", "builtin"
    )
    assert "--transcript" in earmark.error("compare", voice("June"), voice("Carlo"), "--model", "prose")
    (earmark.folder / "page.wav").write_text("<html>Not found</html>" * 200)
    assert "not an audio" in earmark.error("enroll", "Ann", "page.wav")


def test_too_little_text_cannot_tell(earmark):
    (earmark.folder / "note.txt").write_text("Gone fishing, back at five.")
    assert "too short to tell (5 of the 50" in earmark("compare", "note.txt", LICENSES / "Artistic", status=3)["reason"]


def test_texts_of_another_kind_are_never_a_match_for_that_alone(earmark):
    answer = earmark("compare", LICENSES / "Artistic", LICENSES / "GPL", status=3)
    assert "not of the kind" in answer["reason"]


@pytest.mark.parametrize(("first_letter", "letters", "space"), [(0x3B1, 4, " "), (0x430, 4, " "), (0x4E00, 1, "")])
def test_any_script_is_ranked(earmark, first_letter, letters, space):
    def written(person, take, words):
        numbers = [WORDS.index(word) for line in utterances(person, take, words) for word in line]
        spelled = ("".join(chr(first_letter + (n // 7 + i * n) % 24) for i in range(letters)) for n in numbers)
        return space.join(spelled if letters > 1 else (chr(first_letter + n) for n in numbers)).encode()

    for person in range(4):
        earmark("enroll", f"p{person}", "-", stdin=written(person, 0, 3000))
    for person in range(4):
        answer = earmark("identify", "-", stdin=written(person, 1, 400))["results"][0]
        assert (next(iter(candidates(answer))), answer["decision"]) == (f"p{person}", "cannot_tell")


@pytest.mark.sanitized
def test_a_manifest_may_hold_the_words_themselves(earmark):
    rows = [{"author": f"p{p}", "text": " ".join(prose(p, take).split())} for p in range(2) for take in range(2)]
    earmark("score", "--manifest", write_table(earmark.folder / "m.tsv", rows, ("author", "text")), "--out", "s.tsv")
    first = read_table(earmark.folder / "s.tsv")[0]
    assert (first["enroll"], first["test"], first["label"]) == ("row1", "row2", "target")


@pytest.mark.sanitized
def test_how_a_text_was_saved_does_not_change_the_answer(earmark, shared):
    a, b = (passage(earmark.folder / f"{n}.txt", "forster", n) for n in (0, 1))
    plain = earmark.run("compare", a, b, "--json").json
    assert plain["llr"] > 0
    assert earmark.run("compare", b, a, "--json").json["llr"] == pytest.approx(plain["llr"])
    seeded, flat = random.Random(1), " ".join(b.read_text().split())
    curly = "".join(seeded.choice("\u201c\u201d") if c == '"' else c for c in flat).replace("'", "\u2019")
    b.write_text("\ufeff" + textwrap.fill(curly.replace(" - ", "\u2014"), 37), newline="\r\n")
    assert earmark.run("compare", a, b, "--json").json["llr"] == plain["llr"]
    for encoding in ("utf-16", "cp1252"):
        b.write_text(curly, encoding)
        assert "encoding is not UTF-8" in earmark.error("compare", a, b)


def test_an_author_is_named_explained_and_ruled_out(earmark, shared):
    """The shipped model never saw Forster."""
    for author in ("james", "conrad", "trollope", "eliot"):
        earmark("enroll", author, *(novel(author, n) for n in range(3)))
    letter = passage(earmark.folder / "letter.txt", "forster", 3)
    assert earmark("identify", letter)["results"][0]["decision"] != "match"
    earmark("enroll", "forster", *(novel("forster", n) for n in range(3)))
    answer = earmark("identify", letter, "--explain", "--false-accept", "1%")["results"][0]
    assert answer["speaker"] == "forster"
    weights = [habit["weight"] for habit in answer["explanation"]["for"]]
    assert len(weights) == 10
    assert weights == sorted(weights, reverse=True)
    assert "This is not james" in earmark.run("verify", "james", letter).out


def test_the_disputed_federalist_papers_go_to_madison(shared, tmp_path):
    disputed = next(task for task in tasks_of("federalist", tmp_path) if task.name == "disputed")
    assert [paper["first"] for paper in attribute(disputed, None, tmp_path)] == ["madison"] * 12


@pytest.mark.parametrize(("method", "bounds"), [("doddington", (8.05, 23.71)), ("transcript", (2.5, 11))])
def test_switchboard(earmark, shared, method, bounds):
    talks = Conversations.written_to(earmark.folder)
    earmark("train", method, "--manifest", talks.background, "--out", "model")
    eight, one = eers_by_sides(talks.score(earmark.folder / "model"), "score")
    assert eight < bounds[0]
    assert one < bounds[1]


def test_a_shared_footer_makes_no_match_but_an_excerpt_does(earmark, shared):
    footer = "\n" + " ".join((LICENSES / "Artistic").read_text().split()[60:110])
    a, b = (passage(earmark.folder / f"{author}.txt", author, 1, 3000) for author in ("forster", "doyle"))
    excerpt = passage(earmark.folder / "excerpt.txt", "forster", 1, 2000)
    assert earmark("compare", a, excerpt)["decision"] == "match"
    for path in (a, b):
        path.write_text(path.read_text() + footer)
    assert "share a passage" in earmark("compare", a, b, status=3)["reason"]


@pytest.mark.sanitized
def test_files_are_taken_for_what_they_are(earmark):
    (earmark.folder / "table.txt").write_text("".join(f"{n} {n + 1} 2 3 4\n" for n in range(100)))
    (earmark.folder / "letter.2024").write_text(prose(0, 0))
    assert earmark("compare", "table.txt", "letter.2024", status=3)["recordings"][0]["words"] == 500
    assert "a text itself" in earmark.error("enroll", "Ann", "letter.2024", "--transcript", "table.txt")
    (earmark.folder / "m.tsv").write_text("path\tspeaker\ttext\t\n\tAnn\tone two three four five\t\n")
    assert earmark("enroll", "--manifest", "m.tsv")["added"][0]["words"] == 5
