"""Times `stet apply --dry-run --keep` beside `stet outline` of the same 10,000 lines: the CPU time of each process."""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from apply import cpu_ms, function

BLOCKS = 1000


def python_function(number: int) -> str:
    steps = "".join(f"    step{step}(request, {number})\n" for step in range(6))
    return f"def handler{number}(request):\n{steps}    count(request, {number})\n\n\n"


def section(number: int) -> str:
    items = "".join(f"- Step {step} of {number}.\n" for step in range(5))
    return f"## handler{number}\n\nIt calls count(request, {number}) once.\n\n{items}\n"


def mapping(number: int) -> str:
    steps = "".join(f"  step{step}: {number}\n" for step in range(8))
    return f"handler{number}:\n{steps}  run: count(request, {number})\n"


FILES: dict[str, Callable[[int], str]] = {"a.js": function, "a.py": python_function, "a.md": section, "a.yaml": mapping}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", default="build/stet")
    parser.add_argument("--runs", type=int, default=21)
    arguments = parser.parse_args()
    stet = str(Path(arguments.stet).resolve())
    print(f"{'file':<8}{'--keep ms':>10}{'outline ms':>12}{'ratio':>7}")
    for name, block in FILES.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / name).write_text("".join(map(block, range(BLOCKS))))
            edit = {"path": name, "old_string": "count(request, 666)", "new_string": "tally(request, 666)"}
            (folder / "reply").write_text(json.dumps(edit))
            kept, outlined = [], []
            for _ in range(arguments.runs):
                kept.append(cpu_ms([stet, "apply", "reply", "--dry-run", "--keep", "handler667"], folder, 0))
                outlined.append(cpu_ms([stet, "outline", name], folder, 0))
            ours, theirs = statistics.median(kept), statistics.median(outlined)
            print(f"{name:<8}{ours:>10.1f}{theirs:>12.1f}{ours / theirs:>7.2f}")


if __name__ == "__main__":
    main()
