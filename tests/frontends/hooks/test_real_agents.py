"""Each real program plays one scripted turn. `make test-agents` installs them, and runs this without a network."""

import itertools
import json
import os
import re
import socket
import subprocess
from pathlib import Path

import pytest
from support import model_wire
from support.agents import DENIED, FAILING, FREE, PAYLOADS, PROMPT, SHELL, check_the_turn, make_shop, patch
from support.scripted_model import KEY, Reply, call

pytestmark = pytest.mark.agents
PACKAGES = Path("/mnt/node_modules")
SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
HIDDEN = "/tmp /root /home /etc/claude-code /etc/codex /etc/gemini-cli"


def claude(stet, model):
    pay = str(stet.root / "src/pay.py")
    edits = [call("Edit", file_path=pay, old_string=old, new_string=new) for old, new in (DENIED, FREE)]
    shells = [call("Bash", command=command) for command in (FAILING, SHELL)]
    env = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    program = next(PACKAGES.glob("@anthropic-ai/claude-code-linux-*/claude"))
    command = [program, "-p", PROMPT, "--permission-mode", "default", "--allowedTools", "Bash,Edit,Read"]
    return (
        [*command, "--output-format", "stream-json", "--verbose"],
        env,
        [call("Read", file_path=pay), *edits, *shells],
    )


def codex(stet, model):
    config = f"""
        model = "gpt-5.5"
        model_provider = "scripted"
        model_providers.scripted = {{ name = "scripted", base_url = "{model.url}/v1", env_key = "SCRIPTED_KEY" }}
        projects."{stet.root}".trust_level = "trusted"
    """
    (stet.home / ".codex/config.toml").write_text(config)
    edits = [Reply(calls=[("apply_patch", patch("src/pay.py", *pair))]) for pair in (DENIED, FREE)]
    shells = [call("exec_command", cmd=command) for command in (FAILING, SHELL)]
    # A person trusts a hook in its /hooks screen. This flag is its way for a script.
    command = ["node", PACKAGES / "@openai/codex/bin/codex.js", "exec", "--dangerously-bypass-hook-trust"]
    return [*command, "--sandbox", "workspace-write", PROMPT], {"SCRIPTED_KEY": KEY}, [*edits, *shells]


def gemini(stet, model):
    path = stet.home / SETTINGS["gemini"]
    path.write_text(
        json.dumps(json.loads(path.read_text()) | {"security": {"auth": {"selectedType": "gemini-api-key"}}})
    )
    arguments = {"file_path": "src/pay.py", "instruction": PROMPT}
    edits = [call("replace", old_string=old, new_string=new, **arguments) for old, new in (DENIED, FREE)]
    shells = [call("run_shell_command", command=command) for command in (FAILING, SHELL)]
    env = {"GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    command = ["node", PACKAGES / "@google/gemini-cli/bundle/gemini.js", "--yolo", "--model", "gemini-2.5-flash"]
    return [*command, "--prompt", PROMPT], env, [*edits, *shells]


@pytest.fixture(autouse=True)
def as_the_agents_need(monkeypatch):
    """Ids that never repeat, and for Codex each item as an event, and a patch as a call of free text."""
    numbers = itertools.count()
    writers = dict(model_wire.WRITERS)

    def anthropic(reply, used):
        whole, events = writers["anthropic"](reply, used)
        number = next(numbers)
        return whole, [re.sub(r'"(toolu|msg)_', rf'"\1_{number}_', event) for event in events]

    def responses(reply, used):
        whole, _ = writers["openai-responses"](reply, used)
        whole["id"] = f"resp_{next(numbers)}"
        whole["usage"]["total_tokens"] = sum(used)
        for item in whole["output"]:
            item["call_id"] = whole["id"].replace("resp", "call")
            if item.get("name") == "apply_patch":
                item |= {"type": "custom_tool_call", "input": item.pop("arguments")}
        events = [{"type": "response.output_item.done", "item": item} for item in whole["output"]]
        return whole, model_wire.named_events([*events, {"type": "response.completed", "response": whole}])

    monkeypatch.setitem(model_wire.WRITERS, "anthropic", anthropic)
    monkeypatch.setitem(model_wire.WRITERS, "openai-responses", responses)
    monkeypatch.setattr(model_wire, "read_tools", lambda body: body.get("tools", []))


def record_payloads(stet, agent):
    """By a second hook, on the same events, in the user's settings."""
    log = stet.home / "payloads"
    events = json.loads(stet.read(SETTINGS[agent]))["hooks"]
    group = {"hooks": [{"type": "command", "command": f"(cat; echo) >> {log}"}]}
    (stet.home / SETTINGS[agent]).parent.mkdir()
    (stet.home / SETTINGS[agent]).write_text(json.dumps({"hooks": {event: [group] for event in events}}))
    return log


def set_up_shop(stet, agent):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this through scripts/test-agents"
    stet.env["PATH"] = "/mnt/bin:/usr/bin:/bin"
    make_shop(stet, agent)
    return record_payloads(stet, agent)


def play(stet, model, command, env, calls):
    model.reply("Fine.")
    model.on(lambda request: request.tools, *calls, "Done.")
    hide = f'for folder in {HIDDEN}; do [ ! -d $folder ] || mount -t tmpfs tmpfs $folder; done; exec "$@"'
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-ec", hide, "-", *command],
        cwd=stet.root,
        env=stet.env | env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    print(done.stdout)
    assert done.returncode == 0


def test_codex_skips_a_hook_that_is_not_trusted(stet, model):
    set_up_shop(stet, "codex")
    command, env, calls = codex(stet, model)
    command.remove("--dangerously-bypass-hook-trust")
    play(stet, model, command, env, calls[:1])
    assert DENIED[0] not in stet.read("src/pay.py")


@pytest.mark.parametrize("set_up", [claude, codex, gemini])
def test_a_real_agent_is_held_to_the_locks_and_its_turn_is_undone(stet, model, set_up):
    agent = set_up.__name__
    log = set_up_shop(stet, agent)
    before = stet.tree()
    play(stet, model, *set_up(stet, model))
    told = json.dumps([request.body for request in model.requests if request.tools][-1])
    assert "Stet denied this edit" in told and "charge is locked by .stetlocks:1" in told
    assert told.count("Stet put back locked text") >= 2
    check_the_turn(stet, agent, before)
    if os.environ.get("STET_REWRITE"):
        lines = [line for line in log.read_text().splitlines() if line]
        scrubbed = "\n".join(lines).replace(str(stet.root), "/project").replace(str(stet.home), "/home/user")
        (PAYLOADS / f"{agent}.jsonl").write_text(re.sub(r"-mnt-scratch-[\w-]+", "-project", scrubbed) + "\n")
