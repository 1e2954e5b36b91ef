"""Makes sketches from the real changes between two releases of npm and PyPI packages.

Writes FOLDER/tune.jsonl and FOLDER/unseen.jsonl, which share no package. bench_sketch_score scores them.
"""

import argparse
import difflib
import json
import random
import re
import subprocess
import sys
import tarfile
import textwrap
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

HALVES = {
    "tune": "npm:commander:9.0.0:12.1.0 npm:axios:1.2.0:1.7.7 npm:rxjs:7.0.0:7.8.1 npm:pino:8.0.0:9.5.0"
    " npm:node-addon-api:5.0.0:8.2.0 npm:bulma:0.9.4:1.0.0 pypi:click:8.0.0:8.1.7 pypi:flask:2.1.0:3.0.3"
    " pypi:rich:12.0.0:13.9.2 pypi:httpx:0.23.0:0.27.2",
    "unseen": "npm:fastify:4.10.0:4.28.1 npm:koa:2.13.0:2.15.3 npm:immer:9.0.6:10.1.1 npm:mobx:6.3.0:6.13.5"
    " npm:better-sqlite3:8.0.0:11.5.0 npm:postcss:8.3.0:8.4.47 pypi:werkzeug:2.2.0:3.0.4 pypi:jinja2:3.0.0:3.1.4"
    " pypi:starlette:0.27.0:0.41.0 pypi:urllib3:2.0.2:2.2.3",
}
CASES_OF_PACKAGE = 200
COMMENTS = {
    **dict.fromkeys([".js", ".ts", ".h", ".cpp", ".json", ".scss"], "// {}"),
    ".py": "# {}",
    ".md": "<!-- {} -->",
}
WORDINGS = [
    "... existing code ...",
    "...existing code...",
    "...",
    "… unchanged …",
    "... rest of the code remains the same",
    "(rest unchanged)",
    "... (keep the other lines as they are)",
    "Rest of the implementation stays the same",
    "existing code here",
    "[... omitted for brevity ...]",
    "... add and remove logic unchanged ...",
    "other code...",
    "... el resto sin cambios ...",
    "其余代码保持不变",
]
DEFINITION = re.compile(
    r"\s*(export |default |async |static )*(def |func |function\b|(?!if|for|while|switch|catch)\w+\(.*\{$)"
)

Shown = set[int]


@dataclass(frozen=True)
class Change:
    """Neighbouring hunks of one file. The ranges are in `after`, which has no other change."""

    before: list[str]
    after: list[str]
    hunks: list[range]
    removed: list[list[str]]
    """What each hunk stands in place of."""
    ends_visibly: bool
    """The last hunk only adds lines, or rewords its last one. No sketch that stops there could show anything else."""


def depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def is_closer(line: str) -> bool:
    return line.lstrip().startswith(("}", ")", "]"))


def heads_above(lines: list[str], at: int) -> list[int]:
    """Innermost first."""
    heads: list[int] = []
    limit = next((depth(line) + is_closer(line) for line in lines[at:] if line.strip()), 0)
    for index in reversed(range(at)):
        line = lines[index]
        if line.strip() and depth(line) < limit and not is_closer(line) and not line.lstrip().startswith(("/*", "*")):
            heads.append(index)
            limit = depth(line)
    return heads


def block_at(lines: list[str], head: int) -> range:
    last = head
    for index in range(head + 1, len(lines)):
        line = lines[index]
        if line.strip() and depth(line) <= depth(lines[head]) and not is_closer(line):
            break
        if line.strip() and depth(line) < depth(lines[head]):
            break
        last = index if line.strip() else last
    return range(head, last + 1)


def with_context(change: Change, above: int, below: int) -> Shown:
    shown: Shown = set()
    for hunk in change.hunks:
        earlier = [index for index in range(hunk.start) if change.after[index].strip()][-above:]
        wanted = below if below or hunk is change.hunks[-1] else 1
        later = [index for index in range(hunk.stop, len(change.after)) if change.after[index].strip()][:wanted]
        shown.update(range(min(earlier, default=0), max(later, default=hunk.stop - 1) + 1))
    return shown


