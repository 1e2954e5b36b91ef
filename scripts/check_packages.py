"""Checks that the product needs only the `build` packages of scripts/packages, whatever else this machine has.

It configures the product afresh, and traces to its Debian package every file that CMake found or read, and every header
that the compiler read for the build folder given.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
# What CMake looks for by itself, and what the build does without.
OPTIONAL = ("CMAKE_", "CCACHE")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True, check=True).stdout


def build_packages() -> set[str]:
    """With all that they depend on."""
    lines = (PROJECT / "scripts/packages").read_text(encoding="utf-8").splitlines()
    entries = [entry.split(":")[0] for line in lines if line.startswith("build ") for entry in line.split()[1:]]
    unwanted = [f"--no-{kind}" for kind in ("recommends", "suggests", "conflicts", "breaks", "replaces", "enhances")]
    names = [name for entry in entries for name in entry.split("|")]
    closure = output_of("apt-cache", "depends", "--recurse", "--installed", *unwanted, *names)
    return {line.split(":")[0] for line in closure.splitlines() if line[0].isalnum()}


def files_configured_with(source: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        output_of("cmake", "-S", source, "-B", folder, "-G", "Ninja", "--log-level=ERROR")
        cache = Path(folder, "CMakeCache.txt").read_text(encoding="utf-8")
        rules = Path(folder, "build.ninja").read_text(encoding="utf-8")
    found = [
        path
        for name, path in re.findall(r"^(\w+):FILEPATH=(/.*)", cache, re.MULTILINE)
        if not name.startswith(OPTIONAL)
    ]
    return {*found, *re.findall(r"(?<= )/usr/\S+\.cmake\b", rules)}


def headers_compiled_with(build: Path) -> set[str]:
    objects = [
        name
        for name in output_of("ninja", "-C", build, "-t", "inputs", "stet").split()
        if name.endswith((".o", ".gch"))
    ]
    return set(re.findall(r"^ +(/usr/\S+)", output_of("ninja", "-C", build, "-t", "deps", *objects), re.MULTILINE))


def strays_among(files: set[str]) -> dict[str, str]:
    """One file for each package that a fresh machine would lack."""
    query = ["dpkg-query", "--search", *{str(Path(file).resolve()) for file in files}]
    owners = subprocess.run(query, capture_output=True, text=True, check=False).stdout
    allowed = build_packages()
    owned = re.findall(r"^([^:, ]+)\S*: (/.*)", owners, re.MULTILINE)
    return {package: file for package, file in owned if package not in allowed}


if __name__ == "__main__":
    used = files_configured_with(Path(sys.argv[1]))
    if len(sys.argv) > 2:
        used |= headers_compiled_with(Path(sys.argv[2]))
    strays = strays_among(used)
    for stray, example in sorted(strays.items()):
        print(f"The product uses {example}, but {stray} is no `build` package in scripts/packages.")
    if not strays:
        print(f"packages: all {len(used)} files that the product is built from come with the `build` packages")
    sys.exit(1 if strays else 0)
