"""Which files `stet edit` opens, what its models look up, and that it says what it has left."""

import re

import pexpect
import pytest
from support.editing import block, edit_with, pairs, swap, triage
from support.scripted_model import Fault, Reply, call

CHECK = "export function isReady(job: Job) {\n\treturn job.size > 0\n}\n"
USER = 'import {{\n\tisReady,\n\tother\n}} from "./check"\n\nfunction step{0}(job) {{\n\treturn isReady(job)\n}}\n'
PARSER = "def split(args):\n    return args[1:]\n\n\ndef join(args):\n    return ' '.join(args)\n"
FIX = swap("    return args[1:]\n", "    return args[0:]\n", "src/tool/parser.py")


@pytest.fixture(autouse=True)
def workspace(stet, model):
    stet.configure(model.config())
    stet.write("src/tool/parser.py", PARSER)
    stet.write("src/tool/main.py", "from .parser import split\n\n\ndef main(argv):\n    return split(argv)\n")
    stet.write("SOURCES.txt", "src/tool/parser.py\nsrc/tool/main.py\n")
    stet.write("CHANGES.md", "# Changes\n\n- Fix an off-by-one in the parser.\n")
    model.on("small", triage("MODIFY"))


def write_users(stet):
    stet.write("lib/check.ts", CHECK)
    for number in range(7):
        stet.write(f"lib/step{number}.ts", USER.format(number))


def files_shown(request):
    return re.findall(r'<file name="(.*?)"', request.text)


def renaming(*skipped):
    def reply(request):
        names = [name for name in files_shown(request) if name not in skipped]
        every = {"old_string": "isReady", "new_string": "canRun", "replace_all": True}
        return Reply(calls=[("edit_file", {"file_path": name} | every) for name in names])

    return reply


def holding(stet, word):
    return sorted(name for name, text in stet.tree().items() if word.encode() in text)


@pytest.mark.parametrize("planner", [triage("MODIFY"), triage("MODIFY", block(1, file="lib/check.ts")), Fault(500)])
def test_a_rename_reaches_every_use(stet, model, planner):
    write_users(stet)
    model.on("small", planner)
    model.on("main", renaming())
    result = edit_with(stet, "rename isReady to canRun")
    assert (holding(stet, "isReady"), len(holding(stet, "canRun"))) == ([], 8)
    assert result["usedFallback"] == isinstance(planner, Fault)


def test_a_rename_needs_no_model(stet):
    write_users(stet)
    edit_with(stet, "rename isReady to canRun", "--provider", "builtin")
    assert holding(stet, "isReady") == []


def test_a_class_is_renamed_on_its_own_line(stet, model):
    methods = "".join(f"    def step_{number}(self):\n        return {number}\n\n" for number in range(30))
    stet.write("jobs.py", f"class JobList:\n{methods}\nEMPTY = JobList()\n")
    model.on("main", call("edit_file", file_path="jobs.py", old_string="JobList", new_string="Jobs", replace_all=True))
    edit_with(stet, "Please rename the class `JobList` to `Jobs`.")
    assert holding(stet, "JobList") == []


@pytest.mark.parametrize(
    ("request_", "arguments"),
    [("rename isReady to canRun", []), ("rename isReady to canRun", ["lib/check.ts"]), ("call it canRun", ["lib"])],
    ids=["the model skips one", "one file is named", "other words"],
)
def test_uses_that_a_rename_leaves_are_listed(stet, model, request_, arguments):
    write_users(stet)
    model.on("main", renaming("lib/step3.ts"))
    done = stet.run("edit", *arguments, "-m", request_, "--yes", code=3)
    assert "isReady is still used" in done.err and "lib/step3.ts:7  return isReady(job)" in done.err


def test_a_namesake_that_the_model_saw_is_only_named(stet, model):
    write_users(stet)
    stet.write("lib/door.ts", "export class Door {\n\tisReady() {\n\t\treturn true\n\t}\n}\n")
    model.on("main", renaming("lib/door.ts"))
    assert "lib/door.ts:2" in stet.run("edit", "-m", "rename isReady to canRun", "--yes").err


def test_a_constant_that_becomes_a_parameter_leaves_nothing(stet, model):
    before = "MAX_SIZE = 3\n\n\ndef fits(n):\n    return n < MAX_SIZE\n\n\ndef spare(n):\n    return MAX_SIZE - n\n"
    stet.write("a.py", before)
    model.on("small", triage("MODIFY", block(1, "DELETE"), block(4), block(8)))
    model.on("main", swap(before, before.removeprefix("MAX_SIZE = 3\n\n\n").replace("(n)", "(n, MAX_SIZE)")))
    edit_with(stet, "pass the limit in", "a.py")


