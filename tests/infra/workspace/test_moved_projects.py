"""History and records follow a project's folder, and no other folder gets them."""

import shutil
import subprocess
import time
from pathlib import Path

import pytest
from compatibility import stores
from support.replies import search_replace
from support.reviews import change_cart, finding, opinion, review, seat

ESSAY = "It is important to note that the the cat sat. It was really very big.\n"
FORMAT_1 = Path(stores.__file__).with_name("e24bf56") / "sqlite"


def change(stet, old, new, *flags, name="a.txt"):
    stet.run("apply", "-", *flags, stdin=search_replace(name, f"{old}\n", f"{new}\n"))


def logged(stet, **options):
    return [entry["files"] for entry in stet.run("log", "--json", **options).json["changes"]]


def flags(stet, name="essay.md", **options):
    return stet.run("gadfly", name, "--provider", "builtin", "--json", **options).json["annotations"]


def rules(stet, name="essay.md", **options):
    return [flag["ruleId"] for flag in flags(stet, name, **options)]


class Past:
    """Gives the workspace a change, a dismissal, a mute and a waiting preview."""

    def __init__(self, stet):
        self.stet = stet
        stet.write("a.txt", "one\n")
        stet.write("essay.md", ESSAY)
        self.dismissed, self.muted, *_ = flags(stet)
        self.all_rules = rules(stet)
        stet.run("gadfly", "dismiss", self.dismissed["id"])
        stet.run("gadfly", "mute", self.muted["ruleId"])
        self.rules_left = rules(stet)
        assert len(self.rules_left) <= len(self.all_rules) - 2
        change(stet, "one", "two")
        change(stet, "two", "three", "--dry-run")

    def assert_kept(self):
        assert rules(self.stet) == self.rules_left
        self.stet.run("apply", "--last")
        assert logged(self.stet) == [["a.txt"], ["a.txt"]]
        self.stet.run("undo")
        self.stet.run("undo")
        assert self.stet.tree() == {"a.txt": b"one\n", "essay.md": ESSAY.encode()}

    def assert_absent_from(self, folder):
        assert logged(self.stet, cwd=folder) == []
        assert "nothing to undo" in self.stet.run("undo", cwd=folder, code=1).err
        assert "is waiting" in self.stet.run("apply", "--last", cwd=folder, code=None).err
        assert rules(self.stet, cwd=folder) == self.all_rules
        assert (folder / "a.txt").read_text() == "two\n"


@pytest.fixture
def past(stet):
    return Past(stet)


def copy(source, target, how="-a"):
    subprocess.run(["cp", how, source, target], check=True)
    return target


@pytest.mark.parametrize("git", [False, True])
def test_everything_follows_a_move_and_nothing_stays_at_the_old_path(stet, past, git):
    if git:
        stet.git("init", "-q")
    old = stet.root
    stet.move_to(stet.home / "deep" / "er")
    past.assert_absent_from(copy(stet.root, old))
    past.assert_kept()
    assert (old / "a.txt").read_text() == "two\n"


def test_a_folder_that_is_made_again_is_another_project(stet, past):
    saved = copy(stet.root, stet.home / "saved")
    shutil.rmtree(stet.root)
    past.assert_absent_from(copy(saved, stet.root))


@pytest.mark.parametrize("how", ["-r", "-a"])
def test_a_copy_starts_empty(stet, past, other_file_system, how):
    for parent in (stet.home, other_file_system):
        past.assert_absent_from(copy(stet.root, parent / "copy", how))
    past.assert_kept()


def test_everything_follows_a_move_to_another_file_system_and_back(stet, past, other_file_system):
    stet.move_to(other_file_system / "moved")
    assert logged(stet) == [["a.txt"]]
    stet.move_to(stet.home / "back")
    past.assert_kept()


def test_a_project_that_turns_up_again_takes_its_history_back(stet, past, other_file_system):
    twin = copy(stet.root, other_file_system / "twin")
    stet.move_to(stet.home / "hidden")
    stet.run("log", cwd=twin)
    past.assert_kept()
    past.assert_absent_from(twin)


def test_projects_that_swap_paths_keep_their_own(stet, past):
    first = stet.root
    second = copy(first, stet.home / "second")
    stet.run("log", cwd=second)
    stet.move_to(stet.home / "aside")
    second.rename(first)
    stet.move_to(second)
    past.assert_absent_from(first)
    past.assert_kept()


