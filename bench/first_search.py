"""Times the first `stet search` of 2,300 real files, which builds the index, beside FTS5 on their bare text."""

import argparse
import random
import shutil
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from apply import cpu_ms

PACKAGES = Path(__file__).resolve().parent.parent / "node_modules"
FILES = 2300
SMALLEST = 1_700
LARGEST = 300_000
CHUNK = 1400


def copy_corpus(root: Path) -> list[Path]:
    """A sample of the JavaScript, TypeScript and Markdown that package-lock.json pins."""
    names = sorted(
        path.relative_to(PACKAGES)
        for path in PACKAGES.rglob("*")
        if path.suffix in (".js", ".ts", ".md")
        and ".min." not in path.name
        and path.is_file()
        and SMALLEST < path.stat().st_size < LARGEST
    )
    copies = []
    for name in random.Random(1).sample(names, FILES):
        copy = root / str(name).replace("node_modules", "packages")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copies.append(Path(shutil.copy(PACKAGES / name, copy)))
    return copies


def bare_index_ms(files: list[Path], folder: Path) -> float:
    """It stores and indexes pieces of one size. It neither parses, nor splits identifiers, nor hides secrets."""
    start = time.process_time()
    with closing(sqlite3.connect(folder / "bare.db")) as database, database:
        database.execute("CREATE VIRTUAL TABLE words USING fts5(body, tokenize = 'porter ascii')")
        for text in (file.read_text(errors="replace") for file in files):
            pieces = ((text[at : at + CHUNK],) for at in range(0, len(text), CHUNK))
            database.executemany("INSERT INTO words VALUES(?)", pieces)
    (folder / "bare.db").unlink()
    return 1000 * (time.process_time() - start)


def first_search_ms(stet: Path, root: Path) -> float:
    spent = cpu_ms([str(stet.resolve()), "search", "request timeout"], root, 0)
    shutil.rmtree(root / "state")
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", default="build/stet", type=Path)
    parser.add_argument("--other", type=Path, help="another build of Stet to time in the same run")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    builds = [arguments.stet] + ([arguments.other] if arguments.other else [])
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        files = copy_corpus(root)
        print(f"{len(files):,} files, {sum(file.stat().st_size for file in files) / 1e6:.1f} MB")
        rounds = [
            [bare_index_ms(files, root), *(first_search_ms(stet, root) for stet in builds)]
            for _ in range(arguments.runs)
        ]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"{'CPU ms':>8}{'ratio':>7}")
    for name, median in zip(["FTS5 alone", *builds], medians, strict=True):
        print(f"{median:8.0f}{median / medians[0]:7.1f}  {name}")


if __name__ == "__main__":
    main()
