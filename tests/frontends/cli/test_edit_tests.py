"""`stet edit --test`: the user's tests run after the write, and a failure goes back to the model."""

import os
import time

import pytest
from support.editing import edit, mark, swap, triage

PRICES = "def net(x):\n    return x\n\n\ndef gross(x):\n    return x * 2\n"
CHECK = "python3 -B -c 'import prices; assert prices.net(10) == 9, prices.net(10)'"


def returns(old, new):
    return swap(f"def net(x):\n    return {old}\n", f"def net(x):\n    return {new}\n", "prices.py")


@pytest.fixture(autouse=True)
def workspace(stet, model):
    stet.configure(model.config())
    stet.write("prices.py", PRICES)
    model.on("small", triage("MODIFY", mark("MODIFY", "def net(x):")))


def discount(stet, *flags, code=0):
    return edit(stet, "prices.py", "take one off the net price", *flags, code=code)


def test_a_pass_asks_nothing_more(stet, model):
    model.on("main", returns("x", "x - 1"))
    result = discount(stet, "--test", CHECK)
    assert (result["test"]["passed"], result["test"]["repairs"], len(model.requests_to("main"))) == (True, 0, 1)


def test_a_failure_is_mended_and_all_of_it_is_one_change(stet, model):
    model.on("main", returns("x", "x + 1"), returns("x + 1", "x - 2"), returns("x - 2", "x - 1"))
    result = discount(stet, "--test", CHECK)
    assert (result["test"]["passed"], result["test"]["repairs"]) == (True, 2)
    assert "AssertionError: 11" in model.requests_to("main")[1].text
    assert "AssertionError: 11" not in model.requests_to("main")[2].text
    assert "-    return x\n+    return x - 1\n" in result["diff"]
    assert [change["id"] for change in stet.run("log", "--json").json["changes"]] == [result["changeId"]]
    stet.run("undo")
    assert stet.read("prices.py") == PRICES
    stet.run("redo")
    assert stet.read("prices.py") == PRICES.replace("return x\n", "return x - 1\n")


def test_three_repairs_are_the_most(stet, model):
    model.on("main", returns("x", "1"), *(returns(n, n + 1) for n in range(1, 9)))
    result = discount(stet, "--test", CHECK, code=3)
    assert (result["test"]["passed"], result["test"]["repairs"], len(model.requests_to("main"))) == (False, 3, 4)
    stet.run("undo")
    assert stet.read("prices.py") == PRICES


@pytest.mark.parametrize("flags", [(), ("--only", "net"), ("--no-marks", "--keep", "gross")])
def test_a_repair_is_under_the_same_fence(stet, model, flags):
    model.on("main", returns("x", "x + 1"), swap("    return x * 2\n", "    return x * 3\n", "prices.py"))
    result = discount(stet, "--test", CHECK, *flags, code=3)
    assert stet.read("prices.py") == PRICES.replace("return x\n", "return x + 1\n")
    assert len(result["heldBack"]) == 1


def test_a_repair_cannot_reach_the_tests(stet, model):
    stet.write("check.sh", "exit 1\n")
    model.on("main", returns("x", "x + 1"), swap("exit 1\n", "exit 0\n", "check.sh"))
    discount(stet, "--no-marks", "--test", "sh check.sh", code=3)
    assert stet.read("check.sh") == "exit 1\n"


def test_an_addition_can_be_mended_though_nothing_else_may_change(stet, model):
    model.on("small", triage("ADD"))
    last = "    return x * 2\n"
    added = swap(last, last + "\n\ndef tax(x):\n    return 1\n", "prices.py")
    model.on("main", added, swap("    return 1\n", "    return 2\n", "prices.py"))
    edit(stet, "prices.py", "add a function tax", "--test", "grep -q 'return 2' prices.py")
    assert stet.read("prices.py") == PRICES + "\n\ndef tax(x):\n    return 2\n"


def test_what_else_changed_the_file_meanwhile_outlives_the_undo(stet, model):
    model.on("main", returns("x", "x + 1"), returns("x + 1", "x - 1"))
    discount(stet, "--test", f"grep -q Stamped prices.py || sed -i '1i # Stamped\\n' prices.py; {CHECK}")
    stet.run("undo")
    assert stet.read("prices.py") == "# Stamped\n\n" + PRICES


def test_the_time_limit_ends_all_that_the_tests_started(stet, model):
    stet.configure(model.config() | {"edit": {"testTimeout": "300ms"}})
    model.on("main", returns("x", "x - 1"), "The change is not the cause.")
    result = discount(stet, "--test", "sleep 600 & echo $! > child; wait", code=3)
    assert result["test"]["exitCode"] is None
    assert "ran out of time" in model.requests_to("main")[1].text
    status = f"/proc/{int(stet.read('child'))}/cwd"
    for _ in range(500):
        time.sleep(0.01 * os.path.exists(status))
    assert not os.path.exists(status)


def test_long_coloured_or_binary_output_reaches_the_model_as_short_text(stet, model):
    model.on("main", returns("x", "x + 1"), returns("x + 1", "x - 1"))
    discount(stet, "--test", f"echo first; seq 200000; printf '\\033[31mred\\377\\n'; {CHECK}")
    sent = model.requests_to("main")[1].text
    assert all(word in sent for word in ("first", "\nred", "AssertionError")) and len(sent) < 30_000


def test_a_command_that_is_not_there_is_not_the_models_to_mend(stet, model):
    model.on("main", returns("x", "x - 1"))
    done = stet.run("edit", "prices.py", "-ym", "one off", "--test", "no-such-runner", code=3)
    assert "could not be started" in done.err and len(model.requests_to("main")) == 1


def test_only_the_users_own_config_names_a_command(stet, model):
    model.on("main", returns("x", "x - 1"), returns("x - 1", "x - 2"), returns("x - 2", "x - 3"))
    stet.write("stet.yaml", "edit:\n  test: touch from-workspace\n")
    discount(stet)
    stet.configure(model.config() | {"edit": {"test": "touch from-user"}})
    discount(stet, "--test", "")
    assert not list(stet.root.glob("from-*"))
    discount(stet)
    assert [path.name for path in stet.root.glob("from-*")] == ["from-user"]


def test_a_dry_run_runs_nothing(stet, model):
    model.on("main", returns("x", "x - 1"))
    done = stet.run("edit", "prices.py", "-m", "one off", "--dry-run", "--test", "touch ran")
    assert "were not run" in done.err and not (stet.root / "ran").exists()
