"""The HTML report, in the system's Chromium; and the other files that an audit writes."""

import csv
import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from audit_support import Trial, all_against_all, write
from playwright.sync_api import sync_playwright
from support import require

FIGURES = {
    "det",
    "distributions",
    "matrix",
    "zoo",
    "lamb-wolf",
    "cumulative-errors",
    "box-plots",
    "mean-by-trials",
    "highest-by-recordings",
    "highest-impostor",
    "target-by-model",
    "impostor-by-recording",
}
HOSTILE = ["<img src=x onerror=alert(1)>", "</title></svg><script>alert(1)</script>", "=1+1", 'O"Neil, &amp; Zo\u00eb']


@pytest.fixture(scope="module")
def browser():
    program = require(Path(shutil.which("chromium") or shutil.which("chromium-browser") or "chromium"))
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def show(browser):
    """Opens a report. The test fails if the page says anything on the console or asks for anything else."""
    page = browser.new_page(offline=True)
    events = []
    for kind in ("console", "pageerror", "dialog", "request"):
        page.on(kind, lambda event: events.append(event))

    def open_report(path):
        assert path.stat().st_size < 5_000_000
        page.goto(path.as_uri())
        return page

    yield open_report
    assert [getattr(event, "url", event) for event in events] == [page.url]
    page.close()


def column(page, number):
    return page.locator(f"#speaker-table td:nth-child({number})").all_inner_texts()


@pytest.mark.parametrize(
    ("folder", "scores", "key", "speakers"),
    [("vox1o-ivector", "plda_scores", "trials", "40"), ("voxsrc21-val", "scores.txt", "trials.txt", "1,251")],
)
def test_the_report_of_real_scores(earmark, shared, show, tmp_path, folder, scores, key, speakers):
    data = shared / "scores" / folder
    meta = shared / "scores/voxceleb1-meta/vox1_meta.csv"
    result = earmark(
        "audit", data / scores, "--key", data / key, "--meta", meta, "--seed", 7, "--html", "r.html", "--figures", "svg"
    )
    page = show(tmp_path / "r.html")
    assert page.locator(".findings li").all_inner_texts() == result["findings"]
    assert page.inner_text("#shown").endswith(f"of {speakers} speakers")
    assert f"--key {data / key} --meta {meta}" in page.inner_text("#methods pre")
    assert "The seed is 7" in page.inner_text("#methods")
    names = {path.stem for path in (tmp_path / "svg").iterdir()}
    assert names >= {name + sex for name in FIGURES for sex in ("", "-f", "-m")} | {"groups-sex", "groups-nationality"}
    assert page.locator("figure svg").count() == page.locator("figure svg:has(title)").count() == len(names)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.pdf().startswith(b"%PDF")


def test_the_table_sorts_and_filters(earmark, show, tmp_path):
    earmark("audit", write(tmp_path / "s", all_against_all(spread=1)), "--html", "r.html")
    page = show(tmp_path / "r.html")
    page.get_by_role("button", name="Speaker", exact=True).click()
    assert column(page, 1) == [f"p{i:02d}" for i in range(12)]
    for descending in (True, False):
        page.get_by_role("button", name="Rate").first.click()
        rates = [float(text.split("%")[0]) for text in column(page, 4)]
        assert rates == sorted(rates, reverse=descending) != rates[::-1]
    page.get_by_label("Find").fill("P07")
    assert column(page, 1) == ["p07"]


