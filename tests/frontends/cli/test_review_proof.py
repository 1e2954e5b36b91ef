"""Look-ups, findings outside the diff, and the second pass."""

import json
import signal
import threading

import pytest
from support.reviews import (
    BUGGY_LINE,
    CART,
    CHANGED_CART,
    GITHUB_KEY,
    change_cart,
    commit,
    finding,
    is_check,
    opinion,
    places,
    review,
    seat,
    verdict,
)
from support.sarif import checked_run
from support.scripted_model import Fault, Reply, call

GUARD = "    assert all(item.count > 0 for item in items)"
TILL = f"from cart import total\n\n\ndef pay(items):\n{GUARD}\n    return total(items)\n"
FAILURE = "An item with count 0 raises ZeroDivisionError."


def checked(stet, model, answer, *arguments, **options):
    change_cart(stet, {"till.py": TILL + "# assert items\nfull = items.count > 0.5\n"})
    seat(stet, model, ann=opinion(finding(failure=FAILURE)), bob=opinion())
    model.on(is_check, answer)
    return review(stet, *arguments, **options)


def test_look_ups_see_the_reviewed_commit_and_mask_its_secrets(stet, model):
    commit(stet, {"cart.py": CART, "till.py": f'KEY = "{GITHUB_KEY}"\nlogin(KEY, verify=False)\n'})
    stet.git("checkout", "-qb", "feature")
    commit(stet, {"cart.py": CHANGED_CART})
    stet.write("till.py", "not committed\n")
    seat(stet, model, ann=None)
    model.on("ann", call("read", path="till.py"), opinion(finding('KEY = "STET_SECRET_1_MASKED"', file="till.py")))
    result = review(stet, "branch", "main", "--no-verify")
    (seen,) = model.requests[1].texts("tool")
    assert "verify=False" in seen and "not committed" not in seen and GITHUB_KEY not in seen + json.dumps(result)
    assert places(result["findings"]) == [("till.py", 1, 1)] and "till.py" in result["reviewers"][0]["lookups"][0]


def test_a_finding_and_its_fix_may_be_in_a_file_that_the_change_does_not_touch(stet, model):
    change_cart(stet, {"till.py": TILL, ".env": "PASSWORD=open\n"})
    outside = finding("return total(items)", file="till.py", replacement="return round(total(items))")
    seat(stet, model, ann=opinion(outside, finding("PASSWORD=open", file=".env")))
    result = review(stet)
    assert places(result["findings"]) == [("till.py", 6, 6)] and len(result["unplaced"]) == 1
    stet.run("review", "fix", result["findings"][0]["id"], "--yes")
    assert stet.read("till.py") == TILL.replace("total(items)", "round(total(items))")


def test_a_line_number_picks_a_twin_outside_the_hunks(stet, model):
    before = "def a():\n    return f(1)\n" + "\n" * 20 + "def b():\n    return f(2)\n"
    commit(stet, {"cart.py": before})
    stet.write("cart.py", before.replace("f(1)", "f(2)"))
    seat(stet, model, ann=opinion(finding("return f(2)", lineStart=24)))
    assert places(review(stet)["findings"]) == [("cart.py", 24, 24)]


def test_a_refuted_finding_is_listed_apart_and_fails_nothing(stet, model):
    result = checked(stet, model, verdict("refuted", ("till.py", GUARD.strip())), "--fail-on", "low")
    (refuted,) = result["refuted"]
    assert result["findings"] == [] and refuted["failure"] == FAILURE
    assert refuted["verification"] == {
        "outcome": "refuted",
        "provider": "bob",
        "reason": "The code shows it.",
        "evidence": [{"file": "till.py", "lineStart": 5, "lineEnd": 5, "quote": GUARD}],
    }
    (check,) = filter(is_check, model.requests)
    assert check.model == "bob" and FAILURE in check.text and "references" in check.tools
    for text in (stet.run("review", "show").out, stet.read(result["reports"][-1])):
        assert text.index("Refuted by the second pass") < text.index("Division by zero") < text.index(GUARD)
    run = checked_run(stet.run("review", "show", "--format", "sarif").json)
    assert run["results"] == [] and "Refuted by bob" in json.dumps(run["invocations"])
    assert review(stet, "feedback", refuted["id"], "--accept")["verdict"] == "accepted"


