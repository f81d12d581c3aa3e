"""The web app, used as a person would use it."""

import csv
import io
import re
from urllib.parse import quote

import numpy as np
import pytest
from audit_support import all_against_all
from audit_support import write as write_trials
from conftest import serve
from playwright.sync_api import expect
from support import RATE, enroll_three, sound, voice, write
from training_support import pieces
from web_support import App, chromium

HOSTILE = "<img src=x onerror=alert(1)>: " + "W" * 40 + " & #1+?"
TOKEN = "a+long/token=for-the-test-only"
PHONE = {"width": 340, "height": 700}


@pytest.fixture(scope="module")
def microphone(tmp_path_factory):
    return tmp_path_factory.mktemp("microphone") / "voice.wav"


@pytest.fixture(scope="module")
def browser(microphone):
    with chromium(microphone) as launched:
        yield launched


@pytest.fixture
def visit(browser, microphone):
    """Opens the app. The test fails on any console error, and on any request to another origin."""
    apps = []

    def open_app(server, address="", **options):
        apps.append(App(browser, server.url, microphone, **options))
        apps[-1].open(address)
        return apps[-1]

    yield open_app
    for app in apps:
        app.context.close()
        assert app.faults == []


@pytest.fixture(scope="module")
def ordinary_calls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calls")
    # Each speed stands for another caller.
    calls = [piece for speed in range(18, 23) for piece in pieces("Russian", speed)]
    return [write(folder / f"{n}.wav", call * 0.8) for n, call in enumerate(calls)]


@pytest.fixture
def private_server(earmark):
    with serve(earmark, EARMARK_TOKEN=TOKEN) as running:
        yield running


def names(server):
    return [row["speaker"] for row in server.earmark("speakers", "list")["speakers"]]


def set_budget(app, calls):
    app.follow("Review")
    app.follow("Set a budget")
    app.page.get_by_label("Alerts a day").fill("1")
    app.page.get_by_label("Calls a day").fill("1000")
    app.choose("sample calls", *calls)
    app.button("Set the threshold").click()
    expect(app.heading("The watch-list")).to_be_visible()


def screen(app, *calls):
    app.follow("Screen calls")
    app.choose("Drop or choose calls", *calls)


