"""A plain block that can be read in two ways: both are shown, and one can be chosen."""

import pexpect
import pytest

FILE = "@retry(times=3)\ndef load(path):\n    return read(path)\n"
BLOCK = "{}\n```python\n@cache\ndef load(path):\n    return read(path)\n```\n"
REPLACED = FILE.replace("@retry(times=3)", "@cache")
JOINED = FILE.replace("def ", "@cache\ndef ")


@pytest.fixture(autouse=True)
def workspace(stet):
    stet.write("a.py", FILE)
    stet.write("reply.md", BLOCK.format("a.py"))


def offered(stet):
    """For each refused edit, the number of the reading that replaces the decorator and of the one that joins it."""
    edits = stet.run("apply", "reply.md", "--json", code=1).json["error"]["edits"]
    return [
        [one["number"] for one in sorted(edit["readings"], key=lambda one: "-@retry" not in one["diff"])]
        for edit in edits
    ]


def test_a_script_sees_both_diffs_and_passes_a_number(stet):
    said = stet.run("apply", "reply.md", code=1).err
    assert "Reading 1:" in said and "Reading 2:" in said and "--reading N" in said
    assert stet.read("a.py") == FILE
    [[replaces, joins]] = offered(stet)
    stet.run("apply", "reply.md", "--reading", replaces)
    assert stet.read("a.py") == REPLACED
    stet.run("undo")
    stet.run("apply", "reply.md", "--reading", joins)
    assert stet.read("a.py") == JOINED


def test_the_numbers_count_through_the_reply_and_each_block_needs_one(stet):
    stet.write("b.py", FILE)
    stet.write("reply.md", BLOCK.format("a.py") + BLOCK.format("b.py"))
    first, second = offered(stet)
    assert sorted(first + second) == [1, 2, 3, 4]
    stet.run("apply", "reply.md", "--reading", first[0], code=1)
    assert stet.read("a.py") == FILE
    stet.run("apply", "reply.md", "--reading", first[0], "--reading", second[1])
    assert (stet.read("a.py"), stet.read("b.py")) == (REPLACED, JOINED)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--reading", "3"], "there is no reading 3"),
        (["--reading", "first"], "takes a number"),
        (["--reading", "1", "--reading", "2"], "one reading for each edit"),
        (["--reading", "1", "--repair"], "do not go together"),
    ],
)
def test_a_choice_that_was_not_offered_writes_nothing(stet, flags, words):
    assert words in stet.run("apply", "reply.md", *flags, code=2).err
    assert stet.read("a.py") == FILE


def test_a_chosen_reading_still_meets_the_fence(stet):
    stet.run("apply", "reply.md", "--reading", "1", "--keep", "load", code=3)
    assert stet.read("a.py") == FILE


@pytest.mark.parametrize("chooses", [True, False])
def test_a_terminal_asks(stet, chooses):
    [[_, joins]] = offered(stet)
    terminal = stet.terminal("apply", "reply.md")
    terminal.expect_exact("Which is meant?")
    terminal.send(str(joins) if chooses else "n")
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert (terminal.exitstatus, stet.read("a.py")) == ((0, JOINED) if chooses else (1, FILE))


def test_a_block_that_is_called_the_whole_file_has_no_rival_if_its_best_reading_agrees(stet):
    page = "---\ntitle: Deploy\nposition: 2\n---\n\n# Deploy\n\nYou need an account.\n\n<!-- check this -->\n"
    page += "It deletes all data.\nThat is final.\n\n## Steps\n\n1. Build.\n2. Push.\n"
    shorter = page.replace("<!-- check this -->\n", "")
    stet.write("deploy.md", page)
    stet.run("apply", "-", stdin=f"Here is the full updated `deploy.md`:\n\n````\n{shorter}````\n")
    assert stet.read("deploy.md") == shorter
