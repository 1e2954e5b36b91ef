"""undo, redo and log, and the store that they rest on."""

import sqlite3

import pytest
from support.replies import begin_patch, search_replace

TEXT = "The red fox jumps over the lazy dog.\nSecond line.\n"


def change(stet, old="red", new="blue", name="a.txt"):
    line = next(line for line in stet.read(name).splitlines(True) if old in line)
    return stet.run("apply", "-", "--json", stdin=search_replace(name, line, line.replace(old, new))).json["changeId"]


@pytest.fixture
def changed(stet):
    stet.write("a.txt", TEXT)
    return change(stet)


def test_undo_and_redo_walk_the_history(stet, changed):
    second = change(stet, "Second", "Next")
    assert [stet.run("undo", "--json").json["changeId"] for _ in range(2)] == [second, changed]
    assert stet.read("a.txt") == TEXT
    assert "nothing to undo" in stet.run("undo", code=1).err
    assert stet.run("redo", "--json").json["changeId"] == changed
    log = stet.run("log", "--json").json["changes"]
    assert [(entry["id"], entry["undone"], entry["files"]) for entry in log] == [
        (second, True, ["a.txt"]),
        (changed, False, ["a.txt"]),
    ]


def test_undo_by_id_leaves_later_changes(stet, changed):
    change(stet, "Second", "Next")
    stet.run("undo", changed)
    assert stet.read("a.txt") == TEXT.replace("Second", "Next")
    assert "already undone" in stet.run("undo", changed, code=1).err


def test_undo_keeps_later_typing(stet, changed):
    stet.write("a.txt", "Title\n" + stet.read("a.txt").replace("dog", "cat"))
    stet.run("undo")
    assert stet.read("a.txt") == "Title\n" + TEXT.replace("dog", "cat")


def test_undo_refuses_typing_in_the_same_place(stet, changed):
    typed = TEXT.replace("red", "bluer")
    stet.write("a.txt", typed)
    assert "same place" in stet.run("undo", code=1).err
    assert stet.read("a.txt") == typed


FILE_ACTIONS = begin_patch(
    "*** Add File: new/deep/n.txt\n+hello\n",
    "*** Delete File: run.sh\n",
    "*** Update File: a.txt\n*** Move to: b.txt\n@@\n-Second line.\n+Last line.\n",
)


def test_undo_takes_back_file_actions(stet):
    stet.write("a.txt", TEXT).chmod(0o640)
    stet.write("run.sh", "true\n").chmod(0o755)
    before = stet.tree()
    stet.run("apply", "-", stdin=FILE_ACTIONS)
    after = stet.tree()
    assert (stet.root / "b.txt").stat().st_mode & 0o777 == 0o640
    stet.run("undo")
    assert stet.tree() == before
    assert not (stet.root / "new").exists()
    assert (stet.root / "run.sh").stat().st_mode & 0o777 == 0o755
    stet.run("redo")
    assert stet.tree() == after


@pytest.mark.parametrize("name", ["new/deep/n.txt", "run.sh", "b.txt"])
def test_undo_refuses_when_a_created_or_deleted_path_has_changed(stet, name):
    stet.write("a.txt", TEXT)
    stet.write("run.sh", "true\n")
    stet.run("apply", "-", stdin=FILE_ACTIONS)
    stet.write(name, "mine\n")
    before = stet.tree()
    assert name in stet.run("undo", code=1).err
    assert stet.tree() == before


def test_each_workspace_has_its_own_history(stet, changed, tmp_path):
    (tmp_path / "other").mkdir()
    stet.run("undo", cwd=tmp_path / "other", code=1)
    assert "blue" in stet.read("a.txt")


def test_history_is_private(stet, changed):
    assert [path for path in [stet.state, *stet.state.glob("*.db*")] if path.stat().st_mode & 0o077] == []


def test_an_unwritable_state_folder_falls_back_to_the_temporary_one(stet, tmp_path):
    (tmp_path / "file").touch()
    stet.env |= {"STET_HOME": str(tmp_path / "file" / "state"), "TMPDIR": str(tmp_path)}
    stet.write("a.txt", "old\n")
    assert "warning: cannot write" in stet.run("apply", "-", stdin=search_replace("a.txt", "old\n", "new\n")).err
    stet.run("undo")
    assert stet.read("a.txt") == "old\n"


@pytest.mark.parametrize(("mebibytes", "kept"), [(60, 4), (100, 2), (200, 1), (300, 0)])
def test_the_oldest_changes_are_forgotten_once_the_history_passes_256_mib(stet, changed, mebibytes, kept):
    earlier = [changed, change(stet, "fox", "cat"), change(stet, "dog", "hen"), change(stet, "lazy", "calm")]
    database = sqlite3.connect(stet.state / "journal.db")
    with database:
        database.execute("UPDATE writes SET size = ?", [mebibytes << 20])
    database.close()
    newest = change(stet, "Second", "Next")
    assert {entry["id"] for entry in stet.run("log", "--json").json["changes"]} == {newest, *earlier[4 - kept :]}


def test_a_store_from_a_newer_stet_is_refused_untouched(stet, changed):
    database = sqlite3.connect(stet.state / "journal.db")
    database.execute("PRAGMA user_version = 999")
    database.close()
    stored = (stet.state / "journal.db").read_bytes()
    assert "newer Stet" in stet.run("undo", code=2).err
    assert (stet.state / "journal.db").read_bytes() == stored


def test_a_damaged_store_is_set_aside(stet):
    stet.state.mkdir()
    (stet.state / "journal.db").write_bytes(b"not a database" * 100)
    assert "set aside" in stet.run("log").err
    assert [path.read_bytes() for path in stet.state.glob("journal.db.damaged-*")] == [b"not a database" * 100]
    stet.write("a.txt", TEXT)
    change(stet)
    stet.run("undo")


def test_sixteen_writers_of_one_file_all_land(stet):
    stet.write("a.txt", "".join(f"line {n} old\n" for n in range(16)))
    for n in range(16):
        (stet.home / f"{n}").write_text(search_replace("a.txt", f"line {n} old\n", f"line {n} new\n"))
    writers = [stet.start("apply", stet.home / f"{n}") for n in range(16)]
    results = [(writer.communicate(timeout=60)[1], writer.returncode) for writer in writers]
    assert [code for _, code in results] == [0] * 16, results
    assert stet.read("a.txt") == "".join(f"line {n} new\n" for n in range(16))
    assert len(stet.run("log", "--json").json["changes"]) == 16