def skeleton(change: Change) -> Shown:
    """The heads and closing brackets of the blocks around each hunk."""
    shown = with_context(change, 1, 1)
    for index in sorted(shown):
        for head in heads_above(change.after, index) if change.after[index].strip() else []:
            block = block_at(change.after, head)
            edges = [
                at for at in block if change.after[at].strip() and depth(change.after[at]) == depth(change.after[head])
            ]
            shown.update(edges)
    return shown


def function_around(change: Change) -> range | None:
    for head in heads_above(change.after, change.hunks[0].start):
        block = block_at(change.after, head)
        holds_all = change.hunks[-1].stop <= block.stop - (not change.hunks[-1]) and len(block) < 80
        if DEFINITION.match(change.after[head]) and holds_all:
            return block
    return None


def definition(change: Change) -> Shown:
    return set(function_around(change) or [])


def open_ended(change: Change) -> Shown:
    """A function from its head to its last new line."""
    block = function_around(change)
    return set(range(block.start, change.hunks[-1].stop)) if block and change.ends_visibly else set()


def lazy_definition(change: Change) -> Shown:
    """A function's head and end, and a line on each side of what changes in it."""
    block = function_around(change)
    return skeleton(change) & set(block) if block else set()


def statement(change: Change) -> Shown:
    """The innermost `if`, loop or literal around the change."""
    for head in heads_above(change.after, change.hunks[0].start):
        block = block_at(change.after, head)
        if change.hunks[-1].stop < block.stop and len(block) < 60:
            return set() if DEFINITION.match(change.after[head]) else set(block)
    return set()


STYLES: dict[str, Callable[[Change], Shown]] = {
    "firm": lambda change: with_context(change, 3, 3),
    "weak": lambda change: with_context(change, 1, 1),
    "one_sided": lambda change: with_context(change, 2, 0) if change.ends_visibly else set(),
    "skeleton": skeleton,
    "definition": definition,
    "bare_definition": definition,
    "bare_lazy_definition": lazy_definition,
    "bare_statement": statement,
    "open_ended": open_ended,
    "whole": lambda change: set(range(len(change.after))) if len(change.after) < 150 else set(),
}


def sketch_of(change: Change, shown: Shown, style: str, comment: str) -> str:
    lines: list[str] = []
    hidden: list[str] = []
    for index, line in enumerate([*change.after, ""]):
        if index not in shown and index < len(change.after):
            hidden.append(line)
            continue
        first = next((each for each in hidden if each.strip()), None)
        if first is None:
            lines += hidden
        elif not style.startswith("bare") or (index > min(shown) and depth(first) > depth(change.after[min(shown)])):
            lines.append(first[: depth(first)] + comment + "\n")
        lines.append(line)
        hidden = []
    return textwrap.dedent("".join(lines)) if style.startswith("bare") else "".join(lines)


def is_anchored(change: Change, shown: Shown) -> bool:
    """Whether each hunk's piece has a line that the file has once. Without one, a refusal is right too."""
    counts = Counter(line.strip() for line in change.before)
    new = {index for hunk in change.hunks for index in hunk}
    for hunk in change.hunks:
        above = takewhile(shown.__contains__, count(hunk.start - 1, -1))
        piece = {*above, *takewhile(shown.__contains__, count(hunk.start))} - new
        if not any(counts[change.after[index].strip()] == 1 for index in piece):
            return False
    return True


def shows_its_change(change: Change, shown: Shown) -> bool:
    """A piece does not, if it is just as true of a smaller change: its context is among the lines that went."""

    def text(lines: Iterable[str]) -> str:
        return "\n" + "".join(line.strip() + "\n" for line in lines if line.strip())

    for hunk, removed in zip(change.hunks, change.removed, strict=True):
        first = min(takewhile(shown.__contains__, count(hunk.start - 1, -1)), default=hunk.start)
        end = max(takewhile(shown.__contains__, count(hunk.stop)), default=hunk.stop - 1) + 1
        above, below = change.after[first : hunk.start], change.after[hunk.stop : end]
        slides_down = text(above) != "\n" and text(above) in text(above + removed)[1:]
        slides_up = text(below) != "\n" and text(below) in text(removed + below)[:-1]
        if slides_down or slides_up or text(change.after[first:end]) in text(change.before):
            return False
    return True


