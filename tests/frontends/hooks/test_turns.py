"""A turn in `stet log`, and its undo."""

import json
import os
import shutil
import subprocess
import time

import pytest
from support.agents import (
    AGENTS,
    FREE,
    PAY,
    PAYLOADS,
    Agent,
    check_the_turn,
    commit,
    hook,
    make_shop,
    shell,
    summaries,
)
from support.stet import BINARY

LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.fixture
def agent(stet):
    make_shop(stet)
    commit(stet, {"a.txt": LINES, "b.txt": LINES, "c.txt": LINES})
    return Agent(stet)


@pytest.mark.parametrize("name", AGENTS)
def test_the_payloads_of_a_real_turn(stet, name):
    """Cursor's follow its documented form. The others were recorded by `make test-agents`."""
    make_shop(stet, name)
    before, denials, put_back = stet.tree(), 0, 0
    for line in (PAYLOADS / f"{name}.jsonl").read_text().replace('"/project', f'"{stet.root}').splitlines():
        payload, heard = json.loads(line), hook(stet, name, line)
        denials, put_back = denials + bool(heard.denial), put_back + ("put back" in heard.agent)
        if payload["hook_event_name"].lower() not in ("pretooluse", "beforetool") or heard.denial:
            continue
        assert not heard
        if "2 * cents" in line:
            stet.write("src/pay.py", PAY.replace(*FREE))
        else:
            shell(stet, payload["tool_input"].get("command", ""))
    assert (denials, put_back) == (1, 2)
    check_the_turn(stet, name, before)


def test_one_undo_restores_files_of_every_kind_and_git_is_not_written(stet, agent):
    commit(stet, {"logo.png": b"\x89PNG\0\1", "run.sh": "exit\n", "sub/deep/x": "x\n", 'o"d\nd ü': "odd\n"})
    (stet.root / "run.sh").chmod(0o755)
    (stet.root / "link").symlink_to("a.txt")
    stet.write("a.txt", "not committed\n")
    stet.write("untracked.bin", b"\0\1")
    before = stet.tree()
    git_files = {path: path.stat().st_ctime_ns for path in (stet.root / ".git").rglob("*")}
    agent.start("Tidy up\n\n  the tree, with token ghp_" + "a1B2" * 9)
    agent.runs(
        "rm run.sh untracked.bin link o*ü; mv sub moved; printf '\\0' >> logo.png; echo more | tee -a a.txt b.txt"
    )
    agent.runs("mkdir -p new/empty build; ln -s b.txt new/link; echo x > build/out; echo x > x.log")
    agent.runs("echo x > new/empty/file")
    assert not agent.stop()
    after = stet.tree()
    assert summaries(stet) == ["claude: Tidy up the tree, with token [secret]"]
    assert "+more" in (shown := stet.run("show").out) and "(binary, 2 bytes" in shown and "x.log" not in shown
    stet.run("undo")
    assert stet.tree() == before | {"build/out": b"x\n", "x.log": b"x\n"}
    assert os.access(stet.root / "run.sh", os.X_OK) and os.readlink(stet.root / "link") == "a.txt"
    assert not (stet.root / "new").exists() and not (stet.root / "moved").exists()
    stet.run("redo")
    assert stet.tree() == after and (stet.root / "new/link").is_symlink()
    assert git_files == {path: path.stat().st_ctime_ns for path in (stet.root / ".git").rglob("*")}


def test_permissions_go_back_too(stet, agent):
    def modes():
        return {name: (stet.root / name).stat().st_mode for name in stet.tree()}

    before = modes()
    agent.start()
    agent.runs("chmod +x a.txt; echo new | tee b.txt new.txt; chmod 444 b.txt new.txt")
    agent.stop()
    after = modes()
    stet.run("undo")
    assert modes() == before
    stet.run("redo")
    assert modes() == after


def test_a_formatter_that_runs_after_an_edit_is_part_of_it_and_a_persons_change_there_is_not(stet, agent):
    agent.start()
    for name in ("a.txt", "b.txt"):
        call = agent.edit_call(name, "line 3", "x=1")
        agent.does(lambda name=name: stet.write(name, LINES.replace("line 3", "x=1")), call)
        stet.write(name, LINES.replace("line 3", "y = 1"))
        if name == "a.txt":
            agent.send("PostToolBatch", tool_calls=[call])
    assert "leave out what the agent wrote in b.txt" in agent.stop().user
    stet.run("undo")
    assert stet.read("a.txt") == LINES and "y = 1" in stet.read("b.txt")


def test_a_clean_file_is_not_copied_and_a_converted_one_comes_back_exactly(stet, agent):
    stet.git("config", "filter.strip.clean", "grep -v output")
    commit(stet, {".gitattributes": "*.crlf text\n*.nb filter=strip\n", "a.crlf": "a\r\nb\n", "a.nb": "a\noutput\n"})
    commit(stet, {"clean.txt": "only git has this\n"})
    before = stet.tree()
    agent.start()
    assert not any(b"only git has" in path.read_bytes() for path in stet.state.rglob("*") if path.is_file())
    agent.runs("git ls-files -z 'a.*' 'cl*' | xargs -0 sed -i 1d")
    agent.stop()
    stet.run("undo")
    assert stet.tree() == before


