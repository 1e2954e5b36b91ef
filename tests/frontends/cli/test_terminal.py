"""What every command owes its caller: no control characters, and a clean end on Ctrl-C or a lost reader."""

import os
import re
import signal
import subprocess
import threading

import pytest
from support.replies import search_replace
from support.reviews import commit
from support.scripted_model import Fault, Reply
from support.stet import BINARY, TIMEOUT_S

# Sets the window's title, clears the screen in two ways, overwrites the line and turns the text around.
HOSTILE = "\x1b]0;t\x07\x1b[2J\x9b2J\x08\u202e"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
NOTE = f"n{HOSTILE}.md"
LINE = f"Studies show {HOSTILE} that it works."
COMMANDS = [
    ["outline", NOTE],
    ["outline", "missing" + HOSTILE],
    ["locate", NOTE, "--quote", LINE],
    ["locate", NOTE, "--batch", "queries.jsonl"],
    ["search", "studies"],
    ["apply", "reply.txt", "--file", NOTE, "--dry-run"],
    ["apply", "reply.txt", "--file", NOTE],
    ["apply", "reply.txt", "--file", NOTE],
    ["log"],
    ["undo"],
    ["edit", NOTE, "-m", "Why does it work?"],
    ["suggest", NOTE, "--quote", LINE],
    ["gadfly", NOTE],
    ["gadfly", NOTE, "--format", "rdjsonl"],
    ["gadfly", "rules"],
    ["review"],
    ["review", "--format", "sarif"],
    ["review", "--plan-only", "--prompts"],
    ["doctor", "--verbose"],
    ["stats"],
    [HOSTILE],
]


@pytest.fixture
def hostile(stet, model):
    """A workspace whose names, text, config and model all hold control characters."""
    commit(stet, {NOTE: f"# Title {HOSTILE}\n", "stet.yaml": '"k\\e[2J": 1\n'})
    stet.write(NOTE, f"# Title {HOSTILE}\n\n{LINE}\n")
    stet.write("reply.txt", f"Done {HOSTILE}\n" + search_replace("", LINE + "\n", f"Now {HOSTILE}\n"))
    stet.write("queries.jsonl", '{"quote": "\\u001b[2J"}\n')
    said = {"file": NOTE, "quote": LINE, "severity": "high", "category": HOSTILE, "description": "Bad " + HOSTILE}
    suggestion = {"text": "It works " + HOSTILE, "category": "clarity", "explanation": HOSTILE}
    model.reply({"summary": HOSTILE, "findings": [said], "suggestions": [suggestion]})
    model.on(lambda request: "one word" in request.text, Fault(400, HOSTILE))
    stet.configure(model.config(model="main" + HOSTILE))
    return stet


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_no_command_passes_on_a_control_character(hostile, form):
    for command in COMMANDS:
        done = hostile.run(*command, *form, code=None)
        assert done.code in range(5) and done.out + done.err, command
        assert not CONTROL.search(done.out + done.err), command
        assert form or "--format" in command or "\u202e" not in done.out, command


def test_a_terminal_gets_only_colours_and_the_status_line(hostile):
    for command in (["outline", NOTE], ["apply", "reply.txt", "--file", NOTE, "--dry-run"], ["review"]):
        shown = hostile.terminal(*command).read()
        assert "␛[2J" in shown, command
        assert not CONTROL.search(re.sub(r"\x1b\[[0-9;]*m|\r\x1b\[K|\r\n", "", shown)), command


def test_no_command_minds_a_closed_pipe(hostile):
    reader, writer = os.pipe()
    os.close(reader)
    for command in COMMANDS:
        done = subprocess.run([BINARY, *command], cwd=hostile.root, env=hostile.env, stdout=writer, stderr=writer)
        assert done.returncode in range(5), command
    os.close(writer)
    assert hostile.run("log", "--json").json["changes"][0]["undone"]


def test_output_that_is_lost_is_an_error(stet):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [BINARY, "log", "--json"], cwd=stet.root, env=stet.env, stdout=full, stderr=subprocess.PIPE
        )
    assert done.returncode == 2 and b"cannot write standard output: no space left" in done.stderr


def test_closed_streams_never_become_a_file_of_stets(stet):
    stet.write("a.txt", "old\n")
    stet.write("reply.txt", search_replace("a.txt", "old\n", "new\n"))
    subprocess.run(["sh", "-c", '"$0" apply reply.txt <&- >&- 2>&-', BINARY], cwd=stet.root, env=stet.env, check=True)
    assert stet.read("a.txt") == "new\n" and len(stet.run("log", "--json").json["changes"]) == 1


@pytest.mark.parametrize(
    "command",
    [
        ["edit", "a.md", "-m", "Make it kinder", "--yes"],
        ["suggest", "a.md", "--quote", "it works"],
        ["gadfly", "a.md"],
        ["review"],
        ["doctor"],
        ["eval"],
    ],
    ids=lambda command: command[0],
)
def test_ctrl_c_ends_a_wait_for_the_model(stet, model, command):
    commit(stet, {"a.md": "# A\n"})
    stet.write("a.md", "# A\n\nStudies show that it works.\n")
    model.reply(Reply(gate=threading.Event()))
    stet.configure(model.config())
    before = stet.tree()
    process = stet.start(*command, "--json")
    model.wait_for(1)
    process.send_signal(signal.SIGINT)
    out, _ = process.communicate(timeout=TIMEOUT_S)
    assert (process.returncode, stet.tree()) == (130, before)
    assert out.startswith(b'{"error":{"kind":"cancelled"')


def test_ctrl_c_ends_a_wait_for_a_reader(stet):
    stet.write("a.md", "# A heading\n" * 5000)
    process = stet.start("outline", "a.md", "--json")
    process.stdout.read(1)
    process.send_signal(signal.SIGINT)
    assert (process.wait(timeout=TIMEOUT_S), process.stderr.read()) == (130, b"error: cancelled\n")


@pytest.mark.parametrize(("server", "message"), [("mcp", b"{\n"), ("lsp", b"Content-Length: 1\r\n\r\n{")])
def test_ctrl_c_stops_a_server_on_standard_input(stet, server, message):
    process = stet.start(server)
    process.stdin.write(message)
    process.stdin.flush()
    process.stdout.read(1)
    process.send_signal(signal.SIGINT)
    assert (process.wait(timeout=TIMEOUT_S), process.stderr.read()) == (0, b"")


def test_a_closed_pipe_is_quiet_and_the_write_is_whole(stet):
    stet.write("a.txt", "old\n")
    process = stet.start("apply", "-")
    process.stdout.close()
    process.stdin.write(search_replace("a.txt", "old\n", "new\n").encode())
    process.stdin.close()
    assert process.wait(timeout=60) == 0
    assert stet.read("a.txt") == "new\n"


def test_ctrl_c_ends_a_wait_for_input(stet):
    process = stet.start("apply", "-")
    # More than a pipe holds, so the write returns only once Stet is reading.
    process.stdin.write(b"x" * 200_000)
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 130


def test_a_diff_of_a_very_long_line_shows_what_changed(stet):
    stet.write("min.txt", "a=1;" * 5000 + "tries=three;" + "b=2;" * 5000)
    stet.write("reply.json", '{"path": "min.txt", "old_string": "three", "new_string": "seven"}')
    shown = stet.terminal("apply", "reply.json", "--dry-run", env={"NO_COLOR": "1"}).read()
    assert len(shown) < 1500 and "tries=three;b=2" in shown and "tries=seven;b=2" in shown
    assert len(stet.run("apply", "reply.json", "--dry-run").out) > 80_000