def test_callers_of_a_deleted_function_are_listed(stet, model):
    stet.write("other.py", "def words(text):\n    return text.split()\n")
    model.on("small", triage("DELETE", block(1, "DELETE")))
    model.on("main", swap("def split(args):\n    return args[1:]\n\n\n", ""))
    [left] = edit_with(stet, "delete split", "src/tool/parser.py", code=3)["unfinished"]
    assert "src/tool/main.py:5" in left and "other.py" not in left


@pytest.mark.parametrize(
    "request_",
    [
        "fix the off-by-one in src/tool/parser.py",
        "fix the off-by-one in @src/tool/parser.py.",
        "fix the off-by-one (`parser.py:2`)",
        "fix the off-by-one in src\\tool\\parser.py",
        'Traceback:\n  File "/usr/lib/python3.11/runpy/main.py", line 9\n'
        '  File "/srv/venv/site-packages/tool/parser.py", line 2, in split\nIndexError',
    ],
)
@pytest.mark.parametrize("flags", [[], ["--no-marks"]])
def test_a_path_in_the_request_is_the_file(stet, model, request_, flags):
    model.on("small", triage("MODIFY", block(1, file="src/tool/parser.py")))
    model.on("main", FIX)
    edit_with(stet, request_, *flags)
    assert all(files_shown(request) == ["src/tool/parser.py"] for request in model.requests)
    assert "args[0:]" in stet.read("src/tool/parser.py")


@pytest.mark.parametrize("name", ["docs/usage.md", "usage.md"])
def test_a_new_path_in_the_request_is_created(stet, model, name):
    model.on("small", triage("NEW"))
    model.on("main", f"{name}\n```\n# Usage\n```\n")
    edit_with(stet, f"create {name} about the parser, for Node.js users")
    assert (stet.read(name), files_shown(model.requests[-1])) == ("# Usage\n", [name])


def test_a_mistyped_path_in_the_request_is_an_error(stet, model):
    assert "parser.py" in edit_with(stet, "fix the off-by-one in src/tool/parsr.py", code=2)["error"]["hint"]


def test_neither_request_nor_planner_opens_what_search_leaves_out(stet, model):
    stet.write(".env", "PASSWORD=hunter2hunter2\n")
    (stet.root.parent / "outside.py").write_text("OUTSIDE = 1\n")
    model.on("small", triage("MODIFY", block("all", file=".env"), block("all", file="../outside.py")))
    model.on("main", FIX)
    edit_with(stet, "fix src/tool/parser.py as @.env and ../outside.py say")
    assert not any(re.search("hunter2|OUTSIDE", request.text) for request in model.requests)


@pytest.mark.parametrize("argument", ["src", "src/", "src/**/*.py"])
def test_a_folder_or_a_glob_bounds_the_edit(stet, model, argument):
    model.on("small", triage("MODIFY", block("all", file="src/tool/*.py")))
    model.on("main", FIX + swap("# Changes\n", "# News\n", "CHANGES.md"))
    result = edit_with(stet, "fix the off-by-one", argument, code=3)
    assert [mark["file"] for mark in result["marks"]] == ["src/tool/main.py", "src/tool/parser.py"]
    assert (holding(stet, "args[0:]"), holding(stet, "News")) == (["src/tool/parser.py"], [])


def test_a_whole_folder_is_open_whatever_the_planner_marks(stet, model):
    model.on("small", triage("MODIFY", block(1, file="src/tool/parser.py")))
    model.on("main", "NO CHANGE: It is all correct.")
    assert len(edit_with(stet, "proofread these files", "src")["marks"]) == 2


def test_a_literal_change_reaches_each_file_that_has_the_text_or_lists_it(stet, model):
    for number in range(15):
        stet.write(f"notes/{number}.md", "It runs on port 80.\n")
    model.on("small", triage("MODIFY", block(1, file="notes/0.md")))
    model.on("main", pairs(("notes/0.md", "80", "443")))
    assert "on 14 lines" in edit_with(stet, 'change "port 80" to "port 443"', code=3)["unfinished"][0]
    edit_with(stet, 'change "port 80" to "port 443"', "--provider", "builtin")
    assert len(holding(stet, "port 443")) == 15


@pytest.mark.parametrize("searches", [False, True])
@pytest.mark.parametrize("arguments", [[], ["."]])
def test_a_request_on_many_files_is_not_done_by_a_guess(stet, model, searches, arguments):
    write_users(stet)
    stet.write("long.py", "size = 1\n" * 2000)
    marks = triage("MODIFY", block(1, file="src/tool/parser.py"))
    model.on("small", *[call("search", query="slice")] * searches, marks)
    model.on("main", FIX)
    result = edit_with(stet, "start args at zero everywhere", *arguments, code=0 if searches else 3)
    assert ["other files" in gap for gap in result["unfinished"]] == [True] * (not searches)


