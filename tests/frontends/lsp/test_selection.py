"""`stet.selection.edit`. In each text, « and » stand around the selection."""

import json
import re
import threading

import pytest
from support.editing import swap, triage
from support.scripted_model import Reply

VERSIONED = {"workspace": {"workspaceEdit": {"documentChanges": True}}, "general": {"positionEncodings": ["utf-32"]}}
STALE = -32801


def unmarked(text):
    return re.sub("[«»]", "", text)


def range_in(marked):
    def position(mark):
        lines = unmarked(marked[: marked.index(mark)]).split("\n")
        return {"line": len(lines) - 1, "character": len(lines[-1])}

    return {"start": position("«"), "end": position("»")}


class Buffer:
    """Never saved, so no file holds its text."""

    def __init__(self, client, marked, name):
        self.client, self.text, self.range, self.version = client, unmarked(marked), range_in(marked), 1
        self.uri, _ = client.open(name, self.text)

    def ask(self, request="Make it better", **more):
        argument = {"uri": self.uri, "version": self.version, "range": self.range, "request": request} | more
        self.client.send("workspace/executeCommand", {"command": "stet.selection.edit", "arguments": [argument]}, id=0)

    def splice(self, place, text):
        starts = [0] + [found.end() for found in re.finditer("\n", self.text)]
        begin, end = (starts[place[side]["line"]] + place[side]["character"] for side in ("start", "end"))
        self.text = self.text[:begin] + text + self.text[end:]

    def type_over(self, marked, text):
        assert unmarked(marked) == self.text
        self.splice(range_in(marked), text)
        self.version += 1
        self.client.change(self.uri, self.version, {"range": range_in(marked), "text": text})

    def finish(self):
        """Applies the edit, if one comes, and gives the error, if any."""
        while True:
            message = self.client.receive("jsonrpc", "2.0")
            if message.get("method") == "workspace/applyEdit":
                [change] = message["params"]["edit"]["documentChanges"]
                assert change["textDocument"] == {"uri": self.uri, "version": self.version}
                for edit in reversed(change["edits"]):
                    self.splice(edit["range"], edit["newText"])
                answer = {"jsonrpc": "2.0", "id": message["id"], "result": {"applied": True}}
                self.client.send_bytes(json.dumps(answer).encode())
            elif message.get("id") == 0:
                return message.get("error")


@pytest.fixture
def select(start):
    options = {"capabilities": VERSIONED, "initializationOptions": {"gadfly": False}}
    return lambda marked, name="note.md": Buffer(start(**options), marked, name)


@pytest.fixture
def answers(stet, model):
    stet.configure(model.config())
    model.on("small", triage("MODIFY"))
    return lambda reply: model.on("main", reply)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["note.md", "untitled:Untitled-1"])
def test_with_no_model_only_the_selected_occurrences_change(stet, select, name, ending):
    buffer = select("cat\n\n😀 cat, «cat\ncat», cat\n\ncat\n".replace("\n", ending), name)
    buffer.ask("change cat to dog")
    assert buffer.finish() is None
    assert buffer.text == "cat\n\n😀 cat, dog\ndog, cat\n\ncat\n".replace("\n", ending)
    assert (buffer.client.shown(), stet.tree()) == ([], {})


@pytest.mark.parametrize(
    ("marked", "asked", "reason"),
    [
        ("red «cat» and dog\n", "change dog to fox", "does not occur in the selection"),
        ("red «cat»\n", 'change "red cat" to "blue fox"', "does not occur in the selection"),
        ("red «cat»\n", "make it grander", "no model is set"),
        ("red «»cat\n", "change cat to fox", "nothing is selected"),
        ("red «cat»\n", " ", "needs `request`"),
        ("# A\n\n«a»\n\n# B\n\nb\n", "remove the B section", "outside the selection"),
    ],
)
def test_what_cannot_be_done_is_named(select, marked, asked, reason):
    buffer = select(marked)
    buffer.ask(asked)
    assert reason in buffer.finish()["message"]
    assert buffer.text == unmarked(marked)


