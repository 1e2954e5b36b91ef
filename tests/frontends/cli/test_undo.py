import json

import pytest


def services(*pairs):
    return "".join(f"{name}:\n  image: app\n  replicas: {replicas}\n" for name, replicas in pairs)


def change(stet, name, *pairs):
    reply = [{"path": name, "old_string": old, "new_string": new} for old, new in pairs]
    return stet.run("apply", "-", "--json", stdin=json.dumps(reply)).json["changeId"]


def test_a_preview_follows_its_block(stet):
    stet.write("c.yaml", services(("web", 1), ("db", 1)))
    stet.run("edit", "c.yaml", "-m", 'Change "1" to "3" in web', "--keep", "db", "--dry-run")
    stet.write("c.yaml", services(("db", 1), ("web", 1)))
    stet.run("apply", "--last")
    assert stet.read("c.yaml") == services(("db", 1), ("web", 3))


def test_an_undo_follows_its_block(stet):
    stet.write("c.yaml", services(("web", 1), ("db", 3)))
    change(stet, "c.yaml", ("replicas: 1", "replicas: 3"))
    stet.write("c.yaml", services(("db", 3), ("web", 3)))
    stet.run("undo")
    assert stet.read("c.yaml") == services(("db", 3), ("web", 1))


@pytest.mark.parametrize(
    ("name", "text", "gone", "typed"),
    [
        ("a.md", "a big red car\n", "big ", "a red bus and a red car\n"),
        ("a.py", "def f():\n    a()\n    b()\n", "    b()\n", "class A:\n    def f():\n        a()\n"),
    ],
)
def test_an_undo_whose_place_is_in_doubt_is_refused(stet, name, text, gone, typed):
    stet.write(name, text)
    change(stet, name, (gone, ""))
    stet.write(name, typed)
    stet.run("undo", code=1)
    assert stet.read(name) == typed


def test_restored_lines_take_the_line_ends_of_now(stet):
    stet.write("a.txt", "a\nb\nc\nd\n")
    change(stet, "a.txt", ("b\nc\n", ""))
    stet.write("a.txt", "a\r\nd\r\n")
    stet.run("undo")
    assert stet.read("a.txt") == "a\r\nb\r\nc\r\nd\r\n"


def test_an_undo_that_would_break_the_syntax_is_refused(stet):
    stet.write("a.py", "def f():\n    a()\n")
    change(stet, "a.py", ("    a()\n", "    a()\n    b()\n"))
    stet.write("a.py", "def f():\n    b()\n")
    assert "no longer parse" in stet.run("undo", code=1).err
    stet.run("undo", "--no-check")
    assert stet.read("a.py") == "def f():\n"


def test_an_undo_warns_of_a_later_change_that_needs_it(stet):
    stet.write("a.py", "x = 1\n")
    stet.write("b.py", "y = 1\n")
    first = change(stet, "a.py", ("x = 1\n", "x = 1\n\n\ndef helper():\n    pass\n"))
    later = change(stet, "b.py", ("y = 1", "y = helper()"))
    warning = f"this removes `helper`, which the later change {later} uses in b.py"
    assert stet.run("undo", first, "--json").json["warnings"] == [warning]
    assert stet.run("undo", later, "--json").json["warnings"] == []


def test_show_gives_a_change_as_it_was_made(stet):
    stet.write("a.txt", "one\n")
    made = change(stet, "a.txt", ("one", "two"))
    assert "-one\n+two\n" in stet.run("show", made).out
    stet.run("undo")
    shown = stet.run("show", made, "--json").json
    assert shown["undone"]
    assert "-one\n+two\n" in shown["diff"]
    stet.run("show", "nothing", code=2)


def test_patch_undoes_the_chosen_hunks_and_the_rest_can_follow(stet):
    stet.write("a.txt", "one\n\nmiddle\n\nthree\n")
    made = change(stet, "a.txt", ("one", "1"), ("three", "3"))
    terminal = stet.terminal("undo", made, "--patch")
    for question, key in [("1/2", "n"), ("2/2", "y")]:
        terminal.expect(question)
        terminal.send(key)
    terminal.expect("Wrote 1 change")
    assert stet.read("a.txt") == "1\n\nmiddle\n\nthree\n"
    stet.run("undo", made)
    assert stet.read("a.txt") == "one\n\nmiddle\n\nthree\n"