@pytest.mark.parametrize("from_inside", [False, True])
def test_a_work_tree_made_above_a_project_takes_it_in(stet, past, from_inside):
    stet.move_to(stet.home / "top" / "inner")
    stet.root = stet.root.parent
    stet.git("init", "-q")
    assert logged(stet, cwd=stet.root / "inner" if from_inside else None) == [["inner/a.txt"]]
    stet.move_to(stet.home / "renamed")
    assert rules(stet, "inner/essay.md") == past.rules_left
    stet.run("undo")
    assert stet.read("inner/a.txt") == "one\n"
    stet.run("gadfly", "unmute", past.muted["ruleId"])
    stet.run("gadfly", "restore", past.dismissed["id"])
    assert rules(stet, "inner/essay.md") == past.all_rules


def test_a_project_that_is_moved_into_a_known_work_tree_is_taken_in(stet, past):
    top = stet.home / "top"
    stet.git("init", "-q", str(top))
    stet.run("log", cwd=top)
    stet.move_to(top / "a" / "b")
    assert logged(stet) == logged(stet, cwd=top) == [["a/b/a.txt"]]


def test_a_plain_folder_above_a_project_does_not_take_it_in(stet, past):
    assert logged(stet, cwd=stet.root.parent) == []


def test_a_file_beside_the_workspace_moves_with_their_common_folder(stet):
    stet.write("a.txt", "one\n")
    (stet.root / "sub").mkdir()
    stet.run("edit", "../a.txt", "-m", 'Change "one" to "two"', "--yes", cwd=stet.root / "sub")
    old = stet.root
    stet.move_to(stet.home / "moved")
    copy(stet.root, old)
    stet.run("undo", cwd=stet.root / "sub")
    assert (stet.read("a.txt"), (old / "a.txt").read_text()) == ("one\n", "two\n")


def test_a_work_tree_shares_records_but_not_undo_and_reviews_follow_a_move(stet, model, past):
    change_cart(stet)
    seat(stet, model, ann=opinion(finding()))
    reviewed = review(stet)["id"]
    stet.move_to(stet.home / "moved")
    linked = stet.home / "linked"
    stet.git("worktree", "add", "-q", str(linked))
    for folder in (stet.root, linked):
        assert reviewed in stet.run("review", "list", "--json", cwd=folder).out
        assert rules(stet, cwd=folder) == past.rules_left
    assert (logged(stet), logged(stet, cwd=linked)) == ([["a.txt"]], [])


def test_a_store_of_format_1_follows_a_move_once_any_project_has_opened_it(stet):
    stores.load(FORMAT_1, stet, None)
    stet.run("log", cwd=stet.home)
    old = stet.root
    stet.move_to(stet.home / "moved")
    assert logged(stet) != []
    assert stet.run("gadfly", "dismissed", "--json").json["dismissed"] != []
    assert logged(stet, cwd=copy(stet.root, old)) == []


def test_a_folder_that_is_newer_than_a_journal_of_format_1_does_not_inherit_it(stet):
    stores.load(FORMAT_1, stet, None)
    time.sleep(0.02)  # File times advance by the clock's tick.
    stet.root.rename(stet.home / "old")
    copy(stet.home / "old", stet.root)
    assert logged(stet) == []


@pytest.mark.parametrize("comes_back", [False, True])
def test_history_of_format_1_waits_for_its_own_folder(stet, comes_back):
    stores.load(FORMAT_1, stet, None)
    time.sleep(0.02)
    away = stet.root.rename(stet.home / "away")
    stet.run("log", cwd=stet.home)
    away.rename(stet.root) if comes_back else copy(away, stet.root)
    assert bool(logged(stet)) == comes_back


def test_finding_the_key_starts_no_process(stet, past):
    stet.git("init", "-q")
    spy = stet.home / "bin" / "git"
    spy.parent.mkdir()
    spy.write_text(f"#!/bin/sh\n: >{stet.home}/started\n")
    spy.chmod(0o755)
    stet.env["PATH"] = str(spy.parent)
    stet.run("apply", "--last")
    stet.run("undo")
    assert not (stet.home / "started").exists()
