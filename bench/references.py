#!/usr/bin/env python3
"""Time `stet references` beside `git grep -w`, in the 20,000 files of review_context.py."""

from pathlib import Path

from review_context import main, print_times

NAMES = {"A name in a few files": "load_item1234", "A name in every file": "limit"}


def compare(stet: str, root: Path, env: dict[str, str]) -> None:
    for title, name in NAMES.items():
        print(title)
        runs = {
            f"git grep -nw {name}": [["git", "grep", "-nw", name]],
            f"stet references {name}": [[stet, "references", name]],
        }
        print_times(runs, root, env)


if __name__ == "__main__":
    main(compare, __doc__)
