"""Notebooks from command to disk, judged by nbformat. How the JSON is spliced is in tests/core/text."""

import json

import nbformat
import pytest
from nbformat import v4
from support.replies import search_replace
from support.reviews import commit, prompt

LOAD = '%matplotlib inline\nfiles = !ls\nr = 2\nprint("the radius of the first kiln is", r)'
FIRE = "def fire():\n    return 1\n\n\ndef cool():\n    return 2"


def write(stet, load=LOAD, fire=FIRE, glaze="## Glaze\n\nIt is thin."):
    output = v4.new_output("stream", text="smokestack\n")
    cells = [
        v4.new_markdown_cell("# Kiln\n\nIt is hot."),
        v4.new_code_cell(load, outputs=[output], execution_count=1),
        v4.new_markdown_cell("## Firing\n\nIt takes a day."),
        v4.new_code_cell(fire, outputs=[output], execution_count=2, metadata={"tags": ["slow"]}),
        v4.new_markdown_cell(glaze),
    ]
    for number, cell in enumerate(cells):
        cell.id = f"c{number}"
    text = nbformat.writes(v4.new_notebook(cells=cells)) + "\n"
    stet.write("a.ipynb", text)
    return text


def cells_of(stet):
    notebook = json.loads(stet.read("a.ipynb"))
    nbformat.validate(notebook)
    assert stet.read("a.ipynb") == nbformat.writes(nbformat.reads(stet.read("a.ipynb"), 4)) + "\n"
    return [(cell["id"] if len(cell["id"]) == 2 else "new", "".join(cell["source"])) for cell in notebook["cells"]]


def replace(stet, old, new, *flags, code=0):
    return stet.run("apply", "-", *flags, stdin=search_replace("a.ipynb", old + "\n", new + "\n"), code=code)


def use_tool(stet, **tool):
    stet.run("apply", "-", "--file", "a.ipynb", stdin=json.dumps({"doc_tools": [tool]}))


def test_an_edit_changes_only_its_source_and_is_undone(stet):
    before = write(stet)
    assert '+r = "x"' in replace(stet, "r = 2", 'r = "x"').out
    assert stet.read("a.ipynb") == before.replace("r = 2", 'r = \\"x\\"')
    stet.run("undo")
    assert stet.read("a.ipynb") == before


def test_a_function_is_told_from_a_heading_by_its_case(stet):
    write(stet, fire=FIRE.replace("fire", "firing"))
    replace(stet, "    return 2", "    return 3", "--only", "firing", code=3)
    replace(stet, "    return 2", "    return 3", "--only", "Firing")


def test_a_section_takes_in_its_code_cells(stet):
    write(stet)
    replace(stet, "    return 1", "    return 3", "--only", "Firing")
    replace(stet, "r = 2", "r = 3", "--only", "Firing", code=3)
    replace(stet, "    return 2", "    return 4", "--keep", "cool", code=3)


def test_section_tools_add_and_remove_cells(stet):
    before = write(stet)
    use_tool(stet, action="add_section", section_header="## Clay", content="Wet.\n\n```python cell\nclay = 1\n```")
    assert cells_of(stet)[-3:] == [("c4", "## Glaze\n\nIt is thin."), ("new", "## Clay\n\nWet."), ("new", "clay = 1")]
    stet.run("undo")
    use_tool(stet, action="delete_section", section_header="## Firing")
    assert [name for name, _ in cells_of(stet)] == ["c0", "c1", "c4"]
    stet.write("a.ipynb", stet.read("a.ipynb").replace("thin", "thick"))
    stet.run("undo")
    assert stet.read("a.ipynb") == before.replace("thin", "thick")


@pytest.mark.parametrize(
    "reply",
    [
        "Here is the full file:\n\na.ipynb\n```python\nimport os\nprint(os.name)\n```\n",
        json.dumps({"name": "Write", "input": {"file_path": "a.ipynb", "content": f"{LOAD}\n{FIRE}\n"}}),
        search_replace("a.ipynb", '    "r = 2\\n",\n', '    "r = 3\\n",\n'),
        search_replace("a.ipynb", '    "It takes a day."\n', '    "It takes a week."\n'),
        search_replace("a.ipynb", '    "%matplotlib inline\\n",\n', '    "%matplotlib widget\\n",\n'),
    ],
)
def test_bare_code_and_raw_json_are_refused_with_a_way_out(stet, reply):
    before = write(stet)
    assert "as its cells" in stet.run("apply", "-", stdin=reply, code=1).err
    assert stet.read("a.ipynb") == before


def test_a_python_cell_that_parsed_still_parses(stet):
    write(stet, fire="%%bash\nif true; then echo; fi")
    assert "no longer parses" in replace(stet, "r = 2", "r = (2", code=1).err
    replace(stet, "r = 2", "r = 2\nif r:\n    !echo 'it (works' \\\n  well\n%time f(\nlen?")
    replace(stet, "if true; then echo; fi", "case a in a) echo;; esac")


def test_typed_locks_and_the_lock_file_hold(stet):
    write(stet, fire="# KEEP AS-IS\n" + FIRE, glaze="<!-- KEEP AS-IS -->\n## Glaze\n\nIt is thin.")
    replace(stet, "    return 1", "    return 3", code=3)
    replace(stet, "It is thin.", "It is thick.", code=3)
    replace(stet, "    return 2", "    return 4")
    stet.run("lock", "a.ipynb:Firing")
    replace(stet, "    return 4", "    return 5", code=3)


def test_typed_directives_work_in_both_kinds_of_cell(stet):
    write(stet, fire="# DELETE THIS\n" + FIRE, glaze="<!-- DELETE THIS -->\n## Glaze\n\nIt is thin.")
    stet.run("edit", "a.ipynb", "--yes")
    assert cells_of(stet)[3:] == [("c3", "def cool():\n    return 2")]


def test_readers_see_cells_and_no_outputs(stet, model):
    stet.configure(model.config())
    commit(stet, {"a.ipynb": write(stet)})
    write(stet, load=LOAD + "\n# the the end", glaze="## Glaze\n\nIt is thin and and red.")
    assert "+It is thin and and red." in prompt(stet)
    assert "smokestack" not in prompt(stet)
    stet.configure({})
    assert "Firing" in stet.run("search", "takes a day").out
    assert "a.ipynb" not in stet.run("search", "smokestack", code=None).out
    found = stet.run("gadfly", "a.ipynb", code=None).out
    assert "and and" in found and "the the" not in found
