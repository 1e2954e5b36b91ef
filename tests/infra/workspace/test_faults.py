"""Fails or kills the write path at every system call in turn, by strace's fault injection."""

import collections
import re
import shutil
import subprocess

import pytest
from support.replies import begin_patch, search_replace
from support.stet import BINARY

CALLS = "openat,write,pwrite64,fsync,fdatasync,ftruncate,fchmod,flock,/^(rename|unlink|mkdir)"
OLD = {"a.txt": b"old a\n", "b.txt": b"old b\n", "gone.txt": b"bye\n"}
NEW = {"a.txt": b"new a\n", "b.txt": b"new b\n", "sub/new.txt": b"hello\n"}
REPLY = (
    search_replace("a.txt", "old a\n", "new a\n")
    + search_replace("b.txt", "old b\n", "new b\n")
    + begin_patch("*** Add File: sub/new.txt\n+hello\n", "*** Delete File: gone.txt\n")
)


class Bench:
    """A workspace and a store that can be put back as they were, and a way to run Stet under strace."""

    def __init__(self, stet):
        self.stet = stet
        self.reply = stet.home / "reply"
        self.reply.write_text(REPLY)
        for name, content in OLD.items():
            stet.write(name, content)
        stet.run("log")
        self.save()

    def save(self):
        for folder in (self.stet.root, self.stet.state):
            shutil.rmtree(folder.with_suffix(".saved"), ignore_errors=True)
            shutil.copytree(folder, folder.with_suffix(".saved"))

    def restore(self):
        """The folders themselves stay, since a new folder would be another project."""
        for folder in (self.stet.root, self.stet.state):
            for entry in folder.iterdir():
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
            shutil.copytree(folder.with_suffix(".saved"), folder, dirs_exist_ok=True)

    def traced(self, *arguments, inject=None):
        """The exit code and the calls that were made."""
        log = self.stet.home / "trace"
        command = ["strace", "-o", log, "-e", f"trace={CALLS}", *(["-e", f"inject={inject}"] if inject else [])]
        env = self.stet.env | {"ASAN_OPTIONS": "detect_leaks=0"}
        done = subprocess.run(
            [*command, BINARY, *arguments], cwd=self.stet.root, env=env, capture_output=True, timeout=60
        )
        return done.returncode, log.read_text().splitlines()

    def steps(self, *arguments):
        """Each call from the taking of the lock on, as (name, its count so far, the line)."""
        counts, steps = collections.Counter(), []
        for line in self.traced(*arguments)[1]:
            if name := re.match(r"(\w+)\(", line):
                counts[name[1]] += 1
                if (steps or name[1] == "flock") and not re.match(r"write\([12],", line):
                    steps.append((name[1], counts[name[1]], line))
        self.restore()
        return steps

    def kill_before_second_rename(self):
        name, count, _ = [step for step in self.steps("apply", self.reply) if step[0].startswith("rename")][1]
        self.traced("apply", self.reply, inject=f"{name}:signal=KILL:when={count}")
        assert self.stet.read("a.txt") + self.stet.read("b.txt") == "new a\nold b\n"


@pytest.fixture
def bench(stet):
    return Bench(stet)


# UBSan probes memory by writing to a pipe, so it takes a failed write for a fault of its own finding.
ERRORS = [pytest.param(f"error={name}", marks=pytest.mark.optimised) for name in ("ENOSPC", "EIO", "EACCES")]


@pytest.mark.parametrize("fault", ["signal=KILL", *ERRORS])
def test_a_write_is_all_or_none_whichever_step_fails(stet, bench, fault):
    outcomes = set()
    for name, count, line in bench.steps("apply", bench.reply):
        # A disk that is full or broken stays so.
        when = f"{count}+" if fault in ("error=ENOSPC", "error=EIO") else count
        code, _ = bench.traced("apply", bench.reply, inject=f"{name}:{fault}:when={when}")
        assert code in ((-9,) if "KILL" in fault else (0, 2)), line
        log = stet.run("log", "--json").json["changes"]
        assert stet.tree() in ([NEW] if code == 0 else [OLD] if code == 2 else [OLD, NEW]), line
        assert len(log) == (stet.tree() == NEW), line
        assert (stet.root / "sub").exists() == (stet.tree() == NEW), line
        outcomes.add(len(log))
        bench.restore()
    assert outcomes == {0, 1}


def test_recovery_can_itself_be_killed_at_every_step(stet, bench):
    bench.kill_before_second_rename()
    bench.save()
    for name, count, line in bench.steps("log"):
        bench.traced("log", inject=f"{name}:signal=KILL:when={count}")
        stet.run("log")
        assert stet.tree() == OLD, line
        bench.restore()


def test_any_command_recovers(stet, bench):
    bench.kill_before_second_rename()
    assert "rolled back" in stet.run("outline", "b.txt").err
    assert stet.tree() == OLD


def test_what_the_user_typed_after_a_crash_survives(stet, bench):
    bench.kill_before_second_rename()
    stet.write("a.txt", "mine\n")
    told = stet.run("log").err
    assert "a.txt has changed since that write, and was left alone" in told
    assert "rolled back" not in told
    assert stet.tree() == OLD | {"a.txt": b"mine\n"}


def test_a_write_is_settled_where_its_project_has_moved_to(stet, bench):
    bench.kill_before_second_rename()
    stet.move_to(stet.home / "moved")
    assert "was rolled back" in stet.run("outline", "b.txt").err
    assert stet.tree() == OLD


def test_a_write_waits_for_a_project_that_cannot_be_found(stet, bench):
    bench.kill_before_second_rename()
    old = stet.root
    stet.move_to(stet.home / "far" / "away")
    old.mkdir()
    (old / "a.txt").write_bytes(NEW["a.txt"])
    told = stet.run("log", cwd=old).err
    assert "is not settled" in told and "rolled back" not in told
    assert "interrupted" not in stet.run("log", cwd=old).err
    assert (old / "a.txt").read_bytes() == NEW["a.txt"]
    (stet.root / "inner").mkdir()
    assert "was rolled back" in stet.run("outline", "../b.txt", cwd=stet.root / "inner").err
    assert stet.tree() == OLD


def test_a_half_written_copy_is_settled_and_so_is_its_original(stet, bench):
    bench.kill_before_second_rename()
    stet.move_to(stet.home / "far" / "away")
    for folder in (shutil.copytree(stet.root, stet.home / "copy"), stet.root):
        stet.root = folder
        assert "was rolled back" in stet.run("outline", "b.txt").err
        assert stet.tree() == OLD


def test_a_write_is_settled_on_another_file_system(stet, bench, other_file_system):
    bench.kill_before_second_rename()
    stet.move_to(other_file_system / "moved")
    assert "was rolled back" in stet.run("outline", "b.txt").err
    assert stet.tree() == OLD


def test_a_write_of_one_file_makes_at_most_four_syncs(stet, bench):
    stet.run("apply", bench.reply)
    bench.reply.write_text(search_replace("a.txt", "new a\n", "newer a\n"))
    code, calls = bench.traced("apply", bench.reply)
    assert code == 0
    assert 3 <= sum("sync(" in call for call in calls) <= 4
