"""`stet edit` on real packages, which are fetched once into build/eval-packages.

recorded/package-cases.jsonl has model-written replies to the prompts of `stet eval --packages`. Each is found by its
case, its model, its part and its turn, so a prompt can be reworded without recording them again.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.editing import block, edit_with, pairs, triage
from support.scripted_model import Fault, Reply
from support.stet import PROJECT


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


CASES = [case["id"] for case in lines_of(PROJECT / "data" / "eval" / "package-cases.jsonl")]
RECORDED = Path(__file__).with_name("recorded") / "package-cases.jsonl"
# Its planner finds every place in the outline alone, which Stet cannot know, so it says that it may have missed some.
WARNED = "package-express-history-dates"


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    script, cache = PROJECT / "scripts" / "eval_packages.py", PROJECT / "build" / "eval-packages"
    subprocess.run([sys.executable, script, folder, cache], check=True)
    return folder


def place_of(model, turns):
    """`turns` are those of a request, as (role, text)."""
    system, brief = turns[0][1], turns[1][1]
    part = re.search(r"(?m)^Marks:\n- \D+(\d+)", brief)[1] if "one part of a longer job" in system else ""
    return {"model": model, "part": part, "turn": sum(role == "assistant" for role, _ in turns)}


@pytest.mark.parametrize("case", CASES)
def test_recorded_replies_give_the_right_result(stet, model, packages, case):
    replies = [each for each in lines_of(RECORDED) if each["case"] == case]

    def replay(request):
        place = place_of(request.model, [(turn["role"], turn["text"]) for turn in request.turns])
        found = [each for each in replies if each | place == each]
        return Reply(found[0]["text"], found[0]["calls"]) if found else Fault(400, f"nothing is recorded for {place}")

    stet.configure(model.config(contextWindow=200_000))
    model.reply(replay)
    report = stet.run("eval", "--packages", packages, "--filter", case, "--arm", "marks", "--json").json
    [result] = report["results"]
    assert (result["passed"], result["done"]) == (True, case != WARNED), result


def work_in(stet, model, package):
    shutil.copytree(package, stet.root, dirs_exist_ok=True)
    # As published, with its built files.
    (stet.root / ".gitignore").unlink()
    stet.configure(model.config())


def names_shown(request):
    return sorted(set(re.findall(r'<(?:file name|excerpt file)="(.*?)"', request.texts("user")[0])))


def test_a_rename_in_immer_reaches_all_eight_files(stet, model, packages):
    work_in(stet, model, packages / "immer")
    every = {"old_string": "isDraftable", "new_string": "canDraft", "replace_all": True}
    model.on("small", triage("MODIFY"))
    model.on("main", lambda it: Reply(calls=[("edit_file", {"file_path": name} | every) for name in names_shown(it)]))
    assert len(edit_with(stet, "rename isDraftable to canDraft")["files"]) == 8
    assert not any(b"isDraftable" in text for name, text in stet.tree().items() if name.startswith("src/"))


def test_a_path_in_a_request_to_click_is_the_one_file_opened(stet, model, packages):
    work_in(stet, model, packages / "click")
    name = "src/click/parser.py"
    model.on("small", triage("MODIFY", block("_unpack_args", file=name)))
    model.on("main", pairs((name, "rv[spos + 1 :] = reversed(rv[spos + 1 :])", "rv[spos:] = reversed(rv[spos:])")))
    result = edit_with(stet, f"fix the off-by-one in {name}")
    assert [each["path"] for each in result["files"]] == [name]
    assert [names_shown(request) for request in model.requests] == [[name], [name]]
