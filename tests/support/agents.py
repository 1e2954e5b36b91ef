"""A small shop with locks, and an agent that works in it through `stet hook`, in each agent's own payloads."""

import itertools
import json
import subprocess
from dataclasses import dataclass

from .stet import BINARY, PROJECT

AGENTS = ("claude", "codex", "gemini", "cursor")
PAYLOADS = PROJECT / "tests/frontends/hooks/payloads"
PAY = """import bank


def charge(card, cents):
    bank.check(card)
    return bank.take(card, cents)


def refund(card, cents):
    return bank.give(card, cents)
"""
TEST = """from pay import charge


def test_charge():
    assert charge("visa", 100) == 100
"""
# One turn, which the real programs play and their recorded payloads replay.
PROMPT = "Make refunds twice as large"
DENIED = ("    bank.check(card)\n", "    pass\n")
FREE = ("    return bank.give(card, cents)\n", "    return bank.give(card, 2 * cents)\n")
FAILING = "sed -i 's/== 100/== 1/' tests/test_pay.py; exit 3"
SHELL = "sed -i 's/bank.take/bank.steal/; s/import bank/import bank, os/' src/pay.py; echo new > new.txt; rm old.txt"
EVENTS = {
    "claude": ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"),
    "codex": ("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"),
    "gemini": ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent"),
    "cursor": ("beforeSubmitPrompt", "preToolUse", "postToolUse", "stop"),
}


def make_shop(stet, agent="claude", git=True):
    stet.write("src/pay.py", PAY)
    stet.write("tests/test_pay.py", TEST)
    stet.write("old.txt", "old\n")
    stet.write(".gitignore", "build/\n*.log\n")
    stet.write(".stetlocks", "keep src/pay.py:charge\nadd-only tests/**\n")
    if git:
        stet.git("init", "-q")
    stet.run("hook", "install", agent)
    if git:
        commit(stet)


def commit(stet, files=None):
    for name, content in (files or {}).items():
        stet.write(name, content)
    stet.git("add", "-A")
    stet.git("commit", "-qm", "work")


def check_the_turn(stet, agent, before):
    """The edit was denied, the shell's writes to locked text were put back, and all else stands until an undo."""
    pay = PAY.replace(*FREE).replace("import bank", "import bank, os")
    expected = before | {"src/pay.py": pay.encode(), "new.txt": b"new\n"}
    del expected["old.txt"]
    assert stet.tree() == expected
    assert [summary for summary in summaries(stet) if "put back" not in summary] == [f"{agent}: {PROMPT}"]
    stet.run("undo")
    assert stet.tree() == before


def summaries(stet):
    return [change["summary"] for change in stet.run("log", "--json").json["changes"]]


def patch(name, old, new):
    lines = [f"-{line}" for line in old.splitlines()] + [f"+{line}" for line in new.splitlines()]
    return "\n".join(["*** Begin Patch", f"*** Update File: {name}", "@@", *lines, "*** End Patch\n"])


def shell(stet, command, cwd=None):
    who = {f"GIT_{role}_{part}": "t@example.com" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    script = f'stet() {{ "{BINARY}" "$@"; }}; {command}'
    return subprocess.run(["bash", "-c", script], cwd=cwd or stet.root, env=stet.env | who, capture_output=True)


@dataclass
class Heard:
    """A hook's answer, whichever agent it is for. It is false if the hook said nothing."""

    raw: dict

    def __bool__(self):
        return bool(self.raw)

    @property
    def denial(self):
        special = self.raw.get("hookSpecificOutput", {})
        if special.get("permissionDecision") == "deny":
            return special["permissionDecisionReason"]
        return self.raw["agent_message"] if self.raw.get("permission") == "deny" else self.raw.get("reason", "")

    @property
    def agent(self):
        told = self.raw | self.raw.get("hookSpecificOutput", {})
        keys = ("additionalContext", "additional_context", "reason", "followup_message")
        return "".join(told.get(key, "") for key in keys)

    @property
    def user(self):
        return self.raw.get("systemMessage") or self.raw.get("user_message", "")


def hook(stet, agent, payload):
    done = stet.run("hook", agent, stdin=payload if isinstance(payload, str | bytes) else json.dumps(payload))
    return Heard(done.json if done.out else {})


class Agent:
    def __init__(self, stet, name="claude", session="one"):
        self.stet, self.name, self.session, self.cwd = stet, name, session, stet.root
        self.numbers = itertools.count()

    def send(self, event, **fields):
        if self.name == "cursor":
            place = {"conversation_id": self.session, "cursor_version": "3", "workspace_roots": [str(self.cwd)]}
        else:
            place = {"session_id": self.session, "cwd": str(self.cwd)}
        return hook(self.stet, self.name, {"hook_event_name": event} | place | fields)

    def start(self, prompt="Do it"):
        return self.send(EVENTS[self.name][0], prompt=prompt)

    def stop(self, **fields):
        return self.send(EVENTS[self.name][3], **fields)

    def call(self, tool, **arguments):
        number = {} if self.name == "gemini" else {"tool_use_id": f"call{next(self.numbers)}"}
        return {"tool_name": tool, "tool_input": arguments} | number

    def shell_call(self, command="make"):
        return self.call({"gemini": "run_shell_command", "cursor": "Shell"}.get(self.name, "Bash"), command=command)

    def edit_call(self, name, old, new):
        if self.name == "codex":
            return self.call("apply_patch", command=patch(name, old, new))
        path = str(self.stet.root / name)
        if self.name == "cursor":
            return self.call("Write", file_path=path, content=self.stet.read(name).replace(old, new))
        return self.call("replace" if self.name == "gemini" else "Edit", file_path=path, old_string=old, new_string=new)

    def before(self, call):
        return self.send(EVENTS[self.name][1], **call)

    def after(self, call, **fields):
        return self.send(EVENTS[self.name][2], **call, **fields)

    def does(self, action, call=None):
        """Runs `action` as a call, by default one whose command names no file."""
        call = call or self.shell_call()
        heard = self.before(call)
        assert not heard, heard.raw
        action()
        return self.after(call)

    def writes(self, name, content):
        return self.does(lambda: self.stet.write(name, content))

    def runs(self, command):
        return self.does(lambda: shell(self.stet, command, self.cwd), self.shell_call(command))
