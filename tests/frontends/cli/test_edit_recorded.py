"""The oddest replies that SmolLM2-360M-Instruct gave to `stet eval`, and SmolLM3-3B's near misses."""

import json

import pytest
from support.editing import edit, mark, swap, triage
from support.scripted_model import call
from support.stet import PROJECT

HOUSE = (PROJECT / "data" / "eval" / "house.strudel").read_text()
EXAMPLE_MARK = triage("ADD", mark("ADD", '$: sound("cb*2")', "Add the cowbell pattern"))


@pytest.mark.parametrize(
    ("name", "request_", "reply"),
    [
        (
            "house.strudel",
            "make the kick quieter",
            "<<<<<<< SEARCH\nthe old lines\n=======\nthe new lines\n>>>>>>> REPLACE\n\n"
            "Marks:\n- ADD NEW CODE BELOW, lines 1-6 (anywhere)\n\nRequest: make the kick quieter",
        ),
        (
            "house.strudel",
            "make the kick quieter",
            '$: sound("bd*2") becomes $: sound("bd*2").amp(0.5)\n\nThis change makes the kick quieter.',
        ),
        ("house.strudel", "remove the hi-hats", HOUSE.removeprefix("setcpm(124 / 4)\n").strip()),
        (
            "service.md",
            "Change RabbitMQ to Kafka in the queue section",
            '{"queue_section":{"section_header":"Kafka","find_text":"kafka","replace_text":"kafka"},'
            '"explanation":"Kafka is used instead of RabbitMQ."}',
        ),
        (
            "service.md",
            "Change RabbitMQ to Kafka in the queue section",
            '{"doc_tools":[{"action":"add_section","section_header":"Kafka","find_text":"Broker",'
            '"replace_text":"Kafka"}],"explanation":"Added Kafka to the queue section."}',
        ),
    ],
    ids=["the prompt echoed", "an example's wording", "a copy less its first line", "a made-up tool", "wrong fields"],
)
def test_nothing_is_written(stet, model, name, request_, reply):
    stet.configure(model.config())
    stet.write(name, (PROJECT / "data" / "eval" / name).read_text())
    before = stet.tree()
    model.on("small", EXAMPLE_MARK)
    model.on("main", reply)
    stet.run("edit", name, "-m", request_, "--yes", code=None)
    assert stet.tree() == before


@pytest.mark.parametrize("marks", [EXAMPLE_MARK, triage("ADD", mark("KEEP", '$: sound("cb*2")'))], ids=["add", "keep"])
def test_an_annotator_that_copies_the_example_does_not_make_the_request_an_addition(stet, model, marks):
    stet.configure(model.config())
    stet.write("house.strudel", HOUSE)
    model.on("small", marks)
    model.on("main", swap("setcpm(124 / 4)\n", "setcpm(140 / 4)\n"))
    result = edit(stet, "house.strudel", "set the tempo to 140")
    assert (result["type"], result["usedFallback"], result["heldBack"]) == ("MODIFY", True, [])


def test_a_mark_on_the_title_cannot_widen_the_users_fence(stet, model):
    stet.configure(model.config())
    stet.write("guide.md", (PROJECT / "data" / "eval" / "guide.md").read_text())
    before = stet.tree()
    model.on("small", triage("DELETE", mark("DELETE", "## Tidy", "Remove quiet option")))
    model.on(
        "main",
        '{"doc_tools":[{"action":"delete_section","section_header":"Tidy"}]}',
    )
    result = edit(stet, "guide.md", "remove the quiet option", "--only", "Options", code=3)
    assert result["heldBack"]
    text = before["guide.md"].decode()
    assert stet.read("guide.md").startswith(text[: text.index("## Options")])
    assert stet.read("guide.md").endswith(text[text.index("## Support") :])


KETTLE = "# Kettle\n\n## Install\n\nRun `make`.\n\n## Settings\n\n- port: 80\n\n## Licence\n\nMIT.\n"


def edit_by_call(stet, model, request, only, name, arguments, tagged=True):
    text = f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"
    model.reply(text if tagged else call(name, **arguments))
    stet.configure(model.config() | {"annotation": {"enabled": False}, "edit": {"maxRepairs": 0}})
    stet.write("a.md", KETTLE)
    return edit(stet, "a.md", request, *(f"--only={section}" for section in only), code=None)


@pytest.mark.parametrize("tagged", [True, False])
@pytest.mark.parametrize(
    ("request_", "only", "name", "arguments", "old", "new"),
    [
        ("Rename this section to Setup", "Install", "rename_section", {"section_header": "Setup"}, "Install", "Setup"),
        ("Add a timeout", "Settings", "append_section", {"content": "- Timeout: 30s"}, "80\n", "80\n- Timeout: 30s\n"),
        ("Delete Licence", "Licence", "delete_section", {"section_header": "# Licence"}, "\n## Licence\n\nMIT.\n", ""),
        (
            "Make it Apache 2.0",
            "Licence",
            "replace_section",
            {"section_header": "# Licence", "find_text": "MIT.", "new_content": "Apache 2.0"},
            "MIT.",
            "Apache 2.0",
        ),
    ],
)
def test_a_near_miss_with_one_meaning_is_read(stet, model, tagged, request_, only, name, arguments, old, new):
    result = edit_by_call(stet, model, request_, [only], name, arguments, tagged)
    assert stet.read("a.md") == KETTLE.replace(old, new), result


@pytest.mark.parametrize(
    ("only", "name", "arguments", "cause"),
    [
        ([], "append_section", {"content": "More."}, "lacks `section_header`"),
        (["Kettle"], "append_section", {"content": "More."}, "lacks `section_header`"),
        (["Install", "Settings"], "append_section", {"content": "More."}, "lacks `section_header`"),
        (["Install"], "append_section", {"section": "Licence", "content": "More."}, "lacks `section_header`"),
        (["Install"], "append_section", {"section_header": "Usage", "content": "More."}, "Usage"),
        (["Install"], "add_section", {"content": "# Usage\nRun `kettle start`"}, "lacks `section_header`"),
        (["Install"], "rename_section", {"section_header": "Instal"}, "lacks `new_header`"),
        (["Install"], "rename_section", {"section_header": "Usage", "new_header": "Setup"}, "Usage"),
        (["Install"], "rename_section", {"section_header": "Setup", "find_text": "Licence"}, "lacks `new_header`"),
        (["Install"], "replace_section", {"find_text": "make", "new_content": "ninja"}, "`find_text`"),
        (
            ["Settings"],
            "update_section",
            {"find_text": "- port:", "replace_text": "- port: 80", "new_content": "- port: 8443"},
            "`new_content`",
        ),
    ],
)
def test_a_near_miss_with_several_meanings_is_refused(stet, model, only, name, arguments, cause):
    result = edit_by_call(stet, model, "Change it to Setup", only, name, arguments)
    assert stet.read("a.md") == KETTLE and cause in result["error"]["message"]
