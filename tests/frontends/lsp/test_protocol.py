"""`stet lsp` on the wire, for what Neovim cannot be made to send."""

import threading

import pytest
from support.scripted_model import Reply, call

WORDY = "é😀 We came on a daily basis to see.\n"
START = {"line": 0, "character": 0}


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 15), ("utf-16", 12), ("utf-32", 11)])
def test_positions_are_in_the_negotiated_encoding(start, encoding, column):
    client = start(capabilities={"general": {"positionEncodings": ["ebcdic", encoding]}})
    assert client.capabilities["positionEncoding"] == encoding
    uri, [before] = client.open("draft.md", WORDY)
    place = {"line": 0, "character": column}
    assert before["range"]["start"] == place
    client.change(uri, 2, {"range": {"start": place, "end": place}, "text": "x"})
    client.change(uri, 5, {"range": {"start": place, "end": place | {"character": column + 1}}, "text": "here\r"})
    while (after := client.published())["version"] != 5:
        pass
    assert after["diagnostics"][0]["range"]["start"] == {"line": 1, "character": 0}


def test_a_remark_shows_its_other_end_and_what_is_withheld_and_goes_when_that_end_changes(stet, model, start):
    stet.configure(model.config())
    words = {"explanation": 'Write "is not free".', "question": "Which is so?", "ruleId": "contradiction"}
    model.on("main", call("counterpoint_annotate", quote="its fees", relatedQuote="is free", **words))
    model.on("small", {"1": {"question": False}})
    client = start(capabilities={})
    uri, _ = client.open("draft.md", "The lido is free.\n\nIt lives on its fees.\n")
    [remark] = client.published()["diagnostics"]
    assert remark["message"] == "[The explanation is withheld: it may have offered wording.] Which is so?"
    other_end = {"start": {"line": 0, "character": 9}, "end": {"line": 0, "character": 16}}
    assert remark["relatedInformation"] == [{"location": {"uri": uri, "range": other_end}, "message": "is free"}]
    hover = client.request("textDocument/hover", {"textDocument": {"uri": uri}, "position": remark["range"]["start"]})
    assert "Beside line 1: “is free”" in hover["result"]["contents"]["value"]
    client.change(uri, 2, {"range": other_end, "text": "is dear"})
    assert client.published()["diagnostics"] == []


def test_life_cycle(start):
    client = start()
    assert client.request("shutdown")["error"]["code"] == -32002
    client.request("initialize")
    assert client.request("textDocument/rename")["error"]["code"] == -32601
    assert client.request("workspace/executeCommand", {"command": "stet.review.fix"})["error"]["code"] == -32602
    assert client.open("code.py", "# in order to\n")[1] == []
    uri, _ = client.open("draft.md", WORDY)
    client.send("textDocument/didClose", {"textDocument": {"uri": uri}})
    assert client.published() == {"uri": uri, "diagnostics": []}
    client.send("exit")
    assert client.process.wait() == 1


@pytest.mark.parametrize(("size", "code"), [(1, -32700), (17 << 20, -32600)])
def test_a_lost_message_gets_an_error_and_no_buffer_is_trusted_after_it(start, size, code):
    client = start(capabilities={})
    uri, _ = client.open("draft.md", WORDY)
    client.send_bytes(b"{" * size)
    assert client.receive("id", None)["error"]["code"] == code
    assert client.published() == {"uri": uri, "diagnostics": []}
    assert len(client.open("draft.md", WORDY)[1]) == 1


def test_a_directive_is_checked_against_the_version_and_can_be_cancelled(stet, model, start):
    stet.configure(model.config())
    model.reply(Reply(gate=threading.Event()))
    client = start(capabilities={})
    text = "# MODIFY THIS: more\ndef one():\n    return 1\n"
    uri, _ = client.open("code.py", text)
    where = {"textDocument": {"uri": uri}, "range": {"start": START, "end": START}}
    [action] = client.request("textDocument/codeAction", where)["result"]
    client.send("workspace/executeCommand", action["command"], id=7)
    model.wait_for(1)
    client.send("$/cancelRequest", {"id": 7})
    assert client.receive("id", 7)["error"]["code"] == -32800
    client.change(uri, 2, {"text": "\n" + text})
    assert client.request("workspace/executeCommand", action["command"])["error"]["code"] == -32801


def test_a_directive_gets_look_ups_and_an_answer_without_an_edit_is_shown(stet, model, start):
    stet.configure(model.config())
    stet.write("limits.py", "MOST = 1\n")
    model.reply(Reply(calls=[("read", {"path": "limits.py"})]), "NO CHANGE: It returns the most already.")
    client = start(capabilities={})
    uri, _ = client.open("code.py", "# MODIFY THIS: return the most\ndef one():\n    return 1\n")
    where = {"textDocument": {"uri": uri}, "range": {"start": START, "end": START}}
    [action] = client.request("textDocument/codeAction", where)["result"]
    client.send("workspace/executeCommand", action["command"], id=7)
    assert "the most already" in client.receive("method", "window/showMessage")["params"]["message"]
    assert "MOST = 1" in model.requests[1].text


def test_a_lock_holds_against_a_directive(stet, model, start):
    stet.configure(model.config())
    text = "# DELETE THIS\ndef one():\n    return 1\n"
    stet.write("code.py", text)
    stet.run("lock", "code.py:one")
    client = start(capabilities={})
    uri, _ = client.open("code.py", text)
    where = {"textDocument": {"uri": uri}, "range": {"start": START, "end": START}}
    [action] = client.request("textDocument/codeAction", where)["result"]
    client.send("workspace/executeCommand", action["command"], id=7)
    assert "one is locked by .stetlocks:1" in client.receive("method", "window/showMessage")["params"]["message"]
    assert "error" in client.receive("id", 7)


def test_the_editors_project_is_opened_with_its_settings_and_a_name_that_needs_escapes(stet, start):
    project = stet.write("../my caf\u00e9/stet.yaml", "gadfly: {disable: [clarity]}").parent.resolve()
    client = start(rootUri=project.as_uri())
    assert client.open(project / "draft.md", WORDY)[1] == []
