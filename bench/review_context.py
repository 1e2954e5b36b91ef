#!/usr/bin/env python3
"""Time the context of a review, for 200 changed files among 20,000, beside `git diff` plus `git ls-files`."""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

FILES = 20_000
CHANGED = 200
ROUNDS = 15
AREAS = ["auth", "api", "db", "billing", "orders", "search", "mail", "reports", "stock", "users"]
VERBS = ["load", "save", "check", "merge", "render", "parse", "send", "count", "close", "build", "find", "drop"]
# The server is never called: a plan only needs a reviewer to build prompts for.
PROVIDER = {"api": "openai-chat", "baseUrl": "http://127.0.0.1:9/v1", "model": "none", "contextWindow": 200_000}


def module(number: int) -> str:
    chance = random.Random(number)
    imported = chance.sample(range(FILES), 5)
    functions = []
    for verb in VERBS:
        steps = "".join(
            f"    value = {chance.choice(VERBS)}_item{chance.choice(imported)}(value, limit={step})\n"
            for step in range(8)
        )
        functions.append(f"def {verb}_item{number}(value, limit):\n{steps}    return value\n")
    return "".join(f"from item{each} import *\n" for each in imported) + "\n\n" + "\n\n".join(functions)


def path_of(number: int) -> str:
    """One file in ten is the test of the one before it."""
    folder = f"{AREAS[number // 2000]}/part{number // 50}"
    return f"tests/{folder}/test_item{number - 1}.py" if number % 10 == 9 else f"src/{folder}/item{number}.py"


def make_repository(root: Path, env: dict[str, str]) -> None:
    def write(name: str, text: str) -> None:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)

    def git(*arguments: str) -> None:
        settings = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
        subprocess.run(["git", *settings, *arguments], cwd=root, env=env, check=True, stdout=subprocess.DEVNULL)

    for number in range(FILES):
        write(path_of(number), module(number))
    for name in ["README.md", "AGENTS.md", "docs/ARCHITECTURE.md", "docs/SECURITY.md", "docs/STORE_DESIGN.md"]:
        write(name, "".join(f"## {area}\n\n{f'How {area} works. ' * 50}\n\n" for area in AREAS))
    git("init", "-q", "-b", "main")
    git("add", "-A")
    git("commit", "-qm", "Start")
    git("checkout", "-qb", "feature")
    for number in range(8, FILES, FILES // CHANGED):
        write(path_of(number), module(number).replace("limit=4)", "limit=limit + 1)", 2))
    git("commit", "-qam", "Change")
    git("repack", "-adq")


def wall_and_cpu_ms(commands: list[list[str]], root: Path, env: dict[str, str]) -> tuple[float, float]:
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=root, env=env, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return 1000 * (time.perf_counter() - started), 1000 * cpu


def print_times(runs: dict[str, list[list[str]]], root: Path, env: dict[str, str]) -> None:
    """Each beside the first."""
    rounds = [[wall_and_cpu_ms(commands, root, env) for commands in runs.values()] for _ in range(ROUNDS)]
    medians = [[statistics.median(times) for times in zip(*run, strict=True)] for run in zip(*rounds, strict=True)]
    print(f"{'':38}{'wall ms':>9}{'ratio':>7}{'CPU ms':>9}{'ratio':>7}")
    for name, (wall, cpu) in zip(runs, medians, strict=True):
        print(f"{name:38}{wall:9.1f}{wall / medians[0][0]:7.1f}{cpu:9.1f}{cpu / medians[0][1]:7.1f}")


def compare(stet: str, root: Path, env: dict[str, str]) -> None:
    plan = [stet, "review", "branch", "main", "--plan-only"]
    made = json.loads(subprocess.run([*plan, "--json"], cwd=root, env=env, check=True, capture_output=True).stdout)
    print(f"{len(made['files'])} changed files; context: {dict(Counter(each['role'] for each in made['context']))}")
    runs = {
        "git diff + git ls-files": [["git", "diff", "main...HEAD"], ["git", "ls-files"]],
        "stet review branch main --plan-only": [plan],
        "The same with --no-auto-context": [[*plan, "--no-auto-context"]],
    }
    print_times(runs, root, env)

    print("\nOne changed signature, whose users may be in any file")
    path = root / path_of(1234)
    text = path.read_text()
    path.write_text(text.replace("def load_item1234(", "def load_item1234(extra, "))
    git = [["git", "diff", "HEAD"], ["git", "grep", "-nw", "load_item1234"]]
    print_times(
        {"git diff + git grep -w": git, "stet review --plan-only": [[stet, "review", "--plan-only"]]}, root, env
    )
    path.write_text(text)


def main(measure: Callable[[str, Path, dict[str, str]], None], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--stet", required=True, type=Path)
    parser.add_argument("--keep", type=Path, help="make the repository in this folder, and use it again next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        root, home = folder / "work", folder / "home"
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "STET_HOME": str(home / "state")}
        if not root.exists():
            (home / ".config/stet").mkdir(parents=True)
            (home / ".config/stet/config.yaml").write_text(json.dumps({"providers": {"bench": PROVIDER}}))
            make_repository(root, env)
        measure(str(arguments.stet.resolve()), root, env)


if __name__ == "__main__":
    main(compare, __doc__)
