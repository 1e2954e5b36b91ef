"""Installs what `make package` builds, each with its own installer and no network."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from support.replies import search_replace
from support.stet import PROJECT

pytestmark = pytest.mark.packages
PACKAGES = PROJECT / "build/packages"
PORTABLE = PROJECT / "build/portable/stet"
NPM_MAIN = "stet-cli-[0-9]*.tgz"


def package(pattern):
    (found,) = PACKAGES.glob(pattern)
    return found


def run(stet, *command, **options):
    return subprocess.run(command, cwd=stet.root, env=stet.env, capture_output=True, text=True, **options)


def output_of(stet, *command):
    done = run(stet, *command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_wheel(stet):
    output_of(stet, sys.executable, "-m", "venv", stet.home / "venv")
    output_of(stet, stet.home / "venv/bin/pip", "install", "--no-index", package("*.whl"))
    return stet.home / "venv/bin/stet"


def from_npm(stet, patterns=(NPM_MAIN, "stet-cli-linux-*.tgz")):
    output_of(stet, "npm", "install", "--global", "--offline", "--prefix", stet.home, *map(package, patterns))
    return stet.home / "bin/stet"


def from_deb(stet):
    output_of(stet, "dpkg-deb", "--extract", package("*.deb"), stet.home)
    return stet.home / "usr/bin/stet"


def from_tarball(stet):
    output_of(stet, "tar", "-xzf", package("*.tar.gz"), "--strip-components=1", "-C", stet.home)
    return stet.home / "bin/stet"


def from_extension(stet):
    output_of(stet, "unzip", "-q", package("*.vsix"), "-d", stet.home)
    return stet.home / "extension/bin/stet"


@pytest.mark.parametrize("install", [from_wheel, from_npm, from_deb, from_tarball, from_extension])
def test_each_package_edits_and_undoes_and_has_the_licences(stet, install):
    program = install(stet)
    stet.write("a b.md", "# Cache\n\nWe use Redis.\n")
    output_of(stet, program, "edit", "a b.md", "-m", "Change Redis to Memcached", "--yes")
    assert stet.read("a b.md") == "# Cache\n\nWe use Memcached.\n"
    output_of(stet, program, "undo")
    assert stet.read("a b.md") == "# Cache\n\nWe use Redis.\n"

    (notices,) = stet.home.rglob("THIRD-PARTY-NOTICES")
    held = ("libmd4c", "libsqlite3", "libedit", "libfmt", "libstdc++", "libunwind", "tree-sitter-rust", "/inter")
    assert [name for name in (*held, "MOZILLA PUBLIC LICENSE") if name not in notices.read_text()] == []


def test_the_portable_binary_runs_git_and_fences_a_turn(stet):
    stet.env["STET_BINARY"] = str(PORTABLE)
    shown = output_of(stet, PROJECT / "scripts/demo")
    assert "Stet put back" in shown and "Every byte is back" in shown
    assert "git version" in run(stet, PORTABLE, "doctor").stdout


def test_the_portable_binary_needs_only_glibc_2_28(stet):
    shown = output_of(stet, "objdump", "-p", PORTABLE)
    libraries = set(re.findall(r"NEEDED +([a-z-]+)", shown))
    assert "libc" in libraries and libraries <= {"libc", "libm", "libdl", "libpthread", "ld-linux-x", "ld-linux-aarch"}
    assert max(int(minor) for minor in re.findall(r"GLIBC_2\.(\d+)", shown)) <= 28
    assert "GLIBC_ABI" not in shown


def test_the_portable_binary_copies_and_compares_with_glibcs_own_code(stet):
    imported = re.findall(r"U (\w+)@", output_of(stet, "nm", "--dynamic", PORTABLE))
    assert {"memcpy", "memmove", "memset", "memcmp", "strlen"} <= set(imported)


def test_the_wheel_is_the_bare_binary_and_earns_its_tag(stet):
    assert from_wheel(stet).read_bytes() == PORTABLE.read_bytes()
    report = output_of(stet, PROJECT / "build/packaging/bin/auditwheel", "show", package("*.whl"))
    assert int(re.search(r'platform tag: "manylinux_2_(\d+)', " ".join(report.split()))[1]) <= 28


def test_the_checksums_cover_every_package():
    done = subprocess.run(["sha256sum", "--check", "SHA256SUMS"], cwd=PACKAGES, capture_output=True, text=True)
    assert done.stdout.count(": OK") == len(list(PACKAGES.iterdir())) - 1


def test_npm_passes_on_input_and_the_exit_code(stet):
    program = from_npm(stet)
    stet.write("a.txt", "old\n")
    assert run(stet, program, "apply", "-", input=search_replace("a.txt", "absent\n", "new\n")).returncode == 1
    assert run(stet, program, "apply", "-", input=search_replace("a.txt", "old\n", "new\n")).returncode == 0
    assert stet.read("a.txt") == "new\n"


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_stopping_npms_launcher_stops_the_server(stet, stop):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    launcher = subprocess.Popen([from_npm(stet), "serve", "--port", "0"], cwd=stet.root, env=stet.env, **pipes)
    assert any(b"http://" in line for line in launcher.stdout)
    server = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().strip()
    launcher.send_signal(stop)
    launcher.wait(30)
    assert server and not Path(f"/proc/{server}").exists()


def test_ctrl_c_at_a_terminal_ends_npms_launcher(stet):
    terminal = pexpect.spawn(str(from_npm(stet)), ["serve", "--port", "0"], cwd=stet.root, env=stet.env)
    terminal.expect("http://")
    terminal.sendintr()
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.signalstatus is None


def test_a_hook_installed_through_npm_starts_no_node(stet):
    program = from_npm(stet)
    stet.env["PATH"] = f"{program.parent}:{stet.env['PATH']}"
    output_of(stet, program, "hook", "install", "claude")
    command = json.loads(stet.read(".claude/settings.json"))["hooks"]["Stop"][0]["hooks"][0]["command"]
    assert Path(command.removesuffix(" hook claude")).read_bytes() == PORTABLE.read_bytes()


def test_npm_without_the_platforms_package_names_it(stet):
    program = from_npm(stet, [NPM_MAIN])
    done = run(stet, program, "--version")
    assert done.returncode == 2 and re.search(
        r"stet-cli-linux-\w+, which holds the binary, is not installed", done.stderr
    )
