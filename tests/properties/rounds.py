"""Plays seeded rounds against the binary, and tallies them."""

import json
import os
import tempfile
from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.stet import Stet


@dataclass
class Round:
    """An outcome in capitals is a failure. The evidence is all that it takes to play the round by hand."""

    seed: int
    facets: dict
    evidence: dict
    outcome: str = ""

    def ends(self, outcome):
        self.outcome = outcome
        return self

    def __str__(self):
        parts = [f"--- {name}\n{text}" for name, text in self.evidence.items()]
        return "\n".join([f"seed {self.seed}: {self.outcome} {self.facets}", *parts]).replace("\r", "␍")


@dataclass
class Answer:
    text: str
    is_error: bool  # neither a write nor a refusal
    change_id: str | None = None


class Driver:
    """One workspace, with a `stet mcp` that lives on so that most rounds start no process."""

    def __init__(self, folder):
        self.stet = Stet(folder)
        self.server = self.stet.start("mcp")
        client = {"name": "properties", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})

    def request(self, method, params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        self.server.stdin.write(json.dumps(message).encode() + b"\n")
        self.server.stdin.flush()
        return json.loads(self.server.stdout.readline())["result"]

    def call(self, tool, **arguments):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        return Answer(result["content"][0]["text"], False, result.get("structuredContent", {}).get("changeId"))

    def run(self, *arguments, stdin=""):
        done = self.stet.run(*arguments, stdin=stdin, code=None)
        return Answer(done.out + done.err, done.code not in (0, 1, 3))

    def apply(self, route, file, reply, marks=None):
        marks = marks or {}
        if route == "mcp":
            return self.call("apply", reply=reply, path=file, **{mark: [name] for mark, name in marks.items()})
        command = ["apply", "-", "--file", file, *(f"--{mark}={name}" for mark, name in marks.items())]
        if route == "apply":
            return self.run(*command, stdin=reply)
        # A refused reply leaves no preview, and `--last` would then write an earlier round's.
        preview = self.stet.run(*command, "--dry-run", stdin=reply, code=None)
        if preview.code not in (0, 3) or "@@" not in preview.out + preview.err:
            return Answer(preview.out + preview.err, preview.code not in (0, 1, 3))
        return self.run("apply", "--last")

    def reset(self, files):
        for path in self.stet.root.iterdir():
            if path.name not in files:
                path.unlink()
        for name, text in files.items():
            self.stet.write(name, text)

    def read(self, name):
        return self.stet.read(name)


@contextmanager
def driving():
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as folder:
        driver = Driver(Path(folder))
        try:
            yield driver
        finally:
            driver.server.communicate()


def seeds_from_environment():
    first = int(os.environ.get("STET_FIRST_SEED", 0))
    return range(first, first + int(os.environ.get("STET_ROUNDS", 300)))


def play_all(play, seeds):
    with driving() as driver:
        return [Round(each.seed, each.facets, {}, each.outcome) for each in (play(seed, driver) for seed in seeds)]


def report(rounds):
    totals = Counter(each.outcome for each in rounds)
    outcomes = sorted(totals)

    def row(title, cells):
        return f"{title:32}" + "".join(f"{cell:>{len(name) + 2}}" for name, cell in zip(outcomes, cells, strict=True))

    lines = [row(f"{len(rounds)} rounds", outcomes), row("all", [totals[name] for name in outcomes])]
    for facet in rounds[0].facets:
        counts = Counter((each.facets[facet], each.outcome) for each in rounds)
        lines.append(f"by {facet}")
        for value in sorted({value for value, _ in counts}):
            lines.append(row(f"  {value}", [counts[value, name] for name in outcomes]))
    failed = defaultdict(list)
    for each in rounds:
        if each.outcome.isupper():
            failed[each.outcome, each.facets["language"], each.facets["kind"]].append(each.seed)
    lines += [f"{', '.join(key)}: {len(seeds)}, seeds {sorted(seeds)[:4]}" for key, seeds in sorted(failed.items())]
    return "\n".join(lines)
