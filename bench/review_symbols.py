#!/usr/bin/env python3
"""Does a review's first prompt have the lines that a change breaks, in real TypeScript, Go and Java packages?

Each case changes one line of a definition. The compiler says which lines of other files no longer compile, and a case
counts if there are one to six. Needs npm, go, mvn and javac, and downloads the packages.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from review_context import PROVIDER

PACKAGES = [
    "npm:immer@10.1.1",
    "npm:rxjs@7.8.1",
    "npm:mobx@6.13.5",
    "go:github.com/gorilla/websocket@v1.5.3",
    "go:github.com/gorilla/mux@v1.8.1",
    "go:go.yaml.in/yaml/v3@v3.0.4",
    "maven:commons-cli:commons-cli:1.9.0",
    "npm:zod@3.25.76",
    "npm:@tanstack/query-core@5.59.0",
    "go:github.com/google/uuid@v1.6.0",
    "go:github.com/spf13/pflag@v1.0.5",
    "go:github.com/go-chi/chi/v5@v5.1.0",
    "maven:org.json:json:20240303",
    "maven:com.squareup:javapoet:1.13.0",
]
CASES_OF_A_KIND = 3
MOST_TRIES = 12
TSC = Path(__file__).resolve().parent.parent / "node_modules/.bin/tsc"

Place = tuple[str, int]


def output(*command: str | Path, cwd: Path, env: dict[str, str] | None = None, check: bool = True) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, check=check, capture_output=True, text=True)
    return done.stdout if check else done.stdout + done.stderr


def fetch_npm(package: str, root: Path) -> None:
    with tarfile.open(root.parent / output("npm", "pack", "--silent", package, cwd=root.parent).strip()) as archive:
        archive.extractall(root.parent, filter="data")
    shutil.copytree(root.parent / "package/src", root, ignore=shutil.ignore_patterns("tsconfig*", "*.tsx"))
    options = {"noEmit": True, "target": "esnext", "module": "preserve", "types": [], "skipLibCheck": True}
    (root / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))


def fetch_go(package: str, root: Path) -> None:
    folder = json.loads(output("go", "mod", "download", "-json", package, cwd=root.parent))["Dir"]
    root.mkdir()
    for path in Path(folder).iterdir():
        if path.is_file():
            shutil.copyfile(path, root / path.name)


def fetch_maven(package: str, root: Path) -> None:
    artifact = f"-Dartifact={package}:jar:sources"
    output("mvn", "-q", "dependency:copy", artifact, f"-DoutputDirectory={root.parent}", cwd=root.parent)
    with zipfile.ZipFile(next(root.parent.glob("*.jar"))) as archive:
        archive.extractall(root, [name for name in archive.namelist() if not name.startswith("META-INF")])


@dataclass(frozen=True)
class Language:
    suffix: str
    fetch: Callable[[str, Path], None]
    compiler: list[str | Path]
    function: str
    """These three match a definition's first line up to its name, which is their group."""
    method: str
    constant: str
    parameter: str


LANGUAGES = {
    "npm": Language(
        ".ts",
        fetch_npm,
        [TSC, "--pretty", "false"],
        r"export function (\w+)(?=(<.*>)?\()",
        r"(?:\t| {2}| {4})(?:public |protected |abstract )*(?!if|for|while|switch|super)(\w+)(?=\(.*\)(: .*;|.*\{)$)",
        r"export const (\w+)(?=.*[^{(\[,=>]$)",
        "extra: symbol",
    ),
    "go": Language(
        ".go",
        fetch_go,
        ["go", "build", "-gcflags=-e", "."],
        r"func (\w+)(?=\()",
        r"(?:func \(.*?\) |\t(?=[A-Z]\w*\(.*\) \w))(\w+)(?=\()",
        r"(?:const |var |\t)(\w+)(?= += .*[^{(,]$)",
        "extra chan int",
    ),
    "maven": Language(
        ".java",
        fetch_maven,
        ["sh", "-c", "javac -nowarn -Xmaxerrs 999 -d ../classes $(find . -name '*.java')"],
        r" +(?:public |protected )?static [\w<>\[\], ?]+ (\w+)(?=\()",
        r"(?: {2}| {4})(?:public |protected |abstract )*(?!return|throw|new|private|static)[\w<>\[\]]+ (\w+)(?=\()",
        r" +(?:public )?static final [\w<>\[\]]+ (\w+)(?= = .*;$)",
        "Thread extra",
    ),
}


@dataclass(frozen=True)
class Case:
    kind: str
    name: str
    place: Place
    new_line: str
    harmed: frozenset[Place]