def test_enroll_from_the_microphone_be_recognized_and_be_forgotten(campplus_server, visit):
    app = visit(campplus_server)
    page = app.page
    app.speak_as("Allison", 4)
    page.get_by_label("Name").fill("Allison")
    app.button("Record").click()
    expect(page.get_by_text("Keep talking")).to_be_visible()
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", re.compile(r"^[5-9]\d$"))
    heard_as = page.evaluate("tracks[0].getSettings()")
    assert [heard_as[name] for name in ("echoCancellation", "noiseSuppression", "autoGainControl")] == [False] * 3
    expect(page.get_by_text("Enough speech")).to_be_visible()
    app.button("Enroll").click()
    expect(app.heading("Allison is enrolled")).to_be_focused()
    assert app.microphone_states() == ["ended"]
    [recording] = campplus_server.earmark("speakers", "show", "Allison")["recordings"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", recording["date"])
    assert campplus_server.earmark("verify", "Allison", voice("Allison", 0))["decision"] == "match"

    app.speak_as("Allison", 5)
    app.follow("Try recognizing")
    headlines = app.watch_text(".answer h3")
    app.button("Listen").click()
    answer = page.locator(".answer")
    expect(answer).to_contain_text("This is Allison")
    assert headlines()[0] == "Not yet sure"
    expect(answer).to_contain_text("does not rule out a replayed or cloned voice")
    app.button("Stop").click()

    app.speak_as("Carlo", 5)
    headlines = app.watch_text(".answer h3")
    app.button("Listen").click()
    expect(answer).to_have_attribute("data-decision", "no_match")
    assert "This is Allison" not in headlines()
    assert app.microphone_states() == ["ended", "ended", "live"]
    app.follow("Log")
    expect(page.get_by_role("row").filter(has_text="Heard live")).to_contain_text(["Allison"])
    assert app.microphone_states() == ["ended"] * 3

    app.follow("Allison")
    app.button("Play microphone.wav").click()
    app.button("Stop microphone.wav").click()
    app.button("Forget").click()
    app.button("Cancel").click()
    assert names(campplus_server) == ["Allison"]
    app.button("Forget").click()
    app.button("Forget for good").click()
    expect(app.heading("Teach Earmark a voice")).to_be_visible()
    assert names(campplus_server) == []
    app.follow("Log")
    expect(app.heading("No one has been recognized yet")).to_be_visible()


def test_alerts_are_judged_by_key_and_verdicts_undone(campplus_server, visit, ordinary_calls):
    enroll_three(campplus_server.earmark)
    app = visit(campplus_server)
    page = app.page
    set_budget(app, ordinary_calls)
    screen(app, voice("June", 2), voice("Russian", 3), voice("Carlo", 3))
    expect(app.main).to_contain_text("3 calls screened, 2 alerts.")
    app.follow("Review the alerts")
    expect(app.heading("2 alerts waiting")).to_be_visible()
    first, second = page.locator(".waiting li b").all_inner_texts()
    assert {first, second} == {"June", "Carlo"}

    for key, clip in (("1", "the call"), ("2", "the enrolled voice")):
        page.keyboard.press(key)
        expect(page.get_by_label(f"Place in {clip}")).to_have_attribute("aria-valuetext", re.compile("0:0"))
        expect(app.button(f"Stop {clip}")).to_be_visible()
    expect(app.button("Play the call")).to_be_visible()

    page.keyboard.press("d")
    expect(app.heading(f"Is this {second}?")).to_be_focused()
    page.keyboard.press("z")
    expect(app.heading(f"Is this {first}?")).to_be_focused()
    expect(app.main).to_contain_text("0 same, 0 different, 0 unsure")
    page.keyboard.press("s")
    expect(app.heading("1 alert waiting")).to_be_visible()
    page.keyboard.press("u")
    expect(app.heading("No alerts are waiting")).to_be_visible()

    app.follow("Verdicts")
    expect(page.get_by_role("row").filter(has_text=first)).to_contain_text("Same person")
    expect(page.get_by_role("row").filter(has_text=second)).to_contain_text("Unsure")
    assert first in app.download("Export as scores")

    app.follow(first)
    app.button("Forget").click()
    app.button("Forget for good").click()
    expect(app.heading("People")).to_be_visible()
    app.go("#/verdicts")
    expect(app.column(1)).to_have_text([second])


def test_a_file_shows_who_speaks_when_and_two_are_compared(campplus_server, visit, tmp_path):
    enroll_three(campplus_server.earmark)
    turns = [sound(person, 4)[: 7 * RATE] for person in ("Allison", "Carlo", "Russian")]
    app = visit(campplus_server, "#/recognize")
    page = app.page
    app.choose("Drop or choose recordings", write(tmp_path / "meeting.wav", np.concatenate(turns)))
    expect(page.locator(".turns > b")).to_have_text(["Allison", "Carlo", re.compile("^Voice 3")])
    page.get_by_role("button", name=re.compile("^Play Carlo, 0:0[678] ")).click()
    expect(page.locator(".turns.playing")).to_have_attribute("style", re.compile(r"--played: [3-6]\d\."))
    expect(app.main).not_to_contain_text("Extrapolated")
    page.get_by_label("False accepts").select_option(label="1 in 1,000,000 strangers")
    expect(page.locator(".answers")).to_contain_text("Extrapolated")

    app.follow("Log")
    expect(app.column(1)).to_have_count(2)
    app.follow("Compare")
    page.get_by_label("False accepts").select_option(label="1 in 1,000 strangers")
    app.choose("the first file", voice("June", 0))
    for other, status, headline in (("June", 0, "Same speaker"), ("Carlo", 1, "Different speakers")):
        app.choose("the second file", voice(other, 1))
        expect(app.heading(headline)).to_be_visible()
        reason = campplus_server.earmark("compare", voice("June", 0), voice(other, 1), status=status)["reason"]
        expect(page.locator(".answer")).to_contain_text(reason.split(": ")[1], ignore_case=True)


def test_names_stay_text_and_every_page_fits_a_phone(server, visit, ordinary_calls, tmp_path):
    call = write(tmp_path / f"<img src=x onerror=alert(2)>{'W' * 40}.wav", sound("June", 2))
    server.earmark("enroll", HOSTILE, voice("June", 0), voice("June", 1), "--date", "2010")
    app = visit(server, "#/recognize", viewport=PHONE)

    def check(text=HOSTILE):
        expect(app.main).to_contain_text(text)
        assert not app.scrolls_sideways(), app.page.url
        assert app.main.locator("img").count() == 0

    app.choose("Drop or choose recordings", call)
    expect(app.heading(f"This is {HOSTILE}")).to_be_visible()
    app.main.get_by_text("Details").click()
    check()
    set_budget(app, ordinary_calls)
    check("alerts a day")
    screen(app, call)
    check()
    app.follow("Review the alerts")
    expect(app.heading(f"Is this {HOSTILE}?")).to_be_visible()
    check(call.name)
    app.button("Different").click()
    check("No alerts are waiting")
    for page in ("verdicts", "people", "due", "log", "days", f"person?name={quote(HOSTILE)}"):
        app.go(f"#/{page}")
        check()
    for page, label in (("enroll", "Drop or choose files"), ("compare", "the first file"), ("audit", "a score file")):
        app.go(f"#/{page}")
        app.choose(label, call)
        check(call.name)


def test_people_are_searched_paged_and_renamed(server, visit, tmp_path):
    for n in range(52):
        write(tmp_path / f"people/p{n:02d}/1.wav", sound("Allison", 5)[n * RATE : (n + 2) * RATE])
    server.earmark("enroll", "--manifest", tmp_path / "people", "--force", "--whole")
    app = visit(server)
    expect(app.column(1)).to_have_text([f"p{n:02d}" for n in range(50)])
    app.button("Next").click()
    expect(app.column(1)).to_have_text(["p50", "p51"])
    app.page.get_by_label("Search by name").fill("p07")
    expect(app.column(1)).to_have_text(["p07"])
    app.page.reload()
    expect(app.column(1)).to_have_text(["p07"])

    app.follow("p07")
    app.button("Rename").click()
    app.page.keyboard.type("p08\n")
    expect(app.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("p08")
    app.was_refused(400)
    app.page.get_by_label("New name").fill("Zoë")
    app.page.keyboard.press("Enter")
    expect(app.heading("Zoë")).to_be_visible()
    assert {"p07", "p08", "Zoë"} & set(names(server)) == {"p08", "Zoë"}


def test_a_doubtful_enrollment_needs_a_second_press(server, visit):
    server.earmark("enroll", "June", voice("June"))
    app = visit(server, "#/enroll")
    app.page.get_by_label("Name").fill("Twin")
    app.button("Enroll").click()
    expect(app.page.get_by_role("alert")).to_contain_text("Record some speech first")
    app.choose("Drop or choose files", voice("June"))
    app.button("Enroll").click()
    expect(app.page.get_by_role("alert")).to_contain_text("already enrolled as 'June'")
    app.was_refused(400)
    assert names(server) == ["June"]
    app.button("Enroll anyway").click()
    expect(app.heading("Twin is enrolled")).to_be_visible()
    assert names(server) == ["June", "Twin"]


def test_a_text_is_recognized_by_its_words(server, visit, shared):
    texts = shared / "text/federalist/texts"
    server.earmark("enroll", "Jay", texts / "02.txt", texts / "03.txt")
    reason = server.earmark("identify", texts / "04.txt")["results"][0]["reason"]
    app = visit(server, "#/person?name=Jay")
    expect(app.main).to_contain_text("It is predicted from speech")
    app.follow("Recognize")
    app.choose("Drop or choose recordings", texts / "04.txt")
    expect(app.page.locator(".answers")).to_contain_text(reason.split(": ", 1)[1], ignore_case=True)


def test_the_log_is_filtered_exported_and_cleared(server, visit):
    enroll_three(server.earmark)
    app = visit(server, "#/recognize")
    app.choose("Drop or choose recordings", voice("June", 2), voice("Carlo", 2), voice("June", 3))
    expect(app.page.locator(".answers [data-decision=match]")).to_have_count(3)
    app.follow("Log")
    expect(app.column(1)).to_have_text(["June", "Carlo", "June"])
    app.page.get_by_label("Person").fill("June")
    app.button("Filter").click()
    expect(app.column(1)).to_have_text(["June", "June"])
    assert [row["speaker"] for row in csv.DictReader(io.StringIO(app.download("Export CSV")))] == ["June", "June"]
    app.follow("First and last seen")
    expect(app.page.get_by_role("columnheader", name="Last seen")).to_be_visible()
    assert set(app.column(1).all_inner_texts()) == {"June"}
    assert sum(map(int, app.column(5).all_inner_texts())) == 2
    app.button("Clear").click()
    app.page.get_by_role("dialog").get_by_role("button", name="Clear").click()
    expect(app.heading("Nothing fits these filters")).to_be_visible()


def test_the_audit_report_works_in_its_frame_and_downloads(server, visit, tmp_path):
    trials = all_against_all(speakers=6)
    scores = write_trials(tmp_path / "scores.txt", trials, "{t.enroll} {t.test} {t.score}")
    key = write_trials(tmp_path / "key.txt", trials, "{t.enroll} {t.test} {t.label}")
    findings = server.earmark("audit", scores, "--key", key)["findings"]
    app = visit(server, "#/audit")
    app.choose("a score file", scores)
    app.choose("Key", key)
    app.button("Audit the scores").click()
    expect(app.page.locator("iframe")).to_have_attribute("sandbox", "allow-scripts")
    report = app.page.frame_locator("iframe")
    expect(report.locator(".findings li")).to_have_text(findings)
    report.locator("nav a").last.click()
    report.get_by_label("Find").fill("p03")
    expect(report.locator("#speaker-table td:first-child")).to_have_text(["p03"])
    assert "Audit of scores.txt" in app.download("Download the report")

    enroll_three(server.earmark)
    app.button("Audit the enrolled people").click()
    expect(report.locator("#speaker-table")).to_contain_text("Carlo")


def test_a_refused_or_missing_microphone_is_explained(server, visit):
    app = visit(server)
    refuse = "(name) => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', name)) }"
    for error, advice in (("NotAllowedError", "not allowed to use"), ("NotFoundError", "No microphone")):
        app.page.evaluate(refuse, error)
        app.button("Record").click()
        expect(app.page.get_by_role("alert")).to_contain_text(advice)


def test_busy_offers_a_retry_and_too_much_is_never_sent(server, visit, tmp_path):
    app = visit(server)
    page = app.page
    health = page.request.get(app.url + "health").json()
    page.route("**/health", lambda route: route.fulfill(json=health | {"most_body_bytes": 300_000}))
    page.route(re.compile(r"/compare(\?|$)"), lambda route: route.fulfill(status=503, json={"error": "full"}), times=1)
    app.open("#/compare")
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    app.choose("the first file", voice("June", 0))
    app.choose("the second file", write(tmp_path / "long.wav", sound("June", 4)))
    expect(page.get_by_role("alert")).to_contain_text("at most 300 kB")
    assert posts == []
    app.choose("the second file", voice("June", 1))
    expect(page.get_by_role("alert")).to_contain_text("busy")
    app.was_refused(503)
    app.button("Try again").click()
    expect(app.heading("Same speaker")).to_be_visible()


def test_the_token_is_asked_for_or_taken_from_the_address(private_server, visit):
    private_server.earmark("enroll", "June", voice("June"))
    app = visit(private_server)
    app.page.get_by_label("Token").fill("wrong")
    app.button("Continue").click()
    expect(app.page.get_by_role("alert")).to_contain_text("did not accept that token")
    app.was_refused(401)
    app.page.get_by_label("Token").fill(TOKEN)
    app.button("Continue").click()
    expect(app.column(1)).to_have_text(["June"])

    app = visit(private_server, f"#token={TOKEN}")
    assert app.page.url == app.url + "#/people"
    app.follow("June")
    with app.page.expect_response("**/speakers/audio*") as audio:
        app.button(f"Play {voice('June')}").click()
    assert audio.value.ok
