#!/usr/bin/env python3
"""eval_packages.py FOLDER [CACHE]: unpacks the packages of `stet eval --packages FOLDER`, and plants their faults.

npm and pip fetch the versions that data/eval/packages.json pins. CACHE keeps the archives for the next time.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PACKAGES = Path(__file__).resolve().parents[1] / "data" / "eval" / "packages.json"


def archive_of(package: dict[str, Any], cache: Path) -> Path:
    name, version, from_npm = package["name"], package["version"], package["registry"] == "npm"
    archive = cache / f"{name}-{version}.{'tgz' if from_npm else 'tar.gz'}"
    if not archive.exists():
        npm = ["npm", "pack", "--silent", f"{name}@{version}"]
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", name, f"{name}=={version}"]
        # Several test processes may share the cache, so an archive appears there only once it is whole.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            subprocess.run(npm if from_npm else pip, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            Path(scratch, archive.name).replace(archive)
    return archive


def unpack(package: dict[str, Any], cache: Path, root: Path) -> None:
    if root.exists():
        sys.exit(f"{root} exists already. Name a new folder.")
    root.mkdir(parents=True)
    subprocess.run(["tar", "-xzf", archive_of(package, cache), "--strip-components=1", "-C", root], check=True)
    (root / ".gitignore").write_text("".join(f"{pattern}\n" for pattern in package.get("ignored", [])))
    for fault in package.get("faults", []):
        path = root / fault["file"]
        text, old = path.read_bytes(), fault["old"].encode()
        if text.count(old) != 1:
            sys.exit(f"{path} does not hold {fault['old']!r} once")
        path.write_bytes(text.replace(old, fault["new"].encode()))


def main(folder: str, cache: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        archives = Path(cache or scratch).resolve()
        archives.mkdir(parents=True, exist_ok=True)
        for package in json.loads(PACKAGES.read_text()):
            unpack(package, archives, Path(folder, package["name"]))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
