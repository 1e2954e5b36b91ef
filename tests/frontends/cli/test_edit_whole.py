"""Requests about all of a text: the model sees all of it, in parts if need be, or Stet says that it did not."""

import re

import pytest
from support.editing import block, edit_with, mark, pairs, swap, tool, tools, triage
from support.scripted_model import Fault, Reply, call

SMALL_BUDGET = {"edit": {"maxContextTokens": 2000}}


def manual(sections):
    def section(number):
        lines = "".join(f"Step {number}.{line} is done with teh usual care and then checked.\n" for line in range(6))
        return f"## Chapter {number}\n\n{lines}\n"

    return ("# Manual\n\nRead this first.\n\n" + "".join(map(section, range(sections)))).rstrip() + "\n"


def text_shown(request):
    return "".join(re.findall(r"(?s)<(?:file|excerpt) .*?>\n(.*?)</(?:file|excerpt)>", request.texts("user")[0]))


def translate(request):
    return call("write_file", file_path="README.md", content=in_german(text_shown(request)))


def in_german(text):
    return text.replace("Step", "Schritt").replace("Chapter", "Kapitel").replace("Manual", "Handbuch")


def proofread(request):
    lines = re.findall(r".* teh .*", text_shown(request))
    return pairs(*(("README.md", line, line.replace("teh", "the")) for line in lines)) if lines else "NO CHANGE: fine"


@pytest.fixture(autouse=True)
def workspace(stet, model):
    stet.configure(model.config())
    model.on("small", triage("MODIFY", block(5)))


@pytest.mark.parametrize("planner", [triage("MODIFY", block("all")), triage("MODIFY", block(5)), Fault(500)])
def test_a_page_is_translated_whole(stet, model, planner):
    stet.write("README.md", manual(20))
    model.on("small", planner)
    model.on("main", translate)
    edit_with(stet, "Translate this page into German", "README.md")
    assert (stet.read("README.md"), len(model.requests_to("main"))) == (in_german(manual(20)), 1)


def test_the_whole_readme_is_found_and_proofread(stet, model):
    stet.write("README.md", manual(90))
    stet.write("notes.md", "Proofread the whole of it.\n")
    model.on("main", proofread)
    edit_with(stet, "Proofread the whole readme")
    assert stet.read("README.md") == manual(90).replace("teh", "the")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("flags", [[], ["--no-marks"]])
def test_a_long_text_is_worked_through_into_one_change(stet, model, ending, flags):
    stet.configure(model.config() | SMALL_BUDGET)
    text = manual(50).replace("\n", ending)
    stet.write("README.md", text)
    model.on("main", translate)
    edit_with(stet, "Translate this page into German", "README.md", *flags)
    assert stet.read("README.md") == in_german(text)
    parts = list(map(text_shown, model.requests_to("main")))
    assert len(parts) > 3 and all(part.startswith("#") for part in parts)
    stet.run("undo")
    assert stet.read("README.md") == text


def test_a_part_changes_neither_another_part_nor_what_is_kept(stet, model):
    stet.configure(model.config() | SMALL_BUDGET)
    stet.write("README.md", manual(50))
    model.on("main", proofread)
    model.on(lambda request: "Step 49.0" in request.text and request.model == "main", swap("# Manual\n", "# Gone\n"))
    edit_with(stet, "Proofread", "README.md", "--keep", "Chapter 2", code=3)
    after = stet.read("README.md")
    assert "# Manual" in after and "Step 2.0 is done with teh" in after and "Step 3.0 is done with the" in after


@pytest.mark.parametrize("failure", [Fault(500), "QUESTION: Which dialect?", swap("no such line\n", "")])
def test_a_part_that_fails_is_named(stet, model, failure):
    stet.configure(model.config() | SMALL_BUDGET)
    stet.write("README.md", manual(50))
    model.on("main", lambda request: failure if "Step 49.0" in request.text else proofread(request))
    [gap] = edit_with(stet, "Proofread", "README.md", code=3)["unfinished"]
    first, last = map(int, re.match(r"README\.md:(\d+)-(\d+): ", gap).groups())
    lines = stet.read("README.md").splitlines()
    assert last == len(lines) and "teh" in lines[-1] and "teh" not in "".join(lines[: first - 1])


@pytest.mark.parametrize("request_", ["Proofread", "fix the typos"])
def test_proofreading_loses_no_paragraph(stet, model, request_):
    stet.write("README.md", manual(20))
    paragraph = re.search(r"(?s)Step 7\.0.*?\n\n", manual(20))[0]
    model.on(
        "main",
        pairs(("README.md", paragraph, ""), ("README.md", "Step 9.5 is done with teh", "Step 9.5 is done with the")),
    )
    edit_with(stet, request_, "README.md", code=3)
    assert paragraph in stet.read("README.md") and "9.5 is done with the" in stet.read("README.md")


def test_a_reply_that_is_cut_off_is_asked_for_in_parts(stet, model):
    stet.write("README.md", manual(30))
    model.on("main", Reply("Schritt", stop="truncated"), translate)
    edit_with(stet, "Translate this page into German", "README.md")
    assert stet.read("README.md") == in_german(manual(30))


def test_long_code_is_worked_through(stet, model):
    stet.configure(model.config() | SMALL_BUDGET)
    text = "import os\n" + "".join(f"\n\ndef step_{number}():\n    print({number})\n" for number in range(300))
    stet.write("steps.py", text)

    def log(request):
        calls = [("steps.py", f"print({n})", f"log({n})") for n in re.findall(r"print\((\d+)\)", request.text)]
        return pairs(("steps.py", "import os\n", "import os\nfrom logs import log\n"), *calls)

    model.on("main", log)
    edit_with(stet, "log in place of printing", "steps.py", "--no-marks")
    assert stet.read("steps.py") == text.replace("print", "log").replace("os\n", "os\nfrom logs import log\n")


@pytest.mark.parametrize(
    ("request_", "marks", "said"),
    [
        ("mend every slip", [block(5)], "lines of README.md, and the request is about many places"),
        ("mend the slips", [block(5), mark("MODIFY", "There is no such text.")], "1 mark that fit no place"),
        ("change teh to their", [block(5)], '"teh" was not marked on 294 lines'),
    ],
)
def test_text_that_the_request_covers_and_the_model_never_saw_is_named(stet, model, request_, marks, said):
    stet.configure(model.config() | SMALL_BUDGET)
    stet.write("README.md", manual(50))
    model.on("small", triage("MODIFY", *marks))
    model.on("main", proofread)
    assert said in edit_with(stet, request_, "README.md", code=3)["unfinished"][0]


def test_a_question_on_part_of_a_text_says_so(stet, model):
    stet.configure(model.config() | SMALL_BUDGET)
    stet.write("README.md", manual(50))
    model.on("small", triage("QUESTION"))
    model.on("main", "With care.")
    assert re.search(r"shown \d+ of 453 lines", stet.run("edit", "README.md", "-m", "how is step 7 done?").err)


def test_the_titles_number_opens_only_the_introduction(stet, model):
    stet.write("README.md", manual(2))
    model.on("small", triage("MODIFY", block(1)))
    renamed = tool("rename", "# Manual", new_header="# Guide")
    model.on("main", tools(renamed, tool("delete", "## Chapter 1")))
    edit_with(stet, "call it a guide", "README.md", code=3)
    assert stet.read("README.md") == manual(2).replace("Manual", "Guide")
    assert "[1] # Manual\n\n[3] Read this first.\n" in model.requests[0].text
