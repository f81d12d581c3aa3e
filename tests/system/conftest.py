import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import WEIGHTS, require
from training_support import make_corpus

from bench.corpora import EARMARK, ROOT, SHARED
from bench.serving import Server


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Earmark:
    """The program, with a home and a store of its own, and no network."""

    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "home/store.db"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "EARMARK_OFFLINE": "1",
            "EARMARK_STORE": str(self.store),
            "EARMARK_MODELS": str(folder / "models"),
        } | {name: os.environ[name] for name in ("EARMARK_CPU", "ONEDNN_MAX_CPU_ISA") if name in os.environ}
        # A sanitizer's own status would pass for "no match".
        self.environment |= dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), "exitcode=99")

    def run(self, *arguments, stdin=b"", under=(), **environment):
        command = [*map(str, under), EARMARK, *map(str, arguments)]
        variables = {name: value for name, value in (self.environment | environment).items() if value is not None}
        done = subprocess.run(command, input=stdin, capture_output=True, env=variables, cwd=self.folder, check=False)
        outcome = Outcome(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))
        assert outcome.status in (0, 1, 2, 3), outcome
        return outcome

    def __call__(self, *arguments, status=0, **options):
        """The JSON of a command that has to end with `status`."""
        outcome = self.run(*arguments, "--json", **options)
        assert outcome.status == status, outcome
        return outcome.json

    def error(self, *arguments, **options):
        """The message of a command that has to fail."""
        outcome = self.run(*arguments, **options)
        assert outcome.status == 2, outcome
        return outcome.err

    def add_campplus(self):
        self.environment["EARMARK_MODELS"] = str(require(WEIGHTS).parent)
        return self


@pytest.fixture
def earmark(tmp_path):
    """As on a machine that has no `campplus`."""
    return Earmark(tmp_path)


@pytest.fixture
def campplus(earmark):
    return earmark.add_campplus()


@pytest.fixture(params=["campplus", "builtin"])
def any_model(request, earmark):
    return earmark.add_campplus() if request.param == "campplus" else earmark


def serve(earmark, *options, **environment):
    """`server.earmark` is the command line, on the same store."""
    server = Server(*options, environment=earmark.environment | environment)
    server.earmark = earmark
    return server


@pytest.fixture
def server(earmark):
    with serve(earmark) as running:
        yield running


@pytest.fixture
def campplus_server(campplus):
    with serve(campplus) as running:
        yield running


@pytest.fixture(scope="session")
def shared() -> Path:
    return require(SHARED / "data")


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory) -> Path:
    return make_corpus(tmp_path_factory.mktemp("corpus"))


@pytest.fixture
def em(earmark, monkeypatch):
    """The Python package, at home where the program is."""
    import earmark as package

    for name, value in earmark.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv(
        "PYTHONPATH", os.pathsep.join([str(ROOT / "build/python"), str(Path(__file__).parent), str(ROOT)])
    )
    monkeypatch.chdir(earmark.folder)
    yield package
    package.clear_cache()