class Package:
    def __init__(self, name: str, root: Path) -> None:
        registry, package = name.split(":", 1)
        self.language, self.root = LANGUAGES[registry], root
        self.language.fetch(package, root)
        paths = sorted(root.rglob("*" + self.language.suffix))
        self.lines = {str(path.relative_to(root)): path.read_text().split("\n") for path in paths}
        self.old_errors = self.errors()

    def write(self, path: str, number: int = 0, line: str = "") -> None:
        lines = self.lines[path]
        (self.root / path).write_text("\n".join([*lines[: number - 1], line, *lines[number:]] if number else lines))

    def errors(self) -> set[Place]:
        said = output(*self.language.compiler, cwd=self.root, check=False)
        places = {(path, int(line)) for path, line in re.findall(r"^(?:\./)?([\w/.-]+)[:(](\d+)", said, re.M)}
        # javac blames the annotation, and not the method below it.
        return {(path, line + (self.lines[path][line - 1].strip() == "@Override")) for path, line in places}

    def harmed_by(self, place: Place, line: str) -> frozenset[Place]:
        self.write(*place, line)
        harmed = frozenset(each for each in self.errors() - self.old_errors if each[0] != place[0])
        self.write(place[0])
        return harmed

    def definitions(self, pattern: str) -> list[tuple[Place, re.Match[str]]]:
        """In random order, those whose name some other file has."""
        words = {path: set(re.findall(r"\w+", "\n".join(lines))) for path, lines in self.lines.items()}
        found = [
            ((path, number), match)
            for path, lines in self.lines.items()
            for number, line in enumerate(lines, 1)
            if (match := re.match(pattern, line)) and not path.endswith("_test.go")
            if any(match[1] in words[other] for other in words if other != path and not other.endswith("_test.go"))
        ]
        random.Random(1).shuffle(found)
        return found

    def with_parameter(self, match: re.Match[str]) -> str:
        head, rest = match.string[: match.end()], match.string[match.end() :]
        return head + rest.replace("(", f"({self.language.parameter}, ", 1).replace(", )", ")", 1)

    def cases(self) -> Iterator[Case]:
        language = self.language
        kinds: dict[str, tuple[str, Callable[[re.Match[str]], str]]] = {
            "function's signature": (language.function, self.with_parameter),
            "method's signature": (language.method, self.with_parameter),
            "method renamed": (language.method, lambda m: m.string[: m.start(1)] + "renamed" + m.string[m.end() :]),
            "constant removed": (language.constant, lambda _: ""),
        }
        for kind, (pattern, change) in kinds.items():
            tries = self.definitions(pattern)[MOST_TRIES if "renamed" in kind else 0 :][:MOST_TRIES]
            made = (Case(kind, m[1], place, change(m), self.harmed_by(place, change(m))) for place, m in tries)
            for _, case in zip(range(CASES_OF_A_KIND), (c for c in made if 1 <= len(c.harmed) <= 6), strict=False):
                yield case
                # A change in the body harms the same callers, though no compiler can tell.
                path, number = case.place
                if kind == "function's signature" and self.lines[path][number - 1].endswith("{"):
                    line = self.lines[path][number - 1] + "\n\tchanged = 1;"
                    yield Case("function's body", case.name, case.place, line, case.harmed)


def prompts(stet: Path, package: Package, home: Path) -> Iterator[tuple[Case, bool, int]]:
    """Each harmed line gets a number in a comment, by which it is known in the prompt."""
    cases = list(package.cases())
    tags = {place: f"// {10**9 + n}" for n, place in enumerate(sorted({p for case in cases for p in case.harmed}))}
    for (path, number), tag in tags.items():
        package.lines[path][number - 1] += " " + tag
        package.write(path)
    (home / "config.yaml").write_text(json.dumps({"providers": {"bench": PROVIDER}}))
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "STET_HOME": str(home / "state")}
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        output("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", *step, cwd=package.root, env=env)
    for case in cases:
        package.write(*case.place, case.new_line)
        flags = ["--plan-only", "--prompts", "--config", str(home / "config.yaml")]
        prompt = output(stet, "review", *flags, cwd=package.root, env=env)
        package.write(case.place[0])
        yield case, all(tags[place] in prompt for place in case.harmed), len(prompt)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", required=True, type=Path)
    parser.add_argument("packages", nargs="*", default=PACKAGES)
    arguments = parser.parse_args()
    for name in arguments.packages:
        with tempfile.TemporaryDirectory() as folder:
            package = Package(name, Path(folder) / "work")
            results = list(prompts(arguments.stet.resolve(), package, Path(folder)))
        size = statistics.median([size for _, _, size in results] or [0])
        print(f"{name}: {sum(shown for _, shown, _ in results)} of {len(results)}, median prompt {size:.0f} characters")
        for case, shown, _ in results:
            if not shown:
                named = sum(case.name in package.lines[path][line - 1] for path, line in case.harmed)
                print(f"  missed {case.kind} {case.name} at {case.place}: {named} of {len(case.harmed)} lines name it")


if __name__ == "__main__":
    main()