def changes_of(before: list[str], after: list[str]) -> Iterator[Change]:
    for group in difflib.SequenceMatcher(None, before, after, autojunk=False).get_grouped_opcodes(8):
        runs = [run for run in group if run[0] != "equal"]
        old, new = before[group[0][1] : group[-1][2]], after[group[0][3] : group[-1][4]]
        balanced = all(
            "".join(old).count(a) - "".join(old).count(b) == "".join(new).count(a) - "".join(new).count(b)
            for a, b in ("{}", "()", "[]")
        )
        # No sketch can show that lines went from the very top or bottom of a file.
        trims = any(run[0] != "insert" and (run[1] == 0 or run[2] == len(before)) for run in runs)
        if (
            trims
            or len(runs) > 4
            or len(old) + len(new) > 110
            or not balanced
            or "".join(old).split() == "".join(new).split()
        ):
            continue
        shift = group[0][1] - group[0][3]
        _, old_begin, old_end, new_begin, new_end = runs[-1]
        rewords = old_end - old_begin == 1 == new_end - new_begin and (
            difflib.SequenceMatcher(None, before[old_begin].strip(), after[new_begin].strip()).ratio() > 0.7
        )
        yield Change(
            before,
            before[: group[0][1]] + new + before[group[-1][2] :],
            [range(run[3] + shift, run[4] + shift) for run in runs],
            [before[run[1] : run[2]] for run in runs],
            old_begin == old_end or rewords,
        )


def files_of(registry: str, name: str, version: str, folder: Path) -> dict[str, bytes]:
    folder = folder / f"{name}-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", f"{name}=={version}"]
        command = ["npm", "pack", f"{name}@{version}"] if registry == "npm" else pip
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    path = next(folder.iterdir())
    if registry == "pypi":
        with zipfile.ZipFile(path) as wheel:
            return {member: wheel.read(member) for member in wheel.namelist()}
    with tarfile.open(path) as archive:
        return {each.name.partition("/")[2]: data.read() for each in archive if (data := archive.extractfile(each))}


def cases_of(package: str, folder: Path) -> Iterator[dict[str, object]]:
    registry, name, *versions = package.split(":")
    old, new = (files_of(registry, name, version, folder) for version in versions)
    chance = random.Random(name)
    found: list[tuple[str, Change]] = []
    for path in sorted(old.keys() & new.keys()):
        is_source = Path(path).suffix in COMMENTS and not re.search(r"dist/|deps/|\.min\.", path)
        if is_source and old[path] != new[path] and len(old[path]) < 70_000 and b"\r" not in old[path] + new[path]:
            sides = ((files[path].decode().rstrip("\n") + "\n").splitlines(True) for files in (old, new))
            found += [(path, change) for change in changes_of(*sides)]
    drawn = [(path, change, style) for path, change in found for style in STYLES]
    chance.shuffle(drawn)
    made = 0
    for path, change, style in drawn:
        if made == CASES_OF_PACKAGE or not (shown := STYLES[style](change)) or not shows_its_change(change, shown):
            continue
        made += 1
        sketch = sketch_of(change, shown, style, COMMENTS[Path(path).suffix].format(chance.choice(WORDINGS)))
        yield {
            "id": f"{name}-{made}",
            "kind": style,
            "format": "sketch",
            "files": {path: "".join(change.before)},
            "reply": f"{path}\n`````\n{sketch}`````\n",
            "expect": "apply" if is_anchored(change, shown) else "either",
            "compare": "text",
            "result": {path: "".join(change.after)},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for half, packages in HALVES.items():
        cases = [case for package in packages.split() for case in cases_of(package, folder / "packages")]
        (folder / f"{half}.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
        print(f"{half}: {len(cases)} sketches")


if __name__ == "__main__":
    main()
