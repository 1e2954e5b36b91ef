"""The code outside the diff that a reviewer is shown."""

import pytest
from support.reviews import commit, opinion, prompt, seat

PROJECT = {
    "shop/tax.py": "_RATE = 0.2\n\n\ndef _with_tax(\n    net,\n):\n    total = net * 1.2\n    return total\n",
    "shop/base.py": "class Store:\n    def __init__(self):\n        pass\n\n"
    "    def get(self, key):\n        return 1\n",
    "far/away/bill.py": "from shop.tax import _with_tax\n\n\ndef bill(n):\n    return _with_tax(n)  # CALLER\n",
    "far/rate.py": "from shop import tax\n\n\ndef rate():\n    return tax._RATE  # READER\n",
    "far/disk.py": "class Disk(Store):\n    def __init__(self):\n        pass  # HEIR\n\n"
    "    def get(self, key):\n        return 2  # OVERRIDE\n",
    "far/own.py": "def _with_tax(x):\n    return x\n\n\ndef own():\n    return _with_tax(1)  # UNRELATED\n",
    "far/round.py": "def round_cents(amount):\n    return amount  # CALLED\n",
    "tests/test_money.py": "from shop.tax import _with_tax\n\n\ndef test_it():\n    assert _with_tax(1)  # TEST\n",
}
MARKS = ["CALLER", "READER", "HEIR", "OVERRIDE", "UNRELATED", "CALLED", "TEST"]


@pytest.fixture(autouse=True)
def one_reviewer(stet, model):
    seat(stet, model, ann=opinion())


def change(stet, path, old, new):
    stet.write(path, PROJECT[path].replace(old, new))


def shown(stet, *arguments):
    text = prompt(stet, *arguments)
    return [mark for mark in MARKS if f"# {mark}" in text]


@pytest.fixture
def large(stet):
    """Over the size at which keywords add their hits."""
    commit(stet, PROJECT | {f"other/{number}.py": "" for number in range(1001)})


@pytest.mark.parametrize(
    ("path", "old", "new", "marks"),
    [
        ("shop/tax.py", "return total", "return None", ["CALLER", "TEST"]),
        ("shop/tax.py", "return total", "return round_cents(total)", ["CALLER", "CALLED", "TEST"]),
        ("shop/tax.py", "    net,\n", "    net,\n    rate,\n", ["CALLER", "UNRELATED", "TEST"]),
        ("shop/tax.py", "_RATE = 0.2\n", "", ["READER"]),
        ("shop/tax.py", "    return total", "    # A note.\n    return total", []),
        ("shop/base.py", "def get", "def fetch", ["OVERRIDE"]),
        ("shop/base.py", "__init__(self)", "__init__(self, size)", ["HEIR", "OVERRIDE"]),
    ],
)
def test_what_a_change_can_break_or_relies_on(stet, large, path, old, new, marks):
    change(stet, path, old, new)
    assert shown(stet) == marks


def test_a_deleted_or_moved_file_shows_who_still_needs_it(stet, large):
    stet.git("mv", "shop/tax.py", "shop/duty.py")
    assert "from shop import tax" in prompt(stet, "staged")
    stet.git("rm", "-qf", "shop/duty.py")
    assert {"CALLER", "READER"} <= set(shown(stet, "staged"))


def test_it_is_read_from_the_reviewed_revision_with_its_commit_messages(stet):
    commit(stet, PROJECT)
    stet.git("checkout", "-qb", "feature")
    change(stet, "shop/tax.py", "return total", "return None")
    stet.git("commit", "-qam", "Drop the total\n\nNobody reads it.")
    change(stet, "far/away/bill.py", "_with_tax(n)  # CALLER", "0")
    stet.write("far/new.py", "_with_tax(1)  # READER\n")
    assert {"CALLER", "READER"} & set(shown(stet, "branch", "main")) == {"CALLER"}
    assert "Commit: Drop the total\n\nNobody reads it." in prompt(stet, "branch", "main")


def test_it_can_be_turned_off(stet, model):
    commit(stet, PROJECT | {"README.md": "Call _with_tax. # READER\n"})
    change(stet, "shop/tax.py", "_with_tax", "taxed")
    assert "READER" in shown(stet)
    seat(stet, model, {"context": {"readme": {"enabled": False}}}, ann="")
    assert "READER" not in shown(stet) and "CALLER" in shown(stet)
    stet.git("rm", "-q", "README.md")
    stet.git("commit", "-qm", "Drop it")
    assert shown(stet, "--no-auto-context") == []
    seat(stet, model, {"context": {"search": False}}, ann="")
    assert shown(stet) == []


@pytest.mark.parametrize(
    ("path", "text", "line", "user"),
    [
        (
            "a.go",
            "package a\n\nconst (\n\tone = 1\n\tlimit = 2\n)\n",
            "\tlimit = 2\n",
            "func f() int {\n\treturn limit",
        ),
        ("a.ts", "export enum Mode {\n  Slow,\n  Fast,\n}\n", "  Fast,\n", "function f() {\n  return Mode.Fast"),
        ("A.java", "enum A {\n  SLOW,\n  FAST,\n}\n", "  FAST,\n", "class B {\n  A a = A.FAST;"),
        ("a.js", "export const MAX_AGE = 2;\nconst b = 1;\n", "export const MAX_AGE = 2;\n", "if (x) {\n  f(MAX_AGE)"),
    ],
)
def test_a_removed_constant_in_other_languages(stet, path, text, line, user):
    commit(stet, {path: text, "user_" + path: user + " // USER\n}\n"})
    stet.write(path, text.replace(line, ""))
    assert "// USER" in prompt(stet)


@pytest.mark.parametrize(
    ("path", "before", "after", "user"),
    [
        ("op.rs", "enum Op {\n    Add,\n}\n", "enum Op {\n    Add,\n    Mul,\n}\n", "fn f(op: Op) {}"),
        (
            "op.py",
            "from os.path import (\n    join,\n    split,\n)\n",
            "from os.path import split\n",
            "from op import join",
        ),
        ("op.ts", 'import { a, join } from "x";\n', 'import { a } from "x";\n', 'import { join } from "./op";'),
        ("op.py", "class R:\n    def __init__(self):\n        self.code = 1\n", "class R:\n    pass\n", "f(r.code)"),
    ],
)
def test_members_fields_and_imported_names(stet, path, before, after, user):
    commit(stet, {path: before, "far/user_" + path: user + "\n", "far/other_" + path: "from os.path import join\n"})
    stet.write(path, after)
    text = prompt(stet)
    assert f"user_{path}:1-1 (" in text and f"other_{path}:1-1 (" not in text  # A hit by keywords has no reason.


def test_users_past_the_budget_are_listed_by_their_lines(stet):
    users = {f"use{number}.py": f"def f{number}():\n    return _with_tax({number})\n" for number in range(25)}
    commit(stet, PROJECT | users)
    change(stet, "shop/tax.py", "_with_tax", "taxed")
    text = prompt(stet)
    assert "more lines with the changed names" in text
    assert all(f"return _with_tax({number})" in text for number in range(25))


def test_a_long_document_keeps_its_opening_and_what_bears_on_the_change(stet):
    topics = ["welcome", *(f"garden{number}" for number in range(20)), "_with_tax", "rivers"]
    readme = "".join(f"# {topic}\n\n{f'All about {topic}. ' * 40}\n\n" for topic in topics)
    commit(stet, PROJECT | {"README.md": readme})
    change(stet, "shop/tax.py", "return total", "return None")
    text = prompt(stet)
    assert [topic for topic in topics if f"All about {topic}." in text] == ["welcome", "_with_tax"]
