"""LaTeX, reStructuredText, AsciiDoc, Typst and Org from command to disk. Their details are in tests/core."""

import json
from dataclasses import dataclass

import pytest
from support.editing import edit, mark, tool, tools, triage
from support.replies import search_replace
from support.scripted_model import call


@dataclass
class Format:
    name: str
    heading: str
    comment: str
    example: str
    label: str
    reference: str
    left_open: str

    def head(self, title):
        return self.heading.format(title, "=" * len(title))

    def text(self, above_firing="", above_cones="", glaze="It is thin."):
        first, second = (self.comment.format(words) if words else "" for words in (above_firing, above_cones))
        return (
            f"{self.head('Clay')}\n\nIt is wet.\n\n{first}{self.head('Firing')}\n\nIt takes a day.\n\n"
            f"{second}Check the cônes.\n\n{self.head('Glaze')}\n\n{glaze}\n"
        )


FORMATS = [
    Format(
        "a.tex", "\\section{{{}}}", "% {}\n", "\\begin{{verbatim}}\n{}\\end{{verbatim}}", "\\label{k}", "\\ref{k}", "{"
    ),
    Format("a.rst", "{}\n{}", ".. {}\n\n", "::\n\n  {}", "_`k`", "k_", "``a"),
    Format("a.adoc", "== {}", "// {}\n", "----\n{}----", "[[k]]", "<<k>>", "\n\n----"),
    Format("a.typ", "= {}", "// {}\n", "```\n{}```", "<k>", "@k", "#box["),
    Format("a.org", "* {}", "# {}\n", "#+begin_src sh\n{}#+end_src", "<<k>>", "[[k]]", "\n#+begin_quote"),
]
SAVED = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").rstrip().encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "old-mac": lambda text: text.replace("\n", "\r").encode(),
}
pytestmark = pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.name)


def replace(stet, form, old, new, *flags, code=0):
    return stet.run("apply", "-", *flags, stdin=search_replace(form.name, old + "\n", new + "\n"), code=code)


def use_tool(stet, form, *calls, code=0):
    return stet.run("apply", "-", "--file", form.name, stdin=json.dumps(tools(*calls)), code=code)


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_section_is_fenced_and_edited_by_name_however_the_file_was_saved(stet, form, saved):
    stet.write(form.name, saved(form.text()))
    replace(stet, form, "It is thin.", "It is thick.", "--only", "Firing", code=3)
    replace(stet, form, "It takes a day.", "It takes a week.", "--only", "Firing")
    use_tool(stet, form, tool("replace", form.head("Glaze"), new_content="It runs."))
    assert stet.tree()[form.name] == saved(form.text(glaze="It runs.").replace("a day", "a week"))


def test_typed_locks_and_the_lock_file_hold(stet, form):
    stet.write(form.name, form.text(above_firing="KEEP AS-IS"))
    replace(stet, form, "Check the cônes.", "Guess.", code=3)
    use_tool(stet, form, tool("delete", "Firing"), code=3)
    use_tool(stet, form, tool("replace", "Clay", new_content="It is dry."))
    assert stet.read(form.name) == form.text(above_firing="KEEP AS-IS").replace("wet", "dry")
    stet.write(form.name, form.text(above_cones="Keep as is"))
    replace(stet, form, "Check the cônes.", "Guess.", code=3)
    replace(stet, form, "It takes a day.", "It takes a week.")
    stet.run("lock", f"{form.name}:Glaze")
    replace(stet, form, "It is thin.", "It is thick.", code=3)


def test_typed_directives_are_carried_out_but_not_in_examples(stet, form):
    example = form.example.format(form.comment.format("DELETE THIS")).rstrip() + "\n\nIt stays."
    stet.write(
        form.name, form.text(above_firing="MODIFY THIS: change day to week", above_cones="DELETE THIS", glaze=example)
    )
    stet.run("edit", form.name, "--yes")
    assert stet.read(form.name) == form.text(glaze=example).replace("a day.\n\nCheck the cônes", "a week")
    stet.write(form.name, form.text(above_firing="DELETE THIS"))
    stet.run("edit", form.name, "--yes")
    assert stet.read(form.name) == f"{form.head('Clay')}\n\nIt is wet.\n\n{form.head('Glaze')}\n\nIt is thin.\n"


def test_an_addition_lands_at_its_directive(stet, model, form):
    stet.configure(model.config())
    stet.write(form.name, form.text(above_firing="ADD NEW CODE BELOW: say how it dries"))
    model.on("main", call("edit_document", **tools(tool("append", "Clay", content="It dries."))))
    stet.run("edit", form.name, "--yes")
    assert stet.read(form.name).replace("\n\n\n", "\n\n") == form.text().replace("wet.", "wet.\n\nIt dries.")


def test_what_is_left_open_and_a_dropped_label_are_refused(stet, form):
    text = form.text(glaze=f"See {form.reference} now.").replace("a day.", f"a day. {form.label}")
    stet.write(form.name, text)
    assert "never closed" in replace(stet, form, "Check the cônes.", "Check " + form.left_open, code=1).err
    assert "still referred to" in use_tool(stet, form, tool("delete", "Firing"), code=1).err
    assert stet.read(form.name) == text


def test_a_command_that_json_read_as_a_tab_is_not_written(stet, form):
    stet.write(form.name, form.text())
    cut = tool("update", "Firing", find_text="day", replace_text="\textbf{day}")
    assert "backslash twice" in use_tool(stet, form, cut, code=1).err


def test_a_comment_that_stands_for_text_is_not_written(stet, form):
    stet.write(form.name, form.text())
    content = "It takes a week.\n\n" + form.comment.format("... rest of the section unchanged ...")
    use_tool(stet, form, tool("replace", "Firing", new_content=content), code=1)
    assert stet.read(form.name) == form.text()


def test_search_and_gadfly_read_sections_and_prose(stet, form):
    hidden = form.example.format("of of\n").rstrip()
    stet.write(form.name, form.text(above_cones="the the", glaze=f"It is thin and and red.\n\n{hidden}"))
    assert "Firing" in stet.run("search", "takes a day").out
    found = stet.run("gadfly", ".", code=None).out
    assert "and and" in found and "the the" not in found and "of of" not in found


def test_a_model_is_shown_one_section_of_a_long_document(stet, model, form):
    filler = "".join(f"{form.head(f'Note {number}')}\n\n{'Shelves hold pots. ' * 40}\n\n" for number in range(60))
    stet.configure(model.config())
    stet.write(form.name, filler + form.text())
    model.on("small", triage("MODIFY", mark("MODIFY", form.head("Firing").splitlines()[0])))
    model.on("main", call("edit_document", **tools(tool("update", "Firing", find_text="cônes", replace_text="heat"))))
    edit(stet, form.name, "Make the firing advice more general")
    assert stet.read(form.name) == filler + form.text().replace("cônes", "heat")
    asked = model.requests_to("main")[0]
    assert "Check the cônes." in asked.text and "not Markdown" in asked.text and asked.size < len(filler) / 4
