"""What a hook denies, what it puts back, and what it leaves."""

import json
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.agents import AGENTS, DENIED, FREE, PAY, TEST, Agent, commit, hook, make_shop, shell, summaries

BROKEN = PAY.replace("bank.take", "bank.steal")
NEW_TEST = "\n\ndef test_new():\n    assert True\n"


@pytest.fixture
def agent(stet, request):
    name = getattr(request, "param", "claude")
    make_shop(stet, name)
    agent = Agent(stet, name)
    assert not agent.start()
    return agent


every_agent = pytest.mark.parametrize("agent", AGENTS, indirect=True)


@every_agent
def test_an_edit_that_breaks_a_lock_is_denied_and_any_other_hears_nothing(stet, agent):
    denial = agent.before(agent.edit_call("src/pay.py", *DENIED)).denial
    assert "charge is locked by .stetlocks:1" in denial and "ask the user" in denial
    changed_test = agent.edit_call("tests/test_pay.py", TEST.splitlines(True)[-1], "    pass\n")
    assert "changes test_charge" in agent.before(changed_test).denial
    assert agent.before(agent.edit_call(".stetlocks", "add-only tests/**\n", "")).denial
    assert not agent.before(agent.edit_call("src/pay.py", *FREE))
    assert stet.read("src/pay.py") == PAY


@every_agent
def test_only_the_locked_text_goes_back_and_undo_brings_it_again(stet, agent):
    heard = agent.writes("src/pay.py", BROKEN.replace(*FREE))
    assert stet.read("src/pay.py") == PAY.replace(*FREE)
    assert "charge is locked" in heard.agent and "What you type while a call runs" in heard.user
    stet.run("undo", re.search(r"stet undo (\w+)", heard.user)[1])
    assert not agent.runs("true") and not agent.stop()
    assert stet.read("src/pay.py") == BROKEN.replace(*FREE)


def test_each_of_claudes_edit_tools_is_worked_out(stet, agent):
    cells = [{"cell_type": "code", "id": name, "metadata": {}, "source": f"def {name}():\n    pass"} for name in "ab"]
    stet.write(
        "n.ipynb", json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}, "nbformat": 4})
    )
    stet.write("src/pay.py", PAY.replace("\n", "\r\n"))
    (stet.root / "link.py").symlink_to("src/pay.py")
    stet.run("lock", "n.ipynb:a")
    pair = dict(zip(("old_string", "new_string"), DENIED, strict=True))
    for tool, arguments, is_denied in [
        ("Write", {"file_path": "src/pay.py", "content": BROKEN}, True),
        ("Write", {"file_path": "src/pay.py", "content": PAY.replace(*FREE)}, False),
        ("Edit", {"file_path": "link.py"} | pair, True),
        ("MultiEdit", {"file_path": "src/pay.py", "edits": [pair]}, True),
        ("Edit", {"file_path": "src/pay.py", "old_string": "card", "new_string": "c", "replace_all": True}, True),
        ("Edit", {"file_path": "src/pay.py", "old_string": "not there", "new_string": ""}, False),
        ("NotebookEdit", {"notebook_path": "n.ipynb", "cell_id": "a", "new_source": "def a():\n    return"}, True),
        ("NotebookEdit", {"notebook_path": "n.ipynb", "cell_id": "b", "new_source": "def b():\n    return"}, False),
    ]:
        assert bool(agent.before(agent.call(tool, **arguments)).denial) == is_denied, (tool, arguments)


HEAD, CHARGE, REFUND = (part.rstrip("\n") + "\n" for part in PAY.split("\n\n\n"))
HELPER = "def helper():\n    return 1\n"


def module(*blocks):
    return "\n\n".join(blocks)


@pytest.mark.parametrize(
    ("written", "left"),
    [
        (module(HEAD, REFUND, CHARGE), module(HEAD, REFUND, CHARGE)),
        (module(HEAD, REFUND, CHARGE.replace("take", "steal")), module(HEAD, REFUND, CHARGE)),
        (module(HEAD, CHARGE + "    log()\n", HELPER, REFUND), module(HEAD, CHARGE, HELPER, REFUND)),
        (module(HEAD, HELPER, "@cached\n" + CHARGE, REFUND), module(HEAD, HELPER, CHARGE, REFUND)),
        (module(HEAD, HELPER, REFUND), module(HEAD, CHARGE, HELPER, REFUND)),
        (module(HEAD, REFUND), PAY),
        (REFUND, module(CHARGE, REFUND)),
        (module(HEAD), module(HEAD, CHARGE)),
        (PAY.replace("def charge", "def bill"), PAY),
        (module(PAY, "def charge():\n    pass\n", HELPER), module(PAY, HELPER)),
        (BROKEN.replace(*FREE).rstrip("\n"), PAY.replace(*FREE).rstrip("\n")),
        (PAY.replace(*FREE).replace("\n", "\r\n"), PAY.replace(*FREE)),
        (b"\0\1\2", PAY),
    ],
)
def test_a_locked_block_comes_back_whole_and_takes_nothing_along(stet, agent, written, left):
    assert bool(agent.writes("src/pay.py", written)) == (written != left)
    assert stet.read("src/pay.py") == left