@pytest.mark.parametrize(
    "evidence",
    [
        [],
        [("till.py", " ")],
        [("till.py", "    if not item.count: continue")],
        [("till.py", GUARD.replace("> 0", "> 1"))],
        [("till.py", GUARD.replace("all", "any"))],
        [("till.py", ":")],
        [("till.py", "assert")],
        [("till.py", "items.count > 0")],
        [("till.py", "assert items")],
        [("cart.py", GUARD)],
        [("nowhere.py", GUARD)],
        [("till.py", GUARD), ("till.py", "check_counts(items)")],
    ],
)
@pytest.mark.parametrize("word", ["refuted", "confirmed"])
def test_a_verdict_whose_quote_is_not_there_is_ignored(stet, model, word, evidence):
    (found,) = checked(stet, model, verdict(word, *evidence), "--fail-on", "high", code=1)["findings"]
    assert found["verification"]["outcome"] == "undecided" and "was ignored" in found["verification"]["reason"]


def test_a_removed_guard_refutes_nothing(stet, model):
    commit(stet, {"till.py": TILL})
    stet.write("till.py", TILL.replace(GUARD + "\n", ""))
    seat(stet, model, ann=opinion(finding("return total(items)", file="till.py")))
    model.on(is_check, verdict("refuted", ("till.py", GUARD)))
    assert len(review(stet)["findings"]) == 1


@pytest.mark.parametrize(
    "answer", [Fault(500), "No idea.", {"verdicts": [7]}, verdict("refuted", ("till.py", GUARD), number=2)]
)
def test_a_check_that_fails_changes_nothing(stet, model, answer):
    result = checked(stet, model, answer)
    assert result["complete"] and result["findings"] == review(stet, "--no-verify")["findings"]
    assert len(list(filter(is_check, model.requests))) == 1


def test_one_provider_checks_itself_with_look_ups_and_builtin_findings_are_not_checked(stet, model):
    change_cart(stet, {"till.py": TILL})
    stet.write("key.py", f'KEY = "{GITHUB_KEY}"\n')
    seat(stet, model, {"merge": {"useLLM": True}}, ann=opinion(finding()))
    model.on(is_check, call("references", name="total"), verdict("confirmed", ("cart.py", BUGGY_LINE)))
    key, bug = review(stet)["findings"]
    assert key["verification"] is None and bug["verification"]["outcome"] == "confirmed"
    assert "till.py" in model.requests[-1].texts("tool")[0] and "Finding 2" not in model.requests[-1].text
    assert not model.requests_to("small")


def test_samples_make_a_panel_of_one_provider(stet, model):
    change_cart(stet)
    seat(stet, model, {"merge": {"strategy": "consensus", "useLLM": False}}, ann=None)
    model.on("ann", opinion(finding()), opinion(finding(), finding("return 15", description="Too dear.")), opinion())
    result = review(stet, "--samples", 3, "--no-verify")
    assert [each["name"] for each in result["reviewers"]] == ["ann#1", "ann#2", "ann#3", "builtin"]
    (found,) = result["findings"]
    assert len(found["sources"]) == 2 and result["outvoted"] == 1 and len(set(result["reports"])) == 4
    stet.run("review", "feedback", found["id"], "--accept")
    assert "ann bug" in stet.run("stats").out
    assert "from 1 to 10" in stet.run("review", "--samples", 0, code=2).err


@pytest.mark.parametrize("held", [lambda request: request.model == "bob", is_check])
def test_a_stopped_review_keeps_what_was_found(stet, model, held):
    change_cart(stet, {"till.py": TILL})
    seat(stet, model, ann=opinion(finding(), finding("total(items)", file="till.py")), bob=opinion())
    model.on(held, Reply(opinion(), gate=threading.Event()))
    process = stet.start("review", "--json")
    while b"ann (ann)" not in process.stderr.readline():
        assert process.poll() is None
    model.wait_for(lambda: any(map(held, model.requests)))
    process.send_signal(signal.SIGINT)
    result = json.loads(process.communicate(timeout=30)[0])
    assert process.returncode == 130 and result["stopped"] and not result["complete"]
    assert places(result["findings"]) == [("cart.py", 12, 12), ("till.py", 6, 6)]
    assert review(stet, "show")["findings"] == result["findings"]
