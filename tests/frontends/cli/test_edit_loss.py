"""A fence that is too wide to protect a file, and a reply that wipes it."""

import pytest
from support.editing import edit, mark, swap, tool, tools, triage, whole
from support.stet import PROJECT

GUIDE = (PROJECT / "data" / "eval" / "guide.md").read_text()
TITLE_MARKED = triage("DELETE", mark("DELETE", "# Tidy"))
WIPE = tools(tool("delete", "Tidy"))
CLASS = "class Cache:\n" + "".join(f"    def get_{n}(self):\n        return self.items[{n}]\n" for n in range(6))


@pytest.fixture(autouse=True)
def workspace(stet, model):
    stet.configure(model.config())
    stet.write("guide.md", GUIDE)


@pytest.mark.parametrize("marks", [TITLE_MARKED, triage("MODIFY", mark("REWRITE", "")), "I cannot help."])
@pytest.mark.parametrize(
    "reply",
    [WIPE, tools(tool("replace", "Tidy", new_content="## Options\n\nNone.")), swap(GUIDE, "# Tidy\n")],
    ids=["delete", "replace", "pair"],
)
def test_an_edit_that_removes_most_of_a_file_is_held_back(stet, model, marks, reply):
    model.on("small", marks)
    model.on("main", reply)
    result = edit(stet, "guide.md", "remove the quiet option", code=3)
    assert "% of guide.md, which the request does not ask for" in result["heldBack"][0]["reason"]
    assert stet.read("guide.md") == GUIDE


def test_the_user_can_still_take_it(stet, model):
    model.on("small", TITLE_MARKED)
    model.on("main", WIPE)
    edit(stet, "guide.md", "remove all mentions of the tidy option", code=3)
    stet.run("apply", "--last", "--held-back")
    assert stet.read("guide.md") == ""


@pytest.mark.parametrize(
    "arguments", [["delete everything"], ["Remove the Tidy section"], ["empty guide.md"], ["away", "--only", "Tidy"]]
)
def test_a_plain_request_or_the_users_own_fence_lets_it_through(stet, model, arguments):
    model.on("small", TITLE_MARKED)
    model.on("main", WIPE)
    edit(stet, "guide.md", *arguments)
    assert stet.read("guide.md") == ""


def test_a_small_edit_or_a_translation_under_a_wide_mark_is_written(stet, model):
    model.on("small", TITLE_MARKED)
    for after in [GUIDE.replace("| `-q` | Quiet |\n", ""), GUIDE.upper()]:
        model.on("main", swap(stet.read("guide.md"), after))
        edit(stet, "guide.md", "do it")
        assert stet.read("guide.md") == after


def test_a_class_is_not_lost_for_one_method_but_may_move(stet, model):
    stet.write("a.py", "SIZE = 1\n" + CLASS)
    model.on("small", triage("DELETE", mark("DELETE", "class Cache:", file="a.py")))
    model.on("main", swap(CLASS, "", "a.py"))
    edit(stet, "a.py", "remove get_3 from Cache", code=3)
    model.on("main", swap(CLASS, "", "a.py") + whole(CLASS, "cache.py"))
    edit(stet, "a.py", "give Cache its own module", "cache.py")
    assert (stet.read("a.py"), stet.read("cache.py")) == ("SIZE = 1\n", CLASS)


def test_a_section_that_a_whole_text_skips_stays(stet, model):
    parts = [f"## Part {n}\n\n" + f"Filler {n} of a long text. " * 20 + "\n\n" for n in range(40)]
    text = "# Intro\n\nHello.\n\n" + "".join(parts) + "## End\n\nBye.\n"
    stet.write("long.md", text)
    after = text.replace("Hello.", "Hello, doc_tools.")
    model.on("main", "DESIGN_DOC_UPDATE:\n" + after.replace(parts[30], ""))
    edit(stet, "long.md", "extend hello in the intro", "--no-marks", code=3)
    assert stet.read("long.md") == after
