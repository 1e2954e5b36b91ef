"""Runs the binary in a scratch workspace, with a private home and none of the caller's keys."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pexpect

PROJECT = Path(__file__).resolve().parents[2]
BINARY = str(Path(os.environ.get("STET_BINARY", PROJECT / "build" / "stet")).resolve())
PASSED_ON = ("PATH", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")
TIMEOUT_S = 60


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Stet:
    def __init__(self, folder):
        self.root = folder / "work"
        self.home = folder / "home"
        self.state = folder / "state"
        self.root.mkdir()
        self.home.mkdir()
        self.env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        self.env |= {"HOME": str(self.home), "STET_HOME": str(self.state), "LANG": "C.UTF-8"}

    def write(self, name, content):
        """Writes text as UTF-8, or bytes, exactly as given."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def tree(self):
        """The bytes of every file in the workspace, outside .git."""
        files = {str(path.relative_to(self.root)): path for path in self.root.rglob("*") if path.is_file()}
        return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".git/")}

    def move_to(self, folder):
        """Moves the workspace as a user would, and works there from now on."""
        folder.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["mv", self.root, folder], check=True)
        self.root = folder

    def configure(self, config):
        """Writes the user's own config, from a dict or from YAML text."""
        path = self.home / ".config" / "stet" / "config.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(config if isinstance(config, str) else json.dumps(config))
        return path

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, env=self.env, check=True, capture_output=True
        )
        return done.stdout.decode()

    def run(self, *arguments, stdin="", code=0, env=None, cwd=None):
        """Asserts the exit code, unless `code` is None."""
        process = self.start(*arguments, env=env, cwd=cwd)
        try:
            out, err = process.communicate(stdin.encode() if isinstance(stdin, str) else stdin, timeout=TIMEOUT_S)
        finally:
            process.kill()
        done = Done(process.returncode, out.decode(errors="replace"), err.decode(errors="replace"))
        assert code is None or done.code == code, f"exit {done.code}\n{done.out}\n{done.err}"
        return done

    def start(self, *arguments, env=None, cwd=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [BINARY, *map(str, arguments)], cwd=cwd or self.root, env=self.env | (env or {}), **pipes
        )

    def terminal(self, *arguments, env=None):
        """Starts the binary on a real pseudo-terminal."""
        env = self.env | {"TERM": "xterm"} | (env or {})
        return pexpect.spawn(
            BINARY, [*map(str, arguments)], cwd=self.root, env=env, encoding="utf-8", timeout=TIMEOUT_S
        )
