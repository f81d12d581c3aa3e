import subprocess

import pytest
from support import PEOPLE, enroll_three, sound, voice, write

from bench.corpora import EARMARK, ROOT, write_table


@pytest.mark.sanitized
def test_compare_answers_with_the_contract(any_model):
    same = any_model("compare", voice("June", 0), voice("June", 1))
    assert same["decision"] == "match"
    assert same["llr"] > 4
    assert same["reason"].startswith("Same speaker")
    assert same["model"] in ("campplus", "builtin")
    different = any_model("compare", voice("June"), voice("Carlo"), status=1)
    assert different["decision"] == "no_match"
    assert different["llr"] < 0
    assert different["score"] < same["score"]


def test_people_get_a_sentence_first(earmark):
    assert earmark.run("compare", voice("June", 0), voice("June", 1)).out.startswith("Same speaker: these recordings")


def test_the_order_of_a_pair_does_not_matter(any_model):
    a, b = voice("June"), voice("Allison")
    assert any_model.run("compare", a, b, "--json").json["llr"] == any_model.run("compare", b, a, "--json").json["llr"]


def test_verify_tells_an_impostor_from_an_unknown_name(any_model):
    enroll_three(any_model)
    assert any_model("verify", "June", voice("June", 2))["speaker"] == "June"
    assert any_model("verify", "Allison", voice("Carlo", 2), status=1)["decision"] == "no_match"
    assert "did you mean 'June'" in any_model.error("verify", "june", voice("June", 2))


def test_identify_names_the_enrolled_and_not_a_stranger(any_model):
    enroll_three(any_model)
    results = any_model("identify", *(voice(person, 2) for person in PEOPLE))["results"]
    assert [result["speaker"] for result in results] == ["Allison", "June", "Carlo", None]
    assert [result["file"] for result in results] == [str(voice(person, 2)) for person in PEOPLE]
    for result in results:
        ratios = [candidate["llr"] for candidate in result["candidates"]]
        assert len(ratios) == 3
        assert ratios == sorted(ratios, reverse=True)


def test_strangers_from_one_studio_are_not_matched(any_model, tmp_path):
    rows = [f"{voice(person, prompt)}\t{person}" for person in PEOPLE for prompt in range(6)]
    (tmp_path / "all.tsv").write_text("\n".join(["path\tspeaker", *rows]))
    any_model("score", "--manifest", "all.tsv", "--out", "scores.tsv")
    decisions = any_model("audit", "scores.tsv")["decisions"]
    assert decisions["nontargets"]["match"] == 0
    assert decisions["targets"]["match"] > 0.9


def test_a_stricter_rate_never_matches_more(campplus, tmp_path):
    brief = write(tmp_path / "brief.wav", sound("June", 2)[:26000])
    rates = ("10%", "0.001", "1e-6", "1e-12")
    answers = [campplus.run("compare", voice("June"), brief, "--false-accept", rate, "--json").json for rate in rates]
    matched = [answer["decision"] == "match" for answer in answers]
    assert matched == sorted(matched, reverse=True)
    assert matched[0]
    assert len({answer["llr"] for answer in answers}) == 1
    assert [answer["extrapolated"] for answer in answers] == [False, False, True, True]


def test_one_person_under_two_names_is_not_named(earmark):
    earmark("enroll", "June", voice("June", 4))
    earmark("enroll", "Also June", voice("June", 5))
    (result,) = earmark("identify", voice("June", 1))["results"]
    assert result["speaker"] is None
    assert "merge" in result["reason"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "missing.wav", voice("June")], "missing.wav"),
        (["compare", "-", "-"], "only once"),
        (["compare", voice("June")], "required"),
        (["compare", voice("June"), voice("June"), "--false-accept", "5"], "fraction"),
        (["compare", voice("June"), voice("June"), "--false-accept", "often"], "number"),
        (["compare", voice("June"), voice("June"), "--channel", "2"], "channel 2"),
        (["compare", voice("June"), voice("June"), "--model", "ecapa"], "ecapa"),
        (["identify", voice("June")], "nobody is enrolled"),
        (["enroll", voice("June", 0), voice("June", 1)], "name comes first"),
        (["enroll", " ", voice("June")], "empty"),
        (["enroll", "June", voice("June"), "--date", "2020-13-01"], "2020-13-01"),
    ],
)
@pytest.mark.sanitized
def test_errors_name_their_cause_and_change_nothing(earmark, arguments, cause):
    assert cause in earmark(*arguments, status=2)["error"]
    assert not earmark.store.exists()


def test_the_demo(earmark):
    shown = subprocess.check_output([ROOT / "tools/demo", EARMARK], env=earmark.environment, text=True)
    for call, sentence in enumerate(("This is Allison", "This is June", "This is Carlo", "Unknown"), start=1):
        assert f"call-{call}.g722: {sentence}" in shown
    assert "Sessions from the ids" not in shown
    assert shown.splitlines()[-1] == f"Wrote {EARMARK.parent.resolve()}/demo-report.html"


def test_builtin_does_not_take_one_studio_for_one_voice(earmark, tmp_path):
    rows = [
        {"path": str(path), "speaker": person}
        for person in PEOPLE
        for path in [p for p in sorted(voice(person).parent.glob("conf-*.g722")) if 12_000 < p.stat().st_size < 40_000][
            :15
        ]
    ]
    manifest = write_table(tmp_path / "prompts.tsv", rows, ("path", "speaker"))
    earmark("score", "--model", "builtin", "--manifest", manifest, "--out", "scores.tsv")
    audit = earmark("audit", "scores.tsv", "--only", "detection", "--no-intervals")
    # Six pairs of strangers, who often say the same word. With the cohort trusted fully, it is several times this.
    assert audit["decisions"]["nontargets"]["match"] <= 0.006
    assert audit["decisions"]["targets"]["match"] >= 0.6
