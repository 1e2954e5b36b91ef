"""Times each hook of a turn beside `git status`, in a repository of 20,000 files of which 4,200 are locked."""

import argparse
import json
import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

FILES_IN_A_FOLDER = 20


def source(number: int, stem: str) -> str:
    return "\n\n".join(f"def {stem}{each}(request):\n    return step(request, {number})\n" for each in range(20))


def clocks_ms() -> tuple[float, float]:
    """The wall clock, and the CPU time of all processes that have ended."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * time.perf_counter(), 1000 * (used.ru_utime + used.ru_stime)


class Bench:
    def __init__(self, stet: str, scratch: Path) -> None:
        self.stet, self.root = stet, scratch / "work"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(scratch), "STET_HOME": str(scratch / "state")}
        self.times: dict[str, list[list[float]]] = defaultdict(list)

    def run(self, label: str, *command: str, stdin: str = "") -> str:
        start = clocks_ms()
        done = subprocess.run(command, cwd=self.root, env=self.env, input=stdin, text=True, capture_output=True)
        self.times[label].append([end - begin for begin, end in zip(start, clocks_ms(), strict=True)])
        assert done.returncode == 0, done.stderr
        return done.stdout

    def hook(self, label: str, event: str, **fields: object) -> str:
        payload = {"session_id": "bench", "cwd": str(self.root), "hook_event_name": event} | fields
        return self.run(label, self.stet, "hook", "claude", stdin=json.dumps(payload))

    def make_repository(self, files: int) -> None:
        for number in range(files):
            top, stem = ("tests", "test") if number % 5 == 4 else ("src", "handler")
            folder = number // (5 * FILES_IN_A_FOLDER) * 5 + number % 5
            path = self.root / top / f"part{folder // 50}" / f"unit{folder}" / f"file{number}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(("# KEEP AS-IS\n" if number % 100 == 1 else "") + source(number, stem))
        (self.root / ".stetlocks").write_text("keep src/part0/unit0/file0.py:handler0\nadd-only tests/**\n")
        self.run("", "git", "init", "-q")
        self.run("", "git", "add", "-A")
        self.run("", "git", "-c", "user.name=b", "-c", "user.email=b@example.com", "-c", "gc.auto=0", "commit", "-qm.")
        self.run("hook install, once", self.stet, "hook", "install", "claude")

    def call(self, label: str, name: str, old: str, new: str, is_edit: bool = False) -> str:
        path = self.root / name
        arguments = {"file_path": str(path), "old_string": old, "new_string": new} if is_edit else {"command": "make"}
        call = {"tool_name": "Edit" if is_edit else "Bash", "tool_input": arguments, "tool_use_id": label}
        assert not self.hook(f"before {'an edit' if is_edit else 'a command'}", "PreToolUse", **call)
        if old != new:
            path.write_text((path.read_text() if path.exists() else "").replace(old, new))
        return self.hook(label, "PostToolUse", **call)

    def turn(self, number: int) -> None:
        locked = "src/part0/unit0/file0.py"
        self.run("git status", "git", "status")
        self.hook("a turn's start", "UserPromptSubmit", prompt="Work")
        assert not self.call("after a command", locked, "", "")
        assert not self.call("after an edit beside a lock", locked, "def handler9(", f"def handler9(a{number}, ", True)
        assert not self.call("after a new file", f"src/part0/new{number}.py", "", "x = 1\n")
        assert self.call("after a breach, put back", locked, "def handler0(", "def handler0(a, ")
        self.hook("a turn's end", "Stop")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", default="build/stet")
    parser.add_argument("--runs", type=int, default=21)
    parser.add_argument("--files", type=int, default=20_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(str(Path(arguments.stet).resolve()), Path(scratch))
        bench.make_repository(arguments.files)
        for number in range(arguments.runs):
            bench.turn(number)
    medians = {label: [*map(statistics.median, zip(*times, strict=True))] for label, times in bench.times.items()}
    peer_wall, peer_cpu = medians["git status"]
    print(f"{'':<30}{'wall ms':>9}{'ratio':>7}{'CPU ms':>9}{'ratio':>7}")
    for label, (wall, cpu) in medians.items():
        if label:
            print(f"{label:<30}{wall:>9.1f}{wall / peer_wall:>7.2f}{cpu:>9.1f}{cpu / peer_cpu:>7.2f}")


if __name__ == "__main__":
    main()
