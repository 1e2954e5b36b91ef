"""The prompt of `stet edit`, and going on from an earlier request."""

import pexpect
import pytest
from support.editing import edit, swap, triage
from support.scripted_model import Fault, Reply

STEPS = "def first():\n    return 1\n\n\ndef second():\n    return 2\n"
UP = "\x1b[A"
CTRL_C, CTRL_D = "\x03", "\x04"


def returns(old, new):
    return swap(f"    return {old}\n", f"    return {new}\n", "steps.py")


@pytest.fixture(autouse=True)
def workspace(stet, model):
    stet.configure(model.config())
    stet.write("steps.py", STEPS)
    model.on("small", triage("MODIFY"))


def converse(stet, *steps, flags=("--no-marks",), env=None):
    terminal = stet.terminal("edit", "steps.py", *flags, env=env)
    for prompt, keys in (*steps, ("> ", CTRL_D)):
        terminal.expect_exact(prompt)
        terminal.send(keys() if callable(keys) else keys)
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == 0


def test_a_proposal_is_questioned_and_refined_and_then_written_as_one(stet, model):
    model.on("main", returns(1, 10), "It is rounder.", returns(10, 11) + returns(2, 22))

    def still_unwritten():
        assert stet.read("steps.py") == STEPS
        return "/write\r"

    converse(
        stet,
        ("stet> ", "make it ten\r"),
        ("proposal> ", "why ten?\r"),
        ("It is rounder.", ""),
        ("proposal> ", "use eleven, and double the other\r"),
        ("proposal> ", still_unwritten),
        ("Wrote 2 changes", ""),
    )
    assert stet.read("steps.py") == STEPS.replace("1", "11").replace("2", "22")
    assert "make it ten" in model.requests_to("main")[2].text
    stet.run("undo")
    assert stet.read("steps.py") == STEPS


def test_each_change_is_accepted_or_declined(stet, model):
    model.on("main", returns(1, 10) + returns(2, 20))
    converse(stet, ("stet> ", "tenfold\r"), ("proposal> ", "\r"), ("(1/2)", "n"), ("(2/2)", "y"))
    assert stet.read("steps.py") == STEPS.replace("2", "20")


def test_a_follow_up_cannot_open_what_is_kept(stet, model):
    model.on("main", returns(1, 10), returns(10, 11) + returns(2, 20))
    steps = ("stet> ", "ten\r"), ("proposal> ", "both\r"), ("Held back", ""), ("proposal> ", "/write\r"), ("Wrote", "")
    converse(stet, *steps, flags=("--no-marks", "--keep", "second"))
    assert stet.read("steps.py") == STEPS.replace("1", "11")


def test_typing_in_the_file_while_a_proposal_waits_is_kept(stet, model):
    model.on("main", returns(1, 10), returns(10, 11))

    def type_meanwhile():
        stet.write("steps.py", "import os\n\n\n" + STEPS)
        return "eleven\r"

    converse(stet, ("stet> ", "ten\r"), ("proposal> ", type_meanwhile), ("proposal> ", "/write\r"), ("Wrote", ""))
    assert stet.read("steps.py") == "import os\n\n\n" + STEPS.replace("1", "11")


def test_a_failure_ends_neither_the_conversation_nor_the_proposal(stet, model):
    model.on("main", returns(1, 10), Fault(401))
    converse(
        stet, ("stet> ", "ten\r"), ("proposal> ", "more\r"), ("error", ""), ("proposal> ", "/nope\r"), ("/help", "")
    )
    assert stet.read("steps.py") == STEPS
    stet.run("apply", "--last")
    assert stet.read("steps.py") == STEPS.replace("1", "10")


def test_a_dropped_proposal_is_gone(stet, model):
    model.on("main", returns(1, 10))
    converse(stet, ("stet> ", "ten\r"), ("proposal> ", "/drop\r"), ("Dropped", ""))
    stet.run("apply", "--last", code=2)