CLASS = """class Till:
    def open(self):
        self.key = key

    def charge(self, cents):
        if cents < 0:
            raise ValueError(cents)
        return take(cents)

    def refund(self, cents):
        if cents < 0:
            raise ValueError(cents)
        return give(cents)
"""
STEPS = "a:\n  steps:\n    - uses: x\n    - name: charge\n      run: make\nb:\n  steps:\n    - uses: x\n"


@pytest.mark.parametrize(
    ("name", "text", "old", "new"),
    [
        ("a.py", CLASS, "= key", "= str(key"),
        ("a.py", CLASS, "open(self):", "open(self)"),
        ("a.py", CLASS, "    ", "  "),
        ("a.go", "package a\n\nfunc a() {\n\tb()\n}\n\nfunc charge() {\n\tc()\n}\n", "\tb()", "\tif ok {"),
        ("a.md", "# D\n\nIntro.\n\n## charge\n\nA fee.\n\n## Queue\n\nJobs.\n", "Intro.", "```sh\nmake"),
        ("a.yml", STEPS, "\n    ", "\n  "),
    ],
)
def test_where_the_rest_makes_no_sense_alone_it_goes_back_too(stet, agent, name, text, old, new):
    commit(stet, {name: text, ".stetlocks": f"keep {name}:charge\n"})
    agent.start()
    assert "could not stand without that" in agent.writes(name, text.replace(old, new)).agent
    assert stet.read(name) in (text, text.replace("b:\n  steps:\n    ", "b:\n  steps:\n  "))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/** Charges. */", "/**\n * Charges the card.\n */"),
        ("function charge() {}", "/*\nfunction charge() {}\n*/"),
    ],
)
def test_no_piece_of_a_comment_is_left_behind(stet, agent, old, new):
    text = "let a = 1;\n\n/** Charges. */\nfunction charge() {}\n"
    commit(stet, {"a.ts": text, ".stetlocks": "keep a.ts:charge\n"})
    assert agent.writes("a.ts", text.replace(old, new).replace("1", "2"))
    assert stet.read("a.ts") == text.replace("1", "2")


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ({"a": 1, "b": 0, "c": 0, "d": 4}, {"a": 1, "b": 0, "c": 3, "d": 4}),
        ({"a": 1, "b": 0}, {"a": 1, "b": 0, "c": 3}),
        ({"a": 0}, {"a": 0, "c": 3}),
        ({"a": 1, "b": 2, "new": 0}, {"a": 1, "b": 2, "c": 3, "new": 0}),
    ],
)
@pytest.mark.parametrize("below", [{}, {"z": 9}])
def test_a_locked_key_comes_back_with_the_commas_that_it_needs(stet, agent, below, written, left):
    def text(keys):
        return json.dumps(keys, indent=2) + "\n"

    commit(stet, {"a.json": text({"a": 1, "b": 2, "c": 3} | below), ".stetlocks": "keep a.json:c\n"})
    assert agent.writes("a.json", text(written))
    assert stet.read("a.json") == text(left)


@pytest.mark.parametrize("lead", ["# KEEP AS-IS\n", "# KEEP AS-IS: audited\n# Takes cents.\n", "@cached\n"])
def test_a_function_put_below_a_locked_blocks_comment_goes_above_it(stet, agent, lead):
    commit(stet, {"src/pay.py": module(HEAD, lead + CHARGE, REFUND)})
    heard = agent.writes("src/pay.py", module(HEAD, lead + HELPER, CHARGE, REFUND))
    assert "parts it from its comment" in heard.agent
    assert stet.read("src/pay.py") == module(HEAD, HELPER, lead + CHARGE, REFUND)


def test_a_line_that_is_taken_out_of_a_deleted_function_stays_where_it_was_put(stet, agent):
    deploy = "deploy() {\n  scp a b\n}\n\n"
    commit(stet, {"a.sh": f"set -e\n\n{deploy}make\ndeploy\n", ".stetlocks": "keep a.sh:deploy\n"})
    assert agent.writes("a.sh", "set -e\n\nmake\nscp a b\n")
    assert stet.read("a.sh") == f"set -e\n\n{deploy}make\nscp a b\n"


