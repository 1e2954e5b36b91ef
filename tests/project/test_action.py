"""How the Action gets its binary, against a stand-in for GitHub's releases."""

import hashlib
import io
import platform
import subprocess
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.stet import PROJECT

RUNS = b"#!/bin/sh\necho released\n"


class Runner:
    def __init__(self, stet, folder, url):
        version = stet.run("--version").out.split()[1]
        self.name = f"stet-{version}-linux-{'amd64' if platform.machine() == 'x86_64' else 'arm64'}"
        self.release = folder / f"served/team/stet/releases/download/v{version}"
        self.binary = folder / "stet-bin/stet"
        self.output = folder / "output"
        self.output.touch()
        paths = {"STET": self.binary, "GITHUB_OUTPUT": self.output, "RUNNER_TEMP": folder}
        self.env = stet.env | paths | {"GITHUB_SERVER_URL": url, "REPOSITORY": "team/stet"}

    def publish(self, program, checksum=None):
        self.release.mkdir(parents=True)
        archive = self.release / f"{self.name}.tar.gz"
        member = tarfile.TarInfo(f"{self.name}/bin/stet")
        member.size, member.mode = len(program), 0o755
        with tarfile.open(archive, "w:gz") as tar:
            tar.addfile(member, io.BytesIO(program))
        checksum = checksum or hashlib.sha256(archive.read_bytes()).hexdigest()
        (self.release / "SHA256SUMS").write_text(f"{'1' * 64}  other.deb\n{checksum}  {archive.name}\n")

    def fetch(self, **variables):
        command = [PROJECT / "scripts/action", "fetch"]
        return subprocess.run(command, env=self.env | variables, capture_output=True, text=True)

    def found_nothing(self):
        return not self.binary.exists() and self.output.read_text() == ""


@pytest.fixture
def runner(stet, tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    ) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield Runner(stet, tmp_path, f"http://127.0.0.1:{host.server_port}")
        host.shutdown()


def test_a_released_binary_is_taken(runner):
    runner.publish(RUNS)
    assert runner.fetch().returncode == 0
    assert runner.binary.read_bytes() == RUNS and runner.output.read_text() == "found=true\n"


def test_with_no_release_it_goes_on_to_build(runner):
    done = runner.fetch()
    assert done.returncode == 0 and "built from source" in done.stdout and runner.found_nothing()


def test_an_action_from_a_local_path_is_built(runner):
    runner.publish(RUNS)
    assert runner.fetch(REPOSITORY="").returncode == 0 and runner.found_nothing()


def test_a_binary_that_does_not_run_here_is_passed_over(runner):
    runner.publish(b"#!/bin/sh\nexit 127\n")
    done = runner.fetch()
    assert done.returncode == 0 and "does not run here" in done.stdout and runner.found_nothing()


def test_a_download_that_fails_its_checksum_stops_the_job_and_never_runs(runner):
    runner.publish(RUNS, checksum="0" * 64)
    done = runner.fetch()
    assert done.returncode == 2 and "checksum" in done.stdout and "released\n" not in done.stdout
    assert runner.found_nothing()
