import json

import pytest
from support.editing import HATS, KICK, QUIET_KICK, SONG, block, mark, pairs, triage, whole
from support.scripted_model import Fault


def arms(report):
    rows = report["tables"][0]["rows"]
    return [{key: measure["value"] for key, measure in row["measures"].items()} for row in rows]


def write_suite(stet, *more):
    case = {"id": "kick", "file": "song.strudel", "request": "lower the kick", "type": "MODIFY", "targets": ["1-1"]}
    cases = [case | {"has": [r"gain\(0"]}, *(case | each for each in more)]
    stet.write("suite/song.strudel", SONG)
    stet.write("suite/cases.jsonl", "".join(json.dumps(each) + "\n" for each in cases))


def test_the_bundled_suite_loads_and_an_untouched_text_passes_nothing(stet):
    report = stet.run("eval", "--arm", "plain", "--json").json
    kinds = [result["id"].split("-")[0] for result in report["results"]]
    assert {kind: kinds.count(kind) for kind in kinds} == {"strudel": 20, "code": 20, "markdown": 20}
    assert all(result["passed"] == bool(result.get("diff")) for result in report["results"])
    assert stet.tree() == {}


def test_marks_turn_a_stray_change_into_a_held_back_one(stet, model):
    stet.configure(model.config())
    write_suite(stet, {"id": "hats", "request": "lower the hats", "targets": ["2-2"]})
    model.on("small", triage("MODIFY", mark("MODIFY", KICK)))
    model.on("main", whole(SONG.replace(KICK, QUIET_KICK).replace("sawtooth", "sine")))
    marked, plain = arms(stet.run("eval", "--suite", "suite", "--json").json)
    assert marked | {"targetAccuracy": 0.5, "passed": 0.5, "stray": 1, "heldBack": 2, "outsideFence": 0} == marked
    assert plain | {"targetAccuracy": None, "passed": 0, "stray": 3, "heldBack": 0} == plain
    assert marked["tokens"] > plain["tokens"] > 0
    assert stet.run("stats", "--json").json["groups"][0]["measures"]["requests"]["value"] == 0


A, B, C = ("a.py", "SIZE = 1", "SIZE = 2"), ("b.py", "size 1", "size 2"), ("a.py", "NAME = 1", "NAME = 2")


@pytest.mark.parametrize(
    ("reply", "passed", "done"),
    [
        (pairs(A, B), True, True),
        (pairs(A), False, True),
        (pairs(A, B, C), False, True),
        ("NO CHANGE: fine", False, True),
        ("QUESTION: Which?", False, False),
    ],
    ids=["right", "half", "stray", "nothing", "asks"],
)
def test_a_case_on_a_package_checks_every_file(stet, model, reply, passed, done):
    stet.configure(model.config())
    stet.write("suite/shop/a.py", "SIZE = 1\nNAME = 1\n")
    stet.write("suite/shop/b.py", "# size 1\n")
    checks = [{"file": "a.py", "has": "SIZE = 2"}, {"file": "*.py", "lacks": "size 1"}]
    case = {"id": "a", "package": "shop", "request": "double the size", "type": "MODIFY", "checks": checks}
    stet.write("suite/cases.jsonl", json.dumps(case | {"targets": ["a.py:SIZE"], "mayChange": ["b.*"]}))
    before = stet.tree()
    model.on("small", triage("MODIFY", block("all", file="a.py"), block(1, file="b.py")))
    model.on("main", reply)
    report = stet.run("eval", "--suite", "suite", "--arm", "marks", "--json").json
    [result] = report["results"]
    assert (result["passed"], result["done"], result["marksRight"]) == (passed, done, False)
    assert (arms(report)[0]["wrongButDone"], stet.tree()) == (done and not passed, before)


def test_a_run_goes_on_from_its_results(stet, model):
    stet.configure(model.config())
    write_suite(stet, {"id": "second"})
    model.reply(whole(QUIET_KICK + SONG[SONG.index(HATS) :]))
    piece = ["eval", "--suite", "suite", "--arm", "plain", "--limit", "1", "--results", "out.jsonl", "--json"]
    assert [arms(stet.run(*piece).json)[1]["cases"] for _ in range(3)] == [1, 2, 2]
    assert len(model.requests) == 2


def test_errors(stet, model):
    stet.configure(model.config())
    model.reply(Fault(401))
    stet.run("eval", "--limit", "1", code=4)
    write_suite(stet, {"id": "bad", "targets": ["no such block"]})
    assert "cases.jsonl, line 2" in stet.run("eval", "--suite", "suite", code=2).err
    stet.write("notes.md", "Mine.\n")
    stet.run("eval", "--results", "notes.md", code=2)
    assert stet.read("notes.md") == "Mine.\n"


def test_cases_are_read_as_people_write_them(stet):
    case = {"id": 7, "file": "song.strudel", "request": "change bd to sd", "type": "modify", "targets": "1-1"}
    stet.write("suite/song.strudel", SONG)
    stet.write("suite/cases.jsonl", json.dumps([case | {"has": "sd"}, case | {"id": "b", "has": "cp"}], indent=2))
    results = stet.run("eval", "--suite", "suite", "--arm", "plain", "--json").json["results"]
    assert [(result["id"], result["passed"]) for result in results] == [("7", True), ("b", False)]
    for text, said in [
        ("", "holds no case"),
        (json.dumps(case | {"request": ""}), 'line 1: "request" is missing, empty'),
        (json.dumps(case | {"type": "FIX"}), 'no type "FIX"'),
        (json.dumps([case | {"lacks": [1]}]), 'item 1: "lacks" is not a list of strings'),
    ]:
        stet.write("suite/cases.jsonl", text)
        assert said in stet.run("eval", "--suite", "suite", code=2).err
