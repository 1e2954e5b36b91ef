"""The peak resident memory of whole edits of large files, written to disk, as a multiple of the file's size."""

import argparse
import json
import os
import subprocess
import tempfile
import textwrap
from pathlib import Path

from apply import function

FUNCTIONS = 17_500
PACKAGES = 17_500


def package(number: int) -> dict[str, object]:
    return {
        "version": f"1.{number}.0",
        "run": f"count(request, {number})",
        "size": [number, 2, 3],
        "license": "MIT",
        "dependencies": {f"handler{number + 1}": "^1.0.0", f"handler{number + 2}": "^2.0.0"},
    }


def files() -> dict[str, str]:
    code = "".join(map(function, range(FUNCTIONS)))
    data = {"packages": {f"handler{number}": package(number) for number in range(PACKAGES)}}
    return {
        "plain.js": code,
        "bundle.js": f"(function () {{\n{textwrap.indent(code, ' ')}}})();\n",
        "data.json": json.dumps(data, indent=2) + "\n",
    }


def peak_bytes(command: list[str], name: str, text: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / name).write_text(text)
        edit = {"path": name, "old_string": "count(request, 666)", "new_string": "tally(request, 666)"}
        (folder / "reply").write_text(json.dumps(edit))
        env = {"PATH": os.environ["PATH"], "HOME": scratch, "STET_HOME": str(folder / "state")}
        # A child starts with its parent's peak, so a small program stands between.
        timed = ["time", "--format=%M", "--output=peak", *command]
        subprocess.run(timed, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        if (folder / name).read_text() != text.replace(edit["old_string"], edit["new_string"]):
            raise SystemExit(f"{' '.join(command)} did not make the edit")
        return 1024 * int((folder / "peak").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", default="build/stet")
    stet = str(Path(parser.parse_args().stet).resolve())
    request = 'Change "count(request, 666)" to "tally(request, 666)"'
    print(f"{'file':<12}{'MB':>5}{'apply':>8}{'edit':>8}{'--keep':>8}")
    for name, text in files().items():
        apply = [stet, "apply", "reply"]
        commands = (
            apply,
            [stet, "edit", name, "-m", request, "--yes"],
            [*apply, "--keep", "handler667" if name.endswith(".js") else "packages.handler667"],
        )
        ratios = "".join(f"{peak_bytes(command, name, text) / len(text):>8.1f}" for command in commands)
        print(f"{name:<12}{len(text) / 1e6:>5.1f}{ratios}", flush=True)


if __name__ == "__main__":
    main()
