"""Checks that includes point down the layers of docs/architecture.md, and that POSIX stays in infra/system."""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

# From the top down. A part may include its own line and the lines below.
LINES = [
    ["main.cpp"],
    ["frontends/cli", "frontends/http", "frontends/mcp", "frontends/lsp", "frontends/hooks"],
    ["frontends/operations"],
    ["frontends/shared"],
    ["jobs/edit"],
    ["jobs/review", "jobs/gadfly", "jobs/watch"],
    ["jobs/admin"],
    ["jobs/landing"],
    ["jobs"],
    ["infra/context"],
    ["infra/model"],
    ["infra/workspace", "infra/git", "infra/github"],
    ["infra/store"],
    ["infra/config"],
    ["infra/system"],
    ["core/reply"],
    ["core/patch", "core/fence"],
    ["core/anchor", "core/outline"],
    ["core/text"],
    ["core/base"],
]
DEPTH = {part: depth for depth, line in enumerate(LINES) for part in line}
STRANGERS = [set(LINES[1]), {"jobs/edit", "jobs/review", "jobs/gadfly", "jobs/watch"}]
# Gadfly never writes for anyone, so it may not even reach the code that does.
OUT_OF_GADFLYS_REACH = {"core/reply", "core/patch", "core/fence", "jobs/landing"}
IMPURE_HEADERS = {"chrono", "ctime", "cstdio", "filesystem", "fstream", "iostream", "random"}
# POSIX, glibc and Linux, with the C headers in which they add to the standard. iconv is a library like any other.
SYSTEM_HEADER = re.compile(
    r"(sys|linux|asm|asm-generic|bits|gnu|net|netinet|arpa)/.*|csignal|"
    r"(aio|alloca|cpio|dirent|dlfcn|elf|endian|err|error|execinfo|fcntl|features|fnmatch|fts|ftw|getopt|glob|grp|ifaddrs"
    r"|langinfo|libgen|link|locale|malloc|mntent|mqueue|netdb|nl_types|paths|poll|pthread|pty|pwd|regex|sched|search"
    r"|semaphore|signal|spawn|stdio|stdlib|string|strings|syscall|syslog|tar|termios|time|ucontext|ulimit|unistd|utime"
    r"|utmpx?|wordexp)\.h"
)
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.MULTILINE)


def part_of(path: str) -> str:
    return "/".join(path.split("/")[:-1][:2]) or path


def is_private(header: str) -> bool:
    """A job offers one header, which has its name: jobs/edit/edit.h."""
    part = part_of(header)
    return part.startswith("jobs/") and header != f"{part}/{part.removeprefix('jobs/')}.h"


def reached_from(start: str, includes: dict[str, list[str]]) -> set[str]:
    seen, waiting = {start}, [start]
    while waiting:
        new = set(includes.get(waiting.pop(), [])) - seen
        seen |= new
        waiting += new
    return seen


def problems_in(source: Path) -> list[str]:
    problems: list[str] = []
    includes: dict[str, list[str]] = {}
    uses: dict[str, set[str]] = defaultdict(set)
    for file in sorted([*source.rglob("*.h"), *source.rglob("*.cpp")]):
        name = file.relative_to(source).as_posix()
        found = INCLUDE.findall(file.read_text(encoding="utf-8"))
        includes[name] = [header for bracket, header in found if bracket == '"']
        ours = part_of(name)
        if ours.startswith("core/"):
            problems += [f"{name}: the core is pure, but includes <{h}>" for _, h in found if h in IMPURE_HEADERS]
        if ours != "infra/system" or file.suffix == ".h":
            system = [header for _, header in found if SYSTEM_HEADER.fullmatch(header)]
            problems += [f"{name}: only a .cpp file of infra/system may include <{header}>" for header in system]
        for header in includes[name]:
            theirs = part_of(header)
            if ours not in DEPTH or theirs not in DEPTH:
                problems.append(f"{name}: it or {header} is in no known layer")
            elif ours != theirs:
                uses[ours].add(theirs)
                if DEPTH[theirs] < DEPTH[ours] or any({ours, theirs} <= group for group in STRANGERS):
                    problems.append(f"{name}: {ours} may not include {header}")
                elif is_private(header):
                    problems.append(f"{name}: {header} is private to {theirs}")
    for name in includes:
        if part_of(name) == "jobs/gadfly":
            reached = sorted(h for h in reached_from(name, includes) if part_of(h) in OUT_OF_GADFLYS_REACH)
            problems += [f"{name}: Gadfly may not reach {header}" for header in reached]
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as cycle:
        problems.append(f"a cycle of includes: {' <- '.join(cycle.args[1])}")
    return problems


if __name__ == "__main__":
    found_problems = problems_in(Path(sys.argv[1]))
    print("\n".join(found_problems) or "layers: every include points down")
    sys.exit(1 if found_problems else 0)
