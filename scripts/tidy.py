"""Runs clang-tidy on each unit of a build folder, unless it has passed there with the same sources and settings."""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
# Unlike 19, this one passes over system headers, and so takes a quarter of the time.
TIDY = ["clang-tidy-22", "--quiet", f"--config-file={PROJECT}/.clang-tidy"]
TIDY += ["--extra-arg=-Wno-error", "--extra-arg=-fno-caret-diagnostics"]
OWN_INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)


@cache
def included_by(file: Path) -> list[Path]:
    names = [os.fsdecode(name) for name in OWN_INCLUDE.findall(file.read_bytes())]
    places = [folder / name for name in names for folder in (file.parent, PROJECT / "src", PROJECT / "tests")]
    return [place for place in places if place.is_file()]


def sources_of(unit: Path) -> list[Path]:
    seen, waiting = {unit}, [unit]
    while waiting:
        new = set(included_by(waiting.pop())) - seen
        seen |= new
        waiting += new
    return sorted(seen)


def passes(build: Path, unit: Path, command: str) -> bool:
    digest = hashlib.sha256(command.encode())
    for file in [PROJECT / ".clang-tidy", Path(__file__), *sources_of(unit)]:
        digest.update(file.read_bytes())
    stamp = build / "passed" / digest.hexdigest()
    if not stamp.exists() and subprocess.run([*TIDY, "-p", build, unit], check=False).returncode == 0:
        stamp.touch()
    return stamp.exists()


def main(build: Path) -> bool:
    (build / "passed").mkdir(exist_ok=True)
    listed = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    commands = {Path(unit["file"]): unit["command"] for unit in listed if unit["file"].endswith((".cpp", ".cxx"))}
    # Largest first, so that the cores finish together.
    units = sorted(commands, key=lambda unit: -sum(file.stat().st_size for file in sources_of(unit)))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda unit: passes(build, unit, commands[unit]), units)))


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) else 1)
