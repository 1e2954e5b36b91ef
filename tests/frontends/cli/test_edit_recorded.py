"""The oddest replies that SmolLM2-360M-Instruct gave to `stet eval`."""

import pytest
from support.editing import edit, mark, swap, triage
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
