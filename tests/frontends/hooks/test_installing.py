"""`stet hook install`, `uninstall`, and what `stet doctor` says of them."""

import json
from pathlib import Path

import pytest
from support.stet import BINARY

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}
THEIRS = {"model": "é", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], "Own": []}}


def hook_checks(stet):
    checks = stet.run("doctor", "--json").json["checks"]
    return [(check["warning"], check["message"] + check["hint"]) for check in checks if check["name"] == "hook"]


@pytest.mark.parametrize("agent", FILES)
@pytest.mark.parametrize("scope", [[], ["--user"]])
def test_it_can_be_run_twice_and_leaves_nothing_behind(stet, agent, scope):
    stet.env["PATH"] = f"{Path(BINARY).parent}:{stet.env['PATH']}"
    path = (stet.home if scope else stet.root) / FILES[agent]
    assert stet.run("hook", "install", agent, *scope, "--json").json["changed"]
    text = path.read_text()
    assert f'"command": "stet hook {agent}"' in text and text == json.dumps(json.loads(text), indent=2) + "\n"
    assert "already" in stet.run("hook", "install", agent, *scope).out and path.read_text() == text
    assert [warning for warning, _ in hook_checks(stet)] == [False]
    stet.run("hook", "uninstall", agent, *scope)
    assert not path.parent.exists()
    assert "is not in" in stet.run("hook", "uninstall", agent, *scope).out


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(THEIRS),
        json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n",
        "\ufeff" + json.dumps(THEIRS, indent="\t").replace("\n", "\r\n"),
        '{\n  // Mine.\n  "url": "http://a/*b", /* and */\n  "model": "x" // Last.\n}\n',
    ],
)
def test_what_is_there_keeps_its_bytes(stet, text):
    stet.write(FILES["claude"], text)
    stet.run("hook", "install", "claude")
    assert [warning for warning, _ in hook_checks(stet)] == [False]
    if "say done" in text:
        settings = json.loads(stet.read(FILES["claude"]).removeprefix("\ufeff"))
        assert settings["hooks"]["Stop"][0] == THEIRS["hooks"]["Stop"][0] and len(settings["hooks"]["Stop"]) == 2
    stet.run("hook", "uninstall", "claude")
    assert stet.read(FILES["claude"]) == text


def test_an_older_entry_is_replaced_and_its_neighbour_stays(stet):
    commands = [{"type": "command", "command": command} for command in ("/gone/stet hook claude", "say done")]
    stet.write(FILES["claude"], json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": commands}]}}))
    assert "/gone/stet, which is not found" in hook_checks(stet)[0][1]
    stet.run("hook", "install", "claude")
    assert "/gone" not in stet.read(FILES["claude"])
    stet.run("hook", "uninstall", "claude")
    assert json.loads(stet.read(FILES["claude"])) == {"hooks": {"UserPromptSubmit": [{"hooks": commands[1:]}]}}


@pytest.mark.parametrize("text", ["{", "[]", '{"a": 1,}', '{"hooks": []}', '{"hooks": {"Stop": {}}}'])
def test_settings_that_cannot_be_read_are_left_alone(stet, text):
    stet.write(FILES["claude"], text)
    assert FILES["claude"] in stet.run("hook", "install", "claude", code=2).err
    assert stet.read(FILES["claude"]) == text


def test_doctor_names_what_keeps_a_hook_from_running(stet):
    assert "stet hook install" in hook_checks(stet)[0][1]
    stet.run("hook", "install", "claude")
    assert "until it is trusted" in stet.run("hook", "install", "codex").err
    stet.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    claude, codex = hook_checks(stet)
    assert claude[0] and "settings.local.json turns" in claude[1] and "until it is trusted" in codex[1]


def test_an_unknown_agent_is_a_usage_error(stet):
    assert "claude, codex, gemini or cursor" in stet.run("hook", "install", "aider", code=2).err