def test_names_stay_text(earmark, show, tmp_path):
    names = {f"p{i:02d}": name for i, name in enumerate([*HOSTILE, "e", "f"])}
    with (tmp_path / "<b>s.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["enroll", "test", "score", "enroll_speaker", "test_speaker", "enroll_<i>", "test_<i>"])
        for t in all_against_all(speakers=6):
            speakers = [names[one] for one in t.speakers]
            rows.writerow(
                [
                    speakers[0] + t.enroll,
                    speakers[1] + t.test,
                    t.score,
                    *speakers,
                    *(HOSTILE[1 + int(one[2]) % 2] for one in t.speakers),
                ]
            )
    earmark("audit", "<b>s.csv", "--html", "r.html", "--csv", "speakers.csv", "--figures", "svg")
    page = show(tmp_path / "r.html")
    assert sorted(column(page, 1)) == sorted(names.values())
    assert page.inner_text("h1") == "Audit of <b>s.csv"
    assert (page.locator("img, b").count(), page.locator("script").count()) == (0, 1)
    for path in (tmp_path / "svg").iterdir():
        assert {element.tag.split("}")[1] for element in ElementTree.parse(path).iter()} <= {
            "svg",
            "rect",
            "text",
            "path",
            "circle",
            "title",
        }
    with (tmp_path / "speakers.csv").open(newline="") as file:
        table = list(csv.DictReader(file))
    assert {row["speaker"] for row in table} == set(names.values()) - {"=1+1"} | {"'=1+1"}
    assert {row["<i>"] for row in table} == {HOSTILE[1], "'=1+1"}


def test_ten_thousand_speakers_all_fit(earmark, show, tmp_path):
    draw = random.Random(1)
    trials = []
    for speaker in range(10_000):
        goat = -3 * (speaker % 10 == 0)
        for session in range(4):
            own = f"id{speaker:05d}/{session}/1.wav"
            trials += [
                Trial(own, f"id{speaker:05d}/{other}/1.wav", draw.gauss(4 + goat, 1)) for other in range(session)
            ]
            trials += [
                Trial(own, f"id{(speaker + draw.randrange(1, 9999)) % 10_000:05d}/{i}/1.wav", draw.gauss(0, 1))
                for i in (session, 3 - session)
            ]
    (tmp_path / "m.csv").write_text(
        "speaker,sex,dialect\n" + "".join(f"id{i:05d},{'fm'[i % 4 // 2]},area {i % 7}\n" for i in range(10_000))
    )
    earmark("audit", write(tmp_path / "s", trials), "--meta", "m.csv", "--html", "r.html")
    page = show(tmp_path / "r.html")
    assert page.inner_text("#shown") == "200 of 10,000 speakers"
    page.get_by_label("Find").fill("id09990")
    assert column(page, 2) == ["goat"]


@pytest.mark.parametrize(
    "score", [lambda t: 1, lambda t: int(t.target), lambda t: t.score * 1e300, lambda t: max(t.score, 0) or -1e10]
)
def test_odd_scores_still_make_a_report(earmark, show, tmp_path, score):
    trials = [Trial(t.enroll, t.test, score(t)) for t in all_against_all(speakers=6)]
    earmark("audit", write(tmp_path / "s", trials), "--html", "r.html")
    assert show(tmp_path / "r.html").locator("figure").count() == len(FIGURES)


def test_without_speakers_the_report_says_what_is_missing(earmark, show, tmp_path):
    np.save(tmp_path / "s.npy", [[0.5, 0], [2.5, 1], [1.5, 0]])
    earmark("audit", "s.npy", "--html", "r.html")
    page = show(tmp_path / "r.html")
    assert "speakers are not known" in page.inner_text("aside")
    assert page.locator("figure").count() == 2


def test_no_output_replaces_an_input_and_a_failure_leaves_the_old_one(earmark, tmp_path):
    before = write(tmp_path / "s", all_against_all(speakers=4)).read_bytes()
    (tmp_path / "r.html").write_text("old")
    for flag in ("--html", "--csv"):
        assert "overwritten" in earmark.error("audit", "s", flag, tmp_path / "s")
    assert "two outputs" in earmark.error("audit", "s", "--html", "r.html", "--csv", "./r.html")
    assert "no column" in earmark.error("audit", "s", "--html", "r.html", "--column", "llr")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"s": before, "r.html": b"old"}


def test_the_terminal_has_findings_first_and_the_path_last(earmark, tmp_path):
    lines = earmark.run("audit", write(tmp_path / "s", all_against_all()).name, "--html", "r.html").out.splitlines()
    assert lines[0].startswith("The equal error rate is ")
    assert lines[-1] == "Wrote r.html"
    assert earmark.run("audit", "s", "--html", "-").out == (tmp_path / "r.html").read_text().replace(
        "--html r.html", "--html -"
    )