def test_lines_are_edited_pasted_and_recalled_in_a_later_conversation(stet, model):
    model.on("main", "So.")
    pasted = "\x1b[200~why\rdoes café fail?\x1b[201~"
    converse(stet, ("stet> ", f"junk{CTRL_C}{pasted}\r"), ("So.", ""))
    converse(stet, ("stet> ", UP + "\r"), ("So.", ""))
    asked = [request.text for request in model.requests_to("main")]
    assert ["why\ndoes café fail?" in text and "junk" not in text for text in asked] == [True, True]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_change_is_opened_in_the_editor(stet, model, ending):
    stet.write("steps.py", STEPS.replace("\n", ending))
    model.on("main", returns(1, 10))
    editor = """sh -c 'grep -q "return 10" "$0" && printf "    return 12" > "$0"'"""
    steps = ("stet> ", "ten\r"), ("proposal> ", "\r"), ("[e]dit", "e"), ("12", ""), ("[e]dit", "y")
    converse(stet, *steps, env={"EDITOR": editor})
    assert stet.read("steps.py") == STEPS.replace("1", "12").replace("\n", ending)


def test_an_editor_that_fails_or_breaks_the_syntax_writes_nothing(stet, model):
    model.on("main", returns(1, 10))
    start = ("stet> ", "ten\r"), ("proposal> ", "\r"), ("[e]dit", "e")
    converse(stet, *start, ("is as it was", ""), ("[e]dit", "n"), env={"EDITOR": "false"})
    converse(stet, *start, ("warning", ""), ("[e]dit", "y"), env={"EDITOR": "sed -i s/10/\\(/"})
    assert stet.read("steps.py") == STEPS


def test_without_a_terminal_a_missing_request_is_an_error(stet):
    assert "no request" in stet.run("edit", "steps.py", code=2).err


def test_continue_tries_a_failed_request_again_under_its_fence(stet, model):
    model.on("main", Fault(401), returns(1, 10) + returns(2, 20))
    edit(stet, "steps.py", "make them tenfold", "--no-marks", "--keep", "second", code=4)
    stet.run("edit", "--continue", "--yes", "--no-marks", code=3)
    assert stet.read("steps.py") == STEPS.replace("1", "10")


def test_continue_after_a_failure_knows_the_request_and_its_files(stet, model):
    model.on("main", Fault(401), returns(1, 10))
    edit(stet, "steps.py", "make it tenfold", code=4)
    stet.run("edit", "--continue", "--yes", "-m", "try once more")
    assert "make it tenfold" in model.requests_to("main")[-1].text
    assert stet.read("steps.py") == STEPS.replace("1", "10")


def test_continue_goes_on_from_failing_tests_and_never_drops_them(stet, model):
    model.on("main", returns(1, 10), "NO CHANGE: I see no cause.", returns(10, 11))
    check = "grep -q 11 steps.py || { echo wanted eleven; exit 1; }"
    edit(stet, "steps.py", "change the first", "--test", check, code=3)
    assert "--test" in stet.run("edit", "--continue", "--yes", code=2).err
    stet.run("edit", "--continue", "--yes", "--test", check)
    assert "wanted eleven" in model.requests_to("main")[-1].text


def test_undo_at_the_prompt_reaches_only_its_own_writes(stet, model):
    model.on("main", returns(1, 10), returns(2, 20))
    edit(stet, "steps.py", "change the first")
    steps = ("stet> ", "second\r"), ("proposal> ", "/write\r"), ("stet> ", "/undo\r"), ("Undid", "")
    converse(stet, *steps, ("stet> ", "/undo\r"), ("no write left", ""))
    assert stet.read("steps.py") == STEPS.replace("1", "10")


def test_an_enter_typed_ahead_does_not_start_on_the_changes(stet, model):
    model.on("main", Reply(returns(1, 10), delay=0.3), "It is rounder.")
    converse(stet, ("stet> ", "ten\r\r"), ("proposal> ", "why ten?\r"), ("It is rounder.", ""))
    assert stet.read("steps.py") == STEPS


def test_claude_md_stands_in_for_agents_md(stet, model):
    model.on("main", returns(1, 10), returns(10, 11))
    stet.write("CLAUDE.md", "Prefer round numbers.\n")
    edit(stet, "steps.py", "change it")
    stet.write("AGENTS.md", "Prefer primes.\n")
    edit(stet, "steps.py", "change it")
    first, second = (request.text for request in model.requests_to("main"))
    assert "round numbers" in first and "primes" in second and "round numbers" not in second


def test_a_streamed_answer_shows_no_mask(stet, model):
    stet.write("steps.py", 'KEY = "ghp_' + "a1B2" * 9 + '"\n')
    model.on("main", Reply("The key here is STET_SECRET_1_MASKED, and it ends with STET_SECRET_1_MASKED"))
    done = stet.run("edit", "steps.py", "--no-marks", "-m", "what is the key?")
    assert "STET_" not in done.out and done.out.count("ghp_") == 2
