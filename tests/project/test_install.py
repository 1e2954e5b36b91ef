"""What `make run` and `make install` do once the binary is built."""

import subprocess

import pytest
from support.replies import search_replace
from support.stet import BINARY, PROJECT


def script(stet, name, *arguments):
    done = subprocess.run(
        [PROJECT / "scripts" / name, *arguments], env=stet.env | {"STET_BINARY": BINARY}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_demo_edits_and_undoes(stet):
    shown = script(stet, "demo")
    assert "Memcached" in shown
    assert "Stet denied this edit" in shown and "Stet put back" in shown
    assert "Every byte is back" in shown


@pytest.mark.optimised
def test_an_installed_stet_works_on_its_own(stet):
    prefix = stet.home / "prefix"
    script(stet, "install", "~/prefix")
    stet.write("a.txt", "old\n")
    reply = search_replace("a.txt", "old\n", "new\n").encode()
    subprocess.run([prefix / "bin/stet", "apply", "-"], input=reply, cwd=stet.root, env=stet.env, check=True)
    assert stet.read("a.txt") == "new\n"
    assert (prefix / "share/man/man1/stet.1.gz").stat().st_size > 1000
    notices = (prefix / "share/doc/stet/THIRD-PARTY-NOTICES").read_text()
    assert all(name in notices for name in ("libsqlite3", "tree-sitter-rust", "@codemirror/view"))


@pytest.mark.parametrize(("typed", "offered"), [("ap", "apply"), ("apply - --dry", "--dry-run"), ("store c", "copy")])
def test_bash_completes_commands_and_options(stet, typed, offered):
    probe = f'COMP_WORDS=(stet {typed}); COMP_CWORD={len(typed.split())}; _stet; echo "${{COMPREPLY[*]}}"'
    done = subprocess.run(["bash", "-c", stet.run("completions", "bash").out + probe], capture_output=True, text=True)
    assert done.stdout.split() == [offered]
