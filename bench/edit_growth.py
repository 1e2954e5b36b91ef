"""Times whole edits, written to disk and printed, on an input and on ten times that input: the ratio of CPU times."""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from apply import cpu_ms

Tool = dict[str, object]


@dataclass
class Work:
    name: str
    text: str
    arguments: list[str]
    reply: str = ""


def long_line(count: int) -> str:
    return "".join(f"The cache {number} is Redis. " for number in range(count)) + "\n"


def builtin(request: str, *flags: str) -> Callable[[int], Work]:
    def work(count: int) -> Work:
        text = f"# Notes\n\n{long_line(count)}\n# End\n\nNo more.\n"
        return Work("a.md", text, ["edit", "a.md", "-m", request, "--yes", *flags])

    return work


def many_lines(count: int) -> Work:
    text = long_line(count).replace(". ", ".\n\n")
    return Work("a.md", text, ["edit", "a.md", "-m", "Change Redis to Memcached", "--yes"])


def minified(count: int) -> Work:
    text = "".join(f"use(redis,{number});" for number in range(count))
    return Work("a.js", text, ["edit", "a.js", "-m", "Change redis to cache", "--yes"])


def replace_all(new: str) -> Callable[[int], Work]:
    reply = json.dumps({"path": "a.md", "old_string": "Redis", "new_string": new, "replace_all": True})
    return lambda count: Work("a.md", long_line(count), ["apply", "reply"], reply)


def update(number: int) -> Tool:
    return {"action": "update_section", "section_header": f"Part {number}", "find_text": "Redis", "replace_text": "It"}


def add(number: int) -> Tool:
    return {"action": "add_section", "section_header": f"## New {number}", "content": f"Text {number}."}


def any_tool(number: int) -> Tool:
    header = f"part {number}" if number % 2 else f"Guide > Part {number}"
    others: list[Tool] = [
        {"action": "replace_section", "new_content": f"New text {number}."},
        {"action": "append_section", "content": "- More."},
        {"action": "delete_section"},
        {"action": "add_section", "section_header": "### Notes", "content": "A note.", "insert_after": header},
        {"action": "rename_section", "new_header": f"Chapter {number}"},
        {"action": "move_section", "insert_after": f"Part {number + 1}"},
    ]
    return update(number) if number % 7 == 6 else {"section_header": header} | others[number % 7]


def section_tools(tool: Callable[[int], Tool], *flags: str, name: str = "a.md") -> Callable[[int], Work]:
    def work(count: int) -> Work:
        title, heading = (
            ("# Guide", "## Part {}") if name == "a.md" else ("\\section{Guide}", "\\subsection{{Part {}}}")
        )
        parts = (f"{heading.format(n)}\n\nThe cache {n} is Redis.\n\n- A step of {n}.\n\n" for n in range(count + 2))
        # Not in the order of the text.
        reply = json.dumps({"doc_tools": [tool(number * 37 % count) for number in range(count)]})
        arguments = ["apply", "reply", "--file", name, *flags]
        return Work(name, f"{title}\n\n{''.join(parts)}# End\n\nNo more.\n", arguments, reply)

    return work


WORKS: dict[str, tuple[Callable[[int], Work], int]] = {
    "Built-in replacement in one line": (builtin("Change Redis to Memcached"), 10_000),
    "  with --keep and --json": (builtin("Change Redis to Memcached", "--keep", "End", "--json"), 10_000),
    "  a removal": (builtin('Remove "Redis"'), 10_000),
    "  in minified JavaScript": (minified, 2_000),
    "  in as many paragraphs": (many_lines, 2_000),
    "replace_all in one line": (replace_all("Memcached"), 10_000),
    "  with a line break": (replace_all("Red\nis"), 10_000),
    "update_section for each section": (section_tools(update), 500),
    "  in LaTeX": (section_tools(update, name="a.tex"), 500),
    "add_section at the end": (section_tools(add), 500),
    "All seven tools": (section_tools(any_tool), 500),
    "  with --keep": (section_tools(any_tool, "--keep", "End"), 500),
}


def time_of(stet: str, work: Work) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / work.name).write_text(work.text)
        (folder / "reply").write_text(work.reply)
        time = cpu_ms([stet, *work.arguments], folder, 0)
        if (folder / work.name).read_text() == work.text:
            raise SystemExit(f"{' '.join(work.arguments)} changed nothing")
        return time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", default="build/stet")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--shrink", type=int, default=1, help="divide each input by this")
    arguments = parser.parse_args()
    stet = str(Path(arguments.stet).resolve())
    print(f"{'':36}{'edits':>8}{'ms':>8}{'ten times':>11}{'ratio':>7}")
    for title, (make, usual) in WORKS.items():
        count = usual // arguments.shrink
        works = make(count), make(10 * count)
        rounds = [[time_of(stet, work) for work in works] for _ in range(arguments.runs)]
        small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(f"{title:36}{count:>8}{small:>8.0f}{large:>11.0f}{large / small:>7.1f}", flush=True)


if __name__ == "__main__":
    main()
