"""Runs the commands of each page in a copy of examples/, and follows its links.

Those in `sh` fences need nothing. Those in `console` fences get a scripted model, a branch and a database.
"""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support.replies import search_replace
from support.reviews import commit, opinion
from support.stet import BINARY, PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


def commands_in(page):
    return [body for _, language, body in FENCE.findall(page.read_text()) if language == "sh"]


def sessions_in(page):
    """Each command after a `$`, with the output shown. `make` and the real model's script have tests of their own."""
    bodies = [body for _, language, body in FENCE.findall(page.read_text()) if language == "console"]
    steps = [step for body in bodies for step in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]]
    return [tuple(step.split("\n", 1)) for step in steps if not step.startswith(("make ", "python3 ", "export "))]


def environment_of(stet):
    identity = {f"GIT_{role}_{part}": "reader" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    return stet.env | identity | {"PATH": f"{Path(BINARY).parent}:{stet.env['PATH']}"}


def prose_of(page):
    return FENCE.sub("", page.read_text())


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_the_commands_shown_work(stet, page):
    shutil.copytree(PROJECT / "examples", stet.root, dirs_exist_ok=True)
    env = environment_of(stet)
    for commands in commands_in(page):
        done = subprocess.run(["bash", "-ec", commands], cwd=stet.root, env=env, input=b"", capture_output=True)
        assert done.returncode == 0, f"{commands}\n{done.stderr.decode()}"


def scripted_answer(request):
    if '"findings"' in request.text:
        return opinion()
    if "Shorten the summary" in request.text:
        return search_replace("notes.md", "A long summary.\n", "Short.\n")
    if "kick quieter" in request.text:
        kick = '$: sound("bd*4").bank("RolandTR909")'
        return search_replace("groove.strudel", f"{kick}\n", f"{kick}.gain(0.5)\n")
    return {"suggestions": [{"text": text, "category": "clarity"} for text in ("more often", "mostly")]}


@pytest.fixture
def project(stet, model, postgres):
    """What the sessions take for granted."""
    shutil.copytree(PROJECT / "examples", stet.root, dirs_exist_ok=True)
    commit(stet, {"notes.md": "# Summary\n\nA long summary.\n", "notes/a.md": "A note.\n"})
    stet.git("checkout", "-qb", "feature")
    commit(stet, {"cart.py": "total = 0\n"})
    stet.write("cart.py", "total = 1\n")
    providers = {name: model.provider(name) for name in ("anthropic", "ollama")} | {"openai": model.provider()}
    stet.configure({"providers": providers, "provider": "openai", "store": postgres.new_database()})
    model.reply(scripted_answer)
    (stet.home / "clipboard").write_text(search_replace("cart.py", "total = 1\n", "total = 2\n"))
    servers = []
    yield servers
    for server in servers:
        os.killpg(server.pid, signal.SIGTERM)
        server.communicate()


@pytest.mark.parametrize("page", [page for page in PAGES if sessions_in(page)], ids=lambda page: page.name)
def test_the_sessions_shown_work(stet, project, page):
    options = {"cwd": stet.root, "env": environment_of(stet) | {"STET_TOKEN": "a-fixed-token-of-some-length"}}
    local = {
        "pbpaste": "cat ~/clipboard",
        "/srv/docs": ".",
        "0.0.0.0": "127.0.0.1",
        "stet serve": "stet serve --port 0",
    }
    for command, shown in sessions_in(page):
        if "pbpaste" in command:
            stet.write("cart.py", "total = 1\n")
        command = re.sub(r" --port \d+", "", command)
        for theirs, ours in local.items():
            command = command.replace(theirs, ours)
        shell = ["bash", "-eo", "pipefail", "-c", command.removesuffix("&")]
        if "stet serve" in command:
            project.append(subprocess.Popen(shell, stdout=subprocess.PIPE, start_new_session=True, **options))
            local["http://127.0.0.1:7838"] = re.search(r"http://[^/\s]+", project[-1].stdout.readline().decode())[0]
            continue
        done = subprocess.run(shell, input=b"", capture_output=True, **options)
        assert done.returncode == 0, f"{command}\n{done.stderr.decode()}"
        if command.startswith("curl"):
            assert done.stdout.decode().strip() == shown.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
            assert heading in [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]
