"""`stet check`: the hooks' verdict, from git alone."""

import pytest
from support.agents import FREE, PAY, TEST, commit, make_shop, shell
from support.sarif import checked_run
from support.stet import PROJECT

BROKEN = PAY.replace("bank.take", "bank.steal")
KEPT = "# KEEP AS-IS\nLIMIT = 1\n"


@pytest.fixture(params=["work tree", "index", "branch"])
def check(stet, request):
    """Makes a change and checks it, in one of the three ways."""
    make_shop(stet)
    commit(stet, {"kept.py": KEPT, "db/logo.png": b"\x89\0", ".stetlocks": stet.read(".stetlocks") + "keep db/**\n"})
    stet.git("checkout", "-qb", "feature")

    def run(files, *options, code):
        for name, content in files.items():
            (stet.root / name).unlink() if content is None else stet.write(name, content)
        if request.param == "work tree":
            return stet.run("check", *options, code=code)
        stet.git("add", "-A")
        if request.param == "index":
            return stet.run("check", "--staged", *options, code=code, cwd=stet.root / "src")
        commit(stet)
        return stet.run("check", "--base", "main", *options, code=code)

    return run


def test_free_edits_new_tests_and_new_locks_pass(stet, check):
    locks = stet.read(".stetlocks") + "keep old.txt\n"
    test = TEST + "\n\ndef test_new():\n    pass\n"
    files = {"src/pay.py": PAY.replace(*FREE), "tests/test_pay.py": test, ".stetlocks": locks, "old.txt": "new\n"}
    assert "gains 1 lock" in check(files, "--strict", code=0).err


def test_each_breach_has_its_file_and_line(check):
    files = {"src/pay.py": "\n" + BROKEN, "tests/test_pay.py": None, "kept.py": KEPT.replace("1", "2")}
    report = check(files | {"db/logo.png": b"\0", "db/new.sql": ""}, "--json", code=1).json
    places = {(breach["file"], breach["line"]) for breach in report["breaches"]}
    assert places == {
        ("src/pay.py", 7),
        ("tests/test_pay.py", 1),
        ("kept.py", 2),
        ("db/logo.png", 1),
        ("db/new.sql", 1),
    }


def test_it_prints_text_or_sarif(stet, check):
    assert check({"src/pay.py": BROKEN}, code=1).out == "src/pay.py:6: charge is locked by .stetlocks:1\n"
    (result,) = checked_run(check({"old.txt": ""}, "--format", "sarif", code=1).json)["results"]
    assert (result["ruleId"], result["level"]) == ("lock-broken", "error")


def test_a_removed_lock_is_reported_and_frees_its_block_unless_strict(stet, check):
    locks = stet.read(".stetlocks").replace("keep src/pay.py:charge\n", "")
    report = check({".stetlocks": locks, "src/pay.py": BROKEN, "kept.py": "LIMIT = 2\n"}, "--json", code=0).json
    assert [lock["file"] for lock in report["removedLocks"]] == [".stetlocks", "kept.py"]
    report = check({"old.txt": ""}, "--strict", "--json", code=1).json
    assert {breach["file"] for breach in report["breaches"]} == {"src/pay.py", "kept.py"}


def test_gits_line_ends_are_no_change(stet, check):
    stet.git("config", "core.autocrlf", "input")
    check({"src/pay.py": PAY.replace(*FREE).replace("\n", "\r\n"), "kept.py": KEPT.replace("\n", "\r\n")}, code=0)
    check({"src/pay.py": BROKEN.replace("\n", "\r\n")}, code=1)


def test_what_the_base_or_a_merge_brings_is_not_held_against_a_branch(stet):
    make_shop(stet)
    stet.git("branch", "feature")
    commit(stet, {"src/pay.py": BROKEN})
    stet.git("checkout", "-q", "feature")
    commit(stet, {"old.txt": "new\n"})
    stet.run("check", "--base", "main")
    stet.git("merge", "--no-commit", "main")
    stet.run("check", "--staged")


def test_mistakes_are_usage_errors(stet):
    assert "not in a git repository" in stet.run("check", code=2).err
    stet.git("init", "-q")
    stet.write("a.txt", "a\n")
    stet.run("check")
    commit(stet)
    assert "Did you mean main?" in stet.run("check", "--base", "mian", code=2).err
    stet.run("check", "--staged", "--base", "main", code=2)
    stet.write(".stetlocks", "kep a.txt\n")
    assert "line 1" in stet.run("check", code=2).err


def test_the_pre_commit_entry_stops_a_commit(stet):
    make_shop(stet)
    (entry,) = [line for line in (PROJECT / ".pre-commit-hooks.yaml").read_text().splitlines() if "entry:" in line]
    stet.write(".git/hooks/pre-commit", f"#!/bin/bash\n{entry.split(': ')[1]}\n").chmod(0o755)
    stet.write("src/pay.py", BROKEN)
    assert b"charge is locked" in shell(stet, "export -f stet; git commit -am broken").stderr