@pytest.mark.parametrize(
    ("marked", "written", "expected"),
    [
        ("«Cats purr.» Dogs bark.\n", "Cats hum. Dogs howl.\n", "Cats hum. Dogs bark.\n"),
        ("«Cats purr.» Dogs bark.\n", "Cats purr. Dogs howl.\n", None),
        ("Cats purr. «Dogs bark.»\n", "Note: Cats purr. Dogs bark.\n", None),
        ("Cats purr. «Dogs bark.»\n", "Note.\nCats purr. Dogs bark.\n", None),
        ("«Cats purr.» Dogs bark.\n", "Cats purr. Dogs bark.\nSo there.\n", None),
        ("A red «cat» sat.\n", "A blue fox sat.\n", None),
        ("One cat sat. «Two cat ran.» Three cat hid.\n", "One cat sat. Three cat hid. Two cat ran.\n", None),
        ("One cat sat. «Two cat ran.» Three cat hid.\n", "Two cat ran. One cat sat. Three cat hid.\n", None),
        ("«张三»在公园里遇见了老朋友李四。\n", "李四昨天在公园里遇见了老朋友小张三。\n", None),
        ("«Ann» met the old man and then Bob.\n", "Bob met the old man and then Ann.\n", None),
        (
            "«Ann» met the old man and then Ann.\n",
            "Bob met the old man and then Bob.\n",
            "Bob met the old man and then Ann.\n",
        ),
        ("A «very» big cat.\n", "A big cat.\n", "A big cat.\n"),
        ("«Cats purr.»\n", "Cats purr.\nThey do.\n", "Cats purr.\nThey do.\n"),
        ("One.\n\n«Two.\n»\nThree.\n", "One.\n\nThree.\n", "One.\n\nThree.\n"),
        ("«One.»\n\nTwo.\n", "Uno.\n\nDos.\n", "Uno.\n\nTwo.\n"),
    ],
)
def test_a_model_changes_only_the_selection(select, answers, marked, written, expected):
    answers(swap(unmarked(marked), written))
    buffer = select(marked)
    buffer.ask()
    error = buffer.finish()
    assert buffer.text == (expected or unmarked(marked))
    assert error is None if expected else "outside the selection" in error["message"]
    assert bool(buffer.client.shown()) == (expected not in (None, written))


def test_the_part_that_is_left_of_a_change_must_still_parse(select, answers):
    answers(swap("total = first + second + third\n", "total = (first + second + third)\n"))
    buffer = select("total = «first» + second + third\n", "code.py")
    buffer.ask()
    assert "nothing was changed: unexpected `total = (first" in buffer.finish()["message"]
    assert buffer.text == "total = first + second + third\n"


def test_a_directive_in_the_text_does_not_take_the_request_over(select):
    buffer = select("«<!-- DELETE THIS -->\nOld cat.»\n")
    buffer.ask("change cat to dog")
    assert buffer.finish() is None
    assert buffer.text == "<!-- DELETE THIS -->\nOld dog.\n"


def test_no_model_is_asked_about_another_version_or_for_a_locked_change(stet, model, select, answers):
    stet.write(".stetlocks", "keep note.md:Queue\n")
    buffer = select("# Queue\n\n«Twice.»\n")
    buffer.ask(version=0)
    assert buffer.finish()["code"] == STALE
    buffer.ask()
    assert "Queue is locked by .stetlocks:1" in buffer.finish()["message"]
    assert model.requests == []


@pytest.mark.parametrize(
    ("marked", "typed_over", "typed", "expected"),
    [
        ("One.\n\n«Go.»\n", "«»One.\n\nGo.\n", "Go.\n\n", "Go.\n\nOne.\n\nStop.\n"),
        ("One.\n\n«Go.»\n", "One.\n\n«Go».\n", "Wait", None),
        ("One.\n\n«Go.»\n", "One.\n«\nGo.\n»", "", None),
        ("One.\nGo.\n«Go.»\n", "One.\nGo.\n«Go.\n»", "", None),
        ("One.\n«Go.»\nGo.\n", "One.\n«Go.\n»Go.\n", "", None),
    ],
)
def test_typing_meanwhile_moves_the_edit_or_stops_it(model, select, answers, marked, typed_over, typed, expected):
    gate = threading.Event()
    answers(Reply(swap(unmarked(marked), re.sub("«.*»", "Stop.", marked)), gate=gate))
    buffer = select(marked)
    buffer.ask()
    model.wait_for(lambda: model.requests_to("main"))
    buffer.type_over(typed_over, typed)
    as_typed = buffer.text
    buffer.client.published()
    gate.set()
    error = buffer.finish()
    assert (buffer.text, error and error["code"]) == ((expected, None) if expected else (as_typed, STALE))


def test_a_buffer_that_was_opened_again_is_another_buffer(model, select, answers):
    gate = threading.Event()
    answers(Reply(swap("Go.\n", "Stop.\n"), gate=gate))
    buffer = select("«Go.»\n")
    buffer.ask()
    model.wait_for(lambda: model.requests_to("main"))
    buffer.client.open("note.md", "Go.\n")
    gate.set()
    assert buffer.finish()["code"] == STALE
