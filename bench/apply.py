"""Times `stet apply --dry-run` beside `git apply --check`: the CPU time of each whole process."""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

LINES_IN_FUNCTION = 10


def function(number: int) -> str:
    return (
        f"function handler{number}(request) {{\n"
        f"  const limit = {number};\n"
        "  if (request.size > limit) {\n"
        f'    log("too large for handler {number}");\n'
        f"    count(request, {number});\n"
        "    return null;\n"
        "  }\n"
        f"  return respond(request, {number});\n"
        "}\n\n"
    )


def hunk(number: int) -> str:
    lines = [" " + line for line in function(number).splitlines(True)[1:8]]
    lines[3] = f"-    count(request, {number});\n+    count(request, {number}, true);\n"
    start = number * LINES_IN_FUNCTION + 2
    return f"@@ -{start},7 +{start},7 @@\n" + "".join(lines)


def diff(hunks: str) -> str:
    return "--- a/app.js\n+++ b/app.js\n" + hunks


def drifted(text: str) -> str:
    """Without its margin, and with a slip in the context."""
    lines = [line if line.startswith("@@") else line[0] + line[3:] for line in text.splitlines(True)]
    return "".join(lines).replace("respond", "repsond")


def cpu_ms(command: list[str], folder: Path, code: int) -> float:
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "STET_HOME": str(folder / "state")}
    process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != code:
        raise SystemExit(f"{' '.join(command)} exited with {process.returncode}")
    return (usage.ru_utime + usage.ru_stime) * 1000


def race(stet: str, folder: Path, reply: str, exact: str, code: int, runs: int) -> tuple[float, float]:
    """Git always gets the exact diff, since it would refuse the others."""
    (folder / "reply").write_text(reply)
    (folder / "exact").write_text(exact)
    ours, theirs = [], []
    for _ in range(runs):
        ours.append(cpu_ms([stet, "apply", "reply", "--dry-run"], folder, code))
        theirs.append(cpu_ms(["git", "apply", "--check", "exact"], folder, 0))
    return statistics.median(ours), statistics.median(theirs)


def many_blocks(stet: str, count: int) -> float:
    """One SEARCH block for each function of the file."""
    blocks = (
        f"<<<<<<< SEARCH\n    count(request, {number});\n=======\n    tally(request, {number});\n>>>>>>> REPLACE\n"
        for number in range(count)
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "app.js").write_text("".join(map(function, range(count))))
        Path(folder, "reply").write_text("app.js\n" + "".join(blocks))
        return statistics.median(cpu_ms([stet, "apply", "reply", "--dry-run"], Path(folder), 0) for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", default="build/stet")
    parser.add_argument("--runs", type=int, default=41)
    arguments = parser.parse_args()
    stet = str(Path(arguments.stet).resolve())
    print(f"{'lines':>8}  {'edit':<10}{'stet ms':>9}{'git ms':>9}{'ratio':>7}")
    for lines in (10_000, 100_000):
        count = lines // LINES_IN_FUNCTION
        one = hunk(count * 2 // 3)
        many = "".join(hunk(number) for number in range(0, count, count // 100))
        sketch = function(count * 2 // 3).replace("count(request", "tally(request")
        cases = {
            "exact": (diff(one), one, 0),
            "drifted": (diff(drifted(one)), one, 0),
            "miss": (diff(one.replace("-    count", "-    tally")), one, 1),
            "sketch": (f"app.js\n```js\n// ... existing code ...\n{sketch}// ... existing code ...\n```\n", one, 0),
            "100 hunks": (diff(many), many, 0),
        }
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "app.js").write_text("".join(map(function, range(count))))
            for name, (reply, exact, code) in cases.items():
                ours, theirs = race(stet, Path(folder), reply, diff(exact), code, arguments.runs)
                print(f"{lines:>8}  {name:<10}{ours:>9.2f}{theirs:>9.2f}{ours / theirs:>7.2f}")
    for count in (1_000, 10_000):
        print(f"{count * LINES_IN_FUNCTION:>8}  {count} SEARCH blocks: {many_blocks(stet, count):.0f} ms")


if __name__ == "__main__":
    main()
