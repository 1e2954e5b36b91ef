"""`stet lsp` under headless Neovim."""

import json
import re
import subprocess
import time
from pathlib import Path

import pytest
from support.reviews import is_check, verdict
from support.scripted_model import call
from support.stet import BINARY, PROJECT, TIMEOUT_S

CODE = "def one():\n    return '😀', 1\n\n\n# MODIFY THIS: return three\ndef two():\n    return 2\n"
EDIT = "<<<<<<< SEARCH\n    return 2\n=======\n    return 3\n>>>>>>> REPLACE\n"


def neovim(stet, name, script):
    result = stet.home / "result.json"
    env = stet.env | {"STET": BINARY, "SCRIPT": script, "RESULT": str(result), "SIGNALS": str(stet.home)}
    driver = Path(__file__).with_name("editor.lua")
    command = ["nvim", "--headless", "-u", "NONE", "-i", "NONE", "-n", name, "-c", f"luafile {driver}"]
    subprocess.run(command, cwd=stet.root, env=env, timeout=TIMEOUT_S, check=True, stdin=subprocess.DEVNULL)
    outcome = json.loads(result.read_text())
    assert outcome["ok"], outcome["result"]
    return outcome.get("result")


# Neovim 0.7 gets the function that came in 0.8, and every version loses the one that is deprecated.
AS_IN_A_NEW_NEOVIM = """
local start_client = vim.lsp.start_client
vim.lsp.start = vim.lsp.start or function(config) vim.lsp.buf_attach_client(0, start_client(config)) end
vim.lsp.start_client = nil
"""


def test_the_manuals_set_up_works(stet):
    snippet = re.search(r"```lua\n(.*?)```", (PROJECT / "docs/integrations.md").read_text(), re.DOTALL)[1]
    (stet.home / "init.lua").write_text(AS_IN_A_NEW_NEOVIM + snippet)
    (stet.home / "stet").symlink_to(BINARY)
    stet.write("a.md", "We came in order to see.\n")
    wait = "lua vim.cmd(vim.wait(30000, function() return #vim.diagnostic.get(0) == 1 end) and 'qa!' or 'cq')"
    command = ["nvim", "--headless", "-u", stet.home / "init.lua", "-i", "NONE", "-n", "a.md", "-c", wait]
    env = stet.env | {"PATH": f"{stet.home}:{stet.env['PATH']}"}
    done = subprocess.run(command, cwd=stet.root, env=env, timeout=TIMEOUT_S, input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def slowly(stet, reply):
    def answer(_):
        (stet.home / "asked").touch()
        deadline = time.monotonic() + TIMEOUT_S
        while not (stet.home / "go").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        return reply

    return answer


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_annotations_sit_on_their_words_and_follow_typing(stet, ending):
    stet.write("my draft é.md", "# Title\n\n😀 We came in order to see.\n".replace("\n", ending))
    script = """
        shows('in order to')
        vim.api.nvim_buf_set_lines(0, 1, 1, true, {'', '🎉 It lay on the the bank.'})
        type_at(4, 0, '👍 ')
        shows('the the|in order to')
        vim.cmd('%s/the the/the/')
        shows('in order to')
        cursor_on('order')
        return {hover = hover(), actions = actions()}"""
    seen = neovim(stet, "my draft é.md", script)
    assert seen["hover"]["contents"]["value"].startswith("**Make every word work**\n\n“in order to”")
    assert [action["command"]["command"] for action in seen["actions"]] == ["stet.gadfly.dismiss", "stet.gadfly.mute"]
    assert not any("edit" in action for action in seen["actions"])


def test_dismissing_and_muting_last(stet):
    stet.write("notes.txt", "We came in order to see the the river. Staff utilize it.\n")
    script = """
        shows('in order to|the the|utilize')
        cursor_on('order'); act('Dismiss'); shows('the the|utilize')
        cursor_on('utilize'); act('Mute'); shows('the the')"""
    neovim(stet, "notes.txt", script)
    assert [flag["ruleId"] for flag in stet.run("gadfly", "notes.txt", "--json").json["annotations"]] == [
        "doubled-word"
    ]


def test_the_builtin_critic_keeps_up_while_the_model_is_slow(stet, model):
    stet.configure(model.config())
    model.reply(slowly(stet, call("counterpoint_annotate", quote="pools stop crime", ruleId="thin-sample")))
    stet.write("draft.md", "It seems that pools stop crime.\n")
    script = """
        wait_until_model_is_asked()
        type_at(0, 0, '😀 Basically, ')
        shows('Basically')
        let_model_answer()
        shows('Basically|pools stop crime')"""
    neovim(stet, "draft.md", script)
    assert model.requests[0].abandoned or len(model.requests) > 1


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_directive_is_carried_out_around_what_was_typed_meanwhile(stet, model, ending):
    stet.configure(model.config())
    model.reply(slowly(stet, EDIT))
    stet.write("code.py", CODE.replace("\n", ending))
    script = """
        cursor_on('MODIFY')
        local answer = start_action('Carry out MODIFY THIS')
        wait_until_model_is_asked()
        vim.api.nvim_buf_set_lines(0, 0, 0, true, {'import os  # 🎉', ''})
        hover()
        let_model_answer()
        assert(not finish(answer).error, vim.inspect(answer.error))
        vim.cmd('write! saved.py')"""
    neovim(stet, "code.py", script)
    expected = "import os  # 🎉\n\n" + CODE.replace("# MODIFY THIS: return three\n", "").replace("return 2", "return 3")
    assert stet.read("saved.py") == expected.replace("\n", ending)
    assert stet.read("code.py") == CODE.replace("\n", ending)


def test_typing_in_the_directives_block_is_never_overwritten(stet, model):
    stet.configure(model.config())
    model.reply(slowly(stet, EDIT))
    stet.write("code.py", CODE)
    script = """
        cursor_on('MODIFY')
        local answer = start_action('Carry out')
        wait_until_model_is_asked()
        vim.cmd('%s/return 2/return 7/')
        hover()
        let_model_answer()
        finish(answer)
        vim.cmd('write')"""
    neovim(stet, "code.py", script)
    assert stet.read("code.py") == CODE.replace("return 2", "return 7")


def test_findings_follow_the_text_and_can_be_judged_and_fixed(stet, model):
    stet.configure(model.config())
    stet.git("init")
    code = "def area(width, height):\n    return '😀', width + height\n\n\ndef name():\n    return eval(input())\n"
    stet.write("code.py", code)
    finding = {"file": "code.py", "severity": "high", "suggestion": "See to it."}
    findings = [
        finding
        | {"quote": "width + height", "category": "bug", "description": "Adds.", "replacement": "width * height"},
        finding | {"quote": "eval(input())", "category": "security", "description": "Runs any input."},
    ]
    model.reply({"summary": "Two faults.", "findings": findings})
    model.on(is_check, verdict("confirmed", ("code.py", "def area(width, height):")))
    stet.run("review")
    script = """
        shows('width + height|eval(input())')
        vim.api.nvim_buf_set_lines(0, 0, 0, true, {'import os', ''})
        cursor_on('eval'); act('Accept'); act('Reject'); shows('width + height')
        cursor_on('width +')
        local card = hover().contents.value
        act('Apply fix'); shows('')
        vim.cmd('write')
        return card"""
    card = neovim(stet, "code.py", script)
    assert "Adds." in card and "Confirmed by scripted" in card and "def area" in card
    assert stet.read("code.py") == "import os\n\n" + code.replace("+", "*")
