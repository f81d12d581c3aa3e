"""What `cmake --install` leaves, and the shell's help."""

import re
import subprocess

import pytest
from support import voice

from bench.corpora import EARMARK, ROOT


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True, **options).stdout


def test_the_example_builds_against_the_installed_tree_and_agrees_with_the_command_line(earmark):
    prefix, build = earmark.folder / "prefix", earmark.folder / "example"
    run("cmake", "--install", EARMARK.parent, "--prefix", prefix)
    run("cmake", "-S", ROOT / "examples", "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    example, calls = (
        (build / "who_is_this", earmark.folder / "own.db", "June", voice("June")),
        (voice("June", 1), voice("Carlo")),
    )
    replies = [line.split("\t") for line in run(*example, *calls, env=earmark.environment).splitlines()]
    earmark("enroll", "June", voice("June"))
    expected = earmark("identify", *calls)["results"]
    assert [reply[0] for reply in replies] == ["June", "unknown"]
    assert [(float(llr), reason) for _, llr, reason in replies] == [(one["llr"], one["reason"]) for one in expected]
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run(*example, "absent.wav", env=earmark.environment)
    assert "absent.wav: cannot open" in failure.value.stderr
    assert run(prefix / "bin/earmark", "--version").startswith("earmark ")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("id", "identify"), ("speakers re", "rename reembed"), ("--json watch set --bu", "--budget"), ("compare a", "")],
)
def test_bash_completes_commands_and_options(earmark, typed, offered):
    complete = f'COMP_WORDS=(earmark {typed}); COMP_CWORD={len(typed.split())}; _earmark; echo "${{COMPREPLY[*]}}"'
    assert run("bash", "-c", earmark.run("completion").out + complete).strip() == offered


def test_every_commands_help_has_an_example(earmark):
    commands = re.findall(r"'earmark ([a-z ]+)'\)", earmark.run("completion").out)
    assert len(commands) > 40
    assert [one for one in commands if "Example: earmark " not in earmark.run(*one.split(), "--help").out] == []