def test_what_a_person_does_between_calls_is_left_out(stet, agent):
    agent.start()
    agent.runs("sed -i 's/line 1$/agent/' a.txt; rm old.txt")
    for name in ("a.txt", "b.txt"):
        stet.write(name, stet.read(name).replace("line 9\n", "person\n"))
    stet.write("mine.txt", "mine\n")
    (stet.root / "c.txt").unlink()
    agent.runs("sed -i 's/line 18/agent/' a.txt; echo agent >> mine.txt; echo new > new.txt")
    agent.stop()
    assert stet.run("log", "--json").json["changes"][0]["files"] == ["a.txt", "mine.txt", "new.txt", "old.txt"]
    stet.run("undo")
    assert stet.read("a.txt") == stet.read("b.txt") == LINES.replace("line 9\n", "person\n")
    assert stet.read("mine.txt") == "mine\n" and "c.txt" not in stet.tree()


def test_a_command_that_names_a_folder_keeps_what_was_typed_in_it(stet, agent):
    commit(stet, {"notes/a.txt": "old\n"})
    agent.start()
    stet.write("notes/a.txt", "mine\n")
    agent.runs("rm -r notes")
    agent.stop()
    stet.run("undo")
    assert stet.read("notes/a.txt") == "mine\n"


def test_files_that_are_no_longer_ignored_are_not_the_agents(stet, agent):
    stet.write("my.log", "mine\n")
    stet.write("build/mine", "mine\n")
    before = stet.tree()
    agent.start()
    agent.runs("rm .gitignore; echo new > build/new")
    agent.stop()
    stet.run("undo")
    assert stet.tree() == before


def test_each_undo_goes_back_a_turn_and_brings_no_breach_back(stet, agent):
    trees = []
    for number in range(3):
        trees.append(stet.tree())
        agent.start(f"turn {number}")
        agent.runs(f"echo {number} >> a.txt; sed -i s/take/steal/ src/pay.py")
        agent.stop()
    agent.start("only a question")
    agent.runs("cat a.txt; touch b.txt")
    agent.stop()
    for tree in reversed(trees):
        stet.run("undo")
        assert stet.tree() == tree


def test_a_turn_that_goes_on_after_its_end_is_still_one_entry(stet, agent):
    before = stet.tree()
    agent.start()
    for name in ("a.txt", "b.txt"):
        agent.writes(name, "new\n")
        agent.stop()
    assert summaries(stet) == ["claude: Do it"]
    stet.run("undo")
    assert stet.tree() == before


@pytest.mark.parametrize("sequel", ["UserPromptSubmit", "SessionEnd", None])
def test_an_interrupted_turn_can_be_undone(stet, agent, sequel):
    before = stet.tree()
    agent.start()
    agent.writes("a.txt", "new\n")
    agent.send(sequel) if sequel else time.sleep(2.1)
    stet.run("undo")
    assert stet.tree() == before
    agent.start()
    assert summaries(stet) == ["claude: Do it"]


def test_a_turn_is_undone_hunk_by_hunk(stet, agent):
    agent.start()
    agent.runs(r"sed -i 's/line 1$/one/; s/line 18/two/' a.txt; printf '\0' > new.bin")
    agent.stop()
    terminal = stet.terminal("undo", "--patch")
    for key in "yn":
        terminal.expect(r"\[y")
        terminal.send(key)
    terminal.read()
    assert stet.read("a.txt") == LINES.replace("line 18", "two")


def test_a_submodule_is_part_of_the_turn_and_the_state_folder_is_not(stet, agent):
    shell(stet, "git init -q lib && echo old > lib/x && git -C lib add x && git -C lib commit -m x && git add lib")
    stet.env["STET_HOME"] = str(stet.root / "state")
    agent.start()
    agent.cwd = stet.root / "lib"
    agent.runs("echo new | tee x y")
    agent.stop()
    assert [change["files"] for change in stet.run("log", "--json").json["changes"]] == [["lib/x", "lib/y"]]


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_hook_around_a_call_starts_no_process_and_looks_at_no_free_file(stet, agent):
    agent.start()
    agent.runs("true")
    payload = {"hook_event_name": "PostToolUse", "session_id": "one"} | agent.shell_call()
    options = {"input": json.dumps(payload), "cwd": stet.root, "env": stet.env | {"ASAN_OPTIONS": "detect_leaks=0"}}
    trace = subprocess.run(["strace", "-f", BINARY, "hook", "claude"], capture_output=True, text=True, **options).stderr
    assert "test_pay.py" in trace and "b.txt" not in trace and trace.count("execve(") == 1