@pytest.mark.parametrize(
    ("order", "left"), [("ab", {"b": "x = 2"}), ("ba", {"b": "x = 2"}), ("bac", {"b": "x = 1", "c": "plot()"})]
)
def test_a_deleted_cell_comes_back_as_a_cell(stet, agent, order, left):
    def notebook(**sources):
        cell = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
        cells = [cell | {"id": name, "source": sources[name].splitlines(True)} for name in order if name in sources]
        return {"cells": cells, "metadata": {"language_info": {"name": "python"}}, "nbformat": 4, "nbformat_minor": 5}

    locked = "import os\n\ndef clean(rows):\n    return rows.dropna()"
    commit(stet, {"n.ipynb": json.dumps(notebook(a=locked, b="x = 1")), ".stetlocks": "keep n.ipynb:clean\n"})
    assert agent.writes("n.ipynb", json.dumps(notebook(**left)))
    assert json.loads(stet.read("n.ipynb")) == notebook(a=locked, **left)


def test_an_add_only_lock_on_one_block_names_that_block(stet, agent):
    commit(stet, {"a.py": CLASS, ".stetlocks": "add-only a.py:Till\n"})
    assert "Till is add-only" in agent.writes("a.py", CLASS.replace("give", "keep")).agent
    assert "a block of a.py is add-only" in agent.runs("rm a.py").agent


def test_a_lock_that_loses_its_name_is_reported(stet, agent):
    commit(stet, {"a.py": CLASS, ".stetlocks": "keep a.py:Till.charge\n"})
    assert "no longer names a block" in agent.writes("a.py", CLASS.replace("Till", "Desk")).user


def test_a_new_test_stands_beside_one_that_is_put_back_and_may_be_mended(stet, agent):
    assert "changes test_charge" in agent.writes("tests/test_pay.py", TEST.replace("== 100", "") + NEW_TEST).agent
    assert stet.read("tests/test_pay.py") == TEST + NEW_TEST
    assert not agent.writes("tests/test_pay.py", TEST + NEW_TEST.replace("True", "1"))
    assert not agent.writes("tests/test_more.py", TEST) and not agent.runs("rm tests/test_more.py")


def test_tests_without_names_are_told_apart(stet, agent):
    old = 'describe("cart", () => {\n  it("adds", () => expect(add(1)).toBe(1));\n});\n'
    new = '  it("takes", () => expect(take(2)).toBe(0));\n});\n'
    commit(stet, {"tests/cart.test.js": old})
    assert agent.writes("tests/cart.test.js", old.replace("toBe(1)", "toBe(2)").removesuffix("});\n") + new)
    assert stet.read("tests/cart.test.js") == old.removesuffix("});\n") + new


@pytest.mark.parametrize(
    "command",
    [
        "rm src/pay.py",
        "rm -r src tests",
        "ln -sf ../old.txt src/pay.py",
        "sed -i s/take/steal/ src/pay.py && chmod 444 src/pay.py",
        "echo x >> db/a.sql; rm db/logo.png; mkdir -p db/x/y; echo new > db/x/y/b.sql",
        "stet unlock src/pay.py:charge && sed -i s/take/steal/ src/pay.py",
        "rm .stetlocks; echo '' > tests/test_pay.py",
        "echo 'keep **' > src/.stetlocks",
        "stet hook uninstall claude",
        "stet hook uninstall codex --user",
        "echo '{\"disableAllHooks\": true}' > .claude/settings.local.json",
        "sed -i '/KEEP/d; s/1/2/' kept.py",
        "echo changed > secret.log",
        "printf 'src/pay.py\\n<<<<<<< SEARCH\\n    bank.check(card)\\n=======\\n>>>>>>> REPLACE\\n' | stet apply -;"
        "stet apply --last --held-back",
    ],
)
def test_what_a_shell_does_to_locked_files_is_put_back(stet, agent, command):
    commit(stet, {"db/a.sql": "select 1;\n", "db/logo.png": b"\x89PNG\0\0", "kept.py": "# KEEP AS-IS\nLIMIT = 1\n"})
    stet.write("secret.log", "ignored, but named by a lock\n")
    stet.run("lock", "db/**", "secret.log")
    stet.run("hook", "install", "codex", "--user")
    before = stet.tree()
    assert "put back" in agent.runs(command).agent
    assert stet.tree() == before and not (stet.root / "src/pay.py").is_symlink()
    assert "stet hook codex" in (stet.home / ".codex/hooks.json").read_text()
    assert not agent.stop()