def test_new_files_lie_in_the_current_folder_and_one_that_is_not_made_is_named(stet, model):
    stet.git("init")
    model.on("small", triage("NEW"))
    model.on("main", pairs(("src/a.py", "", "A = 1\n")))
    done = stet.run("edit", "-m", "create a.py and src/tool/b.py", "--yes", cwd=stet.root / "src", code=3)
    assert stet.read("src/a.py") == "A = 1\n" and "src/tool/b.py was not created" in done.err


def test_another_projects_path_is_only_spoken_of(stet, model):
    model.on("small", triage("MODIFY", block(1, file="src/tool/parser.py")))
    model.on("main", FIX)
    edit_with(stet, "fix split, to work as in numpy/core/fromnumeric.py")


def test_a_glob_that_fits_nothing_is_an_error(stet):
    assert "holds no file" in edit_with(stet, "add a header", "src/*.go", code=2)["error"]["message"]


def test_the_planner_looks_up_what_must_change(stet, model):
    marks = [
        block(2, file="src/tool/parser.py"),
        block(5, file="src/tool/main.py"),
        block("all", "ADD", file="NOTES.md"),
    ]
    model.on("small", call("references", name="split"), triage("MODIFY", *marks))
    changes = [
        ("src/tool/parser.py", "split(args):", "split(args, skip):"),
        ("src/tool/main.py", "split(argv)", "split(argv, 1)"),
        ("NOTES.md", "", "Callers choose.\n"),
    ]
    model.on("main", call("read", path="CHANGES.md"), pairs(*changes))
    done = stet.run("edit", "-m", "let callers of @src/tool/parser.py choose how many to skip", "--yes", "--json")
    assert all(new in stet.read(name) for name, _, new in changes)
    assert "return split(argv)" in model.requests_to("small")[1].texts("tool")[0]
    assert [label.split(":")[0] for label in done.json["lookedAt"]] == ["references split", "read CHANGES.md"]
    assert "the small model looked up: references split" in done.err


def test_reading_a_file_does_not_open_it_and_a_repair_keeps_what_was_read(stet, model):
    stray = swap("# Changes\n", "# News\n", "CHANGES.md")
    model.on("small", triage("MODIFY", block(1)))
    model.on("main", call("read", path="SOURCES.txt"), swap("no such line\n", ""), FIX + stray)
    edit_with(stet, "repair split", "src/tool/parser.py", code=3)
    assert holding(stet, "News") == []
    assert "src/tool/main.py" in model.requests[-1].texts("tool")[0]


@pytest.mark.parametrize(
    ("reply", "code", "shown"),
    [
        ("There is nothing to change: it already skips one.", 0, "it already skips one"),
        ("NO CHANGE: It is right. Why would it not be?", 0, "It is right."),
        ("I need to see src/tool/main.py first.", 3, "I need to see src/tool/main.py"),
        ("**QUESTION:** How many to skip", 3, "How many to skip"),
    ],
)
def test_words_in_place_of_an_edit_are_shown_and_not_sent_back(stet, model, reply, code, shown):
    before = stet.tree()
    model.on("main", reply)
    done = stet.run("edit", "src/tool/parser.py", "-m", "fix the off-by-one", "--yes", code=code)
    assert shown in done.out + done.err
    assert (len(model.requests_to("main")), stet.tree()) == (1, before)


def test_what_the_model_admits_to_leave_is_unfinished(stet, model):
    model.on("main", Reply("UNFINISHED: the tests", calls=pairs(("src/tool/parser.py", "[1:]", "[0:]")).calls))
    result = edit_with(stet, "fix it and test it", "src/tool/parser.py", code=3)
    assert result["unfinished"] == ["the model says: the tests"]


def test_a_terminal_corrects_the_list(stet, model):
    model.on("small", triage("MODIFY", block(3, file="CHANGES.md")), triage("MODIFY", block(1)))
    model.on("main", FIX)
    terminal = stet.terminal("edit", "-m", "fix the off-by-one")
    for prompt, keys in [
        ("CHANGES.md", ""),
        ("Edit these files?", "c"),
        ("replace the list", "-nonsense\n"),
        ("Edit these files?", "c"),
        ("replace the list", "-CHANGES.md; +src/tool/parser.py\n"),
        ("this request: src/tool/parser.py", ""),
        ("Edit these files?", "y"),
        ("[d]rop", "y"),
        ("Write this change?", "y"),
    ]:
        terminal.expect_exact(prompt)
        terminal.send(keys)
    terminal.expect(pexpect.EOF)
    assert holding(stet, "args[0:]") == files_shown(model.requests[-1]) == ["src/tool/parser.py"]
