"""Reports, formats, and the planning dialogue on a real terminal."""

import json
import re

import pexpect
import pytest
from support.reviews import change_cart, commit, finding, opinion, review, seat
from support.sarif import checked_run
from support.scripted_model import Fault, Reply


def test_reports_are_named_by_reviewer_and_time_and_ignored_by_git(stet, model):
    change_cart(stet, {"reviews/models.py": ""})
    seat(stet, model, ann=opinion(finding(description="\x1b[2J Ann's words")), bob=opinion())
    assert "\x1b" not in stet.run("review").out
    reports = review(stet)["reports"]
    assert [re.sub(r"\d{8}T\d{6}Z", "TIME", name) for name in reports] == [
        f"reviews/review-{name}-TIME.md" for name in ("ann", "bob", "merged")
    ]
    assert ["Ann's words" in stet.read(name) for name in reports] == [True, False, True]
    assert len(list((stet.root / "reviews").glob("*.md"))) == 6
    stet.write("reviews/views.py", "")
    assert stet.git("status", "--porcelain") == " M cart.py\n?? reviews/views.py\n"


def test_a_fix_shows_as_a_diff_and_reports_say_what_was_reviewed(stet, model):
    change_cart(stet, {"AGENTS.md": "Count in cents.\n"})
    seat(stet, model, ann=opinion(finding("/ item.count", replacement="* item.count")))
    result = review(stet)
    text, report = stet.run("review", "show").out, stet.read(result["reports"][-1])
    old, new = (f"        amount += item.price {sign} item.count\n" for sign in "/*")
    assert f"    12 - │ {old}       + │ {new}" in text and f"```diff\n-{old}+{new}```" in report
    for part in (stet.git("rev-parse", "HEAD")[:10], "Files: cart.py", "Context: AGENTS.md, cart.py:4-13."):
        assert part in text and part in report
    stet.write("cart.py", "")
    assert review(stet, "show")["findings"][0]["outdated"]


def test_reports_do_not_follow_a_link_out_of_the_workspace(stet, tmp_path):
    change_cart(stet)
    (tmp_path / "outside").mkdir()
    (stet.root / "reviews").symlink_to(tmp_path / "outside")
    assert "reports were not written" in stet.run("review").err
    assert not list((tmp_path / "outside").iterdir())


def test_sarif_and_rdjsonl(stet, model):
    commit(stet)
    stet.write("my app/é.py", 'x = 1\ny = "😀" + bad(x)\n')
    said = finding("bad(x)", file="my app/é.py", replacement="good(x)")
    seat(stet, model, ann=opinion(said, finding("nowhere to be seen", file="my app/é.py", description="Lost.")))

    run = checked_run(stet.run("review", "--format", "sarif").json)
    (result,) = run["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20app/%C3%A9.py"},
        "region": {"startLine": 2, "endLine": 2, "startColumn": 12, "endColumn": 18},
    }
    assert "Not placed: Lost." in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]

    placed, lost = map(json.loads, stet.run("review", "--format", "rdjsonl").out.splitlines())
    span = {"start": {"line": 2, "column": 14}, "end": {"line": 2, "column": 20}}
    assert placed["suggestions"] == [{"range": span, "text": "good(x)"}] and placed["severity"] == "ERROR"
    assert lost["location"] == {"path": "my app/é.py"}

    model.on(
        "ann", opinion(said | {"description": "In other words."}, finding("x = 1", file="my app/é.py", fix="delete"))
    )
    reworded = checked_run(stet.run("review", "--format", "sarif").json)["results"][1]
    assert reworded["partialFingerprints"] == result["partialFingerprints"]
    deletion = json.loads(stet.run("review", "show", "--format", "rdjsonl").out.splitlines()[0])
    whole_line = {"start": {"line": 1, "column": 1}, "end": {"line": 2, "column": 1}}
    assert deletion["suggestions"] == [{"range": whole_line, "text": ""}]

    model.on("ann", Fault(500))
    assert not checked_run(stet.run("review", "--format", "sarif", code=4).json)["invocations"][0][
        "executionSuccessful"
    ]


QUESTIONS = {
    "questions": [{"question": "Who may use it?", "options": ["Admins", "Everyone"]}, {"question": "Any worries?"}],
    "files": ["../secret.txt", "docs/money.md", "docs/more.md"],
}


def planning(stet, model, reply=QUESTIONS, **settings):
    change_cart(stet, {"docs/money.md": "Count in cents.\n", "docs/more.md": "More.\n", "notes.txt": "My notes.\n"})
    seat(stet, model, {"planning": settings}, ann=opinion(finding()))
    model.on("small", reply)


def exit_code(terminal):
    terminal.expect(pexpect.EOF)
    terminal.close()
    return terminal.exitstatus


def test_answers_and_files_flow_into_the_review(stet, model):
    planning(stet, model, maxQuestions=3)
    terminal = stet.terminal("review", "--interactive")
    for asked, typed in [
        ("Enter to skip", "2"),
        ("Enter to skip", "Rounding"),
        ("y/N", "y"),
        ("Another file", "typo.txt"),
        ("Another file", "notes.txt"),
        ("Another file", ""),
    ]:
        terminal.expect_exact(asked)
        terminal.sendline(typed)
    terminal.expect_exact("ann is reviewing")
    assert exit_code(terminal) == 0 and "cart.py:12" in terminal.before
    text = model.requests_to("ann")[0].text
    for part in ("Who may use it?\nThe author's answer: Everyone", "answer: Rounding", "Count in cents.", "My notes."):
        assert part in text


def test_silence_ends_the_dialogue(stet, model):
    planning(stet, model, timeout="1s")
    terminal = stet.terminal("review", "--interactive")
    assert exit_code(terminal) == 0 and "cart.py:12" in terminal.before and "Any worries?" not in terminal.before


def test_a_slow_planner_does_not_hold_up_the_review(stet, model):
    planning(stet, model, Reply(QUESTIONS, delay=30), timeout="300ms")
    terminal = stet.terminal("review", "--interactive")
    terminal.expect_exact("without planning")
    assert exit_code(terminal) == 0 and model.requests_to("ann")


def test_an_interrupt_ends_it_before_any_reviewer_is_called(stet, model):
    planning(stet, model)
    terminal = stet.terminal("review", "--interactive")
    terminal.expect_exact("Enter to skip")
    terminal.sendintr()
    assert exit_code(terminal) == 130 and not model.requests_to("ann")


def test_planning_needs_the_flag_and_a_terminal(stet, model):
    planning(stet, model)
    assert "needs a terminal" in stet.run("review", "--interactive").err
    assert exit_code(stet.terminal("review", "--interactive", "--no-planning")) == 0
    assert exit_code(stet.terminal("review")) == 0
    assert not model.requests_to("small")


@pytest.mark.model
def test_a_real_model_reviews_or_fails_openly(stet, real_model):
    change_cart(stet)
    stet.configure(real_model.config() | {"merge": {"useLLM": False}})
    process = stet.start("review", "--json")
    result = json.loads(process.communicate()[0])
    print(
        f"\nreview: {len(result['findings'])} placed, {len(result['unplaced'])} unplaced, failures {result['failures']}"
    )
    assert process.returncode == (0 if result["complete"] else 4)
    lines = stet.read("cart.py").splitlines(keepends=True)
    for each in result["findings"]:
        assert each["side"] == "old" or each["quote"] in "".join(lines[each["lineStart"] - 1 : each["lineEnd"]])