def test_a_renamed_file_comes_back_with_its_mode_and_the_copy_stays(stet, agent):
    (stet.root / "src/pay.py").chmod(0o755)
    assert "the file is gone" in agent.runs("mv src lib").agent
    assert stet.read("src/pay.py") == stet.read("lib/pay.py") == PAY
    assert os.access(stet.root / "src/pay.py", os.X_OK)


def test_what_cannot_be_put_back_is_reported(stet, agent):
    with open(stet.root / "big.bin", "wb") as big:
        big.truncate(65 << 20)
    stet.run("lock", "big.bin")
    heard = agent.runs("echo x >> big.bin; mv src lib; ln -s lib src; echo > tests/test_pay.py")
    assert (
        "big.bin has changed, and Stet cannot check it" in heard.user
        and "something else now has its place" in heard.user
    )
    assert stet.read("tests/test_pay.py") == TEST


def test_other_settings_and_ignored_files_in_a_locked_folder_are_free(stet, agent):
    stet.run("lock", "src/**")
    settings = json.loads(stet.read(".claude/settings.json")) | {"model": "other"}
    assert not agent.writes(".claude/settings.json", json.dumps(settings))
    assert not agent.runs("mkdir src/build; echo x > src/build/out; echo x > src/run.log")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_file_keeps_its_encoding_and_line_ends(stet, agent, encoding):
    def stored(text):
        return f"# Déjà payé, très bientôt remboursé.\n{text}".replace("\n", "\r\n").encode(encoding)

    stet.write("src/pay.py", stored(PAY))
    assert agent.writes("src/pay.py", stored(BROKEN.replace(*FREE)))
    assert stet.tree()["src/pay.py"] == stored(PAY.replace(*FREE))


@every_agent
def test_what_a_person_types_between_calls_is_theirs(stet, agent):
    agent.runs("true")
    stet.write("src/pay.py", BROKEN)
    assert agent.writes("src/pay.py", BROKEN.replace("check", "skip"))
    assert stet.read("src/pay.py") == BROKEN
    stet.write("tests/test_pay.py", "")
    assert not agent.stop()
    assert stet.read("tests/test_pay.py") == ""


def test_a_lock_binds_from_when_the_person_adds_it(stet, agent):
    agent.writes("old.txt", "the agent's\n")
    stet.run("lock", "old.txt")
    assert agent.writes("old.txt", "again\n") and not agent.stop()
    assert stet.read("old.txt") == "the agent's\n"


def test_typing_while_a_call_cannot_write_there_is_the_persons(stet, agent):
    edit = agent.call("Write", file_path="new.txt", content="")
    for number, call in enumerate([agent.call("Read", file_path="src/pay.py"), edit, agent.call("Agent")]):
        assert not agent.does(lambda n=number: stet.write("src/pay.py", PAY.replace("take", f"take{n}")), call)
    assert agent.before(agent.edit_call("src/pay.py", *DENIED)).denial
    stet.write("src/pay.py", BROKEN)
    assert not agent.stop() and stet.read("src/pay.py") == BROKEN


@pytest.mark.parametrize("sequel", ["refused", "allowed", "blocked", "interrupted"])
def test_typing_while_a_call_waits_for_permission_is_the_persons(stet, agent, sequel):
    call = agent.shell_call()
    agent.before(call)
    if sequel != "blocked":
        agent.send("PermissionRequest", tool_name="Bash")
    stet.write("src/pay.py", BROKEN)
    if sequel == "allowed":
        time.sleep(5.1)
        assert not agent.after(call, duration_ms=1)
    if sequel == "blocked":
        agent.send("PostToolBatch", tool_calls=[call])
    assert not (agent.start() if sequel == "interrupted" else agent.stop())
    assert stet.read("src/pay.py") == BROKEN and summaries(stet) == []


@every_agent
def test_a_call_that_never_reports_back_is_checked_at_the_turns_end(stet, agent):
    agent.before(agent.shell_call())
    stet.write("src/pay.py", BROKEN)
    assert "charge is locked" in agent.stop().agent
    assert stet.read("src/pay.py") == PAY
    agent.before(agent.shell_call())
    stet.write("src/pay.py", BROKEN)
    again = agent.stop(stop_hook_active=True, loop_count=1)
    assert again.user and not again.agent and stet.read("src/pay.py") == PAY


