"""The manual's examples run, page by page, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from functools import partial
from types import SimpleNamespace

import pytest
from conftest import Earmark, serve
from docs_support import stock_up
from training_support import SMALL, small_options

from bench.cluster import cluster
from bench.corpora import EARMARK, ROOT

pytestmark = pytest.mark.filterwarnings("ignore::earmark.EarmarkWarning")

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# Of these lines, only Earmark's options are checked.
CANNOT_RUN = (
    r"^(\./dev|pip|cmake) ",
    r"--mic\b|^earmark listen$|^arecord ",  # a microphone
    r"^earmark review play \d+$",  # a loudspeaker
    r"--host 0\.0\.0\.0",
)

# What a page takes to have been done. Every other page starts with an empty store.
ENROLLED = ("earmark enroll --manifest list.tsv",)
BEFORE = dict.fromkeys(("answers.md", "difficulty.md", "live.md", "watch-list.md"), ENROLLED)


def examples_of(page):
    return [(language, code) for language, code in BLOCK.findall(page.read_text()) if language in ("sh", "python")]


def lines_of(script):
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in script.replace("\\\n", " ").splitlines())
    return filter(None, lines)


class Terminal:
    """A reader's shell, on a machine with no network. Training is made small, and a server takes a free port."""

    def __init__(self, earmark, stack):
        self.earmark = earmark
        self.stack = stack
        self.address = None
        tools = earmark.folder / "home/bin"
        tools.mkdir(parents=True)
        (tools / "earmark").symlink_to(EARMARK)
        (tools.parent / ".curlrc").write_text("fail\n")
        self.environment = earmark.environment | {"PATH": f"{tools}:{earmark.environment['PATH']}"}

    def enter(self, line):
        if any(re.search(pattern, line) for pattern in CANNOT_RUN):
            self.check_options(line)
        elif line.startswith("earmark serve"):
            self.address = f"127.0.0.1:{self.stack.enter_context(serve(self.earmark, *shlex.split(line)[2:])).port}"
        else:
            self.run(self.adapted(line))

    def check_options(self, line):
        """An option that is sure to be refused keeps the command from running, and has to be the only complaint."""
        if command := re.search(r"(?:^|\| )earmark (.*)", line):
            complaint = self.earmark.error(*shlex.split(command[1]), "--nonesuch")
            assert re.search(r"argument was not expected: --nonesuch;", complaint), line

    def adapted(self, line):
        if line.startswith("curl "):
            assert self.address, f"no server has been started for: {line}"
            return line.replace("127.0.0.1:8737", self.address)
        if training := re.match(r"earmark train (classical|ivector|jfa|gmm)\b", line):
            return f"{line} --augment none --no-calibration {shlex.join(map(str, small_options(training[1])))}"
        return line.replace("--model campplus", "--model builtin")

    def run(self, line):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", line],
            cwd=self.earmark.folder,
            env=self.environment,
            input="",
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        )
        allowed = (0, 1, 3) if re.match(r"earmark (compare|verify) ", line) else (0,)
        assert done.returncode in allowed, f"{line}\n{done.stdout}{done.stderr}"


class Scheduler(str):
    """An address that can be asked for workers, as a cluster can."""

    def scale(self, jobs):
        pass


@contextmanager
def loopback_cluster(folder, **_):
    """In place of SLURMCluster."""
    with cluster(folder, 1) as running:
        yield Scheduler(running.address)


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    return stock_up(Earmark(tmp_path_factory.mktemp("stock")))


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=lambda page: page.name)
def test_the_examples_run(page, stock, earmark, em, monkeypatch):
    examples = [("sh", line) for line in BEFORE.get(page.name, ())] + examples_of(page)
    code = "\n".join(code for _, code in examples)
    made = set(re.findall(r"(?:--out |out=\")([\w.-]+)", code))
    for name in set(re.findall(r"\w[\w.-]*", code)) - made:
        if (stock / name).exists():
            (shutil.copytree if (stock / name).is_dir() else shutil.copy)(stock / name, earmark.folder / name)

    jobqueue = SimpleNamespace(SLURMCluster=partial(loopback_cluster, earmark.folder))
    monkeypatch.setitem(sys.modules, "dask_jobqueue", jobqueue)
    sizes = {name: SMALL[name] for name in ("mixtures", "iterations", "cohort", "factors")}
    monkeypatch.setattr(em, "train", partial(em.train, augment="none", calibration=False, **sizes))

    names = {}
    with ExitStack() as stack:
        terminal = Terminal(earmark, stack)
        for language, code in examples:
            if language == "python":
                exec(compile(code, f"an example in {page.name}", "exec"), names)
            else:
                for line in lines_of(code):
                    terminal.enter(line)


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each relative link's file and anchor."""
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_links_lead_to_files_and_headings():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {target for target, _ in links_of(PAGES[0])} == set()
