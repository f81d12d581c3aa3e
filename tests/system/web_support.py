"""The web app in the system's Chromium, with a microphone that plays a file."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from support import require, sound, write

PATIENCE_MS = 30_000
# Notes each track that the page is given, so that a test can tell whether the microphone was released.
WATCH_MICROPHONE = """
window.tracks = [];
if (navigator.mediaDevices) {
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wanted) => {
    const stream = await ask(wanted);
    tracks.push(...stream.getTracks());
    return stream;
  };
}
"""


@contextmanager
def chromium(microphone):
    """Chromium reads the WAV file `microphone` anew whenever a page starts to listen."""
    program = require(Path(shutil.which("chromium") or shutil.which("chromium-browser") or "chromium"))
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}",
    ]
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


class App:
    """One tab, which keeps a list of all that should not happen in it."""

    def __init__(self, browser, url, microphone, **options):
        self.url = url.rstrip("/") + "/"
        self.microphone = microphone
        self.faults = []
        self.context = browser.new_context(permissions=["microphone"], **options)
        self.context.add_init_script(WATCH_MICROPHONE)
        self.context.on("request", self.check_origin)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        self.main = self.page.get_by_role("main")

    def check_origin(self, request):
        if not request.url.removeprefix("blob:").startswith(self.url):
            self.faults.append(f"asked for {request.url}")

    def was_refused(self, status):
        """Chromium reports each refusal on the console. This takes the expected ones off the list."""
        others = [fault for fault in self.faults if f"status of {status}" not in fault]
        assert others != self.faults
        self.faults[:] = others

    def open(self, address=""):
        self.page.goto("about:blank")
        self.page.goto(self.url + address)
        expect(self.page.locator("h1")).to_be_visible()

    def go(self, address):
        """Quicker than `open`, since the app stays loaded. The old page is gone when it returns."""
        self.page.evaluate(
            "(address) => new Promise((done) => { onhashchange = () => done(); location.hash = address; })", address
        )

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()

    def heading(self, name):
        return self.page.get_by_role("heading", name=name, exact=True)

    def choose(self, label, *paths):
        self.page.get_by_label(label).set_input_files(paths)

    def column(self, number):
        return self.main.locator(f"td:nth-child({number})")

    def speak_as(self, person, prompt):
        write(self.microphone, sound(person, prompt), "PCM_16")

    def watch_text(self, selector):
        """Returns a function that gives each text that the element has shown since, however briefly."""
        shown = self.page.locator(selector).evaluate_handle(
            """(element) => {
              const shown = [];
              new MutationObserver(() => shown.push(element.textContent)).observe(element, { childList: true });
              return shown;
            }"""
        )
        return shown.json_value

    def microphone_states(self):
        return self.page.evaluate("tracks.map((track) => track.readyState)")

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value.path().read_text()

    def scrolls_sideways(self):
        expect(self.main.locator(".progress, [aria-busy]")).to_have_count(0)
        return self.page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
