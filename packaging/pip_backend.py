"""Lets pip install Stet from a checkout or a git URL, by way of `make wheel`."""

import os
import shutil
import subprocess
from pathlib import Path


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    # These would hide the packaging tools' own environment behind the empty one that pip builds in.
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONNOUSERSITE")}
    subprocess.run(["make", "wheel"], env=environment, check=True)
    wheel = max(Path("build/packages").glob("*.whl"), key=lambda path: path.stat().st_mtime)
    shutil.copy(wheel, wheel_directory)
    return wheel.name