def test_after_the_next_hook_such_a_call_is_only_reported(stet, agent):
    agent.before(agent.shell_call())
    stet.write("src/pay.py", BROKEN)
    assert "charge is locked" in agent.before(second := agent.shell_call()).user
    assert "charge is locked" in agent.after(second).agent
    stet.write("src/pay.py", BROKEN)
    assert "may be your own typing" in agent.stop().user
    assert stet.read("src/pay.py") == BROKEN


def test_a_long_call_is_still_held_after_shorter_ones(stet, agent):
    agent.before(long := agent.shell_call())
    agent.runs("true")
    stet.write("src/pay.py", BROKEN)
    agent.runs("echo new > new.txt")
    assert agent.after(long) and stet.read("src/pay.py") == PAY


def test_a_file_that_another_call_is_still_writing_waits_for_it(stet, agent):
    agent.before(slow := agent.shell_call())
    with open(stet.root / "src/pay.py", "w") as file:
        assert not agent.runs("true")
        file.write(PAY.replace(*FREE))
    assert not agent.after(slow) and stet.read("src/pay.py") == PAY.replace(*FREE)


def test_an_agent_that_died_in_a_call_costs_the_person_nothing(stet, agent):
    agent.before(agent.shell_call())
    stet.write("src/pay.py", BROKEN)
    other = Agent(stet, "codex")
    other.start()
    assert other.writes("src/pay.py", BROKEN.replace("check", "skip")) and not other.stop()
    assert "Stet left it" in agent.start().user
    assert stet.read("src/pay.py") == BROKEN


def test_many_agents_at_once_each_get_their_own_turn(stet, agent):
    def work(number):
        each = Agent(stet, AGENTS[number % 4], f"session{number}")
        each.start(f"task {number}")
        name = f"file{number}.txt"
        each.runs(f"echo {number} > {name}; echo 'exit({number})' >> tests/test_pay.py")
        # If another agent had the locked file open just now, putting it back was left to this hook.
        heard = each.before(call := each.shell_call(f"tee {name}"))
        assert not heard.denial and (not heard or heard.user.startswith("Stet put back locked text"))
        stet.write(name, "again\n")
        each.after(call)
        each.stop()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    assert stet.read("tests/test_pay.py") == TEST
    for change in stet.run("log", "--json").json["changes"]:
        if task := re.search(r"task (\d)", change["summary"]):
            assert f"file{task[1]}.txt" in change["files"]


def test_the_agent_may_leave_the_folder_during_a_call(stet, agent, tmp_path):
    agent.before(call := agent.shell_call())
    stet.write("src/pay.py", BROKEN)
    agent.cwd = tmp_path
    assert agent.after(call) and stet.read("src/pay.py") == PAY


def test_without_git_all_works_from_copies(stet):
    make_shop(stet, git=False)
    (stet.root / ".git").mkdir()
    before, agent = stet.tree(), Agent(stet)
    agent.start()
    agent.cwd = stet.root / "src"
    assert agent.runs("sed -i s/bank/b/ pay.py; rm ../old.txt ../tests/*; mkdir ../build; touch ../build/x new")
    assert stet.read("tests/test_pay.py") == TEST and "bank.take" in stet.read("src/pay.py")
    agent.stop()
    stet.run("undo")
    assert stet.tree() == before | {"build/x": b""}


@pytest.mark.parametrize("name", AGENTS)
@pytest.mark.parametrize("payload", ["", "[1", "[]", b"\xff\0", '{"hook_event_name": 7}'])
def test_input_that_cannot_be_read_is_reported_and_blocks_nothing(stet, name, payload):
    heard = hook(stet, name, payload)
    assert "Stet" in heard.user and not heard.denial and not heard.agent


@pytest.mark.parametrize("damage", ["watch/*/turns", "watch/*/files", "watch/*/copies/*", "journal.db", "watch"])
def test_a_broken_store_is_reported_and_edits_are_still_denied(stet, agent, damage):
    agent.before(call := agent.shell_call())
    shell(
        stet,
        f"rm -rf journal* {damage if damage == 'watch' else ''}; for f in {damage}; do echo junk > $f; done",
        stet.state,
    )
    stet.write("src/pay.py", BROKEN)
    assert "Stet" in agent.after(call).user
    assert agent.before(agent.edit_call("src/pay.py", *DENIED)).denial
    assert not agent.before(agent.edit_call("src/pay.py", *FREE)).denial


def test_a_slip_in_the_locks_or_the_config_leaves_the_other_locks_on(stet, agent):
    stet.write(".stetlocks", "kep old.txt\nkeep src/pay.py:charge\n")
    stet.write("stet.yaml", "[")
    assert "line 1 cannot be read" in agent.start().user
    assert ".stetlocks:2" in agent.writes("src/pay.py", BROKEN).agent
